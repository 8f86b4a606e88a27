//! Instances that a refresh or a scale-in takes away. A lifecycle hook keeps each running until
//! its Node is empty. Heartbeats extend the hook's time, which AWS allows for 48 hours.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::action::release;
use super::{LifecycleHook, PoolAction, PoolGroup, PoolMember, Stage, WantedPoolGroup};
use crate::resources::machine::Drain;
use crate::resources::workload::Nodes;
use crate::{Code, Pending, Planner, ResourceId, Step, View};

/// The name of the hook.
pub const DRAIN_HOOK: &str = "kedge-drain";

/// The seconds between two heartbeats. The hook's time is at least three times as long, unless it
/// is all that the drain may take.
const HEARTBEAT: i64 = 1200;

/// The note of each leaver's [`Stay`].
const STAYS: &str = "leaving";

/// How long an instance has been held.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Stay {
    since: Timestamp,
    /// How many periods have had their heartbeat.
    beats: i64,
}

impl Stay {
    /// Has the hook hold the instance on. Its time may have run for a while before the first beat.
    fn extend(&mut self, instance: &str, cx: &mut Planner<PoolGroup>) {
        let period = cx.view.now().duration_since(self.since).as_secs() / HEARTBEAT + 1;
        let action = PoolAction::Hold(instance.into(), period);
        if cx.has_done(&action) {
            self.beats = period;
        } else if self.beats < period && !cx.view.is_prediction() {
            let what = format!("keep the instance {instance} running for its drain");
            cx.step(Step::new(what, action, Vec::new()));
        }
        cx.wake_at(self.since + SignedDuration::from_secs(period * HEARTBEAT));
    }
}

/// An instance that is held on its way out.
pub struct Leaver<'a> {
    /// The instance.
    pub member: &'a PoolMember,
    /// Its Node with what is left on it, if it has one.
    pub drain: Option<(ResourceId, &'a Drain)>,
}

impl PoolGroup {
    /// The instances that are held on their way out of `cluster`.
    pub fn leavers<'a>(
        &'a self,
        cluster: &ResourceId,
        view: &View<'a>,
    ) -> Pending<Vec<Leaver<'a>>> {
        let leaver = |member: &'a PoolMember| {
            let Some(node) = member.node(Nodes::of(cluster, view)?) else {
                return Ok(Leaver { member, drain: None });
            };
            let id = cluster.part::<Drain>(&node.name);
            let drain = view.observe::<Drain>(&id).known()?;
            Ok(Leaver { member, drain: drain.map(|drain| (id, drain)) })
        };
        self.leaving().map(leaver).collect()
    }

    fn leaving(&self) -> impl Iterator<Item = &PoolMember> {
        self.members.iter().filter(|member| member.stage == Stage::Leaving)
    }

    /// Lets those go whose Nodes are empty or whose time is up, and keeps those that may have pods.
    pub(super) fn see_off(&self, wanted: &WantedPoolGroup, cx: &mut Planner<Self>) -> Pending<()> {
        let (mut held, hook) =
            (Vec::from_iter(self.leaving()), LifecycleHook::on(cx.id, DRAIN_HOOK));
        if !held.is_empty() && cx.view.observe::<LifecycleHook>(&hook).known()?.is_none() {
            held.clear();
        }
        let leavers = match self.leavers(&wanted.cluster, cx.view) {
            Err(reading) if reading.code() == Code::Observing => return Err(reading),
            leavers => cx.or_wait(leavers),
        };
        let earlier: BTreeMap<String, Stay> = cx.recall(STAYS).unwrap_or_default();
        let (mut stays, mut free, now) = (BTreeMap::new(), Vec::new(), cx.view.now());
        for PoolMember { id, .. } in held {
            let mut stay = earlier.get(id).copied().unwrap_or(Stay { since: now, beats: 0 });
            let deadline = wanted.drain_limit.map(|limit| stay.since + limit);
            deadline.into_iter().for_each(|at| cx.wake_at(at));
            match leavers.iter().flatten().find(|it| it.member.id == *id).map(|it| &it.drain) {
                _ if deadline.is_some_and(|at| at <= now) => free.push(id),
                None => stay.extend(id, cx),
                Some(Some((node, drain))) if !drain.is_done() || !drain.volumes.is_empty() => {
                    cx.wait(Code::Draining.because(format!("waiting for {node} to be empty")));
                    if !drain.is_done() {
                        stay.extend(id, cx);
                    }
                }
                Some(_) => free.push(id),
            }
            stays.insert(id, stay);
        }
        cx.note(STAYS, Some(stays).filter(|it| !it.is_empty()));
        release(DRAIN_HOOK, free.into_iter(), |id| format!("let the instance {id} go"), cx);
        Ok(())
    }
}
