//! The calls of one cluster's API, and their failures in the planner's terms.

use bytes::Bytes;
use http::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE};
use http::request::Builder;
use http::{HeaderValue, Method, Request, Response, StatusCode};
use kedge_net::{ClientCertificate, Tls, Trust};
use kedge_plan::driver::{ApiServer, Certificate, Order, Service, Sighting};
use kedge_plan::resources::kubeadm;
use kedge_plan::resources::machine::PodId;
use kedge_plan::{Access, Fault, FaultKind, ResourceId};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::Workload;

/// What kubectl asks for at once.
const PAGE: &str = "500";

/// The query of a server-side apply, which takes back the fields that others have changed.
const APPLYING: &str = "?fieldManager=kedge&force=true";

const OPERATION: &str = "kubernetes";

/// One cluster's API, for the credentials of one object.
pub(crate) struct Api<'a> {
    workload: &'a Workload,
    access: &'a Access,
    cluster: &'a ResourceId,
    server: ApiServer,
}

#[derive(Deserialize)]
struct Page<T> {
    items: Option<Vec<T>>,
    #[serde(default)]
    metadata: Value,
}

impl Workload {
    /// The API of the cluster that something is inside of; `None` if that is not up.
    pub(crate) async fn api<'a>(
        &'a self,
        access: &'a Access,
        id: &'a ResourceId,
    ) -> Sighting<Api<'a>> {
        let Some(cluster) = id.parent() else { return Ok(None) };
        let server = self.admission.api_server(access, cluster).await?;
        Ok(server.map(|server| self.api_at(access, cluster, server)))
    }

    /// The API of a cluster, whether or not that is known to be up.
    pub(crate) fn api_at<'a>(
        &'a self,
        access: &'a Access,
        cluster: &'a ResourceId,
        server: ApiServer,
    ) -> Api<'a> {
        Api { workload: self, access, cluster, server }
    }

    /// The API that an order is carried out through.
    pub(crate) async fn api_for<'a>(&'a self, order: Order<'a>) -> Result<Api<'a>, Fault> {
        self.api(order.access, order.id).await?.ok_or_else(|| changed("its cluster is not up"))
    }
}

/// The fault of a step that was planned for something other than what is there now.
pub(crate) fn changed(how: &str) -> Fault {
    Fault::new(FaultKind::Busy, OPERATION, how)
}

fn unusable(error: http::Error) -> Fault {
    Fault::new(FaultKind::Invalid, OPERATION, error.to_string())
}

/// What the API server says of a refusal.
fn words(response: &Response<Bytes>) -> String {
    let answer = serde_json::from_slice::<Value>(response.body()).unwrap_or_default();
    answer["message"].as_str().map_or_else(|| response.status().to_string(), str::to_owned)
}

impl Api<'_> {
    /// The object at a path.
    pub async fn get(&self, path: &str) -> Sighting<Value> {
        self.read(path).await
    }

    /// As much of the object at a path as `T` keeps.
    pub async fn read<T: DeserializeOwned>(&self, path: &str) -> Sighting<T> {
        self.call(Method::GET, path, None).await
    }

    /// Every item of a collection, whose path may end in a query; `None` if the cluster does not
    /// serve it.
    pub async fn list<T: DeserializeOwned>(&self, path: &str) -> Sighting<Vec<T>> {
        let (mut items, mut query) = (Vec::new(), format!("limit={PAGE}"));
        let joint = if path.contains('?') { '&' } else { '?' };
        loop {
            let page = self.read::<Page<T>>(&format!("{path}{joint}{query}")).await?;
            let Some(page) = page else { return Ok(None) };
            items.extend(page.items.into_iter().flatten());
            let Some(next) = page.metadata["continue"].as_str().filter(|it| !it.is_empty()) else {
                return Ok(Some(items));
            };
            let next = String::from_iter(form_urlencoded::byte_serialize(next.as_bytes()));
            query = format!("limit={PAGE}&continue={next}");
        }
    }

    /// Stores an object in a collection. One that was read must not have changed since, and a new
    /// one must not have come to exist.
    pub async fn store(&self, collection: &str, object: &Value) -> Result<(), Fault> {
        let metadata = &object["metadata"];
        let (method, path) = match (&metadata["resourceVersion"], &metadata["name"]) {
            (Value::String(_), Value::String(name)) => {
                (Method::PUT, format!("{collection}/{name}"))
            }
            _ => (Method::POST, collection.into()),
        };
        let stored = self.call::<Value>(method, &path, Some(object)).await?;
        stored.map(drop).ok_or_else(|| changed("it has gone in the meantime"))
    }

    /// Deletes the object at a path, if there is one.
    pub async fn delete(&self, path: &str) -> Result<(), Fault> {
        self.call::<Value>(Method::DELETE, path, None).await.map(drop)
    }

    /// Deletes the object at a path, unless another has taken its place.
    pub async fn delete_only(&self, path: &str, uid: &str) -> Result<(), Fault> {
        let options = json!({"preconditions": {"uid": uid}});
        self.call::<Value>(Method::DELETE, path, Some(&options)).await.map(drop)
    }

    /// Merges a patch into the object at a path. A UID or a version in it must be the object's.
    pub async fn patch(&self, path: &str, patch: &Value) -> Result<(), Fault> {
        let patched = self.call::<Value>(Method::PATCH, path, Some(patch)).await?;
        patched.map(drop).ok_or_else(|| changed("it has gone in the meantime"))
    }

    /// Applies an object on the server's side, and gives what the server made of it.
    pub async fn apply(&self, path: &str, object: &Value) -> Result<Value, Fault> {
        let stored = self.call(Method::PATCH, &format!("{path}{APPLYING}"), Some(object)).await?;
        stored.ok_or_else(|| changed("the cluster lacks its namespace or its kind"))
    }

    /// Asks for the eviction of a pod. One that has gone, or was replaced, counts as evicted.
    pub async fn evict(&self, pod: &PodId) -> Result<(), Fault> {
        let PodId { namespace, name, uid } = pod;
        let eviction = json!({
            "apiVersion": "policy/v1",
            "kind": "Eviction",
            "metadata": {"namespace": namespace, "name": name},
            "deleteOptions": {"preconditions": {"uid": uid}},
        });
        let path = format!("/api/v1/namespaces/{namespace}/pods/{name}/eviction");
        let response = self.exchange(&Method::POST, &path, Some(&eviction)).await?;
        let words = words(&response);
        let kind = match response.status().as_u16() {
            200..300 | 404 | 409 => return Ok(()),
            429 => FaultKind::Busy,
            // That is the answer for a pod with two budgets.
            500 if words.contains("PodDisruptionBudget") => FaultKind::Invalid,
            401 | 500.. => return Err(self.refusal(&response)),
            _ => FaultKind::Invalid,
        };
        Err(Fault::new(kind, OPERATION, format!("{pod} stays for now: {words}")))
    }

    async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
    ) -> Sighting<T> {
        let response = self.exchange(&method, path, body).await?;
        let status = response.status();
        match status {
            StatusCode::NOT_FOUND => Ok(None),
            _ if status.is_success() => serde_json::from_slice(response.body())
                .map(Some)
                .map_err(|_| self.unreachable("its answer is not Kubernetes' JSON")),
            _ => Err(self.refusal(&response)),
        }
    }

    async fn exchange(
        &self,
        method: &Method,
        path: &str,
        body: Option<&Value>,
    ) -> Result<Response<Bytes>, Fault> {
        let body = body.map(|it| Bytes::from(it.to_string())).unwrap_or_default();
        let mut response = self.send(method, path, &body).await?;
        if response.status() == StatusCode::UNAUTHORIZED {
            self.workload.admission.distrust(self.access);
            response = self.send(method, path, &body).await?;
        }
        let (cluster, status) = (self.cluster, response.status());
        tracing::debug!(%cluster, %method, path, %status, "called a workload cluster");
        Ok(response)
    }

    async fn send(
        &self,
        method: &Method,
        path: &str,
        body: &Bytes,
    ) -> Result<Response<Bytes>, Fault> {
        let format = match *method {
            Method::PATCH if path.ends_with(APPLYING) => "application/apply-patch+yaml",
            Method::PATCH => "application/merge-patch+json",
            _ => "application/json",
        };
        let request = (self.signed_in().await?)
            .method(method)
            .uri(path)
            .header(ACCEPT, "application/json")
            .header(CONTENT_TYPE, format)
            .header("user-agent", "kedge");
        let request = request.body(body.clone()).map_err(unusable)?;
        let response = self.workload.send(&self.server, request).await;
        response.map_err(|why| self.unreachable(&why))
    }

    /// The beginning of a request, with a certificate or a token.
    async fn signed_in(&self) -> Result<Builder, Fault> {
        let admission = &self.workload.admission;
        if let Some(found) = admission.certificate(self.cluster, Service::Kubernetes).await? {
            let Certificate { authority, certificate, key } = found;
            let client = Some(ClientCertificate { certificate, key });
            return Ok(
                Request::builder().extension(Tls { trust: Trust::Authority(authority), client })
            );
        }
        let token = admission.token(self.access, self.cluster).await?;
        let bearer = HeaderValue::try_from(format!("Bearer {}", token.text));
        let mut bearer = bearer.map_err(|error| unusable(error.into()))?;
        bearer.set_sensitive(true);
        Ok(Request::builder().header(AUTHORIZATION, bearer))
    }

    fn unreachable(&self, why: &str) -> Fault {
        let Self { cluster, server, .. } = self;
        let message = format!("cannot reach the API server of {cluster} at {}: {why}", server.url);
        Fault::new(FaultKind::Unreachable, self.operation(), message)
    }

    /// What helps with a cluster that keeps Kedge out depends on its kind.
    fn operation(&self) -> &'static str {
        if self.cluster.is::<kubeadm::Cluster>() { "kubeadm" } else { OPERATION }
    }

    fn refusal(&self, response: &Response<Bytes>) -> Fault {
        let (cluster, status) = (self.cluster, response.status());
        let words = words(response);
        let whom = self.access.role().map_or("Kedge's credentials", |role| role.as_str());
        let (kind, message) = match status.as_u16() {
            401 => (FaultKind::Unadmitted, format!("{cluster} does not let {whom} in")),
            403 => (FaultKind::Unadmitted, format!("{cluster} refuses {whom}: {words}")),
            409 => return changed("someone else changed it first"),
            429 => (FaultKind::Throttled, words),
            // 410 is for a list that took so long that its next page is gone.
            410 | 500.. => return self.unreachable(&format!("it answered {status}")),
            _ => (FaultKind::Invalid, words),
        };
        Fault::new(kind, self.operation(), message)
    }
}
