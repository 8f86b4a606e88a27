//! Which proposed steps may run now, given how their earlier tries went.

use jiff::{SignedDuration, Timestamp};
use kedge_api::summary::Actor;

use super::{FRESH, SETTLING};
use crate::driver::Receipt;
use crate::lookups::Operation;
use crate::record::{Attempt, Memory, Progress};
use crate::{
    Cause, Code, Dynamic, Fault, FaultKind, Lock, Observed, Pending, Planner, Resource, Step, Verb,
    digest,
};

/// No back-off is longer, so that a cure is never missed for long.
const LONGEST_BACKOFF: SignedDuration = SignedDuration::from_mins(5);

/// A change that succeeded this often, and changed nothing, will not help at once.
const FUTILE_AFTER: u32 = 3;

/// How often such a change is still repeated. It may be one that rolls nodes.
const FUTILE_INTERVAL: SignedDuration = SignedDuration::from_hours(1);

/// The pause after the nth failure in a row: it doubles from `first`, up to five minutes.
pub fn backoff(first: SignedDuration, failures: u32) -> SignedDuration {
    (first * (1 << failures.saturating_sub(1).min(12))).min(LONGEST_BACKOFF)
}

/// A step that may run now.
#[derive(Clone, Debug)]
pub(crate) struct Proposal {
    /// Its key in [`Memory::attempts`].
    pub key: String,
    pub step: Step<Dynamic>,
}

impl<R: Resource> Planner<'_, R> {
    /// Notes the end of the operations that the cloud was working on.
    pub(super) fn follow_operations(&mut self) {
        let now = self.view.now();
        // The oldest is told first. A key is a digest, also of user data with fresh signatures.
        let mut attempts = Vec::from_iter(self.memory.attempts.clone());
        attempts.sort_by_cached_key(|(_, it)| (it.at, it.what.clone()));
        for (key, attempt) in attempts {
            let Progress::Running(name) = &attempt.progress else { continue };
            let operation = self.view.observe::<Operation>(&self.id.part::<Operation>(name));
            let end = match operation {
                Observed::Present(Operation::Succeeded) => Ok(Receipt::Done),
                Observed::Present(Operation::Failed(reason)) => {
                    Err(Fault::new(FaultKind::Failed, &attempt.what, reason))
                }
                // Where it cannot be followed, the resource's own state has to do.
                Observed::Absent if now >= attempt.at + SETTLING => Ok(Receipt::Done),
                _ if operation.is_forbidden() => Ok(Receipt::Done),
                Observed::Unknown(cause) => {
                    self.wait(cause);
                    continue;
                }
                Observed::Present(Operation::Running) | Observed::Absent => {
                    self.wait(
                        Code::Updating.because(format!("the cloud is working to {}", attempt.what)),
                    );
                    continue;
                }
            };
            self.memory.conclude(&key, end, now);
            self.scratch.acted_at = Some(now);
        }
    }

    /// Whether the cloud has agreed to this action, while it was still being proposed.
    pub(crate) fn has_done(&self, action: &R::Action) -> bool {
        self.memory.attempts.get(&key_of(action)).is_some_and(|it| it.progress == Progress::Done)
    }

    /// Sorts the proposed steps into those that may run, and waits for the others.
    pub(super) fn admit_steps(&mut self) -> Vec<Proposal> {
        let proposed: Vec<_> = std::mem::take(&mut self.steps)
            .into_iter()
            .map(|step| (key_of(&step.action), step))
            .collect();
        self.forget_attempts_but(&Vec::from_iter(proposed.iter().map(|(key, _)| key)));

        let mut ready: Vec<Proposal> = Vec::new();
        for (key, step) in proposed {
            let admitted = self.is_due(&key, &step) && {
                let locks = self.can_lock(&key, &step, &ready);
                self.or_wait(locks) == Some(true)
            };
            if admitted {
                ready.push(Proposal { key, step: step.map(Dynamic::new) });
            }
        }

        // A routine observation can be minutes old: the resource may be someone else's by now.
        let Some(first) = ready.first() else {
            self.scratch.confirming_since = None;
            return ready;
        };
        let since = *self.scratch.confirming_since.get_or_insert(self.view.now());
        if let Err(reading) = self.view.refresh_all(since - FRESH) {
            self.wait(reading);
            return Vec::new();
        }
        self.wait(Code::Changing.because(format!("about to {}", first.step.what)));
        ready
    }

    fn forget_attempts_but(&mut self, proposed: &[&String]) {
        // While something is under way, a step may only be out of sight, and keeps its history.
        let under_way = self.waits.iter().any(|cause| cause.actor() != Actor::User);
        let undecided = self.waits.iter().any(|cause| cause.code() == Code::Observing);
        self.memory.attempts.retain(|key, attempt| {
            let needed =
                proposed.contains(&key) || matches!(attempt.progress, Progress::Running(_));
            if !needed && !undecided {
                attempt.locks.clear();
            }
            // Two updates may undo each other, so each keeps its count until there is nothing to do.
            let may_return = attempt.verb == Verb::Update
                && attempt.progress == Progress::Done
                && !proposed.is_empty();
            needed || if R::IS_CONSISTENT { undecided } else { under_way || may_return }
        });
    }

    /// Whether the step's earlier tries allow another now. Reports what became of them.
    fn is_due(&mut self, key: &str, step: &Step<R::Action>) -> bool {
        let Some(attempt) = self.memory.attempts.get_mut(key) else { return true };
        // Whatever has changed since a refusal may be its cure, so the back-off starts over. The
        // end of a failed operation is itself such a change, and starting it again is costly.
        if let Progress::Failed(Fault { kind, .. }) = attempt.progress
            && !kind.is_transient()
            && kind != FaultKind::Failed
            && self.view.changed_since(attempt.at)
        {
            attempt.failures = 1;
        }
        let attempt = attempt.clone();
        let due = match &attempt.progress {
            Progress::Started | Progress::Running(_) => return false,
            Progress::Done if attempt.successes < FUTILE_AFTER => {
                let message = || format!("waiting to see the effect of: {}", step.what);
                let settled = self.settle(attempt.at, message);
                let has_settled = self.or_wait(settled).is_some();
                if has_settled && step.is_once_only {
                    self.wait(futile(step));
                }
                return has_settled && !step.is_once_only;
            }
            Progress::Done => {
                self.wait(futile(step));
                attempt.at + FUTILE_INTERVAL
            }
            Progress::Failed(fault) => {
                let cause = self.explain(step, fault, &attempt);
                self.wait(cause);
                let first = if fault.kind == FaultKind::Failed { 60 } else { 1 };
                attempt.at + backoff(SignedDuration::from_secs(first), attempt.failures)
            }
        };
        self.wake_at(due);
        self.view.now() >= due || self.scratch.edited_at > attempt.at
    }

    fn explain(&self, step: &Step<R::Action>, fault: &Fault, attempt: &Attempt) -> Cause {
        let is_new = self.memory.claimed_at.is_some_and(|at| attempt.at < at + SETTLING);
        if fault.kind == FaultKind::NotFound && is_new && step.verb == Verb::Update {
            return Code::Settling.because(format!("waiting for {} to show", self.id));
        }
        let diagnosis = R::diagnose(&step.action, fault, self.view);
        match diagnosis {
            // Propagation takes seconds. After some minutes, it was something else.
            Some(cause) if cause.code() != Code::IamPropagating || attempt.failures < 9 => cause,
            _ => about(fault.cause(&step.what), step),
        }
    }

    /// Whether the step can have its locks; a wait if another claim has one of them.
    fn can_lock(&self, key: &str, step: &Step<R::Action>, ready: &[Proposal]) -> Pending<bool> {
        let tried = self.memory.attempts.iter().filter(|(other, _)| *other != key);
        let tried = tried.flat_map(|(_, attempt)| &attempt.locks);
        let own: Vec<_> = tried.chain(ready.iter().flat_map(|it| &it.step.locks)).collect();
        // A try that is in doubt has kept its locks. Records are stored one by one, so after a crash
        // another's may show the same lock, and each would wait for the other.
        let kept = self.memory.attempts.get(key).map_or(&[][..], |it| &it.locks);
        for lock in step.locks.iter().filter(|lock| !self.holds(lock) && !kept.contains(lock)) {
            if matches!(lock, Lock::Exclusive(_)) && own.contains(&lock) {
                return Ok(false);
            }
            if let Some(other) = self.view.contender(lock) {
                let message = format!("waiting to {}, behind {}", step.what, other.object());
                return Err(match lock {
                    Lock::Upgrade => self.view.behind(other, Code::Queued, &message),
                    _ => Code::Queued.because(message),
                });
            }
        }
        Ok(true)
    }
}

/// An action's key in [`Memory::attempts`].
fn key_of(action: &impl std::fmt::Debug) -> String {
    digest(&format!("{action:?}"))[..16].to_owned()
}

fn futile<A>(step: &Step<A>) -> Cause {
    let message = format!("the cloud agreed to {}, but nothing changed", step.what);
    about(Code::DifferenceRemains.because(message), step)
}

/// Points a cause at the field that a step changes, if it is only one.
fn about<A>(cause: Cause, step: &Step<A>) -> Cause {
    match step.changes.as_slice() {
        [change] => cause.at(&change.path),
        [first, ..] if cause.code() == Code::DifferenceRemains => cause.at(&first.path),
        _ => cause,
    }
}

impl Memory {
    /// Whether the cloud is working on one of its steps.
    pub fn is_following(&self) -> bool {
        self.attempts.values().any(|it| matches!(it.progress, Progress::Running(_)))
    }

    /// Whether that step is the create, whose resource may not show before it ends.
    pub fn is_creating(&self) -> bool {
        let mut creates = self.attempts.values().filter(|it| it.verb == Verb::Create);
        creates.any(|it| matches!(it.progress, Progress::Running(_)))
    }

    /// When one of its steps last took this field away.
    pub fn removed_at(&self, path: &str) -> Option<Timestamp> {
        let done = self.attempts.values().filter(|it| it.progress == Progress::Done);
        done.filter(|it| it.removes.iter().any(|it| it == path)).map(|it| it.at).max()
    }

    /// Writes down that a step is about to be sent, and returns its idempotency token.
    pub fn begin(&mut self, proposal: &Proposal, new_token: String, now: Timestamp) -> String {
        let Proposal { key, step } = proposal;
        let earlier = self.attempts.remove(key);
        let unanswered = earlier.as_ref().filter(|earlier| match &earlier.progress {
            Progress::Failed(fault) => fault.kind.is_transient(),
            progress => progress.is_in_doubt(),
        });
        let token = unanswered.map_or(new_token, |earlier| earlier.token.clone());
        let (lasting, locks): (Vec<_>, _) =
            step.locks.iter().cloned().partition(|lock| *lock == Lock::Upgrade);
        let removed = step.changes.iter().filter(|change| change.to.is_null());
        self.held.extend(lasting);
        let attempt = Attempt {
            verb: step.verb,
            what: step.what.clone(),
            token: token.clone(),
            progress: Progress::Started,
            at: now,
            failures: earlier.as_ref().map_or(0, |earlier| earlier.failures),
            successes: earlier.as_ref().map_or(0, |earlier| earlier.successes),
            locks,
            removes: removed.map(|change| change.path.clone()).collect(),
        };
        self.attempts.insert(key.clone(), attempt);
        token
    }

    /// Writes down the cloud's answer to a step, or the end of its operation.
    pub fn conclude(&mut self, key: &str, answer: Result<Receipt, Fault>, now: Timestamp) {
        let Some(attempt) = self.attempts.get_mut(key) else { return };
        let sent_at = std::mem::replace(&mut attempt.at, now);
        if let Ok(Receipt::Claimed(incarnation)) = &answer {
            self.incarnation = Some(incarnation.clone());
        }
        attempt.progress = match answer {
            Ok(Receipt::Running(operation)) => Progress::Running(operation),
            Ok(Receipt::Done | Receipt::Claimed(_)) => {
                (attempt.successes, attempt.failures) = (attempt.successes + 1, 0);
                self.set.retain(|path| !attempt.removes.contains(path));
                Progress::Done
            }
            Err(fault) => {
                attempt.failures += 1;
                Progress::Failed(fault)
            }
        };
        let in_doubt = attempt.progress.is_in_doubt();
        let running = matches!(attempt.progress, Progress::Running(_));
        if !in_doubt && !running {
            attempt.locks.clear();
        }
        if in_doubt && attempt.verb == Verb::Create {
            self.unanswered_at = Some(sent_at);
        }
        let done = attempt.progress == Progress::Done;
        match attempt.verb {
            Verb::Create | Verb::Adopt if done || running || in_doubt => {
                self.claimed_at = Some(now)
            }
            Verb::Delete | Verb::Replace if done => self.claimed_at = None,
            _ => {}
        }
    }

    /// Takes over a stored record: whoever began a step will not hear its answer.
    pub fn resume(&mut self, now: Timestamp) {
        let started = self.attempts.iter().filter(|(_, it)| it.progress == Progress::Started);
        for key in started.map(|(key, _)| key.clone()).collect::<Vec<_>>() {
            let message = "Kedge was stopped before the answer came";
            self.conclude(&key, Err(Fault::new(FaultKind::Unanswered, "", message)), now);
        }
    }
}
