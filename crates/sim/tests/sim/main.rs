//! The whole loop against the sandbox, on virtual time.

mod addons;
mod deletion;
mod iam;
mod node_groups;
mod ownership;
mod role_race;
mod seeds;
mod setbacks;
mod support;
mod upgrades;
