//! Which objects make up one cluster.
//!
//! Where the object that refers to this one has gone, the cluster's label that Kedge put on it
//! still leads the way, so that its resources can be deleted.

mod dependents;
mod part;
mod providers;
mod references;

use kedge_api::capi::{
    ClusterSpec, ControlPlaneSpec, EtcdClusterSpec, KubeadmControlPlaneSpec, MachineDeploymentSpec,
    MachinePoolSpec, MachineSetSpec, MachineSpec,
};
use kedge_api::{GroupKind, Object, ObjectKey, Spec};
use kedge_plan::{Cause, Code, Pending};

pub(super) use self::part::Part;
pub(super) use self::providers::Eks;
pub(super) use self::references::identity;
pub use self::references::references;
use self::references::{
    CONTROL_PLANE, cluster_of_input, named_cluster, named_deployment, named_group, named_set,
    named_source, owner, referred,
};
use crate::Objects;

/// An object, and the others of its cluster.
#[derive(Clone)]
pub(super) struct Family<'a> {
    objects: &'a dyn Objects,
    pub object: &'a Object,
    pub part: Part,
    /// The MachinePool that it is, or is the infrastructure of.
    pub machine_pool: Option<&'a Object>,
    /// The Machine that it is, or was made for.
    pub machine: Option<&'a Object>,
    /// The MachineSet that it is or is in.
    pub set: Option<&'a Object>,
    /// The MachineDeployment that it is or is in.
    pub deployment: Option<&'a Object>,
    /// The KubeadmControlPlane or the EtcdCluster that it is or is in.
    pub group: Option<&'a Object>,
    /// The Cluster that it is or belongs to, whether or not that exists.
    pub cluster_key: Option<ObjectKey>,
    pub cluster: Option<&'a Object>,
}

impl<'a> Family<'a> {
    pub fn of(object: &'a Object, objects: &'a dyn Objects) -> Self {
        let (key, part) = (object.key(), Part::of(object));
        let itself = |kind| key.is(kind).then_some(object);
        let above = |kind, applies: bool| {
            itself(kind).or_else(|| applies.then(|| owner(object, kind, objects))?)
        };
        let machine_pool = above(MachinePoolSpec::KIND, part == Part::Pool);
        let machine = above(MachineSpec::KIND, matches!(part, Part::Host | Part::OwnConfig));
        let member = machine.unwrap_or(object);
        let group =
            |kind, named: Option<ObjectKey>| itself(kind).or_else(|| objects.manifest(&named?));
        let cluster_key = match machine_pool.or(machine) {
            Some(holder) => named_cluster(holder),
            None if key.is(ClusterSpec::KIND) => Some(key.clone()),
            None if matches!(part, Part::Input | Part::OwnConfig) => {
                cluster_of_input(object, objects)
            }
            None => above(ClusterSpec::KIND, true).map(Object::key).or(named_cluster(object)),
        };
        Self {
            set: group(MachineSetSpec::KIND, named_set(member)),
            deployment: group(MachineDeploymentSpec::KIND, named_deployment(member)),
            group: itself(EtcdClusterSpec::KIND)
                .or(group(KubeadmControlPlaneSpec::KIND, named_group(member))),
            cluster: cluster_key.as_ref().and_then(|key| objects.manifest(key)),
            objects,
            object,
            part,
            machine_pool,
            machine,
            cluster_key,
        }
    }

    /// The family of another object.
    pub fn of_other(&self, other: &'a Object) -> Self {
        Self::of(other, self.objects)
    }

    /// The objects that refer to this one.
    pub fn referrers(&self) -> Vec<&'a Object> {
        self.objects.referrers(&self.object.key(), None)
    }

    /// The object and those that it goes with, the nearest first.
    pub fn lineage(&self) -> impl Iterator<Item = &'a Object> + use<'a> {
        [self.machine, self.set, self.deployment, self.group, self.machine_pool, self.cluster]
            .into_iter()
            .flatten()
    }

    /// The EKS Anywhere Cluster that its Cluster was made for.
    pub fn source(&self) -> Option<&'a Object> {
        self.objects.manifest(&named_source(self.cluster?)?)
    }

    /// Whether it is an input that no one object owns.
    pub fn is_shared(&self) -> bool {
        self.part == Part::Input || (self.part == Part::OwnConfig && self.machine.is_none())
    }

    /// Waits for the objects that this one means nothing without.
    pub fn check(&self) -> Pending<()> {
        let key = self.object.key();
        match self.part {
            Part::Input | Part::OwnConfig => return Ok(()),
            Part::Other if key.namespace.is_empty() => return Ok(()),
            Part::Pool if self.machine_pool.is_none() => {
                return Err(unreferred(
                    "MachinePool",
                    "spec.template.spec.infrastructureRef",
                    &key,
                ));
            }
            Part::Host if self.machine.is_none() => {
                return Err(unreferred("Machine", "spec.infrastructureRef", &key));
            }
            _ => {}
        }
        let control_plane = referred(self.cluster()?, CONTROL_PLANE);
        // A copy of a control plane may still have the label of the original's Cluster.
        if is_control_plane(&key) && control_plane.as_ref() != Some(&key) {
            return Err(unreferred("Cluster", "spec.controlPlaneRef", &key));
        }
        Ok(())
    }

    /// Whether all exist whose word covers it.
    pub fn has_owners(&self) -> bool {
        let member = self.machine.unwrap_or(self.object);
        self.cluster.is_some()
            && (self.machine_pool.is_some() || self.part != Part::Pool)
            && (self.machine.is_some() || self.part != Part::Host)
            && (self.set.is_some() || named_set(member).is_none())
            && (self.group.is_some() || named_group(member).is_none())
            && (self.deployment.is_some() || named_deployment(member).is_none())
    }

    fn cluster(&self) -> Pending<&'a Object> {
        self.cluster.ok_or_else(|| match &self.cluster_key {
            Some(key) => missing(key),
            None => unreferred("Cluster", "its spec", &self.object.key()),
        })
    }

    /// Any object, of which only the metadata and the spec matter.
    pub fn get(&self, key: &ObjectKey) -> Pending<&'a Object> {
        self.objects.manifest(key).ok_or_else(|| match self.source() {
            // A deletion would wait for ever for what is not the user's to see to.
            Some(source) if self.is_expected(key, source) => {
                Code::DependencyNotReady.because(format!("{} has yet to make {key}", source.key()))
            }
            _ => missing(key),
        })
    }

    /// Whether an object is one that an EKS Anywhere Cluster makes just after its Cluster.
    fn is_expected(&self, key: &ObjectKey, source: &Object) -> bool {
        let is_going = self.lineage().chain([self.object, source]).any(Object::is_deleting);
        let is_named = self.cluster.is_some_and(|it| references(it).contains(key));
        is_named && !is_going
    }

    /// The objects of one kind that name the Cluster, by their spec or their label.
    pub fn members(&self, kind: GroupKind) -> Vec<&'a Object> {
        self.cluster_key.iter().flat_map(|key| self.objects.referrers(key, Some(kind))).collect()
    }
}

const CONTROL_PLANES: [GroupKind; 2] = [ControlPlaneSpec::KIND, KubeadmControlPlaneSpec::KIND];

fn is_control_plane(key: &ObjectKey) -> bool {
    CONTROL_PLANES.iter().any(|kind| key.is(*kind))
}

fn missing(key: &ObjectKey) -> Cause {
    Code::ReferenceMissing.because(format!("{key} does not exist"))
}

fn unreferred(kind: &str, field: &str, key: &ObjectKey) -> Cause {
    Code::ReferenceMissing
        .because(format!("no {kind} refers to {key}"))
        .fix(format!("apply a {kind} that names it in {field}"))
}
