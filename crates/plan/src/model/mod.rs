//! Everything that is wanted and everything that was seen, kept planned.
//!
//! The model is a state machine without I/O. Its owner tells it what happened, calls
//! [`replan`](Model::replan), and then asks what to read and what to run. Only claims whose inputs
//! changed are planned again, and no step is handed out while any claim is still to be planned:
//! so each step follows from one consistent snapshot of its cluster and of all that it uses.

mod agenda;
mod claims;
mod declare;
mod derive;
mod dispatch;
mod index;
mod judge;
mod moment;
mod observations;
mod renewals;
mod replan;
mod report;
mod rest;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::num::NonZeroUsize;

use jiff::{SignedDuration, Timestamp};
use kedge_api::ObjectKey;

pub(crate) use claims::{Entry, Standing};
pub use dispatch::Batch;
pub(crate) use index::Topic;
pub use renewals::Renewal;
pub use report::Report;

use self::agenda::Agenda;
use self::claims::Claims;
use self::index::Index;
use self::observations::Observations;
use self::rest::Rest;
use crate::driver::Sighting;
use crate::{Access, ClaimKey, Dynamic, ResourceId, Step};

/// For looking things up. Its order differs from run to run, so no decision may depend on that.
type Table<K, V> = HashMap<K, V, foldhash::fast::RandomState>;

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

/// Everything that is wanted and everything that was seen.
#[derive(Clone)]
pub struct Model {
    pub(crate) settings: Settings,
    pub(crate) claims: Claims,
    pub(crate) observations: Observations,
    /// The claims that make up each topic about a resource or a lock.
    subjects: Index,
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
    rest: Rest,
}

impl Model {
    /// A model of nothing.
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            claims: Claims::default(),
            observations: Observations::default(),
            subjects: Index::default(),
            predicting: false,
            readers: Index::default(),
            dirty: BTreeSet::new(),
            checks: Agenda::default(),
            renewals: BTreeMap::new(),
            touched: BTreeSet::new(),
            rest: Rest::default(),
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
        self.readers.get(&any).first()?;
        let interested = self.subjects.get(&own).iter().chain(self.readers.get(&any));
        let accesses = interested.filter_map(|key| self.claims.get(key)?.access.as_deref().ok());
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
        let readers = self.readers.get(&Topic::Observation(id.clone())).iter();
        let readers = readers.filter(|key| is_news || self.claims.get(key).is_some_and(cares));
        self.dirty.extend(readers.cloned());
        // Until Kedge could sign in to a kubeadm cluster, all that is inside it was absent.
        if is_news && id.is::<crate::resources::kubeadm::Cluster>() && !self.predicting {
            let parts = self.observations.ids().filter(|part| part.parent() == Some(id));
            Vec::from_iter(parts.cloned()).iter().for_each(|id| self.observations.reread(id, now));
        }
    }

    /// Says that an object has changed. What is kept in it is read again, if a planner cares.
    pub fn reread_kept_in(&mut self, object: &ObjectKey, now: Timestamp) {
        self.observations.reread_kept_in(object, now);
    }

    /// When a read or a check is next due.
    pub fn next_due(&self) -> Option<Timestamp> {
        let times = [self.checks.next(), self.observations.next_due(), self.rest.next_turn()];
        times.into_iter().flatten().min()
    }

    /// Whether any object claims this resource.
    pub fn is_claimed(&self, id: &ResourceId) -> bool {
        !self.subjects.get(&Topic::Claims(id.clone())).is_empty()
    }

    /// The claims that make up a topic, in order.
    pub(crate) fn subjects_of(&self, topic: &Topic) -> &[ClaimKey] {
        match topic {
            Topic::Object(object) => self.claims.keys_of(object),
            Topic::Slot(key) => self.claims.find(key).map_or(&[], std::slice::from_ref),
            _ => self.subjects.get(topic),
        }
    }

    fn remove(&mut self, key: &ClaimKey) {
        self.claims.remove(key);
        self.readers.set(key, BTreeSet::new());
        self.checks.set(key, None);
        self.publish(key, true);
    }
}
