use kedge_sandbox::{Existing, LaunchTemplate, Place};
use serde_json::{Value, json};

use crate::client::{Answer, CLUSTER, Client, REGION, assert_has};

pub const POOL: &str = "/clusters/tern/node-groups/pool";

pub fn with_pool(settings: Value) -> Client {
    let aws = Client::with_cluster();
    let plain = LaunchTemplate::new(Place::region(REGION), "lt-1", "plain");
    let named =
        |id: &str| LaunchTemplate { id: id.to_owned(), name: id.to_owned(), ..plain.clone() };
    for template in [
        LaunchTemplate { image_id: Some("ami-1".to_owned()), versions: 2, ..named("lt-custom") },
        LaunchTemplate { subnet_id: Some("subnet-1".to_owned()), ..named("lt-subnet") },
        LaunchTemplate { user_data: Some("#!/bin/sh".to_owned()), ..named("lt-script") },
        plain,
    ] {
        aws.sandbox.declare(Existing::LaunchTemplate(template)).unwrap();
    }
    aws.create_nodegroup(settings).ok();
    aws.settle();
    aws
}

pub fn roll(aws: &Client, body: Value) -> Answer {
    aws.post(&format!("{POOL}/update-version"), body)
}

#[test]
fn a_node_group_takes_the_defaults_and_the_clusters_version() {
    let defaults = json!({
        "status": "ACTIVE",
        "version": "1.32",
        "amiType": "AL2023_x86_64_STANDARD",
        "capacityType": "ON_DEMAND",
        "diskSize": 20,
        "instanceTypes": ["t3.medium"],
        "scalingConfig": {"minSize": 1, "maxSize": 2, "desiredSize": 2},
        "updateConfig": {"maxUnavailable": 1},
    });
    assert_has(&with_pool(json!({})).describe(POOL), &defaults);
}

#[test]
fn every_setting_comes_back() {
    let settings = json!({
        "amiType": "AL2_ARM_64",
        "capacityType": "SPOT",
        "diskSize": 80,
        "instanceTypes": ["m7g.large", "c7g.large"],
        "labels": {"tier": "web"},
        "releaseVersion": "1.32.3-20250519",
        "remoteAccess": {"ec2SshKey": "ops", "sourceSecurityGroups": ["sg-0000000000000000d"]},
        "scalingConfig": {"minSize": 0, "maxSize": 9, "desiredSize": 3},
        "tags": {"team": "birds"},
        "taints": [{"key": "gpu", "value": "yes", "effect": "NO_SCHEDULE"}],
        "updateConfig": {"maxUnavailablePercentage": 25},
    });
    assert_has(&with_pool(settings.clone()).describe(POOL), &settings);
}

#[test]
fn bad_settings_are_refused_by_name() {
    let aws = with_pool(json!({"nodegroupName": "other"}));
    for (settings, words) in [
        (json!({"version": "1.31"}), "cluster's Kubernetes version"),
        (json!({"releaseVersion": "1.31.1-20250101"}), "release version"),
        (json!({"scalingConfig": {"minSize": 1, "maxSize": 2, "desiredSize": 3}}), "max size"),
        (json!({"amiType": "CUSTOM"}), "image ID"),
        (json!({"launchTemplate": {"id": "lt-9"}}), "does not exist"),
        (json!({"launchTemplate": {"name": "plain", "version": "2"}}), "no such version"),
        (json!({"launchTemplate": {"id": "lt-1"}, "diskSize": 30}), "diskSize"),
        (json!({"launchTemplate": {"id": "lt-subnet"}}), "subnet"),
        (json!({"launchTemplate": {"id": "lt-script"}}), "MIME"),
    ] {
        aws.create_nodegroup(settings).invalid(words);
    }
}

#[test]
fn an_update_edits_labels_taints_and_sizes() {
    let taint = json!({"key": "gpu", "effect": "NO_SCHEDULE"});
    let aws = with_pool(json!({"labels": {"a": "1", "b": "2"}, "taints": [taint]}));
    let configure = |body| aws.post(&format!("{POOL}/update-config"), body);
    configure(json!({"scalingConfig": {"minSize": 3, "maxSize": 5}})).invalid("desired size 2");
    let started = configure(json!({
        "labels": {"addOrUpdateLabels": {"c": "3"}, "removeLabels": ["a"]},
        "taints": {"removeTaints": [taint]},
        "scalingConfig": {"maxSize": 5},
    }));
    roll(&aws, json!({})).refused("ResourceInUseException", "in progress");
    aws.finish(started, "nodegroupName=pool");
    let pool = aws.describe(POOL);
    assert_eq!(pool["labels"], json!({"b": "2", "c": "3"}));
    assert_has(&pool, &json!({"taints": null, "scalingConfig": {"maxSize": 5, "desiredSize": 2}}));
}

#[test]
fn the_cluster_waits_for_its_node_groups_in_both_directions() {
    let aws = with_pool(json!({}));
    roll(&aws, json!({"version": "1.33"})).invalid("newer than the cluster");
    aws.finish(aws.upgrade("1.33"), "");
    aws.upgrade("1.34").refused("InvalidRequestException", "pool must be at 1.33");
    aws.finish(roll(&aws, json!({})), "nodegroupName=pool");
    aws.upgrade("1.32").refused("InvalidRequestException", "pool must be at 1.32");
    aws.finish(roll(&aws, json!({"version": "1.32"})), "nodegroupName=pool");
    aws.upgrade("1.32").ok();
}

#[test]
fn amazon_linux_2_ends_at_1_32() {
    let aws = with_pool(json!({"amiType": "AL2_x86_64"}));
    aws.finish(aws.upgrade("1.33"), "");
    roll(&aws, json!({"version": "1.33"})).invalid("1.32 or earlier");
}

#[test]
fn a_custom_ami_is_updated_by_its_own_template_alone() {
    let aws = with_pool(json!({"launchTemplate": {"id": "lt-custom"}}));
    let next = json!({"id": "lt-custom", "version": "2"});
    roll(&aws, json!({"launchTemplate": next, "version": "1.32"})).invalid("cannot specify");
    roll(&aws, json!({"launchTemplate": {"id": "lt-1"}})).invalid("was made with");
    aws.finish(roll(&aws, json!({"launchTemplate": next})), "nodegroupName=pool");
    let expected = json!({"amiType": "CUSTOM", "releaseVersion": "ami-1", "launchTemplate": next});
    assert_has(&aws.describe(POOL), &expected);
}

#[test]
fn a_node_group_holds_its_cluster_and_its_role_until_it_is_gone() {
    let aws = Client::with_cluster();
    let create =
        || aws.create_nodegroup(json!({"nodeRole": "arn:aws:iam::123456789012:role/node"}));
    aws.create_role("node", json!({"Service": "ec2.amazonaws.com"})).ok();
    aws.settle();
    create().invalid("IAM role's policy must include");
    aws.attach("node", "AdministratorAccess").ok();
    aws.settle();
    create().ok();
    let role = ("RoleName", "node");
    aws.iam(
        "DetachRolePolicy",
        &[role, ("PolicyArn", "arn:aws:iam::aws:policy/AdministratorAccess")],
    )
    .ok();

    assert_eq!(aws.delete(POOL).json()["nodegroup"]["status"], "DELETING");
    aws.delete(CLUSTER).refused("ResourceInUseException", "nodegroups");
    aws.iam("DeleteRole", &[role]).refused("DeleteConflict", "instance profile");
    aws.settle();
    aws.iam("DeleteRole", &[role]).ok();
    aws.delete(CLUSTER).ok();
    aws.settle();
    assert_eq!(aws.sandbox.resources(), []);
}
