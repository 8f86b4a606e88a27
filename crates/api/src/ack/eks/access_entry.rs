//! An EKS access entry.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::GROUP;
use crate::GroupKind;
use crate::ack::{Reference, SYNCED};
use crate::fields::manifest;
use crate::kinds::{Column, Spec};

impl Spec for AccessEntrySpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "AccessEntry" };
    const PLURAL: &str = "accessentries";
    const COLUMNS: &[Column] = &[
        Column::text("CLUSTER", ".spec.clusterName").or(".spec.clusterRef.from.name"),
        Column::text("TYPE", ".spec.type"),
        Column::text("USERNAME", ".spec.username"),
        Column::text("PRINCIPALARN", ".spec.principalARN").wide(),
        SYNCED,
        Column::AGE,
    ];
    type Status = AccessEntryStatus;
}

manifest! {
    /// Lets an IAM role or user into a cluster.
    pub struct AccessEntrySpec {
        /// The ARN of the role or user, with its path.
        #[serde(rename = "principalARN")]
        pub principal_arn: String,
        /// What EKS itself allows it to do in the cluster.
        pub access_policies: Option<Vec<AccessPolicy>>,
        /// The cluster's name in EKS.
        pub cluster_name: Option<String>,
        /// The Cluster object, instead of `clusterName`.
        pub cluster_ref: Option<Reference>,
        /// The groups that it has in the cluster's RBAC.
        pub kubernetes_groups: Option<Vec<String>>,
        /// Tags on the entry.
        pub tags: Option<BTreeMap<String, String>>,
        /// `STANDARD`, or a type for nodes such as `EC2_LINUX`.
        pub r#type: Option<String>,
        /// Its name in the cluster; if unset, EKS derives one from the ARN.
        pub username: Option<String>,
    }

    /// One of EKS's sets of Kubernetes permissions, and where it holds.
    pub struct AccessPolicy {
        /// Where it holds.
        pub access_scope: Option<AccessScope>,
        /// The access policy's ARN.
        #[serde(rename = "policyARN")]
        pub policy_arn: Option<String>,
    }

    /// Where an access policy holds.
    pub struct AccessScope {
        /// The namespaces, if `type` is `namespace`. A name may end in `*`.
        pub namespaces: Option<Vec<String>>,
        /// `cluster` or `namespace`.
        pub r#type: Option<String>,
    }

    /// What EKS reports about an access entry.
    pub struct AccessEntryStatus {
        /// When the entry was created.
        #[schemars(with = "Option<String>")]
        pub created_at: Option<Timestamp>,
        /// When it last changed.
        #[schemars(with = "Option<String>")]
        pub modified_at: Option<Timestamp>,
    }
}
