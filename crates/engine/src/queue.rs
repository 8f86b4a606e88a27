//! A line in which nobody stands twice.

use std::collections::{BTreeSet, VecDeque};

use kedge_api::ObjectKey;

/// Objects, first come, first served.
#[derive(Default)]
pub(crate) struct Queue {
    order: VecDeque<ObjectKey>,
    members: BTreeSet<ObjectKey>,
}

impl Queue {
    pub fn push(&mut self, key: ObjectKey) {
        if self.members.insert(key.clone()) {
            self.order.push_back(key);
        }
    }

    pub fn pop(&mut self) -> Option<ObjectKey> {
        let key = self.order.pop_front()?;
        self.members.remove(&key);
        Some(key)
    }
}

impl Extend<ObjectKey> for Queue {
    fn extend<T: IntoIterator<Item = ObjectKey>>(&mut self, keys: T) {
        keys.into_iter().for_each(|key| self.push(key));
    }
}
