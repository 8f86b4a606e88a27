//! EC2: networks, and how instances are launched.

mod capacity;
mod console;
pub mod group_search;
pub mod image;
pub mod instance;
pub(super) mod interfaces;
pub mod launch_template;
pub mod network;
mod part;
pub mod security_group;
mod subnet_search;
mod vm;

pub use capacity::Capacity;
pub use console::{Console, Secrets};
pub use instance::Instance;
pub use interfaces::{Interface, Interfaces};
pub use launch_template::LaunchTemplate;
pub use network::Network;
pub(crate) use part::used;
pub use part::{Address, Gateway, Nat, Part, RouteTable, Subnet, Topology, Vpc, Zones};
pub use security_group::SecurityGroup;
pub use subnet_search::MatchingSubnets;
pub use vm::Vm;
