//! Makes an object of a value, of whatever kind and version.

use kedge_api::{GroupKind, Object, ObjectKey, Spec, capi, kinds};
use serde_json::{Map, Value};

use crate::scrub;

pub(super) const NODE: GroupKind = GroupKind { group: "", kind: "Node" };

/// How the names of the kinds end that have no namespace, and that Kedge does not keep.
const CLUSTER_SCOPED: &[&str] = &[
    "ClusterIdentity",
    "ClusterRole",
    "ClusterRoleBinding",
    "CustomResourceDefinition",
    "DeploymentZone",
    "FailureDomain",
    "Node",
    "WebhookConfiguration",
];

/// The object without its secrets and its bulk, or why it is none.
pub(super) fn read(value: Value, default_namespace: &str) -> Result<Object, &'static str> {
    // It is taken apart by hand, since deserialising would copy the whole body twice.
    let mut body = if let Value::Object(fields) = value { fields } else { Map::new() };
    let [Some(Value::String(api_version)), Some(Value::String(kind)), metadata] =
        ["apiVersion", "kind", "metadata"].map(|name| body.remove(name))
    else {
        return Err("this is not a Kubernetes object: it lacks an apiVersion or a kind");
    };
    let mut metadata = metadata.unwrap_or_default();
    metadata.as_object_mut().into_iter().for_each(mend);
    let metadata = serde_json::from_value(metadata);
    let metadata = metadata.map_err(|_| "this object's metadata cannot be read")?;
    let mut object = Object { api_version, kind, metadata, body };
    if object.metadata.name.is_empty() {
        return Err("this object has no name");
    }
    if object.metadata.namespace.is_empty() && is_namespaced(&object) {
        object.metadata.namespace = default_namespace.into();
    }
    trim(&mut object);
    scrub::object(&mut object);
    Ok(object)
}

/// Whether it comes from a store, and not from a manifest.
pub(super) fn was_stored(object: &Object) -> bool {
    object.metadata.uid.is_some() || object.metadata.creation_timestamp.is_some()
}

/// The Cluster that has put its name on a Node.
pub(super) fn cluster_of_node(node: &Object) -> Option<ObjectKey> {
    let namespace = node.annotation("cluster.x-k8s.io/cluster-namespace")?;
    Some(capi::ClusterSpec::KIND.key(namespace, node.annotation("cluster.x-k8s.io/cluster-name")?))
}

fn is_namespaced(object: &Object) -> bool {
    let is_cluster_scoped = || CLUSTER_SCOPED.iter().any(|end| object.kind.ends_with(end));
    let guess = || !was_stored(object) && !is_cluster_scoped();
    kinds::of(&object.key()).map_or_else(guess, |kind| kind.namespaced)
}

/// Takes nulls out of metadata, and quotes what a person has left unquoted.
fn mend(metadata: &mut Map<String, Value>) {
    metadata.retain(|_, value| !value.is_null());
    for (key, value) in metadata {
        match value {
            Value::Object(texts) => mend(texts),
            Value::Number(_) | Value::Bool(_) if key != "generation" => {
                *value = value.to_string().into();
            }
            _ => {}
        }
    }
}

/// Drops the schemas of a CRD and the images of a Node, which are most of their size.
fn trim(object: &mut Object) {
    let remove = |holder: &mut Value, key| drop(holder.as_object_mut().map(|it| it.remove(key)));
    if object.kind == "CustomResourceDefinition" {
        let versions = object.body.get_mut("spec").and_then(|spec| spec.get_mut("versions"));
        let versions = versions.and_then(Value::as_array_mut).into_iter().flatten();
        versions.for_each(|version| remove(version, "schema"));
    } else if object.kind == NODE.kind {
        object.body.get_mut("status").into_iter().for_each(|status| remove(status, "images"));
    }
}
