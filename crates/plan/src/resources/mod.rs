//! Every kind of resource, shared by all dialects.

pub mod child;
pub mod eks;
pub mod export;
pub mod iam;
mod tags;

pub use tags::Retag;

use crate::Kind;

/// The registry.
pub static KINDS: &[Kind] = &[
    Kind::of::<child::Child>(),
    Kind::of::<eks::AccessEntry>(),
    Kind::of::<eks::Addon>(),
    Kind::of::<eks::Capability>(),
    Kind::of::<eks::Cluster>(),
    Kind::of::<eks::FargateProfile>(),
    Kind::of::<eks::IdentityProvider>(),
    Kind::of::<eks::Nodegroup>(),
    Kind::of::<eks::PodIdentity>(),
    Kind::of::<export::DataKey>(),
    Kind::of::<iam::Group>(),
    Kind::of::<iam::InstanceProfile>(),
    Kind::of::<iam::OidcProvider>(),
    Kind::of::<iam::Policy>(),
    Kind::of::<iam::Role>(),
    Kind::of::<iam::ServiceLinkedRole>(),
    Kind::of::<iam::User>(),
];

/// The kind with this [`KIND`](crate::Observable::KIND).
pub fn kind(name: &str) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.name == name)
}
