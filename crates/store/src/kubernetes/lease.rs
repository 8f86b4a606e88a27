//! The Lease that makes one process a store's only engine.
//!
//! No two machines' clocks are compared. The holder counts its term from just before it sent its
//! last renewal, and a candidate counts the longer [`DURATION`] from just after it first saw that.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use k8s_openapi::api::coordination::v1::{Lease as Record, LeaseSpec};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::MicroTime;
use k8s_openapi::jiff::Timestamp;
use kube::api::{Api, ObjectMeta, PostParams};
use tokio::task::JoinSet;
use tokio::time::Instant;

/// The Lease's name, in the system namespace.
pub const NAME: &str = "kedge";

/// How long a Lease must have stood unchanged before another process takes it.
const DURATION: Duration = Duration::from_secs(15);

/// How long a renewal lets its holder act. The rest of [`DURATION`] is for calls on their way.
const TERM: Duration = Duration::from_secs(10);

const RENEW_EVERY: Duration = Duration::from_secs(2);

/// Short enough for a second try within one term.
const DEADLINE: Duration = Duration::from_secs(4);

/// Why the Lease could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot use the Lease {NAME}: {0}")]
pub struct LeaseError(String);

/// One process's standing towards the Lease.
pub struct Lease {
    api: Api<Record>,
    identity: String,
    /// The last version that was seen, and since when.
    seen: Option<(Option<String>, Instant)>,
    deference: Duration,
    has_seen_a_holder: bool,
}

impl Lease {
    /// A candidate. `name` tells people which process it is, and need not be unique.
    pub fn new(client: kube::Client, namespace: &str, name: &str) -> Self {
        let identity = format!("{name}_{}", uuid::Uuid::new_v4().simple());
        let api = Api::namespaced(client, namespace);
        Self { api, identity, seen: None, deference: Duration::ZERO, has_seen_a_holder: false }
    }

    /// Gives other candidates this head start when a holder goes.
    pub fn deferring(self, deference: Duration) -> Self {
        Self { deference, ..self }
    }

    /// Whether anybody has ever held it. Releasing it leaves it in place.
    pub async fn exists(&self) -> Result<bool, LeaseError> {
        Ok(call(self.api.get(NAME)).await?.is_some())
    }

    /// Whether somebody seems to hold it. This trusts their clock, so it is only for display.
    pub async fn seems_held(&self) -> Result<bool, LeaseError> {
        let spec = call(self.api.get(NAME)).await?.and_then(|record| record.spec);
        let renewed = spec.filter(|spec| holder(spec).is_some()).and_then(|spec| spec.renew_time);
        Ok(renewed.is_some_and(|MicroTime(time)| Timestamp::now() - DURATION < time))
    }

    /// Takes it if it is free or has run out. To see it run out, ask about once a second.
    pub async fn try_acquire(&mut self) -> Result<Option<Tenure>, LeaseError> {
        let found = call(self.api.get(NAME)).await?;
        if found.as_ref().is_some_and(|record| self.is_anothers(record)) {
            return Ok(None);
        }
        let exists = found.is_some();
        let metadata = ObjectMeta { name: Some(NAME.into()), ..ObjectMeta::default() };
        let mut record = found.unwrap_or(Record { metadata, spec: None });
        let (now, earlier) = (MicroTime(Timestamp::now()), record.spec.take());
        record.spec = Some(LeaseSpec {
            holder_identity: Some(self.identity.clone()),
            lease_duration_seconds: DURATION.as_secs().try_into().ok(),
            lease_transitions: Some(
                earlier.and_then(|it| it.lease_transitions).map_or(0, |n| n + 1),
            ),
            acquire_time: Some(now.clone()),
            renew_time: Some(now),
            ..LeaseSpec::default()
        });
        let (sent, params) = (Moment::now(), PostParams::default());
        let taken = match exists {
            true => call(self.api.replace(NAME, &params, &record)).await?,
            false => call(self.api.create(&params, &record)).await?,
        };
        Ok(taken.map(|_| Tenure::begin(Holder::of(self), sent)))
    }

    fn is_anothers(&mut self, record: &Record) -> bool {
        let version = &record.metadata.resource_version;
        let seen = self.seen.take().filter(|(seen, _)| seen == version);
        let (_, since) = self.seen.insert(seen.unwrap_or((version.clone(), Instant::now())));
        let held =
            record.spec.as_ref().filter(|it| holder(it).is_some_and(|it| it != self.identity));
        let runs_for = held.map_or(Duration::ZERO, |spec| {
            let seconds = spec.lease_duration_seconds.and_then(|it| u64::try_from(it).ok());
            seconds.map_or(DURATION, Duration::from_secs)
        });
        self.has_seen_a_holder |= held.is_some();
        self.has_seen_a_holder && since.elapsed() < runs_for + self.deference
    }
}

/// The Lease, held. It is renewed until it is lost, released or dropped.
pub struct Tenure {
    holder: Holder,
    term: Term,
    renewals: JoinSet<()>,
}

impl Tenure {
    fn begin(holder: Holder, sent: Moment) -> Self {
        let (term, mut renewals) = (Term(Arc::new(Mutex::new(Some(sent)))), JoinSet::new());
        renewals.spawn(holder.clone().keep_renewing(term.clone()));
        Self { holder, term, renewals }
    }

    /// Says whether the holder may still act. Once it has said no, it always will.
    pub fn fence(&self) -> impl Fn() -> bool + Send + Sync + 'static {
        let term = self.term.clone();
        move || term.update(Some)
    }

    /// Returns once it is lost.
    pub async fn lost(&mut self) {
        self.renewals.join_next().await;
    }

    /// Ends it, so that a candidate takes over without waiting for it to run out.
    pub async fn release(mut self) -> Result<(), LeaseError> {
        self.term.end();
        self.renewals.shutdown().await;
        // A renewal that was on its way may get in between the read and the write.
        for _ in 0..2 {
            if self.holder.rewrite(|spec| spec.holder_identity = None).await? != Rewrite::Raced {
                break;
            }
        }
        Ok(())
    }
}

#[derive(Clone)]
struct Holder {
    api: Api<Record>,
    identity: String,
}

#[derive(PartialEq)]
enum Rewrite {
    Done,
    Raced,
    NotOurs,
}

impl Holder {
    fn of(lease: &Lease) -> Self {
        Self { api: lease.api.clone(), identity: lease.identity.clone() }
    }

    async fn keep_renewing(self, term: Term) {
        loop {
            tokio::time::sleep(RENEW_EVERY).await;
            if !term.update(Some) {
                return;
            }
            let sent = Moment::now();
            match self.rewrite(|spec| spec.renew_time = Some(MicroTime(Timestamp::now()))).await {
                Ok(Rewrite::Done) => _ = term.update(|_| Some(sent)),
                Ok(Rewrite::NotOurs) => return term.end(),
                Ok(Rewrite::Raced) => {}
                Err(error) => tracing::warn!("{error}"),
            }
        }
    }

    async fn rewrite(&self, edit: impl FnOnce(&mut LeaseSpec)) -> Result<Rewrite, LeaseError> {
        let mut record = call(self.api.get(NAME)).await?.unwrap_or_default();
        match record.spec.as_mut().filter(|spec| holder(spec) == Some(&self.identity)) {
            Some(spec) => edit(spec),
            None => return Ok(Rewrite::NotOurs),
        }
        let written = call(self.api.replace(NAME, &PostParams::default(), &record)).await?;
        Ok(if written.is_some() { Rewrite::Done } else { Rewrite::Raced })
    }
}

/// When the last renewal that went through was sent; `None` once the term has ended.
#[derive(Clone)]
struct Term(Arc<Mutex<Option<Moment>>>);

impl Term {
    /// Changes a term that is still running. Says whether it is running after that.
    fn update(&self, change: impl FnOnce(Moment) -> Option<Moment>) -> bool {
        let mut renewed = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *renewed = renewed.filter(|moment| moment.age() < TERM).and_then(change);
        renewed.is_some()
    }

    fn end(&self) {
        self.update(|_| None);
    }
}

/// A time on both clocks: the steady one stands still while a machine is suspended.
#[derive(Clone, Copy)]
struct Moment(Instant, SystemTime);

impl Moment {
    fn now() -> Self {
        Self(Instant::now(), SystemTime::now())
    }

    fn age(self) -> Duration {
        self.0.elapsed().max(self.1.elapsed().unwrap_or_default())
    }
}

fn holder(spec: &LeaseSpec) -> Option<&str> {
    spec.holder_identity.as_deref().filter(|holder| !holder.is_empty())
}

/// `None` if the Lease does not exist, or somebody else wrote it first.
async fn call<T>(call: impl Future<Output = kube::Result<T>>) -> Result<Option<T>, LeaseError> {
    match tokio::time::timeout(DEADLINE, call).await {
        Ok(Ok(answer)) => Ok(Some(answer)),
        Ok(Err(kube::Error::Api(status))) if matches!(status.code, 404 | 409) => Ok(None),
        Ok(Err(kube::Error::Api(status))) => Err(LeaseError(status.message)),
        Ok(Err(error)) => Err(LeaseError(error.to_string())),
        Err(_) => Err(LeaseError("no answer came in time".into())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_term_that_has_run_out_is_not_revived_by_a_late_renewal() {
        let term = Term(Arc::new(Mutex::new(Some(Moment::now()))));
        tokio::time::advance(TERM / 2).await;
        assert!(term.update(|_| Some(Moment::now())));
        tokio::time::advance(TERM / 2).await;
        assert!(term.update(Some));
        tokio::time::advance(TERM / 2).await;
        assert!(!term.update(|_| Some(Moment::now())));
        assert!(!term.update(Some));
    }
}
