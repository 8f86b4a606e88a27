//! A MachinePool: machines that the cloud scales as one group.

use super::{
    AVAILABLE_REPLICAS, CLUSTER_NAME, CURRENT_REPLICAS, Condition, DESIRED_REPLICAS, GROUP,
    LegacyCondition, MachineTemplate, PAUSED, PHASE, READY_REPLICAS, TEMPLATE_VERSION,
    UP_TO_DATE_REPLICAS, VersionCount,
};
use crate::GroupKind;
use crate::fields::manifest;
use crate::kinds::{Column, Spec};

impl Spec for MachinePoolSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "MachinePool" };
    const PLURAL: &str = "machinepools";
    const COLUMNS: &[Column] = &[
        CLUSTER_NAME,
        DESIRED_REPLICAS,
        CURRENT_REPLICAS,
        READY_REPLICAS,
        AVAILABLE_REPLICAS,
        UP_TO_DATE_REPLICAS,
        PAUSED,
        PHASE,
        Column::AGE,
        TEMPLATE_VERSION,
    ];
    type Status = MachinePoolStatus;
}

manifest! {
    /// A group of like machines in a cluster, which the cloud scales as one.
    pub struct MachinePoolSpec {
        /// The Cluster object that it belongs to.
        pub cluster_name: String,
        /// The zones that its machines run in.
        pub failure_domains: Option<Vec<String>>,
        /// The provider's IDs of its machines. Kedge fills it.
        #[serde(rename = "providerIDList")]
        pub provider_id_list: Option<Vec<String>>,
        /// How many machines there should be; 1 if unset.
        pub replicas: Option<i32>,
        /// What its machines look like.
        pub template: MachineTemplate,
    }

    /// Where a pool stands.
    pub struct MachinePoolStatus {
        /// The machines that have been ready for long enough.
        pub available_replicas: Option<i32>,
        /// The state of the object, in the form that other tools read.
        pub conditions: Option<Vec<Condition>>,
        /// What only older readers need.
        pub deprecated: Option<MachinePoolDeprecated>,
        /// What has been reached once.
        pub initialization: Option<MachinePoolInitialization>,
        /// The Nodes of its machines.
        pub node_refs: Option<Vec<NodeRef>>,
        /// The `metadata.generation` that this status is about.
        pub observed_generation: Option<i64>,
        /// `Pending`, `Provisioning`, `Provisioned`, `Running`, `ScalingUp`, `ScalingDown`,
        /// `Scaling`, `Deleting`, `Failed` or `Unknown`.
        pub phase: Option<String>,
        /// The machines whose Node is ready.
        pub ready_replicas: Option<i32>,
        /// How many machines there are.
        pub replicas: Option<i32>,
        /// The machines that match the spec.
        pub up_to_date_replicas: Option<i32>,
        /// The versions that its machines run.
        pub versions: Option<Vec<VersionCount>>,
    }

    /// What a pool has reached once. It never goes back.
    pub struct MachinePoolInitialization {
        /// Whether its user data has been made.
        pub bootstrap_data_secret_created: Option<bool>,
        /// Whether the cloud's group has been made.
        pub infrastructure_provisioned: Option<bool>,
    }

    /// Names a Node in the workload cluster, in the form of Kubernetes' `ObjectReference`.
    pub struct NodeRef {
        /// `v1`.
        pub api_version: Option<String>,
        /// A part of the object; not used.
        pub field_path: Option<String>,
        /// `Node`.
        pub kind: Option<String>,
        /// Its `metadata.name`.
        pub name: Option<String>,
        /// Its namespace; a Node has none.
        pub namespace: Option<String>,
        /// Its `metadata.resourceVersion`; not used.
        pub resource_version: Option<String>,
        /// Its `metadata.uid`.
        pub uid: Option<String>,
    }

    /// The parts of a MachinePool's status that only older readers need.
    pub struct MachinePoolDeprecated {
        /// What v1beta1 shows at the top of the status.
        pub v1beta1: Option<MachinePoolLegacyStatus>,
    }

    /// What only v1beta1 says about a MachinePool.
    pub struct MachinePoolLegacyStatus {
        /// The machines that have been ready for long enough.
        pub available_replicas: Option<i32>,
        /// The state of the object, in the older form.
        pub conditions: Option<Vec<LegacyCondition>>,
        /// A lasting failure, for people.
        pub failure_message: Option<String>,
        /// A lasting failure, for programs.
        pub failure_reason: Option<String>,
        /// The machines whose Node is ready.
        pub ready_replicas: Option<i32>,
        /// The machines that are wanted and not yet available.
        pub unavailable_replicas: Option<i32>,
    }
}
