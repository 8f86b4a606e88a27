//! Starting on a large fleet without reading all of it at once.
//!
//! An object that was ready when the last engine stopped may rest. Its status stands, and what it
//! asks about is first read when the drift check would have read it anyway. It is roused as soon
//! as it is edited, something is found amiss with it, or an object that is at work looks to it.

use std::collections::BTreeSet;

use jiff::Timestamp;
use kedge_api::ObjectKey;

use super::agenda::Agenda;
use super::moment::Moment;
use super::{Model, Topic};
use crate::ClaimKey;

/// The objects that rest.
#[derive(Clone, Default)]
pub(super) struct Rest {
    objects: BTreeSet<ObjectKey>,
    /// Those whose turn has yet to come. After it they read at once, but still rouse nobody.
    turns: Agenda<ObjectKey>,
}

impl Rest {
    pub fn has(&self, object: &ObjectKey) -> bool {
        self.objects.contains(object)
    }

    pub fn awaits_turn(&self, object: &ObjectKey) -> bool {
        self.turns.has(object)
    }

    pub fn next_turn(&self) -> Option<Timestamp> {
        self.turns.next()
    }
}

impl Model {
    /// Lets an object rest that was just declared. Its turn comes with that of its cluster.
    pub fn let_rest(&mut self, object: &ObjectKey, now: Timestamp) {
        let moment = Moment::of_object(object, &self.claims);
        self.rest.objects.insert(object.clone());
        self.rest.turns.set(object, Some(moment.next(now, self.settings.resync)));
    }

    /// Ends an object's rest, if it has one.
    pub fn rouse(&mut self, object: &ObjectKey) {
        if self.rest.objects.remove(object) {
            self.rest.turns.set(object, None);
            self.plan_undecided(object);
        }
    }

    /// Ends every object's rest.
    pub fn rouse_all(&mut self) {
        for object in std::mem::take(&mut self.rest).objects {
            self.plan_undecided(&object);
        }
    }

    /// Rouses the objects that a claim looks to.
    pub(super) fn rouse_subjects(&mut self, claim: &ClaimKey, topics: &BTreeSet<Topic>) {
        if self.rest.objects.is_empty() {
            return;
        }
        let claims = topics.iter().flat_map(|topic| self.subjects_of(topic));
        let objects = claims.map(|key| &key.object).filter(|object| self.rest.has(object));
        let mut objects = BTreeSet::from_iter(objects.cloned());
        if topics.iter().any(|topic| matches!(topic, Topic::Users(_))) {
            objects.extend(self.resting_beside(claim));
        }
        objects.iter().for_each(|object| self.rouse(object));
    }

    /// Who uses a resource that is to go may only show once all in its account have been read.
    fn resting_beside(&self, claim: &ClaimKey) -> Vec<ObjectKey> {
        let going = self.claims.get(claim).filter(|it| it.is_leaving() || it.terms.releasing);
        let Some(id) = going.and_then(|entry| entry.id.as_ref()) else { return Vec::new() };
        let is_near = |object: &&ObjectKey| {
            let mut accesses = self.claims.of(object).map(|(_, entry)| &entry.access);
            accesses.any(|access| access.as_ref().map_or(true, |it| it.reaches(id)))
        };
        self.rest.objects.iter().filter(is_near).cloned().collect()
    }

    pub(super) fn take_turns(&mut self, now: Timestamp) {
        while let Some(object) = self.rest.turns.pop_due(now) {
            self.plan_undecided(&object);
        }
    }

    fn plan_undecided(&mut self, object: &ObjectKey) {
        let undecided = self.claims.of(object).filter(|(_, entry)| !entry.standing.decided);
        self.dirty.extend(undecided.map(|(key, _)| key.clone()));
    }
}
