//! Planning the claims whose inputs changed, and telling those who read them.

use std::collections::BTreeSet;

use jiff::Timestamp;
use kedge_api::summary::Actor;

use super::derive::Findings;
use super::judge::stopped;
use super::moment::Moment;
use super::{Entry, Model, Standing, Topic};
use crate::lifecycle::{FRESH, SETTLING, Tenure, Verdict, idle_pause};
use crate::lookups::Operation;
use crate::record::Memory;
use crate::resources::workload::Nodes;
use crate::view::Reads;
use crate::{Cause, ClaimKey, Code, Observed, ResourceId, Want, resources};

/// A claim that reads more topics than this sums up many others, as a deployment does its machines.
const WIDE: usize = 48;

impl Model {
    /// Runs the checks that are due, and plans until no claim's inputs have changed.
    pub fn replan(&mut self, now: Timestamp) {
        self.take_turns(now);
        while let Some(key) = self.checks.pop_due(now) {
            for id in self.polled_by(&key, now) {
                self.observations.hasten(&id, now);
            }
            self.dirty.insert(key);
        }
        // No planner is to take a recipe that was never followed for a claim that wants nothing.
        let is_new = |key: &&ClaimKey| {
            self.claims.get(key).is_some_and(|it| matches!(it.claim.want, Want::Derived(_)))
        };
        for key in Vec::from_iter(self.dirty.iter().filter(is_new).cloned()) {
            self.derive(&key, now);
        }
        // Planners that kept changing each other's minds would be a bug, but must not be a hang.
        let mut wide = BTreeSet::new();
        for _ in 0..64 * (self.claims.count() + 1) {
            let Some(key) = self.next_dirty(&mut wide) else { return };
            self.plan(&key, now);
        }
        for key in std::mem::take(&mut self.dirty).into_iter().chain(wide) {
            if let Some(entry) = self.claims.get(&key) {
                let cause = Code::Internal.because("planning does not come to rest");
                self.accept(&key, stopped(entry, cause), Reads::default(), now);
            }
        }
    }

    /// The claim to plan next. A wide one is put off until the others are at rest, or it would be
    /// planned again after each of them.
    fn next_dirty(&mut self, wide: &mut BTreeSet<ClaimKey>) -> Option<ClaimKey> {
        while let Some(key) = self.dirty.pop_first() {
            if self.readers.topics(&key).len() <= WIDE {
                return Some(key);
            }
            wide.insert(key);
        }
        wide.pop_first()
    }

    /// What a claim's check reads again. Unless the user may have done something, it leaves out
    /// what other claims look after: those poll it themselves while it is changing.
    fn polled_by(&self, key: &ClaimKey, now: Timestamp) -> Vec<ResourceId> {
        let Some(entry) = self.claims.get(key) else { return Vec::new() };
        let is_blocked = entry.standing.blocker.is_some();
        let topics = self.readers.topics(key).iter();
        let topics = topics.filter(|topic| entry.inputs.binary_search(topic).is_err());
        let observed = topics.filter_map(|topic| match topic {
            Topic::Observation(id) => Some(id),
            _ => None,
        });
        let is_ours = |id: &&ResourceId| match entry.id.as_ref() == Some(id) {
            // One that is yet to be made is read again just before that.
            true => self.observations.last(id) != Some(None),
            false => !self.is_claimed(id),
        };
        // Once an operation's beginning has shown, nothing is news before its end.
        let is_following = entry.memory.is_following();
        let settled = entry.scratch.acted_at.map(|at| at + SETTLING);
        let may_tell = |id: &ResourceId| {
            id.is::<Operation>()
                || (entry.id.as_ref() == Some(id) && self.observations.taken_at(id) < settled)
        };
        let is_polled = |id: &&ResourceId| is_ours(id) && (!is_following || may_tell(id));
        // Each of a hundred machines may be waiting for its Node, and one list does for all.
        let is_recent = |id: &ResourceId| self.observations.taken_at(id) > Some(now - FRESH);
        let observed = observed.filter(|id| !(id.is::<Nodes>() && is_recent(id)));
        observed.filter(|id| is_blocked || is_polled(id)).cloned().collect()
    }

    fn plan(&mut self, key: &ClaimKey, now: Timestamp) {
        let Some(entry) = self.claims.get(key).filter(|entry| !entry.running) else { return };
        let Findings { mut topics, stale, wake, waits, warnings, notes } =
            if entry.is_derived() { self.derive(key, now) } else { Findings::default() };
        let Some(entry) = self.claims.get(key) else { return };
        let (mut verdict, mut reads) = self.judge(key, entry, now);
        // While the cloud is only working on the resource, nothing else is worth a poll.
        let is_polling = waits.is_empty()
            && entry.id.is_some()
            && !matches!(entry.claim.want, Want::Broken(_))
            && verdict.waits.iter().all(|cause| cause.actor() != Actor::User);
        // Nothing polls a claim that waits for nothing, and has no time to wake up at.
        let has_check = !verdict.waits.is_empty() || verdict.wake.or(wake).is_some();
        let inputs =
            topics.iter().filter(|it| is_polling && has_check && !reads.topics.contains(it));
        let inputs = inputs.cloned().collect();
        if let Some(entry) = self.claims.get_mut(key) {
            entry.inputs = inputs;
        }
        reads.topics.append(&mut topics);
        reads.stale.extend(stale);
        verdict.wake = verdict.wake.into_iter().chain(wake).min();
        verdict.waits.extend(waits);
        verdict.warnings.extend(warnings);
        verdict.memory.notes.extend(notes);
        self.accept(key, verdict, reads, now);
    }

    fn accept(&mut self, key: &ClaimKey, verdict: Verdict, reads: Reads, now: Timestamp) {
        let Verdict {
            tenure,
            paused,
            steps,
            renewal,
            mut waits,
            warnings,
            wake,
            mut memory,
            scratch,
        } = verdict;
        let Some(entry) = self.claims.get_mut(key) else { return };
        match renewal {
            Some(step) => self.renewals.insert(key.clone(), step),
            None => self.renewals.remove(key),
        };
        let is_dropped = tenure == Tenure::Released && !entry.is_ending();
        if is_dropped && !entry.is_derived() {
            self.touched.insert(key.object.clone());
            return self.remove(key);
        } else if is_dropped {
            // Its recipe may come to want another.
            memory = Memory::default();
        }
        memory.note_guards(&entry.terms);
        // Most passes are polls that find nothing new, and need no report.
        let changed_at = entry.id.as_ref().and_then(|id| self.observations.changed_at(id));
        let mut has_news = !steps.is_empty()
            || (changed_at >= Some(entry.planned_at) && entry.scratch.renewed.is_none())
            || (&*entry.memory, entry.tenure, entry.paused) != (&memory, tenure, paused);

        // The user hears first of what only the user can do.
        waits.sort_by_key(|cause| (cause.code() != Code::Paused, cause.actor()));
        let is_reading = |cause: &Cause| cause.code() == Code::Observing;
        let decided = !steps.is_empty() || !waits.iter().any(is_reading);
        let released = tenure == Tenure::Released;
        let mut standing = Standing { decided, settled: false, released, ..entry.standing.clone() };
        let reading = waits.iter().find(|cause| !decided && is_reading(cause));
        standing.undecided_for = reading.and_then(Cause::waits_for).cloned();
        if decided || tenure != Tenure::Unknown {
            standing.held = tenure == Tenure::Held;
        }
        if decided {
            waits.retain(|cause| !is_reading(cause));
            let blocker = waits.iter().find(|cause| cause.actor() == Actor::User);
            standing.settled =
                (standing.held || is_dropped) && waits.iter().all(|cause| *cause == idle_pause());
            standing.waits_for = waits.iter().find_map(Cause::waits_for).cloned();
            standing.blocker = blocker.map(|cause| cause.root().to_owned());
            has_news |= entry.warnings != warnings;
            entry.warnings = warnings;
        }
        if decided || entry.waits.is_empty() {
            // Whole seconds, as Kubernetes keeps them.
            let second = Timestamp::from_second(now.as_second()).unwrap_or(now);
            let since = |cause: &Cause| {
                let earlier = entry.waits.iter().find(|wait| wait.code == cause.code().as_str());
                earlier.map_or(second, |wait| wait.since)
            };
            let waits: Vec<_> = waits.iter().map(|cause| cause.since(since(cause))).collect();
            has_news |= entry.waits != waits;
            entry.waits = waits;
        }
        let changed = standing != entry.standing;
        if changed || has_news {
            self.touched.insert(key.object.clone());
        }
        (entry.standing, entry.memory, entry.scratch) = (standing, memory.kept(), scratch);
        (entry.tenure, entry.paused, entry.steps, entry.planned_at) = (tenure, paused, steps, now);
        let Standing { decided, settled, .. } = entry.standing;
        let next_check = entry.waits.iter().map(|wait| wait.next_check(now)).min();
        if decided && !settled {
            self.rouse(&key.object);
        }
        let is_at_work = !self.rest.has(&key.object);
        self.checks.set(key, next_check.filter(|_| is_at_work).into_iter().chain(wake).min());

        let Reads { mut topics, stale, pressing, .. } = reads;
        if !decided {
            // The pass ended early, and the next will want what the last full one read.
            topics.extend(self.readers.topics(key).iter().cloned());
        }
        if is_at_work && !settled {
            self.rouse_subjects(key, &topics);
        }
        let may_wait = self.rest.awaits_turn(&key.object);
        self.readers.set(key, topics);
        for topic in self.readers.topics(key) {
            match topic {
                Topic::Observation(id) if may_wait && !pressing.contains(id) => {
                    self.observations.watch_at_leisure(id, now, self.settings.resync);
                }
                Topic::Observation(id) => self.observations.watch(id, now),
                _ => {}
            }
        }
        let own = self.claims.get(key).and_then(|entry| entry.id.as_ref());
        if let Some(id) = own.filter(|id| id.is_read_in_turn()) {
            let moment = Moment::of_object(&key.object, &self.claims);
            self.observations.move_to(id, moment, now, self.settings.resync);
        }
        for id in &stale {
            if !self.observations.is_put_off(id) {
                self.observations.hasten(id, now);
            }
        }
        self.publish(key, changed);
    }

    /// Files a claim under its topics, and wakes those who read what has changed.
    pub(super) fn publish(&mut self, key: &ClaimKey, changed: bool) {
        if let Some(entry) = self.claims.get_mut(key) {
            let id = entry.resource();
            if id != entry.id {
                entry.id = id;
                self.dirty.insert(key.clone());
            }
        }
        let topics = self.claims.get(key).map(|entry| self.topics_of(entry)).unwrap_or_default();
        let mut news = self.subjects.set(key, topics);
        if changed {
            news.extend(self.subjects.topics(key).iter().cloned());
            news.extend([Topic::Object(key.object.clone()), Topic::Slot(key.clone())]);
        }
        for topic in &news {
            let readers = self.readers.get(topic).iter();
            self.dirty.extend(readers.filter(|reader| *reader != key).cloned());
            // A report names the objects that its own is a part of, and uses.
            if let Topic::Claims(id) = topic {
                let related = [Topic::Parts(id.clone()), Topic::Needs(id.clone())];
                let related = related.iter().flat_map(|topic| self.subjects.get(topic));
                self.touched.extend(related.map(|claim| claim.object.clone()));
            }
        }
    }

    fn topics_of(&self, entry: &Entry) -> BTreeSet<Topic> {
        let Some(id) = &entry.id else { return BTreeSet::new() };
        let mut topics = BTreeSet::from([Topic::Claims(id.clone())]);
        if entry.tenure == Tenure::Released {
            // Its parts read its terms for as long as the object is there.
            return topics;
        }
        topics.extend(id.parent().cloned().map(Topic::Parts));
        topics.extend(entry.memory.locks().into_iter().map(Topic::Lock));

        let Some(kind) = resources::kind(&id.kind) else { return topics };
        let needs = match (&entry.claim.want, &entry.declared.want) {
            (Want::Spec(wanted), _) => (kind.needs)(wanted),
            (_, Want::Derived(recipe)) => recipe.needs(),
            _ => Vec::new(),
        };
        topics.extend(needs.iter().cloned().map(Topic::Needs));
        let mut uses = match self.observations.get(id) {
            Observed::Present(it) => (kind.uses)(it),
            _ if entry.tenure == Tenure::Absent && !entry.running => return topics,
            _ => needs,
        };
        uses.extend(id.parent().filter(|_| !entry.terms.goes_with_parent).cloned());
        topics.extend(uses.into_iter().map(Topic::Users));
        topics
    }
}
