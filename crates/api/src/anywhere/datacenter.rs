//! A VSphereDatacenterConfig: the vCenter, and the place in it, where a cluster runs.

use super::{GROUP, STATE};
use crate::GroupKind;
use crate::fields::{manifest, nothing_required};
use crate::kinds::{Column, Spec};

impl Spec for DatacenterConfigSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "VSphereDatacenterConfig" };
    const PLURAL: &str = "vspheredatacenterconfigs";
    const COLUMNS: &[Column] = &[
        Column::text("Server", ".spec.server"),
        Column::text("Datacenter", ".spec.datacenter"),
        STATE,
        Column::AGE,
    ];
    type Status = DatacenterConfigStatus;
}

manifest! {
    /// The vCenter, and the place in it, where a cluster runs.
    #[schemars(transform = nothing_required)]
    pub struct DatacenterConfigSpec {
        /// The datacenter's name. It cannot change.
        pub datacenter: String,
        /// Places that groups of workers can be put in.
        pub failure_domains: Vec<FailureDomain>,
        /// Whether to accept any certificate.
        pub insecure: Option<bool>,
        /// The network of every machine. It cannot change.
        pub network: String,
        /// The vCenter's host name, perhaps with a port. It cannot change.
        pub server: String,
        /// The SHA-1 or SHA-256 of its certificate, if no authority of the system vouches for it.
        pub thumbprint: Option<String>,
    }

    /// A place for machines, which wins over that of their VSphereMachineConfig.
    pub struct FailureDomain {
        /// The compute cluster that has the resource pool.
        pub compute_cluster: String,
        /// The datastore.
        pub datastore: String,
        /// The folder.
        pub folder: String,
        /// The name by which a group picks it.
        pub name: String,
        /// The network.
        pub network: String,
        /// The resource pool.
        pub resource_pool: String,
    }

    /// Whether a VSphereDatacenterConfig can be used.
    pub struct DatacenterConfigStatus {
        /// What is wrong with it.
        pub failure_message: Option<String>,
        /// The `metadata.generation` that this status is about.
        pub observed_generation: Option<i64>,
        /// Whether it passes the checks that need no vCenter. The Cluster reports the others.
        pub spec_valid: Option<bool>,
    }
}

impl DatacenterConfigSpec {
    /// The thumbprint that vCenter must show. `insecure` overrules it.
    pub fn pinned(&self) -> Option<String> {
        let given = self.thumbprint.as_deref().filter(|_| self.insecure != Some(true))?;
        Some(usual_thumbprint(given)).filter(|it| !it.is_empty())
    }
}

/// A thumbprint as `AB:CD:…`: the cloud controller compares it letter by letter.
pub(crate) fn usual_thumbprint(text: &str) -> String {
    let digits = Vec::from_iter(text.trim().to_ascii_uppercase().chars().filter(|it| *it != ':'));
    Vec::from_iter(digits.chunks(2).map(String::from_iter)).join(":")
}
