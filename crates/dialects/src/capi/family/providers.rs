//! The objects that a Cluster, a pool or a Machine refers to: its control plane and infrastructure.

use kedge_api::capi::{ControlPlaneSpec, KubeadmControlPlaneSpec, VsphereClusterSpec};
use kedge_api::{Object, Spec};
use kedge_plan::resources::eks::Cluster;
use kedge_plan::{Code, Pending, ResourceId, Scope};

use super::references::{
    CONFIG, CONTROL_PLANE, INFRASTRUCTURE, TEMPLATE_CONFIG, TEMPLATE_INFRASTRUCTURE, best_owner,
    referred,
};
use super::{CONTROL_PLANES, Family, Part, is_control_plane, unreferred};
use crate::capi::names;
use crate::spec::{spec_of, text};

/// The EKS cluster of a family.
pub(in crate::capi) struct Eks<'a> {
    pub id: ResourceId,
    /// The name of the Cluster object.
    pub cluster_name: String,
    /// The AWSManagedControlPlane.
    pub object: &'a Object,
    pub spec: ControlPlaneSpec,
}

impl<'a> Family<'a> {
    /// The AWSManagedControlPlane, or the KubeadmControlPlane.
    pub fn control_plane(&self) -> Pending<&'a Object> {
        if is_control_plane(&self.object.key()) {
            return Ok(self.object);
        }
        match self.cluster() {
            Ok(cluster) => self.own(cluster, CONTROL_PLANE),
            Err(cause) => {
                CONTROL_PLANES.into_iter().flat_map(|it| self.members(it)).next().ok_or(cause)
            }
        }
    }

    /// Whether kubeadm makes its control plane, although that may not be there.
    pub fn is_kubeadm(&self) -> bool {
        match self.cluster.and_then(|it| referred(it, CONTROL_PLANE)) {
            Some(control_plane) => control_plane.is(KubeadmControlPlaneSpec::KIND),
            None => self.group.is_some() || self.vsphere_cluster().is_ok(),
        }
    }

    /// The VSphereCluster.
    pub fn vsphere_cluster(&self) -> Pending<&'a Object> {
        let is_fit = |it: &&Object| it.key().is(VsphereClusterSpec::KIND);
        if is_fit(&self.object) {
            return Ok(self.object);
        }
        let cluster = match self.cluster() {
            Ok(cluster) => cluster,
            Err(cause) => {
                return self.members(VsphereClusterSpec::KIND).first().copied().ok_or(cause);
            }
        };
        self.infrastructure()?.filter(is_fit).ok_or_else(|| {
            let message =
                format!("spec.infrastructureRef of {} names no VSphereCluster", cluster.key());
            Code::InvalidSpec.because(message)
        })
    }

    /// What `infrastructureRef` names. On EKS, that may be the control plane itself.
    pub fn infrastructure(&self) -> Pending<Option<&'a Object>> {
        let key = referred(self.cluster()?, INFRASTRUCTURE);
        key.map(|key| self.get(&key)).transpose()
    }

    /// The infrastructure of the MachinePool.
    pub fn pool(&self) -> Pending<&'a Object> {
        let unowned = || unreferred("MachinePool", "its spec", &self.object.key());
        self.own(self.machine_pool.ok_or_else(unowned)?, TEMPLATE_INFRASTRUCTURE)
    }

    /// The infrastructure of the Machine.
    pub fn host(&self) -> Pending<&'a Object> {
        let unowned = || unreferred("Machine", "its spec", &self.object.key());
        self.own(self.machine.ok_or_else(unowned)?, INFRASTRUCTURE)
    }

    /// The EKSConfig or NodeadmConfig that the Machine or the MachinePool names, if it names one.
    pub fn bootstrap_config(&self) -> Option<Pending<&'a Object>> {
        let key = match self.machine {
            Some(machine) => referred(machine, CONFIG),
            None => referred(self.machine_pool?, TEMPLATE_CONFIG),
        };
        key.map(|key| self.get(&key))
    }

    pub fn eks(&self, scope: &Scope) -> Pending<Eks<'a>> {
        let object = self.control_plane()?;
        if self.is_kubeadm() {
            let message = format!("{} cannot be a part of {}", self.object.key(), object.key());
            return Err(Code::InvalidSpec.because(message));
        }
        let spec: ControlPlaneSpec = spec_of(object)?;
        let cluster_name = match &self.cluster_key {
            Some(key) => key.name.clone(),
            None => self.cluster()?.metadata.name.clone(),
        };
        let name = text(&spec.eks_cluster_name).unwrap_or_else(|| names::cluster(object));
        Ok(Eks { id: Cluster::id(scope, &name), cluster_name, object, spec })
    }

    /// The object that `holder` refers to, unless another that refers to it has the better claim.
    fn own(&self, holder: &Object, pointer: &str) -> Pending<&'a Object> {
        let by = holder.key();
        let is_fit = |it: &&Object| match pointer {
            CONTROL_PLANE => is_control_plane(&it.key()),
            INFRASTRUCTURE => Part::of(it) == Part::Host,
            _ => Part::of(it) == Part::Pool,
        };
        let object = referred(holder, pointer).map(|key| self.get(&key)).transpose()?;
        let object = object.filter(is_fit).ok_or_else(|| {
            let field = format!("spec{}", pointer.replace('/', "."));
            Code::InvalidSpec.because(format!("{field} of {by} names no object of the right kind"))
        })?;
        let key = object.key();
        let rivals = self.objects.referrers(&key, None).into_iter().filter(|it| it.kind == by.kind);
        match best_owner(object, rivals).map(Object::key).filter(|owner| *owner != by) {
            Some(owner) => Err(Code::ClaimedTwice.because(format!("{key} belongs to {owner}"))),
            None => Ok(object),
        }
    }
}
