//! An IAM group.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::GROUP;
use crate::GroupKind;
use crate::ack::Reference;
use crate::fields::manifest;
use crate::kinds::Spec;

impl Spec for GroupSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "Group" };
    const PLURAL: &str = "groups";
    type Status = GroupStatus;
}

manifest! {
    /// An IAM group and its policies. Who is a member is left to others.
    pub struct GroupSpec {
        /// The group's name in IAM, unique in the account.
        pub name: String,
        /// Policies that live inside the group: JSON text by policy name.
        pub inline_policies: Option<BTreeMap<String, String>>,
        /// The folder-like prefix in the group's ARN; `/` if unset.
        pub path: Option<String>,
        /// The ARNs of the managed policies to attach.
        pub policies: Option<Vec<String>>,
        /// The Policy objects to attach, in addition to `policies`.
        pub policy_refs: Option<Vec<Reference>>,
    }

    /// What IAM reports about a group.
    pub struct GroupStatus {
        /// When the group was created.
        #[schemars(with = "Option<String>")]
        pub create_date: Option<Timestamp>,
        /// IAM's ID, which differs when a group is made again under the same name.
        #[serde(rename = "groupID")]
        pub group_id: Option<String>,
    }
}
