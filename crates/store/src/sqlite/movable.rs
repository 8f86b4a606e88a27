//! The embedded store as one end of a move.

use async_trait::async_trait;
use kedge_api::{Object, ObjectKey};
use rusqlite::params;

use super::{Access, SqliteStore, profile};
use crate::moving::{Movable, Papers};
use crate::{Error, Profile, Standing, Store};

#[async_trait]
impl Movable for SqliteStore {
    async fn papers(&self) -> Result<Papers, Error> {
        self.transact(Access::Read, |objects| {
            let (db, query) = (objects.rows.0, "SELECT seed, standing FROM store");
            let (seed, standing): (i64, Option<String>) =
                db.query_row(query, [], |row| row.try_into())?;
            let standing = standing.as_deref().map(serde_json::from_str).transpose();
            let damaged = |_| Error::Unavailable("the store's note of a move is damaged".into());
            let standing = standing.map_err(damaged)?.unwrap_or_default();
            Ok(Papers { id: format!("{seed:016x}"), profile: profile::read(db)?, standing })
        })
        .await
    }

    async fn mark(&self, profile: &Profile, standing: &Standing) -> Result<(), Error> {
        let Profile { instance, sandbox } = profile.clone();
        let (account, region) = sandbox.map(|scope| (scope.account, scope.region)).unzip();
        let note = (*standing != Standing::Active).then(|| serde_json::json!(standing).to_string());
        self.transact(Access::Write, move |objects| {
            objects.rows.0.execute(
                "UPDATE store
                 SET instance = ?, sandbox_account = ?, sandbox_region = ?, standing = ?",
                params![instance.as_str(), account, region, note],
            )?;
            Ok(())
        })
        .await
    }

    fn is_shared(&self) -> bool {
        false
    }

    async fn belongings(&self) -> Result<Vec<Object>, Error> {
        self.list().await
    }

    async fn last_applied(&self, key: &ObjectKey) -> Result<Option<Object>, Error> {
        let key = key.clone();
        self.transact(Access::Read, move |objects| objects.rows.manifest(&key)).await
    }
}
