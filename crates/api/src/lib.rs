//! Manifest types and file loading.

pub mod ack;
pub mod annotations;
mod fields;
pub mod kinds;
mod object;
mod text;

pub use kinds::Spec;
pub use object::{GroupKind, Metadata, Object, ObjectKey, OwnerReference};
