//! The label and the owner reference that tie an object to its cluster, for `clusterctl`,
//! dashboards and selectors.

use std::collections::BTreeSet;

use kedge_api::capi::{self, ClusterSpec, FargateProfileSpec, labels};
use kedge_api::summary::Summary;
use kedge_api::{Metadata, Object, ObjectKey, OwnerReference, Spec};
use kedge_plan::{Claim, Report, Want};

use super::family::{self, Family, Part, references};

const SLOT: &str = "kin";

/// The longest value of a label.
pub(super) const LONGEST: usize = 63;

/// An object's place among the others.
#[derive(Debug, PartialEq)]
pub(super) struct Kin {
    cluster: Option<String>,
    owner: Option<(ObjectKey, OwnerReference)>,
    /// The EKS Anywhere Cluster that a Cluster was made for. No reference can cross namespaces.
    source: Option<ObjectKey>,
    /// Whether it is a template or a config that several clusters use.
    is_shared: bool,
    uses: BTreeSet<ObjectKey>,
}

impl Kin {
    pub fn of(family: &Family) -> Self {
        let key = family.object.key();
        // As upstream, a Cluster controls only its control plane and its infrastructure.
        let is_loose =
            family.is_shared() || key.group == capi::GROUP || key.is(FargateProfileSpec::KIND);
        let owner = family
            .lineage()
            .find(|it| it.key() != key)
            .map(|it| (it.key(), reference(it, !is_loose || !it.key().is(ClusterSpec::KIND))));
        let named = references(family.object).into_iter().filter_map(|it| family.get(&it).ok());
        let inputs = named.chain(family.bootstrap_config().and_then(Result::ok));
        let inputs = inputs.filter(|it| Part::of(it) == Part::Input).map(Object::key);
        Self {
            cluster: family.cluster.map(|it| it.metadata.name.clone()),
            owner,
            source: family.source().map(Object::key),
            is_shared: family.is_shared() && family.cluster_key.is_none(),
            uses: inputs.chain(family::identity(family.object)).collect(),
        }
    }

    pub fn claim(self) -> Claim {
        Claim::nameless(SLOT, Want::known(self))
    }

    pub fn reported(report: &Report) -> Option<&Self> {
        report.known(SLOT)
    }

    /// Puts the object in its cluster's tree.
    pub fn place(&self, summary: &mut Summary) {
        summary.part_of = self.owner.as_ref().map(|(key, _)| key).or(self.source.as_ref()).cloned();
        summary.uses.extend(self.uses.iter().cloned());
    }

    /// A reference that is right but for its version stays as it is.
    pub fn mark(&self, metadata: &mut Metadata) {
        let is_clusters = |it: &OwnerReference| it.api_version.starts_with("cluster.x-k8s.io/");
        if let Some((_, owner)) = &self.owner {
            let is_same = |it: &OwnerReference| (&it.kind, &it.uid) == (&owner.kind, &owner.uid);
            metadata.owner_references.retain(|it| !is_clusters(it) || is_same(it));
            if !metadata.owner_references.iter().any(is_same) {
                // Kubernetes refuses a second controller.
                let is_free =
                    metadata.owner_references.iter().all(|it| it.controller != Some(true));
                let controller = owner.controller.filter(|_| is_free);
                metadata.owner_references.push(OwnerReference { controller, ..owner.clone() });
            }
        } else if self.is_shared {
            metadata.owner_references.retain(|it| !is_clusters(it));
            metadata.labels.remove(labels::CLUSTER_NAME);
        }
        if let Some(cluster) = self.cluster.clone().filter(|name| name.len() <= LONGEST) {
            metadata.labels.insert(labels::CLUSTER_NAME.into(), cluster);
        }
    }
}

/// Names an object as another's owner.
pub(super) fn reference(owner: &Object, controls: bool) -> OwnerReference {
    OwnerReference {
        api_version: owner.api_version.clone(),
        kind: owner.kind.clone(),
        name: owner.metadata.name.clone(),
        uid: owner.metadata.uid.clone().unwrap_or_default(),
        controller: controls.then_some(true),
        block_owner_deletion: None,
    }
}
