//! Everything that is wanted and everything that was seen, kept planned.
//!
//! The model is a state machine without I/O. Its owner tells it what happened, calls
//! [`replan`](Model::replan), and then asks what to read and what to run. Only claims whose inputs
//! changed are planned again, and no step is handed out while any claim is still to be planned:
//! so each step follows from one consistent snapshot of its cluster and of all that it uses.

mod agenda;
mod declare;
mod derive;
mod dispatch;
mod index;
mod judge;
mod observations;
mod renewals;
mod replan;
mod report;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;

use jiff::{SignedDuration, Timestamp};
use kedge_api::ObjectKey;
use kedge_api::summary::Wait;

pub use dispatch::Batch;
pub(crate) use index::Topic;
pub use renewals::Renewal;
pub use report::Report;

use self::agenda::Agenda;
use self::index::Index;
use self::observations::Observations;
use crate::driver::Sighting;
use crate::lifecycle::{Proposal, Scratch, Tenure};
use crate::record::Memory;
use crate::{Access, Cause, Claim, ClaimKey, Dynamic, Pending, ResourceId, Step, Terms, Want};

/// What holds for every object.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The store's instance name.
    pub instance: String,
    /// How often everything is read again, to find drift.
    pub resync: SignedDuration,
    /// Whether steps are only reported.
    pub observe_only: bool,
    /// How many clusters may be upgrading at once.
    pub max_concurrent_upgrades: NonZeroUsize,
}

impl Settings {
    /// The defaults for an instance.
    pub fn new(instance: &str) -> Self {
        Self {
            instance: instance.into(),
            resync: SignedDuration::from_mins(10),
            observe_only: false,
            max_concurrent_upgrades: NonZeroUsize::MIN.saturating_add(2),
        }
    }
}

/// A read that is due.
#[derive(Clone, Debug)]
pub struct Reading {
    /// What to read.
    pub id: ResourceId,
    /// With which credentials.
    pub access: Access,
    /// Whether a planner is waiting for it; otherwise it is a routine check for drift.
    pub urgent: bool,
}

/// One claim, and all that the model knows of it.
#[derive(Clone)]
pub(crate) struct Entry {
    /// The claim as the dialect made it.
    declared: Claim,
    /// The same, with its recipe followed.
    pub claim: Claim,
    /// The last value that it [knew](Want::Known).
    pub known: Option<Dynamic>,
    /// What only its recipe reads, and is not read again with each poll of the resource.
    inputs: BTreeSet<Topic>,
    pub owner: String,
    pub terms: Terms,
    pub memory: Memory,
    pub scratch: Scratch,
    pub standing: Standing,
    /// The resource: the one in the record, or else the one that is named.
    pub id: Option<ResourceId>,
    pub access: Pending<Access>,
    pub uid: String,
    revision: String,
    pub deleting: bool,
    /// Set if the stored record must be neither acted on nor overwritten.
    unreadable: Option<Cause>,
    tenure: Tenure,
    paused: bool,
    steps: Vec<Proposal>,
    planned_at: Timestamp,
    running: bool,
    waits: Vec<Wait>,
    warnings: Vec<String>,
}

/// What other planners may know of a claim's progress. When it changes, they are planned again.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Standing {
    /// Whether it has seen all that it needs to say where it stands.
    pub decided: bool,
    /// The claim whose decision it needs for its own, if that is what it waits for first.
    pub undecided_for: Option<ClaimKey>,
    pub held: bool,
    pub settled: bool,
    /// Whether it is done with its resource.
    pub released: bool,
    /// What the user must see to, if anything.
    pub blocker: Option<String>,
    pub waits_for: Option<ClaimKey>,
}

impl Entry {
    pub fn is_leaving(&self) -> bool {
        self.deleting || self.claim.want == Want::Nothing
    }

    /// Whether its object is done with it once it has let go of its resource.
    fn is_ending(&self) -> bool {
        self.deleting || self.terms.releasing
    }

    /// Whether its standing is part of its object's.
    pub fn counts(&self) -> bool {
        self.is_ending() || !self.terms.is_aside
    }

    fn is_derived(&self) -> bool {
        matches!(self.declared.want, Want::Derived(_))
    }

    /// The resource in the record, or else the one that is named and wanted.
    fn resource(&self) -> Option<ResourceId> {
        let named = self.claim.id.value.as_ref().ok().filter(|_| self.claim.want != Want::Nothing);
        self.memory.id.as_ref().or(named).cloned()
    }
}

/// Everything that is wanted and everything that was seen.
#[derive(Clone)]
pub struct Model {
    pub(crate) settings: Settings,
    pub(crate) claims: BTreeMap<ClaimKey, Entry>,
    pub(crate) observations: Observations,
    /// The claims that make up each topic.
    pub(crate) subjects: Index,
    /// Whether steps are predicted instead of run, and time is no obstacle.
    pub(crate) predicting: bool,
    /// The claims that read each topic.
    readers: Index,
    dirty: BTreeSet<ClaimKey>,
    checks: Agenda<ClaimKey>,
    /// The renewals that are due, and have not been handed out.
    renewals: BTreeMap<ClaimKey, Step<Dynamic>>,
    /// The objects whose report may have changed.
    touched: BTreeSet<ObjectKey>,
}

impl Model {
    /// A model of nothing.
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            claims: BTreeMap::new(),
            observations: Observations::default(),
            subjects: Index::default(),
            predicting: false,
            readers: Index::default(),
            dirty: BTreeSet::new(),
            checks: Agenda::default(),
            renewals: BTreeMap::new(),
            touched: BTreeSet::new(),
        }
    }

    /// The reads that are due. Each must be answered through [`observed`](Self::observed).
    pub fn take_readings(&mut self, now: Timestamp) -> Vec<Reading> {
        let mut readings = Vec::new();
        while let Some((id, urgent)) = self.observations.pop_due(now) {
            match self.access_to_read(&id) {
                Some(access) => readings.push(Reading { access: access.clone(), id, urgent }),
                None => self.observations.forget(&id),
            }
        }
        readings
    }

    /// The credentials of a claim that reads a resource. Teams that share an account take turns
    /// until one gets through, so that a broken role holds up nobody else.
    fn access_to_read(&self, id: &ResourceId) -> Option<&Access> {
        let (own, any) = (Topic::Claims(id.clone()), Topic::Observation(id.clone()));
        self.readers.get(&any).next()?;
        let interested = self.subjects.get(&own).chain(self.readers.get(&any));
        let accesses = interested.filter_map(|key| self.claims.get(key)?.access.as_ref().ok());
        let (turn, mut tried) = (self.observations.rebuffs(id), BTreeSet::new());
        let distinct = accesses.filter(|it| it.reaches(id) && tried.insert(*it));
        let candidates: Vec<_> = distinct.take(turn + 1).collect();
        turn.checked_rem(candidates.len()).map(|turn| candidates[turn])
    }

    /// Says what a read that was begun at `begun` gave.
    pub fn observed(
        &mut self,
        id: &ResourceId,
        sighting: Sighting<Dynamic>,
        begun: Timestamp,
        now: Timestamp,
    ) {
        let is_news = self.observations.put(id, sighting, (begun, now), self.settings.resync);
        // That nothing has changed matters only to its own claims, and to whoever waits to know.
        let cares = |entry: &Entry| !entry.standing.decided || entry.id.as_ref() == Some(id);
        let readers = self.readers.get(&Topic::Observation(id.clone()));
        let readers = readers.filter(|key| is_news || self.claims.get(key).is_some_and(cares));
        self.dirty.extend(readers.cloned());
        // Until Kedge could sign in to a kubeadm cluster, all that is inside it was absent.
        if is_news && id.is::<crate::resources::kubeadm::Cluster>() && !self.predicting {
            self.reread_where(|part| part.parent() == Some(id), now);
        }
    }

    /// Says that a resource is known to have changed. It is read again if a planner cares.
    pub fn reread(&mut self, id: &ResourceId, now: Timestamp) {
        self.observations.reread(id, now);
    }

    /// As [`reread`](Self::reread), for each resource that passes a test.
    pub fn reread_where(&mut self, test: impl Fn(&ResourceId) -> bool, now: Timestamp) {
        let ids: Vec<_> = self.observations.ids().filter(|id| test(id)).cloned().collect();
        ids.iter().for_each(|id| self.reread(id, now));
    }

    /// When a read or a check is next due.
    pub fn next_due(&self) -> Option<Timestamp> {
        self.checks.next().into_iter().chain(self.observations.next_due()).min()
    }

    /// Whether any object claims this resource.
    pub fn is_claimed(&self, id: &ResourceId) -> bool {
        self.subjects.get(&Topic::Claims(id.clone())).next().is_some()
    }

    fn entries(&self, object: &ObjectKey) -> impl Iterator<Item = (&ClaimKey, &Entry)> + Clone {
        let first = ClaimKey { object: object.clone(), slot: String::new() };
        self.claims.range(first..).take_while(move |(key, _)| key.object == *object)
    }

    fn remove(&mut self, key: &ClaimKey) {
        self.claims.remove(key);
        self.readers.set(key, BTreeSet::new());
        self.checks.set(key, None);
        self.publish(key, true);
    }
}
