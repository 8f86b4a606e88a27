//! The one row that describes the whole store.

use rusqlite::{Connection, params};
use serde::Serialize;

use super::error::Failure;
use super::seal;
use crate::{Profile, SandboxScope};

/// The row of the table `store`. Its digest is that of its JSON, so the fields are part of the
/// format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct Head {
    pub instance: String,
    pub sandbox_account: Option<String>,
    pub sandbox_region: Option<String>,
    pub standing: Option<String>,
    /// Sets this store, and its UIDs, apart from any other.
    pub seed: i64,
    pub revision: i64,
    pub object_total: i64,
    pub manifest_total: i64,
    pub commits: i64,
}

impl Head {
    /// Writes the row of an empty store.
    pub fn create(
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
        seal::all(db)
    }

    pub fn read(db: &Connection) -> Result<Self, Failure> {
        match Self::unchecked(db)? {
            (head, digest) if head.digest() == digest => Ok(head),
            _ => Err(Failure::Damage("its name or its totals are not as they were written".into())),
        }
    }

    /// With the digest that is stored.
    pub fn unchecked(db: &Connection) -> rusqlite::Result<(Self, i64)> {
        let mut statement = db.prepare_cached(
            "SELECT instance, sandbox_account, sandbox_region, standing, seed, revision,
                    object_total, manifest_total, commits, digest FROM store",
        )?;
        statement.query_row([], |row| {
            let (instance, sandbox_account, sandbox_region, standing, seed, revision) =
                row.try_into()?;
            let head = Self {
                instance,
                sandbox_account,
                sandbox_region,
                standing,
                seed,
                revision,
                object_total: row.get(6)?,
                manifest_total: row.get(7)?,
                commits: row.get(8)?,
            };
            Ok((head, row.get(9)?))
        })
    }

    pub fn write(&self, db: &Connection) -> rusqlite::Result<()> {
        let mut statement = db.prepare_cached(
            "UPDATE store SET instance = ?, sandbox_account = ?, sandbox_region = ?, standing = ?,
                 revision = ?, object_total = ?, manifest_total = ?, commits = ?, digest = ?",
        )?;
        statement.execute(params![
            self.instance,
            self.sandbox_account,
            self.sandbox_region,
            self.standing,
            self.revision,
            self.object_total,
            self.manifest_total,
            self.commits,
            self.digest(),
        ])?;
        Ok(())
    }

    pub fn profile(&self) -> Result<Profile, Failure> {
        let invalid = |_| Failure::Damage("its instance name is invalid".into());
        let scope = self.sandbox_account.clone().zip(self.sandbox_region.clone());
        Ok(Profile {
            instance: self.instance.parse().map_err(invalid)?,
            sandbox: scope.map(|(account, region)| SandboxScope { account, region }),
        })
    }

    fn digest(&self) -> i64 {
        seal::digest(serde_json::to_vec(self))
    }
}
