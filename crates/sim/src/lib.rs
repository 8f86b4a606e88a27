//! The whole loop on virtual time: the real engine, SDK and store, against the sandbox.
//!
//! A [`Stage`] is one such world, for scenarios that are written by hand. [`simulate`] lets a seed
//! write the scenario, and checks Kedge's promise in it.

pub mod anywhere;
mod bounds;
pub mod capi;
pub mod lone;
pub mod manifests;
mod mishaps;
mod promise;
mod skew;
mod stage;
mod story;
mod verdict;
pub mod workers;

pub use promise::{Outcome, simulate};
pub use stage::{ACCOUNT, Mark, Outsider, REGION, Stage, StoreFaults};
pub use story::fleet_of;
