//! The whole loop against the sandbox, on virtual time.

mod addons;
mod annotations;
mod deletion;
mod edits;
mod fields;
mod iam;
mod node_groups;
mod ownership;
mod role_race;
mod routes;
mod setbacks;
mod support;
mod upgrades;
