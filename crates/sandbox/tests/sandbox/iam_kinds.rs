//! Users, groups, instance profiles, OIDC providers and service-linked roles.

use serde_json::json;

use crate::client::{Client, PERMISSIONS};

const USER: (&str, &str) = ("UserName", "ada");
const GROUP: (&str, &str) = ("GroupName", "admins");
const POLICY: (&str, &str) = ("PolicyArn", "arn:aws:iam::123456789012:policy/reader");

fn with_user_and_group() -> Client {
    let aws = Client::new();
    aws.iam("CreateUser", &[USER]).ok();
    aws.iam("CreateGroup", &[GROUP]).ok();
    aws
}

#[test]
fn credentials_and_memberships_block_a_deletion() {
    let aws = with_user_and_group();
    let key = aws.iam("CreateAccessKey", &[USER]);
    aws.iam("CreateLoginProfile", &[USER, ("Password", "placeholder")]).ok();
    aws.iam("AddUserToGroup", &[USER, GROUP]).ok();
    aws.iam("DeleteGroup", &[GROUP]).refused("DeleteConflict", "remove users");
    for (words, cure) in [
        ("login profile", "DeleteLoginProfile"),
        ("access keys", "DeleteAccessKey"),
        ("from group", "RemoveUserFromGroup"),
    ] {
        aws.iam("DeleteUser", &[USER]).refused("DeleteConflict", words);
        aws.iam(cure, &[USER, GROUP, ("AccessKeyId", key.all("AccessKeyId")[0])]).ok();
    }
    aws.iam("DeleteUser", &[USER]).ok();
    aws.iam("DeleteGroup", &[GROUP]).ok();
}

#[test]
fn users_and_groups_hold_policies_as_roles_do() {
    let aws = with_user_and_group();
    aws.iam("CreatePolicy", &[("PolicyName", "reader"), ("PolicyDocument", PERMISSIONS)]).ok();
    for (kind, name) in [("User", USER), ("Group", GROUP)] {
        aws.iam(&format!("Attach{kind}Policy"), &[name, POLICY]).ok();
        aws.iam(&format!("Delete{kind}"), &[name]).refused("DeleteConflict", "detach");
        assert_eq!(aws.iam("ListEntitiesForPolicy", &[POLICY]).all(name.0), [name.1]);
        let details = aws.iam("GetAccountAuthorizationDetails", &[("Filter.member.1", kind)]);
        assert_eq!(details.all("PolicyArn"), [POLICY.1]);
    }
    assert_eq!(aws.iam("GetPolicy", &[POLICY]).all("AttachmentCount"), ["2"]);
    aws.iam("DeletePolicy", &[POLICY]).refused("DeleteConflict", "attached");

    let long = PERMISSIONS.replace('*', &format!("arn:aws:s3:::{}", "a".repeat(3000)));
    let inline = |name| [name, ("PolicyName", "long"), ("PolicyDocument", &long)];
    aws.iam("PutUserPolicy", &inline(USER)).refused("LimitExceeded", "2048");
    aws.iam("PutGroupPolicy", &inline(GROUP)).ok();
}

#[test]
fn a_renamed_group_keeps_its_members() {
    let aws = with_user_and_group();
    aws.iam("AddUserToGroup", &[USER, GROUP]).ok();
    aws.iam("UpdateGroup", &[GROUP, ("NewGroupName", "staff"), ("NewPath", "/a/")]).ok();
    let groups = aws.iam("ListGroupsForUser", &[USER]);
    assert_eq!(groups.all("Arn"), ["arn:aws:iam::123456789012:group/a/staff"]);
}

#[test]
fn a_profile_holds_one_role_and_neither_goes_meanwhile() {
    let (aws, profile) = (Client::new(), ("InstanceProfileName", "bastion"));
    let [one, two] = ["one", "two"].map(|name| {
        aws.create_role(name, json!({"Service": "ec2.amazonaws.com"})).ok();
        [profile, ("RoleName", name)]
    });
    aws.iam("CreateInstanceProfile", &[profile]).ok();
    aws.iam("AddRoleToInstanceProfile", &one).ok();
    aws.iam("AddRoleToInstanceProfile", &two).refused("LimitExceeded", ": 1");
    aws.iam("RemoveRoleFromInstanceProfile", &two).refused("NoSuchEntity", "role");
    aws.iam("DeleteRole", &one).refused("DeleteConflict", "instance profile");
    aws.iam("DeleteInstanceProfile", &one).refused("DeleteConflict", "remove roles");
    aws.iam("RemoveRoleFromInstanceProfile", &one).ok();
    aws.iam("DeleteInstanceProfile", &one).ok();
}

#[test]
fn an_issuer_has_one_provider_whose_thumbprint_iam_finds() {
    let aws = Client::new();
    let create = |url| aws.iam("CreateOpenIDConnectProvider", &[("Url", url)]);
    create("http://a.example").refused("InvalidInput", "https://");
    let made = create("https://a.example/ID");
    create("https://a.example/ID").refused("EntityAlreadyExists", "a.example");
    let arn = [("OpenIDConnectProviderArn", made.all("OpenIDConnectProviderArn")[0])];
    let found = aws.iam("GetOpenIDConnectProvider", &arn);
    assert_eq!((found.all("Url"), found.all("member")[0].len()), (vec!["a.example/ID"], 40));
    aws.iam("UpdateOpenIDConnectProviderThumbprint", &arn).refused("InvalidInput", "at least one");
}

#[test]
fn a_service_names_and_protects_its_role_and_keeps_it_while_it_needs_it() {
    let (aws, service) = (Client::with_cluster(), ("AWSServiceName", "eks.amazonaws.com"));
    let role = [("RoleName", "AWSServiceRoleForAmazonEKS")];
    let create = |parameters: &[_]| aws.iam("CreateServiceLinkedRole", parameters);
    create(&[("AWSServiceName", "nothing.amazonaws.com")]).refused("InvalidInput", "template");
    create(&[service, ("CustomSuffix", "a")]).refused("InvalidInput", "suffix is not allowed");
    assert_eq!(create(&[service]).all("RoleName"), [role[0].1]);
    create(&[service]).refused("InvalidInput", "has been taken");
    aws.attach(role[0].1, "ReadOnlyAccess").refused("UnmodifiableEntity", "protected");
    aws.iam("DeleteRole", &role).refused("UnmodifiableEntity", "protected");

    let deletion = || {
        let started = aws.iam("DeleteServiceLinkedRole", &role);
        let task = started.all("DeletionTaskId");
        assert_eq!(aws.iam("DeleteServiceLinkedRole", &role).all("DeletionTaskId"), task);
        let status =
            || aws.iam("GetServiceLinkedRoleDeletionStatus", &[("DeletionTaskId", task[0])]);
        assert_eq!(status().all("Status"), ["IN_PROGRESS"]);
        aws.settle();
        status().all("Status")[0].to_owned()
    };
    assert_eq!(deletion(), "FAILED");
    aws.delete("/clusters/tern").ok();
    aws.settle();
    assert_eq!(deletion(), "SUCCEEDED");
    aws.iam("GetRole", &role).refused("NoSuchEntity", "cannot be found");
}
