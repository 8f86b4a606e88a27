//! Reads a management cluster, whoever runs it.

mod api;
mod controllers;
mod custom;
mod secrets;
mod workload;

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use futures::{StreamExt, stream};
use jiff::Timestamp;
use kedge_api::{GroupKind, Object};
use kedge_doctor::read::Reader;
use kedge_doctor::{Snapshot, is_cluster_group};
use kedge_store::kubernetes::Connection;
use serde_json::Value;

use self::api::{Api, Query, Resource};

/// How many requests are under way at once.
const AT_ONCE: usize = 8;

const ADMISSION: &str = "admissionregistration.k8s.io/v1";

/// How much to read besides the management cluster's objects.
#[derive(Clone, Copy)]
pub struct Reach {
    pub workload_clusters: bool,
    /// How far back.
    pub logs: Duration,
}

struct Visit {
    api: Api,
    reader: Reader,
}

/// Fails only if the API server cannot be used at all.
pub async fn read(connection: &Connection, reach: Reach) -> Result<Snapshot> {
    let api = Api(connection.client());
    let groups = api.get("/apis").await;
    let groups =
        groups.map_err(|why| anyhow!("cannot read the API server at {connection}: {why}"))?;
    if !groups["groups"].is_array() {
        bail!("{connection} does not answer as a Kubernetes API server");
    }
    let mut visit = Visit { api, reader: Reader::new("default") };
    visit.custom_resources(&groups).await;
    visit.webhooks().await;
    let namespaces = visit.controllers(reach.logs).await;
    visit.events(&namespaces).await;
    let kubeconfigs = visit.secrets(&namespaces).await;
    visit.nodes(kubeconfigs, reach.workload_clusters).await;
    Ok(visit.reader.finish(Some(Timestamp::now())))
}

/// The outcomes of requests, in their order.
async fn each<T>(requests: impl IntoIterator<Item = impl Future<Output = T>>) -> Vec<T> {
    stream::iter(requests).buffered(AT_ONCE).collect().await
}

fn text<'v>(value: &'v Value, pointer: &str) -> &'v str {
    value.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

impl Visit {
    /// Lists a kind in all namespaces. `loss` says what cannot be checked without it.
    async fn gather(
        &mut self,
        resource: &Resource,
        keep: impl Fn(&Value) -> bool,
        loss: &str,
    ) -> bool {
        match self.api.list(resource, Query::default(), keep).await {
            Ok(objects) => {
                objects.into_iter().for_each(|object| self.reader.object(object));
                true
            }
            Err(why) => {
                self.reader.unseen(format!("{}s", resource.kind), format!("{why}, so {loss}"));
                false
            }
        }
    }

    /// Webhooks for admission and conversion, and what stands behind their Services.
    async fn webhooks(&mut self) {
        let loss = "webhooks were not all checked";
        for kind in ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"] {
            let resource = Resource::new(ADMISSION, kind, &format!("{}s", kind.to_lowercase()));
            if self.gather(&resource, |_| true, loss).await {
                self.reader.listed(resource.group(), kind);
            }
        }
        let services =
            BTreeSet::from_iter(self.reader.so_far().objects.values().flat_map(services));
        let is_wanted = |object: &Value, name| {
            services.contains(&(
                text(object, "/metadata/namespace").to_owned(),
                text(object, name).to_owned(),
            ))
        };
        let slices = Resource::new("discovery.k8s.io/v1", "EndpointSlice", "endpointslices");
        for (resource, name) in [
            (Resource::new("v1", "Service", "services"), "/metadata/name"),
            (slices, "/metadata/labels/kubernetes.io~1service-name"),
        ] {
            if self.gather(&resource, |object| is_wanted(object, name), loss).await {
                self.reader.listed(resource.group(), &resource.kind);
            }
        }
    }

    /// The Events of the clusters' objects, and those in the namespaces of their controllers.
    async fn events(&mut self, namespaces: &BTreeSet<String>) {
        let keep = |event: &Value| {
            let group = text(event, "/involvedObject/apiVersion").split('/').next();
            group.is_some_and(is_cluster_group)
                || namespaces.contains(text(event, "/metadata/namespace"))
        };
        self.gather(&Resource::new("v1", "Event", "events"), keep, "loops may go unnoticed").await;
    }

    fn of(&self, kind: GroupKind) -> Vec<Object> {
        self.reader.so_far().of(kind).cloned().collect()
    }
}

/// The namespace and name of each Service that a webhook configuration or a CRD calls.
fn services(object: &Object) -> Vec<(String, String)> {
    let hooks = object.body.get("webhooks").into_iter().flat_map(items);
    let hooks = hooks.chain(object.spec().pointer("/conversion/webhook"));
    let services = hooks.filter_map(|hook| hook.pointer("/clientConfig/service"));
    services.map(|it| (text(it, "/namespace").into(), text(it, "/name").into())).collect()
}
