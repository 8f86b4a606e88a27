//! A Cluster's network.

use serde_json::Value;

use super::outline;
use crate::fields::{manifest, nothing_required};

manifest! {
    /// The addresses of pods and services, and the CNI.
    #[schemars(transform = nothing_required)]
    pub struct ClusterNetwork {
        /// `cilium`. This is the older form of `cniConfig`.
        pub cni: Option<String>,
        /// The CNI.
        pub cni_config: Option<CniConfig>,
        /// How pods resolve names outside the cluster.
        pub dns: Option<Dns>,
        /// How the pods' addresses are shared among nodes.
        pub nodes: Option<NodeRanges>,
        /// The addresses of pods. They cannot change.
        pub pods: Ranges,
        /// The addresses of services. They cannot change.
        pub services: Ranges,
    }

    /// A range of addresses.
    #[schemars(transform = nothing_required)]
    pub struct Ranges {
        /// One CIDR block.
        pub cidr_blocks: Vec<String>,
    }

    /// How the pods' addresses are shared among nodes.
    pub struct NodeRanges {
        /// The length of each node's prefix; 24 if unset.
        pub cidr_mask_size: Option<i32>,
    }

    /// How pods resolve names outside the cluster.
    pub struct Dns {
        /// The kubelet's resolver file.
        pub resolv_conf: Option<ResolvConf>,
    }

    /// A resolver file on each node.
    pub struct ResolvConf {
        /// Its path.
        pub path: Option<String>,
    }

    /// The CNI.
    pub struct CniConfig {
        /// Cilium.
        pub cilium: Option<Cilium>,
        /// Kindnet, which is for Docker. Kedge refuses it.
        #[schemars(transform = outline::empty)]
        pub kindnetd: Option<Value>,
    }

    /// How Cilium is installed.
    pub struct Cilium {
        /// Whether it removes other CNIs' configuration; true if unset.
        pub cni_exclusive: Option<bool>,
        /// The interfaces on which it masquerades.
        pub egress_masquerade_interfaces: Option<String>,
        /// Values for its chart.
        #[schemars(transform = outline::anything)]
        pub helm_values: Option<Value>,
        /// The IPv4 addresses that are reached without masquerading.
        #[serde(rename = "ipv4NativeRoutingCIDR")]
        pub ipv4_native_routing_cidr: Option<String>,
        /// The IPv6 addresses that are reached without masquerading.
        #[serde(rename = "ipv6NativeRoutingCIDR")]
        pub ipv6_native_routing_cidr: Option<String>,
        /// `default`, `always` or `never`.
        pub policy_enforcement_mode: Option<String>,
        /// `overlay`, the default, or `direct`.
        pub routing_mode: Option<String>,
        /// Whether it is installed once, and then left to you.
        pub skip_upgrade: Option<bool>,
    }
}

impl ClusterNetwork {
    /// Cilium's settings, which are all unset if the CNI is named in the older form.
    pub fn cilium(&self) -> Cilium {
        self.cni_config.as_ref().and_then(|it| it.cilium.clone()).unwrap_or_default()
    }

    /// The length of each node's prefix.
    pub fn node_mask(&self) -> i32 {
        self.nodes.as_ref().and_then(|it| it.cidr_mask_size).unwrap_or(24)
    }

    /// The kubelet's resolver file, if one is named.
    pub fn resolv_conf(&self) -> Option<&str> {
        self.dns.as_ref()?.resolv_conf.as_ref()?.path.as_deref().filter(|path| !path.is_empty())
    }
}
