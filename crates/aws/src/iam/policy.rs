//! Customer-managed policies.

use async_trait::async_trait;
use aws_sdk_iam::Client;
use aws_sdk_iam::types::PolicyScopeType;
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::iam::policy::{HoldersOfPolicy, PolicyAction};
use kedge_plan::resources::iam::{Group, Policy, Role, User};
use kedge_plan::{Access, Arn, Fault, ResourceId, Scope};

use super::{description, document, retag, sent, tag_list, tags_of};
use crate::Aws;
use crate::calls::{Answer, PAGE, required, timestamp};

/// IAM keeps five versions of a policy. With the one in force and room for a new one, that
/// leaves three.
const SPARE_VERSIONS: usize = 3;

#[async_trait]
impl Observer<Policy> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Policy> {
        let (iam, arn) = (self.iam(access).await?, Policy::arn_of(id));
        let found = iam.get_policy().policy_arn(arn.as_str()).send().await;
        let Some(found) = found.if_found("iam:GetPolicy")? else { return Ok(None) };
        let policy = required(found.policy, "iam:GetPolicy")?;
        let default_version = required(policy.default_version_id.clone(), "iam:GetPolicy")?;
        let call = iam.get_policy_version().policy_arn(arn.as_str()).version_id(&default_version);
        let version = call.send().await.further("iam:GetPolicyVersion")?.policy_version;
        Ok(Some(Policy {
            document: document(
                version.as_ref().and_then(|it| it.document()),
                "iam:GetPolicyVersion",
            )?,
            tags: tags_of(policy.tags()),
            attachments: policy.attachment_count.unwrap_or_default().into(),
            boundary_uses: policy.permissions_boundary_usage_count.unwrap_or_default().into(),
            is_attachable: policy.is_attachable,
            created: policy.create_date().and_then(timestamp),
            updated: policy.update_date().and_then(timestamp),
            description: description(policy.description),
            policy_id: required(policy.policy_id, "iam:GetPolicy")?,
            default_version,
            arn,
        }))
    }
}

#[async_trait]
impl Observer<HoldersOfPolicy> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<HoldersOfPolicy> {
        let arn = id.parent().map(|policy| Policy::arn_of(policy).to_string());
        let call = self.iam(access).await?.list_entities_for_policy().set_policy_arn(arn);
        let pages = call.into_paginator().send().try_collect().await;
        let mut holders = Vec::new();
        for page in pages.if_found("iam:ListEntitiesForPolicy")?.unwrap_or_default() {
            let roles = page.policy_roles().iter().filter_map(|it| it.role_name());
            let users = page.policy_users().iter().filter_map(|it| it.user_name());
            let groups = page.policy_groups().iter().filter_map(|it| it.group_name());
            holders.extend(roles.map(|name| Role::id(&id.scope, name)));
            holders.extend(users.map(|name| User::id(&id.scope, name)));
            holders.extend(groups.map(|name| Group::id(&id.scope, name)));
        }
        Ok(Some(HoldersOfPolicy(holders)))
    }
}

#[async_trait]
impl Driver<Policy> for Aws {
    async fn execute(&self, order: Order<'_>, action: &PolicyAction) -> Result<Receipt, Fault> {
        let (iam, arn) = (self.iam(order.access).await?, Policy::arn_of(order.id));
        let arn = arn.as_str();
        match action {
            PolicyAction::Create { document, description, tags } => {
                let (path, name) = Policy::path_and_name(order.id);
                let call = iam.create_policy().path(path).policy_name(name);
                let call = call.policy_document(sent(document)).set_tags(tag_list(tags));
                call.set_description(description.clone()).send().await.of("iam:CreatePolicy")?;
            }
            PolicyAction::Revise(document) => {
                prune_versions(&iam, arn, SPARE_VERSIONS).await?;
                let call = iam.create_policy_version().policy_arn(arn).set_as_default(true);
                call.policy_document(sent(document)).send().await.of("iam:CreatePolicyVersion")?;
            }
            PolicyAction::Retag(change) => retag!(
                iam.policy_arn(arn), change,
                tag_policy: "iam:TagPolicy",
                untag_policy: "iam:UntagPolicy",
            )?,
            PolicyAction::Delete => {
                prune_versions(&iam, arn, 0).await?;
                iam.delete_policy().policy_arn(arn).send().await.if_found("iam:DeletePolicy")?;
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
        let call = self.iam(access).await?.list_policies().scope(PolicyScopeType::Local);
        let policies = call.into_paginator().page_size(PAGE).items().send().try_collect().await;
        let arns =
            policies.of("iam:ListPolicies")?.into_iter().filter_map(|it| Arn::parse(it.arn()?));
        Ok(arns.map(|arn| Policy::link(&arn).id).collect())
    }
}

/// Deletes the versions that are not in force, but for the newest `spare`.
async fn prune_versions(iam: &Client, arn: &str, spare: usize) -> Result<(), Fault> {
    let pages = iam.list_policy_versions().policy_arn(arn).into_paginator();
    let versions = pages.items().send().try_collect().await;
    let mut versions = versions.if_found("iam:ListPolicyVersions")?.unwrap_or_default();
    versions.retain(|version| !version.is_default_version);
    // Names count up from `v1`, and several can be made within one second.
    versions.sort_by_key(|version| version.version_id().map(|name| (name.len(), name.to_owned())));
    for version in versions.into_iter().rev().skip(spare) {
        let call = iam.delete_policy_version().policy_arn(arn).set_version_id(version.version_id);
        call.send().await.if_found("iam:DeletePolicyVersion")?;
    }
    Ok(())
}
