//! A control plane's claim on its cluster's keys and kubeconfig.

use jiff::SignedDuration;
use kedge_api::Spec;
use kedge_api::capi::{KubeadmConfigSpec, MachineSpec};
use kedge_plan::resources::kubeadm::{Cluster, Style, WantedCluster};
use kedge_plan::{Claim, Pending, Terms, Want};

use super::{address, etcd_place};
use crate::capi::Lowering;
use crate::spec::text;

/// The slot.
pub(in crate::capi) const SLOT: &str = "keys";

/// The claims of a KubeadmControlPlane with this config.
pub(in crate::capi) fn claims(cx: &Lowering, config: &KubeadmConfigSpec) -> Pending<Vec<Claim>> {
    let settings = config.cluster_configuration.clone().unwrap_or_default();
    let days = settings.ca_certificate_validity_period_days;
    let style = Style {
        algorithm: text(&settings.encryption_algorithm),
        lifetime: days.map(|it| SignedDuration::from_hours(i64::from(it) * 24)),
    };
    let machines = cx.family.referrers().into_iter().filter(|it| it.key().is(MachineSpec::KIND));
    let mut made = machines.filter(|it| super::was_made(it));
    let wanted = WantedCluster {
        url: address(cx).map(|it| format!("https://{it}")),
        etcd: etcd_place(cx, config),
        machine: made.next().map(|it| it.metadata.name.clone()),
        style,
    };
    // A Secret of the right name is there to be used, whoever made it.
    let terms = Terms { adopt: true, ..cx.terms.clone() };
    Ok(vec![Claim::new(SLOT, cx.workload_cluster()?, Want::spec::<Cluster>(wanted)).on(terms)])
}
