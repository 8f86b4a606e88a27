//! The latest observation of everything that a planner has asked about, and when to read again.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use super::agenda::Agenda;
use crate::driver::Sighting;
use crate::lifecycle::backoff;
use crate::{Code, Dynamic, Fault, FaultKind, Observed, ResourceId, digest, resources};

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
    fault: Option<(Fault, u32)>,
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
    /// Its [`moment`], once that has been worked out.
    moment: Option<i64>,
}

/// Observations, shared by all who read them.
#[derive(Clone, Default)]
pub(crate) struct Observations {
    all: BTreeMap<ResourceId, Observation>,
    agenda: Agenda<ResourceId>,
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

    /// The last value that was read, however old.
    pub fn last(&self, id: &ResourceId) -> Option<Option<&Dynamic>> {
        self.all.get(id)?.value.as_ref().map(Option::as_ref)
    }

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

    /// Has it read, if it never was.
    pub fn watch(&mut self, id: &ResourceId, now: Timestamp) {
        if !self.all.contains_key(id) {
            self.all.insert(id.clone(), Observation::default());
            self.hasten(id, now);
        }
    }

    /// Has it read now, unless it is being read or is backing off from a fault.
    pub fn hasten(&mut self, id: &ResourceId, now: Timestamp) {
        let Some(observation) = self.all.get_mut(id) else { return };
        observation.urgent = true;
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
        observation.reading = true;
        Some((id, observation.urgent))
    }

    pub fn forget(&mut self, id: &ResourceId) {
        self.all.remove(id);
        self.agenda.set(id, None);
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
                }
                (observation.value, observation.lapsed) = (Some(value), false);
                (observation.taken_at, observation.fault) = (Some(begun), None);
                observation.urgent = std::mem::take(&mut observation.overtaken);
                let moment = *observation.moment.get_or_insert_with(|| moment(id));
                if observation.urgent { now } else { next_resync(moment, now, resync) }
            }
            Err(fault) => {
                let count = observation.fault.as_ref().map_or(1, |(_, count)| count + 1);
                let first = if fault.kind.is_transient() { 1 } else { 5 };
                let is_rebuff = matches!(fault.kind, FaultKind::Credentials | FaultKind::Denied);
                observation.rebuffs += usize::from(is_rebuff);
                observation.lapsed |= !is_tolerated(&fault, count);
                observation.fault = Some((fault, count));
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

/// Each resource has its own moment in the interval, so that a fleet is not read in one burst.
/// Kinds that are read together share theirs.
fn moment(id: &ResourceId) -> i64 {
    let together = resources::kind(&id.kind).is_some_and(|kind| kind.read_together);
    let seed = if together { format!("{} {:?}", id.kind, id.scope) } else { format!("{id:?}") };
    i64::from_str_radix(&digest(&seed)[..12], 16).unwrap_or_default()
}

fn next_resync(moment: i64, now: Timestamp, resync: SignedDuration) -> Timestamp {
    let interval = i64::try_from(resync.as_millis()).unwrap_or(i64::MAX).max(1);
    now + SignedDuration::from_millis(
        interval - (now.as_millisecond() - moment).rem_euclid(interval),
    )
}
