//! The status of a Machine.

use jiff::Timestamp;
use kedge_api::capi::{
    Condition, MachineAddress, MachineDeprecated, MachineInitialization, MachineLegacyStatus,
    MachineStatus, NodeRef, labels,
};
use kedge_api::summary::State;
use kedge_plan::Claim;
use kedge_plan::resources::machine::{Computer, Stage, Vitals};

use super::removal;
use crate::capi::Reporting;

pub(super) fn of(cx: &Reporting, earlier: MachineStatus) -> MachineStatus {
    let unknown = Vitals::default();
    let vitals = cx.report.known::<Vitals>(Claim::MAIN).unwrap_or(&unknown);
    let Vitals { stage, computer, node, .. } = vitals;
    let was_made = earlier.initialization.as_ref().and_then(|it| it.infrastructure_provisioned);
    let was_made = was_made == Some(true) || computer.is_some();
    let phase = match stage {
        _ if cx.is(State::Deleting) => "Deleting",
        Stage::Unknown if earlier.node_ref.is_some() || vitals.has_served => "Running",
        Stage::Unknown if was_made => "Provisioned",
        Stage::Unknown => "Pending",
        Stage::Unborn | Stage::Launching => "Provisioning",
        Stage::Booting => "Provisioned",
        Stage::Joined => "Running",
        Stage::Lost => "Failed",
    };
    let mut legacy = vec![
        cx.legacy("Ready", vitals.is_ready, cx.wait()),
        cx.legacy("BootstrapReady", was_made, cx.wait()),
        cx.legacy("InfrastructureReady", computer.is_some(), cx.wait()),
    ];
    legacy
        .extend(has_node(cx).then(|| cx.legacy("NodeHealthy", is_node_healthy(vitals), cx.wait())));
    let legacy = MachineLegacyStatus { conditions: Some(legacy), ..Default::default() };
    let expiry =
        vitals.certificates_expiry.and_then(|it| Timestamp::from_second(it.as_second()).ok());
    let reference = |name: &String| NodeRef { name: Some(name.clone()), ..NodeRef::default() };
    MachineStatus {
        addresses: computer.as_ref().map(addresses).or(earlier.addresses),
        certificates_expiry_date: expiry.or(earlier.certificates_expiry_date),
        conditions: Some(conditions(cx, vitals, was_made, earlier.conditions.unwrap_or_default())),
        deletion: removal::status(cx, earlier.deletion),
        deprecated: Some(MachineDeprecated { v1beta1: Some(legacy) }),
        failure_domain: computer.as_ref().and_then(|it| it.zone.clone()).or(earlier.failure_domain),
        initialization: Some(MachineInitialization {
            bootstrap_data_secret_created: Some(was_made),
            infrastructure_provisioned: Some(was_made),
        }),
        last_updated: earlier
            .last_updated
            .filter(|_| earlier.phase.as_deref() == Some(phase))
            .or(cx.now),
        node_info: node.as_ref().map(|it| it.info.clone()).or(earlier.node_info),
        node_ref: node.as_ref().map(|it| reference(&it.name)).or(earlier.node_ref),
        observed_generation: cx.object.metadata.generation,
        phase: Some(phase.into()),
    }
}

fn addresses(computer: &Computer) -> Vec<MachineAddress> {
    let all = computer.addresses.iter();
    all.map(|it| MachineAddress { address: it.value.clone(), r#type: it.kind.clone() }).collect()
}

/// A machine of an external etcd is not meant to have one.
fn has_node(cx: &Reporting) -> bool {
    !cx.object.metadata.labels.contains_key(labels::ETCD_CLUSTER)
}

/// Ready, and under no pressure.
fn is_node_healthy(vitals: &Vitals) -> bool {
    vitals.node.as_ref().is_some_and(|node| {
        node.ready
            && !node
                .conditions
                .iter()
                .any(|it| it.kind.ends_with("Pressure") && it.status != "False")
    })
}

/// Ours, and then those of other controllers, which gates and health checks may name.
fn conditions(
    cx: &Reporting,
    vitals: &Vitals,
    was_made: bool,
    earlier: Vec<Condition>,
) -> Vec<Condition> {
    const CHECKED: &str = "HealthCheckSucceeded";
    let is_there = !cx.is(State::Deleting);
    let judged = |r#type, holds| match vitals.stage {
        Stage::Unknown => Condition { status: "Unknown".into(), ..cx.unless(r#type, false) },
        _ => cx.unless(r#type, holds),
    };
    let mut conditions = vec![
        judged("Available", vitals.is_available && is_there),
        judged("Ready", vitals.is_ready && is_there),
        cx.condition("UpToDate", vitals.is_up_to_date, None),
        cx.unless("BootstrapConfigReady", was_made),
        cx.unless("InfrastructureReady", vitals.computer.is_some()),
    ];
    if has_node(cx) {
        conditions.push(judged("NodeHealthy", is_node_healthy(vitals)));
        conditions.push(judged("NodeReady", vitals.node.as_ref().is_some_and(|it| it.ready)));
    }
    conditions
        .extend((!vitals.checks.is_empty()).then(|| judged(CHECKED, vitals.ailment.is_none())));
    conditions.extend(cx.common_conditions());
    let is_foreign = |it: &Condition| {
        it.r#type != CHECKED && conditions.iter().all(|ours| ours.r#type != it.r#type)
    };
    let foreign = Vec::from_iter(earlier.into_iter().filter(is_foreign));
    [conditions, foreign].concat()
}
