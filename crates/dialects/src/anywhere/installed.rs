//! The Cluster API objects that the store holds for a Cluster.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use kedge_api::capi::{
    ClusterSpec, EtcdClusterSpec, HealthCheckSpec, KubeadmConfigTemplateSpec,
    KubeadmControlPlaneSpec, MachineDeploymentSpec, MachineSetSpec, MachineSpec,
    VsphereClusterSpec, VsphereMachineTemplateSpec, labels,
};
use kedge_api::{GroupKind, Object, ObjectKey, Spec, annotations};
use kedge_plan::{Minor, Tags};
use serde_json::Value;

use super::config::part_key;
use super::expansion::secret_key;
use crate::{Objects, references};

/// On each part: the name of the Cluster that it was made for.
const SOURCE_NAME: &str = "cluster.anywhere.eks.amazonaws.com/cluster-name";

/// On each part: that Cluster's namespace.
const SOURCE_NAMESPACE: &str = "cluster.anywhere.eks.amazonaws.com/cluster-namespace";

/// The kinds of part that carry the Cluster API Cluster's name.
const KINDS: [GroupKind; 7] = [
    VsphereClusterSpec::KIND,
    EtcdClusterSpec::KIND,
    KubeadmControlPlaneSpec::KIND,
    MachineDeploymentSpec::KIND,
    HealthCheckSpec::KIND,
    VsphereMachineTemplateSpec::KIND,
    KubeadmConfigTemplateSpec::KIND,
];

/// The label by which a Machine names its group, for each kind of group.
const GROUPS: [(&str, GroupKind); 2] = [
    (labels::CONTROL_PLANE_NAME, KubeadmControlPlaneSpec::KIND),
    (labels::DEPLOYMENT_NAME, MachineDeploymentSpec::KIND),
];

/// What is installed. It holds no status, so it changes only with a manifest.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Installed {
    pub parts: BTreeMap<ObjectKey, Stored>,
    /// What the groups, and the sets that still have Machines, make machines from.
    pub in_use: BTreeSet<ObjectKey>,
    /// The oldest version among the Machines of the control plane and of each deployment.
    pub oldest: BTreeMap<ObjectKey, Minor>,
}

/// A part as it is in the store.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Stored {
    pub spec: Value,
    pub inputs: Option<String>,
    pub fixed: Option<String>,
    pub generation: Option<i64>,
    pub made_at: Option<Timestamp>,
    pub is_deleting: bool,
}

/// The labels of every part of a Cluster.
pub(super) fn labels_for(cluster: &ObjectKey) -> Tags {
    let [.., namespace, name] = cluster.fields();
    let all = [(labels::CLUSTER_NAME, name), (SOURCE_NAME, name), (SOURCE_NAMESPACE, namespace)];
    all.map(|(key, value)| (key.into(), value.into())).into()
}

/// The Cluster that a part was made for.
pub(crate) fn source(part: &Object) -> Option<ObjectKey> {
    let label = |name| part.metadata.labels.get(name);
    Some(kedge_api::anywhere::ClusterSpec::KIND.key(label(SOURCE_NAMESPACE)?, label(SOURCE_NAME)?))
}

impl Installed {
    pub fn of(cluster: &ObjectKey, objects: &dyn Objects) -> Self {
        let root = part_key::<ClusterSpec>(&cluster.name);
        let members = |kind| objects.referrers(&root, Some(kind));
        let mut parts = Vec::from_iter(KINDS.into_iter().flat_map(members));
        parts.extend(objects.manifest(&root));
        parts.retain(|part| source(part).as_ref() == Some(cluster));

        let machines = members(MachineSpec::KIND);
        let mut sets = members(MachineSetSpec::KIND);
        sets.retain(|set| {
            let name = Some(&set.metadata.name);
            machines.iter().any(|it| it.metadata.labels.get(labels::SET_NAME) == name)
        });
        let mut in_use =
            BTreeSet::from_iter(parts.iter().copied().chain(sets).flat_map(references));
        in_use.retain(|key| key.kind.ends_with("Template"));
        in_use
            .extend(parts.iter().any(|it| has_secret_file(it)).then(|| secret_key(&cluster.name)));

        let mut oldest = BTreeMap::new();
        for machine in machines.iter().filter(|it| !it.is_deleting()) {
            let group = GROUPS.iter().find_map(|(label, kind)| {
                Some(kind.key(&root.namespace, machine.metadata.labels.get(*label)?))
            });
            let version = machine.spec()["version"].as_str().and_then(Minor::parse);
            if let Some((group, version)) = group.zip(version) {
                let least = oldest.entry(group).or_insert(version);
                *least = version.min(*least);
            }
        }
        let parts = parts.into_iter().map(|it| (it.key(), Stored::of(it))).collect();
        Self { parts, in_use, oldest }
    }

    /// A field of a part's spec, by its JSON pointer.
    pub fn field(&self, part: &ObjectKey, pointer: &str) -> Option<&Value> {
        self.parts.get(part)?.spec.pointer(pointer)
    }
}

impl Stored {
    pub fn of(object: &Object) -> Self {
        let annotation = |name| object.annotation(name).map(String::from);
        Self {
            spec: object.spec().clone(),
            inputs: annotation(annotations::INPUTS),
            fixed: annotation(annotations::FIXED),
            generation: object.metadata.generation,
            made_at: object.metadata.creation_timestamp,
            is_deleting: object.is_deleting(),
        }
    }
}

fn has_secret_file(part: &Object) -> bool {
    let lists = ["/kubeadmConfigSpec/files", "/template/spec/files"];
    let mut files = lists.iter().filter_map(|it| part.spec().pointer(it)?.as_array()).flatten();
    files.any(|file| file.get("contentFrom").is_some())
}
