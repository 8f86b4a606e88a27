//! Working out how a Machine is doing, from its provider's word and its Node.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use kedge_api::ObjectKey;
use serde_json::Value;

use super::{Ailment, Check, Computer, Host, JOIN_DEADLINE, Stage, Vitals, link, service};
use crate::resources::workload::{Node, NodeCondition, Nodes};
use crate::{Cause, Claim, Code, Inquiry, Pending, Recipe, ResourceId, View, Want};

/// A Node that is not ready for longer than this will not be by itself.
const READY_WITHIN: SignedDuration = SignedDuration::from_mins(10);

/// A Machine's infrastructure object is written just after it.
const WRITTEN_WITHIN: SignedDuration = SignedDuration::from_secs(30);

/// The notes of when a Machine was first examined, and that it has had a Node.
const SEEN: &str = "seen";
const JOINED: &str = "joined";

/// The note of the lasting taints that it has had before then.
const LAUNCH_TAINTS: &str = "launchTaints";

/// The recipe of a Machine's [`Vitals`].
#[derive(Debug, PartialEq)]
pub struct Examination {
    /// Its provider's object.
    pub infrastructure: ObjectKey,
    /// The cluster that it is to join.
    pub cluster: ResourceId,
    /// Its control plane or its external etcd, if it is a machine of one.
    pub council: Option<ObjectKey>,
    /// Whether it has a provider ID, and so has had a computer.
    pub was_made: bool,
    /// How long it must be ready to count as available.
    pub min_ready: SignedDuration,
    /// A readiness gate that is not open.
    pub closed_gate: Option<String>,
    /// The Machine's own conditions, where a check asks about them.
    pub conditions: Vec<NodeCondition>,
    /// The health checks that select it.
    pub checks: Vec<Check>,
    /// Whether the user has asked for its replacement.
    pub is_condemned: bool,
    /// From when on it is not what its group would make.
    pub outdated_at: Option<Timestamp>,
    /// The names of the taints that are kept on its Node.
    pub taints: Vec<String>,
}

impl Recipe for Examination {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        // A claim without a resource keeps only what each pass notes.
        for key in std::iter::once(JOINED).chain(service::LASTING) {
            cx.recall::<Value>(key).into_iter().for_each(|value| cx.note(key, value));
        }
        self.note_launch_taints(cx);
        self.outdated_at.into_iter().for_each(|time| cx.wake_at(time));
        let mut vitals = Vitals {
            seen_since: cx.since(SEEN),
            checks: self.checks.iter().map(|it| it.object.clone()).collect(),
            is_up_to_date: self.outdated_at.is_none_or(|time| cx.now() < time),
            ..Vitals::default()
        };
        let wait = match self.examine(&mut vitals, cx) {
            Err(reading) if reading.code() == Code::Observing => return Err(reading),
            outcome => outcome.err(),
        };
        vitals.is_settling &= vitals.ailment.is_none();
        match self.council.as_ref().map(|group| self.recall_service(group, &mut vitals, cx)) {
            Some(Err(reading)) if reading.code() == Code::Observing => return Err(reading),
            // The group says itself what is wrong with it.
            _ => {}
        }
        if self.is_condemned && vitals.ailment.is_none() {
            vitals.ail(Code::NodeUnhealthy, "is marked for remediation");
        }
        let ailing = vitals.ailment.as_ref().map(|ailment| match ailment.describe(cx) {
            Ok(what) => ailment.code.because(format!("it {what}")),
            Err(reading) => reading,
        });
        if let Some(cause) = ailing.or(wait) {
            cx.wait(cause);
        }
        Ok(Want::known(vitals))
    }
}

impl Examination {
    /// The lasting taints that a Machine's kubelet may have registered with.
    pub fn launch_taints(machine: &ObjectKey, view: &View) -> BTreeSet<String> {
        let claim = view.claim_in(machine, Claim::MAIN);
        claim.and_then(|it| it.recall(LAUNCH_TAINTS)).unwrap_or_default()
    }

    fn note_launch_taints(&self, cx: &mut Inquiry) {
        let mut taints: BTreeSet<String> = cx.recall(LAUNCH_TAINTS).unwrap_or_default();
        if cx.recall(JOINED) != Some(true) {
            taints.extend(self.taints.iter().cloned());
        }
        if !taints.is_empty() {
            cx.note(LAUNCH_TAINTS, taints);
        }
    }

    /// Fills in as much as is known, and says what the machine waits for.
    fn examine(&self, vitals: &mut Vitals, cx: &mut Inquiry) -> Pending<()> {
        let computer = match Host::of(&self.infrastructure, cx) {
            Ok(Host::Live(computer)) => computer,
            Ok(Host::Gone(reason)) => {
                vitals.stage = Stage::Lost;
                vitals.ail(Code::MachineLost, format!("has vanished: {reason}"));
                return Ok(());
            }
            Ok(Host::Unborn) => return Err(self.await_birth(None, vitals, cx)),
            Err(cause) if cause.code() == Code::ReferenceMissing => {
                return Err(self.await_birth(Some(cause), vitals, cx));
            }
            Err(cause) => return Err(cause),
        };
        vitals.computer = Some(computer.clone());
        match &self.council {
            Some(group) => self.judge_service(group, computer, vitals, cx),
            None => self.judge_as_node(computer, vitals, cx),
        }?;
        cx.await_object(&self.infrastructure)
    }

    pub(super) fn judge_as_node(
        &self,
        computer: &Computer,
        vitals: &mut Vitals,
        cx: &mut Inquiry,
    ) -> Pending<()> {
        match link::find(computer, &self.cluster.name, Nodes::of(&self.cluster, cx)?)? {
            Some(node) => self.judge_node(node, vitals, cx),
            None => self.judge_absence(computer, vitals, cx),
        }
    }

    /// The wait of a machine without a computer, whose infrastructure object may be `missing`.
    fn await_birth(&self, missing: Option<Cause>, vitals: &mut Vitals, cx: &mut Inquiry) -> Cause {
        vitals.stage = match cx.claim_in(&self.infrastructure, Claim::MAIN) {
            _ if self.was_made => Stage::Unknown,
            Some(making) if making.has_acted() && !making.is_blocked() => Stage::Launching,
            _ => Stage::Unborn,
        };
        let overdue = vitals.seen_since + WRITTEN_WITHIN;
        cx.wake_at(overdue);
        let cause = missing.filter(|_| cx.now() >= overdue || cx.is_prediction());
        cause.or(cx.await_object(&self.infrastructure).err()).unwrap_or_else(|| {
            Code::DependencyNotReady.because(format!("waiting for {}", self.infrastructure))
        })
    }

    fn judge_absence(
        &self,
        computer: &Computer,
        vitals: &mut Vitals,
        cx: &mut Inquiry,
    ) -> Pending<()> {
        let cluster = &self.cluster.name;
        vitals.stage = Stage::Booting;
        if cx.recall(JOINED) == Some(true) {
            vitals.ail(Code::MachineLost, format!("has lost its Node in cluster {cluster}"));
            return Ok(());
        }
        if let Some(limit) = self.join_limit().filter(|_| !cx.is_prediction()) {
            let deadline = computer.started_at + limit;
            cx.wake_at(deadline);
            if cx.now() >= deadline {
                Nodes::since(&self.cluster, deadline, cx)?;
                let what = format!("has not joined cluster {cluster} within {limit:#}");
                let witness = Some(self.infrastructure.clone());
                vitals.ailment = Some(Ailment { code: Code::NeverJoined, what, witness });
            }
        }
        let joining =
            Code::Joining.because(format!("waiting for its Node to join cluster {cluster}"));
        match self.blockage(cx) {
            None if cx.is_prediction() => Ok(()),
            blockage => Err(blockage.unwrap_or(joining)),
        }
    }

    /// A stopped computer, say, explains more than that nothing has come.
    pub(super) fn blockage(&self, cx: &Inquiry) -> Option<Cause> {
        let blocked = cx.most_pressing([&self.infrastructure]).filter(|it| it.is_blocked());
        blocked.map(|it| cx.waiting_for(it))
    }

    /// The shortest that a check allows. There is none only if every check says so.
    pub(super) fn join_limit(&self) -> Option<SignedDuration> {
        let limits = self.checks.iter().filter_map(|it| it.join_limit);
        limits.chain(self.checks.is_empty().then_some(JOIN_DEADLINE)).min()
    }

    fn judge_node(&self, node: &Node, vitals: &mut Vitals, cx: &mut Inquiry) -> Pending<()> {
        cx.note(JOINED, true);
        (vitals.stage, vitals.node) = (Stage::Joined, Some(node.clone()));
        let failing = self.checks.iter().flat_map(|it| it.failures(node, &self.conditions));
        if let Some((due, what)) = failing.min() {
            vitals.is_suspect = true;
            cx.wake_at(due);
            if cx.now() >= due {
                Nodes::since(&self.cluster, due, cx)?;
                vitals.ail(Code::NodeUnhealthy, what);
                return Ok(());
            }
        }

        let name = format!("Node {} in cluster {}", node.name, self.cluster.name);
        let since = node.condition("Ready").map_or(node.created_at, |it| it.since);
        if !node.ready {
            cx.wake_at(since + READY_WITHIN);
            let code =
                if cx.now() < since + READY_WITHIN { Code::Joining } else { Code::NodeUnhealthy };
            return Err(code.because(format!("{name} is not ready")));
        }
        if let Some(gate) = &self.closed_gate {
            let message = format!("waiting for the readiness gate {gate}");
            return Err(Code::DependencyNotReady.because(message).at("spec.readinessGates"));
        }
        // Such a Node takes no pods, so it cannot stand in for another.
        if node.provider_id.is_none()
            || node.taints.iter().any(|it| it.key.ends_with("/uninitialized"))
        {
            return Err(Code::Joining.because(format!("{name} has yet to be initialised")));
        }
        vitals.is_ready = true;
        vitals.is_available = self.min_ready.is_zero() || cx.now() >= since + self.min_ready;
        if !vitals.is_available {
            cx.wake_at(since + self.min_ready);
            let message = format!("{name} has yet to be ready for {:#}", self.min_ready);
            return Err(Code::Joining.because(message));
        }
        Ok(())
    }
}

impl Vitals {
    pub(super) fn ail(&mut self, code: Code, what: impl Into<String>) {
        self.ailment = Some(Ailment { code, what: what.into(), witness: None });
        (self.is_ready, self.is_available) = (false, false);
    }
}
