//! One connection, and what it does when the disk or the file fails.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use rusqlite::{Connection, Transaction, TransactionBehavior};
use tokio::sync::watch::Sender;

use super::error::Failure;
use super::files::{self, Identities};
use super::ledger::Ledger;
use super::objects::Objects;
use super::rows::Rows;
use super::witness::Witness;
use super::{OpenError, format};
use crate::Error;

pub(super) struct Database {
    session: Mutex<(Connection, Ledger)>,
    /// `None` in memory.
    file: Option<(PathBuf, Identities)>,
    pub instance: String,
    /// Wakes this process's watchers.
    pub written: Sender<()>,
    /// The latest fault of the disk or the file. Damage stays, and fails every transaction.
    pub trouble: Sender<Option<OpenError>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
}

impl Database {
    pub fn new(connection: Connection, ledger: Ledger, path: Option<PathBuf>) -> Self {
        Self {
            instance: ledger.head.instance.clone(),
            session: Mutex::new((connection, ledger)),
            file: path.map(|path| (path.clone(), Identities::of(&path))),
            written: Sender::new(()),
            trouble: Sender::new(None),
        }
    }

    pub fn is_on_disk(&self) -> bool {
        self.file.is_some()
    }

    pub fn session(&self) -> MutexGuard<'_, (Connection, Ledger)> {
        // A panic rolls back its transaction and its entries, so the session is still sound.
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn transact<T>(
        &self,
        access: Access,
        now: Timestamp,
        work: impl FnOnce(&mut Objects) -> Result<T, Failure>,
    ) -> Result<T, Error> {
        let mut session = self.session();
        if let Some(damage @ OpenError::Damaged { .. }) = &*self.trouble.borrow() {
            return Err(Error::Unavailable(damage.to_string()));
        }
        let (db, ledger) = &mut *session;
        let attempt = || {
            if let Some((path, identities)) = &self.file {
                identities.check(db, path)?;
            }
            // SQLite fails a reader that turns writer after another's commit, rather than queue it.
            let behavior = match access {
                Access::Read => TransactionBehavior::Deferred,
                Access::Write => TransactionBehavior::Immediate,
            };
            let transaction = Transaction::new_unchecked(db, behavior)?;
            if self.is_on_disk() {
                format::check_unchanged(&transaction)?;
            }
            let mut objects = Objects::new(Rows::begin(&transaction, ledger)?, now);
            let result = work(&mut objects)?;
            if let Some(head) = objects.rows.commit()? {
                self.file.iter().for_each(|(path, _)| Witness::note(path, &head));
                self.written.send_replace(());
            }
            Ok(result)
        };
        attempt().map_err(|failure| self.report(db, failure))
    }

    fn report(&self, db: &Connection, failure: Failure) -> Error {
        if let Failure::Refusal(error) = failure {
            return error;
        }
        let path = self.file.as_ref().map_or(Path::new("in memory"), |(path, _)| path);
        let trouble = failure.at(path);
        if matches!(trouble, OpenError::Damaged { .. }) {
            files::keep_log(db, true).ok();
        }
        let error = Error::Unavailable(trouble.to_string());
        self.trouble.send_replace(Some(trouble));
        error
    }
}
