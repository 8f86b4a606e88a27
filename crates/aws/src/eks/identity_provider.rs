//! The OpenID Connect providers of clusters.

use async_trait::async_trait;
use aws_sdk_eks::types::{IdentityProviderConfig, OidcIdentityProviderConfigRequest};
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::lookups::Operation;
use kedge_plan::resources::eks::identity_provider::{IdentityProviderAction, Oidc};
use kedge_plan::resources::eks::{IdentityProvider, Life, Status};
use kedge_plan::{Access, Fault, ResourceId, Scope};

use super::{Request, cluster_name, follow, life, map, parts, retag, text};
use crate::Aws;
use crate::calls::{Answer, required};

const DESCRIBE: &str = "eks:DescribeIdentityProviderConfig";

/// The one type of provider that there is.
const OIDC: &str = "oidc";

fn named(id: &ResourceId) -> Option<IdentityProviderConfig> {
    IdentityProviderConfig::builder().r#type(OIDC).name(&id.name).build().ok()
}

#[async_trait]
impl Observer<IdentityProvider> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<IdentityProvider> {
        let call = self.eks_in(access, &id.scope).await?.describe_identity_provider_config();
        let call = call.cluster_name(cluster_name(id)).set_identity_provider_config(named(id));
        let Some(found) = call.send().await.if_found(DESCRIBE)? else { return Ok(None) };
        let found = required(found.identity_provider_config.and_then(|it| it.oidc), DESCRIBE)?;
        Ok(Some(IdentityProvider {
            life: Life {
                status: Status(required(text(found.status()), DESCRIBE)?),
                ..life!(found, identity_provider_config_arn, DESCRIBE)
            },
            oidc: Oidc {
                issuer: text(found.issuer_url),
                client_id: text(found.client_id),
                username_claim: text(found.username_claim),
                username_prefix: text(found.username_prefix),
                groups_claim: text(found.groups_claim),
                groups_prefix: text(found.groups_prefix),
                required_claims: Some(found.required_claims.into_iter().flatten().collect()),
            },
        }))
    }
}

#[async_trait]
impl Driver<IdentityProvider> for Aws {
    async fn execute(
        &self,
        Order { access, id, token }: Order<'_>,
        action: &IdentityProviderAction,
    ) -> Result<Receipt, Fault> {
        let (eks, cluster) = (self.eks_in(access, &id.scope).await?, cluster_name(id));
        match action {
            IdentityProviderAction::Associate(oidc, tags) => {
                let call = eks.associate_identity_provider_config().cluster_name(cluster);
                let call = call.client_request_token(token).set_oidc(request(id, oidc));
                let answer = call.set_tags(map(tags)).send().await;
                answer.running("eks:AssociateIdentityProviderConfig", |it| it.update)
            }
            IdentityProviderAction::Retag(arn, change) => retag(&eks, arn, change).await,
            IdentityProviderAction::Disassociate => {
                let call = eks.disassociate_identity_provider_config().cluster_name(cluster);
                let call = call.client_request_token(token).set_identity_provider_config(named(id));
                call.send().await.running("eks:DisassociateIdentityProviderConfig", |it| it.update)
            }
        }
    }

    async fn list(
        &self,
        access: &Access,
        scope: &Scope,
        parent: Option<&ResourceId>,
    ) -> Result<Vec<ResourceId>, Fault> {
        let Some(cluster) = parent else { return Ok(Vec::new()) };
        let call = self.eks_in(access, scope).await?.list_identity_provider_configs();
        let pages = call.cluster_name(&cluster.name).into_paginator();
        let found = pages.items().send().try_collect().await;
        let found = found.if_found("eks:ListIdentityProviderConfigs")?.into_iter().flatten();
        let names = found.filter(|it| it.r#type == OIDC).map(|it| it.name);
        Ok(parts::<IdentityProvider>(cluster, Some(names.collect())))
    }

    async fn follow(&self, access: &Access, id: &ResourceId, update: &str) -> Sighting<Operation> {
        follow(self.eks_in(access, &id.scope).await?.describe_update(), id, update).await
    }
}

/// One that lacks a required member is left out, for EKS to refuse.
fn request(id: &ResourceId, oidc: &Oidc) -> Option<OidcIdentityProviderConfigRequest> {
    let request = OidcIdentityProviderConfigRequest::builder()
        .identity_provider_config_name(&id.name)
        .set_issuer_url(oidc.issuer.clone())
        .set_client_id(oidc.client_id.clone())
        .set_username_claim(oidc.username_claim.clone())
        .set_username_prefix(oidc.username_prefix.clone())
        .set_groups_claim(oidc.groups_claim.clone())
        .set_groups_prefix(oidc.groups_prefix.clone())
        .set_required_claims(oidc.required_claims.as_ref().and_then(map));
    request.build().ok()
}
