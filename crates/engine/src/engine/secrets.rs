//! Following the Secrets that lowering needs, such as a vCenter's password, where the store's watch
//! leaves them out. Watching every Secret of a cluster would take far more rights and memory.

use jiff::{SignedDuration, Timestamp};
use kedge_api::{Object, ObjectKey};
use kedge_store::Error;

use super::{Engine, Event};

/// How soon a new password is picked up.
const INTERVAL: SignedDuration = SignedDuration::from_secs(30);

/// What the store said of a Secret.
pub(super) struct Fetched {
    key: ObjectKey,
    answer: Result<Option<Object>, Error>,
}

impl Engine {
    pub(super) fn fetch_at(&mut self, key: ObjectKey, time: Timestamp) {
        let store = self.store.clone();
        self.spawn_at(time, async move {
            let answer = store.get(&key).await;
            Event::Fetched(Box::new(Fetched { key, answer }))
        });
    }

    pub(super) fn fetched(&mut self, Fetched { key, answer }: Fetched, now: Timestamp) {
        if !self.catalog.needs_secret(&key) {
            return;
        }
        match answer {
            Ok(secret) => self.catalog.set_secret(key.clone(), secret),
            Err(error) => tracing::warn!(object = %key, %error, "cannot read it"),
        }
        self.fetch_at(key, now + INTERVAL);
    }
}
