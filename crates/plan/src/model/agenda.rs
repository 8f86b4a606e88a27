//! Things that fall due.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

/// At most one time for each key.
#[derive(Clone)]
pub(crate) struct Agenda<K> {
    times: BTreeMap<K, Timestamp>,
    queue: BTreeSet<(Timestamp, K)>,
}

impl<K> Default for Agenda<K> {
    fn default() -> Self {
        Self { times: BTreeMap::new(), queue: BTreeSet::new() }
    }
}

impl<K: Clone + Ord> Agenda<K> {
    pub fn set(&mut self, key: &K, time: Option<Timestamp>) {
        if self.times.get(key) == time.as_ref() {
            return;
        }
        if let Some(before) = self.times.remove(key) {
            self.queue.remove(&(before, key.clone()));
        }
        if let Some(time) = time {
            self.times.insert(key.clone(), time);
            self.queue.insert((time, key.clone()));
        }
    }

    pub fn next(&self) -> Option<Timestamp> {
        self.queue.first().map(|(time, _)| *time)
    }

    pub fn pop_due(&mut self, now: Timestamp) -> Option<K> {
        self.next().filter(|time| *time <= now)?;
        let (_, key) = self.queue.pop_first()?;
        self.times.remove(&key);
        Some(key)
    }
}
