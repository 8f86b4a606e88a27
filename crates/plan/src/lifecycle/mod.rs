//! The life that every resource shares: found, owned, created, kept in line, and let go.

mod attempts;
mod converge;
mod ownership;
mod release;
mod renewal;
mod retire;

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

pub(crate) use attempts::Proposal;
pub use attempts::backoff;
pub(crate) use renewal::Renewed;

use crate::model::Entry;
use crate::record::Memory;
use crate::{Cause, Code, Dynamic, Pending, Planner, Resource, ResourceId, Step, View};

/// How long a read may lag behind a write. IAM usually needs a few seconds.
pub(crate) const SETTLING: SignedDuration = SignedDuration::from_secs(20);

/// How much older than the wish to act an observation may be, and still be acted on.
pub(crate) const FRESH: SignedDuration = SignedDuration::from_secs(5);

/// What the lifecycle plans from.
pub(crate) struct Scene<'a> {
    pub view: &'a View<'a>,
    pub id: &'a ResourceId,
    pub entry: &'a Entry,
}

/// What is kept between passes, but is not worth a write: a restart reads everything anew.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    /// When the claim was first declared, or last changed.
    pub edited_at: Timestamp,
    /// When one of our steps last ended.
    pub acted_at: Option<Timestamp>,
    /// When our steps took fields away, until no read can lag behind that.
    pub removed_at: BTreeMap<String, Timestamp>,
    /// Since when steps have been ready but for a fresh look.
    pub confirming_since: Option<Timestamp>,
    /// Since when the resource has seemed to be needed by one that was retained.
    pub kept_since: Option<Timestamp>,
    /// How the latest renewal ended, until its effect shows.
    pub renewed: Option<Renewed>,
}

/// Where a claim's resource stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Tenure {
    /// It may or may not exist.
    #[default]
    Unknown,
    /// It does not exist.
    Absent,
    /// It exists, and is not this claim's.
    Foreign,
    /// It exists, and is this claim's, or only read by it.
    Held,
    /// The claim is done with it: it is gone, retained, or was never ours.
    Released,
}

/// What one pass decided.
#[derive(Clone, Debug, Default)]
pub(crate) struct Verdict {
    pub tenure: Tenure,
    pub paused: bool,
    /// The steps that may run now.
    pub steps: Vec<Proposal>,
    /// The renewal that is due.
    pub renewal: Option<Step<Dynamic>>,
    pub waits: Vec<Cause>,
    pub warnings: Vec<String>,
    pub wake: Option<Timestamp>,
    pub memory: Memory,
    pub scratch: Scratch,
}

/// The wait of a paused resource that has nothing to change.
pub(crate) fn idle_pause() -> Cause {
    Code::Paused.because("paused")
}

/// Plans one claim.
pub(crate) fn plan<R: Resource>(Scene { view, id, entry }: Scene) -> Verdict {
    let mut cx = Planner::<R> {
        id,
        view,
        owner: &entry.owner,
        terms: &entry.terms,
        memory: Memory::clone(&entry.memory),
        scratch: entry.scratch.clone(),
        steps: Vec::new(),
        renewal: None,
        waits: Vec::new(),
        warnings: Vec::new(),
        wake: None,
    };
    let mut tenure = Tenure::Unknown;
    let outcome = if entry.terms.releasing {
        cx.give_up(&entry.claim.want, &mut tenure)
    } else if entry.deleting && entry.terms.is_last_task {
        cx.see_through(&entry.claim, &mut tenure)
    } else if entry.is_leaving() {
        cx.retire(&entry.claim.want, entry.deleting, &mut tenure)
    } else {
        cx.converge(&entry.claim, &mut tenure)
    };
    cx.or_wait(outcome);

    let paused = cx.is_paused();
    let steps = if let Some(held_back) = cx.held_back(paused, &mut tenure) {
        cx.waits.insert(0, held_back);
        cx.scratch.confirming_since = None;
        Vec::new()
    } else {
        cx.admit_steps()
    };
    if let Some(acted_at) = cx.scratch.acted_at.filter(|_| tenure != Tenure::Released) {
        // What was read since may have lagged, even if it was all that we hoped for.
        cx.wake_at(acted_at + SETTLING);
    }
    let Planner { memory, scratch, waits, warnings, wake, renewal, .. } = cx;
    let renewal = renewal.map(|step| step.map(Dynamic::new));
    Verdict { tenure, paused, steps, renewal, waits, warnings, wake, memory, scratch }
}

impl<'a, R: Resource> Planner<'a, R> {
    /// The resource, as read since the last edit and the last step.
    pub(crate) fn look(&mut self) -> Pending<Option<&'a R>> {
        self.follow_operations();
        if R::SHORT_LIVED {
            self.view.press_for(self.id);
        }
        let observed = self.view.observe::<R>(self.id).known()?;
        observed.into_iter().for_each(|it| self.keep_fresh(it));
        let since = self.scratch.edited_at.max(self.scratch.acted_at.unwrap_or(Timestamp::MIN));
        self.view.refresh([self.id], since)?;
        if observed.is_none() {
            R::confirm_absence(self)?;
        }
        if observed.is_some_and(R::is_forming) {
            return Err(Code::Creating.because(format!("{} is being created", self.id)));
        }
        Ok(observed)
    }

    /// Waits until a read can no longer lag behind something done at this time.
    fn settle(&mut self, since: Timestamp, message: impl FnOnce() -> String) -> Pending<()> {
        let settled = since + SETTLING;
        if self.view.now() < settled && !self.view.is_prediction() {
            self.wake_at(settled);
            return Err(Code::Settling.because(message()));
        }
        self.view.refresh([self.id], settled)
    }

    /// After a create or an adoption, answered or not, "absent" and "untagged" prove nothing.
    pub(crate) fn settle_claim(&mut self) -> Pending<()> {
        let id = self.id;
        if self.memory.is_creating() && !self.view.is_prediction() {
            return Err(Code::Creating.because(format!("{id} is being created")));
        }
        let claimed_at = self.memory.claimed_at;
        claimed_at.map_or(Ok(()), |at| self.settle(at, || format!("waiting for {id} to show")))
    }

    pub(crate) fn has_settled_since_acting(&self) -> bool {
        self.scratch.acted_at.is_none_or(|at| self.view.seen_since(self.id, at + SETTLING))
    }

    fn propose(&mut self, verb: crate::Verb, step: Step<R::Action>) {
        self.step(Step { verb, ..step });
    }

    fn is_paused(&self) -> bool {
        let parent = self.id.parent().and_then(|parent| self.view.declared(parent));
        self.terms.paused || parent.is_some_and(|parent| parent.terms().paused)
    }

    /// Why nothing may be done, whatever was proposed.
    fn held_back(&self, paused: bool, tenure: &mut Tenure) -> Option<Cause> {
        let next = match self.steps.first() {
            Some(step) => Some(format!("would {}", step.what)),
            None => (*tenure == Tenure::Released).then(|| "would let the object go".into()),
        };
        let cause = match next {
            Some(next) if paused => Code::Paused.because(format!("paused; {next}")),
            None if paused => idle_pause(),
            Some(next) if self.view.model.settings.observe_only => Code::ObserveOnly.because(next),
            _ => return None,
        };
        if *tenure == Tenure::Released {
            *tenure = Tenure::Unknown;
        }
        Some(cause)
    }
}
