use kedge_sandbox::{Config, Sandbox};
use serde_json::json;

use crate::client::{CLUSTER, Client, ROLE};

#[test]
fn the_same_seed_and_calls_give_the_same_replies() {
    assert_eq!(Client::with_cluster().get(CLUSTER), Client::with_cluster().get(CLUSTER));
}

#[test]
fn two_routes_to_one_end_state_give_one_inventory() {
    let direct = Client::new();
    direct.create_cluster(json!({"version": "1.33"})).ok();
    let winding = Client::over(|config| Sandbox::new(Config { seed: 7, ..config })).and_cluster();
    winding.upgrade("1.33").ok();
    for aws in [&direct, &winding] {
        aws.settle();
        aws.create_nodegroup(json!({})).ok();
        aws.post("/clusters/tern/addons", json!({"addonName": "vpc-cni"})).ok();
        aws.settle();
    }
    let world = direct.sandbox.world();
    assert_eq!(world, winding.sandbox.world());
    assert_eq!(world["123456789012"]["us-west-2"]["nodegroups"]["tern/pool"]["version"], "1.33");
}

#[test]
fn what_is_taken_to_exist_is_listed_and_roles_are_never_guessed() {
    let aws = Client::over(|config| Sandbox::new(Config { assume_existing: true, ..config }));
    aws.create_cluster(json!({"roleArn": format!("{ROLE}-other")})).invalid("does not exist");
    aws.create_cluster(json!({"resourcesVpcConfig": {"subnetIds": ["subnet-1", "subnet-2"]}})).ok();
    aws.settle();
    let template = json!({"name": "gpu", "version": "7"});
    aws.create_nodegroup(json!({"subnets": ["subnet-1"], "launchTemplate": template})).ok();
    let assumed: Vec<_> = aws.sandbox.assumed().iter().map(ToString::to_string).collect();
    let role = format!("role {ROLE}");
    assert_eq!(assumed, ["launch template gpu", &role, "subnet subnet-1", "subnet subnet-2"]);
}

#[test]
fn only_an_assumed_role_can_be_forgotten() {
    let aws = Client::new();
    aws.sandbox.assume_role_exists(ROLE).unwrap();
    aws.create_role("any", json!({"AWS": "*"})).refused("EntityAlreadyExists", "any");
    aws.sandbox.forget_assumed(ROLE).unwrap();
    aws.create_role("any", json!({"AWS": "*"})).ok();
    aws.sandbox.assume_role_exists(ROLE).unwrap();
    aws.sandbox.forget_assumed(ROLE).unwrap();
    assert_eq!((aws.sandbox.resources().len(), aws.sandbox.assumed().len()), (1, 0));
    assert!(aws.sandbox.assume_role_exists("any").is_err());
}

#[test]
fn the_log_keeps_the_latest_calls() {
    let aws = Client::over(|config| Sandbox::new(Config { call_log_limit: 2, ..config }));
    aws.get("/clusters").ok();
    aws.create_cluster(json!({})).ok();
    aws.get(CLUSTER).ok();
    let calls = aws.sandbox.calls();
    let seen: Vec<_> = calls.iter().map(|it| (it.seq, &*it.operation, it.mutating)).collect();
    assert_eq!(seen, [(2, "CreateCluster", true), (3, "DescribeCluster", false)]);
    assert_eq!((&*calls[0].resource, &calls[0].parameters["roleArn"]), ("tern", &json!(ROLE)));
    assert_eq!(aws.sandbox.calls_after(2), calls[1..]);
}
