//! What one planner may know of another's claim.

use std::any::Any;

use kedge_api::ObjectKey;
use serde::de::DeserializeOwned;

use crate::model::Entry;
use crate::record::recall;
use crate::{ClaimKey, Code, Pending, Resource, Terms, Want};

/// An object's claim on a resource, as other planners see it.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub(crate) key: &'a ClaimKey,
    pub(crate) entry: &'a Entry,
}

impl<'a> Declared<'a> {
    /// The object.
    pub fn object(&self) -> &'a ObjectKey {
        &self.key.object
    }

    /// What it wants, if it has a readable spec and is not being deleted.
    pub fn wanted<R: Resource>(&self) -> Option<&'a R::Wanted> {
        match &self.entry.claim.want {
            Want::Spec(wanted) if !self.is_deleting() => wanted.get(),
            _ => None,
        }
    }

    /// The last value that it [knew](Want::Known).
    pub fn known<T: Any>(&self) -> Option<&'a T> {
        self.entry.known.as_ref()?.get()
    }

    /// The value that it [knows](Want::Known) now, or why it does not.
    pub fn knows<T: Any>(&self) -> Pending<&'a T> {
        let unknown = || Code::Observing.because(format!("reading {}", self.object()));
        match (&self.entry.claim.want, &self.entry.access) {
            (Want::Known(value), _) => value.get().ok_or_else(unknown),
            (Want::Broken(cause), _) | (_, Err(cause)) => Err(cause.clone()),
            _ => Err(unknown()),
        }
    }

    /// What its planner has [noted](crate::Planner::note).
    pub fn recall<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        recall(&self.entry.memory.notes, key)
    }

    /// Whether it is done with its resource, or with its [last task](Terms::is_last_task).
    pub fn is_released(&self) -> bool {
        self.entry.standing.released
    }

    /// Whether it has begun a step on its resource, or found that to be its own.
    pub fn has_acted(&self) -> bool {
        self.entry.memory.id.is_some()
    }

    /// Whether it waits for the user.
    pub fn is_blocked(&self) -> bool {
        self.entry.standing.blocker.is_some()
    }

    /// Whether it has seen all that it needs to say where it stands.
    pub fn is_decided(&self) -> bool {
        self.entry.standing.decided
    }

    /// Its terms.
    pub fn terms(&self) -> &'a Terms {
        &self.entry.terms
    }

    /// Whether the resource exists and is this object's, or is only read by it.
    pub fn is_held(&self) -> bool {
        self.entry.standing.held
    }

    /// Whether the object's record shows the resource to be its own, whatever its tags say.
    pub fn is_on_record(&self) -> bool {
        self.entry.memory.incarnation.is_some()
    }

    /// Whether the resource is as the object wants it.
    pub fn is_settled(&self) -> bool {
        self.entry.standing.settled
    }

    /// Whether it is being deleted.
    pub fn is_deleting(&self) -> bool {
        self.entry.is_leaving()
    }
}
