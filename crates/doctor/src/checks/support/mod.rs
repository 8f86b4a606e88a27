//! What the checks share.

mod fields;
mod fleet;
mod line;
mod mentions;
mod references;
mod words;

use kedge_api::{GroupKind, Object, Severity, anywhere, capi};

pub use self::fields::{age, condition, is_kedge, items, since, text, time};
pub use self::fleet::{Fleet, control_plane, trace};
pub use self::line::Line;
pub use self::mentions::{between, mentions};
pub use self::references::{Reference, references, referrers};
pub use self::words::{kubectl, listing, merge, quote, restart_ack, said, scrub};
use crate::Snapshot;
pub use kedge_api::span;

/// Lengths of time are in seconds.
pub const MINUTE: i64 = 60;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

pub const CLUSTER: GroupKind = GroupKind { group: capi::GROUP, kind: "Cluster" };
pub const MACHINE: GroupKind = GroupKind { group: capi::GROUP, kind: "Machine" };
pub const POOL: GroupKind = GroupKind { group: capi::GROUP, kind: "MachinePool" };
pub const ANYWHERE_CLUSTER: GroupKind = GroupKind { group: anywhere::GROUP, kind: "Cluster" };
pub const ROLE: GroupKind = GroupKind { group: "iam.services.k8s.aws", kind: "Role" };
pub const DEPLOYMENT: GroupKind = GroupKind { group: "apps", kind: "Deployment" };
pub const CRD: GroupKind =
    GroupKind { group: "apiextensions.k8s.io", kind: "CustomResourceDefinition" };
/// Stands for a log whose lines name no object.
pub const LOG: GroupKind = GroupKind { group: "", kind: "Log" };

pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub fn is_ack(group: &str) -> bool {
    group.ends_with(".services.k8s.aws")
}

/// Whether a group is one of ACK, of Cluster API and its providers, or of EKS Anywhere.
pub fn is_dialect(group: &str) -> bool {
    is_ack(group) || capi::is_group(group) || group == anywhere::GROUP
}

/// The objects of the groups that pass a test.
pub fn in_groups(snapshot: &Snapshot, test: fn(&str) -> bool) -> impl Iterator<Item = &Object> {
    snapshot.objects.iter().filter(move |(key, _)| test(&key.group)).map(|(_, object)| object)
}

/// Whether upstream's controllers are meant to be keeping an object as its spec says.
pub fn is_upstreams(object: &Object) -> bool {
    !is_kedge(object) && !object.is_deleting()
}

pub fn error_if(blocks: bool) -> Severity {
    if blocks { Severity::Error } else { Severity::Warning }
}
