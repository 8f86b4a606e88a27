//! An EKS Fargate profile.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{GROUP, Health};
use crate::GroupKind;
use crate::ack::{Reference, SYNCED};
use crate::fields::manifest;
use crate::kinds::{Column, Spec};

impl Spec for FargateProfileSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "FargateProfile" };
    const PLURAL: &str = "fargateprofiles";
    const COLUMNS: &[Column] = &[
        Column::text("CLUSTER", ".spec.clusterName").or(".spec.clusterRef.from.name"),
        Column::text("STATUS", ".status.status"),
        Column::text("PODEXECUTIONROLEARN", ".spec.podExecutionRoleARN").wide(),
        SYNCED,
        Column::AGE,
    ];
    type Status = FargateProfileStatus;
}

manifest! {
    /// Says which of a cluster's pods run on Fargate. Only its tags can change.
    pub struct FargateProfileSpec {
        /// The profile's name in its cluster.
        pub name: String,
        /// An idempotency token for the create call.
        pub client_request_token: Option<String>,
        /// The cluster's name in EKS.
        pub cluster_name: Option<String>,
        /// The Cluster object, instead of `clusterName`.
        pub cluster_ref: Option<Reference>,
        /// The role with which Fargate joins the cluster and pulls images.
        #[serde(rename = "podExecutionRoleARN")]
        pub pod_execution_role_arn: Option<String>,
        /// The Role object, instead of `podExecutionRoleARN`.
        pub pod_execution_role_ref: Option<Reference>,
        /// A pod runs on Fargate if it matches one of these. There may be five.
        pub selectors: Option<Vec<FargateSelector>>,
        /// Subnet objects, instead of `subnets`.
        pub subnet_refs: Option<Vec<Reference>>,
        /// The private subnets that pods run in; if unset, the cluster's.
        pub subnets: Option<Vec<String>>,
        /// Tags on the profile.
        pub tags: Option<BTreeMap<String, String>>,
    }

    /// Picks pods.
    pub struct FargateSelector {
        /// Labels, all of which a pod must have.
        pub labels: Option<BTreeMap<String, String>>,
        /// The pod's namespace, in which `*` and `?` are wildcards.
        pub namespace: Option<String>,
    }

    /// What EKS reports about a Fargate profile.
    pub struct FargateProfileStatus {
        /// When the profile was created.
        #[schemars(with = "Option<String>")]
        pub created_at: Option<Timestamp>,
        /// What EKS finds wrong with it.
        pub health: Option<Health>,
        /// Its state in EKS, such as `ACTIVE`.
        pub status: Option<String>,
    }
}
