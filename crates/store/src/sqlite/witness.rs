//! A small file that says how far the database has come.
//!
//! SQLite takes an emptied file for a new database, and a lost or damaged write-ahead log for
//! transactions that never happened. What is left is sound, but older: a deleted cluster would be
//! made again. Only something outside the database can tell.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::head::Head;
use super::{OpenError, files, seal};

/// The file beside a database, as it was before that was read. It is never ahead of the database.
pub(super) struct Witness {
    database: PathBuf,
    /// Empty from before the database is made until it is set up.
    content: Option<Vec<u8>>,
}

impl Witness {
    pub fn read(database: &Path) -> Result<Self, OpenError> {
        let content = match fs::read(path(database)) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(read.map_err(|error| OpenError::io(&path(database), error))?),
        };
        Ok(Self { database: database.into(), content })
    }

    /// Says that a database is about to be made.
    pub fn announce(database: &Path) -> io::Result<()> {
        files::private_file().create(true).open(path(database)).map(drop)
    }

    /// Notes a commit that is on disk. A note that is lost only leaves the witness behind, so it is
    /// not synced and cannot fail. Being written in place, it needs no room.
    pub fn note(database: &Path, head: &Head) {
        let file = files::private_file().create(true).open(path(database));
        file.and_then(|mut it| it.write_all(line(head.seed, head.commits).as_bytes())).ok();
    }

    pub fn has_seen_a_commit(&self) -> bool {
        self.content.as_ref().is_some_and(|it| !it.is_empty())
    }

    /// Whether a database that holds nothing is one that is being made.
    pub fn expects_nothing(&self) -> bool {
        self.content.as_ref().is_some_and(Vec::is_empty)
    }

    /// Refuses a database that has come less far. A note that is damaged, or is about another
    /// store, proves nothing.
    pub fn check(&self, head: &Head) -> Result<(), OpenError> {
        let text = String::from_utf8_lossy(self.content.as_deref().unwrap_or_default());
        let commits = text.split(' ').next().and_then(|it| it.parse().ok());
        match commits.filter(|it| *it > head.commits && text.starts_with(&line(head.seed, *it))) {
            Some(commits) => {
                Err(OpenError::Behind { path: self.database.clone(), lost: commits - head.commits })
            }
            None => Ok(()),
        }
    }
}

fn path(database: &Path) -> PathBuf {
    database.with_extension("db-seen")
}

/// Every line has the same length.
fn line(seed: i64, commits: i64) -> String {
    format!("{commits:019} {:016x}\n", seal::digest([seed, commits].map(i64::to_be_bytes)))
}
