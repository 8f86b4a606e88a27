//! The world as one planner sees it.
//!
//! Every read is noted. That is how the model knows what to observe, and whom to wake when
//! something changes, whether it was named by reference, by name or by ARN.

use std::cell::RefCell;
use std::collections::BTreeSet;

use jiff::Timestamp;
use kedge_api::ObjectKey;

use crate::lookups::Listing;
use crate::model::{Model, Topic};
use crate::resource::Facts;
use crate::{
    Access, Arn, Cause, ClaimKey, Code, Declared, Dynamic, Field, Link, Lock, Observable, Pending,
    Phase, Resource, ResourceId, resources,
};

/// What is known of a resource.
#[derive(Clone, Debug, PartialEq)]
pub enum Observed<T> {
    /// It exists.
    Present(T),
    /// The cloud said that it does not.
    Absent,
    /// It has not been read, or cannot be.
    Unknown(Cause),
}

impl<T> Observed<T> {
    /// Present or absent; a wait if unknown.
    pub fn known(self) -> Pending<Option<T>> {
        match self {
            Self::Present(value) => Ok(Some(value)),
            Self::Absent => Ok(None),
            Self::Unknown(cause) => Err(cause),
        }
    }

    /// As [`known`](Self::known), for a check that is only a courtesy: what Kedge may not read
    /// counts as absent, and is left to the cloud.
    pub fn if_permitted(self) -> Pending<Option<T>> {
        if self.is_forbidden() { Ok(None) } else { self.known() }
    }

    /// Whether Kedge may not read it.
    pub fn is_forbidden(&self) -> bool {
        matches!(self, Self::Unknown(cause) if cause.code() == Code::AccessDenied)
    }
}

/// What one planning pass read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reads {
    pub topics: BTreeSet<Topic>,
    /// The observations that had a value, and so may have shaped a step.
    pub relied_on: BTreeSet<ResourceId>,
    /// The observations that were too old.
    pub stale: BTreeSet<ResourceId>,
    /// The observations that cannot be put off, even for an object that rests.
    pub pressing: BTreeSet<ResourceId>,
}

/// The world as one planner sees it: one snapshot, which does not change while it plans.
pub struct View<'a> {
    pub(crate) model: &'a Model,
    pub(crate) claim: &'a ClaimKey,
    access: &'a Access,
    now: Timestamp,
    pub(crate) reads: RefCell<Reads>,
}

impl<'a> View<'a> {
    pub(crate) fn new(
        model: &'a Model,
        claim: &'a ClaimKey,
        access: &'a Access,
        now: Timestamp,
    ) -> Self {
        Self { model, claim, access, now, reads: RefCell::default() }
    }

    /// The time.
    pub fn now(&self) -> Timestamp {
        self.now
    }

    /// The account and region of the object that is being planned.
    pub fn access(&self) -> &'a Access {
        self.access
    }

    /// The object that is being planned.
    pub fn object(&self) -> &'a ObjectKey {
        &self.claim.object
    }

    /// The proof of ownership that its resources bear.
    pub fn owner(&self) -> &'a str {
        self.model.claims.get(self.claim).map_or("", |entry| &entry.owner)
    }

    /// Whether the world is a prediction, in which the cloud's side effects are missing.
    pub fn is_prediction(&self) -> bool {
        self.model.predicting
    }

    /// The latest observation of a resource or lookup. Asking is what gets it observed.
    pub fn observe<T: Observable>(&self, id: &ResourceId) -> Observed<&'a T> {
        match self.observe_any(id) {
            Observed::Present(value) => value.get().map_or_else(
                || Observed::Unknown(Code::Internal.because(format!("{id} is no {}", T::KIND))),
                Observed::Present,
            ),
            Observed::Absent => Observed::Absent,
            Observed::Unknown(cause) => Observed::Unknown(cause),
        }
    }

    /// The members of a [`Listing`]; none if Kedge may not list them.
    pub fn listed(&self, listing: &ResourceId) -> Pending<&'a [ResourceId]> {
        Ok(self.observe::<Listing>(listing).if_permitted()?.map_or(&[], |listing| &listing.0))
    }

    /// The claim that manages a resource, if an object declares it.
    pub fn declared(&self, id: &ResourceId) -> Option<Declared<'a>> {
        self.claims_on(id).min_by_key(|it| (it.terms().read_only, !it.is_held()))
    }

    /// The claims of an object; none unless it is declared.
    pub fn claims_of(&self, object: &ObjectKey) -> impl Iterator<Item = Declared<'a>> + use<'a> {
        self.about(Topic::Object(object.clone()))
    }

    /// The claim in one of an object's slots.
    pub fn claim_in(&self, object: &ObjectKey, slot: &str) -> Option<Declared<'a>> {
        self.about(Topic::Slot(ClaimKey::new(object.clone(), slot))).next()
    }

    /// A resource that is up. If an object declares it, it must be that object's.
    pub fn made<R: Resource>(&self, id: &ResourceId) -> Pending<&'a R> {
        let declared = self.declared(id);
        if let Some(declared) = declared.filter(|it| it.is_deleting() || !it.is_held()) {
            return Err(self.waiting_for(declared));
        }
        match (self.observe::<R>(id).known()?, declared) {
            (Some(resource), _) if resource.phase() == Phase::Live => Ok(resource),
            (_, Some(declared)) => Err(self.waiting_for(declared)),
            (Some(_), None) => Err(Code::ResourceMissing.because(format!("{id} is not up"))),
            (None, None) => Err(Code::ResourceMissing.because(format!("{id} does not exist"))),
        }
    }

    /// As [`made`](Self::made), and as its object wants it.
    pub fn complete<R: Resource>(&self, id: &ResourceId) -> Pending<&'a R> {
        match self.declared(id).filter(|it| !it.is_settled()) {
            Some(declared) => Err(self.waiting_for(declared)),
            None => self.made(id),
        }
    }

    /// The declared parts of a resource that are of kind `R`, whether or not they exist yet.
    pub fn declared_parts<R: Resource>(&self, id: &ResourceId) -> Vec<&'a ResourceId> {
        let parts = self.about(Topic::Parts(id.clone())).filter_map(|it| it.entry.id.as_ref());
        parts.filter(|part| part.is::<R>()).collect()
    }

    /// The ARN that a link leads to. If an object declares the resource, it must be complete.
    pub fn resolve<R: Resource>(&self, link: &Field<Pending<Link>>) -> Pending<Arn> {
        let resolve = |Link { id, arn }: Link| {
            match (self.declared(&id), &arn) {
                (None, Some(arn)) => return Ok(arn.clone()),
                (Some(declared), _) if !declared.is_settled() || declared.is_deleting() => {
                    return Err(self.waiting_for(declared));
                }
                _ => {}
            }
            let observed = self.observe::<R>(&id).known()?.and_then(R::arn).cloned();
            observed.ok_or_else(|| Code::ResourceMissing.because(format!("{id} does not exist")))
        };
        link.value.clone().and_then(resolve).map_err(|cause| cause.at(link.path))
    }

    /// As [`resolve`](Self::resolve), for a link that may be left out.
    pub fn resolve_optional<R: Resource>(
        &self,
        link: &Field<Option<Pending<Link>>>,
    ) -> Pending<Field<Option<Arn>>> {
        let arn = link.value.clone().map(|value| self.resolve::<R>(&link.with(value)));
        Ok(link.with(arn.transpose()?))
    }

    pub(crate) fn observe_any(&self, id: &ResourceId) -> Observed<&'a Dynamic> {
        if !self.access.reaches(id) {
            let message = format!("{id} is in another account, {}", id.scope.account);
            return Observed::Unknown(Code::AccessDenied.because(message));
        }
        self.note(Topic::Observation(id.clone()));
        let observed = self.model.observations.get(id);
        if !matches!(observed, Observed::Unknown(_)) {
            self.reads.borrow_mut().relied_on.insert(id.clone());
        }
        observed
    }

    pub(crate) fn facts(&self, id: &ResourceId) -> Pending<Option<Facts>> {
        let observed = self.observe_any(id).known()?;
        Ok(observed.zip(resources::kind(&id.kind)).and_then(|(it, kind)| (kind.facts)(it)))
    }

    /// Whether the observation of `id` was begun at or after this time.
    pub(crate) fn seen_since(&self, id: &ResourceId, time: Timestamp) -> bool {
        self.is_prediction() || self.model.observations.taken_at(id) >= Some(time)
    }

    /// Waits until these observations are no older than this time, and asks for that.
    pub(crate) fn refresh<'i>(
        &self,
        ids: impl IntoIterator<Item = &'i ResourceId>,
        time: Timestamp,
    ) -> Pending<()> {
        let stale: Vec<_> = ids.into_iter().filter(|id| !self.seen_since(id, time)).collect();
        self.reads.borrow_mut().stale.extend(stale.iter().copied().cloned());
        stale.first().map_or(Ok(()), |id| Err(Code::Observing.because(format!("reading {id}"))))
    }

    /// Has something observed without delay, even if the object rests.
    pub(crate) fn press_for(&self, id: &ResourceId) {
        self.note(Topic::Observation(id.clone()));
        self.reads.borrow_mut().pressing.insert(id.clone());
    }

    /// As [`refresh`](Self::refresh), for all that was read so far.
    pub(crate) fn refresh_all(&self, time: Timestamp) -> Pending<()> {
        let relied_on = self.reads.borrow().relied_on.clone();
        self.refresh(&relied_on, time)
    }

    /// Whether anything that was read so far has changed since this time.
    pub(crate) fn changed_since(&self, time: Timestamp) -> bool {
        let reads = self.reads.borrow();
        reads.relied_on.iter().any(|id| self.model.observations.changed_at(id) > Some(time))
    }

    pub(crate) fn claims_on(&self, id: &ResourceId) -> impl Iterator<Item = Declared<'a>> {
        self.about(Topic::Claims(id.clone()))
    }

    pub(crate) fn users_of(&self, id: &ResourceId) -> impl Iterator<Item = Declared<'a>> + use<'a> {
        self.about(Topic::Users(id.clone()))
    }

    /// Waits until the other objects' resources in the account have been read once. Before that,
    /// [`users_of`](Self::users_of) lacks those whose use only the cloud knows.
    pub(crate) fn await_users(&self) -> Pending<()> {
        let others = self.model.claims.all().filter(|(key, _)| key.object != self.claim.object);
        let ids = others.filter_map(|(_, entry)| entry.id.as_ref());
        let unread = ids.filter(|id| self.access.reaches(id) && self.model.observations.awaits(id));
        unread.max().map_or(Ok(()), |id| self.observe_any(id).known().map(drop))
    }

    pub(crate) fn needing(&self, id: &ResourceId) -> impl Iterator<Item = Declared<'a>> + use<'a> {
        self.about(Topic::Needs(id.clone()))
    }

    /// Another claim that keeps this one from taking a lock.
    pub fn contender(&self, lock: &Lock) -> Option<Declared<'a>> {
        let others = |lock| self.about(Topic::Lock(lock)).filter(|it| it.key != self.claim);
        match lock {
            Lock::Shared(id) => others(Lock::Exclusive(id.clone())).next(),
            Lock::Exclusive(id) => {
                others(lock.clone()).chain(others(Lock::Shared(id.clone()))).next()
            }
            Lock::Upgrade if self.is_prediction() => None,
            Lock::Upgrade => {
                let places = self.model.settings.max_concurrent_upgrades.get();
                others(Lock::Upgrade).nth(places - 1)
            }
        }
    }

    fn about(&self, topic: Topic) -> impl Iterator<Item = Declared<'a>> + use<'a> {
        let model = self.model;
        let keys = model.subjects_of(&topic).iter();
        self.note(topic);
        keys.filter_map(move |key| Some(Declared { key, entry: model.claims.get(key)? }))
    }

    pub(crate) fn note(&self, topic: Topic) {
        self.reads.borrow_mut().topics.insert(topic);
    }
}
