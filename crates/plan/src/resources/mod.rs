//! Every kind of resource, shared by all dialects.

pub mod child;
pub mod eks;
pub mod iam;
mod tags;

pub use tags::Retag;

use crate::Kind;

/// The registry.
pub static KINDS: &[Kind] = &[
    Kind::of::<child::Child>(),
    Kind::of::<eks::Addon>(),
    Kind::of::<eks::Cluster>(),
    Kind::of::<eks::Nodegroup>(),
    Kind::of::<iam::Policy>(),
    Kind::of::<iam::Role>(),
];

/// The kind with this [`KIND`](crate::Observable::KIND).
pub fn kind(name: &str) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.name == name)
}
