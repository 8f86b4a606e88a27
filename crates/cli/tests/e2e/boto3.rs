//! `kedge sandbox` serves a client that is not ours.

use serde_json::json;

use crate::support::manifests::{CLUSTER_POLICY, SUBNETS, role_arn, trust};
use crate::support::{Boto, Server, each, eventually};

#[test]
fn boto3_makes_and_deletes_a_role_and_a_cluster() {
    let server = Server::start();
    let mut boto = Boto::of(&server.url);
    assert_eq!(boto.call("sts.get_caller_identity", json!({}))["Account"], "123456789012");

    let role = json!({"RoleName": "plane", "AssumeRolePolicyDocument": trust("eks").to_string()});
    assert_eq!(boto.call("iam.create_role", role.clone())["Role"]["Arn"], role_arn("plane"));
    assert_eq!(boto.attempt("iam.create_role", role).unwrap_err(), "EntityAlreadyExistsException");
    let attachment = json!({"RoleName": "plane", "PolicyArn": CLUSTER_POLICY});
    boto.call("iam.attach_role_policy", attachment.clone());
    let session = json!({"RoleArn": role_arn("plane"), "RoleSessionName": "test"});
    assert_eq!(boto.attempt("sts.assume_role", session).unwrap_err(), "ClientError");

    let (name, network) = (json!({"name": "tern"}), json!({"subnetIds": SUBNETS}));
    let new = json!({"name": "tern", "roleArn": role_arn("plane"), "resourcesVpcConfig": network});
    let created = eventually("IAM", || boto.attempt("eks.create_cluster", new.clone()).ok());
    assert_eq!(created["cluster"]["status"], "CREATING");
    eventually("the cluster", || {
        let answer = boto.call("eks.describe_cluster", name.clone());
        (answer["cluster"]["status"] == "ACTIVE").then_some(())
    });
    let leap = json!({"name": "tern", "version": "1.36"});
    let refusal = boto.attempt("eks.update_cluster_version", leap).unwrap_err();
    assert_eq!(refusal, "InvalidParameterException");

    boto.call("eks.delete_cluster", name.clone());
    let gone = eventually("its end", || boto.attempt("eks.describe_cluster", name.clone()).err());
    assert_eq!(gone, "ResourceNotFoundException");
    let role = json!({"RoleName": "plane"});
    assert_eq!(
        boto.attempt("iam.delete_role", role.clone()).unwrap_err(),
        "DeleteConflictException"
    );
    boto.call("iam.detach_role_policy", attachment);
    boto.call("iam.delete_role", role);
    assert_eq!(server.resources(), []);
}

#[test]
fn boto3_sees_the_example_that_kedge_made_through_the_sdk() {
    let server = Server::start();
    server.user().run("apply --yes -f examples").ok();
    let mut boto = Boto::of(&server.url);
    assert_eq!(boto.call("eks.list_clusters", json!({}))["clusters"], json!(["demo"]));
    let group = json!({"clusterName": "demo", "nodegroupName": "general"});
    let group = boto.call("eks.describe_nodegroup", group)["nodegroup"].take();
    assert_eq!([&group["status"], &group["nodeRole"]], ["ACTIVE", &role_arn("demo-nodes")]);
    assert_eq!(group["scalingConfig"], json!({"minSize": 1, "maxSize": 4, "desiredSize": 2}));
    let addon = json!({"clusterName": "demo", "addonName": "coredns"});
    assert_eq!(boto.call("eks.describe_addon", addon)["addon"]["status"], "ACTIVE");
    let roles = boto.call("iam.list_roles", json!({}));
    assert_eq!(each(&roles["Roles"], "/RoleName"), ["demo-control-plane", "demo-nodes"]);
}
