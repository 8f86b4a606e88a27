//! The engine's connection to the store.

use std::sync::Arc;

use async_trait::async_trait;
use futures::stream::BoxStream;
use futures::{StreamExt, TryFutureExt};
use kedge_api::summary::{State, Summary};
use kedge_api::{GroupKind, Object, ObjectKey};
use kedge_sandbox::Sandbox;
use kedge_store::sqlite::SqliteStore;
use kedge_store::{Change, Error, Mode, Store};

use super::process::Process;
use super::tokens;
use super::wreck::Recorder;
use crate::Strike;

/// What goes wrong between the engine and its store. Chances are from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct StoreFaults {
    /// The chance that a write fails, and has no effect.
    pub lost_write: f64,
    /// The chance that a write takes effect, and seems to fail.
    pub lost_answer: f64,
    /// The chance that a watch event never arrives.
    pub lost_event: f64,
    /// No write arrives of the objects whose keys begin so, as in `Machine fleet/web`.
    pub unwatched: Option<&'static str>,
    /// Whether every write but that of a status is refused, as by an admission policy.
    pub refusing: bool,
}

pub(super) struct Connection {
    pub store: SqliteStore,
    pub process: Arc<Process>,
    pub sandbox: Sandbox,
}

impl Connection {
    async fn write<T>(
        &self,
        what: String,
        write: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        let process = &self.process;
        let faults = process.state().store_faults;
        let lost = || Error::Unavailable("the connection was lost".into());
        process.edge_of_write(Strike::CrashBeforeStoreWrite).await;
        tokio::time::sleep(process.latency() / 4).await;
        let result = if process.happens(faults.lost_write) { Err(lost()) } else { write.await };
        process.record(Recorder::written);
        let outcome = result.as_ref().map_or_else(|error| format!(": {error}"), |_| String::new());
        process.state().writes.push((process.clock.now(), format!("{what}{outcome}")));
        tokio::time::sleep(process.latency() / 4).await;
        process.edge_of_write(Strike::CrashAfterStoreWrite).await;
        if process.happens(faults.lost_answer) { Err(lost()) } else { result }
    }
}

#[async_trait]
impl Store for Connection {
    fn instance(&self) -> &str {
        self.store.instance()
    }

    async fn get(&self, key: &ObjectKey) -> Result<Option<Object>, Error> {
        self.store.get(key).await
    }

    async fn list(&self) -> Result<Vec<Object>, Error> {
        self.store.list().await
    }

    async fn select(
        &self,
        kind: GroupKind,
        namespace: &str,
        label: (&str, &str),
    ) -> Result<Vec<Object>, Error> {
        self.store.select(kind, namespace, label).await
    }

    fn watch(&self) -> BoxStream<'static, Change> {
        let process = self.process.clone();
        let deliver = move |change| {
            let StoreFaults { lost_event, unwatched, .. } = process.state().store_faults;
            let is_lost = match &change {
                Change::Reset(_) => false,
                Change::Put(it)
                    if unwatched.is_some_and(|of| it.key().to_string().starts_with(of)) =>
                {
                    true
                }
                _ => process.happens(lost_event),
            };
            process.state().tally.extend(is_lost.then_some(Strike::MissedEvent));
            let latency = process.latency() / 2;
            async move {
                tokio::time::sleep(latency).await;
                (!is_lost).then_some(change)
            }
        };
        self.store.watch().filter_map(deliver).boxed()
    }

    async fn apply(&self, manifests: &[Object], mode: Mode) -> Result<Vec<Object>, Error> {
        self.write("apply".into(), self.store.apply(manifests, mode)).await
    }

    async fn create(&self, object: &Object) -> Result<Object, Error> {
        let audit = |_: &Object| self.process.audit_creation(&object.key(), &self.sandbox);
        let create = self.store.create(object).inspect_ok(audit);
        self.write(format!("create {}", object.key()), create).await
    }

    async fn update(&self, object: &Object) -> Result<Option<Object>, Error> {
        let refusing = self.process.state().store_faults.refusing;
        let update = async {
            match refusing {
                true => {
                    Err(Error::Refused { key: object.key(), reason: "a policy forbids it".into() })
                }
                false => self.store.update(object).await,
            }
        };
        let (key, now, mut verb) = (object.key(), self.process.clock.now(), "update");
        if key.is(GroupKind::SECRET)
            && let Some(before) = self.store.get(&key).await?
        {
            if tokens::is_refused(&before, &self.sandbox) {
                self.process.state().expired.push((now, key.to_string()));
            }
            if tokens::is_renewal(&before, object, now) {
                verb = tokens::RENEWAL;
            }
        }
        let update = update.inspect_ok(|it| self.process.audit_write(&key, it.as_ref()));
        self.write(format!("{verb} {key}"), update).await
    }

    async fn update_status(&self, object: &Object) -> Result<Object, Error> {
        let summary = Summary::of(object);
        let what = format!("status of {} is {}", object.key(), super::gist(summary.as_ref()));
        let is_explained = |it: &Summary| {
            it.state == State::Ready || it.waits.iter().any(|wait| !wait.message.is_empty())
        };
        if !summary.as_ref().is_some_and(is_explained) || what.contains("[dependency-cycle") {
            self.process.state().unexplained.push(what.clone());
        }
        self.write(what, self.store.update_status(object)).await
    }

    async fn announce(&self, object: &Object, summary: &Summary) -> Result<(), Error> {
        let what = format!("event that {} is {}", object.key(), summary.state);
        self.process.state().writes.push((self.process.clock.now(), what));
        Ok(())
    }

    async fn delete(&self, keys: &[ObjectKey]) -> Result<(), Error> {
        let names: Vec<_> = keys.iter().map(ToString::to_string).collect();
        let delete = async {
            self.store.delete(keys).await?;
            for key in keys.iter().filter(|it| self.process.audits(it)) {
                self.process.audit_write(key, self.store.get(key).await?.as_ref());
            }
            Ok(())
        };
        self.write(format!("delete {}", names.join(", ")), delete).await
    }
}
