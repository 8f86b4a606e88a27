//! The sandbox's behaviour, as a client sees it.

mod addons;
mod client;
mod clusters;
mod faults;
mod iam;
mod nodegroups;
mod server;
mod storage;
mod sts;
mod world;
