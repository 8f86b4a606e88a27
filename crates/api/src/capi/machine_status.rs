//! The status of a Machine.

use jiff::Timestamp;

use super::{Condition, LegacyCondition, NodeRef};
use crate::fields::manifest;

manifest! {
    /// Where a machine stands.
    pub struct MachineStatus {
        /// Its addresses, as its provider reports them.
        pub addresses: Option<Vec<MachineAddress>>,
        /// When the certificates of a control plane machine expire.
        #[schemars(with = "Option<String>")]
        pub certificates_expiry_date: Option<Timestamp>,
        /// The state of the object, in the form that other tools read.
        pub conditions: Option<Vec<Condition>>,
        /// How far its removal has come.
        pub deletion: Option<MachineDeletionStatus>,
        /// What only older readers need.
        pub deprecated: Option<MachineDeprecated>,
        /// The zone that it runs in.
        pub failure_domain: Option<String>,
        /// What has been reached once.
        pub initialization: Option<MachineInitialization>,
        /// When `phase` last changed.
        #[schemars(with = "Option<String>")]
        pub last_updated: Option<Timestamp>,
        /// What its Node says about itself.
        pub node_info: Option<NodeInfo>,
        /// Its Node.
        pub node_ref: Option<NodeRef>,
        /// The `metadata.generation` that this status is about.
        pub observed_generation: Option<i64>,
        /// `Pending`, `Provisioning`, `Provisioned`, `Running`, `Updating`, `Deleting`, `Deleted`,
        /// `Failed` or `Unknown`.
        pub phase: Option<String>,
    }

    /// An address of a machine.
    pub struct MachineAddress {
        /// The address or name.
        pub address: String,
        /// `Hostname`, `InternalIP`, `ExternalIP`, `InternalDNS` or `ExternalDNS`.
        pub r#type: String,
    }

    /// When each step of a machine's removal began.
    pub struct MachineDeletionStatus {
        /// Draining its Node.
        #[schemars(with = "Option<String>")]
        pub node_drain_start_time: Option<Timestamp>,
        /// Waiting for its volumes to detach.
        #[schemars(with = "Option<String>")]
        pub wait_for_node_volume_detach_start_time: Option<Timestamp>,
        /// Waiting for the hooks before the drain.
        #[schemars(with = "Option<String>")]
        pub wait_for_pre_drain_hook_start_time: Option<Timestamp>,
        /// Waiting for the hooks after the drain.
        #[schemars(with = "Option<String>")]
        pub wait_for_pre_terminate_hook_start_time: Option<Timestamp>,
    }

    /// What a machine has reached once. It never goes back.
    pub struct MachineInitialization {
        /// Whether its user data has been made.
        pub bootstrap_data_secret_created: Option<bool>,
        /// Whether its computer has been made.
        pub infrastructure_provisioned: Option<bool>,
    }

    /// What a Node says about itself, in the form of its `status.nodeInfo`.
    pub struct NodeInfo {
        /// The processor's architecture, such as `amd64`.
        pub architecture: String,
        /// Changes each time it starts.
        #[serde(rename = "bootID")]
        pub boot_id: String,
        /// The container runtime and its version.
        pub container_runtime_version: String,
        /// The kernel's version.
        pub kernel_version: String,
        /// The version of kube-proxy, which newer Nodes leave empty.
        pub kube_proxy_version: String,
        /// The kubelet's version.
        pub kubelet_version: String,
        /// The operating system's ID for the computer.
        #[serde(rename = "machineID")]
        pub machine_id: String,
        /// `linux` or `windows`.
        pub operating_system: String,
        /// The distribution and its version.
        pub os_image: String,
        /// Its swap space.
        pub swap: Option<NodeSwap>,
        /// The firmware's ID for the computer.
        #[serde(rename = "systemUUID")]
        pub system_uuid: String,
    }

    /// The swap space of a Node.
    pub struct NodeSwap {
        /// Its size in bytes.
        pub capacity: Option<i64>,
    }

    /// The parts of a Machine's status that only older readers need.
    pub struct MachineDeprecated {
        /// What v1beta1 shows at the top of the status.
        pub v1beta1: Option<MachineLegacyStatus>,
    }

    /// What only v1beta1 says about a Machine.
    pub struct MachineLegacyStatus {
        /// The state of the object, in the older form.
        pub conditions: Option<Vec<LegacyCondition>>,
        /// A lasting failure, for people.
        pub failure_message: Option<String>,
        /// A lasting failure, for programs.
        pub failure_reason: Option<String>,
    }
}
