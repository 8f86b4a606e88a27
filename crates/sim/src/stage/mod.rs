//! One world: a sandbox, a store and an engine, on a runtime whose time is paused.

mod audit;
mod network;
mod outsider;
mod process;
mod record;
mod store;
mod tokens;
mod wreck;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use kedge_api::summary::{State, Summary};
use kedge_api::{Metadata, Object, ObjectKey};
use kedge_engine::{Clock, Cloud, Engine, Entropy, Options};
use kedge_plan::{Keys, Route};
use kedge_sandbox::{Config, Sandbox};
use kedge_store::moving::{End, Move};
use kedge_store::sqlite::SqliteStore;
use kedge_store::{Mode, Store};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tokio::task::JoinSet;

pub use self::outsider::Outsider;
use self::process::Process;
pub use self::record::Mark;
pub use self::store::StoreFaults;
pub(crate) use self::wreck::{Points, Wreck};
use crate::manifests::Manifest;

/// The account of the engine's credentials.
pub const ACCOUNT: &str = kedge_sandbox::DEFAULT_ACCOUNT;

/// The engine's default region.
pub const REGION: &str = "eu-west-1";

const START: Timestamp = Timestamp::constant(1_780_000_000, 0);

/// How long a process that died takes to come back.
const DOWNTIME: Duration = Duration::from_secs(3);

/// Enough for two upgrades of several hops each, after every back-off has run out.
const PATIENCE: SignedDuration = SignedDuration::from_hours(6);

/// A sandbox, a store and an engine.
///
/// # Panics
///
/// Its methods panic where the store refuses what a scenario asks for.
pub struct Stage {
    /// The cloud.
    pub sandbox: Sandbox,
    /// What the next engine starts with.
    pub options: Options,
    store: SqliteStore,
    process: Arc<Process>,
    engine: JoinSet<()>,
    notes: Vec<(Timestamp, String)>,
}

impl Stage {
    /// An empty account and an empty store, with the engine running. The seed decides latencies.
    pub fn new(seed: u64) -> Self {
        Self::configured(seed, |config| config)
    }

    /// The same, with other settings of the sandbox.
    pub fn configured(seed: u64, configure: impl FnOnce(Config) -> Config) -> Self {
        let clock = Clock::starting_at(START, 1);
        let (process, store) = (Process::new(clock.clone(), seed), empty_store("main", &clock));
        let config = configure(Config { seed, ..Config::new(move || clock.now()) });
        let mut stage = Self::assemble(process, Sandbox::new(config), store);
        stage.restart();
        stage
    }

    fn assemble(process: Process, sandbox: Sandbox, store: SqliteStore) -> Self {
        let mut options = Options::new("main");
        let login = Keys { id: "kedge".into(), secret: "first password".into(), token: None };
        options.defaults.vsphere = Some(login);
        // Tokens are read in the order of their IDs.
        let random = Mutex::new(StdRng::seed_from_u64(process.seed));
        options.entropy = Entropy::new(move || random.lock().expect("no panic").random());
        let (process, engine) = (Arc::new(process), JoinSet::new());
        Self { sandbox, options, store, process, engine, notes: Vec::new() }
    }

    /// Kills the engine.
    pub fn stop(&mut self) {
        self.engine = JoinSet::new();
    }

    /// Kills the engine, and starts another that comes back whenever it dies.
    pub fn restart(&mut self) {
        self.stop();
        let (sandbox, process) = (self.sandbox.clone(), self.process.clone());
        let store = Arc::new(store::Connection {
            store: self.store.clone(),
            process: process.clone(),
            sandbox: sandbox.clone(),
        });
        let options = self.options.clone();
        self.engine.spawn(async move {
            loop {
                process.state().is_dead = false;
                let cloud = network::connect(&sandbox, &process);
                let engine =
                    Engine::new(store.clone(), cloud, process.clock.clone(), options.clone());
                tokio::select! {
                    biased;
                    () = process.died.notified() => {}
                    () = engine.run() => {}
                }
                tokio::time::sleep(DOWNTIME).await;
            }
        });
    }

    /// Has the engine die just before or after one of its next writes, to the cloud or the store.
    /// `edges` counts both moments of each write.
    pub fn crash_after(&self, edges: Option<u32>) {
        self.process.state().fuse = edges;
    }

    /// Sets what goes wrong between the engine and its store.
    pub fn set_store_faults(&self, faults: StoreFaults) {
        self.process.state().store_faults = faults;
    }

    /// Goes on with a new, empty store of this instance name.
    pub fn replace_store(&mut self, instance: &str) {
        self.store = empty_store(instance, &self.process.clock);
        self.options.settings.instance = instance.into();
        self.process.state().audit.bounds.store_lost();
        self.restart();
    }

    /// Goes on with a store that a backup tool has filled: the objects have new UIDs and no status.
    pub async fn restore(&mut self, backup: &[Object]) {
        self.replace_store(&self.options.settings.instance.clone());
        self.stop();
        // Two stores that begin in the same instant give out the same UIDs.
        self.pass(SignedDuration::from_millis(1)).await;
        for saved in backup {
            let mut object = saved.clone();
            object.body.remove("status");
            let Metadata { name, namespace, labels, annotations, finalizers, .. } = object.metadata;
            object.metadata = Metadata {
                name,
                namespace,
                labels,
                annotations,
                finalizers,
                ..Metadata::default()
            };
            let restored = self.store.create(&object).await.expect("a backup can be stored");
            assert_ne!(restored.metadata.uid, saved.metadata.uid);
        }
        self.restart();
    }

    /// A copy of the store, as `kedge backup` makes one: its records are believed.
    pub async fn copy_store(&self) -> SqliteStore {
        let copy = empty_store(&self.options.settings.instance, &self.process.clock);
        let (source, target) =
            (End { store: &self.store, place: "here" }, End { store: &copy, place: "there" });
        Move { source, target, may_write: &|| true }.back_up().await.expect("both are in memory");
        copy
    }

    /// Goes on with such a copy.
    pub fn go_back_to(&mut self, copy: SqliteStore) {
        self.store = copy;
        self.restart();
    }

    /// Somebody else with access to the account.
    pub fn outsider(&self) -> Outsider {
        Outsider(self.sandbox.clone())
    }

    /// The store, without faults.
    pub fn store(&self) -> &dyn Store {
        &self.store
    }

    /// The cloud as the engine reaches it.
    pub fn cloud(&self) -> Cloud {
        network::connect(&self.sandbox, &self.process)
    }

    /// The virtual time.
    pub fn now(&self) -> Timestamp {
        self.process.clock.now()
    }

    /// Stores manifests.
    pub async fn apply<'a>(&self, manifests: impl IntoIterator<Item = &'a Manifest>) {
        let objects: Vec<_> = manifests.into_iter().map(|it| it.object().clone()).collect();
        objects.iter().for_each(|it| self.process.state().audit.bounds.applied(it, self.now()));
        self.assume_vsphere(&objects).await;
        self.store.apply(&objects, Mode::Write).await.expect("the store takes any manifest");
    }

    /// Takes what these objects name in a vCenter to exist. Stored ones may say which that is.
    async fn assume_vsphere(&self, given: &[Object]) {
        if given.iter().any(|it| it.kind.starts_with("VSphere") || it.kind == "Bundles") {
            let mut stored = self.objects().await;
            stored.retain(|it| given.iter().all(|new| new.key() != it.key()));
            let all = stored.iter().chain(given).map(|it| (it.kind.as_str(), it.spec()));
            self.sandbox.assume_vsphere(all).expect("the sandbox is in memory");
        }
    }

    /// Asks for the deletion of objects.
    pub async fn delete<'a>(&self, manifests: impl IntoIterator<Item = &'a Manifest>) {
        let keys: Vec<_> = manifests.into_iter().map(Manifest::key).collect();
        keys.iter().for_each(|it| self.audit_deletion(it));
        self.store.delete(&keys).await.expect("the store is in memory");
    }

    /// What `kedge plan` would show for these manifests.
    pub async fn plan<'a>(&self, manifests: impl IntoIterator<Item = &'a Manifest>) -> Route {
        let given: Vec<_> = manifests.into_iter().map(|it| it.object().clone()).collect();
        self.assume_vsphere(&given).await;
        let mut objects = self.objects().await;
        objects.extend(self.store.apply(&given, Mode::DryRun).await.expect("a dry run"));
        let (cloud, clock) = (self.cloud(), &self.process.clock);
        let store = Arc::new(self.store.clone());
        let route = kedge_engine::preview(objects, store, &cloud, clock, &self.options);
        route.await.expect("an identity")
    }

    /// Every stored object.
    pub async fn objects(&self) -> Vec<Object> {
        self.store.list().await.expect("the store is in memory")
    }

    /// One stored object.
    pub async fn get(&self, key: &ObjectKey) -> Option<Object> {
        self.store.get(key).await.expect("the store is in memory")
    }

    /// Lets virtual time pass.
    pub async fn pass(&mut self, duration: SignedDuration) {
        self.process.clock.sleep(duration).await;
        if let Some(Err(error)) = self.engine.try_join_next() {
            std::panic::resume_unwind(error.into_panic());
        }
    }

    /// Lets time pass until every object is ready. Says what is not, if that takes hours.
    pub async fn until_ready(&mut self) -> Result<(), String> {
        let deadline = self.now() + PATIENCE;
        let mut laggard = None;
        loop {
            self.pass(SignedDuration::from_secs(20)).await;
            // One object is enough to go on waiting, and is much less to read than all.
            if let Some(key) = laggard.as_ref().filter(|_| self.now() <= deadline)
                && self.get(key).await.is_some_and(|it| is_unready(&it))
            {
                continue;
            }
            let unready = Vec::from_iter(self.objects().await.into_iter().filter(is_unready));
            laggard = unready.last().map(Object::key);
            if unready.is_empty() {
                return Ok(());
            } else if self.now() > deadline {
                let state = |it: &Object| gist(Summary::current(it).as_ref());
                let unready = unready.iter().map(|it| format!("{} is {}", it.key(), state(it)));
                let unready = Vec::from_iter(unready).join("; ");
                return Err(format!("not ready after {PATIENCE:#}: {unready}"));
            }
        }
    }

    /// Lets time pass until every object is ready, and has stayed so through a whole resync.
    pub async fn until_at_rest(&mut self) -> Result<(), String> {
        let deadline = self.now() + PATIENCE;
        loop {
            self.until_ready().await?;
            let mark = self.mark();
            self.pass(self.options.settings.resync + SignedDuration::from_mins(1)).await;
            match self.noise_since(mark).first() {
                None => return Ok(()),
                Some(noise) if self.now() > deadline => {
                    return Err(format!("never at rest: {noise}"));
                }
                Some(_) => {}
            }
        }
    }
}

fn is_unready(object: &Object) -> bool {
    kedge_api::kinds::is_managed(object)
        && Summary::current(object).is_none_or(|it| it.state != State::Ready)
}

fn empty_store(instance: &str, clock: &Clock) -> SqliteStore {
    let clock = clock.clone();
    SqliteStore::in_memory(instance, Arc::new(move || clock.now()))
}

fn gist(summary: Option<&Summary>) -> String {
    let Some(summary) = summary else { return "unseen".into() };
    let waits = summary.waits.iter().map(|wait| format!(" [{}: {}]", wait.code, wait.message));
    format!("{}{}", summary.state, waits.collect::<String>())
}
