//! Access entries, and their access policies.

use async_trait::async_trait;
use aws_sdk_eks::Client;
use aws_sdk_eks::types::{AccessScope, AssociatedAccessPolicy};
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::eks::access_entry::{AccessEntryAction, Policies, Reach, Subject};
use kedge_plan::resources::eks::{AccessEntry, Life};
use kedge_plan::{Access, Fault, FaultKind, ResourceId, Scope};

use super::{Request, cluster_name, filled_list, life, map, parts, retag, text};
use crate::Aws;
use crate::calls::{Answer, arn, required, timestamp};

const DESCRIBE: &str = "eks:DescribeAccessEntry";

/// A cluster in the mode `CONFIG_MAP` has no entries, and refuses to be asked for them.
fn unless_config_map<T>(sighting: Sighting<T>) -> Sighting<T> {
    match sighting {
        Err(Fault { kind: FaultKind::Invalid, message, .. })
            if message.contains("authentication mode must be") =>
        {
            Ok(None)
        }
        sighting => sighting,
    }
}

#[async_trait]
impl Observer<AccessEntry> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<AccessEntry> {
        let eks = self.eks_in(access, &id.scope).await?;
        let call = eks.describe_access_entry().cluster_name(cluster_name(id));
        let found = call.principal_arn(&id.name).send().await.if_found(DESCRIBE);
        let Some(found) = unless_config_map(found)? else { return Ok(None) };
        let found = required(found.access_entry, DESCRIBE)?;
        Ok(Some(AccessEntry {
            life: Life {
                created: found.created_at().and_then(timestamp),
                modified: found.modified_at().and_then(timestamp),
                ..life!(found, access_entry_arn, DESCRIBE)
            },
            principal: arn(found.principal_arn(), DESCRIBE)?,
            r#type: required(text(found.r#type()), DESCRIBE)?,
            subject: Subject {
                username: text(found.username()),
                groups: found.kubernetes_groups().iter().cloned().collect(),
            },
            policies: policies(&eks, id).await?,
        }))
    }
}

async fn policies(eks: &Client, id: &ResourceId) -> Result<Policies, Fault> {
    const LIST: &str = "eks:ListAssociatedAccessPolicies";
    let call = eks.list_associated_access_policies().cluster_name(cluster_name(id));
    let found = call.principal_arn(&id.name).into_paginator().items().send().try_collect().await;
    let policy = |it: AssociatedAccessPolicy| {
        let scope = it.access_scope?;
        let namespaces = scope.namespaces().iter().cloned().collect();
        Some((it.policy_arn?, Reach { r#type: text(scope.r#type)?, namespaces }))
    };
    required(found.further(LIST)?.into_iter().map(policy).collect(), LIST)
}

#[async_trait]
impl Driver<AccessEntry> for Aws {
    async fn execute(
        &self,
        order: Order<'_>,
        action: &AccessEntryAction,
    ) -> Result<Receipt, Fault> {
        let Order { access, id, token } = order;
        let eks = self.eks_in(access, &id.scope).await?;
        macro_rules! entry {
            ($call:ident) => {
                eks.$call().cluster_name(cluster_name(id)).principal_arn(&id.name)
            };
        }
        match action {
            AccessEntryAction::Create(new) => {
                let call = entry!(create_access_entry)
                    .client_request_token(token)
                    .set_type(new.r#type.clone())
                    .set_username(new.subject.username.clone())
                    .set_kubernetes_groups(filled_list(&new.subject.groups))
                    .set_tags(map(&new.tags));
                call.send().await.done("eks:CreateAccessEntry")
            }
            AccessEntryAction::Identify(Subject { username, groups }) => {
                let call = entry!(update_access_entry)
                    .client_request_token(token)
                    .set_username(username.clone())
                    .set_kubernetes_groups(Some(groups.iter().cloned().collect()));
                call.send().await.done("eks:UpdateAccessEntry")
            }
            AccessEntryAction::Associate(policy, reach) => {
                let scope = AccessScope::builder().r#type(reach.r#type.as_str().into());
                let scope = scope.set_namespaces(filled_list(&reach.namespaces)).build();
                let call = entry!(associate_access_policy).policy_arn(policy).access_scope(scope);
                call.send().await.done("eks:AssociateAccessPolicy")
            }
            AccessEntryAction::Disassociate(policy) => {
                let call = entry!(disassociate_access_policy).policy_arn(policy);
                call.send().await.deleted("eks:DisassociateAccessPolicy")
            }
            AccessEntryAction::Retag(arn, change) => retag(&eks, arn, change).await,
            AccessEntryAction::Delete => {
                entry!(delete_access_entry).send().await.deleted("eks:DeleteAccessEntry")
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
        let call = self.eks_in(access, scope).await?.list_access_entries();
        let pages = call.cluster_name(&cluster.name).into_paginator();
        let found = pages.items().send().try_collect().await.if_found("eks:ListAccessEntries");
        Ok(parts::<AccessEntry>(cluster, unless_config_map(found)?))
    }
}
