//! An IAM instance profile.

use jiff::Timestamp;

use super::{GROUP, Tag};
use crate::GroupKind;
use crate::ack::Reference;
use crate::fields::{immutable, manifest};
use crate::kinds::Spec;

impl Spec for InstanceProfileSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "InstanceProfile" };
    const PLURAL: &str = "instanceprofiles";
    type Status = InstanceProfileStatus;
}

manifest! {
    /// What hands a role to EC2 instances.
    pub struct InstanceProfileSpec {
        /// The profile's name in IAM, unique in the account.
        pub name: String,
        /// The folder-like prefix in the profile's ARN; `/` if unset.
        #[schemars(transform = immutable)]
        pub path: Option<String>,
        /// The name of the one role that it holds.
        pub role: Option<String>,
        /// The Role object that it holds, instead of `role`.
        pub role_ref: Option<Reference>,
        /// Tags on the profile.
        pub tags: Option<Vec<Tag>>,
    }

    /// What IAM reports about an instance profile.
    pub struct InstanceProfileStatus {
        /// When the profile was created.
        #[schemars(with = "Option<String>")]
        pub create_date: Option<Timestamp>,
        /// IAM's ID, which differs when a profile is made again under the same name.
        #[serde(rename = "instanceProfileID")]
        pub instance_profile_id: Option<String>,
    }
}
