//! What a crash would leave, taken from an engine that goes on.
//!
//! Nothing outlives the process but the store, the cloud and the requests on their way to it. So a
//! stage that begins with copies of those is one on which the engine has just died, and the run up
//! to there is made once for all crashes.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;
use http::Request;
use jiff::{SignedDuration, Timestamp};
use kedge_engine::Clock;
use kedge_sandbox::Sandbox;
use kedge_store::sqlite::SqliteStore;

use super::audit::Audit;
use super::process::Process;
use super::{DOWNTIME, Stage};
use crate::{Strike, Tally};

/// Crashes with no write between them differ only in their time, and this much is no difference.
const SAME_MOMENT: SignedDuration = SignedDuration::from_secs(1);

/// All that a crash leaves.
pub(crate) struct Wreck {
    /// Its place among those of its recording.
    pub number: usize,
    time: Timestamp,
    sandbox: Sandbox,
    store: SqliteStore,
    in_flight: Vec<(Timestamp, Request<Bytes>)>,
    audit: Audit,
}

/// What a recording has seen.
#[derive(Default)]
pub(crate) struct Points {
    /// The edges of writes.
    pub edges: Tally,
    /// How many different wrecks they leave.
    pub wrecks: usize,
}

/// Takes a wreck at each edge of a write, unless it would be the same as the last.
pub(super) struct Recorder {
    sandbox: Sandbox,
    store: SqliteStore,
    is_wanted: Box<dyn Fn(usize) -> bool + Send>,
    take: Box<dyn Fn(Wreck) + Send>,
    points: Points,
    /// When the last wreck was taken, unless there has been a write since.
    unchanged_since: Option<Timestamp>,
    /// The writes that have been sent to the cloud, each with the time at which it arrives.
    in_flight: BTreeMap<usize, (Timestamp, Request<Bytes>)>,
    sent: usize,
}

impl Recorder {
    pub fn edge(&mut self, edge: Strike, time: Timestamp, audit: &Audit) {
        self.points.edges.extend([edge]);
        if self.unchanged_since.is_some_and(|since| time < since + SAME_MOMENT) {
            return;
        }
        let number = self.points.wrecks;
        (self.unchanged_since, self.points.wrecks) = (Some(time), number + 1);
        if (self.is_wanted)(number) {
            (self.take)(Wreck {
                sandbox: self.sandbox.fork(move || time),
                store: self.store.fork(Arc::new(move || time)),
                in_flight: self.in_flight.values().cloned().collect(),
                audit: audit.clone(),
                number,
                time,
            });
        }
    }

    /// Notes a write to the store.
    pub fn written(&mut self) {
        self.unchanged_since = None;
    }

    /// Notes a write to the cloud, and gives the number that its arrival is to be told by.
    pub fn sent(&mut self, request: &Request<Bytes>, arrival: Timestamp) -> usize {
        (self.unchanged_since, self.sent) = (None, self.sent + 1);
        self.in_flight.insert(self.sent, (arrival, request.clone()));
        self.sent
    }

    pub fn arrived(&mut self, number: usize) {
        self.in_flight.remove(&number);
    }
}

impl Stage {
    /// Hands over from now on each wreck whose number is wanted.
    pub(crate) fn record_wrecks(
        &self,
        is_wanted: impl Fn(usize) -> bool + Send + 'static,
        take: impl Fn(Wreck) + Send + 'static,
    ) {
        self.process.state().recorder = Some(Recorder {
            sandbox: self.sandbox.clone(),
            store: self.store.clone(),
            is_wanted: Box::new(is_wanted),
            take: Box::new(take),
            points: Points::default(),
            unchanged_since: None,
            in_flight: BTreeMap::new(),
            sent: 0,
        });
    }

    /// Ends that.
    pub(crate) fn end_recording(&self) -> Points {
        self.process.state().recorder.take().map(|it| it.points).unwrap_or_default()
    }

    /// The stage at the moment of a crash. Its engine is dead until it [recovers](Self::recover).
    pub(crate) fn after(wreck: Wreck) -> Self {
        let Wreck { number, time, sandbox, store, in_flight, audit } = wreck;
        let clock = Clock::starting_at(time, 1);
        let [for_sandbox, for_store] = [clock.clone(), clock.clone()];
        // Another seed than the recording's, or keys and tokens would repeat.
        let stage = Self::assemble(
            Process::new(clock, number as u64 + 1),
            sandbox.fork(move || for_sandbox.now()),
            store.with_clock(Arc::new(move || for_store.now())),
        );
        stage.process.state().audit = audit;
        for (arrival, request) in in_flight {
            let (process, sandbox) = (stage.process.clone(), stage.sandbox.clone());
            tokio::spawn(async move {
                process.clock.sleep(arrival.duration_since(time)).await;
                process.audit_call(&sandbox, || sandbox.handle(request));
            });
        }
        stage
    }

    /// Starts the engine, after as long as any that dies takes to come back.
    pub(crate) async fn recover(&mut self) {
        tokio::time::sleep(DOWNTIME).await;
        self.restart();
    }
}
