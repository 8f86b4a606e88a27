//! What a resource's planner works with.

use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::lifecycle::Scratch;
use crate::record::{Memory, recall};
use crate::{Cause, Lock, Resource, ResourceId, Step, Terms, View};

/// Collects the steps and waits of one resource. The comparisons are in `diff`.
pub struct Planner<'a, R: Resource> {
    /// The resource.
    pub id: &'a ResourceId,
    /// The rest of the world. Whatever is read through it wakes this planner when it changes.
    pub view: &'a View<'a>,
    /// The proof of ownership that the resource has, or is to get.
    pub owner: &'a str,
    /// What Kedge may do to it.
    pub terms: &'a Terms,
    pub(crate) memory: Memory,
    pub(crate) scratch: Scratch,
    pub(crate) steps: Vec<Step<R::Action>>,
    pub(crate) renewal: Option<Step<R::Action>>,
    pub(crate) waits: Vec<Cause>,
    pub(crate) warnings: Vec<String>,
    pub(crate) wake: Option<Timestamp>,
}

impl<R: Resource> Planner<'_, R> {
    /// Proposes a step. Steps run in this order, and the failure of one stops no other.
    pub fn step(&mut self, step: Step<R::Action>) {
        self.steps.push(step);
    }

    /// Reports a wait, which stops no step.
    pub fn wait(&mut self, cause: Cause) {
        if !self.waits.contains(&cause) {
            self.waits.push(cause);
        }
    }

    /// The value, or else a wait for it: for what one step needs and the others do not.
    pub fn or_wait<T>(&mut self, pending: Result<T, Cause>) -> Option<T> {
        pending.map_err(|cause| self.wait(cause)).ok()
    }

    /// Says something that holds nothing up.
    pub fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    /// Keeps a small value in the record, which is stored before any step runs. A planner runs
    /// any number of times, so what it notes must not depend on how many. `None` drops the note.
    pub fn note(&mut self, key: &str, value: impl Serialize) {
        match serde_json::to_value(value).ok().filter(|value| !value.is_null()) {
            Some(value) => self.memory.notes.insert(key.into(), value),
            None => self.memory.notes.remove(key),
        };
    }

    /// What was [noted](Self::note).
    pub fn recall<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        recall(&self.memory.notes, key)
    }

    /// Whether a lock that outlasts its step is still held.
    pub fn holds(&self, lock: &Lock) -> bool {
        self.memory.held.contains(lock)
    }

    /// Gives up a lock that outlasts its step.
    pub fn release(&mut self, lock: &Lock) {
        self.memory.held.remove(lock);
    }

    /// Has everything read and planned again at this time, at the latest.
    pub fn wake_at(&mut self, time: Timestamp) {
        if time > self.view.now() {
            self.wake = Some(self.wake.map_or(time, |wake| wake.min(time)));
        }
    }
}
