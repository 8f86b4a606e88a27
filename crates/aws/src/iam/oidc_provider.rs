//! OpenID Connect providers.

use std::collections::BTreeSet;

use async_trait::async_trait;
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::iam::oidc_provider::{ProviderAction, RolesOfProvider};
use kedge_plan::resources::iam::{OidcProvider, Role};
use kedge_plan::{Access, Arn, Fault, ResourceId, Scope};

use super::{document, retag, role, tag_list, tags_of};
use crate::Aws;
use crate::calls::{Answer, required, timestamp};

#[async_trait]
impl Observer<OidcProvider> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<OidcProvider> {
        const GET: &str = "iam:GetOpenIDConnectProvider";
        let (iam, arn) = (self.iam(access).await?, OidcProvider::arn_of(id));
        let call = iam.get_open_id_connect_provider().open_id_connect_provider_arn(arn.as_str());
        let Some(found) = call.send().await.if_found(GET)? else { return Ok(None) };
        Ok(Some(OidcProvider {
            audiences: found.client_id_list().iter().cloned().collect(),
            thumbprints: found.thumbprint_list().iter().map(|it| it.to_ascii_lowercase()).collect(),
            tags: tags_of(found.tags()),
            created: timestamp(required(found.create_date(), GET)?),
            arn,
        }))
    }
}

#[async_trait]
impl Observer<RolesOfProvider> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<RolesOfProvider> {
        let mut trusting = Vec::new();
        for role in role::list(&self.iam(access).await?, None).await? {
            let trust = document(role.assume_role_policy_document(), "iam:ListRoles")?;
            if trust.trusted_providers().any(|provider| Some(&provider) == id.parent()) {
                trusting.push(Role::id(&id.scope, &role.role_name));
            }
        }
        Ok(Some(RolesOfProvider(trusting)))
    }
}

#[async_trait]
impl Driver<OidcProvider> for Aws {
    async fn execute(&self, order: Order<'_>, action: &ProviderAction) -> Result<Receipt, Fault> {
        let (iam, arn) = (self.iam(order.access).await?, OidcProvider::arn_of(order.id));
        let arn = arn.as_str();
        let list = |set: &BTreeSet<String>| Vec::from_iter(set.iter().cloned());
        match action {
            ProviderAction::Create { audiences, thumbprints, tags } => {
                let call = iam
                    .create_open_id_connect_provider()
                    .url(OidcProvider::url(order.id))
                    .set_client_id_list(audiences.as_ref().map(list))
                    .set_thumbprint_list(thumbprints.as_ref().map(list))
                    .set_tags(tag_list(tags));
                call.send().await.of("iam:CreateOpenIDConnectProvider")?;
            }
            ProviderAction::Audiences { add, remove } => {
                for audience in add {
                    let call = iam.add_client_id_to_open_id_connect_provider();
                    let call = call.open_id_connect_provider_arn(arn).client_id(audience);
                    call.send().await.of("iam:AddClientIDToOpenIDConnectProvider")?;
                }
                for audience in remove {
                    let call = iam.remove_client_id_from_open_id_connect_provider();
                    let call = call.open_id_connect_provider_arn(arn).client_id(audience);
                    call.send().await.of("iam:RemoveClientIDFromOpenIDConnectProvider")?;
                }
            }
            ProviderAction::Thumbprints(thumbprints) => {
                let call = iam.update_open_id_connect_provider_thumbprint();
                let call = call.open_id_connect_provider_arn(arn);
                let call = call.set_thumbprint_list(Some(list(thumbprints)));
                call.send().await.of("iam:UpdateOpenIDConnectProviderThumbprint")?;
            }
            ProviderAction::Retag(change) => retag!(
                iam.open_id_connect_provider_arn(arn), change,
                tag_open_id_connect_provider: "iam:TagOpenIDConnectProvider",
                untag_open_id_connect_provider: "iam:UntagOpenIDConnectProvider",
            )?,
            ProviderAction::Delete => {
                let call = iam.delete_open_id_connect_provider().open_id_connect_provider_arn(arn);
                call.send().await.if_found("iam:DeleteOpenIDConnectProvider")?;
            }
        }
        Ok(Receipt::Done)
    }

    async fn list(
        &self,
        access: &Access,
        _: &Scope,
        _: Option<&ResourceId>,
    ) -> Result<Vec<ResourceId>, Fault> {
        let call = self.iam(access).await?.list_open_id_connect_providers();
        let found = call.send().await.of("iam:ListOpenIDConnectProviders")?;
        let arns = found.open_id_connect_provider_list().iter().filter_map(|it| it.arn());
        Ok(arns.filter_map(|arn| OidcProvider::named_by(&Arn::parse(arn)?)).collect())
    }
}
