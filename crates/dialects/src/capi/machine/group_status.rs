//! The status of a MachineDeployment and of a MachineSet.

use kedge_api::Spec;
use kedge_api::capi::{
    Condition, LabelSelector, MachineDeploymentDeprecated, MachineDeploymentLegacyStatus,
    MachineDeploymentSpec, MachineDeploymentStatus, MachineSetDeprecated, MachineSetLegacyStatus,
    MachineSetStatus, VersionCount,
};
use kedge_api::summary::State;
use kedge_plan::Claim;
use kedge_plan::resources::machine::{DISMISSED, Group};
use serde::Deserialize;

use super::headcount;
use crate::capi::Reporting;
use crate::capi::facts::Headcount;

pub(super) fn of_deployment(
    cx: &Reporting,
    earlier: MachineDeploymentStatus,
) -> MachineDeploymentStatus {
    let Some(count) = headcount::reported(cx.report) else { return earlier };
    let desired = count.desired.unwrap_or(0);
    let is_available = count.available >= desired - spare(cx, desired) && !cx.is(State::Deleting);

    let mut conditions = vec![
        cx.unless("Available", is_available),
        cx.condition("RollingOut", count.up_to_date < count.replicas, None),
        cx.condition("Remediating", is_remediating(cx), None),
    ];
    conditions.extend(shared_conditions(cx, count));
    let phase = if count.replicas > desired || cx.is(State::Deleting) {
        "ScalingDown"
    } else if count.ready < desired {
        "ScalingUp"
    } else {
        "Running"
    };
    let legacy = MachineDeploymentLegacyStatus {
        conditions: Some(vec![cx.legacy_ready(), cx.legacy("Available", is_available, cx.wait())]),
        available_replicas: Some(count.available),
        ready_replicas: Some(count.ready),
        unavailable_replicas: Some((desired.max(count.replicas) - count.available).max(0)),
        updated_replicas: Some(count.up_to_date),
    };
    MachineDeploymentStatus {
        available_replicas: Some(count.available),
        conditions: Some(conditions),
        deprecated: Some(MachineDeploymentDeprecated { v1beta1: Some(legacy) }),
        observed_generation: cx.object.metadata.generation,
        phase: Some(phase.into()),
        ready_replicas: Some(count.ready),
        replicas: Some(count.replicas),
        selector: selector(cx),
        up_to_date_replicas: Some(count.up_to_date),
        versions: versions(count),
    }
}

pub(super) fn of_set(cx: &Reporting, earlier: MachineSetStatus) -> MachineSetStatus {
    let Some(count) = headcount::reported(cx.report) else { return earlier };
    let legacy = MachineSetLegacyStatus {
        conditions: Some(vec![
            cx.legacy_ready(),
            cx.legacy("MachinesReady", count.ready >= count.replicas, cx.wait()),
            cx.legacy("Resized", count.desired == Some(count.replicas), cx.wait()),
        ]),
        available_replicas: Some(count.available),
        fully_labeled_replicas: Some(count.replicas),
        ready_replicas: Some(count.ready),
        ..Default::default()
    };
    MachineSetStatus {
        available_replicas: Some(count.available),
        conditions: Some(shared_conditions(cx, count)),
        deprecated: Some(MachineSetDeprecated { v1beta1: Some(legacy) }),
        observed_generation: cx.object.metadata.generation,
        ready_replicas: Some(count.ready),
        replicas: Some(count.replicas),
        selector: selector(cx),
        up_to_date_replicas: Some(count.up_to_date),
        versions: versions(count),
    }
}

/// Whether a machine of the group is on its way out for its health.
pub(in crate::capi) fn is_remediating(cx: &Reporting) -> bool {
    let mut machines =
        cx.report.observed::<Group>(Claim::MAIN).into_iter().flat_map(|it| &it.machines);
    machines.any(|it| it.annotation(DISMISSED) == Some(Group::UNHEALTHY))
}

pub(super) fn shared_conditions(cx: &Reporting, count: &Headcount) -> Vec<Condition> {
    let mut conditions = vec![
        cx.unless("MachinesReady", count.ready >= count.replicas),
        cx.unless("MachinesUpToDate", count.up_to_date >= count.replicas),
        cx.condition("ScalingUp", Some(count.replicas) < count.desired, None),
        cx.condition("ScalingDown", count.desired.is_some_and(|it| count.replicas > it), None),
    ];
    conditions.extend(cx.common_conditions());
    conditions
}

/// How many machines a deployment can do without.
fn spare(cx: &Reporting, desired: i32) -> i32 {
    let roll = MachineDeploymentSpec::of(cx.object).ok().zip(desired.try_into().ok());
    let roll = roll.and_then(|(spec, replicas)| super::grouping::roll(&spec, replicas));
    roll.and_then(|it| it.unavailable.try_into().ok()).unwrap_or(0)
}

fn selector(cx: &Reporting) -> Option<String> {
    LabelSelector::deserialize(&cx.object.spec()["selector"]).ok().map(|it| it.to_string())
}

pub(in crate::capi) fn versions(count: &Headcount) -> Option<Vec<VersionCount>> {
    let versions = count.versions.iter().map(|(version, replicas)| VersionCount {
        version: version.clone(),
        replicas: Some(*replicas),
    });
    Some(Vec::from_iter(versions)).filter(|it| !it.is_empty())
}
