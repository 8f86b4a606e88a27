//! How many calls each service may have at once, in each account and region.
//!
//! Throttling in one lane slows no other.

use std::collections::{BTreeMap, VecDeque};

use jiff::{SignedDuration, Timestamp};
use kedge_api::ObjectKey;
use kedge_plan::lookups::answering_kind;
use kedge_plan::{ResourceId, Scope, backoff};
use tokio::time::Instant;

use crate::calls::Read;
use crate::queue::Queue;

/// At a tenth of a second each, about what AWS's management APIs take before they throttle.
const WIDEST: usize = 8;

/// One place for routine reads, and one for everything that somebody is waiting for.
const NARROWEST: usize = 2;

const FIRST_PAUSE: SignedDuration = SignedDuration::from_millis(250);
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_secs(30);

/// The services in which one cluster that does not answer is to hold up no other.
const PER_CLUSTER: [&str; 2] = ["kubeconfig", "workload"];

/// An account and a region, a service, and the cluster where each has a lane of its own.
type LaneKey = (Scope, String, Option<ResourceId>);

fn lane_of(id: &ResourceId) -> LaneKey {
    let service = answering_kind(id).split('-').next().unwrap_or_default();
    let cluster = id.parent().filter(|_| PER_CLUSTER.contains(&service));
    (id.scope.clone(), service.into(), cluster.cloned())
}

/// The right to make one call after another. It must come back through [`Budget::give_back`].
#[must_use]
pub(crate) struct Permit {
    lane: LaneKey,
    routine: bool,
}

/// What a permit's calls showed about their lane.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Usage {
    Unused,
    Served,
    Throttled,
}

#[derive(Default)]
struct Lane {
    taken: usize,
    taken_by_routine: usize,
    /// How much narrower than [`WIDEST`] throttling has made it.
    narrowed: usize,
    /// Throttled calls in a row.
    strikes: u32,
    paused_until: Option<Timestamp>,
    steps: Queue,
    urgent: VecDeque<(Read, Instant)>,
    routine: VecDeque<(Read, Instant)>,
}

impl Lane {
    fn has_room(&self, now: Timestamp) -> bool {
        self.taken < WIDEST - self.narrowed && self.paused_until.is_none_or(|time| time <= now)
    }

    /// Whether it is as good as new.
    fn is_idle(&self) -> bool {
        let is_empty = self.steps.is_empty() && self.urgent.is_empty() && self.routine.is_empty();
        is_empty && (self.taken, self.narrowed, self.strikes) == (0, 0, 0)
    }

    /// Urgent reads go first, but never starve the search for drift. Inside a cluster that search
    /// makes one read at a time, and so does with one connection.
    fn next_read(&mut self, is_cluster: bool) -> Option<(Read, Instant)> {
        let is_routines_turn =
            self.taken_by_routine == 0 || (self.urgent.is_empty() && !is_cluster);
        is_routines_turn
            .then(|| self.routine.pop_front())
            .flatten()
            .or_else(|| self.urgent.pop_front())
    }
}

/// The lanes, and what is waiting in each.
#[derive(Default)]
pub(crate) struct Budget(BTreeMap<LaneKey, Lane>);

impl Budget {
    /// A permit for an object's steps. If there is none, the object gets in line for one.
    pub fn permit(
        &mut self,
        object: &ObjectKey,
        id: &ResourceId,
        now: Timestamp,
    ) -> Option<Permit> {
        let key = lane_of(id);
        let lane = self.0.entry(key.clone()).or_default();
        if !lane.has_room(now) {
            lane.steps.push(object.clone());
            return None;
        }
        lane.taken += 1;
        Some(Permit { lane: key, routine: false })
    }

    /// An object that would now get its permit, and since when it was in line.
    pub fn next_in_line(&mut self, now: Timestamp) -> Option<(ObjectKey, Instant)> {
        self.0.values_mut().filter(|lane| lane.has_room(now)).find_map(|lane| lane.steps.pop())
    }

    pub fn queue(&mut self, read: Read) {
        let lane = self.0.entry(lane_of(&read.ids[0])).or_default();
        let line = if read.urgent { &mut lane.urgent } else { &mut lane.routine };
        line.push_back((read, Instant::now()));
    }

    /// A read that may begin now, and since when it was in line.
    pub fn next_read(&mut self, now: Timestamp) -> Option<(Read, Instant, Permit)> {
        self.0.iter_mut().filter(|(_, lane)| lane.has_room(now)).find_map(|(key, lane)| {
            let (read, since) = lane.next_read(key.2.is_some())?;
            let routine = !read.urgent;
            lane.taken += 1;
            lane.taken_by_routine += usize::from(routine);
            Some((read, since, Permit { lane: key.clone(), routine }))
        })
    }

    pub fn give_back(&mut self, permit: Permit, usage: Usage, now: Timestamp) {
        let lane = self.0.entry(permit.lane.clone()).or_default();
        lane.taken -= 1;
        lane.taken_by_routine -= usize::from(permit.routine);
        match usage {
            Usage::Served => (lane.strikes, lane.narrowed) = (0, lane.narrowed.saturating_sub(1)),
            // Calls that were already under way say nothing new.
            Usage::Throttled if lane.paused_until.is_none_or(|time| time <= now) => {
                lane.strikes += 1;
                lane.narrowed = WIDEST - ((WIDEST - lane.narrowed) / 2).max(NARROWEST);
                lane.paused_until =
                    Some(now + backoff(FIRST_PAUSE, lane.strikes).min(LONGEST_PAUSE));
            }
            Usage::Throttled | Usage::Unused => {}
        }
        if lane.is_idle() {
            self.0.remove(&permit.lane);
        }
    }

    /// When a lane's pause next ends.
    pub fn next_opening(&self, now: Timestamp) -> Option<Timestamp> {
        self.0.values().filter_map(|lane| lane.paused_until).filter(|time| *time > now).min()
    }
}

#[cfg(test)]
mod tests {
    use kedge_api::GroupKind;
    use kedge_plan::Access;

    use super::*;

    const NOW: Timestamp = Timestamp::UNIX_EPOCH;

    fn id(kind: &str, region: &str) -> ResourceId {
        let scope = Scope { region: region.into(), ..Scope::default() };
        ResourceId::of_kind(kind, scope, "a")
    }

    fn object() -> ObjectKey {
        GroupKind::SECRET.key("ns", "a")
    }

    #[test]
    fn throttling_pauses_one_service_in_one_region() {
        let mut budget = Budget::default();
        let permit = budget.permit(&object(), &id("eks-cluster", "east"), NOW).unwrap();
        budget.give_back(permit, Usage::Throttled, NOW);

        let mut admits = |kind, region| budget.permit(&object(), &id(kind, region), NOW).is_some();
        assert!(!admits("eks-addon", "east"));
        assert!(admits("eks-cluster", "west"));
        assert!(admits("ec2-subnet", "east"));
        assert_eq!(budget.next_in_line(NOW), None);
        let opening = budget.next_opening(NOW).unwrap();
        assert_eq!(budget.next_in_line(opening).unwrap().0, object());
    }

    #[test]
    fn urgent_reads_take_all_places_but_one() {
        let mut budget = Budget::default();
        for urgent in [false; 20].into_iter().chain([true; 20]) {
            budget.queue(Read { access: Access::default(), ids: vec![id("iam-role", "")], urgent });
        }
        let begun: Vec<_> = std::iter::from_fn(|| budget.next_read(NOW)).collect();
        assert_eq!(begun.len(), WIDEST);
        assert_eq!(begun.iter().filter(|(read, ..)| !read.urgent).count(), 1);
    }
}
