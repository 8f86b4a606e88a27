//! Fargate profiles.

use async_trait::async_trait;
use aws_sdk_eks::types::FargateProfileSelector;
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::eks::FargateProfile;
use kedge_plan::resources::eks::fargate_profile::{FargateProfileAction, Pods, Selector};
use kedge_plan::{Access, Fault, ResourceId, Scope};

use super::{Request, cluster_name, life, list, map, names, parts, retag};
use crate::Aws;
use crate::calls::{Answer, arn, required};

const DESCRIBE: &str = "eks:DescribeFargateProfile";

#[async_trait]
impl Observer<FargateProfile> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<FargateProfile> {
        let call = self.eks_in(access, &id.scope).await?.describe_fargate_profile();
        let call = call.cluster_name(cluster_name(id)).fargate_profile_name(&id.name);
        let Some(found) = call.send().await.if_found(DESCRIBE)? else { return Ok(None) };
        let found = required(found.fargate_profile, DESCRIBE)?;
        let selectors = found.selectors().iter().cloned().map(|it| Selector {
            namespace: it.namespace.unwrap_or_default(),
            labels: it.labels.into_iter().flatten().collect(),
        });
        Ok(Some(FargateProfile {
            life: life!(found, fargate_profile_arn, None, DESCRIBE),
            pods: Pods {
                role: arn(found.pod_execution_role_arn(), DESCRIBE)?,
                subnets: names(found.subnets()),
                selectors: selectors.collect(),
            },
        }))
    }
}

#[async_trait]
impl Driver<FargateProfile> for Aws {
    async fn execute(
        &self,
        Order { access, id, token }: Order<'_>,
        action: &FargateProfileAction,
    ) -> Result<Receipt, Fault> {
        let (eks, cluster) = (self.eks_in(access, &id.scope).await?, cluster_name(id));
        match action {
            FargateProfileAction::Create(pods, tags) => {
                let selectors = pods.selectors.iter().map(|it| {
                    let selector = FargateProfileSelector::builder().namespace(&it.namespace);
                    selector.set_labels(map(&it.labels)).build()
                });
                let call = (eks.create_fargate_profile())
                    .cluster_name(cluster)
                    .fargate_profile_name(&id.name)
                    .client_request_token(token)
                    .pod_execution_role_arn(pods.role.as_str())
                    .set_subnets(list(&pods.subnets))
                    .set_selectors(Some(selectors.collect()))
                    .set_tags(map(tags));
                call.send().await.done("eks:CreateFargateProfile")
            }
            FargateProfileAction::Retag(arn, change) => retag(&eks, arn, change).await,
            FargateProfileAction::Delete => {
                let call = eks.delete_fargate_profile().cluster_name(cluster);
                call.fargate_profile_name(&id.name).send().await.deleted("eks:DeleteFargateProfile")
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
        let call = self.eks_in(access, scope).await?.list_fargate_profiles();
        let pages = call.cluster_name(&cluster.name).into_paginator();
        let names = pages.items().send().try_collect().await;
        Ok(parts::<FargateProfile>(cluster, names.if_found("eks:ListFargateProfiles")?))
    }
}
