//! The choices that go into one manifest.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Map, Value, json};

/// Makes the choices for one draft of one object.
pub(super) struct Dice {
    /// The same in every draft of the object.
    lasting: StdRng,
    passing: StdRng,
    pub may_drop: bool,
}

impl Dice {
    pub fn new(object: u64, draft: u64, may_drop: bool) -> Self {
        let (lasting, passing) = (StdRng::seed_from_u64(object), StdRng::seed_from_u64(draft));
        Self { lasting, passing, may_drop }
    }

    /// Whether to do something, once and for all.
    pub fn always(&mut self) -> bool {
        self.lasting.random()
    }

    /// One of these, which may be another in the next draft.
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.passing.random_range(0..choices.len())].clone()
    }

    /// As [`pick`](Self::pick), for a value that Kedge removes when the spec drops it.
    pub fn maybe<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        Some(self.pick(choices)).filter(|_| !self.may_drop || self.passing.random_ratio(2, 3))
    }

    /// As [`pick`](Self::pick), for a key: to change it is to drop the last one.
    pub fn swap<T: Clone>(&mut self, choices: &[T]) -> T {
        let picked = self.pick(choices);
        if self.may_drop { picked } else { choices[0].clone() }
    }

    /// Tags or labels, as a map.
    pub fn map(&mut self) -> Map<String, Value> {
        let entry = |key: &str| Some((key.into(), self.maybe(&["red", "green"])?.into()));
        ["team", "tier"].into_iter().filter_map(entry).collect()
    }

    /// Tags, as IAM's kinds have them.
    pub fn tag_list(&mut self) -> Vec<Value> {
        self.map().into_iter().map(|(key, value)| json!({"key": key, "value": value})).collect()
    }
}
