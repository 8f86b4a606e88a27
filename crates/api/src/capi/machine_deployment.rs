//! A MachineDeployment: like Machines, which are replaced when their template changes.

use jiff::Timestamp;

use super::{
    AVAILABLE, AVAILABLE_REPLICAS, CLUSTER_NAME, CURRENT_REPLICAS, Condition, DESIRED_REPLICAS,
    GROUP, IntOrPercent, LabelSelector, LegacyCondition, MachineNaming, MachineTemplate, PAUSED,
    PHASE, READY_REPLICAS, SetDeletion, TEMPLATE_VERSION, UP_TO_DATE_REPLICAS, VersionCount,
};
use crate::GroupKind;
use crate::fields::manifest;
use crate::kinds::{Column, Spec};

impl Spec for MachineDeploymentSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "MachineDeployment" };
    const PLURAL: &str = "machinedeployments";
    const COLUMNS: &[Column] = &[
        CLUSTER_NAME,
        AVAILABLE,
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
    type Status = MachineDeploymentStatus;
}

manifest! {
    /// Keeps a number of like Machines, and replaces them when their template changes.
    // Upstream's webhook fills a selector that is left out.
    #[schemars(extend("required" = ["clusterName", "template"]))]
    pub struct MachineDeploymentSpec {
        /// The Cluster object that it belongs to.
        pub cluster_name: String,
        /// Which machines go first.
        pub deletion: Option<SetDeletion>,
        /// How its machines are named.
        pub machine_naming: Option<MachineNaming>,
        /// Whether rollouts are held. It still scales.
        pub paused: Option<bool>,
        /// How unhealthy machines are replaced.
        pub remediation: Option<DeploymentRemediation>,
        /// How many machines there should be; 1 if unset.
        pub replicas: Option<i32>,
        /// When and how outdated machines are replaced.
        pub rollout: Option<Rollout>,
        /// Picks its machines. It must match the template's labels, and may be empty.
        pub selector: LabelSelector,
        /// What its machines look like.
        pub template: MachineTemplate,
    }

    /// How a deployment replaces unhealthy machines.
    pub struct DeploymentRemediation {
        /// How many at once, as a number or a percentage; all if unset.
        pub max_in_flight: Option<IntOrPercent>,
    }

    /// When and how outdated machines are replaced.
    pub struct Rollout {
        /// Once this time has come, machines from before it are outdated.
        #[schemars(with = "Option<String>", extend("format" = "date-time"))]
        pub after: Option<Timestamp>,
        /// How they are replaced.
        pub strategy: Option<RolloutStrategy>,
    }

    /// How outdated machines are replaced.
    pub struct RolloutStrategy {
        /// The pace of `RollingUpdate`.
        pub rolling_update: Option<RollingUpdate>,
        /// `RollingUpdate`, the default, or `OnDelete`, to replace those that you delete.
        pub r#type: Option<String>,
    }

    /// The pace of a rollout. The two cannot both be 0.
    pub struct RollingUpdate {
        /// How many extra machines there may be, as a number or a percentage; 1 if unset.
        pub max_surge: Option<IntOrPercent>,
        /// How many may be unavailable, as a number or a percentage; 0 if unset.
        pub max_unavailable: Option<IntOrPercent>,
    }

    /// Where a deployment stands.
    pub struct MachineDeploymentStatus {
        /// The machines that have been ready for long enough.
        pub available_replicas: Option<i32>,
        /// The state of the object, in the form that other tools read.
        pub conditions: Option<Vec<Condition>>,
        /// What only older readers need.
        pub deprecated: Option<MachineDeploymentDeprecated>,
        /// The `metadata.generation` that this status is about.
        pub observed_generation: Option<i64>,
        /// `ScalingUp`, `ScalingDown`, `Running`, `Failed` or `Unknown`.
        pub phase: Option<String>,
        /// The machines that are ready.
        pub ready_replicas: Option<i32>,
        /// How many machines there are.
        pub replicas: Option<i32>,
        /// The selector as text, for autoscalers.
        pub selector: Option<String>,
        /// The machines that match the spec.
        pub up_to_date_replicas: Option<i32>,
        /// The versions that its machines run.
        pub versions: Option<Vec<VersionCount>>,
    }

    /// The parts of a MachineDeployment's status that only older readers need.
    pub struct MachineDeploymentDeprecated {
        /// What v1beta1 shows at the top of the status.
        pub v1beta1: Option<MachineDeploymentLegacyStatus>,
    }

    /// What only v1beta1 says about a MachineDeployment.
    pub struct MachineDeploymentLegacyStatus {
        /// The machines that have been ready for long enough.
        pub available_replicas: Option<i32>,
        /// The state of the object, in the older form.
        pub conditions: Option<Vec<LegacyCondition>>,
        /// The machines whose Node is ready.
        pub ready_replicas: Option<i32>,
        /// The machines that are wanted and not yet available.
        pub unavailable_replicas: Option<i32>,
        /// The machines that match the spec.
        pub updated_replicas: Option<i32>,
    }
}
