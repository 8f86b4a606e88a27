//! Which objects make up each cluster.

use std::collections::{BTreeMap, BTreeSet};

use kedge_api::ack::{eks, iam};
use kedge_api::{GroupKind, Object, ObjectKey, Spec, anywhere, capi};
use serde_json::Value;

use crate::Snapshot;

const CLUSTER_API: GroupKind = capi::ClusterSpec::KIND;
const ACK: GroupKind = eks::ClusterSpec::KIND;
const ANYWHERE: GroupKind = anywhere::ClusterSpec::KIND;

/// A cluster's objects from the top down, each with its depth. The first is the Cluster.
pub(crate) type Tree<'s> = Vec<(usize, &'s Object)>;

/// A tree for each cluster. An object that several clusters use is in each of theirs.
pub(crate) fn trees(snapshot: &Snapshot) -> Vec<Tree<'_>> {
    let names = Names::of(snapshot);
    let mut children = BTreeMap::<ObjectKey, Vec<ObjectKey>>::new();
    for (key, object) in &snapshot.objects {
        for parent in names.parents(key, object) {
            children.entry(parent).or_default().push(key.clone());
        }
    }
    let tree = |root: &ObjectKey| {
        let (mut tree, mut seen) = (Vec::new(), BTreeSet::new());
        let mut pending = vec![(0, root.clone())];
        while let Some((depth, key)) = pending.pop() {
            let Some(object) = snapshot.objects.get(&key) else { continue };
            let is_another = depth > 0 && names.is_root(&key);
            if is_another || !seen.insert(key.clone()) {
                continue;
            }
            tree.push((depth, object));
            let mut next = Vec::new();
            names.references(&key, "", object.spec(), &mut next);
            let mut owned = children.get(&key).cloned().unwrap_or_default();
            // Pools and deployments go first, so that what they refer to is shown under them.
            owned.sort_by_key(|it| it.group != CLUSTER_API.group);
            pending.extend(next.into_iter().chain(owned).rev().map(|key| (depth + 1, key)));
        }
        tree
    };
    snapshot.objects.keys().filter(|key| names.is_root(key)).map(tree).collect()
}

/// Finds objects by the names that others know them by.
struct Names<'s> {
    snapshot: &'s Snapshot,
    /// ACK's Clusters and Roles by their kind, their namespace and their name in AWS.
    in_aws: BTreeMap<(&'s str, &'s str, &'s str), &'s ObjectKey>,
    /// EKS Anywhere's Clusters by name.
    anywhere: BTreeMap<&'s str, &'s ObjectKey>,
}

impl<'s> Names<'s> {
    fn of(snapshot: &'s Snapshot) -> Self {
        let (mut in_aws, mut anywhere) = (BTreeMap::new(), BTreeMap::new());
        for (key, object) in &snapshot.objects {
            if key.is(ANYWHERE) {
                anywhere.insert(key.name.as_str(), key);
            } else if key.is(ACK) || key.is(iam::RoleSpec::KIND) {
                let name = object.spec()["name"].as_str().unwrap_or(&key.name);
                in_aws.insert((key.kind.as_str(), key.namespace.as_str(), name), key);
            }
        }
        Self { snapshot, in_aws, anywhere }
    }

    fn in_aws(&self, kind: GroupKind, namespace: &str, name: &str) -> Option<ObjectKey> {
        self.in_aws.get(&(kind.kind, namespace, name)).map(|key| (*key).clone())
    }

    /// The EKS Anywhere Cluster that has expanded into this one.
    fn expanded_from(&self, key: &ObjectKey) -> Option<ObjectKey> {
        let is_expansion = key.is(CLUSTER_API) && key.namespace == anywhere::SYSTEM_NAMESPACE;
        self.anywhere.get(key.name.as_str()).filter(|_| is_expansion).map(|key| (*key).clone())
    }

    fn is_root(&self, key: &ObjectKey) -> bool {
        key.is(ACK) || key.is(ANYWHERE) || key.is(CLUSTER_API) && self.expanded_from(key).is_none()
    }

    /// Its owners, or else the cluster that it names.
    fn parents(&self, key: &ObjectKey, object: &Object) -> Vec<ObjectKey> {
        let owners = object.metadata.owner_references.iter().map(|owner| {
            ObjectKey::new(group_of(&owner.api_version), &owner.kind, &key.namespace, &owner.name)
        });
        let owners = owners.filter(|owner| self.snapshot.objects.contains_key(owner));
        let owners = Vec::from_iter(self.expanded_from(key).into_iter().chain(owners));
        if !owners.is_empty() {
            return owners;
        }
        let named = object.spec()["clusterName"].as_str();
        let cluster = if key.group == ACK.group {
            let referred = object.spec()["clusterRef"]["from"]["name"].as_str();
            let referred = referred.map(|name| ACK.key(&key.namespace, name));
            referred.or_else(|| self.in_aws(ACK, &key.namespace, named?))
        } else {
            let label = object.metadata.labels.get("cluster.x-k8s.io/cluster-name");
            named.or(label.map(String::as_str)).map(|name| CLUSTER_API.key(&key.namespace, name))
        };
        Vec::from_iter(cluster)
    }

    /// Adds what the field `field` of the object `from` refers to.
    fn references(&self, from: &ObjectKey, field: &str, value: &Value, found: &mut Vec<ObjectKey>) {
        let namespace = |it: &Value| it["namespace"].as_str().unwrap_or(&from.namespace).to_owned();
        let is_for = |end: &str| field.trim_end_matches('s').to_lowercase().ends_with(end);
        match (value, value["name"].as_str(), value["kind"].as_str()) {
            (Value::Array(items), ..) => {
                items.iter().for_each(|item| self.references(from, field, item, found));
            }
            (Value::String(arn), ..) if arn.starts_with("arn:") && arn.contains(":role/") => {
                let name = arn.rsplit('/').next().unwrap_or_default();
                found.extend(self.in_aws(iam::RoleSpec::KIND, &from.namespace, name));
            }
            (_, Some(name), Some(kind)) => {
                let group =
                    value["apiGroup"].as_str().or(value["apiVersion"].as_str().map(group_of));
                // The identity of a control plane is of the infrastructure group, and has no namespace.
                let (implied, namespace) = match kind.ends_with("Identity") {
                    true => ("infrastructure.cluster.x-k8s.io", String::new()),
                    false => (from.group.as_str(), namespace(value)),
                };
                found.push(ObjectKey::new(group.unwrap_or(implied), kind, &namespace, name));
            }
            (_, Some(name), None) if field == "bundlesRef" => {
                found.push(anywhere::BundlesSpec::KIND.key(&namespace(value), name));
            }
            (Value::Object(fields), ..) => match value["from"]["name"].as_str() {
                Some(name) if is_for("roleref") => {
                    found.push(iam::RoleSpec::KIND.key(&namespace(&value["from"]), name));
                }
                Some(name) if is_for("policyref") => {
                    found.push(iam::PolicySpec::KIND.key(&namespace(&value["from"]), name));
                }
                _ => fields.iter().for_each(|(field, it)| self.references(from, field, it, found)),
            },
            _ => {}
        }
    }
}

fn group_of(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}

/// How an object stands, in its controller's word.
pub(crate) fn state(object: &Object) -> Option<&str> {
    let status = object.status();
    let words = [&status["kedge"]["state"], &status["phase"], &status["status"]];
    let mut conditions = status["conditions"].as_array().into_iter().flatten();
    let ready = conditions.find(|it| it["type"] == "Ready" || it["type"] == "ACK.ResourceSynced");
    let ready = ready.map(|it| it["status"] == "True").or(status["ready"].as_bool());
    let ready = ready.map(|is_ready| if is_ready { "Ready" } else { "Not ready" });
    let deleting = object.is_deleting().then_some("Deleting");
    deleting.or(words.into_iter().find_map(Value::as_str)).or(ready)
}
