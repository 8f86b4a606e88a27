//! The real binary, run as a user runs it. `scripts/test` installs the tools that these tests need.
#![cfg(unix)]

mod after_install;
mod boto3;
mod chart;
mod crashes;
mod drain;
mod errors;
mod example;
mod fleet;
mod iam;
mod iam_kinds;
mod install;
mod known_failures;
mod kubectl;
mod kubectl_fleet;
mod kubernetes_commands;
mod machines;
mod monitoring;
mod moving;
mod network;
mod offline;
mod processes;
mod replicas;
mod role_race;
mod safety;
mod store;
mod support;
mod terminal;
mod user_data;
mod webhook;
mod workload;
