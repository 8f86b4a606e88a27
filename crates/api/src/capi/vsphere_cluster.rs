//! A VSphereCluster: the vCenter that a cluster's machines are in.

use std::collections::BTreeMap;

use super::{
    Condition, ENDPOINT, Endpoint, FailureDomain, INFRASTRUCTURE_GROUP, LabelSelector,
    LegacyCondition, READY,
};
use crate::GroupKind;
use crate::fields::manifest;
use crate::kinds::{Column, Spec};

impl Spec for VsphereClusterSpec {
    const KIND: GroupKind = GroupKind { group: INFRASTRUCTURE_GROUP, kind: "VSphereCluster" };
    const PLURAL: &str = "vsphereclusters";
    const COLUMNS: &[Column] = &[
        READY,
        Column::text("Server", ".spec.server"),
        Column { name: "ControlPlaneEndpoint", ..ENDPOINT },
        Column::AGE,
    ];
    type Status = VsphereClusterStatus;
}

manifest! {
    /// The vCenter that a cluster's machines are in, and the address of its API server.
    pub struct VsphereClusterSpec {
        /// The anti-affinity groups that upstream's provider has made. Kedge makes none.
        pub cluster_modules: Option<Vec<ClusterModule>>,
        /// Where the API server answers: an unused address, or a name.
        pub control_plane_endpoint: Option<Endpoint>,
        /// Whether machines go without anti-affinity groups.
        pub disable_cluster_module: Option<bool>,
        /// Picks the zones to spread machines over.
        pub failure_domain_selector: Option<LabelSelector>,
        /// Where the user and password come from.
        pub identity_ref: Option<VsphereIdentityRef>,
        /// The vCenter's host name or address, perhaps with a port.
        pub server: Option<String>,
        /// The SHA-1 or SHA-256 digest of its certificate, in hex with colons.
        pub thumbprint: Option<String>,
    }

    /// An anti-affinity group in vCenter.
    pub struct ClusterModule {
        /// Whether it is the control plane's.
        pub control_plane: bool,
        /// Its ID.
        #[serde(rename = "moduleUUID")]
        pub module_uuid: String,
        /// The control plane or deployment whose machines are in it.
        pub target_object_name: String,
    }

    /// Names the credentials for a vCenter.
    pub struct VsphereIdentityRef {
        /// `Secret`, for one in the same namespace with the keys `username` and `password`.
        pub kind: String,
        /// Its `metadata.name`.
        pub name: String,
    }

    /// Where the infrastructure of a cluster on vSphere stands.
    pub struct VsphereClusterStatus {
        /// The state of the object, in the older form.
        pub conditions: Option<Vec<LegacyCondition>>,
        /// The zones that the cluster spans.
        pub failure_domains: Option<BTreeMap<String, FailureDomain>>,
        /// Whether machines can be made.
        pub ready: bool,
        /// What newer readers need.
        pub v1beta2: Option<NewerConditions>,
        /// The vCenter's version.
        pub v_center_version: Option<String>,
    }

    /// What a kind in v1beta1 tells readers of v1beta2.
    pub struct NewerConditions {
        /// The state of the object, in the form that Kubernetes itself uses.
        pub conditions: Option<Vec<Condition>>,
    }
}
