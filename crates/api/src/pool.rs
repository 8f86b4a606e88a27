//! One copy of each value, however many hold it.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use foldhash::fast::FixedState;

/// So that threads seldom wait for each other.
const SHARDS: usize = 16;

/// Gives equal values the same allocation. A fleet names each resource, and writes each policy,
/// many times over. Nothing but memory tells a shared value from a fresh one.
pub struct Pool<T>([Mutex<HashMap<u64, Weak<T>, FixedState>>; SHARDS]);

impl<T: Hash + Eq> Pool<T> {
    /// An empty pool.
    pub const fn empty() -> Self {
        Self([const { Mutex::new(HashMap::with_hasher(FixedState::with_seed(0))) }; SHARDS])
    }

    /// The copy that somebody still holds, or else this one.
    pub fn share(&self, value: T) -> Arc<T> {
        let hash = FixedState::default().hash_one(&value);
        let shard = &self.0[usize::from(hash.to_le_bytes()[4]) % SHARDS];
        let mut known = shard.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(held) = known.get(&hash).and_then(Weak::upgrade).filter(|it| **it == value) {
            return held;
        }
        // Before the table would grow, it forgets what nobody holds.
        if known.len() == known.capacity() {
            known.retain(|_, it| it.strong_count() > 0);
            let room = known.len() / 4;
            known.reserve(room);
        }
        let value = Arc::new(value);
        known.insert(hash, Arc::downgrade(&value));
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_values_are_one_and_dropped_ones_are_forgotten() {
        let pool = Pool::empty();
        let held = pool.share(0);
        assert!((1..10_000).all(|number| *pool.share(number) == number));
        assert!(Arc::ptr_eq(&held, &pool.share(0)));
        assert!(pool.0.iter().map(|shard| shard.lock().unwrap().len()).sum::<usize>() < 500);
    }
}
