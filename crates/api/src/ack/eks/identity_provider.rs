//! An OpenID Connect provider through which people sign in to an EKS cluster.

use std::collections::BTreeMap;

use super::GROUP;
use crate::GroupKind;
use crate::ack::Reference;
use crate::fields::{immutable, manifest};
use crate::kinds::Spec;

impl Spec for IdentityProviderConfigSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "IdentityProviderConfig" };
    const PLURAL: &str = "identityproviderconfigs";
    type Status = IdentityProviderConfigStatus;
}

manifest! {
    /// Makes a cluster accept the tokens of an OpenID Connect provider.
    pub struct IdentityProviderConfigSpec {
        /// The provider, and how its tokens are read.
        #[schemars(transform = immutable)]
        pub oidc: OidcConfig,
        /// The cluster's name in EKS.
        #[schemars(transform = immutable)]
        pub cluster_name: Option<String>,
        /// The Cluster object, instead of `clusterName`.
        pub cluster_ref: Option<Reference>,
        /// Tags on the configuration.
        pub tags: Option<BTreeMap<String, String>>,
    }

    /// An OpenID Connect provider, and how its tokens are read.
    pub struct OidcConfig {
        /// The audience that a token must have.
        #[serde(rename = "clientID")]
        pub client_id: Option<String>,
        /// The claim that lists a user's groups.
        pub groups_claim: Option<String>,
        /// Is put before each group's name.
        pub groups_prefix: Option<String>,
        /// The configuration's name in its cluster.
        pub identity_provider_config_name: Option<String>,
        /// The provider's public `https://` URL, as its tokens give it.
        #[serde(rename = "issuerURL")]
        pub issuer_url: Option<String>,
        /// Claims that a token must have, with their values.
        pub required_claims: Option<BTreeMap<String, String>>,
        /// The claim that names the user; `sub` if unset.
        pub username_claim: Option<String>,
        /// Is put before each user's name; `-` for nothing.
        pub username_prefix: Option<String>,
    }

    /// What EKS reports about an identity provider.
    pub struct IdentityProviderConfigStatus {
        /// Its state in EKS, such as `ACTIVE`.
        pub status: Option<String>,
    }
}
