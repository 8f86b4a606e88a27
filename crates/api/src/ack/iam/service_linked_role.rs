//! A role that an AWS service defines for its own use.

use jiff::Timestamp;

use super::{GROUP, RoleLastUsed, Tag};
use crate::GroupKind;
use crate::fields::{immutable, manifest};
use crate::kinds::Spec;

impl Spec for ServiceLinkedRoleSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "ServiceLinkedRole" };
    const PLURAL: &str = "servicelinkedroles";
    type Status = ServiceLinkedRoleStatus;
}

manifest! {
    /// A role whose name, trust and policies an AWS service decides.
    pub struct ServiceLinkedRoleSpec {
        /// The service's principal, such as `autoscaling.amazonaws.com`.
        #[schemars(transform = immutable)]
        pub aws_service_name: String,
        /// The end of the role's name, for the few services that allow more than one role.
        #[schemars(transform = immutable)]
        pub custom_suffix: Option<String>,
        /// Free text about the role.
        pub description: Option<String>,
    }

    /// What IAM reports about a service-linked role.
    pub struct ServiceLinkedRoleStatus {
        /// The trust policy, as JSON text.
        pub assume_role_policy_document: Option<String>,
        /// When the role was created.
        #[schemars(with = "Option<String>")]
        pub create_date: Option<Timestamp>,
        /// The longest session, in seconds.
        pub max_session_duration: Option<i64>,
        /// The folder-like prefix in the role's ARN.
        pub path: Option<String>,
        /// What caps the role's permissions.
        pub permissions_boundary: Option<PermissionsBoundary>,
        /// IAM's ID, which differs when a role is made again under the same name.
        #[serde(rename = "roleID")]
        pub role_id: Option<String>,
        /// The last use of the role that IAM knows of.
        pub role_last_used: Option<RoleLastUsed>,
        /// The name that the service gave it.
        pub role_name: Option<String>,
        /// Tags on the role.
        pub tags: Option<Vec<Tag>>,
    }

    /// A cap on a role's permissions.
    pub struct PermissionsBoundary {
        /// The ARN of the managed policy.
        #[serde(rename = "permissionsBoundaryARN")]
        pub permissions_boundary_arn: Option<String>,
        /// Always `Policy`.
        pub permissions_boundary_type: Option<String>,
    }
}
