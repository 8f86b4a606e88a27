//! What an instance of some type offers to pods.

use crate::{Observable, ResourceId, Scope};

/// The size of an instance type, by whose name this lookup is named.
#[derive(Clone, Debug, PartialEq)]
pub struct Capacity {
    /// Its virtual CPUs.
    pub cpus: i32,
    /// Its memory in MiB.
    pub memory: i64,
    /// Its GPUs of NVIDIA's.
    pub nvidia_gpus: i32,
    /// `x86_64` or `arm64`.
    pub architecture: Option<String>,
}

impl Observable for Capacity {
    const KIND: &'static str = "ec2-capacity";
}

impl Capacity {
    /// The lookup of this instance type.
    pub fn id(scope: &Scope, instance_type: &str) -> ResourceId {
        ResourceId::new::<Self>(scope.clone(), instance_type)
    }
}
