//! Groups.

use async_trait::async_trait;
use aws_sdk_iam::Client;
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::iam::group::GroupAction;
use kedge_plan::resources::iam::{Grant, Group, Permissions};
use kedge_plan::{Access, Fault, ResourceId, Scope};

use super::policies::policy_calls;
use crate::Aws;
use crate::calls::{Answer, PAGE, arn, required, timestamp};

policy_calls!(
    group_name,
    list_attached_group_policies: "iam:ListAttachedGroupPolicies",
    attach_group_policy: "iam:AttachGroupPolicy",
    detach_group_policy: "iam:DetachGroupPolicy",
    list_group_policies: "iam:ListGroupPolicies",
    get_group_policy: "iam:GetGroupPolicy",
    put_group_policy: "iam:PutGroupPolicy",
    delete_group_policy: "iam:DeleteGroupPolicy",
);

#[async_trait]
impl Observer<Group> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Group> {
        let iam = self.iam(access).await?;
        let pages =
            iam.get_group().group_name(&id.name).into_paginator().send().try_collect().await;
        let Some(pages) = pages.if_found("iam:GetGroup")? else { return Ok(None) };
        let group = required(pages.first().and_then(|page| page.group.clone()), "iam:GetGroup")?;
        let users = pages.into_iter().flat_map(|page| page.users);
        Ok(Some(Group {
            arn: arn(Some(&group.arn), "iam:GetGroup")?,
            members: users.map(|user| user.user_name).collect(),
            permissions: permissions(&iam, &id.name).await?,
            created: timestamp(&group.create_date),
            group_id: group.group_id,
            path: group.path,
        }))
    }
}

#[async_trait]
impl Driver<Group> for Aws {
    async fn execute(&self, order: Order<'_>, action: &GroupAction) -> Result<Receipt, Fault> {
        let (iam, name) = (self.iam(order.access).await?, order.id.name.as_str());
        match action {
            GroupAction::Create(path) => {
                let call = iam.create_group().group_name(name).set_path(path.clone());
                let group = call.send().await.of("iam:CreateGroup")?.group;
                return Ok(Receipt::Claimed(required(group, "iam:CreateGroup")?.group_id));
            }
            GroupAction::Claim(group_id) => return Ok(Receipt::Claimed(group_id.clone())),
            GroupAction::Move(path) => {
                let call = iam.update_group().group_name(name).new_path(path);
                call.send().await.of("iam:UpdateGroup")?;
            }
            GroupAction::Grant(change) => grant(&iam, name, [change]).await?,
            GroupAction::Delete(removals) => {
                grant(&iam, name, removals).await?;
                iam.delete_group().group_name(name).send().await.if_found("iam:DeleteGroup")?;
            }
        }
        Ok(Receipt::Done)
    }

    async fn list(
        &self,
        access: &Access,
        scope: &Scope,
        _: Option<&ResourceId>,
    ) -> Result<Vec<ResourceId>, Fault> {
        let pages = self.iam(access).await?.list_groups().into_paginator().page_size(PAGE);
        let groups = pages.items().send().try_collect().await.of("iam:ListGroups")?;
        Ok(groups.iter().map(|group| Group::id(scope, &group.group_name)).collect())
    }
}
