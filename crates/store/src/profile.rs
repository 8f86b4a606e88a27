//! What is fixed when a store is first used.

use crate::Instance;

/// What is fixed when a store is first used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Profile {
    /// Its name in ownership tags.
    pub instance: Instance,
    /// Set if it belongs to a sandbox, and not to a real cloud.
    pub sandbox: Option<SandboxScope>,
}

/// What stands in for the AWS configuration in a sandbox.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SandboxScope {
    /// The account ID.
    pub account: String,
    /// The region of objects that name none.
    pub region: String,
}
