//! Manifest types and file loading.

pub mod annotations;
mod object;

pub use object::{GroupKind, Metadata, Object, ObjectKey, OwnerReference};
