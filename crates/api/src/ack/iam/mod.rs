//! The group `iam.services.k8s.aws`.

pub mod group;
pub mod instance_profile;
pub mod oidc_provider;
pub mod policy;
pub mod role;
pub mod service_linked_role;
pub mod user;

pub use group::*;
pub use instance_profile::*;
pub use oidc_provider::*;
pub use policy::*;
pub use role::*;
pub use service_linked_role::*;
pub use user::*;

use crate::fields::manifest;

/// The API group.
pub const GROUP: &str = "iam.services.k8s.aws";

manifest! {
    /// A tag on an IAM resource.
    pub struct Tag {
        /// The tag's name.
        pub key: Option<String>,
        /// The tag's value.
        pub value: Option<String>,
    }
}
