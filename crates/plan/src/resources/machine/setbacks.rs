//! The back-off of replacements, so that a bad image does not burn money.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{Cause, Code};

/// The pause after the second failure in a row. The first may be chance, and costs no time.
const FIRST_PAUSE: SignedDuration = SignedDuration::from_mins(5);

/// With this pause, a group that cannot work runs one machine for a quarter of the time.
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_hours(1);

/// A machine that was made this long after the last failure was not its replacement, and one that
/// lasted this long did not fail for the same cause.
const UNRELATED: SignedDuration = SignedDuration::from_hours(2);

/// The rounds of machines that have failed in a row. It is kept in the record.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Setbacks {
    /// What they were made from. Anything else starts afresh.
    spec: String,
    rounds: u32,
    last_at: Option<Timestamp>,
    reason: String,
}

impl Setbacks {
    /// The key of the note that holds them.
    pub const NOTE: &str = "setbacks";

    /// The noted ones, if they are of machines that were made from `spec`.
    pub fn of(noted: Option<Self>, spec: &str) -> Self {
        noted.filter(|it| it.spec == spec).unwrap_or(Self { spec: spec.into(), ..Self::default() })
    }

    /// What is worth a note.
    pub fn to_note(&self) -> Option<&Self> {
        (self.rounds > 0).then_some(self)
    }

    /// Whether a machine was made after the last failure, and so tells whether its cause has gone.
    pub fn is_tested_by(&self, made_at: Timestamp) -> bool {
        self.last_at.is_none_or(|at| made_at > at)
    }

    /// Counts a failed machine. Those that were made together count once, however often they are
    /// given. `has_recovered` says that one which [tests](Self::is_tested_by) them is working.
    pub fn count(&mut self, made_at: Timestamp, reason: &str, has_recovered: bool, now: Timestamp) {
        if self.is_tested_by(made_at) {
            let is_replacement = self.last_at.is_some_and(|at| made_at < at + UNRELATED);
            let goes_on = is_replacement && !has_recovered && now < made_at + UNRELATED;
            self.rounds = if goes_on { self.rounds + 1 } else { 1 };
            // Creation times are in whole seconds, and a replacement may be made in this one.
            self.last_at = Some(made_at.max(now - SignedDuration::from_secs(1)));
        }
        self.reason = reason.into();
    }

    /// Starts afresh, as the cause has gone.
    pub fn forget(&mut self) {
        *self = Self::of(None, &self.spec);
    }

    /// How the latest round failed.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// When the next machine may be tried, alone; `None` if machines need not be tried first.
    pub fn next_trial(&self) -> Option<Timestamp> {
        let doublings = self.rounds.checked_sub(2)?.min(8);
        Some(self.last_at? + (FIRST_PAUSE * (1 << doublings)).min(LONGEST_PAUSE))
    }

    /// The wait of a group that holds machines back.
    pub fn cause(&self, now: Timestamp) -> Cause {
        let next = match self.next_trial().filter(|at| now < *at) {
            Some(at) => format!("the next is tried at {}", at.strftime("%H:%M UTC")),
            None => "one is being tried before the others".into(),
        };
        let Self { rounds, reason, .. } = self;
        Code::BackingOff
            .because(format!("machines failed {rounds} times in a row, so {next}: {reason}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn minute(number: i64) -> Timestamp {
        Timestamp::UNIX_EPOCH + SignedDuration::from_mins(number)
    }

    /// The pause in whole minutes, after a machine that was made and failed at these minutes.
    fn pause(setbacks: &mut Setbacks, made: i64, failed: i64, has_recovered: bool) -> Option<i64> {
        setbacks.count(minute(made), "it never joined", has_recovered, minute(failed));
        Some((setbacks.next_trial()?.duration_since(minute(failed)).as_secs() + 1) / 60)
    }

    #[test]
    fn the_pause_doubles_from_the_second_failure_up_to_an_hour() {
        let (mut setbacks, mut made) = (Setbacks::default(), 0);
        let pauses = [(); 8].map(|()| {
            let pause = pause(&mut setbacks, made, made + 20, false).unwrap_or(0);
            made += 20 + pause;
            pause
        });
        assert_eq!(pauses, [0, 5, 10, 20, 40, 60, 60, 60]);
    }

    #[test]
    fn machines_that_were_made_together_count_once() {
        let mut setbacks = Setbacks::default();
        assert_eq!([20, 21, 22].map(|failed| pause(&mut setbacks, 0, failed, false)), [None; 3]);
    }

    #[test]
    fn a_working_machine_a_long_peace_and_another_spec_each_start_afresh() {
        let mut twice = Setbacks::of(None, "a");
        pause(&mut twice, 0, 20, false);
        assert_eq!(pause(&mut twice, 20, 40, false), Some(5));
        assert_eq!(pause(&mut twice.clone(), 45, 65, true), None);
        assert_eq!(pause(&mut twice.clone(), 500, 520, false), None);
        // As a lone spot instance does, which is taken back every few days.
        assert_eq!(pause(&mut twice.clone(), 45, 5000, false), None);
        assert_eq!(Setbacks::of(Some(twice), "b").next_trial(), None);
    }
}
