//! The profile, as a row.

use std::path::Path;

use rusqlite::types::Type;
use rusqlite::{Connection, params};

use super::OpenError;
use crate::{Instance, Profile, SandboxScope};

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

pub(super) fn read(db: &Connection) -> rusqlite::Result<Profile> {
    let query = "SELECT instance, sandbox_account, sandbox_region FROM store";
    let (instance, account, region): (String, Option<String>, Option<String>) =
        db.query_row(query, [], |row| row.try_into())?;
    let invalid = |error| rusqlite::Error::FromSqlConversionFailure(0, Type::Text, Box::new(error));
    Ok(Profile {
        instance: instance.parse().map_err(invalid)?,
        sandbox: account.zip(region).map(|(account, region)| SandboxScope { account, region }),
    })
}

/// `seed` sets this store's UIDs apart from any other's.
pub(super) fn write(
    db: &Connection,
    instance: &str,
    sandbox: Option<&SandboxScope>,
    seed: i64,
) -> rusqlite::Result<()> {
    let (account, region) = sandbox.map(|scope| (&scope.account, &scope.region)).unzip();
    db.execute(
        "INSERT INTO store (id, instance, sandbox_account, sandbox_region, seed)
         VALUES (1, ?, ?, ?, ?)",
        params![instance, account, region, seed],
    )?;
    Ok(())
}
