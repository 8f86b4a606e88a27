//! Things that fall due.

use std::collections::BTreeSet;
use std::hash::Hash;

use jiff::Timestamp;

use super::Table;

/// At most one time for each key.
#[derive(Clone)]
pub(crate) struct Agenda<K> {
    times: Table<K, Timestamp>,
    queue: BTreeSet<(Timestamp, K)>,
}

impl<K> Default for Agenda<K> {
    fn default() -> Self {
        Self { times: Table::default(), queue: BTreeSet::new() }
    }
}

impl<K: Clone + Ord + Hash> Agenda<K> {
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

    pub fn has(&self, key: &K) -> bool {
        self.times.contains_key(key)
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
