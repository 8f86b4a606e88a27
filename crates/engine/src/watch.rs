//! The store's changes, from a watch that is replaced at an interval.
//!
//! A new watch begins with a full list, which makes up for any event that was lost. Listing a large
//! fleet takes seconds, so the old watch goes on until the new one has spoken.

use futures::StreamExt;
use futures::stream::{self, BoxStream, Fuse};
use kedge_store::{Change, Store};

/// How many changes are taken in before planning again.
const BURST: usize = 1024;

type Changes = Fuse<BoxStream<'static, Vec<Change>>>;

pub(crate) struct Watch {
    current: Changes,
    /// The one that is still listing.
    coming: Option<Changes>,
}

impl Watch {
    pub fn none() -> Self {
        Self { current: stream::empty().boxed().fuse(), coming: None }
    }

    pub fn renew(&mut self, store: &dyn Store) {
        self.coming = Some(store.watch().ready_chunks(BURST).boxed().fuse());
    }

    pub fn is_listing(&self) -> bool {
        self.coming.is_some()
    }

    /// Nothing is lost if this is dropped before it ends. `None` says that the store has gone.
    pub async fn next(&mut self) -> Option<Vec<Change>> {
        let Some(coming) = &mut self.coming else { return self.current.next().await };
        tokio::select! {
            biased;
            Some(changes) = self.current.next() => Some(changes),
            Some(changes) = coming.next() => {
                self.current = self.coming.take()?;
                Some(changes)
            }
            else => None,
        }
    }
}
