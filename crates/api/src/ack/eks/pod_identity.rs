//! An EKS Pod Identity association.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::GROUP;
use crate::GroupKind;
use crate::ack::{Reference, SYNCED};
use crate::fields::manifest;
use crate::kinds::{Column, Spec};

impl Spec for PodIdentityAssociationSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "PodIdentityAssociation" };
    const PLURAL: &str = "podidentityassociations";
    const COLUMNS: &[Column] = &[
        Column::text("CLUSTER", ".spec.clusterName").or(".spec.clusterRef.from.name"),
        Column::text("NAMESPACE", ".spec.namespace"),
        Column::text("SERVICEACCOUNT", ".spec.serviceAccount"),
        Column::text("ROLEARN", ".spec.roleARN").wide(),
        Column::text("ASSOCIATIONID", ".status.associationID").wide(),
        SYNCED,
        Column::AGE,
    ];
    type Status = PodIdentityAssociationStatus;
}

manifest! {
    /// Gives the pods of a service account an IAM role.
    pub struct PodIdentityAssociationSpec {
        /// The service account's namespace in the EKS cluster.
        pub namespace: String,
        /// The service account's name.
        pub service_account: String,
        /// An idempotency token for the create call.
        pub client_request_token: Option<String>,
        /// The cluster's name in EKS.
        pub cluster_name: Option<String>,
        /// The Cluster object, instead of `clusterName`.
        pub cluster_ref: Option<Reference>,
        /// Whether sessions go without the tags that name the cluster and the pod.
        pub disable_session_tags: Option<bool>,
        /// A JSON policy that narrows what the pods may do. It needs `disableSessionTags`.
        pub policy: Option<String>,
        /// The role that EKS assumes for the pods.
        #[serde(rename = "roleARN")]
        pub role_arn: Option<String>,
        /// The Role object, instead of `roleARN`.
        pub role_ref: Option<Reference>,
        /// Tags on the association.
        pub tags: Option<BTreeMap<String, String>>,
        /// A second role, in any account, that the first assumes and the pods get.
        #[serde(rename = "targetRoleARN")]
        pub target_role_arn: Option<String>,
        /// The Role object, instead of `targetRoleARN`.
        pub target_role_ref: Option<Reference>,
    }

    /// What EKS reports about an association.
    pub struct PodIdentityAssociationStatus {
        /// The association's ARN.
        #[serde(rename = "associationARN")]
        pub association_arn: Option<String>,
        /// The ID that EKS gave it.
        #[serde(rename = "associationID")]
        pub association_id: Option<String>,
        /// When it was created.
        #[schemars(with = "Option<String>")]
        pub created_at: Option<Timestamp>,
        /// The value that the target role's trust policy can demand as `sts:ExternalId`.
        #[serde(rename = "externalID")]
        pub external_id: Option<String>,
        /// When it last changed.
        #[schemars(with = "Option<String>")]
        pub modified_at: Option<Timestamp>,
        /// The add-on that manages it, if one does.
        #[serde(rename = "ownerARN")]
        pub owner_arn: Option<String>,
    }
}
