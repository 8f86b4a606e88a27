//! A MachineSet: a number of like Machines.

use super::{
    AVAILABLE_REPLICAS, CLUSTER_NAME, CURRENT_REPLICAS, Condition, DESIRED_REPLICAS, GROUP,
    LabelSelector, LegacyCondition, MachineTemplate, PAUSED, READY_REPLICAS, TEMPLATE_VERSION,
    UP_TO_DATE_REPLICAS, VersionCount,
};
use crate::GroupKind;
use crate::fields::manifest;
use crate::kinds::{Column, Spec};

impl Spec for MachineSetSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "MachineSet" };
    const PLURAL: &str = "machinesets";
    const COLUMNS: &[Column] = &[
        CLUSTER_NAME,
        DESIRED_REPLICAS,
        CURRENT_REPLICAS,
        READY_REPLICAS,
        AVAILABLE_REPLICAS,
        UP_TO_DATE_REPLICAS,
        PAUSED,
        Column::AGE,
        TEMPLATE_VERSION,
    ];
    type Status = MachineSetStatus;
}

manifest! {
    /// Keeps a number of like Machines. A change to its template leaves them as they are.
    // Upstream's webhook fills a selector that is left out, and v1beta1 needs no template.
    #[schemars(extend("required" = ["clusterName"]))]
    pub struct MachineSetSpec {
        /// The Cluster object that it belongs to.
        pub cluster_name: String,
        /// Which machines go first.
        pub deletion: Option<SetDeletion>,
        /// How its machines are named.
        pub machine_naming: Option<MachineNaming>,
        /// How many machines there should be; 1 if unset.
        pub replicas: Option<i32>,
        /// Picks its machines. It must match the template's labels, and may be empty.
        pub selector: LabelSelector,
        /// What its machines look like.
        pub template: MachineTemplate,
    }

    /// Which machines go first when there are too many.
    pub struct SetDeletion {
        /// `Random`, the default, `Newest` or `Oldest`.
        pub order: Option<String>,
    }

    /// How machines are named.
    pub struct MachineNaming {
        /// Text with `{{ .random }}`, and perhaps `{{ .cluster.name }}` or `{{ .machineSet.name }}`.
        pub template: Option<String>,
    }

    /// Where a set stands.
    pub struct MachineSetStatus {
        /// The machines that have been ready for long enough.
        pub available_replicas: Option<i32>,
        /// The state of the object, in the form that other tools read.
        pub conditions: Option<Vec<Condition>>,
        /// What only older readers need.
        pub deprecated: Option<MachineSetDeprecated>,
        /// The `metadata.generation` that this status is about.
        pub observed_generation: Option<i64>,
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

    /// The parts of a MachineSet's status that only older readers need.
    pub struct MachineSetDeprecated {
        /// What v1beta1 shows at the top of the status.
        pub v1beta1: Option<MachineSetLegacyStatus>,
    }

    /// What only v1beta1 says about a MachineSet.
    pub struct MachineSetLegacyStatus {
        /// The machines that have been ready for long enough.
        pub available_replicas: Option<i32>,
        /// The state of the object, in the older form.
        pub conditions: Option<Vec<LegacyCondition>>,
        /// A lasting failure, for people.
        pub failure_message: Option<String>,
        /// A lasting failure, for programs.
        pub failure_reason: Option<String>,
        /// The machines that have all of the template's labels.
        pub fully_labeled_replicas: Option<i32>,
        /// The machines whose Node is ready.
        pub ready_replicas: Option<i32>,
    }
}
