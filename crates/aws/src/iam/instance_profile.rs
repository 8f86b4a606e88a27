//! Instance profiles.

use async_trait::async_trait;
use aws_sdk_iam::Client;
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::iam::InstanceProfile;
use kedge_plan::resources::iam::instance_profile::ProfileAction;
use kedge_plan::{Access, Fault, ResourceId, Scope};

use super::{retag, tag_list, tags_of};
use crate::Aws;
use crate::calls::{Answer, PAGE, arn, required, timestamp};

#[async_trait]
impl Observer<InstanceProfile> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<InstanceProfile> {
        const GET: &str = "iam:GetInstanceProfile";
        let call = self.iam(access).await?.get_instance_profile().instance_profile_name(&id.name);
        let Some(found) = call.send().await.if_found(GET)? else { return Ok(None) };
        let profile = required(found.instance_profile, GET)?;
        Ok(Some(InstanceProfile {
            arn: arn(Some(&profile.arn), GET)?,
            role: profile.roles.first().map(|role| role.role_name.clone()),
            tags: tags_of(profile.tags()),
            created: timestamp(&profile.create_date),
            profile_id: profile.instance_profile_id,
            path: profile.path,
        }))
    }
}

#[async_trait]
impl Driver<InstanceProfile> for Aws {
    async fn execute(&self, order: Order<'_>, action: &ProfileAction) -> Result<Receipt, Fault> {
        let (iam, name) = (self.iam(order.access).await?, order.id.name.as_str());
        match action {
            ProfileAction::Create { path, tags } => {
                let call = iam.create_instance_profile().instance_profile_name(name);
                let call = call.set_path(path.clone()).set_tags(tag_list(tags));
                call.send().await.of("iam:CreateInstanceProfile")?;
            }
            ProfileAction::Swap { from, to } => {
                take_out(&iam, name, from.as_deref()).await?;
                if let Some(role) = to {
                    let call = iam.add_role_to_instance_profile().instance_profile_name(name);
                    call.role_name(role).send().await.of("iam:AddRoleToInstanceProfile")?;
                }
            }
            ProfileAction::Retag(change) => retag!(
                iam.instance_profile_name(name), change,
                tag_instance_profile: "iam:TagInstanceProfile",
                untag_instance_profile: "iam:UntagInstanceProfile",
            )?,
            ProfileAction::Delete(role) => {
                take_out(&iam, name, role.as_deref()).await?;
                let call = iam.delete_instance_profile().instance_profile_name(name);
                call.send().await.if_found("iam:DeleteInstanceProfile")?;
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
        let pages =
            self.iam(access).await?.list_instance_profiles().into_paginator().page_size(PAGE);
        let profiles = pages.items().send().try_collect().await.of("iam:ListInstanceProfiles")?;
        let names = profiles.iter().map(|profile| &profile.instance_profile_name);
        Ok(names.map(|name| InstanceProfile::id(scope, name)).collect())
    }
}

async fn take_out(iam: &Client, profile: &str, role: Option<&str>) -> Result<(), Fault> {
    let Some(role) = role else { return Ok(()) };
    let call = iam.remove_role_from_instance_profile().instance_profile_name(profile);
    call.role_name(role).send().await.if_found("iam:RemoveRoleFromInstanceProfile").map(drop)
}
