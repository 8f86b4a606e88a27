//! What a store's profile forbids.

use std::path::Path;

use super::OpenError;
use crate::{Instance, Profile};

impl Profile {
    /// Refuses to use the store in `folder` under another name.
    pub fn check_instance(&self, folder: &Path, wanted: &Instance) -> Result<(), OpenError> {
        if self.instance == *wanted {
            return Ok(());
        }
        let (stored, wanted) = (self.instance.clone(), wanted.clone());
        Err(OpenError::OtherInstance { folder: folder.into(), stored, wanted })
    }

    /// Refuses to mix a sandbox's state with a real cloud's.
    pub fn check_sandbox(&self, folder: &Path, wanted: bool) -> Result<(), OpenError> {
        match (self.sandbox.is_some(), wanted) {
            (false, true) => Err(OpenError::NotSandbox { folder: folder.into() }),
            (true, false) => Err(OpenError::Sandbox { folder: folder.into() }),
            _ => Ok(()),
        }
    }
}
