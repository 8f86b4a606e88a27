//! One object's turn: its record is stored, then its steps run, then its status follows.

use jiff::{SignedDuration, Timestamp};
use kedge_api::summary::Summary;
use kedge_api::{Object, ObjectKey};
use kedge_plan::{Batch, Cause, Code, Report, backoff};
use kedge_store::Error;

use super::{Engine, Event};
use crate::budget::{Permit, Usage};
use crate::writes::{Outcome, Write};

/// How many objects are written at once.
const MOST_WRITES: usize = 32;

/// A write that has ended, and the steps that were waiting for it.
pub(super) struct Written {
    before: Object,
    write: Write,
    outcome: Outcome,
    batches: Vec<(Batch, Permit)>,
}

/// The writes to an object that have failed in a row.
pub(super) struct Setback {
    failures: u32,
    until: Timestamp,
    /// Why, and since when, the store refuses its bookkeeping. The status may still get through.
    refusal: Option<(Cause, Timestamp)>,
    /// Whether the status is still worth one try before `until`.
    may_report: bool,
}

impl Engine {
    pub(super) fn next_to_attend(&mut self, now: Timestamp) -> Option<ObjectKey> {
        if self.writing.len() >= MOST_WRITES {
            return None;
        }
        let (queue, (key, since)) = match self.budget.next_in_line(now) {
            Some(next) => ("step", next),
            None => ("object", self.unattended.pop()?),
        };
        self.recorder.dequeued(queue, since);
        Some(key)
    }

    /// Begins the write that an object needs most, if any. Its end gives the object another turn.
    pub(super) fn attend(&mut self, key: &ObjectKey, now: Timestamp) {
        if self.writing.contains(key) {
            return;
        }
        let Some(object) = self.catalog.get(key).cloned() else {
            self.setbacks.remove(key);
            return;
        };
        let setback = self.setbacks.get_mut(key).filter(|setback| now < setback.until);
        let may_act = setback.is_none() && !self.options.settings.observe_only;
        if setback.is_some_and(|setback| !std::mem::take(&mut setback.may_report)) {
            return;
        }

        if let Some(owner) =
            self.catalog.goes_with(key).filter(|_| may_act && !object.is_deleting())
        {
            let cascade = Write::Cascade(object.clone(), owner.clone());
            return self.write(object, cascade, Vec::new());
        }
        let batches = if may_act { self.dispatch(key, now) } else { Vec::new() };
        let Some(report) = self.report(key) else { return };
        // Before any step, the compare-and-swap also proves that the spec is the latest.
        let bookkeeping = may_act.then(|| Write::bookkeeping(&object, &report));
        let bookkeeping = bookkeeping.filter(|next| *next != object || !batches.is_empty());
        if may_act && bookkeeping.is_none() && self.forget_refusal(key) {
            return self.unattended.push(key.clone());
        }
        let write = bookkeeping.map(Write::Bookkeeping);
        if let Some(write) = write.or_else(|| Write::status(&object, &report, now)) {
            self.write(object, write, batches);
        }
    }

    fn write(&mut self, object: Object, write: Write, batches: Vec<(Batch, Permit)>) {
        self.writing.insert(object.key());
        let store = self.store.clone();
        self.spawn(async move {
            let outcome = write.send(&*store, &object).await;
            Event::Written(Box::new(Written { before: object, write, outcome, batches }))
        });
    }

    /// Asks the store whether an object is still there. Without an answer, the next list will tell.
    pub(super) fn confirm(&mut self, object: Object) {
        let store = self.store.clone();
        self.spawn(async move {
            let answer = store.get(&object.key()).await;
            answer.map_or(Event::Done, |stored| Event::Confirmed((object, stored).into()))
        });
    }

    fn dispatch(&mut self, key: &ObjectKey, now: Timestamp) -> Vec<(Batch, Permit)> {
        let mut batches = Vec::new();
        for (claim, id) in self.model.ready(key) {
            let Some(permit) = self.budget.permit(key, &id, now) else { continue };
            match self.model.dispatch(&claim, now) {
                Some(batch) => batches.push((batch, permit)),
                None => self.budget.give_back(permit, Usage::Unused, now),
            }
        }
        batches
    }

    fn report(&self, key: &ObjectKey) -> Option<Report> {
        let mut report = self.model.report(key)?;
        if let Some((cause, since)) = self.setbacks.get(key).and_then(|it| it.refusal.as_ref()) {
            report.obstruct(cause, *since);
        }
        Some(report)
    }

    /// Says whether there was one.
    fn forget_refusal(&mut self, key: &ObjectKey) -> bool {
        self.setbacks.get_mut(key).and_then(|setback| setback.refusal.take()).is_some()
    }

    pub(super) fn written(&mut self, written: Written, now: Timestamp) {
        let Written { before, write, outcome, batches } = written;
        let key = before.key();
        self.writing.remove(&key);
        self.unattended.push(key.clone());
        for (batch, permit) in batches {
            if matches!(outcome, Outcome::Written(_)) {
                self.execute(batch, permit);
            } else {
                self.model.abort(batch);
                self.budget.give_back(permit, Usage::Unused, now);
            }
        }
        match outcome {
            Outcome::Written(after) => {
                let is_refused = self.setbacks.get(&key).is_some_and(|it| it.refusal.is_some());
                if matches!(write, Write::Bookkeeping(_)) || !is_refused {
                    self.setbacks.remove(&key);
                }
                self.announce(&before, after.as_ref());
                self.catalog.learn(&before, after);
            }
            Outcome::Overtaken(after) => self.catalog.learn(&before, after),
            Outcome::Failed(error) => self.set_back(&write, error, now),
        }
    }

    fn set_back(&mut self, write: &Write, error: Error, now: Timestamp) {
        let (Write::Bookkeeping(object) | Write::Status(object) | Write::Cascade(object, _)) =
            write;
        let key = object.key();
        tracing::warn!(object = %key, %error, "cannot write to the store");
        let earlier = self.setbacks.remove(&key);
        let failures = earlier.as_ref().map_or(1, |it| it.failures + 1);
        let until = now + backoff(SignedDuration::from_secs(1), failures);
        let mut refusal = earlier.and_then(|it| it.refusal);
        let mut may_report = false;
        if let (Write::Bookkeeping(_), Error::Refused { reason, .. }) = (write, error) {
            let cause = Code::StoreRefused.because(format!("cannot store its record: {reason}"));
            (refusal, may_report) = (Some((cause, refusal.map_or(now, |(_, since)| since))), true);
        }
        self.setbacks.insert(key.clone(), Setback { failures, until, refusal, may_report });
        self.back_off(key, until);
    }

    /// Logs a change of state or of cause, and has the store make an Event of it.
    fn announce(&mut self, before: &Object, after: Option<&Object>) {
        let object = before.key();
        let Some(after) = after else { return tracing::info!(%object, "deleted") };
        let gist = |it: &Summary| (it.state, it.waits.first().map(|wait| wait.code.clone()));
        let earlier = Summary::of(before).as_ref().map(gist);
        let Some(summary) = Summary::of(after).filter(|it| Some(gist(it)) != earlier) else {
            return;
        };
        let state = summary.state;
        match summary.waits.first() {
            Some(wait) => tracing::info!(%object, %state, code = wait.code, "{}", wait.message),
            None => tracing::info!(%object, %state, "ready"),
        }
        let (store, after) = (self.store.clone(), after.clone());
        self.spawn(async move {
            // An Event is a courtesy: the status has it all, so one that fails is not repeated.
            if let Err(error) = store.announce(&after, &summary).await {
                tracing::warn!(%object, %error, "cannot record an Event");
            }
            Event::Done
        });
    }
}
