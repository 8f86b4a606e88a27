//! Machines that boot from cloud-config, and the kubeadm clusters that they make.
//!
//! Nothing is run. A machine reads its user data as cloud-init and kubeadm would, and founds or
//! joins a cluster only if that could really work.

mod api;
mod boot;
mod cloud_init;
mod cluster;
mod config;
mod controllers;
mod fields;
mod guest;
pub mod hazard;
mod init;
mod join;
mod node;
mod store;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use self::api::Asked;
pub use self::cloud_init::decode;
pub use self::cluster::{Cluster, is_key, named};
pub use self::guest::{Guest, Image, discard, halt, readdress, reported_addresses, start};
pub use self::store::Stored;
use crate::state::{Event, World};

/// Something that happens by itself to the machine, or in the cluster, with this key.
#[derive(Clone, Serialize, Deserialize)]
pub enum Step {
    /// The operating system comes up.
    Start(String),
    /// cloud-init gets on with its commands.
    Boot(String, Box<boot::Progress>),
    /// The cluster's controllers have a look.
    Tend(String),
}

impl From<Step> for Event {
    fn from(step: Step) -> Self {
        Self::Kubeadm(step)
    }
}

impl Step {
    pub fn happen(self, world: &mut World, now: Timestamp) {
        match self {
            Self::Start(key) => guest::come_up(world, &key, now),
            Self::Boot(key, progress) => boot::go_on(world, &key, *progress, now),
            Self::Tend(key) => controllers::tend(world, &key, now),
        }
    }
}

/// The minor of a version such as `v1.33.4-eks-1-33-9`.
fn minor(version: &str) -> Option<u32> {
    version.trim_start_matches('v').strip_prefix("1.")?.split(['.', '-']).next()?.parse().ok()
}
