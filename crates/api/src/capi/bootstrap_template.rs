//! The templates from which each Machine of a set gets its own bootstrap config.

use super::{BOOTSTRAP_GROUP, EksConfigSpec, NodeadmConfigSpec};
use crate::GroupKind;
use crate::fields::manifest;
use crate::kinds::Spec;

impl Spec for EksConfigTemplateSpec {
    const KIND: GroupKind = GroupKind { group: BOOTSTRAP_GROUP, kind: "EKSConfigTemplate" };
    const PLURAL: &str = "eksconfigtemplates";
    type Status = ConfigTemplateStatus;
}

impl Spec for NodeadmConfigTemplateSpec {
    const KIND: GroupKind = GroupKind { group: BOOTSTRAP_GROUP, kind: "NodeadmConfigTemplate" };
    const PLURAL: &str = "nodeadmconfigtemplates";
    type Status = ConfigTemplateStatus;
}

manifest! {
    /// What the EKSConfigs of a MachineDeployment or MachineSet are copied from.
    pub struct EksConfigTemplateSpec {
        /// What is copied. It may be empty.
        pub template: EksConfigResource,
    }

    /// What an EKSConfig is copied from.
    pub struct EksConfigResource {
        /// Its spec.
        pub spec: Option<EksConfigSpec>,
    }

    /// What the NodeadmConfigs of a MachineDeployment or MachineSet are copied from.
    pub struct NodeadmConfigTemplateSpec {
        /// What is copied. It may be empty.
        pub template: NodeadmConfigResource,
    }

    /// What a NodeadmConfig is copied from.
    pub struct NodeadmConfigResource {
        /// Its spec.
        pub spec: Option<NodeadmConfigSpec>,
    }

    /// Where a template stands. It has only Kedge's summary.
    pub struct ConfigTemplateStatus {}
}
