//! The embedded store as one end of a move.

use async_trait::async_trait;
use kedge_api::{Object, ObjectKey};

use super::error::Failure;
use super::{Access, SqliteStore};
use crate::moving::{Movable, Papers};
use crate::{Error, Profile, Standing, Store};

#[async_trait]
impl Movable for SqliteStore {
    async fn papers(&self) -> Result<Papers, Error> {
        self.transact(Access::Read, |objects| {
            let head = objects.rows.head();
            let standing = head.standing.as_deref().map(serde_json::from_str).transpose();
            let damaged = |_| Failure::Damage("its note of a move cannot be read".into());
            let standing = standing.map_err(damaged)?.unwrap_or_default();
            Ok(Papers { id: format!("{:016x}", head.seed), profile: head.profile()?, standing })
        })
        .await
    }

    async fn mark(&self, profile: &Profile, standing: &Standing) -> Result<(), Error> {
        let Profile { instance, sandbox } = profile.clone();
        let (account, region) = sandbox.map(|scope| (scope.account, scope.region)).unzip();
        let note = (*standing != Standing::Active).then(|| serde_json::json!(standing).to_string());
        self.transact(Access::Write, move |objects| {
            let head = objects.rows.head();
            (head.instance, head.standing) = (instance.as_str().into(), note);
            (head.sandbox_account, head.sandbox_region) = (account, region);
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
