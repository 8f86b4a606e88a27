//! Keeping a credential from expiring, without a trace anywhere but in the credential.
//!
//! A renewal is safe to lose and to repeat. So it needs no record, no lock and no fresh look, and
//! nothing waits for it.

use jiff::{SignedDuration, Timestamp};

use super::backoff;
use crate::{Fault, Planner, Resource};

/// A credential that is short-lived from the start is not renewed without pause.
const SHORTEST_INTERVAL: SignedDuration = SignedDuration::from_secs(30);

/// With minutes to spare, a cure is still noticed in time.
const LONGEST_BACKOFF: SignedDuration = SignedDuration::from_secs(45);

/// One lost race or lost reply is not worth a status.
const TOLERATED_FAULTS: u32 = 1;

/// How the latest renewal ended.
#[derive(Clone, Debug)]
pub(crate) struct Renewed {
    pub at: Timestamp,
    /// The fault, and how many there were in a row.
    pub fault: Option<(Box<Fault>, u32)>,
}

impl<R: Resource> Planner<'_, R> {
    /// Has the resource renewed if it is time, and otherwise wakes up then.
    pub(super) fn keep_fresh(&mut self, observed: &R) {
        let renewal = observed.renewal(self).filter(|_| !self.terms.releasing);
        let Some((mut due, step)) = renewal else { return };
        let now = self.view.now();
        if self.view.is_prediction() || self.view.model.settings.observe_only || self.is_paused() {
            return;
        }
        self.scratch.renewed.take_if(|_| now < due);
        match self.scratch.renewed.clone() {
            Some(Renewed { at, fault: Some((fault, failures)) }) => {
                if failures > TOLERATED_FAULTS {
                    self.wait(fault.cause(&step.what));
                }
                due = at + backoff(SignedDuration::from_secs(1), failures).min(LONGEST_BACKOFF);
            }
            Some(Renewed { at, fault: None }) => due = at + SHORTEST_INTERVAL,
            None => {}
        }
        self.wake_at(due);
        self.renewal = (due <= now).then_some(step);
    }
}
