//! One Machine, as its group sees it.

use jiff::Timestamp;
use kedge_api::capi::annotations;
use kedge_api::{Object, ObjectKey};

use super::WantedGroup;
use super::bounds::{Fitness, Seat};
use crate::resources::machine::{BLUEPRINT, DISMISSED, Stage, Vitals};
use crate::{Code, Pending, View, digest};

/// A Machine of a group.
pub(super) struct Member<'a> {
    pub object: &'a Object,
    pub key: ObjectKey,
    pub made_at: Timestamp,
    /// `None` if it is leaving, or cannot be examined.
    pub vitals: Option<&'a Vitals>,
    pub seat: Seat,
}

impl<'a> Member<'a> {
    /// Waits while the Machine is still being examined.
    pub fn of(object: &'a Object, wanted: &WantedGroup, view: &View<'a>) -> Pending<Self> {
        let key = object.key();
        let is_predicted = view.is_prediction() && view.claims_of(&key).next().is_none();
        let vitals = match Vitals::of(&key, view) {
            _ if is_leaving(object) || is_predicted => None,
            Err(reading) if reading.code() == Code::Observing => return Err(reading),
            vitals => vitals.ok(),
        };
        let made_at = vitals.map_or(view.now(), |it| it.seen_since);
        let is_current = wanted.blueprint.as_ref().is_none_or(|it| {
            Vitals::outdated_at(object, &it.digest, wanted.rollout_after)
                .is_none_or(|time| view.now() < time)
        });
        let is_on_its_way = |it: &Vitals| it.ailment.is_none() && it.stage != Stage::Unknown;
        let fitness = match vitals {
            _ if is_predicted => Fitness::Available,
            Some(it) if it.is_available => Fitness::Available,
            Some(it) if view.is_prediction() && is_current && is_on_its_way(it) => {
                Fitness::Available
            }
            Some(Vitals { stage: Stage::Joined, .. }) => Fitness::Unready,
            Some(Vitals { stage: Stage::Launching | Stage::Booting, ailment: None, .. }) => {
                Fitness::Unready
            }
            Some(Vitals { stage: Stage::Unknown, .. }) | None => Fitness::Unknown,
            Some(_) => Fitness::Idle,
        };
        let seat = Seat {
            fitness,
            is_current,
            is_marked: object.annotation(annotations::DELETE_MACHINE).is_some(),
            is_pinned: is_pinned(object),
        };
        Ok(Self { object, key, made_at, vitals, seat })
    }

    pub fn is_leaving(&self) -> bool {
        is_leaving(self.object)
    }

    pub fn is_made_from(&self, digest: &str) -> bool {
        self.object.annotation(BLUEPRINT) == Some(digest)
    }

    /// Its place in a deletion order, which is `Oldest`, `Newest` or else random.
    pub fn rank(&self, order: Option<&str>) -> (i64, String) {
        let created = self.object.created().unwrap_or(self.made_at).as_second();
        let age = match order {
            Some("Oldest") => created,
            Some("Newest") => -created,
            _ => 0,
        };
        (age, digest(&self.key.name))
    }
}

/// Whether a Machine is protected or paused by itself.
pub(in crate::resources::machine) fn is_pinned(machine: &Object) -> bool {
    let is_on = |name| machine.annotation(name).is_some_and(|value| value != "false");
    is_on(kedge_api::annotations::DELETION_PROTECTION)
        || is_on(kedge_api::annotations::PAUSED)
        || machine.annotation(annotations::PAUSED).is_some()
}

pub(in crate::resources::machine) fn is_leaving(machine: &Object) -> bool {
    machine.is_deleting() || machine.annotation(DISMISSED).is_some()
}
