use bytes::Bytes;
use http::Request;
use kedge_sandbox::Reply;
use serde_json::json;

use crate::client::{CLUSTER, Client};

#[test]
fn an_unsigned_request_is_refused() {
    let request = Request::get("/clusters").body(Bytes::new()).unwrap();
    let reply = Client::new().sandbox.handle(request);
    assert!(matches!(reply, Reply::Response(response) if response.status() == 403));
}

#[test]
fn a_role_is_assumed_only_by_those_it_trusts() {
    let aws = Client::new();
    aws.as_key("111122223333").create_role("deploy", json!({"AWS": "123456789012"})).ok();
    let role = [("RoleArn", "arn:aws:iam::111122223333:role/deploy"), ("RoleSessionName", "ci")];
    aws.as_key("444455556666").query("sts", "AssumeRole", &role).refused("AccessDenied", "deploy");

    let session = aws.as_key(aws.query("sts", "AssumeRole", &role).all("AccessKeyId")[0]);
    let identity = session.query("sts", "GetCallerIdentity", &[]);
    assert_eq!(identity.all("Arn"), ["arn:aws:sts::111122223333:assumed-role/deploy/ci"]);
    assert_eq!(session.iam("ListRoles", &[]).all("RoleName"), ["deploy"]);
}

#[test]
fn accounts_regions_and_partitions_are_kept_apart() {
    let aws = Client::with_cluster();
    aws.as_key("111122223333").get(CLUSTER).refused("ResourceNotFoundException", "tern");
    let mut china = aws.clone();
    china.region = "cn-north-1";
    china.get(CLUSTER).refused("ResourceNotFoundException", "tern");
    let role = china.create_role("any", json!({"AWS": "*"}));
    assert_eq!(role.all("Arn"), ["arn:aws-cn:iam::123456789012:role/any"]);
}

#[test]
fn an_operation_that_is_not_simulated_is_named() {
    let aws = Client::new();
    aws.iam("CreateSAMLProvider", &[]).refused("InvalidAction", "CreateSAMLProvider");
    aws.get("/nothing").refused("UnknownOperationException", "GET /nothing");
    aws.iam("GetRole", &[("A", "1"), ("A.B", "2")]).refused("MalformedInput", "A.B");
}
