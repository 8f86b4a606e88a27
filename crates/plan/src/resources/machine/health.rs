//! MachineHealthChecks: when a machine is unhealthy, and when too many are for any to be replaced.

use std::ops::RangeInclusive;

use jiff::{SignedDuration, Timestamp};
use kedge_api::ObjectKey;
use kedge_api::capi::{HealthChecks, UnhealthyCondition};

use super::{Stage, Vitals};
use crate::resources::workload::{Node, NodeCondition, Nodes};
use crate::{Claim, Code, Inquiry, Pending, Recipe, ResourceId, View, Want};

/// Upstream's default for `nodeStartupTimeoutSeconds`.
const USUAL_JOIN_LIMIT: i32 = 600;

/// How often the Nodes of a cluster with a health check are listed.
const POLL: SignedDuration = SignedDuration::from_mins(1);

/// What a MachineHealthCheck asks of each machine.
#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub(super) object: ObjectKey,
    pub(super) join_limit: Option<SignedDuration>,
    of_node: Vec<UnhealthyCondition>,
    of_machine: Vec<UnhealthyCondition>,
}

impl Check {
    /// What this MachineHealthCheck asks.
    pub fn new(object: ObjectKey, checks: HealthChecks) -> Self {
        let limit = checks.node_startup_timeout_seconds.unwrap_or(USUAL_JOIN_LIMIT);
        Self {
            object,
            join_limit: (limit > 0).then(|| SignedDuration::from_secs(limit.into())),
            of_node: checks.unhealthy_node_conditions.unwrap_or_default(),
            of_machine: checks.unhealthy_machine_conditions.unwrap_or_default(),
        }
    }

    /// Whether it asks about the Machine's own conditions.
    pub fn reads_machine(&self) -> bool {
        !self.of_machine.is_empty()
    }

    /// Each rule that is broken, with the time from which that counts. No timeout runs before the
    /// Node has joined: a Machine is not ready while it waits for its control plane, say.
    pub(super) fn failures(
        &self,
        node: &Node,
        machine: &[NodeCondition],
    ) -> Vec<(Timestamp, String)> {
        let mut failures = Vec::new();
        for (whose, rules, conditions) in [
            ("its Node's", &self.of_node, &node.conditions[..]),
            ("its", &self.of_machine, machine),
        ] {
            for UnhealthyCondition { r#type: kind, status, timeout_seconds } in rules {
                let limit = SignedDuration::from_secs((*timeout_seconds).into());
                let what = format!(
                    "fails {}: {whose} condition {kind} has been {status} for {limit:#}",
                    self.object
                );
                let broken = conditions.iter().find(|it| (&it.kind, &it.status) == (kind, status));
                failures.extend(broken.map(|it| (it.since.max(node.created_at) + limit, what)));
            }
        }
        failures
    }
}

/// The recipe of a MachineHealthCheck's [`Tally`].
#[derive(Debug, PartialEq)]
pub struct Survey {
    /// The cluster.
    pub cluster: ResourceId,
    /// The Machines that it selects, less those that are being deleted.
    pub targets: Vec<ObjectKey>,
    /// How many of them may be unhealthy for any to be replaced.
    pub tolerated: RangeInclusive<usize>,
}

/// How a MachineHealthCheck's machines stand: the known value of its main slot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    /// Their names.
    pub targets: Vec<String>,
    /// How many are known to be healthy.
    pub healthy: usize,
    /// How many more may become unhealthy; `None` if none may be replaced as it is.
    pub margin: Option<usize>,
}

impl Recipe for Survey {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        if !self.targets.is_empty() {
            // Asking is what has them listed at each poll. The machines judge the answer.
            let _ = Nodes::of(&self.cluster, cx);
            cx.poll(POLL);
        }
        let (mut healthy, mut unhealthy, mut ailing) = (0, 0, 0);
        for target in &self.targets {
            match Vitals::of(target, cx) {
                Err(reading) if reading.code() == Code::Observing => return Err(reading),
                Ok(it) if it.ailment.is_some() => (unhealthy, ailing) = (unhealthy + 1, ailing + 1),
                Ok(it) if it.stage == Stage::Joined && !it.is_suspect => healthy += 1,
                // Those within their timeout count, or the first victim of an outage would go.
                Ok(it) if it.stage != Stage::Unknown => unhealthy += 1,
                _ => {}
            }
        }
        let (least, most, all) = (self.tolerated.start(), self.tolerated.end(), self.targets.len());
        let margin = self.tolerated.contains(&unhealthy).then(|| most - unhealthy);
        if margin.is_none() && ailing > 0 {
            cx.wait(Code::TooManyUnhealthy.because(format!(
                "{unhealthy} of {all} machines are not healthy, and machines are replaced only \
                 while {least} to {most} are not"
            )));
        }
        let targets = self.targets.iter().map(|it| it.name.clone()).collect();
        Ok(Want::known(Tally { targets, healthy, margin }))
    }
}

impl Tally {
    /// Waits until each check that selects a machine allows replacements.
    pub(super) fn allow(vitals: &Vitals, view: &View) -> Pending<()> {
        for claim in vitals.checks.iter().filter_map(|it| view.claim_in(it, Claim::MAIN)) {
            let object = claim.object();
            if claim.terms().paused {
                return Err(
                    Code::Paused.because(format!("{object} is paused, so no machine is replaced"))
                );
            }
            if claim.knows::<Self>()?.margin.is_none() {
                let message = format!("{object} lets no machine be replaced");
                return Err(view.behind(claim, Code::TooManyUnhealthy, &message));
            }
        }
        Ok(())
    }
}
