//! A user with a store, servers for it to talk to, and manifests.

mod cluster;
pub mod manifests;
mod process;
mod python;
mod server;
mod user;

use std::time::{Duration, Instant};

pub use cluster::Cluster;
pub use process::{Outcome, Process};
pub use python::{Boto, LossyProxy, Moto, built_by_upstream, modelled};
pub use server::{Server, http};
pub use user::{CLOSED_PORT, KEDGE, User};

/// A Cluster API cluster, partly in v1beta1, whose four pools share one EKSConfig.
pub const SHOP: &str = include_str!("../../../../sim/fixtures/shared-bootstrap.yaml");

/// Only a hang takes this long, however busy the machine is.
const HANG: Duration = Duration::from_mins(5);

/// Polls until there is a value.
#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = look() {
            return value;
        }
        assert!(started.elapsed() < HANG, "gave up waiting for {what}");
        std::thread::sleep((started.elapsed() / 20).min(Duration::from_millis(200)));
    }
}

/// One field of each item of a JSON list, as text.
#[track_caller]
pub fn each<'v>(list: &'v serde_json::Value, pointer: &str) -> Vec<&'v str> {
    let items = list.as_array().unwrap_or_else(|| panic!("not a list: {list:#}"));
    items
        .iter()
        .map(|item| item.pointer(pointer).and_then(|it| it.as_str()).unwrap_or(""))
        .collect()
}
