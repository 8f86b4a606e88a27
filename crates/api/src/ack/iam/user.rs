//! An IAM user.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{GROUP, Tag};
use crate::GroupKind;
use crate::ack::Reference;
use crate::fields::manifest;
use crate::kinds::Spec;

impl Spec for UserSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "User" };
    const PLURAL: &str = "users";
    type Status = UserStatus;
}

manifest! {
    /// An IAM user and its policies. Its credentials and memberships are left to others.
    pub struct UserSpec {
        /// The user's name in IAM, unique in the account.
        pub name: String,
        /// Policies that live inside the user: JSON text by policy name.
        pub inline_policies: Option<BTreeMap<String, String>>,
        /// The folder-like prefix in the user's ARN; `/` if unset.
        pub path: Option<String>,
        /// The ARN of the managed policy that caps the user's permissions.
        pub permissions_boundary: Option<String>,
        /// The Policy object that caps the user's permissions.
        pub permissions_boundary_ref: Option<Reference>,
        /// The ARNs of the managed policies to attach.
        pub policies: Option<Vec<String>>,
        /// The Policy objects to attach, in addition to `policies`.
        pub policy_refs: Option<Vec<Reference>>,
        /// Tags on the user.
        pub tags: Option<Vec<Tag>>,
    }

    /// What IAM reports about a user.
    pub struct UserStatus {
        /// When the user was created.
        #[schemars(with = "Option<String>")]
        pub create_date: Option<Timestamp>,
        /// When the user last signed in with a password.
        #[schemars(with = "Option<String>")]
        pub password_last_used: Option<Timestamp>,
        /// IAM's ID, which differs when a user is made again under the same name.
        #[serde(rename = "userID")]
        pub user_id: Option<String>,
    }
}
