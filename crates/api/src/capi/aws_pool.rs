//! An AWSMachinePool: an Auto Scaling group of self-managed nodes.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{
    INFRASTRUCTURE_GROUP, LaunchTemplate, LegacyCondition, LifecycleHook, READY, ResourceRef,
    outline,
};
use crate::GroupKind;
use crate::fields::manifest;
use crate::kinds::{Column, Spec};

impl Spec for AwsMachinePoolSpec {
    const KIND: GroupKind = GroupKind { group: INFRASTRUCTURE_GROUP, kind: "AWSMachinePool" };
    const PLURAL: &str = "awsmachinepools";
    const COLUMNS: &[Column] = &[
        READY,
        Column::integer("Replicas", ".status.replicas"),
        Column::integer("MinSize", ".spec.minSize"),
        Column::integer("MaxSize", ".spec.maxSize"),
        Column::text("LaunchTemplate ID", ".status.launchTemplateID"),
    ];
    type Status = AwsMachinePoolStatus;
}

manifest! {
    /// An Auto Scaling group. Its MachinePool gives the cluster, size and version.
    pub struct AwsMachinePoolSpec {
        /// Tags on everything that is made for the pool.
        pub additional_tags: Option<BTreeMap<String, String>>,
        /// Which subnets of those zones are used: `public`, `private` or `all`.
        pub availability_zone_subnet_type: Option<String>,
        /// The zones that nodes run in.
        pub availability_zones: Option<Vec<String>>,
        /// How its instances are launched.
        pub aws_launch_template: LaunchTemplate,
        /// Whether spot instances are replaced as soon as they are at risk.
        pub capacity_rebalance: Option<bool>,
        /// The pause between scaling activities; `5m` if unset.
        pub default_cool_down: Option<String>,
        /// How long a new instance takes to settle; `5m` if unset.
        pub default_instance_warmup: Option<String>,
        /// User data in Ignition's format. Kedge refuses it.
        #[schemars(transform = outline::ignition)]
        pub ignition: Option<Value>,
        /// Hooks on the group.
        pub lifecycle_hooks: Option<Vec<LifecycleHook>>,
        /// The most instances; 1 if unset.
        pub max_size: Option<i32>,
        /// The fewest instances; 1 if unset.
        pub min_size: Option<i32>,
        /// A mix of instance types, and of spot and on-demand instances.
        pub mixed_instances_policy: Option<MixedInstancesPolicy>,
        /// The group's ARN. Kedge fills it.
        #[serde(rename = "providerID")]
        pub provider_id: Option<String>,
        /// The provider's IDs of the nodes. Kedge fills it.
        #[serde(rename = "providerIDList")]
        pub provider_id_list: Option<Vec<String>>,
        /// How instances are replaced after a change.
        pub refresh_preferences: Option<RefreshPreferences>,
        /// The subnets that nodes run in.
        pub subnets: Option<Vec<ResourceRef>>,
        /// What the group must not do by itself.
        pub suspend_processes: Option<SuspendProcesses>,
    }

    /// A mix of instance types, and of spot and on-demand instances.
    pub struct MixedInstancesPolicy {
        /// The shares of spot and on-demand instances.
        pub instances_distribution: Option<InstancesDistribution>,
        /// The instance types, in place of the launch template's.
        pub overrides: Option<Vec<InstanceOverride>>,
    }

    /// The shares of spot and on-demand instances.
    pub struct InstancesDistribution {
        /// `prioritized`, the default, or `lowest-price`.
        pub on_demand_allocation_strategy: Option<String>,
        /// How many of the first instances are on-demand; 0 if unset.
        pub on_demand_base_capacity: Option<i32>,
        /// The percentage of the rest that is on-demand; 100 if unset.
        pub on_demand_percentage_above_base_capacity: Option<i32>,
        /// `lowest-price`, the default, `capacity-optimized`, `capacity-optimized-prioritized` or
        /// `price-capacity-optimized`.
        pub spot_allocation_strategy: Option<String>,
    }

    /// One of a group's instance types.
    pub struct InstanceOverride {
        /// The type.
        pub instance_type: String,
    }

    /// How a group's instances are replaced after a change.
    pub struct RefreshPreferences {
        /// Whether they are left as they are.
        pub disable: Option<bool>,
        /// How many seconds a new instance takes to settle.
        pub instance_warmup: Option<i32>,
        /// The largest that the group gets meanwhile, from 100 to 200 percent.
        pub max_healthy_percentage: Option<i32>,
        /// The least of the group that stays in service, up to 100 percent; all of it if unset.
        pub min_healthy_percentage: Option<i32>,
        /// `Rolling`, the default.
        pub strategy: Option<String>,
    }

    /// What a group must not do by itself.
    pub struct SuspendProcesses {
        /// Whether every process is suspended, but for those set to false in `processes`.
        pub all: Option<bool>,
        /// Single processes.
        pub processes: Option<Processes>,
    }

    /// The processes of a group, each true if it is suspended.
    pub struct Processes {
        /// Adding instances to load balancers.
        pub add_to_load_balancer: Option<bool>,
        /// Scaling on alarms.
        pub alarm_notification: Option<bool>,
        /// Evening out the zones.
        pub az_rebalance: Option<bool>,
        /// Checking the health of instances.
        pub health_check: Option<bool>,
        /// Replacing instances after a change.
        pub instance_refresh: Option<bool>,
        /// Launching instances.
        pub launch: Option<bool>,
        /// Replacing unhealthy instances.
        pub replace_unhealthy: Option<bool>,
        /// Scaling on a schedule.
        pub scheduled_actions: Option<bool>,
        /// Terminating instances.
        pub terminate: Option<bool>,
    }

    /// Where an Auto Scaling group stands.
    pub struct AwsMachinePoolStatus {
        /// What Auto Scaling says while it deletes the group.
        pub asg_status: Option<String>,
        /// The state of the object, in the form that other tools read.
        pub conditions: Option<Vec<LegacyCondition>>,
        /// A lasting failure, for people.
        pub failure_message: Option<String>,
        /// A lasting failure, for programs.
        pub failure_reason: Option<String>,
        /// The kind of the objects that stand for its instances, if there are any.
        pub infrastructure_machine_kind: Option<String>,
        /// Its instances.
        pub instances: Option<Vec<PoolInstance>>,
        /// The ID of its launch template.
        #[serde(rename = "launchTemplateID")]
        pub launch_template_id: Option<String>,
        /// The latest version of its launch template.
        pub launch_template_version: Option<String>,
        /// Whether the group has all its nodes, and they are ready.
        pub ready: bool,
        /// How many instances there are.
        pub replicas: i32,
    }

    /// An instance of a group.
    pub struct PoolInstance {
        /// Its ID.
        #[serde(rename = "instanceID")]
        pub instance_id: Option<String>,
        /// The version of its kubelet.
        pub version: Option<String>,
    }
}
