//! The drivers and the sandbox against AWS's service model, as botocore has it.

use std::collections::BTreeSet;

use kedge_api::capi::{BOOTSTRAP_GROUP, INFRASTRUCTURE_GROUP};
use kedge_plan::resources::ec2::image::{MachineImage, NewestImage};
use kedge_plan::resources::eks::addon::AddonVersions;
use kedge_plan::resources::eks::cluster::ClusterVersions;
use kedge_plan::resources::iam::Role;
use kedge_plan::{Access, ResourceId};
use kedge_sandbox::{Call, Effect, Fault, KUBERNETES, Outcome};
use kedge_sim::capi::{Eks, Pool, object, referring_to};
use kedge_sim::manifests::*;
use kedge_sim::workers::Workers;
use kedge_sim::{ACCOUNT, Mark, REGION, Stage};
use serde_json::{Value, json};

use crate::support::modelled;

/// Every kind that is on AWS, with the fields that lead to further lists.
fn fleet() -> Vec<Manifest> {
    let reader = [json!({"from": {"name": "reader"}})];
    let entry = access_entry(&role_arn("pods"), "tern");
    let mut fleet = vec![
        policy("reader"),
        user("ada").with("policyRefs", &reader),
        group("ops").with("policyRefs", &reader),
        instance_profile("spare"),
        oidc_provider("login"),
        linked_role("autoscaling"),
        cluster_role("control-plane"),
        node_role("nodes"),
        workload_role("pods"),
        cluster("tern", "control-plane").with("accessConfig.authenticationMode", "API"),
        node_group("general", "tern", "nodes"),
        addon("coredns", "tern"),
        entry.with("accessPolicies", [access_policy("AmazonEKSViewPolicy")]),
        fargate_profile("batch", "tern", "fargate"),
        workload_role("fargate"),
        identity_provider("login", "tern"),
        pod_identity("cart", "tern", "pods"),
        capability("kro", "tern", "kro"),
        workload_role("kro"),
    ];
    let network = json!({"vpc": {"availabilityZoneUsageLimit": 2, "ipv6": {}}});
    let cni = json!([{"name": "vpc-cni", "version": "v1.20.1-eksbuild.1"}]);
    fleet.extend(
        Eks::new("auk").with("network", network).with("addons", cni).all().map(Clone::clone),
    );
    fleet.extend(Workers::new("web", "auk").launching("subnet", ()).all().map(Clone::clone));

    let template = json!({"instanceType": "t3.large", "iamInstanceProfile": Workers::PROFILE});
    let spec = json!({"maxSize": 4, "awsLaunchTemplate": template});
    let group = object(INFRASTRUCTURE_GROUP, "AWSMachinePool", "jobs", spec);
    let config = object(BOOTSTRAP_GROUP, "NodeadmConfig", "jobs", json!({}));
    let pool = (Pool::new("jobs", "auk").machine_pool)
        .with("template.spec.infrastructureRef", referring_to(&group))
        .with("template.spec.bootstrap", json!({"configRef": referring_to(&config)}));
    fleet.extend([group, config, pool]);
    fleet
}

/// What the drivers read only on some routes, or for larger fleets.
async fn rare_reads(stage: &Stage) -> Vec<String> {
    let image = json!({"kind": "image", "region": REGION, "id": "ami-1", "name": "nodes"});
    stage.sandbox.declare(serde_json::from_value(image).unwrap()).unwrap();
    let cloud = stage.cloud();
    let scope = cloud.identity.scope().await.unwrap();
    let access = Access { scope: scope.clone(), ..Access::default() };
    let roles = Vec::from_iter((0..8).map(|n| Role::id(&scope, &format!("role-{n}"))));
    assert!(cloud.drivers.observe_all(&access, &roles).await.is_some());

    let mut read = Vec::new();
    for id in [
        ResourceId::new::<MachineImage>(scope.clone(), "ami-1"),
        ResourceId::new::<NewestImage>(scope.clone(), "amazon/arm64/amazon-eks-arm64-node-1.32-*"),
        ResourceId::new::<AddonVersions>(scope.clone(), "coredns"),
        ResourceId::new::<ClusterVersions>(scope.clone(), ""),
    ] {
        read.push(format!("{:?}", cloud.drivers.observe(&access, &id).await.unwrap().unwrap()));
    }
    read
}

/// What a run saw.
struct Run {
    /// The number of resources of each kind, once all was ready.
    counts: Value,
    /// What a search of the whole account found.
    found: usize,
    read: Vec<String>,
    calls: Vec<Call>,
}

/// Makes the fleet, searches the account for it, and deletes it.
async fn run(fault: Option<Fault>) -> Run {
    let (mut stage, fleet) = (Stage::new(0), fleet());
    let profile = format!("arn:aws:iam::{ACCOUNT}:instance-profile/{}", Workers::PROFILE);
    stage.sandbox.assume_instance_profile_exists(&profile).unwrap();
    fault.into_iter().for_each(|fault| stage.sandbox.inject(fault));
    stage.apply(&fleet).await;
    stage.until_at_rest().await.unwrap();
    let world = stage.sandbox.world();
    let regions = world[ACCOUNT].as_object().unwrap().values();
    let kinds = regions.flat_map(|region| region.as_object().unwrap());
    let counts = kinds.map(|(kind, all)| (kind, all.as_object().unwrap().len())).collect();
    let found = kedge_engine::orphans(Vec::new(), &stage.cloud(), &stage.options).await;
    let read = rare_reads(&stage).await;

    stage.delete(&fleet).await;
    stage.until_ready().await.unwrap();
    assert_eq!(stage.sandbox.resources(), []);
    let mut calls = stage.calls_since(Mark::default());
    calls.retain(|call| call.service != KUBERNETES);
    Run { counts, found: found.unwrap().len(), read, calls }
}

#[tokio::test(start_paused = true)]
async fn every_list_is_read_past_an_empty_page_and_every_error_is_one_that_aws_has() {
    let model = modelled(&kedge_aws::permissions::calls());
    let usual = run(None).await;
    let short = run(Some(Fault::new(Effect::ShortPages))).await;
    assert_eq!((short.counts, short.found, short.read), (usual.counts, usual.found, usual.read));

    let has_token = |call: &&Call| {
        ["Marker", "NextToken", "nextToken"].iter().any(|it| call.parameters[it].is_string())
    };
    let continued = BTreeSet::from_iter(short.calls.iter().filter(has_token).map(Call::action));
    let paged = model.iter().filter(|(_, (pages, _))| *pages).map(|(action, _)| action.clone());
    let paged = BTreeSet::from_iter(paged);
    let odd = Vec::from_iter(paged.symmetric_difference(&continued));
    assert!(odd.is_empty(), "paged by AWS or followed by a driver, but not both: {odd:?}");

    // EC2's model has no errors, and no model has `ValidationError`, which is common to all.
    for call in usual.calls.iter().chain(&short.calls).filter(|call| call.service != "ec2") {
        if let Outcome::Error(code) = &call.outcome {
            let (_, codes) = &model[&call.action()];
            assert!(codes.contains(code) || code == "ValidationError", "{call:?}");
        }
    }
}
