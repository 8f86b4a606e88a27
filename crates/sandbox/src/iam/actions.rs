//! The operations of IAM that are simulated.

use super::credentials::{self, list_none};
use super::{Group, Role, User, attachment, authorization, group, inline, policy, policy_version};
use super::{
    holder, instance_profile as profile, oidc_provider as oidc, role, service_linked, tags, user,
};
use crate::wire::Action;

const PROFILE: &str = "InstanceProfileName";
const PROVIDER: &str = "OpenIDConnectProviderArn";

#[rustfmt::skip]
pub const ACTIONS: &[Action] = &[
    Action("CreateRole", "RoleName", role::create),
    Action("GetRole", "RoleName", role::get),
    Action("UpdateRole", "RoleName", role::update),
    Action("UpdateRoleDescription", "RoleName", role::update_description),
    Action("UpdateAssumeRolePolicy", "RoleName", role::update_trust),
    Action("DeleteRole", "RoleName", role::delete),
    Action("ListRoles", "", role::list),
    Action("PutRolePermissionsBoundary", "RoleName", attachment::put_boundary::<Role>),
    Action("DeleteRolePermissionsBoundary", "RoleName", attachment::delete_boundary::<Role>),
    Action("AttachRolePolicy", "RoleName", attachment::attach::<Role>),
    Action("DetachRolePolicy", "RoleName", attachment::detach::<Role>),
    Action("ListAttachedRolePolicies", "RoleName", attachment::list::<Role>),
    Action("ListEntitiesForPolicy", "PolicyArn", attachment::list_entities),
    Action("PutRolePolicy", "RoleName", inline::put::<Role>),
    Action("GetRolePolicy", "RoleName", inline::get::<Role>),
    Action("DeleteRolePolicy", "RoleName", inline::delete::<Role>),
    Action("ListRolePolicies", "RoleName", inline::list::<Role>),
    Action("TagRole", "RoleName", |cx, it| tags::add(&mut role::edit(cx, it)?.tags, it)),
    Action("UntagRole", "RoleName", |cx, it| tags::remove(&mut role::edit(cx, it)?.tags, it)),
    Action("ListRoleTags", "RoleName", |cx, it| tags::list(&role::find(cx, it)?.tags, it)),
    Action("ListInstanceProfilesForRole", "RoleName", profile::list_for_role),
    Action("CreatePolicy", "PolicyName", policy::create),
    Action("GetPolicy", "PolicyArn", policy::get),
    Action("DeletePolicy", "PolicyArn", policy::delete),
    Action("ListPolicies", "", policy::list),
    Action("CreatePolicyVersion", "PolicyArn", policy_version::create),
    Action("GetPolicyVersion", "PolicyArn", policy_version::get),
    Action("DeletePolicyVersion", "PolicyArn", policy_version::delete),
    Action("ListPolicyVersions", "PolicyArn", policy_version::list),
    Action("SetDefaultPolicyVersion", "PolicyArn", policy_version::set_default),
    Action("TagPolicy", "PolicyArn", |cx, it| tags::add(&mut policy::edit(cx, it)?.tags, it)),
    Action("UntagPolicy", "PolicyArn", |cx, it| tags::remove(&mut policy::edit(cx, it)?.tags, it)),
    Action("ListPolicyTags", "PolicyArn", |cx, it| tags::list(&policy::find(cx, it)?.tags, it)),
    Action("GetAccountAuthorizationDetails", "", authorization::details),

    Action("CreateServiceLinkedRole", "AWSServiceName", service_linked::create),
    Action("DeleteServiceLinkedRole", "RoleName", service_linked::delete),
    Action("GetServiceLinkedRoleDeletionStatus", "DeletionTaskId", service_linked::deletion_status),

    Action("CreateUser", "UserName", user::create),
    Action("GetUser", "UserName", user::get),
    Action("UpdateUser", "UserName", holder::update::<User>),
    Action("DeleteUser", "UserName", user::delete),
    Action("ListUsers", "", user::list),
    Action("AttachUserPolicy", "UserName", attachment::attach::<User>),
    Action("DetachUserPolicy", "UserName", attachment::detach::<User>),
    Action("ListAttachedUserPolicies", "UserName", attachment::list::<User>),
    Action("PutUserPolicy", "UserName", inline::put::<User>),
    Action("GetUserPolicy", "UserName", inline::get::<User>),
    Action("DeleteUserPolicy", "UserName", inline::delete::<User>),
    Action("ListUserPolicies", "UserName", inline::list::<User>),
    Action("PutUserPermissionsBoundary", "UserName", attachment::put_boundary::<User>),
    Action("DeleteUserPermissionsBoundary", "UserName", attachment::delete_boundary::<User>),
    Action("TagUser", "UserName", |cx, it| tags::add(&mut user::edit(cx, it)?.tags, it)),
    Action("UntagUser", "UserName", |cx, it| tags::remove(&mut user::edit(cx, it)?.tags, it)),
    Action("ListUserTags", "UserName", |cx, it| tags::list(&user::find(cx, it)?.tags, it)),
    Action("CreateAccessKey", "UserName", credentials::create_key),
    Action("ListAccessKeys", "UserName", credentials::list_keys),
    Action("DeleteAccessKey", "UserName", credentials::delete_key),
    Action("CreateLoginProfile", "UserName", credentials::create_password),
    Action("GetLoginProfile", "UserName", credentials::get_password),
    Action("DeleteLoginProfile", "UserName", credentials::delete_password),
    Action("ListMFADevices", "UserName", |cx, it| list_none(cx, it, "MFADevices")),
    Action("ListSigningCertificates", "UserName", |cx, it| list_none(cx, it, "Certificates")),
    Action("ListSSHPublicKeys", "UserName", |cx, it| list_none(cx, it, "SSHPublicKeys")),
    Action("ListServiceSpecificCredentials", "UserName", |cx, it| {
        list_none(cx, it, "ServiceSpecificCredentials")
    }),

    Action("CreateGroup", "GroupName", group::create),
    Action("GetGroup", "GroupName", group::get),
    Action("UpdateGroup", "GroupName", holder::update::<Group>),
    Action("DeleteGroup", "GroupName", group::delete),
    Action("ListGroups", "", group::list),
    Action("AttachGroupPolicy", "GroupName", attachment::attach::<Group>),
    Action("DetachGroupPolicy", "GroupName", attachment::detach::<Group>),
    Action("ListAttachedGroupPolicies", "GroupName", attachment::list::<Group>),
    Action("PutGroupPolicy", "GroupName", inline::put::<Group>),
    Action("GetGroupPolicy", "GroupName", inline::get::<Group>),
    Action("DeleteGroupPolicy", "GroupName", inline::delete::<Group>),
    Action("ListGroupPolicies", "GroupName", inline::list::<Group>),
    Action("AddUserToGroup", "GroupName", group::add_user),
    Action("RemoveUserFromGroup", "GroupName", group::remove_user),
    Action("ListGroupsForUser", "UserName", group::list_for_user),

    Action("CreateInstanceProfile", PROFILE, profile::create),
    Action("GetInstanceProfile", PROFILE, profile::get),
    Action("DeleteInstanceProfile", PROFILE, profile::delete),
    Action("ListInstanceProfiles", "", profile::list),
    Action("AddRoleToInstanceProfile", PROFILE, profile::add_role),
    Action("RemoveRoleFromInstanceProfile", PROFILE, profile::remove_role),
    Action("TagInstanceProfile", PROFILE, |cx, it| tags::add(&mut profile::edit(cx, it)?.tags, it)),
    Action("UntagInstanceProfile", PROFILE, |cx, it| {
        tags::remove(&mut profile::edit(cx, it)?.tags, it)
    }),
    Action("ListInstanceProfileTags", PROFILE, |cx, it| {
        tags::list(&profile::find(cx, it)?.tags, it)
    }),

    Action("CreateOpenIDConnectProvider", "Url", oidc::create),
    Action("GetOpenIDConnectProvider", PROVIDER, oidc::get),
    Action("DeleteOpenIDConnectProvider", PROVIDER, oidc::delete),
    Action("ListOpenIDConnectProviders", "", oidc::list),
    Action("AddClientIDToOpenIDConnectProvider", PROVIDER, oidc::add_client_id),
    Action("RemoveClientIDFromOpenIDConnectProvider", PROVIDER, oidc::remove_client_id),
    Action("UpdateOpenIDConnectProviderThumbprint", PROVIDER, oidc::update_thumbprints),
    Action("TagOpenIDConnectProvider", PROVIDER, |cx, it| {
        tags::add(&mut oidc::edit(cx, it)?.tags, it)
    }),
    Action("UntagOpenIDConnectProvider", PROVIDER, |cx, it| {
        tags::remove(&mut oidc::edit(cx, it)?.tags, it)
    }),
    Action("ListOpenIDConnectProviderTags", PROVIDER, |cx, it| {
        tags::list(&oidc::find(cx, it)?.tags, it)
    }),
];
