//! The embedded store: one SQLite file, which any number of processes may use at once.

mod database;
mod error;
mod files;
mod fork;
mod format;
mod head;
mod ledger;
mod lock;
mod merge;
mod movable;
mod objects;
mod profile;
mod rows;
mod seal;
mod watch;
mod witness;

use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
pub use error::OpenError;
use futures::stream::BoxStream;
use jiff::Timestamp;
use kedge_api::{GroupKind, Object, ObjectKey};
pub use lock::EngineLock;
use rusqlite::Connection;

use self::database::{Access, Database};
use self::error::Failure;
use self::head::Head;
use self::ledger::Ledger;
use self::objects::Objects;
use self::witness::Witness;
use crate::{Change, Error, Mode, Profile, Store};

/// Tells the time that goes into creation and deletion timestamps.
pub type Now = Arc<dyn Fn() -> Timestamp + Send + Sync>;

/// A [`Store`] in a SQLite database. Clones share one connection.
#[derive(Clone)]
pub struct SqliteStore {
    database: Arc<Database>,
    now: Now,
}

impl SqliteStore {
    /// Opens the store in a folder, creating it or bringing its format up to date.
    ///
    /// A new store takes the profile for good, and an existing one must already have it.
    pub fn open(folder: &Path, profile: &Profile) -> Result<Self, OpenError> {
        let (connection, ledger, stored) = files::open(folder, Some(profile), format::MIGRATIONS)?;
        stored.check_instance(folder, &profile.instance)?;
        stored.check_sandbox(folder, profile.sandbox.is_some())?;
        Ok(Self::new(connection, ledger, Some(folder)))
    }

    /// Opens the store in a folder for reading and dry runs; `None` if there is none yet.
    /// The folder is left as it was found.
    pub fn open_read_only(folder: &Path) -> Result<Option<(Self, Profile)>, OpenError> {
        let opened = files::open_read_only(folder, format::MIGRATIONS)?;
        Ok(opened.map(|(connection, ledger, stored)| {
            (Self::new(connection, ledger, Some(folder)), stored)
        }))
    }

    /// Brings the format of an existing store up to date, whatever its profile.
    pub fn upgrade(folder: &Path) -> Result<(), OpenError> {
        files::open(folder, None, format::MIGRATIONS).map(drop)
    }

    /// Whether a folder holds a store, usable or not.
    pub fn exists(folder: &Path) -> bool {
        let path = folder.join(files::DATABASE);
        path.exists() || Witness::read(&path).is_ok_and(|it| it.has_seen_a_commit())
    }

    /// An empty store that lives as long as its clones.
    ///
    /// It uses no thread, timer or entropy, so the same calls at the same times give the same
    /// objects. Stores made at different times give different UIDs.
    ///
    /// # Panics
    ///
    /// If there is no memory for an empty database.
    pub fn in_memory(instance: &str, now: Now) -> Self {
        let seed = now().as_nanosecond() as i64;
        let create = || -> Result<Self, Failure> {
            let connection = Connection::open_in_memory()?;
            format::migrate(&connection, format::MIGRATIONS, 0)?;
            Head::create(&connection, instance, None, seed)?;
            let ledger = Ledger::audit(&connection, |_| Ok(()))?;
            Ok(Self::new(connection, ledger, None))
        };
        create().expect("an empty database in memory needs nothing but memory").with_clock(now)
    }

    /// Takes timestamps from another clock than the wall's.
    pub fn with_clock(self, now: Now) -> Self {
        Self { now, ..self }
    }

    fn new(connection: Connection, ledger: Ledger, folder: Option<&Path>) -> Self {
        let database = Database::new(connection, ledger, folder.map(|it| it.join(files::DATABASE)));
        Self { database: Arc::new(database), now: Arc::new(Timestamp::now) }
    }

    /// Runs `work` in one transaction; on disk, away from the runtime's threads.
    async fn transact<T: Send + 'static>(
        &self,
        access: Access,
        work: impl FnOnce(&mut Objects) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Error> {
        let Self { database, now } = self.clone();
        let run = move || database.transact(access, now(), work);
        match self.database.is_on_disk() {
            false => run(),
            true => tokio::task::spawn_blocking(run)
                .await
                .map_err(|error| Error::Unavailable(format!("the store gave up: {error}")))?,
        }
    }

    /// Waits for a fault of the disk or the file that `counts`.
    async fn trouble(&self, counts: fn(&OpenError) -> bool) -> Error {
        let mut troubles = self.database.trouble.subscribe();
        loop {
            if let Some(trouble) = troubles.borrow_and_update().as_ref().filter(|it| counts(it)) {
                return Error::Unavailable(trouble.to_string());
            }
            // The sender lives in `self`, so this cannot fail.
            troubles.changed().await.ok();
        }
    }
}

#[async_trait]
impl Store for SqliteStore {
    fn instance(&self) -> &str {
        &self.database.instance
    }

    async fn get(&self, key: &ObjectKey) -> Result<Option<Object>, Error> {
        let key = key.clone();
        self.transact(Access::Read, move |objects| objects.rows.object(&key)).await
    }

    async fn list(&self) -> Result<Vec<Object>, Error> {
        self.transact(Access::Read, |objects| Ok(objects.rows.all(|it| it)?.0)).await
    }

    async fn select(
        &self,
        kind: GroupKind,
        namespace: &str,
        (label, value): (&str, &str),
    ) -> Result<Vec<Object>, Error> {
        let place = kind.key(namespace, "");
        let mut objects = self.transact(Access::Read, move |it| it.rows.beside(&place)).await?;
        objects.retain(|it| it.metadata.labels.get(label).is_some_and(|has| has == value));
        Ok(objects)
    }

    fn watch(&self) -> BoxStream<'static, Change> {
        watch::follow(self.clone())
    }

    /// Applying an object that is being deleted takes the deletion back.
    async fn apply(&self, manifests: &[Object], mode: Mode) -> Result<Vec<Object>, Error> {
        let manifests = manifests.to_vec();
        let access = if mode == Mode::Write { Access::Write } else { Access::Read };
        self.transact(access, move |objects| objects.apply(manifests, mode)).await
    }

    async fn create(&self, object: &Object) -> Result<Object, Error> {
        let object = object.clone();
        self.transact(Access::Write, |objects| objects.create(object)).await
    }

    async fn update(&self, object: &Object) -> Result<Option<Object>, Error> {
        let object = object.clone();
        self.transact(Access::Write, |objects| objects.update(object)).await
    }

    async fn update_status(&self, object: &Object) -> Result<Object, Error> {
        let object = object.clone();
        self.transact(Access::Write, move |objects| objects.update_status(&object)).await
    }

    async fn delete(&self, keys: &[ObjectKey]) -> Result<(), Error> {
        let keys = keys.to_vec();
        let each = move |objects: &mut Objects| keys.iter().try_for_each(|key| objects.delete(key));
        self.transact(Access::Write, each).await
    }

    async fn damaged(&self) -> Error {
        self.trouble(|it| matches!(it, OpenError::Damaged { .. })).await
    }

    async fn failed(&self) -> Error {
        self.trouble(|_| true).await
    }
}
