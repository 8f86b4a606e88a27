//! How EKS Anywhere's kinds are served. Names and finalizers are upstream's.

use super::Kind;
use crate::anywhere;
use crate::check::{AnywhereSpec, check_anywhere};

pub(super) fn kinds() -> Vec<Kind> {
    vec![
        kind::<anywhere::ClusterSpec>(Some("clusters.anywhere.eks.amazonaws.com/finalizer")),
        kind::<anywhere::DatacenterConfigSpec>(None),
        kind::<anywhere::MachineConfigSpec>(None),
        kind::<anywhere::OidcConfigSpec>(None),
        kind::<anywhere::BundlesSpec>(None),
    ]
}

fn kind<S: AnywhereSpec>(finalizer: Option<&str>) -> Kind {
    Kind {
        version: anywhere::VERSION,
        finalizer: finalizer.map(String::from),
        ..Kind::managed::<S, ()>(check_anywhere::<S>)
    }
}
