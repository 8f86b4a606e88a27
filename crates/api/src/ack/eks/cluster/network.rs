//! A cluster's networks.

use super::Toggle;
use crate::ack::Reference;
use crate::fields::manifest;

manifest! {
    /// Where a control plane meets a VPC, and who can reach it.
    pub struct VpcConfig {
        /// Whether the API server can be reached from inside the VPC.
        pub endpoint_private_access: Option<bool>,
        /// Whether the API server can be reached from the internet.
        pub endpoint_public_access: Option<bool>,
        /// The address ranges that may use the public endpoint.
        #[serde(rename = "publicAccessCIDRs")]
        pub public_access_cidrs: Option<Vec<String>>,
        /// The IDs of extra security groups for the control plane's network interfaces.
        #[serde(rename = "securityGroupIDs")]
        pub security_group_ids: Option<Vec<String>>,
        /// The SecurityGroup objects, instead of `securityGroupIDs`.
        pub security_group_refs: Option<Vec<Reference>>,
        /// The IDs of the subnets for the control plane's network interfaces.
        #[serde(rename = "subnetIDs")]
        pub subnet_ids: Option<Vec<String>>,
        /// The Subnet objects, instead of `subnetIDs`.
        pub subnet_refs: Option<Vec<Reference>>,
    }

    /// Addresses and load balancing inside a cluster.
    pub struct KubernetesNetworkConfig {
        /// Whether EKS Auto Mode provides load balancers.
        pub elastic_load_balancing: Option<Toggle>,
        /// `ipv4` or `ipv6`, for pods and Services.
        pub ip_family: Option<String>,
        /// The range that Services get their addresses from.
        #[serde(rename = "serviceIPv4CIDR")]
        pub service_ipv4_cidr: Option<String>,
    }

    /// The networks of hybrid nodes outside AWS.
    pub struct RemoteNetworkConfig {
        /// Where the nodes have their addresses.
        pub remote_node_networks: Option<Vec<RemoteNetwork>>,
        /// Where their pods have their addresses.
        pub remote_pod_networks: Option<Vec<RemoteNetwork>>,
    }

    /// A network outside AWS.
    pub struct RemoteNetwork {
        /// Its address ranges.
        pub cidrs: Option<Vec<String>>,
    }
}
