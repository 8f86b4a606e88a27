//! The status of a KubeadmControlPlane.

use kedge_api::capi::{
    ControlPlaneInitialization, KubeadmControlPlaneDeprecated, KubeadmControlPlaneLegacyStatus,
    KubeadmControlPlaneStatus, LastRemediation,
};
use kedge_plan::Claim;
use kedge_plan::resources::machine::Remedy;

use crate::capi::Reporting;
use crate::capi::facts::{Census, Headcount};
use crate::capi::kubeadm::keys;
use crate::capi::machine::{Session, is_remediating, versions};

pub(super) fn of(cx: &Reporting, earlier: KubeadmControlPlaneStatus) -> KubeadmControlPlaneStatus {
    let facts =
        cx.report.known::<Session>(Session::SLOT).zip(cx.report.known::<Headcount>(Census::SLOT));
    let Some((session, count)) = facts else { return earlier };
    let keyless =
        cx.report.wait_in(keys::SLOT).filter(|it| it.code != kedge_plan::Code::Creating.as_str());
    let mut conditions = session.conditions(cx, count);
    conditions.extend([
        cx.condition("CertificatesAvailable", keyless.is_none(), keyless),
        cx.unless("ControlPlaneComponentsHealthy", session.are_all_serving),
        cx.condition("Remediating", is_remediating(cx), None),
    ]);
    let legacy = KubeadmControlPlaneLegacyStatus {
        conditions: Some(vec![
            cx.legacy_ready(),
            cx.legacy("Available", session.is_available, cx.wait()),
            cx.legacy("MachinesReady", count.ready >= count.replicas, cx.wait()),
            cx.legacy("Resized", count.desired == Some(count.replicas), cx.wait()),
        ]),
        ready_replicas: Some(count.ready),
        unavailable_replicas: Some(count.replicas - count.available),
        updated_replicas: Some(count.up_to_date),
        ..Default::default()
    };
    let remedy =
        cx.report.recall(Claim::MAIN, Remedy::NOTE).map(|Remedy { machine, at, retries }| {
            LastRemediation {
                retry_count: retries.try_into().unwrap_or(i32::MAX),
                time: Some(at),
                machine,
            }
        });
    KubeadmControlPlaneStatus {
        available_replicas: Some(count.available),
        conditions: Some(conditions),
        deprecated: Some(KubeadmControlPlaneDeprecated { v1beta1: Some(legacy) }),
        initialization: Some(ControlPlaneInitialization {
            control_plane_initialized: Some(session.has_lived),
        }),
        last_remediation: remedy,
        observed_generation: cx.object.metadata.generation,
        ready_replicas: Some(count.ready),
        replicas: Some(count.replicas),
        selector: Some(session.selector.clone()),
        up_to_date_replicas: Some(count.up_to_date),
        version: session.version.clone(),
        versions: versions(count),
    }
}
