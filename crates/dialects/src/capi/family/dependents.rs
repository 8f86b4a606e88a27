//! The order in which a cluster's objects go.

use kedge_api::capi::{
    ClusterSpec, EtcdClusterSpec, FargateProfileSpec, MachineDeploymentSpec, MachinePoolSpec,
    MachineSetSpec, MachineSpec, VsphereClusterSpec,
};
use kedge_api::{GroupKind, Object, ObjectKey, Spec};

use super::{Family, Part, is_control_plane, references};

/// The kinds besides infrastructure that need their control plane's credentials to the end.
const SIGNED_IN: [GroupKind; 5] = [
    EtcdClusterSpec::KIND,
    FargateProfileSpec::KIND,
    MachineDeploymentSpec::KIND,
    MachineSetSpec::KIND,
    MachineSpec::KIND,
];

impl<'a> Family<'a> {
    /// The objects that must be gone before this one goes: each needs it for its credentials, its
    /// protection, or its name.
    pub fn dependents(&self) -> Vec<ObjectKey> {
        let key = self.object.key();
        let is_group = [MachineDeploymentSpec::KIND, MachineSetSpec::KIND, EtcdClusterSpec::KIND]
            .iter()
            .any(|kind| key.is(*kind));
        let dependents = match &key {
            key if key.namespace.is_empty() || is_group => self.referrers(),
            key if key.is(MachinePoolSpec::KIND) => Vec::from_iter(self.pool().ok()),
            key if key.is(MachineSpec::KIND) => self.belongings(),
            key if key.is(ClusterSpec::KIND) => self.everyone(),
            key if is_control_plane(key) => self.tenants(),
            key if key.is(VsphereClusterSpec::KIND) => {
                self.tenants().into_iter().chain(self.control_plane().ok()).collect()
            }
            _ => Vec::new(),
        };
        dependents.into_iter().map(Object::key).filter(|it| *it != key).collect()
    }

    /// A Machine's infrastructure, and the config that was made for it.
    fn belongings(&self) -> Vec<&'a Object> {
        let named = references(self.object).into_iter().filter_map(|it| self.objects.manifest(&it));
        let is_its = |it: &&'a Object| self.of_other(it).machine == Some(self.object);
        named
            .filter(|it| matches!(Part::of(it), Part::Host | Part::OwnConfig))
            .filter(is_its)
            .collect()
    }

    /// What runs under its control plane.
    fn tenants(&self) -> Vec<&'a Object> {
        let is_tenant = |it: &Object| {
            matches!(Part::of(it), Part::Host | Part::Pool)
                || SIGNED_IN.iter().any(|kind| it.key().is(*kind))
        };
        let ours = self.control_plane().ok().map(Object::key);
        let is_anothers = |it: &'a Object| {
            self.of_other(it).control_plane().is_ok_and(|other| Some(other.key()) != ours)
        };
        self.everyone().into_iter().filter(|it| is_tenant(it) && !is_anothers(it)).collect()
    }

    /// Every object that belongs to the Cluster.
    fn everyone(&self) -> Vec<&'a Object> {
        let naming = self.cluster_key.iter().flat_map(|key| self.objects.referrers(key, None));
        let mut found = Vec::from_iter(naming);
        let named = Vec::from_iter(found.iter().copied().chain(self.cluster).flat_map(references));
        found.extend(named.iter().filter_map(|key| self.objects.manifest(key)));
        found.sort_by_cached_key(|it| it.key());
        found.dedup_by_key(|it| it.key());
        found.retain(|it| self.of_other(it).cluster_key == self.cluster_key);
        found
    }
}
