//! Which objects may [rest](kedge_plan::Model::let_rest) after the engine has started.

use std::collections::BTreeSet;

use kedge_api::summary::{State, Summary};
use kedge_api::{Object, ObjectKey, kinds};

/// The start lasts from the first list of the store to the second, which is one resync interval.
pub(super) enum Start {
    /// Objects are to rest if the first list has more than so many.
    Awaited(usize),
    UnderWay {
        /// The objects that were not ready, or have been edited since. Neither they nor those
        /// that are lowered from them rest.
        stirring: BTreeSet<ObjectKey>,
        is_first_round: bool,
    },
    Ending,
    Over,
}

impl Start {
    /// Says that a list of this many objects follows.
    pub fn list(&mut self, size: usize) {
        *self = match *self {
            Self::Awaited(small) if size > small => {
                Self::UnderWay { stirring: BTreeSet::new(), is_first_round: true }
            }
            Self::Awaited(_) | Self::Over => Self::Over,
            Self::UnderWay { .. } | Self::Ending => Self::Ending,
        };
    }

    /// Says that an object's manifest has been seen for the first time, or has changed.
    pub fn note(&mut self, key: &ObjectKey, is_new: bool, object: Option<&Object>) {
        if let Self::UnderWay { stirring, is_first_round } = self
            && !(*is_first_round && is_new && object.is_some_and(needs_nothing))
        {
            stirring.insert(key.clone());
        }
    }

    /// Says that an object only seemed new, since no list shows it.
    pub fn excuse(&mut self, key: &ObjectKey) {
        if let Self::UnderWay { stirring, .. } = self {
            stirring.remove(key);
        }
    }

    pub fn stirs(&self, key: &ObjectKey) -> bool {
        matches!(self, Self::UnderWay { stirring, .. } if stirring.contains(key))
    }

    /// Whether the objects of the first list are being declared.
    pub fn is_first_round(&self) -> bool {
        matches!(self, Self::UnderWay { is_first_round: true, .. })
    }

    /// Ends a round of declarations, and says whether the start has ended with it.
    pub fn end_round(&mut self) -> bool {
        if let Self::UnderWay { is_first_round, .. } = self {
            *is_first_round = false;
        }
        let has_ended = matches!(self, Self::Ending);
        if has_ended {
            *self = Self::Over;
        }
        has_ended
    }
}

fn needs_nothing(object: &Object) -> bool {
    let is_ready = || Summary::current(object).is_some_and(|it| it.state == State::Ready);
    !object.is_deleting() && (!kinds::is_managed(object) || is_ready())
}
