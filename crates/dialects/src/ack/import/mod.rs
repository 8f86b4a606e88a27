//! The manifests that a person would have written for an EKS cluster that exists.

mod defaults;
mod inventory;

use std::collections::{BTreeMap, BTreeSet};

use kedge_api::ack::annotations::{DESIRED_SIZE_MANAGED_BY, EXTERNAL_AUTOSCALER, REGION};
use kedge_api::ack::eks::{
    AccessEntrySpec, AddonSpec, CapabilitySpec, ClusterSpec, FargateProfileSpec,
    IdentityProviderConfigSpec, NodegroupSpec, PodIdentityAssociationSpec,
};
use kedge_api::ack::iam::RoleSpec;
use kedge_api::{GroupKind, Spec};
use kedge_plan::resources::eks::{AccessEntry, Cluster, Nodegroup};
use kedge_plan::resources::iam::Role;
use kedge_plan::{Arn, Resource, ResourceId, owner};
use serde_json::{Map, Value, json};

pub use self::inventory::Inventory;
use super::AckKind;

/// The longest object name that also fits in a label.
const LONGEST: usize = 63;

/// What an import gives.
#[derive(Debug, Default)]
pub struct Imported {
    /// The manifests, each after those that it refers to.
    pub manifests: Vec<Value>,
    /// What was left out, and why.
    pub notes: Vec<String>,
}

struct Import<'a> {
    found: &'a Inventory,
    namespace: Option<&'a str>,
    /// The name of the object of each resource.
    names: BTreeMap<ResourceId, String>,
    imported: Imported,
}

/// Words an inventory as ACK's objects.
pub fn import(found: &Inventory, namespace: Option<&str>) -> Imported {
    let mut it = Import { found, namespace, names: BTreeMap::new(), imported: Imported::default() };
    for id in found.roles() {
        match (found.why_not_own(&id), found.get::<Role>(&id)) {
            (None, Some(role)) => it.add::<RoleSpec>(&id, role, |_| {}),
            (why, _) => {
                let why = why.unwrap_or_else(|| "it cannot be read".into());
                it.note(format!("{id} is only named by its ARN: {why}"));
            }
        }
    }
    let Some(cluster) = found.get::<Cluster>(&found.cluster) else { return it.imported };
    it.add::<ClusterSpec>(&found.cluster, cluster, |_| {});
    it.node_groups(cluster);
    for (id, addon) in found.all() {
        // EKS leaves an add-on at its version, unless it is given one.
        it.add::<AddonSpec>(id, addon, |spec| spec.addon_version = None);
    }
    it.access_entries();
    it.add_all::<FargateProfileSpec>();
    it.add_all::<PodIdentityAssociationSpec>();
    it.add_all::<IdentityProviderConfigSpec>();
    it.add_all::<CapabilitySpec>();
    it.remarks(cluster);
    it.imported
}

impl Import<'_> {
    fn note(&mut self, note: String) {
        self.imported.notes.push(note);
    }

    fn node_groups(&mut self, cluster: &Cluster) {
        for (id, group) in self.found.all::<Nodegroup>() {
            let is_behind = group.version != cluster.version && !group.has_custom_image();
            if is_behind {
                self.note(format!("{id} is behind its cluster: remove its version to upgrade it"));
            }
            self.add::<NodegroupSpec>(id, group, |spec| {
                spec.version.take_if(|_| !is_behind);
                // EKS takes one of the two.
                if let Some(template) = spec.launch_template.as_mut().filter(|it| it.name.is_some())
                {
                    template.id = None;
                }
            });
            if let Some(name) = group.template.as_ref().and_then(|it| it.name.as_ref()) {
                self.note(format!("the launch template {name} of {id} is only named"));
            }
        }
    }

    fn access_entries(&mut self) {
        for (id, entry) in self.found.all::<AccessEntry>() {
            if self.found.is_made_by_eks(entry) {
                self.note(format!("{id} is left out: EKS manages it"));
                continue;
            }
            // EKS makes such a name up from the principal.
            let (arn, session) = (&entry.principal, "{{SessionName}}");
            let as_role = format!(":assumed-role/{}/{session}", arn.name());
            self.add::<AccessEntrySpec>(id, entry, |spec| {
                spec.username.take_if(|it| it == arn.as_str() || it.ends_with(&as_role));
            });
        }
    }

    fn remarks(&mut self, cluster: &Cluster) {
        let id = &self.found.cluster;
        if cluster.settings.authentication.as_deref() != Some("API") {
            self.note(format!(
                "the aws-auth ConfigMap of {id} is left out: ACK has no kind for it"
            ));
        }
        if let Some(instance) = cluster.owner().map(owner::instance) {
            self.note(format!(
                "{id} belongs to the instance {instance}, and no other can adopt it"
            ));
        }
        let roles = self.found.all::<Role>().filter(|(id, _)| self.names.contains_key(id));
        let policies = roles.flat_map(|(_, role)| &role.permissions.attached);
        let own = BTreeSet::from_iter(policies.filter(|it| it.scope().account != "aws"));
        for policy in own {
            self.note(format!("the policy {policy} is only named by its ARN"));
        }
    }

    fn add_all<K: AckKind>(&mut self) {
        for (id, resource) in self.found.all::<K::Resource>() {
            match resource.managed_elsewhere(id) {
                Some(cause) => self.note(format!("{}, and is left out", cause.message())),
                None => self.add::<K>(id, resource, |_| {}),
            }
        }
    }

    fn add<K: AckKind>(&mut self, id: &ResourceId, it: &K::Resource, edit: impl FnOnce(&mut K)) {
        let mut spec = K::describe(id, it);
        edit(&mut spec);
        let mut spec = crate::fields(spec);
        for (field, reference) in K::STAND_INS {
            self.refer(&mut spec, field, reference);
        }
        let identities = spec.get_mut("podIdentityAssociations").and_then(Value::as_array_mut);
        for identity in identities.into_iter().flatten().filter_map(Value::as_object_mut) {
            self.refer(identity, "roleARN", "roleRef");
        }
        let spec = defaults::without(K::KIND, spec.into());

        let mut metadata = json!({"name": self.name(id)});
        if let Some(namespace) = self.namespace {
            metadata["namespace"] = namespace.into();
        }
        // With another default region, the same file would make a second cluster.
        if K::KIND != RoleSpec::KIND {
            metadata["annotations"][REGION] = id.scope.region.as_str().into();
        }
        // An autoscaler may own the size, and adopting must not set it back.
        if spec["scalingConfig"]["minSize"] != spec["scalingConfig"]["maxSize"] {
            metadata["annotations"][DESIRED_SIZE_MANAGED_BY] = EXTERNAL_AUTOSCALER.into();
        }
        let GroupKind { group, kind } = K::KIND;
        let api_version = format!("{group}/v1alpha1");
        let manifest =
            json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec});
        self.imported.manifests.push(manifest);
    }

    /// Puts a reference in the place of a field that names the cluster or an imported role.
    fn refer(&self, spec: &mut Map<String, Value>, field: &str, reference: &str) {
        let target = match spec.get(field).and_then(Value::as_str) {
            Some(_) if field == "clusterName" => Some(self.found.cluster.clone()),
            text => (text.and_then(Arn::parse).filter(|it| it.resource().starts_with("role/")))
                .map(|arn| Role::link(&arn).id),
        };
        if let Some(name) = target.and_then(|id| self.names.get(&id)) {
            spec.remove(field);
            spec.insert(reference.into(), json!({"from": {"name": name}}));
        }
    }

    /// Gives a resource's object a name that no other of its kind has.
    fn name(&mut self, id: &ResourceId) -> String {
        let own = Arn::parse(&id.name).map_or(id.name.clone(), |arn| arn.name().into());
        let words = id.parent().map_or(own.clone(), |cluster| format!("{}-{own}", cluster.name));
        let is_taken = |name: &String| {
            self.names.iter().any(|(other, it)| other.kind == id.kind && it == name)
        };
        let mut name = object_name(&words, "");
        for number in 2.. {
            if !is_taken(&name) {
                break;
            }
            name = object_name(&words, &format!("-{number}"));
        }
        self.names.insert(id.clone(), name.clone());
        name
    }
}

/// A DNS label from any name, with this ending.
fn object_name(text: &str, ending: &str) -> String {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let mut name = Vec::from_iter(words).join("-").to_ascii_lowercase();
    name.truncate(LONGEST - ending.len());
    let stem = Some(name.trim_end_matches('-')).filter(|it| !it.is_empty());
    format!("{}{ending}", stem.unwrap_or("unnamed"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_a_dns_label() {
        assert_eq!(object_name("Shop_EU+nodes@2", ""), "shop-eu-nodes-2");
        assert_eq!(object_name("_@", "-2"), "unnamed-2");
        assert_eq!(object_name(&"ab_".repeat(30), "-10"), ["ab"; 20].join("-") + "-10");
    }
}
