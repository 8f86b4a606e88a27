//! Where a Cluster stands.

use crate::capi::LegacyCondition;
use crate::fields::manifest;

manifest! {
    /// Where a Cluster stands.
    pub struct ClusterStatus {
        /// The sum of the generations of the configs that it names, when all was last as wanted.
        pub children_reconciled_generation: Option<i64>,
        /// How long each machine's certificates last.
        pub cluster_certificate_info: Option<Vec<CertificateInfo>>,
        /// The state of the object, in the form that other tools read.
        pub conditions: Option<Vec<LegacyCondition>>,
        /// The release of EKS Distro that the control plane is to run.
        pub eksd_release_ref: Option<ReleaseRef>,
        /// What you must see to, if anything. Kedge keeps checking.
        pub failure_message: Option<String>,
        /// The same, for programs.
        pub failure_reason: Option<String>,
        /// The `metadata.generation` that this status is about.
        pub observed_generation: Option<i64>,
        /// The `metadata.generation` when all was last as wanted.
        pub reconciled_generation: Option<i64>,
    }

    /// How long one machine's certificates last.
    pub struct CertificateInfo {
        /// The days that are left.
        pub expires_in_days: i32,
        /// The name of the Machine.
        pub machine: String,
    }

    /// Names a release of EKS Distro.
    pub struct ReleaseRef {
        /// Its `group/version`.
        pub api_version: String,
        /// Its kind.
        pub kind: String,
        /// Its name.
        pub name: String,
        /// Its namespace.
        pub namespace: String,
    }
}
