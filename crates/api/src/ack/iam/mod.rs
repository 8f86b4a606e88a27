//! The group `iam.services.k8s.aws`.

pub mod policy;
pub mod role;

pub use policy::*;
pub use role::*;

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
