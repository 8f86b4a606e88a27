//! A sorted map with transactions and a short memory.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Bound;

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Listing;

/// How far behind an eventually consistent reader can be.
pub const MAX_LAG: SignedDuration = SignedDuration::from_secs(10);

/// Something that a [`Table`] can hold. A field added later needs `#[serde(default)]`, so that
/// saved worlds still load.
pub trait Row: Clone + Serialize + DeserializeOwned {
    /// How it appears in the inventory, if it is a resource that a client made.
    fn listing(&self) -> Option<Listing> {
        None
    }

    /// What the inventory calls it, if the end of its key is a generated ID.
    fn alias(&self) -> Option<String> {
        None
    }

    /// Whether it counts as having always been there, so that no stale read misses it.
    fn is_timeless(&self) -> bool {
        false
    }
}

/// Rows by key. The key of a resource is `account/region/name`, with its parent in the name.
#[derive(Clone)]
pub struct Table<T> {
    rows: BTreeMap<String, T>,
    /// What each key that the open transaction touched held before it.
    undo: BTreeMap<String, Option<T>>,
    /// What the commits of the last [`MAX_LAG`] replaced, oldest first.
    history: VecDeque<Replaced<T>>,
}

#[derive(Clone)]
struct Replaced<T> {
    at: Timestamp,
    key: String,
    row: Option<T>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { rows: BTreeMap::new(), undo: BTreeMap::new(), history: VecDeque::new() }
    }
}

impl<T: Row> Table<T> {
    pub fn get(&self, key: &str) -> Option<&T> {
        self.rows.get(key)
    }

    /// The row as someone who is [`MAX_LAG`] behind `now` sees it.
    pub fn get_lagging(&self, key: &str, now: Timestamp) -> Option<&T> {
        let unseen = |old: &&Replaced<T>| old.key == key && now.duration_since(old.at) < MAX_LAG;
        self.history.iter().find(unseen).map_or_else(|| self.get(key), |old| old.row.as_ref())
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut T> {
        self.touch(key);
        self.rows.get_mut(key)
    }

    pub fn insert(&mut self, key: String, row: T) {
        self.touch(&key);
        self.rows.insert(key, row);
    }

    pub fn remove(&mut self, key: &str) -> Option<T> {
        self.touch(key);
        self.rows.remove(key)
    }

    /// The keys that start with `prefix`, in order, with their rows.
    pub fn entries(&self, prefix: &str) -> impl Iterator<Item = (&String, &T)> + use<'_, T> {
        let rest = self.rows.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        let prefix = prefix.to_owned();
        rest.take_while(move |(key, _)| key.starts_with(&prefix))
    }

    /// The rows whose keys start with `prefix`, in order.
    pub fn under(&self, prefix: &str) -> impl Iterator<Item = &T> + use<'_, T> {
        self.entries(prefix).map(|(_, row)| row)
    }

    pub fn remove_under(&mut self, prefix: &str) {
        let keys: Vec<_> = self.entries(prefix).map(|(key, _)| key.clone()).collect();
        for key in keys {
            self.remove(&key);
        }
    }

    fn touch(&mut self, key: &str) {
        self.undo.entry(key.to_owned()).or_insert_with(|| self.rows.get(key).cloned());
    }
}

fn replace<T>(rows: &mut BTreeMap<String, T>, key: &str, row: Option<T>) -> Option<T> {
    match row {
        Some(row) => rows.insert(key.to_owned(), row),
        None => rows.remove(key),
    }
}

/// What can be done to a table without knowing what it holds.
pub trait AnyTable {
    /// The rows that the open transaction touched; null for those that it removed.
    fn changes(&self) -> serde_json::Result<Vec<(String, Value)>>;
    /// Every row.
    fn dump(&self) -> serde_json::Result<Vec<(String, Value)>>;
    /// Replays one item of `changes` or `dump`.
    fn load(&mut self, key: &str, row: Value) -> serde_json::Result<()>;
    fn commit(&mut self, at: Timestamp);
    fn roll_back(&mut self);
    /// Takes back the commits that are less than `lag` old, as part of the open transaction.
    fn rewind(&mut self, now: Timestamp, lag: SignedDuration);
    fn listings(&self) -> Vec<(&str, Listing)>;
    fn aliases(&self) -> Vec<(&str, String)>;
}

impl<T: Row> AnyTable for Table<T> {
    fn changes(&self) -> serde_json::Result<Vec<(String, Value)>> {
        let encode = |key: &String| Ok((key.clone(), serde_json::to_value(self.get(key))?));
        self.undo.keys().map(encode).collect()
    }

    fn dump(&self) -> serde_json::Result<Vec<(String, Value)>> {
        self.rows.iter().map(|(key, row)| Ok((key.clone(), serde_json::to_value(row)?))).collect()
    }

    fn load(&mut self, key: &str, row: Value) -> serde_json::Result<()> {
        replace(&mut self.rows, key, serde_json::from_value(row)?);
        Ok(())
    }

    fn commit(&mut self, at: Timestamp) {
        // Most tables see nothing of most calls.
        if self.undo.is_empty() {
            return;
        }
        let expired =
            self.history.iter().take_while(|old| at.duration_since(old.at) >= MAX_LAG).count();
        self.history.drain(..expired);
        let undo = std::mem::take(&mut self.undo);
        self.history.extend(undo.into_iter().map(|(key, row)| Replaced { at, key, row }));
    }

    fn roll_back(&mut self) {
        for (key, row) in std::mem::take(&mut self.undo) {
            replace(&mut self.rows, &key, row);
        }
    }

    fn rewind(&mut self, now: Timestamp, lag: SignedDuration) {
        for old in self.history.iter().rev().filter(|old| now.duration_since(old.at) < lag) {
            if old.row.is_none() && self.rows.get(&old.key).is_some_and(Row::is_timeless) {
                continue;
            }
            let newer = replace(&mut self.rows, &old.key, old.row.clone());
            self.undo.entry(old.key.clone()).or_insert(newer);
        }
    }

    fn listings(&self) -> Vec<(&str, Listing)> {
        self.rows.iter().filter_map(|(key, row)| Some((key.as_str(), row.listing()?))).collect()
    }

    fn aliases(&self) -> Vec<(&str, String)> {
        self.rows.iter().filter_map(|(key, row)| Some((key.as_str(), row.alias()?))).collect()
    }
}
