//! Which of a group's instances have joined, and what becomes of those that do not.
//!
//! Auto Scaling replaces a terminated instance at once. So a pause between replacements suspends
//! launches, and the group is then held to one instance more than works.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::count;
use super::diagnosis::{doubt, failure};
use super::settings::{LAUNCH, TERMINATE};
use super::{JOIN_HOOK, LifecycleHook, PoolGroup, PoolMember, Stage, WantedPoolGroup};
use crate::resources::machine::{JOIN_DEADLINE, Setbacks};
use crate::resources::workload::{Node, Nodes};
use crate::{Cause, Code, Pending, Planner, digest};

/// The note of when each instance was first seen without a ready Node.
const AWAITED: &str = "awaited";

/// A group's instances, checked against the cluster's Nodes.
pub(super) struct Muster<'a> {
    pub group: &'a PoolGroup,
    /// The Nodes, unless they cannot be read.
    pub nodes: Pending<&'a [Node]>,
    /// The instances that [`JOIN_HOOK`] holds.
    pub on_probation: Vec<&'a PoolMember>,
    /// When launches may go on, while they are paused.
    pub pause: Option<Timestamp>,
    /// The most instances that the group may have, while one is tried before the others.
    pub limit: Option<i32>,
    /// The instances that are past their deadline, whatever becomes of them.
    pub overdue: Vec<&'a PoolMember>,
    /// Those of them that have failed, and how.
    pub failed: Vec<(&'a PoolMember, String)>,
    /// The instances without a Node that a Node without a provider ID may be, and the evidence.
    pub doubts: Vec<(&'a PoolMember, Cause)>,
    /// Instances that never served, of a version that is no longer wanted.
    useless: Vec<&'a PoolMember>,
    replaces: bool,
    pub setbacks: Setbacks,
}

impl<'a> Muster<'a> {
    /// A prediction takes it that every instance joins.
    pub fn take<'v: 'a>(
        group: &'a PoolGroup,
        wanted: &WantedPoolGroup,
        cx: &mut Planner<'v, PoolGroup>,
    ) -> Pending<Self> {
        let nodes = match Nodes::of(&wanted.cluster, cx.view) {
            Err(reading) if reading.code() == Code::Observing => return Err(reading),
            nodes => nodes,
        };
        let spec = digest(&format!("{:?}", (&group.settings.source, &wanted.recheck)));
        let mut muster = Self {
            group,
            nodes,
            on_probation: Vec::new(),
            pause: None,
            limit: None,
            overdue: Vec::new(),
            failed: Vec::new(),
            doubts: Vec::new(),
            useless: Vec::new(),
            replaces: !wanted.suspends(&[LAUNCH, TERMINATE, "ReplaceUnhealthy"]),
            setbacks: Setbacks::of(cx.recall(Setbacks::NOTE), &spec[..16]),
        };
        if cx.view.is_prediction() {
            return Ok(muster);
        }
        let arriving = Vec::from_iter(group.live().filter(|it| it.stage == Stage::Arriving));
        let hook = LifecycleHook::on(cx.id, JOIN_HOOK);
        if !arriving.is_empty() && cx.view.observe::<LifecycleHook>(&hook).known()?.is_some() {
            muster.on_probation = arriving;
        }

        if let Ok(nodes) = muster.nodes {
            muster.check(nodes, wanted, cx)?;
        }
        cx.note(Setbacks::NOTE, muster.setbacks.to_note());
        muster.back_off(wanted, cx);
        Ok(muster)
    }

    /// Whether an instance is known to have a ready Node.
    pub fn is_ready(&self, member: &PoolMember) -> bool {
        self.node_of(member).is_some_and(|node| node.ready)
    }

    pub fn node_of(&self, member: &PoolMember) -> Option<&'a Node> {
        member.node(self.nodes.as_ref().ok()?)
    }

    /// Whether nothing shows that the group's version works, and nothing is being done about it.
    /// A refresh must then stand still: cancelled, it would cost the group an old instance.
    pub fn is_at_a_loss(&self) -> bool {
        let is_new = |member: &PoolMember| self.group.template().is_some_and(|it| member.runs(it));
        let goes = |member| self.replaces && self.failed.iter().any(|(it, _)| *it == member);
        self.nodes.is_err() || self.overdue.iter().any(|member| is_new(member) && !goes(*member))
    }

    /// Whether an instance is of no use as it is. One that a refresh waits for must also be ready.
    fn is_idle(&self, member: &PoolMember) -> bool {
        match self.node_of(member) {
            Some(node) => !node.ready && self.on_probation.contains(&member),
            None => self.doubts.iter().all(|(doubted, _)| *doubted != member),
        }
    }

    fn check(
        &mut self,
        nodes: &[Node],
        wanted: &WantedPoolGroup,
        cx: &mut Planner<PoolGroup>,
    ) -> Pending<()> {
        let (group, now) = (self.group, cx.view.now());
        let earlier: BTreeMap<String, Timestamp> = cx.recall(AWAITED).unwrap_or_default();
        let mut awaited = BTreeMap::new();
        for member in group.live() {
            let since = earlier.get(&member.id).copied();
            if self.is_ready(member) {
                if since.is_some_and(|since| self.setbacks.is_tested_by(since)) {
                    self.setbacks.forget();
                }
                continue;
            }
            self.doubts.extend(doubt(member, nodes, wanted, cx)?.map(|cause| (member, cause)));
            let since = since.unwrap_or(now);
            awaited.insert(&member.id, since);
            cx.wake_at(since + JOIN_DEADLINE);
            if now >= since + JOIN_DEADLINE {
                self.overdue.push(member);
            }
        }
        cx.note(AWAITED, Some(&awaited).filter(|it| !it.is_empty()));

        let next = wanted.template.value.as_ref().ok().filter(|_| wanted.rolls());
        let is_unwanted = |member: &PoolMember| next.is_some_and(|next| !member.runs(next));
        let idle = Vec::from_iter(group.live().filter(|member| self.is_idle(member)));
        for member in idle {
            if is_unwanted(member) {
                self.useless.push(member);
            } else if self.overdue.contains(&member) {
                let reason = failure(member, nodes, wanted, cx)?;
                if self.replaces {
                    self.setbacks.count(awaited[&member.id], &reason, false, now);
                }
                self.failed.push((member, reason));
            }
        }
        let is_full = count(group.live()) >= self.size(wanted, cx);
        if awaited.is_empty() && is_full && !group.is_due_to_roll(wanted) {
            self.setbacks.forget();
        }
        Ok(())
    }

    /// How many instances the group should have, were there no back-off.
    fn size(&self, wanted: &WantedPoolGroup, cx: &Planner<PoolGroup>) -> i32 {
        let asked = wanted.desired.value.as_ref().ok().copied();
        asked.filter(|_| !cx.terms.ignores(wanted.desired.path)).unwrap_or(self.group.desired())
    }

    fn back_off(&mut self, wanted: &WantedPoolGroup, cx: &mut Planner<PoolGroup>) {
        let Some(trial) = self.setbacks.next_trial() else { return };
        cx.wake_at(trial);
        self.pause = Some(trial).filter(|trial| cx.view.now() < *trial);
        // An autoscaler's count could not be put back.
        if cx.terms.ignores(wanted.desired.path) {
            return;
        }
        let live = self.group.live();
        let joined = count(live.clone().filter(|member| self.node_of(member).is_some()));
        self.limit = Some(match self.nodes {
            // Failed instances count until they go: in a scale-in, AWS might pick working ones.
            Ok(_) => count(live).max(joined + 1),
            Err(_) => self.group.desired(),
        });
    }

    /// Whether any instance is about to be terminated.
    pub fn has_dismissals(&self) -> bool {
        !self.useless.is_empty() || (self.replaces && !self.failed.is_empty())
    }

    /// Terminates the instances that are of no use, once the group would not launch their like
    /// in a pause.
    pub fn dismiss(&self, wanted: &WantedPoolGroup, cx: &mut Planner<PoolGroup>) {
        let may_relaunch = self.pause.is_some() && !self.group.suspended.contains_key(LAUNCH);
        let failed = self.failed.iter().filter(|_| self.replaces && !may_relaunch);
        let failed = failed.map(|(member, _)| (*member, "which never joined"));
        // During a refresh they go before the template changes: see `objection`.
        let is_next = wanted.template.value.as_ref().ok() == self.group.template();
        let useless = self.useless.iter().filter(|_| is_next || self.group.is_refreshing());
        let useless = useless.map(|member| (*member, "which is out of date and has not joined"));
        failed.chain(useless).for_each(|(member, why)| member.terminate(why, cx));
    }
}
