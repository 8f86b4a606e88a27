//! `Machine`, and the kinds that make and check Machines. Nothing here knows a provider.

mod blueprint;
mod foreign;
mod group;
mod group_status;
mod grouping;
mod headcount;
mod health_check;
mod node;
mod quorum;
mod removal;
mod session;
mod status;

use jiff::{SignedDuration, Timestamp};
use kedge_api::Object;
use kedge_api::capi::{Condition, ConditionGate, MachineSpec, MachineStatus, annotations, labels};
use kedge_plan::resources::machine::{Check, Examination, Vitals};
use kedge_plan::resources::workload::{NodeCondition, Taint};
use kedge_plan::{Claim, Code, Pending, Report, Want};
use serde::Deserialize;

pub(super) use self::group_status::{is_remediating, versions};
pub(super) use self::node::{passed_on, timeout};
pub(super) use self::quorum::Governing;
pub(super) use self::session::Session;
use super::{CapiKind, Lowering, Reporting};
use crate::spec::text;

impl CapiKind for MachineSpec {
    const IN_CLOUD: bool = true;

    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        let cluster = cx.workload_cluster()?;
        let infrastructure = self.infrastructure_ref.key(&cx.object.metadata.namespace);
        match cx.family.host() {
            // Its group makes that next, and its deletion needs none.
            Err(cause) if cause.code() != Code::ReferenceMissing => return Err(cause),
            _ => {}
        }
        let mut claims = Vec::from_iter(
            (!is_nodeless(cx)).then(|| node::claim(self, cx, &cluster, &infrastructure)),
        );
        if cx.is_deleting {
            claims.extend(removal::claims(self, cx, &cluster, &infrastructure));
        }

        let checks = health_check::selecting(cx);
        let gates = self.readiness_gates.as_deref().unwrap_or_default();
        let is_asked = !gates.is_empty() || checks.iter().any(Check::reads_machine);
        let conditions = if is_asked { conditions(cx) } else { Vec::new() };
        let examination = Examination {
            was_made: text(&self.provider_id).is_some(),
            min_ready: SignedDuration::from_secs(self.min_ready_seconds.unwrap_or(0).into()),
            closed_gate: gates
                .iter()
                .find(|it| !is_open(it, &conditions))
                .map(|it| it.condition_type.clone()),
            is_condemned: cx.object.annotation(annotations::REMEDIATE_MACHINE).is_some(),
            outdated_at: blueprint::outdated_at(cx),
            council: cx.family.group.map(Object::key),
            taints: node::taints(self, true).iter().map(Taint::name).collect(),
            infrastructure,
            cluster,
            conditions,
            checks,
        };
        claims.push(Claim::nameless(Claim::MAIN, Want::derived(examination)));
        Ok(claims)
    }

    fn status(cx: &Reporting, earlier: MachineStatus) -> MachineStatus {
        status::of(cx, earlier)
    }

    fn amend(object: &mut Object, report: &Report) {
        let computer = report.known::<Vitals>(Claim::MAIN).and_then(|it| it.computer.as_ref());
        let is_unset = object.spec()["providerID"].as_str().is_none_or(str::is_empty);
        if let Some((computer, spec)) =
            computer.zip(object.body.get_mut("spec")).filter(|_| is_unset)
        {
            spec["providerID"] = computer.provider_id.clone().into();
        }
    }
}

/// Whether the Machine that is being lowered is of an external etcd, and so never has a Node.
fn is_nodeless(cx: &Lowering) -> bool {
    cx.object.metadata.labels.contains_key(labels::ETCD_CLUSTER)
}

/// The conditions in the Machine's status. Asking has it lowered again whenever that is written.
fn conditions(cx: &Lowering) -> Vec<NodeCondition> {
    let status = cx.context.objects.get(&cx.object.key()).map(Object::status);
    let listed = status.and_then(|it| Vec::<Condition>::deserialize(&it["conditions"]).ok());
    let brief = |it: Condition| NodeCondition {
        kind: it.r#type,
        status: it.status,
        since: it.last_transition_time.unwrap_or(Timestamp::UNIX_EPOCH),
    };
    listed.into_iter().flatten().map(brief).collect()
}

fn is_open(gate: &ConditionGate, conditions: &[NodeCondition]) -> bool {
    conditions.iter().any(|it| it.kind == gate.condition_type && it.status == gate.open_status())
}
