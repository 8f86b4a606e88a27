//! Failures that users of other controllers have reported, against the real binary.

use serde_json::{Value, json};

use crate::support::manifests::{Manifest, SUBNETS, cluster, object, role, role_arn, trust};
use crate::support::{Boto, Server, eventually};

#[test]
fn a_trust_policy_is_updated_beside_a_foreign_tag_that_may_not_be_removed() {
    let server = Server::start();
    let (user, mut boto) = (server.user(), Boto::of(&server.url));
    user.apply(&[role("app")]);
    let tag = json!({"Key": "audit", "Value": "yes"});
    boto.call("iam.tag_role", json!({"RoleName": "app", "Tags": [tag]}));
    server.inject(&json!({"effect": "accessDenied", "operation": "UntagRole"}));
    user.apply(&[role("app").with("assumeRolePolicyDocument", trust("ec2").to_string())]);
    let found = &boto.call("iam.get_role", json!({"RoleName": "app"}))["Role"];
    assert!(found["AssumeRolePolicyDocument"].to_string().contains("ec2.amazonaws.com"));
    assert!(found["Tags"].as_array().unwrap().contains(&tag));
}

#[test]
fn a_custom_image_gets_its_template_alone_an_add_on_recovers_and_roles_go_last() {
    let server = Server::start();
    let user = server.user();
    server.add_role(&role_arn("nodes"));
    server.add(&json!({"kind": "launchTemplate", "region": "us-west-2", "id": "lt-1",
                       "name": "gpu", "versions": 2, "imageId": "ami-1"}));
    let part = |kind, name| object("eks", kind, name).with("clusterName", "tern");
    let nodes = |version: &str| {
        let nodes = part("Nodegroup", "gpu").with("nodeRole", role_arn("nodes"));
        let template = json!({"id": "lt-1", "version": version});
        nodes.with("subnets", SUBNETS).with("launchTemplate", template)
    };
    user.apply(&[role("plane"), cluster("tern", "plane"), nodes("1")]);
    user.apply(&[nodes("2")]);
    let roll = server.calls().into_iter().find(|call| call.operation == "UpdateNodegroupVersion");
    let sent = roll.unwrap().parameters;
    assert_eq!(sent["launchTemplate"]["version"], "2");
    assert_eq!([&sent["version"], &sent["releaseVersion"]], [&Value::Null; 2]);

    server.inject(&json!({"effect": {"createFails": {"code": "ConfigurationConflict"}}}));
    user.declare(&[part("Addon", "vpc-cni")]);
    let apply = user.start("apply --yes -f app.json");
    let has_failed = || user.causes().values().any(|code| code == "create-failed");
    eventually("the add-on to fail", || has_failed().then_some(()));
    apply.signal("INT");
    server.lift_faults();
    user.apply(&[part("Addon", "vpc-cni").with("resolveConflicts", "OVERWRITE")]);

    user.declare(&[role("plane"), cluster("tern", "plane"), nodes("2"), part("Addon", "vpc-cni")]);
    let seen = server.calls().len();
    user.run("delete --yes -f app.json").ok();
    let calls = server.calls_after(seen);
    let touched = calls.iter().position(|call| call.mutating && call.resource == "plane").unwrap();
    let look = calls[..touched].iter().rfind(|call| call.operation == "DescribeCluster").unwrap();
    assert_eq!(look.outcome, kedge_sandbox::Outcome::Error("ResourceNotFoundException".into()));
}
