//! Every kind of resource, shared by all dialects.

pub mod iam;
mod tags;

pub use tags::Retag;

use crate::Kind;

/// The registry.
pub static KINDS: &[Kind] = &[Kind::of::<iam::Policy>(), Kind::of::<iam::Role>()];

/// The kind with this [`KIND`](crate::Observable::KIND).
pub fn kind(name: &str) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.name == name)
}
