//! Wants that follow from the world: the ID of a subnet that Kedge makes, the endpoint in user data.
//!
//! A dialect cannot know these when it lowers an object, so it hands over a [`Recipe`]. The model
//! follows it whenever something that it read has changed, in predictions too, so a plan shows the
//! whole route.

use std::any::Any;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::record::{Notes, recall};
use crate::{Cause, Pending, ResourceId, View, Want};

/// How long a report is held up for a read that would only make it fresher, and the shortest time
/// between two looks at something that is changing.
const MOMENT: SignedDuration = SignedDuration::from_secs(10);

/// Works out what a claim wants. The implementing type holds what the manifests say.
pub trait Recipe: fmt::Debug + PartialEq + Send + Sync + 'static {
    /// What is wanted, given the world as it is. An error holds up the whole resource, and hides
    /// what is wanted from other planners.
    fn want(&self, cx: &mut Inquiry) -> Pending<Want>;

    /// The resource, where only the world can tell which it is. When that comes to be another,
    /// the one on record is deleted first.
    fn id(&self, _view: &View) -> Option<Pending<ResourceId>> {
        None
    }

    /// What the manifests name for it to use, as [`Resource::needs`](crate::Resource::needs) would
    /// if nothing had to be looked up.
    fn needs(&self) -> Vec<ResourceId> {
        Vec::new()
    }
}

/// The world as a recipe sees it, and what the recipe has to say besides its result.
pub struct Inquiry<'a> {
    view: &'a View<'a>,
    pub(crate) waits: Vec<Cause>,
    pub(crate) warnings: Vec<String>,
    pub(crate) wake: Option<Timestamp>,
    pub(crate) notes: Notes,
}

impl<'a> Inquiry<'a> {
    pub(crate) fn new(view: &'a View<'a>) -> Self {
        Self { view, waits: Vec::new(), warnings: Vec::new(), wake: None, notes: Notes::new() }
    }

    /// Reports a wait, which stops no step.
    pub fn wait(&mut self, cause: Cause) {
        self.waits.push(cause);
    }

    /// The value, or else a wait for it.
    pub fn or_wait<T>(&mut self, pending: Pending<T>) -> Option<T> {
        pending.map_err(|cause| self.wait(cause)).ok()
    }

    /// Says something that holds nothing up.
    pub fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    /// Keeps a small value in the claim's record, even while the claim has to wait.
    pub fn note(&mut self, key: &str, value: impl Serialize) {
        self.notes.extend(serde_json::to_value(value).map(|value| (key.into(), value)));
    }

    /// What was [noted](Self::note).
    pub fn recall<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        let stored = || recall(&self.model.claims.get(self.claim)?.memory.notes, key);
        recall(&self.notes, key).or_else(stored)
    }

    /// When this was first asked with this key, in whole seconds. It is a [note](Self::note).
    pub fn since(&mut self, key: &str) -> Timestamp {
        let second = Timestamp::from_second(self.now().as_second()).unwrap_or(self.now());
        let since = self.recall(key).unwrap_or(second);
        self.note(key, since);
        since
    }

    /// Has `id` read again whenever `source` has changed, and waits a moment for that read.
    pub fn read_after(&mut self, id: &ResourceId, source: &ResourceId) -> Pending<()> {
        let Some(changed) = self.changed_at(source) else { return Ok(()) };
        match self.refresh([id], changed) {
            Err(reading) if self.now() < changed + MOMENT => {
                self.wake_at(changed + MOMENT);
                Err(reading)
            }
            _ => Ok(()),
        }
    }

    /// Has something that is expected to change read again soon, and less often the longer it
    /// stays the same. Nothing waits for that.
    pub fn keep_an_eye_on(&mut self, id: &ResourceId) {
        let now = self.now();
        let quiet = now.duration_since(self.changed_at(id).unwrap_or(now));
        let pause = (quiet / 4).max(MOMENT);
        // The answer is only whether a read was asked for.
        let _ = self.refresh([id], now - pause + MOMENT / 10);
        self.wake_at(now + pause);
    }

    /// Has what it reads, and no object declares, read again at this interval. All who poll at the
    /// same interval do so at the same moments, and share the reads.
    pub fn poll(&mut self, every: SignedDuration) {
        let (now, every) = (self.now().as_second(), every.as_secs().max(1));
        self.wake_at(Timestamp::UNIX_EPOCH + SignedDuration::from_secs(now - now % every + every));
    }

    fn changed_at(&self, id: &ResourceId) -> Option<Timestamp> {
        self.model.observations.changed_at(id)
    }

    /// Has the recipe followed again at this time, at the latest.
    pub fn wake_at(&mut self, time: Timestamp) {
        if time > self.now() {
            self.wake = Some(self.wake.map_or(time, |wake| wake.min(time)));
        }
    }
}

impl<'a> Deref for Inquiry<'a> {
    type Target = View<'a>;

    fn deref(&self) -> &View<'a> {
        self.view
    }
}

/// A [`Recipe`] with its type erased.
#[derive(Clone)]
pub struct Derivation(Arc<dyn Erased>);

trait Erased: Any + fmt::Debug + Send + Sync {
    fn follow(&self, cx: &mut Inquiry) -> Pending<Want>;
    fn resource(&self, view: &View) -> Option<Pending<ResourceId>>;
    fn named(&self) -> Vec<ResourceId>;
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Recipe> Erased for T {
    fn follow(&self, cx: &mut Inquiry) -> Pending<Want> {
        self.want(cx)
    }

    fn resource(&self, view: &View) -> Option<Pending<ResourceId>> {
        self.id(view)
    }

    fn named(&self) -> Vec<ResourceId> {
        self.needs()
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl Derivation {
    pub(crate) fn new(recipe: impl Recipe) -> Self {
        Self(Arc::new(recipe))
    }

    pub(crate) fn want(&self, cx: &mut Inquiry) -> Want {
        self.0.follow(cx).unwrap_or_else(Want::Broken)
    }

    pub(crate) fn id(&self, view: &View) -> Option<Pending<ResourceId>> {
        self.0.resource(view)
    }

    pub(crate) fn needs(&self) -> Vec<ResourceId> {
        self.0.named()
    }
}

impl PartialEq for Derivation {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }
}

impl fmt::Debug for Derivation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
