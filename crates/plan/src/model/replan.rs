//! Planning the claims whose inputs changed, and telling those who read them.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use jiff::Timestamp;
use kedge_api::summary::Actor;

use super::{Entry, Model, Standing, Topic};
use crate::lifecycle::{Scene, Tenure, Verdict, idle_pause};
use crate::view::Reads;
use crate::{Cause, ClaimKey, Code, Observed, Pending, View, Want, resources};

impl Model {
    /// Runs the checks that are due, and plans until no claim's inputs have changed.
    pub fn replan(&mut self, now: Timestamp) {
        while let Some(key) = self.checks.pop_due(now) {
            for topic in self.readers.topics(&key) {
                if let Topic::Observation(id) = topic {
                    self.observations.hasten(id, now);
                }
            }
            self.dirty.insert(key);
        }
        // Planners that kept changing each other's minds would be a bug, but must not be a hang.
        for _ in 0..64 * (self.claims.len() + 1) {
            let Some(key) = self.dirty.pop_first() else { return };
            self.plan(&key, now);
        }
        for key in std::mem::take(&mut self.dirty) {
            if let Some(entry) = self.claims.get(&key) {
                let cause = Code::Internal.because("planning does not come to rest");
                self.accept(&key, stopped(entry, cause), Reads::default(), now);
            }
        }
    }

    fn plan(&mut self, key: &ClaimKey, now: Timestamp) {
        let Some(entry) = self.claims.get(key).filter(|entry| !entry.running) else { return };
        let (verdict, reads) = self
            .judge(key, entry, now)
            .unwrap_or_else(|cause| (stopped(entry, cause), Reads::default()));
        self.accept(key, verdict, reads, now);
    }

    fn judge(&self, key: &ClaimKey, entry: &Entry, now: Timestamp) -> Pending<(Verdict, Reads)> {
        entry.unreadable.clone().map_or(Ok(()), Err)?;
        let Some(id) = &entry.id else { return self.judge_nameless(entry) };
        let access = entry.access.as_ref().map_err(Cause::clone)?;
        if !access.reaches(id) {
            let (there, here) = (&id.scope.account, &access.scope.account);
            let message = format!("{id} is in account {there}, but the credentials lead to {here}");
            return Err(Code::AccountChanged.because(message));
        }
        let kind = resources::kind(&id.kind)
            .ok_or_else(|| Code::Internal.because(format!("{id} is of an unknown kind")))?;
        let view = View::new(self, key, access, now);
        let verdict =
            catch_unwind(AssertUnwindSafe(|| (kind.plan)(Scene { view: &view, id, entry })));
        let verdict = verdict.map_err(|panic| Cause::from_panic(&*panic))?;
        Ok((verdict, view.reads.into_inner()))
    }

    /// A claim that names no resource, and has never acted on one.
    fn judge_nameless(&self, entry: &Entry) -> Pending<(Verdict, Reads)> {
        let cause = match (&entry.claim.want, &entry.access, &entry.claim.id.value) {
            // With the credentials in doubt, a resource may exist that an earlier store made.
            (_, Err(cause), _) if cause.actor() != Actor::User => cause,
            _ if entry.terms.paused => &idle_pause(),
            _ if entry.is_leaving() && !self.settings.observe_only => {
                let released = Verdict { tenure: Tenure::Released, ..Verdict::default() };
                return Ok((released, Reads::default()));
            }
            (Want::Broken(cause), ..) | (_, Err(cause), _) | (.., Err(cause)) => cause,
            _ => &Code::Internal.because("the claim names no resource"),
        };
        Err(cause.clone())
    }

    fn accept(&mut self, key: &ClaimKey, verdict: Verdict, reads: Reads, now: Timestamp) {
        let Verdict { tenure, paused, steps, mut waits, warnings, wake, memory, scratch } = verdict;
        let Some(entry) = self.claims.get_mut(key) else { return };
        if tenure == Tenure::Released && !entry.deleting {
            self.touched.insert(key.object.clone());
            return self.remove(key);
        }
        // Most passes are polls that find nothing new, and need no report.
        let changed_at = entry.id.as_ref().and_then(|id| self.observations.changed_at(id));
        let mut has_news = !steps.is_empty()
            || changed_at >= Some(entry.planned_at)
            || (&entry.memory, entry.tenure, entry.paused) != (&memory, tenure, paused);

        // The user hears first of what only the user can do.
        waits.sort_by_key(|cause| (cause.code() != Code::Paused, cause.actor()));
        let is_reading = |cause: &Cause| cause.code() == Code::Observing;
        let decided = !steps.is_empty() || !waits.iter().any(is_reading);
        let mut standing = Standing { decided, settled: false, ..entry.standing.clone() };
        let reading = waits.iter().find(|cause| !decided && is_reading(cause));
        standing.undecided_for = reading.and_then(Cause::waits_for).cloned();
        if decided || tenure != Tenure::Unknown {
            standing.held = tenure == Tenure::Held;
        }
        if decided {
            waits.retain(|cause| !is_reading(cause));
            let blocker = waits.iter().find(|cause| cause.actor() == Actor::User);
            standing.settled = standing.held && waits.iter().all(|cause| *cause == idle_pause());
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
        (entry.standing, entry.memory, entry.scratch) = (standing, memory, scratch);
        (entry.tenure, entry.paused, entry.steps, entry.planned_at) = (tenure, paused, steps, now);
        let checks = entry.waits.iter().map(|wait| wait.next_check(now));
        self.checks.set(key, checks.chain(wake).min());

        let Reads { mut topics, stale, .. } = reads;
        if !decided {
            // The pass ended early, and the next will want what the last full one read.
            topics.extend(self.readers.topics(key).cloned());
        }
        for topic in &topics {
            if let Topic::Observation(id) = topic {
                self.observations.watch(id, now);
            }
        }
        stale.iter().for_each(|id| self.observations.hasten(id, now));
        self.readers.set(key, topics);
        self.publish(key, changed);
    }

    /// Files a claim under its topics, and wakes those who read what has changed.
    pub(super) fn publish(&mut self, key: &ClaimKey, changed: bool) {
        let mut topics = BTreeSet::new();
        if let Some(entry) = self.claims.get_mut(key) {
            let id = entry.memory.id.clone().or_else(|| entry.claim.id.value.clone().ok());
            if id != entry.id {
                entry.id = id;
                self.dirty.insert(key.clone());
            }
            topics = self.topics_of(&self.claims[key]);
        }
        let mut news = self.subjects.set(key, topics);
        if changed {
            news.extend(self.subjects.topics(key).cloned());
        }
        for topic in &news {
            self.dirty.extend(self.readers.get(topic).filter(|reader| *reader != key).cloned());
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
        let needs = match &entry.claim.want {
            Want::Spec(wanted) => (kind.needs)(wanted),
            _ => Vec::new(),
        };
        topics.extend(needs.iter().cloned().map(Topic::Needs));
        let mut uses = match self.observations.get(id) {
            Observed::Present(it) => (kind.facts)(it).map(|facts| facts.uses).unwrap_or_default(),
            _ if entry.tenure == Tenure::Absent && !entry.running => return topics,
            _ => needs,
        };
        uses.extend(id.parent().cloned());
        topics.extend(uses.into_iter().map(Topic::Users));
        topics
    }
}

/// The verdict on a claim that cannot be planned at all.
fn stopped(entry: &Entry, cause: Cause) -> Verdict {
    let (memory, scratch) = (entry.memory.clone(), entry.scratch.clone());
    Verdict {
        waits: vec![cause],
        paused: entry.terms.paused,
        memory,
        scratch,
        ..Verdict::default()
    }
}
