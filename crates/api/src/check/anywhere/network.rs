//! The rules of a Cluster's addresses and its CNI.

use std::net::IpAddr;

use super::one_word;
use crate::FindingCode::{ConflictingFields, InvalidValue};
use crate::anywhere::{ClusterNetwork, ClusterSpec, Ranges};
use crate::check::aws::{cidr, ipv4_cidr, ipv6_cidr};
use crate::check::capi::refused::refuse;
use crate::check::capi::rule::Rule::{self, Fields, OneOf, Text};
use crate::check::field::{Field, is_set};

/// The controller manager hands out at most 2 to the power of this many ranges.
const MOST_NODE_BITS: i32 = 16;

const CILIUM: &[(&str, Rule)] = &[
    ("policyEnforcementMode", OneOf("default always never")),
    ("routingMode", OneOf("overlay direct")),
    ("ipv4NativeRoutingCIDR", Text(ipv4_cidr)),
    ("ipv6NativeRoutingCIDR", Text(ipv6_cidr)),
];

pub(super) const RULES: &[(&str, Rule)] = &[
    ("pods.cidrBlocks[] services.cidrBlocks[]", Text(cidr)),
    ("dns.resolvConf.path", Text(one_word)),
    ("cni", OneOf("cilium")),
    ("cniConfig.cilium", Fields(CILIUM)),
];

/// A range of addresses.
#[derive(Clone, Copy)]
struct Block {
    address: IpAddr,
    length: u8,
}

impl Block {
    fn of(ranges: &Ranges) -> Option<Self> {
        let (address, length) = ranges.cidr_blocks.first()?.split_once('/')?;
        let block = Self { address: address.parse().ok()?, length: length.parse().ok()? };
        (block.length <= block.width()).then_some(block)
    }

    fn width(self) -> u8 {
        if self.address.is_ipv4() { 32 } else { 128 }
    }

    fn holds(self, address: IpAddr) -> bool {
        let prefix = |address| {
            let bits = match address {
                IpAddr::V4(it) => it.to_bits().into(),
                IpAddr::V6(it) => it.to_bits(),
            };
            bits.checked_shr((self.width() - self.length).into())
        };
        address.is_ipv4() == self.address.is_ipv4() && prefix(address) == prefix(self.address)
    }
}

pub(super) fn check(spec: &Field, cluster: &ClusterSpec) {
    let (field, network) = (spec.at("clusterNetwork"), &cluster.cluster_network);
    if *network == ClusterNetwork::default() {
        return;
    }
    let endpoint = cluster.control_plane_configuration.endpoint.host_and_port().0;
    for (name, ranges) in [("pods", &network.pods), ("services", &network.services)] {
        if ranges.cidr_blocks.len() > 1 {
            field.at(name).at("cidrBlocks").error(InvalidValue, "has several blocks", "keep one");
        }
        if endpoint.parse().ok().zip(Block::of(ranges)).is_some_and(|(it, block)| block.holds(it)) {
            let predicate = format!("is {endpoint}, which is among the addresses of {name}");
            let fix = format!("choose one outside spec.clusterNetwork.{name}.cidrBlocks");
            let host = spec.at("controlPlaneConfiguration").at("endpoint").at("host");
            host.error(ConflictingFields, predicate, fix);
        }
    }
    if let Some(pods) = Block::of(&network.pods) {
        let overlaps = |it: Block| it.holds(pods.address) || pods.holds(it.address);
        if Block::of(&network.services).is_some_and(overlaps) {
            let fix = "give pods and services addresses of their own";
            field.between("services", "pods").error(ConflictingFields, "overlaps pods", fix);
        }
        node_mask(&field.at("nodes").at("cidrMaskSize"), network.node_mask(), pods);
    }
    cni(&field, network);
}

fn node_mask(field: &Field, mask: i32, pods: Block) {
    let length = i32::from(pods.length);
    let longest = (length + MOST_NODE_BITS).min(pods.width().into());
    if !(length + 1..=longest).contains(&mask) {
        let predicate = format!("is {mask}, which does not divide the pods' /{length} among nodes");
        let fix = format!("use a number from {} to {longest}, or another block", length + 1);
        field.error(ConflictingFields, predicate, fix);
    }
}

fn cni(field: &Field, network: &ClusterNetwork) {
    let config = network.cni_config.clone().unwrap_or_default();
    if config.kindnetd.is_some() {
        refuse(&field.at("cniConfig").at("kindnetd"), "write cilium: {} instead");
    } else if config.cilium.is_none() && !is_set(&network.cni) {
        field.at("cniConfig").missing("write cniConfig: {cilium: {}}");
    }
    let (field, cilium) = (field.at("cniConfig").at("cilium"), network.cilium());
    if cilium.routing_mode.as_deref() == Some("direct") && !is_set(&cilium.ipv4_native_routing_cidr)
    {
        field.at("ipv4NativeRoutingCIDR").missing("with direct routing, say what is routed");
    }
    if cilium.helm_values.is_some_and(|values| !values.is_object()) {
        field.at("helmValues").error(InvalidValue, "is not a map", "write values by name");
    }
}
