//! An OIDCConfig: an identity provider whose tokens the API server accepts.

use super::{GROUP, NoStatus, STATE};
use crate::GroupKind;
use crate::fields::{manifest, nothing_required};
use crate::kinds::{Column, Spec};

impl Spec for OidcConfigSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "OIDCConfig" };
    const PLURAL: &str = "oidcconfigs";
    const COLUMNS: &[Column] = &[Column::text("Issuer", ".spec.issuerUrl"), STATE, Column::AGE];
    type Status = NoStatus;
}

manifest! {
    /// An identity provider whose tokens the API server accepts.
    #[schemars(transform = nothing_required)]
    pub struct OidcConfigSpec {
        /// The audience that tokens must have.
        pub client_id: String,
        /// The claim that lists a user's groups.
        pub groups_claim: String,
        /// What is put before each group's name.
        pub groups_prefix: String,
        /// The provider's URL, with https.
        pub issuer_url: String,
        /// A claim that tokens must have.
        pub required_claims: Vec<RequiredClaim>,
        /// The claim that names the user.
        pub username_claim: String,
        /// What is put before each user's name.
        pub username_prefix: String,
    }

    /// A claim that tokens must have.
    #[schemars(transform = nothing_required)]
    pub struct RequiredClaim {
        /// Its name.
        pub claim: String,
        /// Its value.
        pub value: String,
    }
}
