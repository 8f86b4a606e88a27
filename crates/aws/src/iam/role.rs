//! Roles.

use std::collections::BTreeMap;

use async_trait::async_trait;
use aws_sdk_iam::Client;
use aws_sdk_iam::types::{self, EntityType};
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::Retag;
use kedge_plan::resources::iam::role::{NewRole, ProfilesOfRole, RoleAction};
use kedge_plan::resources::iam::{Grant, Permissions, Role};
use kedge_plan::{Access, Arn, Fault, FaultKind, ResourceId, Scope};

use super::policies::{attachments, policy_calls};
use super::{description, document, retag, sent, service_linked_role, tag_list, tags_of};
use crate::Aws;
use crate::calls::{Answer, PAGE, arn, int32, required, timestamp};

/// One role takes three calls or more. Reading all of an account takes two or more for each
/// thousand roles, and is worth it from about this many.
const WORTH_READING_ALL: usize = 8;

policy_calls!(
    role_name,
    list_attached_role_policies: "iam:ListAttachedRolePolicies",
    attach_role_policy: "iam:AttachRolePolicy",
    detach_role_policy: "iam:DetachRolePolicy",
    list_role_policies: "iam:ListRolePolicies",
    get_role_policy: "iam:GetRolePolicy",
    put_role_policy: "iam:PutRolePolicy",
    delete_role_policy: "iam:DeleteRolePolicy",
);

#[async_trait]
impl Observer<Role> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Role> {
        let iam = self.iam(access).await?;
        let Some(found) = get(&iam, &id.name).await? else { return Ok(None) };
        role(found, permissions(&iam, &id.name).await?).map(Some)
    }

    async fn observe_all(
        &self,
        access: &Access,
        ids: &[ResourceId],
    ) -> Option<Vec<Sighting<Role>>> {
        if ids.len() < WORTH_READING_ALL {
            return None;
        }
        match all_roles(&self.iam(access).await.ok()?).await {
            Ok(mut roles) => {
                let mut sightings = Vec::new();
                for id in ids {
                    // Two lists that were read a moment apart prove no absence.
                    sightings.push(match roles.remove(&id.name) {
                        Some(role) => Ok(Some(role)),
                        None => self.observe(access, id).await,
                    });
                }
                Some(sightings)
            }
            Err(fault) if fault.kind == FaultKind::Throttled => Some(vec![Err(fault); ids.len()]),
            Err(_) => None,
        }
    }
}

/// Neither call tells all: one lacks the description and session, the other policies and tags.
async fn all_roles(iam: &Client) -> Result<BTreeMap<String, Role>, Fault> {
    const DETAILS: &str = "iam:GetAccountAuthorizationDetails";
    let pages = iam.get_account_authorization_details().filter(EntityType::Role).into_paginator();
    let details = pages.page_size(PAGE).send().try_collect().await.of(DETAILS)?;
    let mut listed: BTreeMap<_, _> =
        list(iam, None).await?.into_iter().map(|role| (role.role_id.clone(), role)).collect();

    let mut roles = BTreeMap::new();
    for detail in details.into_iter().flat_map(|page| page.role_detail_list.unwrap_or_default()) {
        let Some(mut found) = detail.role_id().and_then(|id| listed.remove(id)) else { continue };
        let mut permissions = attachments(detail.attached_managed_policies());
        for policy in detail.role_policy_list() {
            let name = required(policy.policy_name.clone(), DETAILS)?;
            permissions.inline.insert(name, document(policy.policy_document(), DETAILS)?);
        }
        found.tags = detail.tags;
        found.permissions_boundary = detail.permissions_boundary;
        found.role_last_used = detail.role_last_used;
        roles.insert(found.role_name.clone(), role(found, permissions)?);
    }
    Ok(roles)
}

pub(super) async fn get(iam: &Client, name: &str) -> Sighting<types::Role> {
    let found = iam.get_role().role_name(name).send().await.if_found("iam:GetRole")?;
    found.map(|found| required(found.role, "iam:GetRole")).transpose()
}

pub(super) async fn list(iam: &Client, path: Option<String>) -> Result<Vec<types::Role>, Fault> {
    let pages = iam.list_roles().set_path_prefix(path).into_paginator().page_size(PAGE);
    pages.items().send().try_collect().await.of("iam:ListRoles")
}

pub(super) fn role(role: types::Role, permissions: Permissions) -> Result<Role, Fault> {
    let boundary = role.permissions_boundary().and_then(|it| it.permissions_boundary_arn());
    let last_used =
        |it: &types::RoleLastUsed| Some((timestamp(it.last_used_date()?)?, it.region.clone()));
    Ok(Role {
        arn: arn(Some(&role.arn), "iam:GetRole")?,
        trust: document(role.assume_role_policy_document(), "iam:GetRole")?,
        max_session: role.max_session_duration.map_or(Role::DEFAULT_MAX_SESSION, i64::from),
        boundary: boundary.and_then(Arn::parse),
        tags: tags_of(role.tags()),
        created: timestamp(&role.create_date),
        last_used: role.role_last_used().and_then(last_used),
        description: description(role.description),
        role_id: role.role_id,
        path: role.path,
        permissions,
    })
}

#[async_trait]
impl Observer<ProfilesOfRole> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<ProfilesOfRole> {
        let role = id.parent().map(|role| role.name.clone());
        let call = self.iam(access).await?.list_instance_profiles_for_role().set_role_name(role);
        let profiles = call.into_paginator().items().send().try_collect().await;
        let names = |profiles: Vec<types::InstanceProfile>| {
            ProfilesOfRole(profiles.into_iter().map(|it| it.instance_profile_name).collect())
        };
        Ok(profiles.if_found("iam:ListInstanceProfilesForRole")?.map(names))
    }
}

#[async_trait]
impl Driver<Role> for Aws {
    async fn execute(&self, order: Order<'_>, action: &RoleAction) -> Result<Receipt, Fault> {
        let (iam, name) = (self.iam(order.access).await?, order.id.name.as_str());
        match action {
            RoleAction::Create(new) => create(&iam, name, new).await?,
            RoleAction::Trust(trust) => {
                let call = iam.update_assume_role_policy().role_name(name);
                call.policy_document(sent(trust)).send().await.of("iam:UpdateAssumeRolePolicy")?;
            }
            RoleAction::Configure { description, max_session } => {
                let call = iam.update_role().role_name(name).set_description(description.clone());
                let call = call.max_session_duration(int32(*max_session));
                call.send().await.of("iam:UpdateRole")?;
            }
            RoleAction::Boundary(Some(policy)) => {
                let call = iam.put_role_permissions_boundary().role_name(name);
                let call = call.permissions_boundary(policy.as_str());
                call.send().await.of("iam:PutRolePermissionsBoundary")?;
            }
            RoleAction::Boundary(None) => {
                let call = iam.delete_role_permissions_boundary().role_name(name);
                call.send().await.if_found("iam:DeleteRolePermissionsBoundary")?;
            }
            RoleAction::Grant(change) => grant(&iam, name, [change]).await?,
            RoleAction::Retag(change) => change_tags(&iam, name, change).await?,
            RoleAction::Delete(removals) => {
                grant(&iam, name, removals).await?;
                iam.delete_role().role_name(name).send().await.if_found("iam:DeleteRole")?;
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
        let mut roles = list(&self.iam(access).await?, None).await?;
        roles.retain(|role| service_linked_role::id_of(scope, role).is_none());
        Ok(roles.iter().map(|role| Role::id(scope, &role.role_name)).collect())
    }
}

async fn create(iam: &Client, name: &str, new: &NewRole) -> Result<(), Fault> {
    let call = iam
        .create_role()
        .role_name(name)
        .set_path(new.path.clone())
        .assume_role_policy_document(sent(&new.trust))
        .set_description(new.description.clone())
        .set_max_session_duration(new.max_session.map(int32))
        .set_permissions_boundary(new.boundary.as_ref().map(ToString::to_string))
        .set_tags(tag_list(&new.tags));
    call.send().await.of("iam:CreateRole").map(drop)
}

pub(super) async fn change_tags(iam: &Client, name: &str, change: &Retag) -> Result<(), Fault> {
    retag!(
        iam.role_name(name), change,
        tag_role: "iam:TagRole",
        untag_role: "iam:UntagRole",
    )
}
