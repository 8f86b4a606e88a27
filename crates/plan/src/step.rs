//! A change to the world, as data.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::ResourceId;

/// One change that a driver can make.
#[derive(Clone, Debug, PartialEq)]
pub struct Step<A> {
    /// What sort of change it is.
    pub verb: Verb,
    /// What it does, to follow "cannot" or "about to": "attach the policy X".
    pub what: String,
    /// The request for the driver.
    pub action: A,
    /// The fields that it changes, in the user's words.
    pub changes: Vec<Change>,
    /// What it must have to itself, or share, while it runs.
    pub locks: Vec<Lock>,
    /// Whether it costs too much to repeat once the cloud has done it, even if nothing changed.
    pub is_once_only: bool,
}

impl<A> Step<A> {
    /// An update that makes these changes.
    pub fn new(what: impl Into<String>, action: A, changes: Vec<Change>) -> Self {
        let what = what.into();
        Self { verb: Verb::Update, what, action, changes, locks: Vec::new(), is_once_only: false }
    }

    /// Runs only with this lock, which is held until the cloud has finished.
    pub fn locking(mut self, lock: Lock) -> Self {
        self.locks.push(lock);
        self
    }

    pub(crate) fn map<B>(self, convert: impl FnOnce(A) -> B) -> Step<B> {
        let Self { verb, what, action, changes, locks, is_once_only } = self;
        Step { verb, what, action: convert(action), changes, locks, is_once_only }
    }
}

/// What sort of change a step is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    /// Makes the resource.
    Create,
    /// Changes it in place.
    Update,
    /// Deletes one that never worked, or that holds only settings, so that it can be made again.
    Replace,
    /// Deletes it.
    Delete,
    /// Marks it as ours.
    Adopt,
}

/// One field that a step changes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    /// The field of the manifest.
    pub path: String,
    /// What the cloud has; null for nothing.
    pub from: Value,
    /// What it will have; null for nothing.
    pub to: Value,
}

impl Change {
    /// `path` goes from one value to another.
    pub fn new(path: impl Into<String>, from: impl Serialize, to: impl Serialize) -> Self {
        let from = serde_json::to_value(from).unwrap_or_default();
        Self { path: path.into(), from, to: serde_json::to_value(to).unwrap_or_default() }
    }
}

/// Keeps steps of different claims from running at the same time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Lock {
    /// Nothing else that locks this resource may run: a cluster's update slot.
    Exclusive(ResourceId),
    /// Others may share it, but nothing exclusive may run: a change to one of a cluster's parts.
    Shared(ResourceId),
    /// One of the few places for an upgrade. Once taken, it outlasts the step, until the planner
    /// [releases](crate::Planner::release) it.
    Upgrade,
}
