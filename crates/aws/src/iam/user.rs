//! Users.

use async_trait::async_trait;
use aws_sdk_iam::Client;
use aws_sdk_iam::error::ProvideErrorMetadata;
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::iam::user::{BelongingsOfUser, UserAction};
use kedge_plan::resources::iam::{Grant, Permissions, User};
use kedge_plan::{Access, Arn, Fault, ResourceId, Scope};

use super::policies::policy_calls;
use super::{retag, tag_list, tags_of};
use crate::Aws;
use crate::calls::{Answer, PAGE, arn, required, timestamp};

policy_calls!(
    user_name,
    list_attached_user_policies: "iam:ListAttachedUserPolicies",
    attach_user_policy: "iam:AttachUserPolicy",
    detach_user_policy: "iam:DetachUserPolicy",
    list_user_policies: "iam:ListUserPolicies",
    get_user_policy: "iam:GetUserPolicy",
    put_user_policy: "iam:PutUserPolicy",
    delete_user_policy: "iam:DeleteUserPolicy",
);

#[async_trait]
impl Observer<User> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<User> {
        let iam = self.iam(access).await?;
        let found = iam.get_user().user_name(&id.name).send().await.if_found("iam:GetUser")?;
        let Some(found) = found else { return Ok(None) };
        let user = required(found.user, "iam:GetUser")?;
        let boundary = user.permissions_boundary().and_then(|it| it.permissions_boundary_arn());
        Ok(Some(User {
            arn: arn(Some(&user.arn), "iam:GetUser")?,
            boundary: boundary.and_then(Arn::parse),
            permissions: permissions(&iam, &id.name).await?,
            tags: tags_of(user.tags()),
            created: timestamp(&user.create_date),
            password_last_used: user.password_last_used().and_then(timestamp),
            user_id: user.user_id,
            path: user.path,
        }))
    }
}

#[async_trait]
impl Observer<BelongingsOfUser> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<BelongingsOfUser> {
        let (iam, name) = (self.iam(access).await?, &id.parent().unwrap_or(id).name);
        let mut all = Vec::new();
        macro_rules! add {
            ($list:ident, $action:literal, $describe:expr) => {
                let pages = iam.$list().user_name(name).into_paginator();
                let items = pages.items().send().try_collect().await.if_found($action)?;
                all.extend(items.into_iter().flatten().map($describe));
            };
        }
        add!(list_access_keys, "iam:ListAccessKeys", |it| {
            format!("the access key {}", it.access_key_id().unwrap_or_default())
        });
        let password = iam.get_login_profile().user_name(name).send().await;
        all.extend(password.if_found("iam:GetLoginProfile")?.map(|_| "a console password".into()));
        add!(list_mfa_devices, "iam:ListMFADevices", |it| {
            format!("the MFA device {}", it.serial_number)
        });
        add!(list_signing_certificates, "iam:ListSigningCertificates", |it| {
            format!("the signing certificate {}", it.certificate_id)
        });
        add!(list_ssh_public_keys, "iam:ListSSHPublicKeys", |it| {
            format!("the SSH key {}", it.ssh_public_key_id)
        });
        all.extend(service_credentials(&iam, name).await?);
        add!(list_groups_for_user, "iam:ListGroupsForUser", |it| {
            format!("a membership in the group {}", it.group_name)
        });
        Ok(Some(BelongingsOfUser(all)))
    }
}

/// The SDK has no paginator for this call.
async fn service_credentials(iam: &Client, user: &str) -> Result<Vec<String>, Fault> {
    let (mut all, mut marker) = (Vec::new(), None);
    loop {
        let call = iam.list_service_specific_credentials().user_name(user).set_marker(marker);
        let answer = call.send().await;
        // Some stand-ins for IAM lack this call, and answer with something that is not IAM's.
        if answer.as_ref().is_err_and(|it| it.raw_response().is_some() && it.code().is_none()) {
            return Ok(all);
        }
        let page = answer.if_found("iam:ListServiceSpecificCredentials")?;
        let credentials = page.iter().flat_map(|it| it.service_specific_credentials());
        all.extend(credentials.map(|it| format!("a credential for {}", it.service_name)));
        marker = page.filter(|it| it.is_truncated).and_then(|it| it.marker);
        if marker.is_none() {
            return Ok(all);
        }
    }
}

#[async_trait]
impl Driver<User> for Aws {
    async fn execute(&self, order: Order<'_>, action: &UserAction) -> Result<Receipt, Fault> {
        let (iam, name) = (self.iam(order.access).await?, order.id.name.as_str());
        match action {
            UserAction::Create { path, boundary, tags } => {
                let call = iam.create_user().user_name(name).set_path(path.clone());
                let call = call.set_permissions_boundary(boundary.as_ref().map(Arn::to_string));
                call.set_tags(tag_list(tags)).send().await.of("iam:CreateUser")?;
            }
            UserAction::Move(path) => {
                let call = iam.update_user().user_name(name).new_path(path);
                call.send().await.of("iam:UpdateUser")?;
            }
            UserAction::Boundary(Some(policy)) => {
                let call = iam.put_user_permissions_boundary().user_name(name);
                let call = call.permissions_boundary(policy.as_str());
                call.send().await.of("iam:PutUserPermissionsBoundary")?;
            }
            UserAction::Boundary(None) => {
                let call = iam.delete_user_permissions_boundary().user_name(name);
                call.send().await.if_found("iam:DeleteUserPermissionsBoundary")?;
            }
            UserAction::Grant(change) => grant(&iam, name, [change]).await?,
            UserAction::Retag(change) => retag!(
                iam.user_name(name), change,
                tag_user: "iam:TagUser",
                untag_user: "iam:UntagUser",
            )?,
            UserAction::Delete(removals) => {
                grant(&iam, name, removals).await?;
                iam.delete_user().user_name(name).send().await.if_found("iam:DeleteUser")?;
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
        let pages = self.iam(access).await?.list_users().into_paginator().page_size(PAGE);
        let users = pages.items().send().try_collect().await.of("iam:ListUsers")?;
        Ok(users.iter().map(|user| User::id(scope, &user.user_name)).collect())
    }
}
