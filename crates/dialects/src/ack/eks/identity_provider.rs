//! `IdentityProviderConfig`.

use kedge_api::ack::eks::{IdentityProviderConfigSpec, IdentityProviderConfigStatus, OidcConfig};
use kedge_plan::resources::eks::IdentityProvider;
use kedge_plan::resources::eks::identity_provider::WantedIdentityProvider;
use kedge_plan::{Field, Pending, ResourceId};

use super::{described_tags, tags, text_at};
use crate::ack::AckKind;
use crate::ack::lowering::{Lowering, unless_empty};

impl AckKind for IdentityProviderConfigSpec {
    type Resource = IdentityProvider;
    const NAME: &str = "spec.oidc.identityProviderConfigName";
    const STAND_INS: &[(&str, &str)] = &[("clusterName", "clusterRef")];

    fn id(&self, cx: &Lowering) -> Pending<ResourceId> {
        let given = self.oidc.identity_provider_config_name.as_deref().unwrap_or_default();
        let name = cx.name(given, "oidc.identityProviderConfigName")?;
        cx.part::<IdentityProvider>(&self.cluster_name, &self.cluster_ref, &name)
    }

    fn wanted(&self, _: &Lowering) -> Pending<WantedIdentityProvider> {
        let oidc = &self.oidc;
        Ok(WantedIdentityProvider {
            issuer: text_at("spec.oidc.issuerURL", &oidc.issuer_url),
            client_id: text_at("spec.oidc.clientID", &oidc.client_id),
            username_claim: text_at("spec.oidc.usernameClaim", &oidc.username_claim),
            username_prefix: text_at("spec.oidc.usernamePrefix", &oidc.username_prefix),
            groups_claim: text_at("spec.oidc.groupsClaim", &oidc.groups_claim),
            groups_prefix: text_at("spec.oidc.groupsPrefix", &oidc.groups_prefix),
            required_claims: Field::new(
                "spec.oidc.requiredClaims",
                oidc.required_claims.clone().map(Into::into),
            ),
            replaces: false,
            tags: tags(&self.tags),
        })
    }

    fn status(provider: &IdentityProvider) -> IdentityProviderConfigStatus {
        IdentityProviderConfigStatus { status: Some(provider.life.status.0.clone()) }
    }

    fn describe(id: &ResourceId, provider: &IdentityProvider) -> Self {
        let oidc = provider.oidc.clone();
        Self {
            oidc: OidcConfig {
                client_id: oidc.client_id,
                groups_claim: oidc.groups_claim,
                groups_prefix: oidc.groups_prefix,
                identity_provider_config_name: Some(id.name.clone()),
                issuer_url: oidc.issuer,
                required_claims: oidc.required_claims.map(Into::into).and_then(unless_empty),
                username_claim: oidc.username_claim,
                username_prefix: oidc.username_prefix,
            },
            cluster_name: id.parent().map(|cluster| cluster.name.clone()),
            cluster_ref: None,
            tags: described_tags(&provider.life),
        }
    }
}
