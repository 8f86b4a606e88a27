//! Finding out which account the credentials lead to, and noticing when that changes.

use jiff::{SignedDuration, Timestamp};
use kedge_plan::{Fault, Scope, backoff};

use super::{Engine, Event};
use crate::calls;

/// A hiccup at start-up does not make a whole fleet unready.
pub(super) const TOLERATED_FAULTS: u32 = 4;

/// How long the start on a large fleet waits to know the account.
const PATIENCE: SignedDuration = SignedDuration::from_secs(3);

impl Engine {
    /// Begins with the first object that is on AWS. Until then no credentials are looked for.
    pub(super) fn identify(&mut self, now: Timestamp) {
        if self.identifying_since.is_none() && self.catalog.has_changed(kedge_dialects::is_on_aws) {
            self.identifying_since = Some(now);
            self.identify_at(now, 0);
        }
    }

    /// Until when a large fleet is left as it was listed. Every object is lowered again once the
    /// account is known, and that takes longer than to ask.
    pub(super) fn awaits_home(&self, now: Timestamp) -> Option<Timestamp> {
        let until = self.identifying_since? + PATIENCE;
        (now < until && self.catalog.is_first_round() && self.catalog.home().is_err())
            .then_some(until)
    }

    fn identify_at(&mut self, time: Timestamp, failures: u32) {
        let cloud = self.cloud.clone();
        self.spawn_at(time, async move {
            Event::Identified { scope: calls::identify(&cloud).await, failures }
        });
    }

    pub(super) fn identified(
        &mut self,
        scope: Result<Scope, Fault>,
        failures: u32,
        now: Timestamp,
    ) {
        let fault = match scope {
            Ok(scope) => {
                self.catalog.set_home(Ok(scope));
                return self.identify_at(now + self.options.settings.resync, 0);
            }
            Err(fault) => fault,
        };
        let failures = failures + 1;
        tracing::warn!(failures, "{}", fault.message);
        // Once the account is known, each object's own reads say what is wrong.
        let is_tolerated = fault.kind.is_transient() && failures <= TOLERATED_FAULTS;
        if self.catalog.home().is_err() && !is_tolerated {
            self.catalog.set_home(Err(fault.kind.code().because(fault.message)));
        }
        self.identify_at(now + backoff(SignedDuration::from_secs(1), failures), failures);
    }
}
