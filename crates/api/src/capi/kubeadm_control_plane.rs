//! A KubeadmControlPlane: the Machines that run a cluster's API servers.

use jiff::Timestamp;

use super::{
    AVAILABLE, AVAILABLE_REPLICAS, CLUSTER, CONTROL_PLANE_GROUP, CURRENT_REPLICAS, Condition,
    ConditionGate, DESIRED_REPLICAS, IntOrPercent, KubeadmConfigSpec, LegacyCondition,
    MachineDeletion, MachineNaming, MachineTaint, ObjectRef, PAUSED, READY_REPLICAS,
    TemplateMetadata, UP_TO_DATE_REPLICAS, VersionCount,
};
use crate::GroupKind;
use crate::fields::manifest;
use crate::kinds::{Column, Spec};

impl Spec for KubeadmControlPlaneSpec {
    const KIND: GroupKind = GroupKind { group: CONTROL_PLANE_GROUP, kind: "KubeadmControlPlane" };
    const PLURAL: &str = "kubeadmcontrolplanes";
    const COLUMNS: &[Column] = &[
        CLUSTER,
        AVAILABLE,
        DESIRED_REPLICAS,
        CURRENT_REPLICAS,
        READY_REPLICAS,
        AVAILABLE_REPLICAS,
        UP_TO_DATE_REPLICAS,
        PAUSED,
        Column::text("Initialized", ".status.initialization.controlPlaneInitialized"),
        Column::AGE,
        Column::text("Version", ".spec.version"),
    ];
    type Status = KubeadmControlPlaneStatus;
}

manifest! {
    /// Keeps the Machines of a control plane, and replaces them one at a time.
    pub struct KubeadmControlPlaneSpec {
        /// How its machines found and join the cluster.
        pub kubeadm_config_spec: Option<KubeadmConfigSpec>,
        /// How its machines are named. `{{ .kubeadmControlPlane.name }}` is its own name.
        pub machine_naming: Option<MachineNaming>,
        /// What its machines look like.
        pub machine_template: MemberTemplate,
        /// How often an unhealthy machine is replaced.
        pub remediation: Option<MemberRemediation>,
        /// How many machines there should be; 1 if unset. It is odd, unless etcd is external.
        pub replicas: Option<i32>,
        /// When and how outdated machines are replaced.
        pub rollout: Option<MemberRollout>,
        /// The Kubernetes version, such as `v1.33.0`.
        pub version: String,
    }

    /// What the machines of a control plane or of etcd look like.
    pub struct MemberTemplate {
        /// Their labels and annotations.
        pub metadata: Option<TemplateMetadata>,
        /// Their spec.
        pub spec: MemberSpec,
    }

    /// A machine of a control plane or of etcd.
    pub struct MemberSpec {
        /// How long each step of its removal may take.
        pub deletion: Option<MachineDeletion>,
        /// The provider's template for its computer.
        pub infrastructure_ref: ObjectRef,
        /// Further conditions that must hold for it to be ready.
        pub readiness_gates: Option<Vec<ConditionGate>>,
        /// Taints on its Node.
        pub taints: Option<Vec<MachineTaint>>,
    }

    /// How often a machine is replaced when its replacement is unhealthy too.
    pub struct MemberRemediation {
        /// How many times; without end if unset.
        pub max_retry: Option<i32>,
        /// After how long a replacement's failure counts as a new one; 3600 if unset.
        pub min_healthy_period_seconds: Option<i32>,
        /// How long to wait before each further try; 0 if unset.
        pub retry_period_seconds: Option<i32>,
    }

    /// When and how outdated machines are replaced.
    pub struct MemberRollout {
        /// Once this time has come, machines from before it are outdated.
        #[schemars(with = "Option<String>", extend("format" = "date-time"))]
        pub after: Option<Timestamp>,
        /// What makes a machine outdated ahead of time.
        pub before: Option<RolloutBefore>,
        /// How they are replaced.
        pub strategy: Option<MemberStrategy>,
    }

    /// What makes a machine outdated ahead of time.
    pub struct RolloutBefore {
        /// Its certificates expire within so many days.
        pub certificates_expiry_days: Option<i32>,
    }

    /// How outdated machines are replaced.
    pub struct MemberStrategy {
        /// The pace.
        pub rolling_update: Option<MemberSurge>,
        /// `RollingUpdate`.
        pub r#type: Option<String>,
    }

    /// The pace of a rollout.
    pub struct MemberSurge {
        /// 1, the default, adds a machine before one goes. 0 removes one first, and needs three.
        pub max_surge: Option<IntOrPercent>,
    }

    /// Where a control plane stands.
    pub struct KubeadmControlPlaneStatus {
        /// The machines that have been ready for long enough.
        pub available_replicas: Option<i32>,
        /// The state of the object, in the form that other tools read.
        pub conditions: Option<Vec<Condition>>,
        /// What only older readers need.
        pub deprecated: Option<KubeadmControlPlaneDeprecated>,
        /// What has been reached once.
        pub initialization: Option<ControlPlaneInitialization>,
        /// The latest replacement of an unhealthy machine.
        pub last_remediation: Option<LastRemediation>,
        /// The `metadata.generation` that this status is about.
        pub observed_generation: Option<i64>,
        /// The machines that are ready.
        pub ready_replicas: Option<i32>,
        /// How many machines there are.
        pub replicas: Option<i32>,
        /// Picks its machines, as text.
        pub selector: Option<String>,
        /// The machines that match the spec.
        pub up_to_date_replicas: Option<i32>,
        /// The lowest version that its machines run.
        pub version: Option<String>,
        /// The versions that its machines run.
        pub versions: Option<Vec<VersionCount>>,
    }

    /// What a control plane has reached once. It never goes back.
    pub struct ControlPlaneInitialization {
        /// Whether an API server has answered.
        pub control_plane_initialized: Option<bool>,
    }

    /// The latest replacement of an unhealthy machine.
    pub struct LastRemediation {
        /// The machine's name.
        pub machine: String,
        /// How many replacements before it failed too.
        pub retry_count: i32,
        /// When it was.
        #[schemars(with = "Option<String>")]
        pub time: Option<Timestamp>,
    }

    /// The parts of a KubeadmControlPlane's status that only older readers need.
    pub struct KubeadmControlPlaneDeprecated {
        /// What v1beta1 shows at the top of the status.
        pub v1beta1: Option<KubeadmControlPlaneLegacyStatus>,
    }

    /// What only v1beta1 says about a KubeadmControlPlane.
    pub struct KubeadmControlPlaneLegacyStatus {
        /// The state of the object, in the older form.
        pub conditions: Option<Vec<LegacyCondition>>,
        /// A lasting failure, for people.
        pub failure_message: Option<String>,
        /// A lasting failure, for programs.
        pub failure_reason: Option<String>,
        /// The machines whose Node is ready.
        pub ready_replicas: Option<i32>,
        /// The machines that are not yet available.
        pub unavailable_replicas: Option<i32>,
        /// The machines that match the spec.
        pub updated_replicas: Option<i32>,
    }
}
