//! An OpenID Connect provider in IAM.

use super::{GROUP, Tag};
use crate::GroupKind;
use crate::fields::{immutable, manifest};
use crate::kinds::Spec;

impl Spec for OidcProviderSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "OpenIDConnectProvider" };
    const PLURAL: &str = "openidconnectproviders";
    type Status = OidcProviderStatus;
}

manifest! {
    /// An issuer of tokens that roles can trust, such as a cluster's.
    pub struct OidcProviderSpec {
        /// The issuer, beginning with `https://`. An account has one provider for each.
        #[schemars(transform = immutable)]
        pub url: String,
        /// Every audience that a token may be for, such as `sts.amazonaws.com`.
        #[serde(rename = "clientIDs")]
        pub client_ids: Option<Vec<String>>,
        /// Tags on the provider.
        pub tags: Option<Vec<Tag>>,
        /// The SHA-1 hashes of up to five of the issuer's certificates; IAM finds one if unset.
        pub thumbprints: Option<Vec<String>>,
    }

    /// IAM reports nothing about a provider but its ARN.
    pub struct OidcProviderStatus {}
}
