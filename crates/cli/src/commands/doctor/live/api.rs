//! The only way from `doctor` to an API server. It can make no request but GET.

use std::fmt;
use std::time::Duration;

use kedge_doctor::read::imply;
use kube::Client;
use serde_json::Value;

/// A dead conversion webhook holds a request for 30 seconds, and so does a cluster behind a firewall.
const DEADLINE: Duration = Duration::from_secs(15);

/// Small enough for a page of CRDs, with their schemas, to arrive in time.
const CRDS_IN_A_PAGE: u32 = 20;
const OBJECTS_IN_A_PAGE: u32 = 500;

const OBJECTS: &str = "application/json";
const METADATA: &str = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";

pub struct Api(pub Client);

/// Why a request failed.
#[derive(Debug)]
pub struct Failure {
    /// The HTTP status, if there was an answer.
    pub code: Option<u16>,
    words: String,
}

/// A kind in one version.
#[derive(Clone)]
pub struct Resource {
    pub api_version: String,
    pub kind: String,
    pub plural: String,
}

impl Resource {
    pub fn new(api_version: &str, kind: &str, plural: &str) -> Self {
        Self { api_version: api_version.into(), kind: kind.into(), plural: plural.into() }
    }

    pub fn group(&self) -> &str {
        self.api_version.rsplit_once('/').map_or("", |(group, _)| group)
    }

    /// Its objects in a namespace, or in all if that is empty.
    pub fn path(&self, namespace: &str) -> String {
        let root = if self.group().is_empty() { "api" } else { "apis" };
        let scope =
            if namespace.is_empty() { String::new() } else { format!("namespaces/{namespace}/") };
        format!("/{root}/{}/{scope}{}", self.api_version, self.plural)
    }
}

/// Which objects of a kind to list, and how much of each.
#[derive(Clone, Copy, Default)]
pub struct Query<'q> {
    pub namespace: &'q str,
    pub labels: &'q str,
    pub fields: &'q str,
    pub only_metadata: bool,
}

impl Api {
    pub async fn text(&self, path: &str) -> Result<String, Failure> {
        self.request(path, "*/*").await
    }

    pub async fn get(&self, path: &str) -> Result<Value, Failure> {
        self.json(path, OBJECTS).await
    }

    /// Every page of a list, of which only the objects that `keep` accepts stay in memory.
    pub async fn list(
        &self,
        resource: &Resource,
        query: Query<'_>,
        keep: impl Fn(&Value) -> bool,
    ) -> Result<Vec<Value>, Failure> {
        let is_large = resource.kind == "CustomResourceDefinition";
        let limit = if is_large { CRDS_IN_A_PAGE } else { OBJECTS_IN_A_PAGE };
        let (mut objects, mut token) = (Vec::new(), String::new());
        loop {
            let pairs = [
                ("labelSelector", query.labels),
                ("fieldSelector", query.fields),
                ("continue", token.as_str()),
            ];
            let pairs = pairs.iter().filter(|(_, value)| !value.is_empty());
            let search =
                form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
            let path = format!("{}?limit={limit}&{search}", resource.path(query.namespace));
            let mut page =
                self.json(&path, if query.only_metadata { METADATA } else { OBJECTS }).await?;
            let items = page.get_mut("items").and_then(Value::as_array_mut).map(std::mem::take);
            for mut item in items.into_iter().flatten().filter(&keep) {
                if query.only_metadata {
                    item = serde_json::json!({"metadata": item["metadata"]});
                }
                imply(&mut item, &resource.api_version, &resource.kind);
                objects.push(item);
            }
            match page["metadata"]["continue"].as_str().unwrap_or_default() {
                "" => return Ok(objects),
                next if next == token => return Err(Failure::of("its list does not end")),
                next => token = next.into(),
            }
        }
    }

    async fn json(&self, path: &str, accept: &str) -> Result<Value, Failure> {
        let answer = serde_json::from_str(&self.request(path, accept).await?);
        answer.map_err(|_| Failure::of("its answer is not JSON"))
    }

    async fn request(&self, path: &str, accept: &str) -> Result<String, Failure> {
        let request =
            http::Request::get(path).header(http::header::ACCEPT, accept).body(Vec::new());
        let answer = self.0.request_text(request.map_err(Failure::of)?);
        let late = |_| Failure::of(format!("no answer within {}s", DEADLINE.as_secs()));
        tokio::time::timeout(DEADLINE, answer).await.map_err(late)?.map_err(|error| match error {
            kube::Error::Api(status) => Failure { code: Some(status.code), words: status.message },
            // The outer errors only name the layers of the client.
            error => {
                let causes =
                    std::iter::successors(Some(&error as &dyn std::error::Error), |it| it.source());
                Failure::of(causes.last().unwrap_or(&error))
            }
        })
    }
}

impl Failure {
    pub fn of(words: impl ToString) -> Self {
        Self { code: None, words: words.to_string() }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.code {
            Some(401) => "the credentials are not accepted",
            Some(403) => "forbidden",
            _ => &self.words,
        })
    }
}
