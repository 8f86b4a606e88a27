//! A cluster that kubeadm makes: its keys, and what its machines need to join it.

mod boot_data;
mod cluster;
mod keys;
mod token;
pub mod upkeep;

pub use boot_data::BootData;
pub use cluster::{Cluster, ClusterAction, Exported, Pulse, Style, WantedCluster};
pub use keys::{EtcdPlace, Pair, Purpose};
pub use token::{JoinToken, TokenAction, TokenText};
