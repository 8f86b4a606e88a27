//! A control plane's claim on its cluster's keys and kubeconfig.

use jiff::SignedDuration;
use kedge_api::capi::{KubeadmConfigSpec, MachineSpec};
use kedge_api::{ObjectKey, Spec};
use kedge_plan::resources::hold::{Hold, WantedHold};
use kedge_plan::resources::kubeadm::{Cluster, Purpose, Style, WantedCluster};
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
    let cluster = cx.workload_cluster()?;
    let mut claims =
        Vec::from_iter(Purpose::ROOTS.iter().filter_map(|it| hold(cx, it.secret(&cluster))));
    claims.push(Claim::new(SLOT, cluster, Want::spec::<Cluster>(wanted)).on(terms));
    Ok(claims)
}

/// Keeps a protected cluster's keys, which the deletion of their namespace would take along.
fn hold(cx: &Lowering, key: ObjectKey) -> Option<Claim> {
    let secret = &cx.context.objects.get(&key)?.metadata;
    let id = Hold::id(&key, &format!("kubeadm.{}", cx.object.metadata.name));
    let is_held = secret.finalizers.contains(&Hold::place(&id).1);
    let want = match cx.terms.protected == Some(true) {
        true if is_held || secret.deletion_timestamp.is_none() => {
            Want::spec::<Hold>(WantedHold { deleted_at: None })
        }
        _ if is_held => Want::Nothing,
        _ => return None,
    };
    // The finalizer's name proves whose it is, and one left behind would never go.
    let terms = Terms { adopt: true, retain: Some(false), ..cx.terms.clone() };
    Some(Claim::new(format!("secret/{}", key.name), id, want).on(terms))
}
