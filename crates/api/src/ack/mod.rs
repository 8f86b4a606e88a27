//! The manifests of AWS Controllers for Kubernetes (ACK).
//!
//! Enumerated values stay strings, since AWS adds to them.

pub mod annotations;
pub mod eks;
pub mod export;
pub mod iam;

use jiff::Timestamp;

use crate::GroupKind;
use crate::fields::manifest;
use crate::kinds::Column;

/// The one version of every ACK group.
pub const VERSION: &str = "v1alpha1";

/// A subnet that ACK's EC2 controller manages. References read its `status.subnetID`.
pub const SUBNET: GroupKind = GroupKind { group: "ec2.services.k8s.aws", kind: "Subnet" };

/// A security group that ACK's EC2 controller manages. References read its `status.id`.
pub const SECURITY_GROUP: GroupKind =
    GroupKind { group: "ec2.services.k8s.aws", kind: "SecurityGroup" };

/// A key that ACK's KMS controller manages. References read its `status.ackResourceMetadata.arn`.
pub const KEY: GroupKind = GroupKind { group: "kms.services.k8s.aws", kind: "Key" };

const SYNCED: Column =
    Column::text("Synced", r#".status.conditions[?(@.type=="ACK.ResourceSynced")].status"#);

manifest! {
    /// Stands in for a value that another object provides.
    pub struct Reference {
        /// The object that provides the value.
        pub from: Option<ReferenceTarget>,
    }

    /// Names an object, whose kind follows from the referring field.
    pub struct ReferenceTarget {
        /// The object's `metadata.name`.
        pub name: Option<String>,
        /// The object's namespace, if it is not that of the referring object.
        pub namespace: Option<String>,
    }

    /// The part of the status that every ACK kind has.
    pub struct CommonStatus {
        /// Where the resource lives in AWS.
        pub ack_resource_metadata: Option<ResourceMetadata>,
        /// The state of the object, in the form that other tools read.
        pub conditions: Option<Vec<Condition>>,
    }

    /// Where a resource lives in AWS.
    pub struct ResourceMetadata {
        /// The resource's ARN, once it exists.
        pub arn: Option<String>,
        /// The twelve digits of the account.
        #[serde(rename = "ownerAccountID")]
        pub owner_account_id: String,
        /// The partition, such as `aws` or `aws-cn`.
        pub partition: Option<String>,
        /// The region.
        pub region: String,
    }

    /// One statement about an object's state.
    pub struct Condition {
        /// What the statement is about, such as `Ready`.
        pub r#type: String,
        /// `True`, `False` or `Unknown`.
        pub status: String,
        /// Why, for programs.
        pub reason: Option<String>,
        /// Why, for people.
        pub message: Option<String>,
        /// The `metadata.generation` that the statement is about.
        pub observed_generation: Option<i64>,
        /// When `status` last changed.
        #[schemars(with = "Option<String>")]
        pub last_transition_time: Option<Timestamp>,
    }
}

impl Reference {
    /// The name of the object referred to.
    pub fn name(&self) -> Option<&str> {
        self.from.as_ref()?.name.as_deref().filter(|name| !name.is_empty())
    }

    /// The namespace of the object referred to, if the reference gives one.
    pub fn namespace(&self) -> Option<&str> {
        self.from.as_ref()?.namespace.as_deref().filter(|namespace| !namespace.is_empty())
    }
}

impl Condition {
    /// The resource exists and matches the spec.
    pub const READY: &str = "Ready";
    /// ACK's older name for [`Self::READY`].
    pub const RESOURCE_SYNCED: &str = "ACK.ResourceSynced";
    /// The spec cannot work as written.
    pub const TERMINAL: &str = "ACK.Terminal";
    /// Something failed that may pass without an edit.
    pub const RECOVERABLE: &str = "ACK.Recoverable";
    /// Every reference has yielded its value.
    pub const REFERENCES_RESOLVED: &str = "ACK.ReferencesResolved";
}
