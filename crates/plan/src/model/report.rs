//! What the model has to say about each object.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use kedge_api::ObjectKey;
use kedge_api::summary::{Actor, State, Summary, Wait};
use serde::de::DeserializeOwned;

use super::{Model, Topic};
use crate::lifecycle::Tenure;
use crate::record::{Memory, Notes, recall};
use crate::resources::iam::Role;
use crate::{Cause, Claim, Dynamic, Observable, Record, ResourceId, Want};

/// Where an object and its resources stand.
#[derive(Clone, Debug)]
pub struct Report {
    /// The part of the status that all dialects share.
    pub summary: Summary,
    /// Whether all was read that the summary depends on. If not, the last status still stands.
    pub decided: bool,
    /// Whether every resource is as the object wants it, paused or not.
    pub settled: bool,
    /// The object's region, once its credentials are known.
    pub region: Option<String>,
    /// Whether the object is [being released](crate::Terms::releasing).
    pub releasing: bool,
    /// Whether the object is being deleted or released, and is done with all its resources.
    pub released: bool,
    /// The record to store; `None` if the stored one must be left alone.
    pub record: Option<Record>,
    resources: BTreeMap<String, (ResourceId, Option<Option<Dynamic>>)>,
    known: BTreeMap<String, Dynamic>,
    notes: BTreeMap<String, Notes>,
    /// The waits of each slot that is not settled.
    unsettled: BTreeMap<String, Vec<Wait>>,
}

impl Report {
    /// Adds a wait that the model cannot know of, ahead of its own.
    pub fn obstruct(&mut self, cause: &Cause, since: Timestamp) {
        self.summary.waits.insert(0, cause.since(since));
        if self.summary.state != State::Deleting {
            self.summary.state = State::Blocked;
        }
        (self.decided, self.settled) = (true, false);
    }

    /// The resource in a slot, whether or not it exists.
    pub fn id(&self, slot: &str) -> Option<&ResourceId> {
        self.resources.get(slot).map(|(id, _)| id)
    }

    /// The resource in a slot as last seen, if it is the object's own, or is read by it.
    pub fn observed<T: Observable>(&self, slot: &str) -> Option<&T> {
        self.resources.get(slot)?.1.as_ref()?.as_ref()?.get()
    }

    /// Every `T` that the object has, in the order of their slots.
    pub fn all_observed<T: Observable>(&self) -> impl Iterator<Item = (&ResourceId, &T)> {
        self.resources.iter().filter_map(|(slot, (id, _))| Some((id, self.observed(slot)?)))
    }

    /// The last value that the claim in a slot [knew](crate::Want::Known).
    pub fn known<T: Any>(&self, slot: &str) -> Option<&T> {
        self.known.get(slot)?.get()
    }

    /// What the planner of a slot has [noted](crate::Planner::note).
    pub fn recall<T: DeserializeOwned>(&self, slot: &str, key: &str) -> Option<T> {
        recall(self.notes.get(slot)?, key)
    }

    /// The most pressing wait in the slots that begin like this.
    pub fn wait_in(&self, prefix: &str) -> Option<&Wait> {
        let slots = self.unsettled.iter().filter(|(slot, _)| slot.starts_with(prefix));
        slots.flat_map(|(_, waits)| waits).min_by_key(|wait| (wait.actor, wait.waits_for.is_some()))
    }

    /// Whether the resource in a slot has been read at all. If not, what an earlier status says
    /// of it is the best there is.
    pub fn has_seen(&self, slot: &str) -> bool {
        self.resources.get(slot).is_some_and(|(_, seen)| seen.is_some())
    }
}

impl Model {
    /// The objects whose report, or whose steps, may have changed since the last call.
    pub fn take_touched(&mut self) -> BTreeSet<ObjectKey> {
        std::mem::take(&mut self.touched)
    }

    /// The report on a declared object.
    pub fn report(&self, object: &ObjectKey) -> Option<Report> {
        let entries = Vec::from_iter(self.claims.of(object));
        let entries = entries.iter().copied();
        let (_, first) = entries.clone().min_by_key(|(key, _)| key.slot != Claim::MAIN)?;
        let all = |test: fn(&super::Entry) -> bool| entries.clone().all(|(_, entry)| test(entry));

        let own = entries.clone().filter(|(_, entry)| entry.counts());
        let waits = gathered(object, own.flat_map(|(_, it)| &it.waits));
        let state = match waits.first() {
            _ if first.deleting => State::Deleting,
            _ if first.paused => State::Paused,
            None => State::Ready,
            Some(wait) if wait.actor == Actor::User => State::Blocked,
            Some(_) => State::Progressing,
        };

        let (mut part_of, mut uses) = (None, BTreeSet::new());
        for topic in entries.clone().flat_map(|(key, _)| self.subjects.topics(key)) {
            match topic {
                Topic::Parts(id) => part_of = part_of.or(self.other_claimant(id, object)),
                Topic::Needs(id) => uses.extend(self.other_claimant(id, object)),
                _ => {}
            }
        }

        let blank = Memory::default();
        let remembered = entries.clone().filter(|(_, it)| *it.memory != blank);
        let remembered = remembered.map(|(key, it)| (key.slot.clone(), Memory::clone(&it.memory)));
        let resources = entries.clone().filter_map(|(key, entry)| {
            let id = entry.id.clone()?;
            // A spec that cannot be planned says nothing against a resource that is on record.
            let ours = entry.standing.held || entry.memory.incarnation.is_some();
            let observed = self.observations.last(&id).map(|seen| seen.filter(|_| ours).cloned());
            Some((key.slot.clone(), (id, observed)))
        });
        Some(Report {
            summary: Summary {
                revision: first.revision.to_string(),
                state,
                resource: first.id.as_ref().map(ToString::to_string).unwrap_or_default(),
                waits,
                warnings: entries.clone().flat_map(|(_, it)| it.warnings.clone()).collect(),
                part_of,
                uses: uses.into_iter().collect(),
            },
            decided: all(|entry| entry.standing.decided),
            settled: !first.deleting && all(|entry| entry.standing.settled || !entry.counts()),
            region: first.access.as_ref().ok().map(|access| access.scope.region.clone()),
            releasing: first.terms.releasing,
            released: first.is_ending() && all(|entry| entry.tenure == Tenure::Released),
            record: all(|entry| entry.unreadable.is_none())
                .then(|| Record::new(&first.owner, remembered.collect())),
            resources: resources.collect(),
            known: (entries.clone())
                .filter_map(|(key, it)| Some((key.slot.clone(), it.known.clone()?)))
                .collect(),
            notes: (entries.clone().filter(|(_, it)| !it.memory.notes.is_empty()))
                .map(|(key, it)| (key.slot.clone(), it.memory.notes.clone()))
                .collect(),
            unsettled: (entries.clone().filter(|(_, it)| !it.standing.settled))
                .map(|(key, it)| (key.slot.clone(), it.waits.clone()))
                .collect(),
        })
    }

    /// The resources that objects need or the roles that they assume, which no object declares.
    pub fn undeclared_needs(&self) -> BTreeSet<ResourceId> {
        let topics = self.claims.all().flat_map(|(key, _)| self.subjects.topics(key));
        let needs = topics.filter_map(|topic| match topic {
            Topic::Needs(id) | Topic::Parts(id) => Some(id),
            _ => None,
        });
        // A claim whose resource has yet to be named has no topics.
        let needs =
            needs.cloned().chain(self.claims.all().flat_map(|(_, it)| match &it.declared.want {
                Want::Derived(recipe) => recipe.needs(),
                _ => Vec::new(),
            }));
        let roles = self.claims.all().flat_map(|(_, it)| &it.access).flat_map(|it| &it.roles);
        let assumed = roles.map(|it| Role::link(&it.role).id);
        needs.chain(assumed).filter(|id| !self.is_claimed(id)).collect()
    }

    fn other_claimant(&self, id: &ResourceId, object: &ObjectKey) -> Option<ObjectKey> {
        let mut claimants =
            self.subjects.get(&Topic::Claims(id.clone())).iter().map(|key| &key.object);
        claimants.find(|other| *other != object).cloned()
    }
}

/// The waits of all of an object's claims, each said once, and the most pressing first.
fn gathered<'a>(object: &ObjectKey, all: impl Iterator<Item = &'a Wait> + Clone) -> Vec<Wait> {
    // That one of its resources waits for another says nothing that the other does not.
    let is_echo = |wait: &Wait| wait.waits_for.as_ref() == Some(object);
    let has_source = all.clone().any(|wait| !is_echo(wait));
    let mut waits = Vec::<Wait>::new();
    for wait in all.filter(|wait| !(has_source && is_echo(wait))) {
        if !waits.iter().any(|it| (&it.code, &it.message) == (&wait.code, &wait.message)) {
            waits.push(wait.clone());
        }
    }
    waits.sort_by_key(|wait| wait.actor);
    waits
}
