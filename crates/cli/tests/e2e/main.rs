//! The real binary, run as a user runs it. `scripts/test` installs the tools that these tests need.
#![cfg(unix)]

mod boto3;
mod crashes;
mod errors;
mod example;
mod iam;
mod offline;
mod processes;
mod role_race;
mod safety;
mod store;
mod support;
mod terminal;
