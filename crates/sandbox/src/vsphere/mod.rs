//! A vCenter: its inventory, its sessions and its virtual machines, over SOAP and the tag API.

mod assume;
mod control;
mod inventory;
mod lag;
mod machine;
mod policy;
mod properties;
mod reconfigure;
mod session;
mod soap;
mod tags;
mod task;
mod xml;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use self::control::{VCenter, Vm};
pub use self::inventory::Entity;
pub use self::lag::{catch_up_with_hosts, lag_behind_hosts};
pub use self::machine::Machine;
pub use self::session::Session;
pub use self::soap::is_write;
pub use self::task::{Step, Task};
use crate::state::{Row, World};

/// The service that calls to a vCenter are logged under, and that faults select them by.
pub const SERVICE: &str = "vsphere";

/// One vCenter, under its host and port.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Server {
    /// Any will do until one is set.
    password: Option<String>,
    /// Any will do until one is set.
    thumbprint: Option<String>,
    /// The privileges that its user lacks.
    denied: BTreeSet<String>,
    /// The names of its tags, by ID.
    tags: BTreeMap<String, String>,
    storage_policies: BTreeSet<String>,
    /// The paths that are never taken to exist.
    missing: BTreeSet<String>,
    clones: usize,
    /// How many more joins to an etcd fail.
    failing_joins: u32,
    withholds_provider_ids: bool,
}

impl Row for Server {}

/// The key of what has this ID in a vCenter.
fn key(server: &str, id: &str) -> String {
    format!("{server}/{SERVICE}/{id}")
}

fn server_of(key: &str) -> &str {
    key.split('/').next().unwrap_or_default()
}

fn id_of(key: &str) -> &str {
    key.rsplit('/').next().unwrap_or_default()
}

/// A server's name as a URL has it, without the usual port.
fn host(server: &str) -> &str {
    let server = server.trim_start_matches("https://");
    server_of(server).trim_end_matches(":443")
}

/// What a guest learns of the VM with this key.
impl World {
    /// A value of `guestinfo`, decoded; empty if there is none.
    pub fn guestinfo(&self, key: &str, name: &str) -> String {
        self.machines.get(key).map(|it| it.guestinfo(name)).unwrap_or_default()
    }

    pub fn macs(&self, key: &str) -> Vec<String> {
        self.machines.get(key).iter().flat_map(|it| &it.cards).map(|it| it.mac.clone()).collect()
    }

    pub fn withholds_id_of(&self, key: &str) -> bool {
        self.vcenters.get(server_of(key)).is_some_and(|it| it.withholds_provider_ids)
    }

    /// Whether its join to an etcd is to fail.
    pub fn spend_failed_join(&mut self, key: &str) -> bool {
        let server = self.vcenters.get_mut(server_of(key)).filter(|it| it.failing_joins > 0);
        server.map(|it| it.failing_joins -= 1).is_some()
    }
}
