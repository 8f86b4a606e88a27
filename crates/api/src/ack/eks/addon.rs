//! An EKS add-on.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{GROUP, Health};
use crate::GroupKind;
use crate::ack::{Reference, SYNCED};
use crate::fields::manifest;
use crate::kinds::{Column, Spec};

impl Spec for AddonSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "Addon" };
    const PLURAL: &str = "addons";
    const COLUMNS: &[Column] = &[
        Column::text("CLUSTER", ".spec.clusterName").or(".spec.clusterRef.from.name"),
        Column::text("ADDONVERSION", ".spec.addonVersion"),
        Column::text("RESOLVECONFLICTS", ".spec.resolveConflicts").wide(),
        Column::text("STATUS", ".status.status"),
        Column::text("SERVICEACCOUNTROLEARN", ".spec.serviceAccountRoleARN").wide(),
        SYNCED,
        Column::AGE,
    ];
    type Status = AddonStatus;
}

manifest! {
    /// Software that EKS installs in a cluster and keeps running.
    pub struct AddonSpec {
        /// The add-on's name in the EKS catalogue, such as `vpc-cni`.
        pub name: String,
        /// The version to run; if unset, EKS picks one at creation.
        pub addon_version: Option<String>,
        /// An idempotency token for the create call.
        pub client_request_token: Option<String>,
        /// The cluster's name in EKS.
        pub cluster_name: Option<String>,
        /// The Cluster object, instead of `clusterName`.
        pub cluster_ref: Option<Reference>,
        /// The add-on's own settings, as JSON or YAML text.
        pub configuration_values: Option<String>,
        /// Roles for the add-on's service accounts, through EKS Pod Identity.
        pub pod_identity_associations: Option<Vec<AddonPodIdentity>>,
        /// What to do about settings changed in the cluster: `OVERWRITE`, `PRESERVE` or `NONE`.
        pub resolve_conflicts: Option<String>,
        /// The role for the add-on's service account, through the cluster's OIDC provider.
        #[serde(rename = "serviceAccountRoleARN")]
        pub service_account_role_arn: Option<String>,
        /// The Role object, instead of `serviceAccountRoleARN`.
        pub service_account_role_ref: Option<Reference>,
        /// Tags on the add-on.
        pub tags: Option<BTreeMap<String, String>>,
    }

    /// Gives one of an add-on's service accounts a role.
    pub struct AddonPodIdentity {
        /// The role's ARN.
        #[serde(rename = "roleARN")]
        pub role_arn: Option<String>,
        /// The Role object, instead of `roleARN`.
        pub role_ref: Option<Reference>,
        /// The service account's name.
        pub service_account: Option<String>,
    }

    /// What EKS reports about an add-on.
    pub struct AddonStatus {
        /// When the add-on was created.
        #[schemars(with = "Option<String>")]
        pub created_at: Option<Timestamp>,
        /// What EKS finds wrong with it.
        pub health: Option<Health>,
        /// Its listing, if it comes from AWS Marketplace.
        pub marketplace_information: Option<MarketplaceInformation>,
        /// When it last changed.
        #[schemars(with = "Option<String>")]
        pub modified_at: Option<Timestamp>,
        /// Who owns the software.
        pub owner: Option<String>,
        /// Who publishes the software.
        pub publisher: Option<String>,
        /// Its state in EKS, such as `ACTIVE`.
        pub status: Option<String>,
    }

    /// A listing in AWS Marketplace.
    pub struct MarketplaceInformation {
        /// The listing's ID.
        #[serde(rename = "productID")]
        pub product_id: Option<String>,
        /// The listing's web page.
        #[serde(rename = "productURL")]
        pub product_url: Option<String>,
    }
}
