//! What Auto Scaling does by itself: it replaces what is lost, and keeps a group at its size.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::member::{Member, Phase};
use super::{Fleet, edit};
use crate::autoscaling::{Group, Owner};
use crate::context::Context;
use crate::ec2::instance::{self, GROUP_TAG, Instance, State};
use crate::state::Event;
use crate::wire::Result;

/// How long after a call the group acts, and how often it looks while anything is under way.
pub(super) const REACTION: SignedDuration = SignedDuration::from_secs(5);
const PACE: SignedDuration = SignedDuration::from_secs(10);
const HEALTH_CHECK: SignedDuration = SignedDuration::from_mins(1);
const RETRY: SignedDuration = SignedDuration::from_mins(1);

/// Has the group of this name check on its instances before long.
pub fn notice_loss(cx: &mut Context, name: &str) {
    cx.after(HEALTH_CHECK, Event::HealthCheck(cx.key(name)));
}

/// Looks at the group of this name, unless this look was `planned` and another has taken its place.
pub fn tend(cx: &mut Context, name: &str, planned: bool) -> Option<()> {
    let key = cx.key(name);
    let Owner::Client { fleet } = &cx.world.auto_scaling_groups.get(&key)?.owner else {
        return None;
    };
    if planned && fleet.next_look != Some(cx.now()) {
        return None;
    }
    let is_gone = edit(cx, name, |cx, group, fleet| {
        fleet.follow_members(cx, group);
        let surge = fleet.follow_refresh(cx, group);
        fleet.scale(cx, group, fleet.desired + surge);
        fleet.next_look = None;
        if let Some(at) = fleet.next_concern(cx.now()) {
            fleet.look_in(cx, group, at.duration_since(cx.now()));
        }
        fleet.is_deleting && fleet.members.is_empty()
    })?;
    is_gone.then(|| drop(cx.world.auto_scaling_groups.remove(&key)))
}

impl Fleet {
    /// Plans a look after `delay`, unless one comes sooner.
    pub(super) fn look_in(&mut self, cx: &mut Context, group: &Group, delay: SignedDuration) {
        let at = cx.now() + delay;
        if self.next_look.is_none_or(|planned| planned > at) {
            self.next_look = Some(at);
            cx.after(delay, Event::Scaling(cx.key(&group.name)));
        }
    }

    fn next_concern(&self, now: Timestamp) -> Option<Timestamp> {
        let is_moving = |it: &Member| matches!(it.phase, Phase::Pending | Phase::Terminating);
        let is_busy = self.members.iter().any(is_moving) || self.refresh().is_some();
        let timeouts = self.members.iter().flat_map(|it| it.waits.values().map(|(at, _)| *at));
        timeouts
            .chain(self.retry_at)
            .chain(is_busy.then(|| now + PACE))
            .filter(|at| *at > now)
            .min()
    }

    fn follow_members(&mut self, cx: &mut Context, group: &Group) {
        for index in 0..self.members.len() {
            let checks = self.does("HealthCheck");
            let member = &mut self.members[index];
            let before = member.phase;
            member.proceed(cx, group);
            let state = cx.get::<Instance>(&member.id).map(|it| it.state);
            if checks && !member.is_leaving() {
                member.is_healthy = matches!(state, Some(State::Pending | State::Running));
            }
            let is_lost = !member.is_healthy && !member.is_leaving();
            match (before, member.phase) {
                (Phase::Pending | Phase::PendingWait, Phase::InService) => {
                    self.troubled_since = None
                }
                (Phase::PendingWait, Phase::TerminatingWait | Phase::Terminating) => {
                    self.troubled_since.get_or_insert(cx.now());
                    let what = format!("Terminating EC2 instance: {}", member.id);
                    self.record(cx, group, (what, "a lifecycle action abandoned the launch"), None);
                }
                _ => {}
            }
            if is_lost && self.does("ReplaceUnhealthy") && self.does("Terminate") {
                self.dismiss(cx, group, index, "an EC2 health check found an instance not running");
            }
        }
        let exists =
            |id: &str| cx.get::<Instance>(id).is_some_and(|it| it.state != State::Terminated);
        self.members.retain(|it| it.phase != Phase::Terminating || exists(&it.id));
    }

    /// Starts to terminate a member, and gives the activity.
    pub(super) fn dismiss(
        &mut self,
        cx: &mut Context,
        group: &Group,
        index: usize,
        cause: &str,
    ) -> Value {
        self.members[index].dismiss(cx, group);
        let what = format!("Terminating EC2 instance: {}", self.members[index].id);
        self.record(cx, group, (what, cause), None)
    }

    fn scale(&mut self, cx: &mut Context, group: &Group, size: usize) {
        const CAUSE: &str = "the desired and the actual capacity differed";
        while self.does("Terminate") && self.staying().count() > size {
            let Some(index) = self.most_dispensable(cx) else { break };
            self.dismiss(cx, group, index, CAUSE);
        }
        self.retry_at.take_if(|at| *at <= cx.now());
        while self.does("Launch") && self.retry_at.is_none() && self.staying().count() < size {
            match self.launch(cx, group) {
                Ok(id) => self.record(
                    cx,
                    group,
                    (format!("Launching a new EC2 instance: {id}"), CAUSE),
                    None,
                ),
                Err(error) => {
                    self.retry_at = Some(cx.now() + RETRY);
                    self.troubled_since.get_or_insert(cx.now());
                    let reason = format!("{} Launching EC2 instance failed.", error.message);
                    let what = format!("Launching a new EC2 instance.  Status Reason: {reason}");
                    self.record(cx, group, (what, CAUSE), Some(&reason))
                }
            };
        }
    }

    /// By the default policy: in the fullest zone, one from an earlier template, and the oldest.
    fn most_dispensable(&self, cx: &Context) -> Option<usize> {
        let current = self.source.current(cx).ok();
        let staying = self.members.iter().enumerate().filter(|(_, it)| !it.is_leaving());
        let chosen = staying.min_by_key(|(_, member)| {
            let crowd = self.staying().filter(|it| it.zone == member.zone).count();
            (Reverse(crowd), current.as_ref().is_some_and(|it| member.is_from(it)))
        });
        chosen.map(|(index, _)| index)
    }

    fn launch(&mut self, cx: &mut Context, group: &Group) -> Result<String> {
        let crowd = |subnet: &&String| self.staying().filter(|it| it.subnet == **subnet).count();
        let subnet = self.subnets.iter().min_by_key(crowd).cloned().unwrap_or_default();
        let source = self.refresh().and_then(|it| it.desired.as_ref()).unwrap_or(&self.source);
        let mix = (self.staying().filter(|it| !it.is_spot).count(), self.staying().count());
        let (template, mut order) = (source.current(cx)?, source.order(cx, &subnet, mix)?);
        let propagated = group.tags.iter().filter(|(key, _)| !group.unpropagated.contains(*key));
        order.tags.extend(propagated.map(|(key, value)| (key.clone(), value.clone())));
        order.tags.insert(GROUP_TAG.to_owned(), group.name.clone());
        let id = instance::launch(cx, &order, None)?;
        let instance = cx.find::<Instance>(&id)?;
        self.members.push(Member {
            id: id.clone(),
            kind: instance.kind.clone(),
            subnet,
            zone: instance.zone.clone(),
            is_spot: instance.is_spot(),
            template: (template.id, template.name, template.number),
            phase: Phase::Pending,
            since: cx.now(),
            is_healthy: true,
            waits: BTreeMap::new(),
        });
        Ok(id)
    }
}
