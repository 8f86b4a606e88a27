//! Machines, whatever their provider: their groups, their health, and their Nodes.
//!
//! A provider only says what it has, as a [`Host`]. All choices are made here.

mod council;
mod drain;
mod examination;
mod group;
mod health;
mod host;
pub mod link;
mod node;
mod service;
mod setbacks;
mod vitals;

pub use council::{Charter, Council, Endpoints, ExternalEtcd, Role, Seat};
pub use drain::{Budget, DRAIN_POLL, Drain, DrainAction, Fate, Pod, PodId};
pub use examination::Examination;
pub use group::{Blueprint, Edit, Group, Quorum, Remedy, Roll, WantedGroup, Write};
pub use health::{Check, Survey, Tally};
pub use host::{Address, Clue, Computer, Host, Survivor};
pub use kedge_api::annotations::{BLUEPRINT, DISMISSED, GROUP};
pub use node::{Marks, NodeAction, NodeEdit, WantedNode};
pub use setbacks::Setbacks;
pub use vitals::{Ailment, Stage, Vitals};

/// How long a machine has to join, unless a health check says otherwise. Bare-metal instances
/// take more than ten minutes to boot.
pub const JOIN_DEADLINE: jiff::SignedDuration = jiff::SignedDuration::from_mins(20);

/// The slot of a Machine's Node.
pub const NODE: &str = "node";

/// The slot of the last task that empties its Node.
pub const DRAIN: &str = "drain";

/// The slot of the last task that waits for its pre-terminate hooks.
pub const HOOKS: &str = "hooks";

/// The slot of the last task that takes it out of its control plane or its etcd.
pub const MEMBER: &str = "member";

pub use kedge_api::annotations::{ETCD_ENDPOINTS, FOUNDER};
