//! The part that an object plays in its cluster, whichever provider it is of.

use kedge_api::Object;
use kedge_api::capi::{self, annotations};

/// What an object is to the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::capi) enum Part {
    /// A template or a bootstrap config, which any number of others may use.
    Input,
    /// The bootstrap config that was made for one Machine, or can serve only one.
    OwnConfig,
    /// The infrastructure of a Machine, such as an AWSMachine.
    Host,
    /// The infrastructure of a MachinePool.
    Pool,
    /// Any other kind.
    Other,
}

impl Part {
    /// Providers name their kinds after what they stand for.
    pub fn of(object: &Object) -> Self {
        let is_clone = object.annotation(annotations::CLONED_FROM_NAME).is_some();
        match (object.key().group.as_str(), &object.kind) {
            (_, kind) if kind.ends_with("Template") => Self::Input,
            // It holds the token of one machine, whoever wrote it.
            (capi::BOOTSTRAP_GROUP, kind) if is_clone || kind == "KubeadmConfig" => Self::OwnConfig,
            (capi::BOOTSTRAP_GROUP, _) => Self::Input,
            (capi::INFRASTRUCTURE_GROUP, kind) if kind.ends_with("Machine") => Self::Host,
            (capi::INFRASTRUCTURE_GROUP, kind) if kind.ends_with("MachinePool") => Self::Pool,
            _ => Self::Other,
        }
    }
}
