//! How often each fault has struck: not how often it was armed.

use std::collections::BTreeMap;

use kedge_sandbox::Effect;

/// A fault that has had its effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strike {
    /// The engine died before it sent a write to the cloud.
    CrashBeforeCloudWrite,
    /// It died as the answer to one came.
    CrashAfterCloudWrite,
    /// It died before a write to the store.
    CrashBeforeStoreWrite,
    /// It died as the answer to one came.
    CrashAfterStoreWrite,
    /// The cloud took a write, and the answer was lost.
    LostReply,
    /// A call was throttled.
    Throttling,
    /// A call got a 5xx.
    ServerError,
    /// A read was answered from the past.
    StaleRead,
    /// The watch lost an event.
    MissedEvent,
    /// Somebody changed or removed what a manifest sets.
    Drift,
    /// An object was deleted and applied again, or somebody else took a resource's name.
    Recreation,
    /// A spec that cannot work was applied, and later a good one.
    BadSpec,
    /// The store was lost while the story went on.
    LostStore,
}

impl Strike {
    /// Each, with its name in a summary.
    pub const ALL: [(Self, &str); 13] = [
        (Self::CrashBeforeCloudWrite, "crash before a cloud write"),
        (Self::CrashAfterCloudWrite, "crash after a cloud write"),
        (Self::CrashBeforeStoreWrite, "crash before a store write"),
        (Self::CrashAfterStoreWrite, "crash after a store write"),
        (Self::LostReply, "lost reply to a write"),
        (Self::Throttling, "throttling"),
        (Self::ServerError, "5xx"),
        (Self::StaleRead, "stale read"),
        (Self::MissedEvent, "missed watch event"),
        (Self::Drift, "drift"),
        (Self::Recreation, "same-name re-creation"),
        (Self::BadSpec, "bad spec, then a good one"),
        (Self::LostStore, "lost store"),
    ];

    /// What an effect on one of the engine's calls counts as.
    pub(crate) fn of(effect: &Effect, is_write: bool) -> Option<Self> {
        match effect {
            Effect::LoseReply if is_write => Some(Self::LostReply),
            Effect::Throttle | Effect::TooManyRequests => Some(Self::Throttling),
            Effect::ErrorBefore | Effect::ErrorAfter => Some(Self::ServerError),
            Effect::StaleRead => Some(Self::StaleRead),
            _ => None,
        }
    }
}

/// The number of strikes of each sort.
#[derive(Clone, Debug, Default)]
pub struct Tally(BTreeMap<Strike, usize>);

impl Tally {
    /// How often this one has struck.
    pub fn count(&self, strike: Strike) -> usize {
        self.0.get(&strike).copied().unwrap_or(0)
    }

    /// Adds those of another.
    pub fn add(&mut self, other: &Self) {
        other.0.iter().for_each(|(strike, count)| *self.0.entry(*strike).or_default() += count);
    }
}

impl Extend<Strike> for Tally {
    fn extend<I: IntoIterator<Item = Strike>>(&mut self, strikes: I) {
        strikes.into_iter().for_each(|strike| *self.0.entry(strike).or_default() += 1);
    }
}
