use kedge_sandbox::{Effect, Fault};
use serde_json::json;

use crate::client::{CLUSTER, Client, ROLE, assert_has};

const ADDONS: &str = "/clusters/tern/addons";
const CNI: &str = "/clusters/tern/addons/vpc-cni";
const UPDATE_CNI: &str = "/clusters/tern/addons/vpc-cni/update";

#[test]
fn coredns_is_degraded_until_there_are_nodes() {
    let aws = Client::with_cluster();
    aws.post(ADDONS, json!({"addonName": "coredns", "resolveConflicts": "OVERWRITE"})).ok();
    aws.settle();
    let coredns = || aws.describe("/clusters/tern/addons/coredns");
    let expected = json!({
        "status": "DEGRADED",
        "addonVersion": "v1.11.4-eksbuild.2",
        "configurationValues": null,
        "resolveConflicts": null,
    });
    assert_has(&coredns(), &expected);
    aws.create_nodegroup(json!({})).ok();
    aws.settle();
    assert_has(&coredns(), &json!({"status": "ACTIVE", "health": {"issues": []}}));
}

#[test]
fn every_add_on_has_one_default_for_every_minor() {
    let aws = Client::new();
    for minor in 28..=36 {
        let offers =
            aws.describe(&format!("/addons/supported-versions?kubernetesVersion=1.{minor}"));
        for offer in offers.as_array().unwrap() {
            let versions = offer["addonVersions"].as_array().unwrap().iter();
            let defaults = versions.filter(|it| it["compatibilities"][0]["defaultVersion"] == true);
            assert_eq!(defaults.count(), 1, "{offer}");
        }
    }
}

#[test]
fn what_is_not_on_offer_or_not_a_mapping_is_refused() {
    let aws = Client::with_cluster();
    let create = |body| aws.post(ADDONS, body);
    create(json!({"addonName": "cordns"})).invalid("cordns");
    create(json!({"addonName": "kube-proxy", "addonVersion": "v1.33.3-eksbuild.4"}))
        .invalid("1.32");
    create(json!({"addonName": "vpc-cni", "configurationValues": "{a"})).invalid("JSON or YAML");
    create(json!({"addonName": "vpc-cni", "configurationValues": "env:\n  A: b"})).ok();
}

#[test]
fn pod_identities_come_back_as_associations_that_the_add_on_owns() {
    let aws = Client::with_cluster();
    let identities = json!([{"serviceAccount": "aws-node", "roleArn": ROLE}]);
    aws.post(ADDONS, json!({"addonName": "vpc-cni", "podIdentityAssociations": identities})).ok();
    aws.settle();
    let addon = aws.describe(CNI);
    let id = addon["podIdentityAssociations"][0].as_str().unwrap().rsplit('/').next().unwrap();
    assert_has(
        &aws.describe(&format!("/clusters/tern/pod-identity-associations/{id}")),
        &json!({"ownerArn": addon["addonArn"], "roleArn": ROLE, "serviceAccount": "aws-node"}),
    );
    aws.finish(aws.post(UPDATE_CNI, json!({"podIdentityAssociations": []})), "addonName=vpc-cni");
    assert_eq!(aws.describe("/clusters/tern/pod-identity-associations"), json!([]));
}

#[test]
fn a_failed_create_needs_deleting_but_a_failed_update_can_be_retried() {
    let aws = Client::with_cluster();
    let code = "ConfigurationConflict".to_owned();
    aws.sandbox.inject(Fault::new(Effect::CreateFails { code: code.clone() }).times(1));
    aws.sandbox.inject(Fault::new(Effect::UpdateFails { code }).times(1));
    aws.post(ADDONS, json!({"addonName": "vpc-cni"})).ok();
    aws.settle();
    let update = || aws.post(UPDATE_CNI, json!({"configurationValues": "{}"}));
    update().refused("ResourceInUseException", "CREATE_FAILED");
    aws.delete(&format!("{CNI}?preserve=true")).ok();
    aws.settle();
    aws.post(ADDONS, json!({"addonName": "vpc-cni"})).ok();
    aws.settle();

    assert_eq!(aws.finish(update(), "addonName=vpc-cni")["status"], "Failed");
    assert_has(
        &aws.describe(CNI),
        &json!({"status": "UPDATE_FAILED", "configurationValues": null}),
    );
    aws.finish(update(), "addonName=vpc-cni");
    assert_has(&aws.describe(CNI), &json!({"status": "ACTIVE", "configurationValues": "{}"}));
}

#[test]
fn add_ons_go_with_their_cluster() {
    let aws = Client::with_cluster();
    aws.post(ADDONS, json!({"addonName": "vpc-cni"})).ok();
    aws.delete(CLUSTER).ok();
    aws.settle();
    assert_eq!(aws.sandbox.world(), json!({}));
}
