//! Why a store cannot be opened, or can no longer be used.

use std::path::{Path, PathBuf};

use rusqlite::{ErrorCode, ffi};

use crate::{Error, Instance};

const RESTORE: &str = "restore it from a backup, or apply the same manifests with a new --state and \
                       the same --instance";

/// Why a store cannot be opened. Each says what to do, and none has changed what is stored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OpenError {
    /// A later release wrote it.
    #[error(
        "the store {path} has format {found}, which is newer than this Kedge's {supported}; \
         upgrade Kedge, or if no newer one has used it, restore it from a backup"
    )]
    Newer {
        /// The database file.
        path: PathBuf,
        /// Its format.
        found: u32,
        /// The latest format that this release knows.
        supported: u32,
    },
    /// It needs a migration, which a read-only open cannot make.
    #[error(
        "the store {path} has an older format; run `kedge apply` or `kedge controller` once to \
         upgrade it"
    )]
    Older {
        /// The database file.
        path: PathBuf,
    },
    /// The file belongs to another program, or has lost its header.
    #[error("{path} is not a Kedge store, or is damaged; restore it or choose another --state")]
    Foreign {
        /// The file.
        path: PathBuf,
    },
    /// The file does not hold what was written to it.
    #[error("the store {path} is damaged ({detail}); {RESTORE}")]
    Damaged {
        /// The database file.
        path: PathBuf,
        /// What is wrong with it.
        detail: String,
    },
    /// It is sound, but older than it has been.
    #[error(
        "the store {path} has lost its latest writes ({lost}), as when {path}-wal is damaged or \
         gone; {RESTORE}. To go on from what is left, delete {path}-seen and apply your manifests \
         before a controller starts"
    )]
    Behind {
        /// The database file.
        path: PathBuf,
        /// How many transactions it lacks, at least.
        lost: i64,
    },
    /// The file is gone from a folder that had it.
    #[error("the store {path} is missing; {RESTORE}. To start afresh here, delete {path}-seen")]
    Missing {
        /// The database file.
        path: PathBuf,
    },
    /// There is no room for a write, or for the index that every reader needs.
    #[error("the disk of the store {path} is full; nothing is lost, but make room there")]
    Full {
        /// The database file.
        path: PathBuf,
    },
    /// It was first used under another instance name.
    #[error(
        "the store in {folder} is the instance {stored}, and cannot become {wanted}; leave out \
         --instance or choose another --state"
    )]
    OtherInstance {
        /// The store's folder.
        folder: PathBuf,
        /// Its name.
        stored: Instance,
        /// The name asked for.
        wanted: Instance,
    },
    /// A sandbox was asked for, and it manages a real cloud.
    #[error(
        "the store in {folder} manages a real cloud, and cannot be used with --sandbox; choose \
         another --state"
    )]
    NotSandbox {
        /// The store's folder.
        folder: PathBuf,
    },
    /// A real cloud was asked for, and it is a sandbox's.
    #[error(
        "the store in {folder} is a sandbox, and cannot manage a real cloud; choose another --state"
    )]
    Sandbox {
        /// The store's folder.
        folder: PathBuf,
    },
    /// The operating system or SQLite refused.
    #[error(
        "cannot use {path}: {reason}; see that you may write there, and that the disk has room"
    )]
    Inaccessible {
        /// The file or folder.
        path: PathBuf,
        /// Their words.
        reason: String,
    },
}

impl OpenError {
    pub(super) fn io(path: &Path, error: std::io::Error) -> Self {
        Self::Inaccessible { path: path.into(), reason: error.to_string() }
    }

    pub(super) fn sqlite(path: &Path, error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => Self::Foreign { path: path.into() },
            _ => Failure::Sqlite(error).at(path),
        }
    }
}

/// Why a transaction has failed.
#[derive(Debug)]
pub(super) enum Failure {
    /// Nothing is wrong with the file or its disk.
    Refusal(Error),
    /// What was read is not what was written.
    Damage(String),
    Sqlite(rusqlite::Error),
}

impl Failure {
    /// What it means for the store in this file.
    pub fn at(self, path: &Path) -> OpenError {
        let path = path.into();
        let error = match self {
            Self::Refusal(why) => return OpenError::Inaccessible { path, reason: why.to_string() },
            Self::Damage(detail) => return OpenError::Damaged { path, detail },
            Self::Sqlite(error) => error,
        };
        match error.sqlite_error().map(|it| (it.code, it.extended_code.get())) {
            Some((ErrorCode::DiskFull, _) | (_, ffi::SQLITE_IOERR_SHMSIZE)) => {
                OpenError::Full { path }
            }
            // `Unknown` is a missing table or column, and `None` a row of the wrong shape.
            Some((
                ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown,
                _,
            ))
            | Some((ErrorCode::ConstraintViolation, _) | (_, ffi::SQLITE_IOERR_SHORT_READ))
            | None => OpenError::Damaged { path, detail: error.to_string() },
            Some(_) => OpenError::Inaccessible { path, reason: error.to_string() },
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refusal(error)
    }
}

impl From<rusqlite::Error> for Failure {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy) => {
                Error::Unavailable("another process keeps the store locked".into()).into()
            }
            _ => Self::Sqlite(error),
        }
    }
}
