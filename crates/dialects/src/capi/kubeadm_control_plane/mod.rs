//! `KubeadmControlPlane`: a cluster's keys, the machines of its API servers, and what kubeadm has
//! put inside it.

mod outlook;
mod status;
mod upkeep;

use kedge_api::capi::{EtcdClusterSpec, KubeadmControlPlaneSpec, KubeadmControlPlaneStatus};
use kedge_api::{Object, Spec};
use kedge_plan::resources::machine::{Charter, Role};
use kedge_plan::{Claim, Pending, Report};

pub(super) use self::upkeep::Configuring;
use super::facts::{Census, Outlook};
use super::family::Family;
use super::kubeadm::keys;
use super::machine::{Governing, Session};
use super::{CapiKind, Lowering, Reporting};

impl CapiKind for KubeadmControlPlaneSpec {
    const IN_CLOUD: bool = true;
    const VITAL: &[&str] = &[Census::SLOT, Charter::SLOT, Outlook::SLOT, Session::SLOT, keys::SLOT];

    fn is_in_cloud(family: &Family) -> bool {
        !family.object.is_deleting()
    }

    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        let config = self.kubeadm_config_spec.clone().unwrap_or_default();
        let etcd = cx.family.members(EtcdClusterSpec::KIND).first().map(|it| it.key());
        let foreign = config
            .cluster_configuration
            .as_ref()
            .and_then(|it| it.etcd.as_ref()?.external.as_ref());
        let role =
            if etcd.is_some() || foreign.is_some() { Role::ApiServers } else { Role::Stacked };
        let settings = Configuring::of(&config, &self.version, cx)?;

        let mut claims =
            Governing::of(self.clone(), role, etcd, Some(settings.clone()), cx)?.claims(cx);
        claims.extend(keys::claims(cx, &config)?);
        claims.extend(upkeep::claims(settings, &config, cx));
        claims.push(outlook::claim(&self.version, cx));
        Ok(claims)
    }

    fn status(cx: &Reporting, earlier: KubeadmControlPlaneStatus) -> KubeadmControlPlaneStatus {
        status::of(cx, earlier)
    }

    /// The scale subresource needs a count.
    fn amend(object: &mut Object, _: &Report) {
        if let Some(spec) = object.body.get_mut("spec").and_then(|it| it.as_object_mut()) {
            spec.entry("replicas").or_insert(1.into());
        }
    }
}
