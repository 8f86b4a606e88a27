//! Where objects are kept: one trait, with the semantics of a Kubernetes API server.
//!
//! A store promises compare-and-swap on one object, and nothing across objects.

mod instance;
pub mod kubernetes;
pub mod moving;
mod profile;
pub mod sqlite;
mod standing;

use std::collections::BTreeMap;

use async_trait::async_trait;
use futures::stream::BoxStream;
pub use instance::{Instance, InvalidInstance};
use kedge_api::summary::Summary;
use kedge_api::{GroupKind, Object, ObjectKey, Packed};
pub use profile::{Profile, SandboxScope};
pub use standing::{Peer, Standing};

/// Holds objects.
#[async_trait]
pub trait Store: Send + Sync {
    /// The name that goes into the ownership tags of this store's resources.
    fn instance(&self) -> &str;

    /// One object.
    async fn get(&self, key: &ObjectKey) -> Result<Option<Object>, Error>;

    /// Every object that the engine works from, in key order.
    async fn list(&self) -> Result<Vec<Object>, Error>;

    /// Whether lists and watches leave out a Secret, which only [`get`](Self::get) then shows.
    fn hides(&self, _key: &ObjectKey) -> bool {
        false
    }

    /// The objects of one kind in a namespace that have a label with this value, in key order.
    /// Unlike the watch, it shows every write before it.
    async fn select(
        &self,
        kind: GroupKind,
        namespace: &str,
        label: (&str, &str),
    ) -> Result<Vec<Object>, Error>;

    /// Follows [`list`](Self::list). Starts with [`Change::Reset`] or [`Change::Partial`], and
    /// sends another whenever it may have missed something. It recovers from faults by itself, and
    /// never ends.
    fn watch(&self) -> BoxStream<'static, Change>;

    /// Creates or updates objects from their manifests, and returns them as stored.
    ///
    /// A field that an earlier manifest set and this one lacks is removed; a field that someone
    /// else set stays. Applying the same manifest again writes nothing. If any is refused, none
    /// is stored.
    async fn apply(&self, manifests: &[Object], mode: Mode) -> Result<Vec<Object>, Error>;

    /// Creates an object; [`Error::Conflict`] if it exists.
    async fn create(&self, object: &Object) -> Result<Object, Error>;

    /// Replaces everything but the status, if `metadata.resource_version` is still current.
    /// Taking the last finalizer off a deleted object removes it, and gives `None`.
    async fn update(&self, object: &Object) -> Result<Option<Object>, Error>;

    /// Replaces the status alone, if `metadata.resource_version` is still current.
    async fn update_status(&self, object: &Object) -> Result<Object, Error>;

    /// Asks for the deletion of objects. One with finalizers is only marked; one that does not
    /// exist is passed over.
    async fn delete(&self, keys: &[ObjectKey]) -> Result<(), Error>;

    /// Records, where the store has Events, that an object has come to stand like this.
    async fn announce(&self, _object: &Object, _summary: &Summary) -> Result<(), Error> {
        Ok(())
    }

    /// Returns once a call has found that the store does not hold what was written to it. Every
    /// later call fails. A server that has such trouble is merely unavailable.
    async fn damaged(&self) -> Error {
        std::future::pending().await
    }

    /// As [`damaged`](Self::damaged), and also once its disk has failed a call, which may pass.
    async fn failed(&self) -> Error {
        self.damaged().await
    }
}

/// Whether [`Store::apply`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Store the result.
    Write,
    /// Only return what would be stored.
    DryRun,
}

/// What [`Store::watch`] sends.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// These are all the objects; any other is gone.
    Reset(Vec<Packed>),
    /// As a reset, but nothing is known of the objects of these kinds, each for its reason.
    Partial(Vec<Packed>, BTreeMap<GroupKind, String>),
    /// An object was created or changed. It may be older than what a write has since returned.
    Put(Box<Object>),
    /// An object is gone.
    Removed(ObjectKey),
}

/// Why a store could not do as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Someone else wrote, created or removed the object first.
    #[error("{0} changed in the meantime")]
    Conflict(ObjectKey),
    /// The store will not take the object as it is.
    #[error("{key} was refused: {reason}")]
    Refused {
        /// The object.
        key: ObjectKey,
        /// The store's words.
        reason: String,
    },
    /// The store cannot be reached, read or written. A write may or may not have happened.
    #[error("{0}")]
    Unavailable(String),
}
