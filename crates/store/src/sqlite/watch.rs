//! Follows the store's revision.

use std::time::Duration;

use futures::StreamExt;
use futures::stream::{self, BoxStream};
use kedge_api::Packed;
use tokio::sync::watch::Receiver;

use super::error::Failure;
use super::ledger::{Entry, Ledger};
use super::rows::{Rows, decode};
use super::{Access, SqliteStore};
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
    /// What has been told so far. After an error, all is told again.
    seen: Option<Ledger>,
}

impl Watcher {
    async fn next_batch(&mut self) -> Vec<Change> {
        let mut reported = None;
        loop {
            self.written.mark_unchanged();
            let seen = self.seen.take();
            match self.store.transact(Access::Read, |it| since(&mut it.rows, seen)).await {
                Ok((changes, ledger)) => {
                    self.seen = Some(ledger);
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
            match self.store.database.is_on_disk() {
                false => drop(self.written.changed().await),
                true => drop(tokio::time::timeout(POLL, self.written.changed()).await),
            }
        }
    }
}

/// What happened after `seen`, in order, and the ledger that it leads to.
fn since(rows: &mut Rows, seen: Option<Ledger>) -> Result<(Vec<Change>, Ledger), Failure> {
    if let Some(mut ledger) = seen
        && let Some(entries) = ledger.follow(rows.db, rows.head())?
    {
        let change = |entry| match entry {
            Entry::Put(row) => decode(&row.key, &row.object).map(|it| Change::Put(it.into())),
            Entry::Removed(key) => Ok(Change::Removed(key)),
        };
        return Ok((entries.into_iter().map(change).collect::<Result<_, _>>()?, ledger));
    }
    let (objects, ledger) = rows.all(|it| Packed::from(&it))?;
    Ok((vec![Change::Reset(objects)], ledger))
}
