//! An EKS managed node group.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{GROUP, Health};
use crate::GroupKind;
use crate::ack::{Reference, SYNCED};
use crate::fields::{immutable, manifest};
use crate::kinds::{Column, Spec};

impl Spec for NodegroupSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "Nodegroup" };
    const PLURAL: &str = "nodegroups";
    const COLUMNS: &[Column] = &[
        Column::text("CLUSTER", ".spec.clusterName").or(".spec.clusterRef.from.name"),
        Column::text("VERSION", ".spec.version"),
        Column::text("STATUS", ".status.status"),
        Column::text("RELEASEVERSION", ".spec.releaseVersion").wide(),
        Column::integer("DESIREDSIZE", ".spec.scalingConfig.desiredSize"),
        Column::integer("MINSIZE", ".spec.scalingConfig.minSize"),
        Column::integer("MAXSIZE", ".spec.scalingConfig.maxSize"),
        Column::integer("DISKSIZE", ".spec.diskSize").wide(),
        SYNCED,
        Column::AGE,
    ];
    type Status = NodegroupStatus;
}

manifest! {
    /// A group of alike nodes that EKS launches and updates.
    pub struct NodegroupSpec {
        /// The node group's name in EKS, unique in its cluster.
        #[schemars(transform = immutable)]
        pub name: String,
        /// The family of machine image, such as `AL2023_x86_64_STANDARD`.
        #[schemars(transform = immutable)]
        pub ami_type: Option<String>,
        /// How instances are bought, such as `ON_DEMAND` or `SPOT`.
        pub capacity_type: Option<String>,
        /// An idempotency token for the create call.
        pub client_request_token: Option<String>,
        /// The cluster's name in EKS.
        #[schemars(transform = immutable)]
        pub cluster_name: Option<String>,
        /// The Cluster object, instead of `clusterName`.
        pub cluster_ref: Option<Reference>,
        /// The size of each node's root disk, in GiB.
        #[schemars(transform = immutable)]
        pub disk_size: Option<i64>,
        /// The EC2 instance types to choose from.
        #[schemars(transform = immutable)]
        pub instance_types: Option<Vec<String>>,
        /// Kubernetes labels on each node.
        pub labels: Option<BTreeMap<String, String>>,
        /// The EC2 launch template that nodes start from.
        pub launch_template: Option<LaunchTemplate>,
        /// The ARN of the role that nodes run as.
        #[schemars(transform = immutable)]
        pub node_role: Option<String>,
        /// The Role object, instead of `nodeRole`.
        pub node_role_ref: Option<Reference>,
        /// The exact release of the machine image.
        pub release_version: Option<String>,
        /// SSH access to the nodes.
        #[schemars(transform = immutable)]
        pub remote_access: Option<RemoteAccess>,
        /// How many nodes there are.
        pub scaling_config: Option<ScalingConfig>,
        /// The Subnet objects, instead of `subnets`.
        pub subnet_refs: Option<Vec<Reference>>,
        /// The IDs of the subnets that nodes launch in.
        #[schemars(transform = immutable)]
        pub subnets: Option<Vec<String>>,
        /// Tags on the node group itself, not on its instances.
        pub tags: Option<BTreeMap<String, String>>,
        /// Kubernetes taints on each node.
        pub taints: Option<Vec<Taint>>,
        /// How fast nodes are replaced in an update.
        pub update_config: Option<UpdateConfig>,
        /// The nodes' Kubernetes version, such as `1.33`.
        pub version: Option<String>,
    }

    /// One version of an EC2 launch template.
    pub struct LaunchTemplate {
        /// The template's ID.
        pub id: Option<String>,
        /// The template's name, instead of `id`.
        pub name: Option<String>,
        /// The version's number; the template's default if unset.
        pub version: Option<String>,
    }

    /// SSH access to nodes.
    pub struct RemoteAccess {
        /// The name of the EC2 key pair.
        pub ec2_ssh_key: Option<String>,
        /// The SecurityGroup objects, instead of `sourceSecurityGroups`.
        pub source_security_group_refs: Option<Vec<Reference>>,
        /// The IDs of the security groups that may connect; anyone may if unset.
        pub source_security_groups: Option<Vec<String>>,
    }

    /// The size of a node group.
    pub struct ScalingConfig {
        /// The number of nodes to run.
        pub desired_size: Option<i64>,
        /// The most nodes that an autoscaler may ask for.
        pub max_size: Option<i64>,
        /// The fewest nodes that an autoscaler may ask for.
        pub min_size: Option<i64>,
    }

    /// Keeps pods off a node unless they tolerate it.
    pub struct Taint {
        /// `NO_SCHEDULE`, `NO_EXECUTE` or `PREFER_NO_SCHEDULE`.
        pub effect: Option<String>,
        /// The taint's name.
        pub key: Option<String>,
        /// The taint's value.
        pub value: Option<String>,
    }

    /// How many nodes an update may take away at once.
    pub struct UpdateConfig {
        /// As a count.
        pub max_unavailable: Option<i64>,
        /// As a percentage, instead of `maxUnavailable`.
        pub max_unavailable_percentage: Option<i64>,
    }

    /// What EKS reports about a node group.
    pub struct NodegroupStatus {
        /// When the node group was created.
        #[schemars(with = "Option<String>")]
        pub created_at: Option<Timestamp>,
        /// The number of nodes that EKS aims for, which an autoscaler may have set.
        pub desired_size: Option<i64>,
        /// What EKS finds wrong with it.
        pub health: Option<Health>,
        /// When it last changed.
        #[schemars(with = "Option<String>")]
        pub modified_at: Option<Timestamp>,
        /// What EKS made for it.
        pub resources: Option<NodegroupResources>,
        /// Its state in EKS, such as `ACTIVE`.
        pub status: Option<String>,
    }

    /// What EKS made for a node group.
    pub struct NodegroupResources {
        /// The Auto Scaling groups that hold its instances.
        pub auto_scaling_groups: Option<Vec<AutoScalingGroup>>,
        /// The ID of the security group that admits SSH.
        pub remote_access_security_group: Option<String>,
    }

    /// An EC2 Auto Scaling group.
    pub struct AutoScalingGroup {
        /// The group's name.
        pub name: Option<String>,
    }
}
