//! The store's folder and its database file.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io::{self, ErrorKind};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use super::error::Failure;
use super::head::Head;
use super::ledger::Ledger;
use super::witness::Witness;
use super::{OpenError, Profile, format};

pub(super) const DATABASE: &str = "kedge.db";
const LOG: &str = "kedge.db-wal";

/// How long to wait for another process's transaction. The longest is the apply of a whole fleet.
const PATIENCE: Duration = Duration::from_secs(30);

/// A connection, and what it has found in the database.
type Opened = (Connection, Ledger, Profile);

/// Runs the migrations that the store lacks. An empty one takes the profile `first`.
pub(super) fn open(
    folder: &Path,
    first: Option<&Profile>,
    migrations: &[&str],
) -> Result<Opened, OpenError> {
    create_folder(folder).map_err(|error| OpenError::io(folder, error))?;
    let path = folder.join(DATABASE);
    if !exists(&path)? {
        create(&path).map_err(|error| OpenError::io(&path, error))?;
    }
    let failed = |error| OpenError::sqlite(&path, error);
    let (mut db, witness, _) = inspect(&path, migrations)?;
    check_integrity(&db, &path)?;
    make_durable(&db).map_err(failed)?;

    let setup = db.transaction_with_behavior(TransactionBehavior::Immediate).map_err(failed)?;
    // Read again, since another process may have been setting it up too.
    let found = format::of(&setup, &path, migrations)?;
    format::migrate(&setup, migrations, found).map_err(failed)?;
    if let Some(first) = first.filter(|_| found == 0) {
        let seed = uuid::Uuid::new_v4().as_u64_pair().0 as i64;
        Head::create(&setup, first.instance.as_str(), first.sandbox.as_ref(), seed)
            .map_err(failed)?;
    }
    let (ledger, stored) = audit(&setup, &path, &witness)?;
    setup.commit().map_err(failed)?;
    Witness::note(&path, &ledger.head);
    keep_log(&db, false).map_err(failed)?;
    Ok((db, ledger, stored))
}

pub(super) fn open_read_only(
    folder: &Path,
    migrations: &[&str],
) -> Result<Option<Opened>, OpenError> {
    let path = folder.join(DATABASE);
    if !exists(&path)? {
        return Ok(None);
    }
    let failed = |error| OpenError::sqlite(&path, error);
    let (mut db, witness, found) = inspect(&path, migrations)?;
    db.pragma_update(None, "query_only", true).map_err(failed)?;
    match found as usize {
        0 => return Ok(None),
        found if found < migrations.len() => return Err(OpenError::Older { path }),
        _ => check_integrity(&db, &path)?,
    }
    let (ledger, stored) = audit(&*db.transaction().map_err(failed)?, &path, &witness)?;
    Ok(Some((db, ledger, stored)))
}

/// Whether there is a database. It is an error if there was one.
fn exists(path: &Path) -> Result<bool, OpenError> {
    let has_existed = Witness::read(path)?.has_seen_a_commit();
    match path.try_exists().map_err(|error| OpenError::io(path, error))? {
        false if has_existed => Err(OpenError::Missing { path: path.into() }),
        exists => Ok(exists),
    }
}

fn create(path: &Path) -> io::Result<()> {
    Witness::announce(path)?;
    // SQLite gives its log and index the mode of this file. An existing one must not be opened
    // here: closing it would drop the locks that SQLite holds on it for this process.
    match private_file().create_new(true).open(path) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

/// Connects, and gives the format. Closing the connection leaves the folder as it was.
fn inspect(path: &Path, migrations: &[&str]) -> Result<(Connection, Witness, u32), OpenError> {
    let (witness, failed) = (Witness::read(path)?, |error| OpenError::sqlite(path, error));
    let check_holds = |something: bool| match something || witness.expects_nothing() {
        true => Ok(()),
        false => Err(Failure::Damage("it is empty".into()).at(path)),
    };
    // SQLite would delete the log of an empty file.
    check_holds(fs::metadata(path).map_err(|error| OpenError::io(path, error))?.len() > 1)?;
    // Any reader needs the log and its index. A connection opened read-only would create them and
    // be unable to remove them; this one removes them unless they were there before.
    let has_log = path.with_file_name(LOG).exists();
    let db = connect(path).map_err(failed)?;
    keep_log(&db, has_log).map_err(failed)?;
    let found = format::of(&db, path, migrations)?;
    check_holds(found > 0)?;
    Ok((db, witness, found))
}

fn audit(db: &Connection, path: &Path, witness: &Witness) -> Result<(Ledger, Profile), OpenError> {
    let ledger = Ledger::audit(db, |_| Ok(())).map_err(|failure| failure.at(path))?;
    witness.check(&ledger.head)?;
    let profile = ledger.head.profile().map_err(|failure| failure.at(path))?;
    Ok((ledger, profile))
}

/// Whether the log stays when this connection is the last to close, or goes into the database.
pub(super) fn keep_log(db: &Connection, keep: bool) -> rusqlite::Result<()> {
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keep).map(drop)
}

/// Which files an open database and its log are. SQLite would go on writing to deleted ones.
pub(super) struct Identities([Option<u64>; 2]);

impl Identities {
    pub fn of(path: &Path) -> Self {
        Self([path, &path.with_file_name(LOG)].map(|it| identity(it).ok()))
    }

    pub fn check(&self, db: &Connection, path: &Path) -> Result<(), Failure> {
        for (name, was) in [DATABASE, LOG].into_iter().zip(self.0) {
            let fate = match was.map(|was| identity(&path.with_file_name(name)).map(|it| it == was))
            {
                Some(Ok(false)) => "replaced",
                Some(Err(error)) if error.kind() == ErrorKind::NotFound => "deleted",
                _ => continue,
            };
            if (name, fate) == (LOG, "deleted") {
                // What it held can still be read here, and nowhere else.
                db.execute_batch("PRAGMA wal_checkpoint").ok();
            }
            return Err(Failure::Damage(format!("{name} was {fate} while in use")));
        }
        Ok(())
    }
}

#[cfg(unix)]
fn identity(path: &Path) -> io::Result<u64> {
    fs::metadata(path).map(|it| it.ino())
}

/// Windows lets nobody delete or replace a file that SQLite has open.
#[cfg(not(unix))]
fn identity(_: &Path) -> io::Result<u64> {
    Ok(0)
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    // SQLite reads a relative path that starts with `file:` as a URI.
    let path = Path::new(".").join(path);
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let db = Connection::open_with_flags(path, flags)?;
    db.busy_timeout(PATIENCE)?;
    Ok(db)
}

fn check_integrity(db: &Connection, path: &Path) -> Result<(), OpenError> {
    let verdict: String = db
        .query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))
        .map_err(|error| OpenError::sqlite(path, error))?;
    match verdict.lines().last().unwrap_or_default() {
        "ok" => Ok(()),
        detail => Err(OpenError::Damaged { path: path.into(), detail: detail.into() }),
    }
}

/// A record must be on disk before the cloud call that it announces, hence `FULL`. Deleted
/// Secrets are overwritten.
fn make_durable(db: &Connection) -> rusqlite::Result<()> {
    let started = Instant::now();
    // SQLite does not wait for other processes when it changes the journal mode.
    while let Err(error) = db.pragma_update(None, "journal_mode", "WAL") {
        let busy = error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy);
        if !busy || started.elapsed() > PATIENCE {
            return Err(error);
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    db.execute_batch("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
}

/// A folder that already holds something is the user's, and keeps its mode.
pub(super) fn create_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder.recursive(true).create(folder)?;
    #[cfg(unix)]
    if fs::read_dir(folder)?.next().is_none() {
        // A mounted volume may belong to someone else. The files in it are private all the same.
        fs::set_permissions(folder, fs::Permissions::from_mode(0o700)).ok();
    }
    Ok(())
}

pub(super) fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    options.mode(0o600);
    options.write(true);
    options
}

#[cfg(test)]
mod tests {
    use super::format::MIGRATIONS;
    use super::*;

    const ADD_NOTE: &str = "ALTER TABLE store ADD note TEXT; UPDATE store SET note = instance";

    fn open_after(folder: &Path, further: &[&str]) -> Result<Connection, OpenError> {
        let profile = Profile { instance: "test".parse().unwrap(), sandbox: None };
        Ok(open(folder, Some(&profile), &[MIGRATIONS, further].concat())?.0)
    }

    fn note(db: &Connection) -> rusqlite::Result<String> {
        db.query_row("SELECT note FROM store", [], |row| row.get(0))
    }

    #[test]
    fn a_migration_runs_once_over_what_is_stored_and_shuts_out_older_releases() {
        let folder = tempfile::tempdir().unwrap();
        open_after(folder.path(), &[]).unwrap();
        for _ in 0..2 {
            assert_eq!(note(&open_after(folder.path(), &[ADD_NOTE]).unwrap()).unwrap(), "test");
        }
        assert!(matches!(open_after(folder.path(), &[]), Err(OpenError::Newer { .. })));
    }

    #[test]
    fn an_older_store_can_be_read_once_it_is_upgraded_which_needs_no_profile() {
        let (folder, later) = (tempfile::tempdir().unwrap(), [MIGRATIONS, &[ADD_NOTE]].concat());
        open_after(folder.path(), &[]).unwrap();
        assert!(matches!(open_read_only(folder.path(), &later), Err(OpenError::Older { .. })));
        open(folder.path(), None, &later).unwrap();
        let (db, ..) = open_read_only(folder.path(), &later).unwrap().unwrap();
        assert_eq!(note(&db).unwrap(), "test");
    }

    #[test]
    fn a_failed_migration_takes_back_those_before_it() {
        let folder = tempfile::tempdir().unwrap();
        open_after(folder.path(), &[]).unwrap();
        assert!(open_after(folder.path(), &[ADD_NOTE, "DROP TABLE missing"]).is_err());
        assert!(note(&open_after(folder.path(), &[]).unwrap()).is_err());
    }

    #[test]
    fn every_commit_is_synced_to_a_write_ahead_log() {
        let folder = tempfile::tempdir().unwrap();
        let db = open_after(folder.path(), &[]).unwrap();
        let query = "SELECT * FROM pragma_journal_mode, pragma_synchronous";
        let modes: (String, i64) = db.query_row(query, [], |row| row.try_into()).unwrap();
        assert_eq!(modes, ("wal".into(), 2));
    }
}
