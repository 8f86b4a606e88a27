//! An EKS cluster.

mod components;
mod network;
mod status;

use std::collections::BTreeMap;

pub use components::*;
pub use network::*;
pub use status::*;

use super::GROUP;
use crate::GroupKind;
use crate::ack::{Reference, SYNCED};
use crate::fields::{immutable, manifest};
use crate::kinds::{Column, Spec};

impl Spec for ClusterSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "Cluster" };
    const PLURAL: &str = "clusters";
    const COLUMNS: &[Column] = &[
        Column::text("VERSION", ".spec.version"),
        Column::text("STATUS", ".status.status"),
        Column::text("PLATFORMVERSION", ".status.platformVersion").wide(),
        Column::text("ENDPOINT", ".status.endpoint").wide(),
        SYNCED,
        Column::AGE,
    ];
    type Status = ClusterStatus;
}

manifest! {
    /// A Kubernetes control plane that EKS runs.
    pub struct ClusterSpec {
        /// The cluster's name in EKS, unique in the account and region.
        #[schemars(transform = immutable)]
        pub name: String,
        /// How IAM principals get access to the cluster.
        pub access_config: Option<AccessConfig>,
        /// Whether a new cluster comes with unmanaged networking and DNS add-ons.
        pub bootstrap_self_managed_addons: Option<bool>,
        /// An idempotency token for the create call.
        pub client_request_token: Option<String>,
        /// The nodes of EKS Auto Mode.
        pub compute_config: Option<ComputeConfig>,
        /// The capacity reserved for the control plane.
        pub control_plane_scaling_config: Option<ControlPlaneScalingConfig>,
        /// Whether EKS refuses to delete the cluster.
        pub deletion_protection: Option<bool>,
        /// Encryption of Kubernetes data with a key of your own.
        pub encryption_config: Option<Vec<EncryptionConfig>>,
        /// Settings of the API server.
        #[serde(rename = "kubeAPIServerConfig")]
        pub kube_api_server_config: Option<KubeApiServerConfig>,
        /// Settings of the controller manager.
        pub kube_controller_manager_config: Option<KubeControllerManagerConfig>,
        /// Settings of the scheduler.
        pub kube_scheduler_config: Option<KubeSchedulerConfig>,
        /// Addresses and load balancing inside the cluster.
        pub kubernetes_network_config: Option<KubernetesNetworkConfig>,
        /// Which control plane logs go to CloudWatch.
        pub logging: Option<Logging>,
        /// Runs the control plane on an Outpost.
        pub outpost_config: Option<OutpostConfig>,
        /// The networks of hybrid nodes outside AWS.
        pub remote_network_config: Option<RemoteNetworkConfig>,
        /// Where the control plane meets your VPC, and who can reach it.
        #[serde(rename = "resourcesVPCConfig")]
        pub resources_vpc_config: VpcConfig,
        /// The ARN of the role that the control plane runs as.
        #[serde(rename = "roleARN")]
        pub role_arn: Option<String>,
        /// The Role object, instead of `roleARN`.
        pub role_ref: Option<Reference>,
        /// The storage of EKS Auto Mode.
        pub storage_config: Option<StorageConfig>,
        /// Tags on the cluster.
        pub tags: Option<BTreeMap<String, String>>,
        /// What happens when the version leaves standard support.
        pub upgrade_policy: Option<UpgradePolicy>,
        /// The Kubernetes version, such as `1.33`; if unset, EKS picks one at creation.
        pub version: Option<String>,
        /// Whether traffic can be moved out of an impaired availability zone.
        pub zonal_shift_config: Option<Toggle>,
    }

    /// A feature that is on or off.
    pub struct Toggle {
        /// Whether it is on.
        pub enabled: Option<bool>,
    }

    /// How IAM principals get access to a cluster.
    pub struct AccessConfig {
        /// `CONFIG_MAP`, `API_AND_CONFIG_MAP` or `API`; it only ever moves in that order.
        pub authentication_mode: Option<String>,
        /// Whether whoever creates the cluster becomes its administrator.
        pub bootstrap_cluster_creator_admin_permissions: Option<bool>,
    }

    /// The nodes of EKS Auto Mode.
    pub struct ComputeConfig {
        /// Whether EKS launches nodes by itself.
        pub enabled: Option<bool>,
        /// The built-in pools to use, such as `system` and `general-purpose`.
        pub node_pools: Option<Vec<String>>,
        /// The ARN of the role that those nodes run as.
        #[serde(rename = "nodeRoleARN")]
        pub node_role_arn: Option<String>,
    }

    /// The capacity reserved for a control plane.
    pub struct ControlPlaneScalingConfig {
        /// `standard`, or a provisioned tier such as `tier-xl`.
        pub tier: Option<String>,
    }

    /// Encryption of Kubernetes data.
    pub struct EncryptionConfig {
        /// The key.
        pub provider: Option<EncryptionProvider>,
        /// What to encrypt: `secrets`.
        pub resources: Option<Vec<String>>,
    }

    /// A KMS key.
    pub struct EncryptionProvider {
        /// The ARN of the key or of an alias.
        #[serde(rename = "keyARN")]
        pub key_arn: Option<String>,
        /// The Key object, instead of `keyARN`.
        pub key_ref: Option<Reference>,
    }

    /// Which control plane logs go to CloudWatch.
    pub struct Logging {
        /// Sets of logs, each turned on or off.
        pub cluster_logging: Option<Vec<LogSetup>>,
    }

    /// Turns a set of logs on or off.
    pub struct LogSetup {
        /// Whether these logs are sent.
        pub enabled: Option<bool>,
        /// Any of `api`, `audit`, `authenticator`, `controllerManager` and `scheduler`.
        pub types: Option<Vec<String>>,
    }

    /// A control plane on an Outpost.
    pub struct OutpostConfig {
        /// The EC2 instance type of the control plane's machines.
        pub control_plane_instance_type: Option<String>,
        /// How those machines are spread over the hardware.
        pub control_plane_placement: Option<ControlPlanePlacement>,
        /// The ARN of the Outpost, as a list.
        #[serde(rename = "outpostARNs")]
        pub outpost_arns: Option<Vec<String>>,
    }

    /// How a control plane is spread over an Outpost.
    pub struct ControlPlanePlacement {
        /// The name of an EC2 placement group.
        pub group_name: Option<String>,
    }

    /// The storage of EKS Auto Mode.
    pub struct StorageConfig {
        /// Whether EKS provides EBS volumes by itself.
        pub block_storage: Option<Toggle>,
    }

    /// What happens when a version leaves standard support.
    pub struct UpgradePolicy {
        /// `STANDARD` lets AWS upgrade the cluster; `EXTENDED` keeps the version, at a price.
        pub support_type: Option<String>,
    }
}
