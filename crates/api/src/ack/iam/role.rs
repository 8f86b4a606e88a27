//! An IAM role.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{GROUP, Tag};
use crate::GroupKind;
use crate::ack::Reference;
use crate::fields::manifest;
use crate::kinds::Spec;

impl Spec for RoleSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "Role" };
    const PLURAL: &str = "roles";
    type Status = RoleStatus;
}

manifest! {
    /// An IAM role and its policies.
    pub struct RoleSpec {
        /// The role's name in IAM, unique in the account.
        pub name: String,
        /// The trust policy, as JSON text: who may assume the role.
        pub assume_role_policy_document: String,
        /// Free text about the role.
        pub description: Option<String>,
        /// Policies that live inside the role: JSON text by policy name.
        pub inline_policies: Option<BTreeMap<String, String>>,
        /// The longest session, in seconds, from 3600 to 43200.
        pub max_session_duration: Option<i64>,
        /// The folder-like prefix in the role's ARN; `/` if unset.
        pub path: Option<String>,
        /// The ARN of the managed policy that caps the role's permissions.
        pub permissions_boundary: Option<String>,
        /// The Policy object that caps the role's permissions.
        pub permissions_boundary_ref: Option<Reference>,
        /// The ARNs of the managed policies to attach.
        pub policies: Option<Vec<String>>,
        /// The Policy objects to attach, in addition to `policies`.
        pub policy_refs: Option<Vec<Reference>>,
        /// Tags on the role.
        pub tags: Option<Vec<Tag>>,
    }

    /// What IAM reports about a role.
    pub struct RoleStatus {
        /// When the role was created.
        #[schemars(with = "Option<String>")]
        pub create_date: Option<Timestamp>,
        /// IAM's ID, which differs when a role is made again under the same name.
        #[serde(rename = "roleID")]
        pub role_id: Option<String>,
        /// The last use of the role that IAM knows of.
        pub role_last_used: Option<RoleLastUsed>,
    }

    /// The last use of a role.
    pub struct RoleLastUsed {
        /// When it was used.
        #[schemars(with = "Option<String>")]
        pub last_used_date: Option<Timestamp>,
        /// In which region it was used.
        pub region: Option<String>,
    }
}
