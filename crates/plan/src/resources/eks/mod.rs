//! EKS: a cluster and its parts.
//!
//! A new kind of part needs little of its own: its status, health and tags are a [`Life`], its
//! place in the cluster's order of changes is in `turns`, its roles are in `roles`, and whether
//! the cluster can take it is in `room`.

pub mod access_entry;
pub mod addon;
pub mod capability;
pub mod cluster;
pub mod fargate_profile;
pub mod identity_provider;
mod life;
pub mod node_access;
pub mod nodegroup;
pub mod pod_identity;
mod roles;
mod room;
mod turns;

use std::collections::BTreeSet;

pub use access_entry::AccessEntry;
pub use addon::Addon;
pub use capability::Capability;
pub use cluster::Cluster;
pub use fargate_profile::FargateProfile;
pub use identity_provider::IdentityProvider;
pub use life::{Issue, Life, Status};
pub use nodegroup::Nodegroup;
pub use pod_identity::PodIdentity;
pub(crate) use roles::{entries_of, possible_users};

/// IDs, names or address ranges, whose order means nothing.
pub type Names = BTreeSet<String>;
