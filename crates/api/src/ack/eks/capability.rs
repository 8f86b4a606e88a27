//! An EKS capability.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::GROUP;
use crate::GroupKind;
use crate::ack::Reference;
use crate::fields::{immutable, manifest};
use crate::kinds::Spec;

impl Spec for CapabilitySpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "Capability" };
    const PLURAL: &str = "capabilities";
    type Status = CapabilityStatus;
}

manifest! {
    /// Software that EKS runs for a cluster, outside it.
    pub struct CapabilitySpec {
        /// The capability's name in its cluster.
        #[schemars(transform = immutable)]
        pub name: String,
        /// `ACK`, `ARGOCD` or `KRO`. A cluster can have one of each.
        #[schemars(transform = immutable)]
        pub r#type: String,
        /// What becomes of its Kubernetes objects when it is deleted: `RETAIN`.
        pub delete_propagation_policy: String,
        /// The cluster's name in EKS.
        #[schemars(transform = immutable)]
        pub cluster_name: Option<String>,
        /// The Cluster object, instead of `clusterName`.
        pub cluster_ref: Option<Reference>,
        /// The settings of its type.
        pub configuration: Option<CapabilityConfiguration>,
        /// The role that it runs as.
        #[serde(rename = "roleARN")]
        pub role_arn: Option<String>,
        /// The Role object, instead of `roleARN`.
        pub role_ref: Option<Reference>,
        /// Tags on the capability.
        pub tags: Option<BTreeMap<String, String>>,
    }

    /// The settings of a type of capability.
    pub struct CapabilityConfiguration {
        /// Those of the type `ARGOCD`.
        #[serde(rename = "argoCD")]
        pub argo_cd: Option<ArgoCdConfig>,
    }

    /// The settings of Argo CD.
    pub struct ArgoCdConfig {
        /// Where its users sign in.
        #[serde(rename = "awsIDC")]
        pub aws_idc: Option<IdentityCenter>,
        /// The namespace that holds its applications.
        pub namespace: Option<String>,
        /// From where its server can be reached.
        pub network_access: Option<ArgoCdNetworkAccess>,
        /// Who has which of its roles.
        pub rbac_role_mappings: Option<Vec<ArgoCdRoleMapping>>,
    }

    /// An instance of IAM Identity Center.
    pub struct IdentityCenter {
        /// The instance's ARN.
        #[serde(rename = "idcInstanceARN")]
        pub idc_instance_arn: Option<String>,
        /// The region that it is in.
        pub idc_region: Option<String>,
    }

    /// From where Argo CD's server can be reached.
    pub struct ArgoCdNetworkAccess {
        /// VPC endpoints. With none, the server is public.
        #[serde(rename = "vpceIDs")]
        pub vpce_ids: Option<Vec<String>>,
    }

    /// Gives users and groups one of Argo CD's roles.
    pub struct ArgoCdRoleMapping {
        /// The users and groups.
        pub identities: Option<Vec<SsoIdentity>>,
        /// `ADMIN`, `EDITOR` or `VIEWER`.
        pub role: Option<String>,
    }

    /// A user or a group in IAM Identity Center.
    pub struct SsoIdentity {
        /// Its ID there.
        pub id: Option<String>,
        /// `SSO_USER` or `SSO_GROUP`.
        pub r#type: Option<String>,
    }

    /// What EKS reports about a capability.
    pub struct CapabilityStatus {
        /// When the capability was created.
        #[schemars(with = "Option<String>")]
        pub created_at: Option<Timestamp>,
        /// What EKS finds wrong with it.
        pub health: Option<CapabilityHealth>,
        /// When it last changed.
        #[schemars(with = "Option<String>")]
        pub modified_at: Option<Timestamp>,
        /// Its state in EKS, such as `ACTIVE`.
        pub status: Option<String>,
        /// The version of its software, which EKS chooses.
        pub version: Option<String>,
    }

    /// What EKS finds wrong with a capability.
    pub struct CapabilityHealth {
        /// The open issues; none when it is healthy.
        pub issues: Option<Vec<CapabilityIssue>>,
    }

    /// One thing that EKS finds wrong with a capability.
    pub struct CapabilityIssue {
        /// EKS's name for this kind of issue.
        pub code: Option<String>,
        /// EKS's description of it.
        pub message: Option<String>,
    }
}
