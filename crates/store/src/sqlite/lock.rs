//! One engine at a time.

use std::fs::{File, TryLockError};
use std::path::Path;

use super::{OpenError, files};

const FILE: &str = "engine.lock";

/// The right to run the engine on a store, until it is dropped or the process ends in any way.
#[derive(Debug)]
pub struct EngineLock {
    _file: File,
}

impl EngineLock {
    /// Takes the lock of the store in `folder`; `None` if another engine has it.
    pub fn try_acquire(folder: &Path) -> Result<Option<Self>, OpenError> {
        files::create_folder(folder).map_err(|error| OpenError::io(folder, error))?;
        // The file is never removed: two processes could then each lock a different one.
        let path = folder.join(FILE);
        let failed = |error| OpenError::io(&path, error);
        let file = files::private_file().create(true).open(&path).map_err(failed)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(failed(error)),
        }
    }

    /// Whether an engine has the lock. Asking creates nothing, but holds a free lock for an instant.
    pub fn is_held(folder: &Path) -> bool {
        let attempt = File::open(folder.join(FILE)).map(|file| file.try_lock_shared());
        matches!(attempt, Ok(Err(TryLockError::WouldBlock)))
    }
}
