//! Which objects name which others.
//!
//! References are followed by group, kind and name, whatever version they were written with.

use kedge_api::capi::{
    self, ClusterSpec, ControlPlaneSpec, ControllerIdentitySpec, EtcdClusterSpec,
    KubeadmControlPlaneSpec, MachineDeploymentSpec, MachineSetSpec, MachineSpec, ObjectRef,
    RoleIdentitySpec, labels,
};
use kedge_api::{GroupKind, Object, ObjectKey, Spec, anywhere};
use serde::Deserialize;

use crate::Objects;

pub(super) const CONTROL_PLANE: &str = "/controlPlaneRef";
pub(super) const INFRASTRUCTURE: &str = "/infrastructureRef";
pub(super) const CONFIG: &str = "/bootstrap/configRef";
pub(super) const TEMPLATE_INFRASTRUCTURE: &str = "/template/spec/infrastructureRef";
pub(super) const TEMPLATE_CONFIG: &str = "/template/spec/bootstrap/configRef";
const MEMBER_INFRASTRUCTURE: &str = "/machineTemplate/spec/infrastructureRef";

/// The objects that an object refers to, whether or not they exist.
pub fn references(object: &Object) -> Vec<ObjectKey> {
    let key = object.key();
    if !capi::is_group(&key.group) {
        return Vec::new();
    }
    let by_spec = [
        CONTROL_PLANE,
        INFRASTRUCTURE,
        CONFIG,
        TEMPLATE_INFRASTRUCTURE,
        TEMPLATE_CONFIG,
        MEMBER_INFRASTRUCTURE,
    ];
    let by_spec = by_spec.map(|at| referred(object, at));
    let cluster = (!key.is(ClusterSpec::KIND)).then(|| named_cluster(object)).flatten();
    let others = [
        cluster,
        identity(object),
        named_set(object),
        named_deployment(object),
        named_group(object),
    ];
    by_spec.into_iter().chain(others).flatten().collect()
}

pub(super) fn referred(object: &Object, pointer: &str) -> Option<ObjectKey> {
    let reference = ObjectRef::deserialize(object.spec().pointer(pointer)?).ok()?;
    Some(reference.key(&object.metadata.namespace))
}

/// The Cluster that an object's spec names, or else its label.
pub(super) fn named_cluster(object: &Object) -> Option<ObjectKey> {
    let label = || object.metadata.labels.get(labels::CLUSTER_NAME).map(String::as_str);
    let name = object.spec()["clusterName"].as_str().or_else(label)?;
    Some(ClusterSpec::KIND.key(&object.metadata.namespace, name))
}

/// The identity of a control plane, or the one that another identity starts from.
pub(in crate::capi) fn identity(object: &Object) -> Option<ObjectKey> {
    let field = match object.key() {
        key if key.is(ControlPlaneSpec::KIND) => "identityRef",
        key if key.is(RoleIdentitySpec::KIND) => "sourceIdentityRef",
        _ => return None,
    };
    let named = capi::IdentityRef::deserialize(&object.spec()[field]).ok();
    Some(named.map_or_else(|| ControllerIdentitySpec::KIND.key("", "default"), |it| it.key()))
}

/// The MachineSet that a Machine's label names.
pub(super) fn named_set(object: &Object) -> Option<ObjectKey> {
    labelled(object, &[MachineSpec::KIND], labels::SET_NAME, MachineSetSpec::KIND)
}

/// The MachineDeployment that the label of a Machine or a MachineSet names.
pub(super) fn named_deployment(object: &Object) -> Option<ObjectKey> {
    let members = [MachineSpec::KIND, MachineSetSpec::KIND];
    labelled(object, &members, labels::DEPLOYMENT_NAME, MachineDeploymentSpec::KIND)
}

/// The KubeadmControlPlane or the EtcdCluster that a Machine's label names.
pub(super) fn named_group(object: &Object) -> Option<ObjectKey> {
    let named = |label, kind| labelled(object, &[MachineSpec::KIND], label, kind);
    named(labels::CONTROL_PLANE_NAME, KubeadmControlPlaneSpec::KIND)
        .or_else(|| named(labels::ETCD_CLUSTER, EtcdClusterSpec::KIND))
}

/// The EKS Anywhere Cluster that a Cluster was made for.
pub(super) fn named_source(cluster: &Object) -> Option<ObjectKey> {
    let label =
        |name| cluster.metadata.labels.get(&format!("cluster.anywhere.eks.amazonaws.com/{name}"));
    Some(anywhere::ClusterSpec::KIND.key(label("cluster-namespace")?, label("cluster-name")?))
}

fn labelled(object: &Object, of: &[GroupKind], label: &str, kind: GroupKind) -> Option<ObjectKey> {
    let name = object.metadata.labels.get(label)?;
    of.iter().any(|it| it.kind == object.kind).then(|| kind.key(&object.metadata.namespace, name))
}

/// The object of this kind that refers to `object`.
pub(super) fn owner<'a>(
    object: &Object,
    kind: GroupKind,
    objects: &'a dyn Objects,
) -> Option<&'a Object> {
    best_owner(object, objects.referrers(&object.key(), Some(kind)).into_iter())
}

/// A copied manifest that still names the original's parts must not take them away. But one that
/// was only renamed gets them once the original is deleted, unless that was guarding them.
pub(super) fn best_owner<'a>(
    object: &Object,
    rivals: impl Iterator<Item = &'a Object>,
) -> Option<&'a Object> {
    let owners = &object.metadata.owner_references;
    rivals.min_by_key(|rival| {
        let is_marked =
            owners.iter().any(|it| it.kind == rival.kind && it.name == rival.metadata.name);
        let terms = crate::terms::shared(rival, None);
        let lets_go = rival.is_deleting() && terms.protected.max(terms.retain) != Some(true);
        let created = rival.metadata.creation_timestamp;
        (lets_go, !is_marked, created.is_none(), created)
    })
}

/// A template or a config belongs to none of its users, and to a cluster only while no other uses it.
pub(super) fn cluster_of_input(input: &Object, objects: &dyn Objects) -> Option<ObjectKey> {
    let mut clusters = objects.referrers(&input.key(), None).into_iter().filter_map(named_cluster);
    match clusters.next() {
        Some(first) => clusters.all(|other| other == first).then_some(first),
        None => named_cluster(input),
    }
}
