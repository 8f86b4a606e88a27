//! What several kinds have in common.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::INFRASTRUCTURE_GROUP;
use crate::fields::{manifest, nothing_required};
use crate::{GroupKind, ObjectKey};

manifest! {
    /// Names an object in the same namespace, whatever its version.
    // One that was written in v1beta1 may lack any field, and must not make later writes fail.
    #[schemars(transform = nothing_required)]
    pub struct ObjectRef {
        /// Its API group.
        pub api_group: String,
        /// Its kind.
        pub kind: String,
        /// Its `metadata.name`.
        pub name: String,
    }

    /// Names the identity whose credentials are used.
    pub struct IdentityRef {
        /// `AWSClusterControllerIdentity`, `AWSClusterRoleIdentity` or `AWSClusterStaticIdentity`.
        pub kind: String,
        /// Its `metadata.name`.
        pub name: String,
    }

    /// Where a cluster's API server answers.
    pub struct Endpoint {
        /// The host; for EKS, the whole URL.
        pub host: Option<String>,
        /// The port.
        pub port: Option<i32>,
    }

    /// One statement about an object's state, in the form that Kubernetes itself uses.
    pub struct Condition {
        /// What the statement is about, such as `Available`.
        pub r#type: String,
        /// `True`, `False` or `Unknown`.
        pub status: String,
        /// Why, for programs.
        pub reason: String,
        /// Why, for people.
        pub message: String,
        /// The `metadata.generation` that the statement is about.
        pub observed_generation: Option<i64>,
        /// When `status` last changed.
        #[schemars(with = "Option<String>")]
        pub last_transition_time: Option<Timestamp>,
    }

    /// One statement about an object's state, in the form of Cluster API v1beta1.
    pub struct LegacyCondition {
        /// What the statement is about, such as `Ready`.
        pub r#type: String,
        /// `True`, `False` or `Unknown`.
        pub status: String,
        /// `Error`, `Warning` or `Info`; only when `status` is `False`.
        pub severity: Option<String>,
        /// Why, for programs.
        pub reason: Option<String>,
        /// Why, for people.
        pub message: Option<String>,
        /// When `status` last changed.
        #[schemars(with = "Option<String>")]
        pub last_transition_time: Option<Timestamp>,
    }

    /// A zone that machines can be spread over. Its name is its key in a map.
    pub struct FailureDomain {
        /// Whether control plane machines may run there.
        pub control_plane: Option<bool>,
        /// What else the provider says about it.
        pub attributes: Option<BTreeMap<String, String>>,
    }

    /// A further condition that counts towards being available or ready.
    pub struct ConditionGate {
        /// The type of the condition.
        pub condition_type: String,
        /// `Positive`, the default, if `True` is the good state; otherwise `Negative`.
        pub polarity: Option<String>,
    }

    /// How many machines run one Kubernetes version.
    pub struct VersionCount {
        /// The version.
        pub version: String,
        /// The number of machines.
        pub replicas: Option<i32>,
    }
}

impl ObjectRef {
    /// The object that this names, when an object in `namespace` holds it.
    pub fn key(&self, namespace: &str) -> ObjectKey {
        ObjectKey::new(&self.api_group, &self.kind, namespace, &self.name)
    }

    /// Whether it names an object of this kind.
    pub fn is(&self, kind: GroupKind) -> bool {
        self.api_group == kind.group && self.kind == kind.kind
    }
}

impl ConditionGate {
    /// The status with which its condition lets things through.
    pub fn open_status(&self) -> &'static str {
        if self.polarity.as_deref() == Some("Negative") { "False" } else { "True" }
    }
}

impl IdentityRef {
    /// The object that this names. Identities have no namespace.
    pub fn key(&self) -> ObjectKey {
        ObjectKey::new(INFRASTRUCTURE_GROUP, &self.kind, "", &self.name)
    }
}
