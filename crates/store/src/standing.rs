//! Whether an engine may act on a store.

use serde::{Deserialize, Serialize};

/// Whether an engine may act on a store. Only a [move](crate::moving) changes it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Standing {
    /// It may.
    #[default]
    Active,
    /// Not yet: this store is taking the place of that one.
    FillingFrom(Peer),
    /// No longer: that store has taken the place of this one.
    MovedTo(Peer),
}

/// A store at one end of a move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Peer {
    /// Tells it from every other, by whichever path or address it is reached.
    pub id: String,
    /// Where people find it, such as `the store in /srv/kedge`.
    pub place: String,
}

impl Standing {
    /// Why no engine may act on the store at `place`, and what to do; `None` if one may.
    pub fn objection(&self, place: &str) -> Option<String> {
        match self {
            Self::Active => None,
            Self::FillingFrom(source) => Some(format!(
                "{place} is the target of an unfinished move from {}; run that `kedge move` again",
                source.place
            )),
            Self::MovedTo(target) => Some(format!(
                "{place} has moved to {}; use that store, and if the move was cut short, run that \
                 `kedge move` again",
                target.place
            )),
        }
    }
}
