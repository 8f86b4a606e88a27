//! A customer-managed IAM policy.

use jiff::Timestamp;

use super::{GROUP, Tag};
use crate::GroupKind;
use crate::fields::manifest;
use crate::kinds::Spec;

impl Spec for PolicySpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "Policy" };
    const PLURAL: &str = "policies";
    type Status = PolicyStatus;
}

manifest! {
    /// A managed policy that roles can attach.
    pub struct PolicySpec {
        /// The policy's name in IAM, unique in the account.
        pub name: String,
        /// The permissions, as JSON text.
        pub policy_document: String,
        /// Free text about the policy; IAM cannot change it later.
        pub description: Option<String>,
        /// The folder-like prefix in the policy's ARN; `/` if unset.
        pub path: Option<String>,
        /// Tags on the policy.
        pub tags: Option<Vec<Tag>>,
    }

    /// What IAM reports about a policy.
    pub struct PolicyStatus {
        /// How many roles, users and groups have it attached.
        pub attachment_count: Option<i64>,
        /// When the policy was created.
        #[schemars(with = "Option<String>")]
        pub create_date: Option<Timestamp>,
        /// The version in force, such as `v2`.
        #[serde(rename = "defaultVersionID")]
        pub default_version_id: Option<String>,
        /// Whether it can be attached.
        pub is_attachable: Option<bool>,
        /// How many roles and users have it as their permissions boundary.
        pub permissions_boundary_usage_count: Option<i64>,
        /// IAM's ID, which differs when a policy is made again under the same name.
        #[serde(rename = "policyID")]
        pub policy_id: Option<String>,
        /// When its newest version was created.
        #[schemars(with = "Option<String>")]
        pub update_date: Option<Timestamp>,
    }
}
