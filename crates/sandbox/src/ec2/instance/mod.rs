//! Instances, which boot from their user data and join clusters.

mod admission;
mod boot;
mod calls;
mod console;
mod kubelet;
mod launch;
mod life;
mod order;
mod view;

use std::collections::BTreeSet;
use std::net::Ipv4Addr;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use calls::{
    console_output, describe, describe_attribute, modify_attribute, modify_interface,
    modify_metadata_options, run, terminate,
};
pub use kubelet::{Kubelet, bad_flag, items as flag_items, kubelets};
pub use launch::launch;
pub use life::{Step, end, halt};
pub use order::Order;

/// The tag by which an instance names its Auto Scaling group.
pub const GROUP_TAG: &str = "aws:autoscaling:groupName";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum State {
    Pending,
    Running,
    ShuttingDown,
    Terminated,
    Stopped,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Running => "running",
            Self::ShuttingDown => "shutting-down",
            Self::Terminated => "terminated",
            Self::Stopped => "stopped",
        }
    }

    pub fn is_ending(self) -> bool {
        matches!(self, Self::ShuttingDown | Self::Terminated)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Instance {
    /// What it was launched with, spelt as the data of a launch template.
    data: Value,
    pub image: String,
    pub kind: String,
    vpc: String,
    pub subnet: String,
    pub zone: String,
    pub groups: BTreeSet<String>,
    /// The ID of its first interface.
    interface: String,
    address: Ipv4Addr,
    public_address: Option<Ipv4Addr>,
    /// Its private DNS name.
    hostname: String,
    root_device: String,
    /// The names of its devices, with the IDs of their volumes.
    disks: Vec<(String, String)>,
    /// The ARN of its instance profile.
    profile: Option<String>,
    token: Option<String>,
    pub launched: Timestamp,
    /// Its place in the order of all launches.
    pub serial: u64,
    pub state: State,
    /// What it has written to its console since the kernel started.
    log: Vec<String>,
    pub kubelet: Option<Kubelet>,
}

impl Instance {
    pub fn user_data(&self) -> Vec<u8> {
        let text = self.data["userData"].as_str().unwrap_or_default();
        BASE64_STANDARD.decode(text).unwrap_or_default()
    }

    pub fn is_spot(&self) -> bool {
        self.data["instanceMarketOptions"]["marketType"] == "spot"
    }
}

/// The items of a member that is a list, if it is there.
fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
