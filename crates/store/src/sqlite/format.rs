//! The tables, and the way from each older format to the present one.

use std::path::Path;

use rusqlite::Connection;

use super::error::Failure;
use super::{OpenError, seal};
use crate::Error;

/// `KEDG`, in the header field by which SQLite tells one program's files from another's.
const APPLICATION_ID: u32 = u32::from_be_bytes(*b"KEDG");

/// Entry `n` takes format `n` to `n + 1`. A released entry never changes.
pub(super) const MIGRATIONS: &[&str] = &[
    include_str!("migrations/1.sql"),
    include_str!("migrations/2.sql"),
    include_str!("migrations/3.sql"),
];

/// The first format with digests, which SQL cannot compute.
const SEALED: u32 = 3;

/// The format of a database, which is 0 if it is empty. Refuses all that `migrations` cannot use.
pub(super) fn of(db: &Connection, path: &Path, migrations: &[&str]) -> Result<u32, OpenError> {
    let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                 FROM pragma_application_id, pragma_user_version";
    let header: (i64, i64, i64) = db
        .query_row(query, [], |row| row.try_into())
        .map_err(|error| OpenError::sqlite(path, error))?;
    let supported = migrations.len() as u32;
    match header {
        (0, 0, 0) => Ok(0),
        (id, format @ 1.., _) if id == i64::from(APPLICATION_ID) => match format as u32 {
            found if found > supported => {
                Err(OpenError::Newer { path: path.into(), found, supported })
            }
            found => Ok(found),
        },
        _ => Err(OpenError::Foreign { path: path.into() }),
    }
}

/// Runs the migrations after format `from`, in the caller's transaction.
pub(super) fn migrate(db: &Connection, migrations: &[&str], from: u32) -> rusqlite::Result<()> {
    for (format, migration) in (1u32..).zip(migrations).skip(from as usize) {
        db.execute_batch(migration)?;
        if format == SEALED {
            seal::all(db)?;
        }
        db.pragma_update(None, "application_id", APPLICATION_ID)?;
        db.pragma_update(None, "user_version", format)?;
    }
    Ok(())
}

/// A newer release may migrate the file while this process has it open.
pub(super) fn check_unchanged(db: &Connection) -> Result<(), Failure> {
    let found: i64 = db.prepare_cached("PRAGMA user_version")?.query_row([], |row| row.get(0))?;
    if found == MIGRATIONS.len() as i64 {
        return Ok(());
    }
    if found < MIGRATIONS.len() as i64 {
        return Err(Failure::Damage(format!("it has gone back to format {found}")));
    }
    let why = format!("the store has changed to format {found}; upgrade Kedge");
    Err(Error::Unavailable(why).into())
}
