//! `EtcdCluster`: the machines of an external etcd.

use kedge_api::Spec;
use kedge_api::capi::{EtcdClusterSpec, EtcdClusterStatus, KubeadmControlPlaneSpec};
use kedge_plan::resources::machine::{Charter, Role};
use kedge_plan::{Claim, Code, Pending};

use super::facts::{Census, Headcount};
use super::family::Family;
use super::machine::{Governing, Session, versions};
use super::{CapiKind, Lowering, Reporting};

impl CapiKind for EtcdClusterSpec {
    const IN_CLOUD: bool = true;
    const VITAL: &[&str] = &[Census::SLOT, Charter::SLOT, Session::SLOT];

    fn is_in_cloud(family: &Family) -> bool {
        !family.object.is_deleting()
    }

    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        let first = cx.family.members(Self::KIND).first().map(|it| it.key());
        if let Some(other) = first.filter(|it| *it != cx.object.key() && !cx.is_deleting) {
            return Err(Code::ClaimedTwice.because(format!("its cluster's etcd is {other}")));
        }
        let Self { kubeadm_config_spec, machine_template, replicas, rollout, version } =
            self.clone();
        let spec = KubeadmControlPlaneSpec {
            machine_naming: None,
            remediation: None,
            kubeadm_config_spec,
            machine_template,
            replicas,
            rollout,
            version,
        };
        let control_plane = match cx.family.control_plane() {
            // The control plane holds the keys, so there is nothing to do without one.
            Err(cause) if !cx.is_deleting => return Err(cause),
            found => found.ok().map(|it| it.key()),
        };
        Ok(Governing::of(spec, Role::Etcd, control_plane, None, cx)?.claims(cx))
    }

    fn status(cx: &Reporting, earlier: EtcdClusterStatus) -> EtcdClusterStatus {
        let facts = cx
            .report
            .known::<Session>(Session::SLOT)
            .zip(cx.report.known::<Headcount>(Census::SLOT));
        let Some((session, count)) = facts else { return earlier };
        EtcdClusterStatus {
            available_replicas: Some(count.available),
            conditions: Some(session.conditions(cx, count)),
            endpoints: Some(session.endpoints.clone())
                .filter(|it| !it.is_empty())
                .or(earlier.endpoints),
            initialized: Some(session.has_lived),
            observed_generation: cx.object.metadata.generation,
            ready_replicas: Some(count.ready),
            replicas: Some(count.replicas),
            selector: Some(session.selector.clone()),
            up_to_date_replicas: Some(count.up_to_date),
            versions: versions(count),
        }
    }
}
