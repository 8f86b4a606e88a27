//! The latest observation of everything that a planner has asked about, and when to read again.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use kedge_api::ObjectKey;

use super::Table;
use super::agenda::Agenda;
use super::moment::Moment;
use crate::driver::Sighting;
use crate::lifecycle::backoff;
use crate::{Code, Dynamic, Fault, FaultKind, Observed, ResourceId, Scope, resources};

/// Through this many transient faults in a row, about fifteen seconds, the last value stands.
/// It is too old to act on, but a hiccup does not make a whole fleet unready.
const TOLERATED_FAULTS: u32 = 4;

#[derive(Clone, Default)]
struct Observation {
    /// `None` until a read has succeeded.
    value: Option<Option<Dynamic>>,
    /// When the read that gave the value was begun; `None` if we have acted since.
    taken_at: Option<Timestamp>,
    changed_at: Option<Timestamp>,
    /// The latest fault, and how many there were in a row.
    fault: Option<(Box<Fault>, u32)>,
    /// Whether the latest read failed, even if its back-off has been ended.
    failed: bool,
    /// Whether faults have made the value unknown. The end of a back-off does not bring it back.
    lapsed: bool,
    /// How often the credentials of a read were turned away. It picks those of the next.
    rebuffs: usize,
    /// Whether a planner is waiting for the next read.
    urgent: bool,
    reading: bool,
    /// Whether it has changed since the read under way was begun.
    overtaken: bool,
    /// Whether its first read is put off, since only objects that rest have asked for it.
    is_put_off: bool,
    /// Once that has been worked out.
    moment: Option<Moment>,
}

/// Observations, shared by all who read them.
#[derive(Clone, Default)]
pub(crate) struct Observations {
    all: Table<ResourceId, Box<Observation>>,
    agenda: Agenda<ResourceId>,
    /// Of those that are put off, the ones that one call reads, by their kind and scope.
    batches: BTreeMap<(String, Scope), Vec<ResourceId>>,
    /// The resources that live in each of the store's objects.
    kept_in: Table<ObjectKey, BTreeSet<ResourceId>>,
}

impl Observations {
    pub fn get(&self, id: &ResourceId) -> Observed<&Dynamic> {
        let observation = self.all.get(id);
        if let Some((fault, count)) = observation.and_then(|it| it.fault.as_ref())
            && !is_tolerated(fault, *count)
        {
            return Observed::Unknown(fault.cause(&format!("read {id}")));
        }
        match observation.filter(|it| !it.lapsed).and_then(|it| it.value.as_ref()) {
            Some(Some(value)) => Observed::Present(value),
            Some(None) => Observed::Absent,
            None => Observed::Unknown(Code::Observing.because(format!("reading {id}"))),
        }
    }

    /// Whether it is watched, and its first read has yet to end.
    pub fn awaits(&self, id: &ResourceId) -> bool {
        self.all.get(id).is_some_and(|it| it.value.is_none())
            && matches!(self.get(id), Observed::Unknown(cause) if cause.code() == Code::Observing)
    }

    /// The last value that was read, however old.
    pub fn last(&self, id: &ResourceId) -> Option<Option<&Dynamic>> {
        self.all.get(id)?.value.as_ref().map(Option::as_ref)
    }

    /// In no order.
    pub fn ids(&self) -> impl Iterator<Item = &ResourceId> {
        self.all.keys()
    }

    pub fn taken_at(&self, id: &ResourceId) -> Option<Timestamp> {
        self.all.get(id)?.taken_at
    }

    pub fn changed_at(&self, id: &ResourceId) -> Option<Timestamp> {
        self.all.get(id)?.changed_at
    }

    pub fn rebuffs(&self, id: &ResourceId) -> usize {
        self.all.get(id).map_or(0, |observation| observation.rebuffs)
    }

    pub fn next_due(&self) -> Option<Timestamp> {
        self.agenda.next()
    }

    /// Has it read now, if it never was.
    pub fn watch(&mut self, id: &ResourceId, now: Timestamp) {
        match self.all.get(id) {
            Some(observation) if !observation.is_put_off => return,
            Some(_) => {}
            None => self.add(id, Observation::default()),
        }
        self.hasten(id, now);
        // Those that were put off would else be read one by one, each in its object's turn.
        if !self.batches.is_empty() && id.parent().is_none() {
            let batch = self.batches.remove(&(id.kind.clone(), id.scope.clone()));
            batch.into_iter().flatten().for_each(|id| self.watch(&id, now));
        }
    }

    /// Has it read at its moment, if it never was.
    pub fn watch_at_leisure(&mut self, id: &ResourceId, now: Timestamp, resync: SignedDuration) {
        if self.all.contains_key(id) {
            return;
        }
        let moment = Moment::of(id);
        self.add(id, Observation { is_put_off: true, moment: Some(moment), ..Default::default() });
        self.agenda.set(id, Some(moment.next(now, resync)));
        if id.is_read_together() && !id.is_read_in_turn() && id.parent().is_none() {
            self.batches.entry((id.kind.clone(), id.scope.clone())).or_default().push(id.clone());
        }
    }

    /// Has it checked at this moment, and not at its own.
    pub(super) fn move_to(
        &mut self,
        id: &ResourceId,
        moment: Moment,
        now: Timestamp,
        resync: SignedDuration,
    ) {
        let Some(observation) = self.all.get_mut(id) else { return };
        if observation.moment.replace(moment) != Some(moment) && observation.is_put_off {
            self.agenda.set(id, Some(moment.next(now, resync)));
        }
    }

    pub fn is_put_off(&self, id: &ResourceId) -> bool {
        self.all.get(id).is_some_and(|observation| observation.is_put_off)
    }

    fn add(&mut self, id: &ResourceId, observation: Observation) {
        self.all.insert(id.clone(), observation.into());
        for object in resources::homes(id) {
            self.kept_in.entry(object).or_default().insert(id.clone());
        }
    }

    /// Has it read now, unless it is being read or is backing off from a fault.
    pub fn hasten(&mut self, id: &ResourceId, now: Timestamp) {
        let Some(observation) = self.all.get_mut(id) else { return };
        (observation.urgent, observation.is_put_off) = (true, false);
        if !observation.reading && observation.fault.is_none() {
            self.agenda.set(id, Some(now));
        }
    }

    /// Has it read now, and once more if a read under way may have missed a change.
    pub fn reread(&mut self, id: &ResourceId, now: Timestamp) {
        if let Some(observation) = self.all.get_mut(id) {
            observation.overtaken = observation.reading;
        }
        self.hasten(id, now);
    }

    pub fn reread_kept_in(&mut self, object: &ObjectKey, now: Timestamp) {
        let ids = self.kept_in.get(object).cloned();
        ids.iter().flatten().for_each(|id| self.reread(id, now));
    }

    /// Ends its back-off: the user has done something, which may be the cure.
    pub fn retry(&mut self, id: &ResourceId, now: Timestamp) {
        if self.all.get_mut(id).and_then(|it| it.fault.take()).is_some() {
            self.hasten(id, now);
        }
    }

    /// Notes that we changed it, so that no read so far counts as fresh.
    pub fn outdate(&mut self, id: &ResourceId) {
        if let Some(observation) = self.all.get_mut(id) {
            observation.taken_at = None;
        }
    }

    /// The next one to read, and whether a planner is waiting for it.
    pub fn pop_due(&mut self, now: Timestamp) -> Option<(ResourceId, bool)> {
        let id = self.agenda.pop_due(now)?;
        let observation = self.all.get_mut(&id)?;
        (observation.reading, observation.is_put_off) = (true, false);
        Some((id, observation.urgent))
    }

    pub fn forget(&mut self, id: &ResourceId) {
        self.all.remove(id);
        self.agenda.set(id, None);
        for object in resources::homes(id) {
            let ids = self.kept_in.entry(object.clone()).or_default();
            ids.remove(id);
            if ids.is_empty() {
                self.kept_in.remove(&object);
            }
        }
    }

    /// Says whether a planner may now see something else than it did.
    pub fn put(
        &mut self,
        id: &ResourceId,
        sighting: Sighting<Dynamic>,
        (begun, now): (Timestamp, Timestamp),
        resync: SignedDuration,
    ) -> bool {
        let observation = self.all.entry(id.clone()).or_default();
        observation.reading = false;
        let mut is_news = std::mem::replace(&mut observation.failed, sighting.is_err());
        is_news |= observation.failed;
        let next = match sighting {
            Ok(value) => {
                if observation.value.as_ref() != Some(&value) {
                    (observation.changed_at, is_news) = (Some(now), true);
                    observation.value = Some(value);
                }
                observation.lapsed = false;
                (observation.taken_at, observation.fault) = (Some(begun), None);
                observation.urgent = std::mem::take(&mut observation.overtaken);
                let moment = *observation.moment.get_or_insert_with(|| Moment::of(id));
                if observation.urgent { now } else { moment.next(now, resync) }
            }
            Err(fault) => {
                let count = observation.fault.as_ref().map_or(1, |(_, count)| count + 1);
                let first = if fault.kind.is_transient() { 1 } else { 5 };
                let is_rebuff = matches!(fault.kind, FaultKind::Credentials | FaultKind::Denied);
                observation.rebuffs += usize::from(is_rebuff);
                observation.lapsed |= !is_tolerated(&fault, count);
                observation.fault = Some((fault.into(), count));
                now + backoff(SignedDuration::from_secs(first), count)
            }
        };
        self.agenda.set(id, Some(next));
        is_news
    }
}

fn is_tolerated(fault: &Fault, count: u32) -> bool {
    fault.kind.is_transient() && count <= TOLERATED_FAULTS
}
