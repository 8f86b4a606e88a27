//! Instances as a test wants to see them, and what it can do to them from outside.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::cloud::Cloud;
use crate::context::Context;
use crate::ec2::Item;
use crate::ec2::instance::{self, State};
use crate::state::Row;

/// An EC2 instance that was launched, by a client or by its Auto Scaling group.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Instance {
    /// Its ID.
    pub id: String,
    /// `pending`, `running`, `stopped`, `shutting-down` or `terminated`.
    pub state: String,
    /// Its tags.
    pub tags: BTreeMap<String, String>,
    /// Its user data, as it was before base64.
    pub user_data: Vec<u8>,
    /// When it was launched.
    pub launched: Timestamp,
    /// Whether it has ever registered with a cluster.
    pub joined: bool,
    /// The name of its Node, if it has joined.
    pub node: Option<String>,
    /// The ID of its image.
    pub image: String,
    /// Its type.
    pub instance_type: String,
    /// The ID of its subnet.
    pub subnet: String,
    /// The IDs of its security groups.
    pub groups: BTreeSet<String>,
    /// What it has written to its console.
    pub console: String,
    /// Its place in the order of all launches.
    serial: u64,
}

impl Row for Instance {}

impl Instance {
    /// Whether it has not begun to terminate.
    pub fn is_live(&self) -> bool {
        ![State::ShuttingDown.name(), State::Terminated.name()].contains(&self.state.as_str())
    }

    pub(crate) fn of(it: &Item<instance::Instance>) -> Self {
        Self {
            id: it.id.clone(),
            state: it.state.name().to_owned(),
            tags: it.tags.clone(),
            user_data: it.user_data(),
            launched: it.launched,
            joined: it.kubelet.is_some(),
            node: it.kubelet.as_ref().map(|it| it.name.clone()),
            image: it.image.clone(),
            instance_type: it.kind.clone(),
            subnet: it.subnet.clone(),
            groups: it.groups.clone(),
            console: it.console(),
            serial: it.serial,
        }
    }
}

impl Cloud {
    /// Every instance that was ever launched, oldest first.
    pub fn instances(&self) -> Vec<Instance> {
        let present = self.world.instances.under("").map(Instance::of);
        let mut all: Vec<_> = self.world.past_instances.under("").cloned().chain(present).collect();
        all.sort_by_key(|it| it.serial);
        all
    }

    /// Does something to the instance with this ID, wherever it is, and says if it was done.
    pub fn disturb(&mut self, id: &str, deed: fn(&mut Context, &str) -> Option<()>) -> bool {
        let found = self.world.instances.entries("").find(|(_, it)| it.id == id);
        let Some(key) = found.map(|(key, _)| key.clone()) else { return false };
        let Self { world, faults, config, now, .. } = self;
        let done = Context::unprompted(world, faults, config, &key, *now, deed);
        self.commit(self.now).is_ok() && done.is_some()
    }
}
