//! One copy of each value, however many hold it.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use serde::{Serialize, Serializer};

/// So that threads seldom wait for each other.
const SHARDS: usize = 16;

/// Each value with its hash, which is still needed once the value is gone.
type Shard<T> = HashTable<(u64, Weak<T>)>;

/// Gives equal values the same allocation. A fleet names each resource, and writes each policy,
/// many times over. Nothing but memory tells a shared value from a fresh one.
pub struct Pool<T>([Mutex<Shard<T>>; SHARDS]);

impl<T> Pool<T> {
    /// An empty pool.
    pub const fn empty() -> Self {
        Self([const { Mutex::new(HashTable::new()) }; SHARDS])
    }

    /// The copy that somebody still holds, or else this one.
    pub fn share(&self, value: T) -> Arc<T>
    where
        T: Hash + Eq,
    {
        self.find_or_make(hash(&value), value, T::eq, |value| value)
    }

    /// The name that is made of these parts. It is only made if nobody holds it yet.
    /// All names of a type must come from one pool, and from parts of one shape.
    pub fn intern<Parts: Hash>(
        &self,
        parts: Parts,
        is_made_of: impl Fn(&T, &Parts) -> bool,
        make: impl FnOnce(Parts) -> T,
    ) -> Interned<T> {
        Interned(self.find_or_make(hash(&parts), parts, is_made_of, make))
    }

    fn find_or_make<Parts>(
        &self,
        hash: u64,
        parts: Parts,
        is_made_of: impl Fn(&T, &Parts) -> bool,
        make: impl FnOnce(Parts) -> T,
    ) -> Arc<T> {
        let shard = &self.0[usize::from(hash.to_le_bytes()[4]) % SHARDS];
        let mut known = shard.lock().unwrap_or_else(PoisonError::into_inner);
        let alike = known.iter_hash(hash).filter(|(other, _)| *other == hash);
        if let Some(held) = alike.filter_map(|it| it.1.upgrade()).find(|it| is_made_of(it, &parts))
        {
            return held;
        }
        // Before the table would grow, it forgets what nobody holds.
        if known.len() == known.capacity() {
            known.retain(|(_, it)| it.strong_count() > 0);
            let room = known.len() / 4;
            known.reserve(room, |(hash, _)| *hash);
        }
        let value = Arc::new(make(parts));
        let entry = (hash, Arc::downgrade(&value));
        // A name that is made and dropped over and over keeps to one place.
        match known.find_mut(hash, |(other, it)| *other == hash && it.strong_count() == 0) {
            Some(dropped) => *dropped = entry,
            None => drop(known.insert_unique(hash, entry, |(hash, _)| *hash)),
        }
        value
    }
}

fn hash(value: &impl Hash) -> u64 {
    static STATE: LazyLock<RandomState> = LazyLock::new(RandomState::default);
    STATE.hash_one(value)
}

/// The only copy of a name. So its address does for comparing and hashing it.
pub struct Interned<T>(Arc<T>);

impl<T> Clone for Interned<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Interned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> PartialEq for Interned<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Interned<T> {}

impl<T> Hash for Interned<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

/// By value, so that it is the same in every run.
impl<T: Ord> Ord for Interned<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other { Ordering::Equal } else { self.0.cmp(&other.0) }
    }
}

impl<T: Ord> PartialOrd for Interned<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: fmt::Debug> fmt::Debug for Interned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: Serialize> Serialize for Interned<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places<T>(pool: &Pool<T>) -> usize {
        pool.0.iter().map(|shard| shard.lock().unwrap().len()).sum()
    }

    #[test]
    fn equal_values_are_one_and_dropped_ones_are_forgotten() {
        let pool = Pool::empty();
        assert!((0..100).all(|_| *pool.share(0) == 0));
        assert_eq!(places(&pool), 1);
        let held = pool.share(0);
        assert!((1..10_000).all(|number| *pool.share(number) == number));
        assert!(Arc::ptr_eq(&held, &pool.share(0)));
        assert!(places(&pool) < 500);
    }

    #[test]
    fn names_of_the_same_hash_stay_apart_and_each_stays_one() {
        let pool = Pool::empty();
        let name = |number: u8| Interned(pool.find_or_make(7, number, u8::eq, |it| it));
        let names = Vec::from_iter((0..50).map(name));
        assert!(names.is_sorted() && names[0] != names[1]);
        assert_eq!(names, Vec::from_iter((0..50).map(name)));
    }
}
