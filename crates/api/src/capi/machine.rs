//! A Machine, whose description pools, sets and deployments hold as a template.

use std::collections::BTreeMap;

use super::{
    AVAILABLE, CLUSTER_NAME, ConditionGate, GROUP, MachineStatus, ObjectRef, PAUSED, PHASE,
};
use crate::GroupKind;
use crate::fields::manifest;
use crate::kinds::{Column, Spec};

impl Spec for MachineSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "Machine" };
    const PLURAL: &str = "machines";
    const COLUMNS: &[Column] = &[
        CLUSTER_NAME,
        Column::text("Node Name", ".status.nodeRef.name"),
        Column::text("Provider ID", ".spec.providerID").wide(),
        Column::text("Failure domain", ".status.failureDomain"),
        Column::text("Ready", r#".status.conditions[?(@.type=="Ready")].status"#),
        AVAILABLE,
        Column::text("Up-to-date", r#".status.conditions[?(@.type=="UpToDate")].status"#),
        Column::text("Internal-IP", r#".status.addresses[?(@.type=="InternalIP")].address"#).wide(),
        Column::text("External-IP", r#".status.addresses[?(@.type=="ExternalIP")].address"#).wide(),
        Column::text("OS-Image", ".status.nodeInfo.osImage").wide(),
        PAUSED,
        PHASE,
        Column::AGE,
        Column::text("Version", ".spec.version"),
    ];
    type Status = MachineStatus;
}

manifest! {
    /// What the machines of a group look like.
    pub struct MachineTemplate {
        /// Their labels and annotations.
        pub metadata: Option<TemplateMetadata>,
        /// Their spec.
        pub spec: Option<MachineSpec>,
    }

    /// The metadata of objects that are made from a template.
    pub struct TemplateMetadata {
        /// Annotations.
        pub annotations: Option<BTreeMap<String, String>>,
        /// Labels.
        pub labels: Option<BTreeMap<String, String>>,
    }

    /// A machine that becomes a Node.
    pub struct MachineSpec {
        /// Where its user data comes from.
        pub bootstrap: Bootstrap,
        /// The Cluster object that it belongs to.
        pub cluster_name: String,
        /// How long each step of its removal may take.
        pub deletion: Option<MachineDeletion>,
        /// The zone that it runs in.
        pub failure_domain: Option<String>,
        /// The provider's object that stands for it.
        pub infrastructure_ref: ObjectRef,
        /// How long it must be ready to count as available.
        pub min_ready_seconds: Option<i32>,
        /// The provider's ID for it, as its Node has it.
        #[serde(rename = "providerID")]
        pub provider_id: Option<String>,
        /// Further conditions that must hold for it to be ready.
        pub readiness_gates: Option<Vec<ConditionGate>>,
        /// Taints on its Node.
        pub taints: Option<Vec<MachineTaint>>,
        /// Its Kubernetes version, such as `v1.33.0`.
        pub version: Option<String>,
    }

    /// Where a machine's user data comes from.
    pub struct Bootstrap {
        /// The bootstrap config. It wins over `dataSecretName`.
        pub config_ref: Option<ObjectRef>,
        /// A Secret that holds the user data under the key `value`.
        pub data_secret_name: Option<String>,
    }

    /// How long each step of a machine's removal may take. 0 means for ever.
    pub struct MachineDeletion {
        /// Deleting its Node.
        pub node_deletion_timeout_seconds: Option<i32>,
        /// Draining its Node.
        pub node_drain_timeout_seconds: Option<i32>,
        /// Waiting for its volumes to detach.
        pub node_volume_detach_timeout_seconds: Option<i32>,
    }

    /// A taint on a machine's Node.
    pub struct MachineTaint {
        /// `NoSchedule`, `PreferNoSchedule` or `NoExecute`.
        pub effect: String,
        /// The key.
        pub key: String,
        /// `Always` to keep it there, or `OnInitialization` to set it once.
        pub propagation: String,
        /// The value.
        pub value: Option<String>,
    }
}
