//! Auto Scaling groups: those that Kedge owns, those that EKS makes for node groups, and their
//! lifecycle hooks.

pub mod group;
pub mod hook;
pub mod scaling_group;

pub use group::PoolGroup;
pub use hook::LifecycleHook;
pub use scaling_group::ScalingGroup;
