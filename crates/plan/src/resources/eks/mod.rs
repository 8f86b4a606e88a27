//! EKS: a cluster and its parts.
//!
//! A new kind of part needs little of its own: its status, health and tags are a [`Life`], its
//! place in the cluster's order of changes is in `turns`, and its roles are in `roles`.

pub mod addon;
pub mod cluster;
mod life;
pub mod nodegroup;
mod roles;
mod turns;

use std::collections::BTreeSet;

pub use addon::Addon;
pub use cluster::Cluster;
pub use life::{Issue, Life, Status};
pub use nodegroup::Nodegroup;
pub(crate) use roles::possible_users;

/// IDs, names or address ranges, whose order means nothing.
pub type Names = BTreeSet<String>;
