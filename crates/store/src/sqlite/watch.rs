//! Follows the store's revision.

use std::time::Duration;

use futures::StreamExt;
use futures::stream::{self, BoxStream};
use tokio::sync::watch::Receiver;

use super::{Access, Medium, SqliteStore};
use crate::Change;

/// How soon another process's write is seen. A look that finds nothing reads one row.
const POLL: Duration = Duration::from_millis(100);

pub(super) fn follow(store: SqliteStore) -> BoxStream<'static, Change> {
    let written = store.database.written.subscribe();
    let watcher = Watcher { store, written, seen: None };
    let batches = stream::unfold(watcher, async |mut watcher| {
        Some((stream::iter(watcher.next_batch().await), watcher))
    });
    batches.flatten().boxed()
}

struct Watcher {
    store: SqliteStore,
    written: Receiver<()>,
    seen: Option<i64>,
}

impl Watcher {
    async fn next_batch(&mut self) -> Vec<Change> {
        let mut reported = None;
        loop {
            self.written.mark_unchanged();
            let seen = self.seen;
            match self.store.transact(Access::Read, move |objects| objects.rows.since(seen)).await {
                Ok((changes, revision)) => {
                    self.seen = Some(revision);
                    if !changes.is_empty() {
                        return changes;
                    }
                }
                Err(error) if reported.as_ref() == Some(&error) => {}
                Err(error) => {
                    tracing::warn!(%error, "cannot watch the store");
                    reported = Some(error);
                }
            }
            // The sender lives in `self.store`, so `changed` cannot fail.
            match self.store.database.medium {
                Medium::Memory => drop(self.written.changed().await),
                Medium::Disk => drop(tokio::time::timeout(POLL, self.written.changed()).await),
            }
        }
    }
}
