//! Why a store cannot be opened.

use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

use crate::{Error, Instance};

/// Why a store cannot be opened. Each says what to do, and none has changed what is stored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OpenError {
    /// A later release wrote it.
    #[error(
        "the store {path} has format {found}, which is newer than this Kedge's {supported}; \
         upgrade Kedge"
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
    /// SQLite finds the file inconsistent.
    #[error(
        "the store {path} is damaged ({detail}); restore it from a backup, or apply the same \
         manifests with a new --state and the same --instance"
    )]
    Damaged {
        /// The database file.
        path: PathBuf,
        /// What is wrong with it.
        detail: String,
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
    #[error("cannot open {path}: {reason}")]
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
        let (path, words) = (path.into(), error.to_string());
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => Self::Foreign { path },
            // The last two are a missing table or column, and a row of the wrong shape.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) | None => {
                Self::Damaged { path, detail: words }
            }
            Some(_) => Self::Inaccessible { path, reason: words },
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Unavailable(format!("the store cannot be used: {error}"))
    }
}
