//! The manifests of EKS Anywhere on vSphere.
//!
//! No schema holds a default. The methods of each spec apply upstream's.

pub mod annotations;
mod bundles;
mod cluster;
mod datacenter;
mod groups;
mod machine;
mod network;
mod oidc;
mod outline;
mod status;

pub use bundles::*;
pub use cluster::*;
pub use datacenter::*;
pub use groups::*;
pub use machine::*;
pub use network::*;
pub use oidc::*;
pub use status::*;

use crate::fields::{manifest, nothing_required};
use crate::kinds::Column;

/// The group of every kind.
pub const GROUP: &str = "anywhere.eks.amazonaws.com";

/// The one version of every kind.
pub const VERSION: &str = "v1alpha1";

/// The namespace of the Cluster API objects that a Cluster expands into.
pub const SYSTEM_NAMESPACE: &str = "eksa-system";

/// The Secret there that signs in to vCenter.
pub const VSPHERE_SECRET: &str = "vsphere-credentials";

/// The Secret there that signs in to a registry mirror.
pub const MIRROR_SECRET: &str = "registry-credentials";

const STATE: Column = Column::text("State", ".status.kedge.state");

manifest! {
    /// Names an object of this group, in the same namespace.
    #[schemars(transform = nothing_required)]
    pub struct Ref {
        /// Its kind.
        pub kind: String,
        /// Its `metadata.name`.
        pub name: String,
    }

    /// The status of a kind that has no fields of its own there.
    pub struct NoStatus {}
}

/// The whole seconds in a length of time such as `5m` or `1h30m`.
pub fn seconds(text: &str) -> Option<i32> {
    crate::capi::duration::seconds(text)
}
