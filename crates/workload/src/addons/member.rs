//! One object of an add-on: where it lives, whether it has drifted, and whether it is ready.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::{LABEL, NAMESPACE};

/// The built-in kinds that charts hold, which need no discovery: group, kind, plural, and whether
/// it has a namespace. What others need comes first, and is applied first.
const KINDS: &[(&str, &str, &str, bool)] = &[
    ("", "Namespace", "namespaces", false),
    ("apiextensions.k8s.io", "CustomResourceDefinition", "customresourcedefinitions", false),
    ("scheduling.k8s.io", "PriorityClass", "priorityclasses", false),
    ("networking.k8s.io", "NetworkPolicy", "networkpolicies", true),
    ("", "ServiceAccount", "serviceaccounts", true),
    ("", "Secret", "secrets", true),
    ("", "ConfigMap", "configmaps", true),
    (RBAC, "ClusterRole", "clusterroles", false),
    (RBAC, "ClusterRoleBinding", "clusterrolebindings", false),
    (RBAC, "Role", "roles", true),
    (RBAC, "RoleBinding", "rolebindings", true),
    ("", "Service", "services", true),
    ("apps", "DaemonSet", "daemonsets", true),
    ("apps", "Deployment", "deployments", true),
];

const RBAC: &str = "rbac.authorization.k8s.io";

/// An object as it was rendered.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Member {
    pub object: Value,
    /// What came of applying it, once that was done.
    pub applied: Option<Applied>,
}

/// What the API server made of an object.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Applied {
    pub path: String,
    /// The [fingerprint](Member::fingerprint) of its answer. Comparing with that, and not with the
    /// render, makes no difference of a default, a dropped zero or a quantity that was rewritten.
    pub fingerprint: String,
}

fn text<'v>(object: &'v Value, pointer: &str) -> &'v str {
    object.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

impl Member {
    /// An object of this add-on; `None` if it lacks a version, a kind or a name.
    pub fn new(mut object: Value, addon: &str) -> Option<Self> {
        drop_nulls(&mut object);
        let is_plain = |pointer| {
            let part = text(&object, pointer);
            !part.is_empty() && !part.contains(['?', '#', '%', ' '])
        };
        if !["/apiVersion", "/kind", "/metadata/name"].into_iter().all(is_plain) {
            return None;
        }
        // An API server never answers with `stringData`.
        if let Some(Value::Object(texts)) = object.as_object_mut()?.remove("stringData") {
            let data =
                object.as_object_mut()?.entry("data").or_insert(json!({})).as_object_mut()?;
            for (key, value) in texts {
                data.insert(key, BASE64_STANDARD.encode(value.as_str()?).into());
            }
        }
        object.as_object_mut()?.remove("status");
        let mut member = Self { object, applied: None };
        let is_namespaced = member.built_in().is_none_or(|(_, namespaced)| namespaced);
        let metadata = member.object["metadata"].as_object_mut()?;
        let labels = metadata.entry("labels").or_insert(json!({})).as_object_mut()?;
        labels.insert(LABEL.into(), addon.into());
        match metadata.remove("namespace").filter(|it| it != "") {
            _ if !is_namespaced => None,
            written => metadata.insert("namespace".into(), written.unwrap_or(NAMESPACE.into())),
        };
        Some(member)
    }

    pub fn kind(&self) -> &str {
        text(&self.object, "/kind")
    }

    pub fn name(&self) -> &str {
        text(&self.object, "/metadata/name")
    }

    fn group(&self) -> &str {
        text(&self.object, "/apiVersion").split_once('/').map_or("", |(group, _)| group)
    }

    /// Whether both are the same object, in whichever version.
    pub fn is(&self, other: &Self) -> bool {
        self.group() == other.group() && self.to_string() == other.to_string()
    }

    /// Its place in the order of applying.
    pub fn rank(&self) -> usize {
        let known = KINDS.iter().position(|it| (it.0, it.1) == (self.group(), self.kind()));
        known.unwrap_or(KINDS.len())
    }

    /// Its plural, and whether it has a namespace, if that needs no discovery.
    pub fn built_in(&self) -> Option<(&'static str, bool)> {
        KINDS.get(self.rank()).map(|it| (it.2, it.3))
    }

    /// The path of its group and version.
    pub fn api_path(&self) -> String {
        let root = if self.group().is_empty() { "api" } else { "apis" };
        format!("/{root}/{}", text(&self.object, "/apiVersion"))
    }

    pub fn path(&self, plural: &str, is_namespaced: bool) -> String {
        let home = format!("/namespaces/{}", text(&self.object, "/metadata/namespace"));
        let home = if is_namespaced { home.as_str() } else { "" };
        format!("{}{home}/{plural}/{}", self.api_path(), self.name())
    }

    /// Whether deleting it would take what others have put there along.
    pub fn holds_others(&self) -> bool {
        matches!(self.kind(), "Namespace" | "CustomResourceDefinition")
    }

    pub fn is_workload(&self) -> bool {
        matches!(self.kind(), "DaemonSet" | "Deployment")
    }

    /// A digest of those fields of a live object that this one sets.
    pub fn fingerprint(&self, live: &Value) -> String {
        BASE64_STANDARD.encode(Sha256::digest(project(live, &self.object).to_string()))
    }

    /// Whether someone has changed or deleted it since it was applied.
    pub fn has_drifted(&self, live: Option<&Value>) -> bool {
        match (live, &self.applied) {
            (Some(live), Some(applied)) => self.fingerprint(live) != applied.fingerprint,
            // One that has ended may be cleared away, and is not to run again.
            (None, _) => self.kind() != "Job",
            (_, None) => false,
        }
    }

    /// Why it is not ready, and whether it is a DaemonSet that has no pod that works.
    pub fn trouble(&self, live: &Value) -> Option<(String, bool)> {
        let number = |pointer| live.pointer(pointer).and_then(Value::as_i64).unwrap_or_default();
        if self.is_workload()
            && number("/status/observedGeneration") < number("/metadata/generation")
        {
            return Some((format!("{self} has yet to start its pods"), false));
        }
        let (wanted, updated, available, enough) = match self.kind() {
            "DaemonSet" => {
                let wanted = number("/status/desiredNumberScheduled");
                let updated = number("/status/updatedNumberScheduled");
                (wanted, updated, number("/status/numberAvailable"), wanted)
            }
            // A spare replica may find no node in a small cluster.
            "Deployment" => {
                let wanted = live["spec"]["replicas"].as_i64().unwrap_or(1);
                let updated = number("/status/updatedReplicas");
                let old = number("/status/replicas") - updated;
                (wanted, updated - old, number("/status/availableReplicas"), wanted.min(1))
            }
            _ => return None,
        };
        let is_down = self.kind() == "DaemonSet" && available == 0;
        if available < enough {
            Some((format!("{self} has {available} of {wanted} pods ready"), is_down))
        } else {
            (updated < wanted).then(|| (format!("{self} is replacing its pods"), false))
        }
    }
}

impl std::fmt::Display for Member {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match text(&self.object, "/metadata/namespace") {
            "" => write!(f, "{} {}", self.kind(), self.name()),
            namespace => write!(f, "{} {namespace}/{}", self.kind(), self.name()),
        }
    }
}

/// A template leaves a key without a value where it has nothing to say.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// The part of `live` that has the shape of `ours`. What others add to a map, or to a list whose
/// items have names, is left out.
fn project(live: &Value, ours: &Value) -> Value {
    match (live, ours) {
        (Value::Object(_), Value::Object(fields)) => {
            let projected = fields.iter().map(|(key, it)| (key.clone(), project(&live[key], it)));
            Map::from_iter(projected).into()
        }
        (Value::Array(found), Value::Array(items))
            if items.iter().all(|it| it["name"].is_string()) =>
        {
            let pairs = items.iter().flat_map(|ours| found.iter().map(move |it| (it, ours)));
            let namesakes = pairs.filter(|(it, ours)| it["name"] == ours["name"]);
            namesakes.map(|(it, ours)| project(it, ours)).collect()
        }
        (Value::Array(found), Value::Array(items)) => {
            let shapes = items.iter().chain(std::iter::repeat(&Value::Null));
            found.iter().zip(shapes).map(|(it, shape)| project(it, shape)).collect()
        }
        _ => live.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn daemon_set(containers: Value) -> Value {
        let spec = json!({"template": {"spec": {"containers": containers}}});
        json!({"apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": {"name": "a"}, "spec": spec})
    }

    #[test]
    fn only_a_change_to_what_was_rendered_is_drift() {
        let ours = Member::new(daemon_set(json!([{"name": "a", "args": ["-v"]}])), "a").unwrap();
        let print = |containers| ours.fingerprint(&daemon_set(containers));
        let applied = print(json!([{"name": "a", "args": ["-v"]}]));
        let added_to = json!([{"name": "sidecar"}, {"name": "a", "args": ["-v"], "tty": true}]);
        assert_eq!(print(added_to), applied);
        assert_ne!(print(json!([{"name": "a", "args": ["-v", "-x"]}])), applied);
        assert_ne!(print(json!([{"name": "b", "args": ["-v"]}])), applied);
    }

    #[test]
    fn naming_the_default_namespace_makes_no_other_object() {
        let mut named = daemon_set(json!([]));
        named["metadata"]["namespace"] = NAMESPACE.into();
        let [bare, named] = [daemon_set(json!([])), named].map(|it| Member::new(it, "a").unwrap());
        assert!(bare.is(&named));
    }
}
