use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use crate::client::{Client, PERMISSIONS, trusting};

const POLICY: (&str, &str) = ("PolicyArn", "arn:aws:iam::123456789012:policy/reader");
const ROLE: (&str, &str) = ("RoleName", "app");
const DOCUMENT: (&str, &str) = ("PolicyDocument", PERMISSIONS);

fn with_role_and_policy() -> Client {
    let aws = Client::new();
    aws.create_role("app", json!({"AWS": ["111122223333"]})).ok();
    aws.iam("CreatePolicy", &[("PolicyName", "reader"), DOCUMENT]).ok();
    aws
}

#[test]
fn a_role_name_is_taken_whatever_its_case_and_path() {
    let trust = trusting(json!({"AWS": "*"}));
    let twin = [("RoleName", "APP"), ("Path", "/team/"), ("AssumeRolePolicyDocument", &trust)];
    with_role_and_policy().iam("CreateRole", &twin).refused("EntityAlreadyExists", "APP");
}

#[test]
fn a_document_comes_back_encoded_and_reshaped() {
    let aws = with_role_and_policy();
    let sent = json!({"Statement": {
        "Effect": "Allow",
        "Action": ["sts:AssumeRole"],
        "Principal": {"AWS": ["111122223333"]},
        "Condition": {"Bool": {"aws:SecureTransport": true}, "NumericEquals": {"n": [1, 2]}},
    }});
    aws.iam("UpdateAssumeRolePolicy", &[ROLE, ("PolicyDocument", &sent.to_string())]).ok();
    let role = aws.iam("GetRole", &[ROLE]);
    let encoded = role.all("AssumeRolePolicyDocument")[0];
    assert!(encoded.starts_with("%7B%22"));
    let read: Value =
        serde_json::from_str(&percent_decode_str(encoded).decode_utf8_lossy()).unwrap();
    let expected = json!({"Statement": [{
        "Effect": "Allow",
        "Action": "sts:AssumeRole",
        "Principal": {"AWS": "arn:aws:iam::111122223333:root"},
        "Condition": {"Bool": {"aws:SecureTransport": "true"}, "NumericEquals": {"n": ["2", "1"]}},
    }]});
    assert_eq!(read, expected);
}

#[test]
fn a_malformed_document_is_refused() {
    let aws = with_role_and_policy();
    for (document, words) in [("{", "invalid Json"), ("{}", "Statement"), (PERMISSIONS, "Resource")]
    {
        let answer = aws.iam("UpdateAssumeRolePolicy", &[ROLE, ("PolicyDocument", document)]);
        answer.refused("MalformedPolicyDocument", words);
    }
}

#[test]
fn each_view_of_a_role_lacks_what_it_lacks_on_aws() {
    let aws = with_role_and_policy();
    assert!(aws.iam("GetRole", &[ROLE]).all("Description").is_empty());
    aws.iam("UpdateRole", &[ROLE, ("Description", "a & b")]).ok();
    aws.iam("TagRole", &[ROLE, ("Tags.member.1.Key", "team"), ("Tags.member.1.Value", "x")]).ok();
    let views = ["GetRole", "ListRoles", "GetAccountAuthorizationDetails"].map(|action| {
        let view = aws.iam(action, &[ROLE]);
        (view.all("Description") == ["a &amp; b"], view.all("Key") == ["team"])
    });
    assert_eq!(views, [(true, true), (true, false), (false, true)]);
}

#[test]
fn nothing_in_use_can_be_deleted() {
    let aws = with_role_and_policy();
    aws.iam("AttachRolePolicy", &[ROLE, POLICY]).ok();
    aws.iam("PutRolePolicy", &[ROLE, ("PolicyName", "own"), DOCUMENT]).ok();
    aws.iam("PutRolePermissionsBoundary", &[ROLE, ("PermissionsBoundary", POLICY.1)]).ok();
    assert_eq!(aws.iam("ListEntitiesForPolicy", &[POLICY]).all("RoleName"), ["app"]);
    aws.iam("DeleteRole", &[ROLE]).refused("DeleteConflict", "detach");
    aws.iam("DetachRolePolicy", &[ROLE, POLICY]).ok();
    aws.iam("DeletePolicy", &[POLICY]).refused("DeleteConflict", "attached");
    aws.iam("DeleteRole", &[ROLE]).refused("DeleteConflict", "delete policies");
    aws.iam("DeleteRolePolicy", &[ROLE, ("PolicyName", "own")]).ok();
    aws.iam("DeleteRole", &[ROLE]).ok();
    aws.iam("DeletePolicy", &[POLICY]).ok();
    assert_eq!(aws.sandbox.resources(), []);
}

#[test]
fn a_policy_holds_five_versions_and_never_reuses_a_number() {
    let aws = with_role_and_policy();
    let add = || aws.iam("CreatePolicyVersion", &[POLICY, DOCUMENT, ("SetAsDefault", "true")]);
    let delete = |id| aws.iam("DeletePolicyVersion", &[POLICY, ("VersionId", id)]);
    (2..=5).for_each(|_| drop(add().ok()));
    add().refused("LimitExceeded", "5");
    delete("v5").refused("DeleteConflict", "default");
    aws.iam("SetDefaultPolicyVersion", &[POLICY, ("VersionId", "v1")]).ok();
    delete("v5").ok();
    add().ok();
    let versions = aws.iam("ListPolicyVersions", &[POLICY]);
    assert_eq!(versions.all("VersionId"), ["v6", "v4", "v3", "v2", "v1"]);
    aws.iam("DeletePolicy", &[POLICY]).refused("DeleteConflict", "version");
}

#[test]
fn a_mistyped_aws_policy_does_not_exist() {
    let aws = with_role_and_policy();
    aws.attach("app", "service-role/AmazonEBSCSIDriverPolicy").ok();
    aws.attach("app", "AmazonEBSCSIDriverPolicy").refused("NoSuchEntity", "not attachable");
}

#[test]
fn a_call_over_quota_changes_nothing() {
    let aws = with_role_and_policy();
    let listed = aws.iam("ListPolicies", &[("Scope", "AWS"), ("MaxItems", "11")]);
    let attach = |arn| aws.iam("AttachRolePolicy", &[ROLE, ("PolicyArn", arn)]).code;
    let codes: Vec<_> = listed.all("Arn").into_iter().map(attach).collect();
    assert_eq!(codes[9..], ["", "LimitExceeded"]);
    assert_eq!(aws.iam("ListAttachedRolePolicies", &[ROLE]).all("PolicyArn").len(), 10);
}

#[test]
fn tag_keys_ignore_case() {
    let aws = with_role_and_policy();
    for key in ["team", "Team"] {
        aws.iam("TagPolicy", &[POLICY, ("Tags.member.1.Key", key), ("Tags.member.1.Value", "")])
            .ok();
    }
    assert_eq!(aws.iam("ListPolicyTags", &[POLICY]).all("Key"), ["Team"]);
    aws.iam("UntagPolicy", &[POLICY, ("TagKeys.member.1", "TEAM")]).ok();
    assert!(aws.iam("ListPolicyTags", &[POLICY]).all("Key").is_empty());
}

#[test]
fn a_marker_leads_to_the_next_page() {
    let aws = with_role_and_policy();
    aws.create_role("web", json!({"AWS": "*"})).ok();
    let first = aws.iam("ListRoles", &[("MaxItems", "1")]);
    assert_eq!((first.all("RoleName"), first.all("IsTruncated")), (vec!["app"], vec!["true"]));
    let second = aws.iam("ListRoles", &[("Marker", first.all("Marker")[0])]);
    assert_eq!((second.all("RoleName"), second.all("IsTruncated")), (vec!["web"], vec!["false"]));
}
