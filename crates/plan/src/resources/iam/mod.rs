//! IAM.

mod document;
mod permissions;
pub mod policy;
pub mod role;

pub use document::Document;
pub use permissions::{Grant, Permissions, WantedPermissions};
pub use policy::Policy;
pub use role::Role;
