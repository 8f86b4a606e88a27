//! The objects of an installation, besides the store's own ConfigMap.

mod rbac;
mod workload;

use kedge_api::{crds, kinds};
use serde_json::{Value, json};

use crate::Settings;

/// The name of the ServiceAccount, the Deployment and the main roles.
pub const NAME: &str = "kedge";

/// The role that lets a FieldExport write its target.
pub(crate) const EXPORTS: &str = "kedge-exports";

/// Where a pod serves its probes and metrics.
pub(crate) const PORT: u16 = 8080;

/// The Service of the conversion webhook.
pub(crate) const WEBHOOK: &str = "kedge-webhook";

/// Where a pod serves the conversion webhook.
pub(crate) const WEBHOOK_PORT: u16 = 9443;

/// The label that says which tool made an object.
pub(crate) const MANAGED_BY: &str = "app.kubernetes.io/managed-by";

/// The annotation of the ClusterRoleBinding that keeps the [`Settings`].
pub(crate) const SETTINGS: &str = "kedge/install-settings";

/// The CRDs, each pointing at the webhook if it has several versions. `caBundle` is left to the
/// controller, so that applying them again does not touch it.
pub fn crds(system_namespace: &str, settings: &Settings) -> Vec<Value> {
    let path = kedge_webhook::PATH;
    let service =
        json!({"namespace": system_namespace, "name": WEBHOOK, "port": 443, "path": path});
    let client = match &settings.external_url {
        Some(url) => json!({"url": format!("{url}{path}")}),
        None => json!({"service": service}),
    };
    let webhook = json!({"conversionReviewVersions": ["v1"], "clientConfig": client});
    let mut crds = crds::all();
    crds.retain(|crd| settings.has_cluster_api() || !is_cluster_api(crd));
    for crd in crds.iter_mut().filter(|crd| crd["spec"]["versions"].get(1).is_some()) {
        crd["spec"]["conversion"] = json!({"strategy": "Webhook", "webhook": webhook});
    }
    crds
}

pub(crate) fn is_cluster_api(crd: &Value) -> bool {
    crd["spec"]["group"].as_str().is_some_and(kinds::needs_cluster_api)
}

/// The other objects, in an order in which they can be made.
pub fn all(system_namespace: &str, settings: &Settings) -> Vec<Value> {
    let mut objects = rbac::all(system_namespace, settings);
    if settings.external_url.is_none() {
        objects.extend(workload::all(system_namespace, settings));
    }
    objects
}

/// An object with the top-level fields of `body`. One without a namespace is cluster-wide.
fn object(
    api_version: &str,
    kind: &str,
    namespace: Option<&str>,
    name: &str,
    mut body: Value,
) -> Value {
    let labels = json!({"app.kubernetes.io/name": NAME, MANAGED_BY: NAME});
    body["apiVersion"] = api_version.into();
    body["kind"] = kind.into();
    body["metadata"] = json!({"name": name, "labels": labels});
    if let Some(namespace) = namespace {
        body["metadata"]["namespace"] = namespace.into();
    }
    body
}
