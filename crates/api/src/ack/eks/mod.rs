//! The group `eks.services.k8s.aws`.

pub mod access_entry;
pub mod addon;
pub mod capability;
pub mod cluster;
pub mod fargate_profile;
pub mod identity_provider;
pub mod nodegroup;
pub mod pod_identity;

pub use access_entry::*;
pub use addon::*;
pub use capability::*;
pub use cluster::*;
pub use fargate_profile::*;
pub use identity_provider::*;
pub use nodegroup::*;
pub use pod_identity::*;

use crate::fields::manifest;

/// The API group.
pub const GROUP: &str = "eks.services.k8s.aws";

manifest! {
    /// What EKS finds wrong with a resource.
    pub struct Health {
        /// The open issues; none when it is healthy.
        pub issues: Option<Vec<Issue>>,
    }

    /// One thing that EKS finds wrong.
    pub struct Issue {
        /// EKS's name for this kind of issue.
        pub code: Option<String>,
        /// EKS's description of it.
        pub message: Option<String>,
        /// The AWS resources concerned.
        #[serde(rename = "resourceIDs")]
        pub resource_ids: Option<Vec<String>>,
    }
}
