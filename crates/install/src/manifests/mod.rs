//! The objects of an installation, besides the CRDs and the store's own ConfigMap.

mod rbac;
mod workload;

use serde_json::{Value, json};

use crate::Settings;

/// The name of the ServiceAccount, the Deployment and the main roles.
pub const NAME: &str = "kedge";

/// The role that lets a FieldExport write its target.
pub(crate) const EXPORTS: &str = "kedge-exports";

/// Where a pod serves its probes and metrics.
pub(crate) const PORT: u16 = 8080;

/// The label that says which tool made an object.
pub(crate) const MANAGED_BY: &str = "app.kubernetes.io/managed-by";

/// The annotation of the ClusterRoleBinding that keeps the [`Settings`].
pub(crate) const SETTINGS: &str = "kedge/install-settings";

/// The objects, in an order in which they can be made.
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
