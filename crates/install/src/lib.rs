//! Installs Kedge in a Kubernetes cluster, and finds the controllers that it must not run beside.

mod deployed;
mod error;
mod handover;
pub mod manifests;
mod narrowing;
mod plan;
pub mod rivals;
mod server;
mod settings;

pub use deployed::{check_system_namespace, deployed_arguments, is_running};
pub use error::Error;
pub use narrowing::Loss;
pub use plan::{Earlier, Plan, Step};
pub use settings::{DEFAULT_IMAGE, DEFAULT_REPLICAS, HOSTED_BY, Settings};
