//! The references in a spec, in all three dialects.

use std::collections::BTreeMap;

use kedge_api::{GroupKind, Object, ObjectKey, ack, anywhere, capi};
use serde_json::Value;

use super::{CLUSTER, ROLE, in_groups, is_ack, text};
use crate::Snapshot;

const EKS: &str = "eks.services.k8s.aws";

/// A field that names another object.
pub struct Reference<'o> {
    /// The field, as a JSON pointer from the top of the object.
    pub pointer: String,
    pub to: ObjectKey,
    /// Empty if it gives none.
    pub api_version: &'o str,
}

impl Reference<'_> {
    /// The field as users write it, such as `spec.roleRef`.
    pub fn field(&self) -> String {
        self.pointer.trim_start_matches('/').replace('/', ".")
    }
}

pub fn references(object: &Object) -> Vec<Reference<'_>> {
    let from = object.key();
    let mut found = Vec::new();
    walk(&from, object.spec(), "", &mut "/spec".to_owned(), &mut found);
    let cluster = text(object.spec(), "/clusterName");
    if from.group == capi::GROUP && !cluster.is_empty() {
        let to = CLUSTER.key(&from.namespace, cluster);
        found.push(Reference { pointer: "/spec/clusterName".into(), to, api_version: "" });
    }
    found
}

/// For each object that ACK objects refer to, those that do.
pub fn referrers(snapshot: &Snapshot) -> BTreeMap<ObjectKey, Vec<ObjectKey>> {
    let mut referrers = BTreeMap::<_, Vec<_>>::new();
    for object in in_groups(snapshot, is_ack) {
        for reference in references(object) {
            referrers.entry(reference.to).or_default().push(object.key());
        }
    }
    referrers
}

fn walk<'o>(
    from: &ObjectKey,
    value: &'o Value,
    field: &str,
    pointer: &mut String,
    found: &mut Vec<Reference<'o>>,
) {
    if let Some(to) = target(from, field, value) {
        let api_version = text(value, "/apiVersion");
        return found.push(Reference { pointer: pointer.clone(), to, api_version });
    }
    let mut enter = |segment: &str, field: &str, child: &'o Value| {
        let length = pointer.len();
        pointer.extend(["/", segment]);
        walk(from, child, field, pointer, found);
        pointer.truncate(length);
    };
    match value {
        Value::Object(fields) => fields.iter().for_each(|(name, it)| enter(name, name, it)),
        Value::Array(list) => {
            list.iter().enumerate().for_each(|(index, it)| enter(&index.to_string(), field, it));
        }
        _ => {}
    }
}

fn target(from: &ObjectKey, field: &str, value: &Value) -> Option<ObjectKey> {
    let stem = field.strip_suffix("Ref").or(field.strip_suffix("Refs"))?;
    let (group, kind, value) = if is_ack(&from.group) {
        let kind = ack_kind(&from.group, stem)?;
        (kind.group, kind.kind, value.get("from")?)
    } else {
        (group(from, value)?, text(value, "/kind"), value)
    };
    let namespace = match text(value, "/namespace") {
        _ if capi::is_group(group) && kind.ends_with("Identity") => "",
        "" => &from.namespace,
        other => other,
    };
    let name = text(value, "/name");
    (!name.is_empty() && !kind.is_empty()).then(|| ObjectKey::new(group, kind, namespace, name))
}

fn group<'v>(from: &ObjectKey, reference: &'v Value) -> Option<&'v str> {
    let versioned = text(reference, "/apiVersion").rsplit_once('/').map(|(group, _)| group);
    match (versioned, text(reference, "/apiGroup"), text(reference, "/kind")) {
        (Some(group), ..) => Some(group),
        // A dump seldom holds every Secret, so the lack of one shows nothing.
        (_, _, "Secret") => None,
        (_, "", _) if from.group == anywhere::GROUP => Some(anywhere::GROUP),
        (_, "", kind) => kind.ends_with("Identity").then_some(capi::INFRASTRUCTURE_GROUP),
        (_, group, _) => Some(group),
    }
}

/// ACK's references name no kind: the field implies it.
fn ack_kind(group: &str, stem: &str) -> Option<GroupKind> {
    match stem {
        _ if stem == "role" || stem.ends_with("Role") => Some(ROLE),
        // Other services have clusters, keys and policies of their own.
        _ if group != EKS && group != ROLE.group => None,
        "cluster" => Some(GroupKind { group: EKS, kind: "Cluster" }),
        "policy" | "permissionsBoundary" => Some(GroupKind { kind: "Policy", ..ROLE }),
        "subnet" => Some(ack::SUBNET),
        "securityGroup" | "sourceSecurityGroup" => Some(ack::SECURITY_GROUP),
        "key" => Some(ack::KEY),
        _ => None,
    }
}
