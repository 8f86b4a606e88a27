//! Pod identity associations.

use async_trait::async_trait;
use aws_sdk_eks::Client;
use aws_sdk_eks::types::{PodIdentityAssociation, PodIdentityAssociationSummary};
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::eks::pod_identity::{PodIdentityAction, Session};
use kedge_plan::resources::eks::{Life, PodIdentity};
use kedge_plan::resources::iam::Document;
use kedge_plan::{Access, Arn, Fault, ResourceId, Scope};

use super::{Request, cluster_name, life, map, parts, retag, text};
use crate::Aws;
use crate::calls::{Answer, arn, required, timestamp};

const DESCRIBE: &str = "eks:DescribePodIdentityAssociation";

#[async_trait]
impl Observer<PodIdentity> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<PodIdentity> {
        let (eks, cluster) = (self.eks_in(access, &id.scope).await?, cluster_name(id));
        let call = eks.describe_pod_identity_association().cluster_name(cluster);
        let found = match PodIdentity::account_of(id) {
            None => call.association_id(&id.name).send().await.if_found(DESCRIBE)?,
            account => match summaries(&eks, cluster, account).await?.pop() {
                Some(it) => {
                    let call = call.set_association_id(it.association_id);
                    Some(call.send().await.further(DESCRIBE)?)
                }
                None => None,
            },
        };
        found.map(|it| read(required(it.association, DESCRIBE)?)).transpose()
    }
}

/// A cluster's associations, or that of one namespace and service account.
async fn summaries(
    eks: &Client,
    cluster: &str,
    account: Option<(&str, &str)>,
) -> Result<Vec<PodIdentityAssociationSummary>, Fault> {
    let mut call = eks.list_pod_identity_associations().cluster_name(cluster);
    if let Some((namespace, name)) = account {
        call = call.namespace(namespace).service_account(name);
    }
    let found = call.into_paginator().items().send().try_collect().await;
    Ok(found.if_found("eks:ListPodIdentityAssociations")?.unwrap_or_default())
}

fn read(found: PodIdentityAssociation) -> Result<PodIdentity, Fault> {
    let policy = text(found.policy()).map(|it| required(Document::parse(&it).ok(), DESCRIBE));
    Ok(PodIdentity {
        life: Life {
            created: found.created_at().and_then(timestamp),
            modified: found.modified_at().and_then(timestamp),
            ..life!(found, association_arn, DESCRIBE)
        },
        session: Session {
            role: arn(found.role_arn(), DESCRIBE)?,
            target: found.target_role_arn().and_then(Arn::parse),
            untagged: found.disable_session_tags.unwrap_or(false),
            policy: policy.transpose()?,
        },
        addon: found.owner_arn().and_then(Arn::parse),
        association_id: required(found.association_id, DESCRIBE)?,
        namespace: required(found.namespace, DESCRIBE)?,
        service_account: required(found.service_account, DESCRIBE)?,
        external_id: text(found.external_id),
    })
}

#[async_trait]
impl Driver<PodIdentity> for Aws {
    async fn execute(
        &self,
        order: Order<'_>,
        action: &PodIdentityAction,
    ) -> Result<Receipt, Fault> {
        let eks = self.eks_in(order.access, &order.id.scope).await?;
        let cluster = cluster_name(order.id);
        match action {
            PodIdentityAction::Create(session, tags) => {
                let (namespace, name) = PodIdentity::account_of(order.id).unwrap_or_default();
                let call = (eks.create_pod_identity_association())
                    .cluster_name(cluster)
                    .namespace(namespace)
                    .service_account(name)
                    .client_request_token(order.token)
                    .role_arn(session.role.as_str())
                    .set_target_role_arn(session.target.as_ref().map(Arn::to_string))
                    .set_disable_session_tags(session.untagged.then_some(true))
                    .set_policy(session.policy.as_ref().map(Document::text))
                    .set_tags(map(tags));
                call.send().await.done("eks:CreatePodIdentityAssociation")
            }
            PodIdentityAction::Update { id, from, to } => {
                let call = (eks.update_pod_identity_association())
                    .cluster_name(cluster)
                    .association_id(id)
                    .client_request_token(order.token)
                    .role_arn(to.role.as_str())
                    .set_target_role_arn(replacing(&from.target, &to.target, Arn::to_string))
                    .disable_session_tags(to.untagged)
                    .set_policy(replacing(&from.policy, &to.policy, Document::text));
                call.send().await.done("eks:UpdatePodIdentityAssociation")
            }
            PodIdentityAction::Retag(arn, change) => retag(&eks, arn, change).await,
            PodIdentityAction::Delete(id) => {
                let call = eks.delete_pod_identity_association().cluster_name(cluster);
                call.association_id(id).send().await.deleted("eks:DeletePodIdentityAssociation")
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
        let found = summaries(&self.eks_in(access, scope).await?, &cluster.name, None).await?;
        let names = found
            .iter()
            .filter_map(|it| Some(PodIdentity::name(it.namespace()?, it.service_account()?)));
        Ok(parts::<PodIdentity>(cluster, Some(names.collect())))
    }
}

/// An update keeps a member that it leaves out, and removes one that it gives as empty text.
fn replacing<T>(from: &Option<T>, to: &Option<T>, text: fn(&T) -> String) -> Option<String> {
    to.as_ref().map(text).or_else(|| from.as_ref().map(|_| String::new()))
}
