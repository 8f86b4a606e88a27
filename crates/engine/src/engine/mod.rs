//! The coordinator: one task that owns all state, and waits for nothing but the next event.
//!
//! Calls and writes run as tasks of their own, and come back as events.

mod accounts;
mod home;
mod objects;
mod secrets;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::future::{poll_fn, ready};
use std::pin::pin;
use std::sync::Arc;

use futures::FutureExt;
use jiff::Timestamp;
use kedge_api::{Object, ObjectKey};
use kedge_plan::driver::{Receipt, Sighting};
use kedge_plan::resources::child::Child;
use kedge_plan::resources::machine::ExternalEtcd;
use kedge_plan::{Batch, Dynamic, Fault, FaultKind, Model, Renewal, Scope};
use kedge_store::Store;
use tokio::task::JoinSet;

use self::accounts::Traced;
use self::objects::{Setback, Written};
use self::secrets::Fetched;
use crate::budget::{Budget, Permit, Usage};
use crate::calls::{self, Read};
use crate::catalog::Catalog;
use crate::children::Children;
use crate::clock::Work;
use crate::exports::Exports;
use crate::groups::Groups;
use crate::holds::Holds;
use crate::keys::{ClusterKeys, Vault};
use crate::kubeconfigs::Kubeconfigs;
use crate::metrics::Recorder;
use crate::queue::Queue;
use crate::watch::Watch;
use crate::{Clock, Cloud, Options};

/// How many ends of tasks are taken in before planning again.
const BURST: usize = 1024;

/// How many of the backlog get in line in one round. They take about 10 ms.
const FEW: usize = 64;

/// Keeps the world as a store's objects want it.
pub struct Engine {
    store: Arc<dyn Store>,
    cloud: Arc<Cloud>,
    clock: Clock,
    options: Options,
    model: Model,
    catalog: Catalog,
    budget: Budget,
    recorder: Recorder,
    tasks: JoinSet<Option<(Event, Work)>>,
    /// The objects that may need a write, or have steps to start.
    unattended: Queue,
    /// The objects that were ready when a large fleet was listed, and have yet to get in line. An
    /// edit does not wait for them.
    backlog: VecDeque<ObjectKey>,
    /// The objects with a write under way. Each has at most one.
    writing: BTreeSet<ObjectKey>,
    setbacks: BTreeMap<ObjectKey, Setback>,
    identifying_since: Option<Timestamp>,
}

/// The end of a task.
enum Event {
    Identified {
        scope: Result<Scope, Fault>,
        failures: u32,
    },
    Read {
        read: Box<Read>,
        sightings: Option<Vec<Sighting<Dynamic>>>,
        begun: Timestamp,
        permit: Permit,
    },
    Traced(Box<Traced>),
    Fetched(Box<Fetched>),
    /// An object that was doubted, and what the store has under its name.
    Confirmed(Box<(Object, Option<Object>)>),
    Written(Box<Written>),
    Executed {
        batch: Box<Batch>,
        answers: Vec<Result<Receipt, Fault>>,
        permit: Permit,
    },
    Renewed {
        renewal: Box<Renewal>,
        fault: Option<Fault>,
    },
    BackedOff(ObjectKey),
    /// Nothing follows from it.
    Done,
}

impl Engine {
    /// An engine that has not started. A store must have only one that runs.
    pub fn new(store: Arc<dyn Store>, mut cloud: Cloud, clock: Clock, options: Options) -> Self {
        let children = Children { store: store.clone(), entropy: options.entropy.clone() };
        cloud.drivers = cloud.drivers.resource::<Child>(children).resource(Exports(store.clone()));
        let groups = Groups(store.clone());
        cloud.drivers = cloud.drivers.resource(Holds(store.clone())).resource(groups.clone());
        cloud.drivers = cloud.drivers.lookup::<ExternalEtcd>(groups);
        let kubeconfigs = Kubeconfigs::new(&store, &cloud, &clock);
        let entropy = options.entropy.clone();
        let vault = Vault { store: store.clone(), proposed: None, clock: clock.clone(), entropy };
        let keys = ClusterKeys::new(vault, &cloud.admission);
        cloud.drivers = cloud.drivers.resource(kubeconfigs).resource(keys);
        Self {
            model: Model::new(options.settings.clone()),
            catalog: Catalog::new(Err(calls::unidentified()), options.defaults.clone())
                .resting_above(options.rest_above),
            budget: Budget::default(),
            recorder: options.metrics.record(clock.clone()),
            tasks: JoinSet::new(),
            unattended: Queue::default(),
            backlog: VecDeque::new(),
            writing: BTreeSet::new(),
            setbacks: BTreeMap::new(),
            identifying_since: None,
            cloud: Arc::new(cloud),
            store,
            clock,
            options,
        }
    }

    /// Runs until its fence closes or it is dropped. Either is safe at any moment, and ends all
    /// that it has begun.
    pub async fn run(self) {
        let (clock, fence) = (self.clock.clone(), self.options.fence.clone());
        let mut coordinating = pin!(self.coordinate());
        let timed = poll_fn(|cx| {
            let _work = clock.work();
            coordinating.as_mut().poll(cx)
        });
        fence.guard(timed).await;
    }

    async fn coordinate(mut self) {
        let (mut watch, mut relist_at) = (Watch::none(), Some(Timestamp::MIN));
        loop {
            let now = self.clock.now();
            if relist_at.take_if(|time| *time <= now).is_some() {
                watch.renew(&*self.store);
                self.catalog.expect_list();
            }
            self.identify(now);
            let held = self.awaits_home(now);
            if held.is_none() {
                self.advance(now);
            }
            let next_round = held.or((!self.backlog.is_empty()).then_some(now));
            let due = [next_round, self.model.next_due(), self.budget.next_opening(now), relist_at];
            tokio::select! {
                biased;
                Some(changes) = watch.next() => {
                    changes.into_iter().for_each(|change| self.catalog.follow(change));
                    if !watch.is_listing() {
                        relist_at.get_or_insert(self.clock.now() + self.options.settings.resync);
                    }
                }
                Some(ended) = self.tasks.join_next() => self.take_in(ended),
                () = self.clock.sleep_until(due.into_iter().flatten().min()) => {}
            }
            for _ in 0..BURST {
                let Some(ended) = self.tasks.try_join_next() else { break };
                self.take_in(ended);
            }
        }
    }

    /// Plans what has changed, and begins all that may begin.
    fn advance(&mut self, now: Timestamp) {
        self.recorder.planning(true);
        self.declare(now);
        for key in self.catalog.take_hidden(&*self.store) {
            self.fetch_at(key, now);
        }
        for object in self.catalog.take_doubted() {
            self.confirm(object);
        }
        for access in self.catalog.take_untraced() {
            self.trace_at(access, now, 0);
        }
        loop {
            self.model.replan(now);
            self.unattended.extend(self.model.take_touched());
            let Some(key) = self.next_to_attend(now) else { break };
            self.attend(&key, now);
            self.catalog.tidy();
        }
        for renewal in self.model.take_renewals() {
            let cloud = self.cloud.clone();
            self.spawn(async move {
                let fault = calls::renew(&cloud.drivers, &renewal).await.err();
                Event::Renewed { renewal: renewal.into(), fault }
            });
        }
        for read in Read::group(self.model.take_readings(now)) {
            self.budget.queue(read);
        }
        while let Some((read, since, permit)) = self.budget.next_read(now) {
            self.recorder.dequeued("read", since);
            let cloud = self.cloud.clone();
            self.spawn(async move {
                let sightings = read.run(&cloud.drivers).await;
                Event::Read { read: read.into(), sightings, begun: now, permit }
            });
        }
        self.recorder.planning(false);
    }

    /// Tells the model what has changed, and puts those objects in line, with a few of the backlog.
    fn declare(&mut self, now: Timestamp) {
        let is_start = self.catalog.is_first_round();
        let mut changed = self.catalog.declare(&mut self.model, now);
        changed.iter().for_each(|key| self.model.reread_kept_in(key, now));
        if is_start {
            self.model.replan(now);
            changed.extend(self.model.take_touched());
            self.backlog.extend(changed.extract_if(.., |key| !self.catalog.stirs(key)));
        }
        let few = self.backlog.drain(..self.backlog.len().min(FEW));
        for key in changed.into_iter().chain(few) {
            self.recorder.object(&key, self.catalog.get(&key));
            self.catalog.tidy();
            self.unattended.push(key);
        }
    }

    fn spawn(&mut self, task: impl Future<Output = Event> + Send + 'static) {
        let work = self.clock.work();
        self.tasks.spawn(self.options.fence.clone().guard(task.map(|event| (event, work))));
    }

    /// As [`spawn`](Self::spawn), for a task that begins at this time.
    fn spawn_at(&mut self, time: Timestamp, task: impl Future<Output = Event> + Send + 'static) {
        let clock = self.clock.clone();
        self.tasks.spawn(self.options.fence.clone().guard(async move {
            clock.sleep_until(Some(time)).await;
            let work = clock.work();
            (task.await, work)
        }));
    }

    fn execute(&mut self, batch: Batch, permit: Permit) {
        let cloud = self.cloud.clone();
        self.spawn(async move {
            let answers = calls::execute(&cloud.drivers, &batch).await;
            Event::Executed { batch: batch.into(), answers, permit }
        });
    }

    fn back_off(&mut self, key: ObjectKey, until: Timestamp) {
        self.spawn_at(until, ready(Event::BackedOff(key)));
    }

    fn take_in(&mut self, ended: Result<Option<(Event, Work)>, tokio::task::JoinError>) {
        let Some(ended) = ended.transpose() else { return };
        let now = self.clock.now();
        match ended.map(|(event, _)| event) {
            Ok(Event::Identified { scope, failures }) => self.identified(scope, failures, now),
            Ok(Event::Read { read, sightings: Some(sightings), begun, permit }) => {
                self.budget.give_back(permit, usage(&sightings), now);
                for (id, sighting) in read.ids.iter().zip(sightings) {
                    self.model.observed(id, sighting, begun, now);
                }
            }
            Ok(Event::Read { read, sightings: None, permit, .. }) => {
                self.budget.give_back(permit, Usage::Unused, now);
                read.split().for_each(|read| self.budget.queue(read));
            }
            Ok(Event::Traced(traced)) => self.traced(*traced, now),
            Ok(Event::Fetched(fetched)) => self.fetched(*fetched, now),
            Ok(Event::Confirmed(answer)) => self.catalog.learn(&answer.0, answer.1),
            Ok(Event::Written(written)) => self.written(*written, now),
            Ok(Event::Executed { batch, answers, permit }) => {
                self.budget.give_back(permit, usage(&answers), now);
                self.model.finish(*batch, answers, now);
            }
            Ok(Event::Renewed { renewal, fault }) => self.model.renewed(*renewal, fault, now),
            Ok(Event::BackedOff(key)) => self.unattended.push(key),
            // Drivers' panics are caught. Any other would leave an object stuck for good, where
            // a restart loses nothing.
            Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
            Ok(Event::Done) | Err(_) => {}
        }
    }
}

fn usage<T>(answers: &[Result<T, Fault>]) -> Usage {
    let mut faults = answers.iter().filter_map(|answer| answer.as_ref().err());
    if faults.any(|fault| fault.kind == FaultKind::Throttled) {
        Usage::Throttled
    } else {
        Usage::Served
    }
}
