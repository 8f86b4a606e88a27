//! A cluster and its role, in every order and with every delay.

use kedge_api::summary::{Actor, State};

use crate::support::*;

fn by_reference(cluster: &Manifest) -> Manifest {
    cluster.with("roleARN", ()).with("roleRef", reference("control-plane"))
}

#[tokio::test(start_paused = true)]
async fn every_order_of_the_documents_converges() {
    let tern = Tern::new();
    for number in 0..24 {
        let mut left = tern.all().to_vec();
        let order =
            [4, 3, 2, 1].map(|count| left.remove(number / (1..count).product::<usize>() % count));
        let mut stage = Stage::new(number as u64);
        for manifest in order {
            stage.apply([manifest]).await;
            stage.pass(minutes(1) / 12).await;
        }
        stage.until_ready().await.unwrap();
        assert_eq!(stage.sandbox.resources().len(), 4);
    }
}

#[tokio::test(start_paused = true)]
async fn the_cluster_is_not_tried_before_its_declared_role_is_complete() {
    let Tern { cluster, cluster_role, .. } = Tern::new();
    for cluster in [by_reference(&cluster), cluster] {
        let mut stage = Stage::new(0);
        stage.sandbox.inject(Fault::new(Effect::AccessDenied).operation("AttachRolePolicy"));
        attempt(&mut stage, [&cluster, &cluster_role]).await;
        assert_eq!(calls(&stage, Mark::default(), "CreateCluster"), []);
        let wait = wait(&stage, &cluster, "dependency-not-ready").await;
        assert_eq!((wait.waits_for, wait.actor), (Some(cluster_role.key()), Actor::User));

        stage.sandbox.clear_faults();
        stage.until_ready().await.unwrap();
    }
}

#[tokio::test(start_paused = true)]
async fn a_refusal_while_iam_propagates_is_retried_quietly() {
    let Tern { cluster, cluster_role, .. } = Tern::new();
    let stage = running([&cluster, &cluster_role]).await;
    assert!(calls(&stage, Mark::default(), "CreateCluster").len() > 1);
    let trace = stage.trace().join("\n");
    assert!(trace.contains("iam-propagating") && !trace.contains("Blocked"), "{trace}");
}

#[tokio::test(start_paused = true)]
async fn a_role_that_someone_else_makes_an_hour_later_is_picked_up() {
    let (mut stage, cluster) = (Stage::new(0), Tern::new().cluster);
    stage.apply([&cluster]).await;
    stage.pass(minutes(60)).await;
    let missing = wait(&stage, &cluster, "role-not-ready").await;
    assert_eq!(missing.field.as_deref(), Some("spec.roleARN"));
    assert!(missing.next_check(stage.now()) <= stage.now() + minutes(5));

    assert!(stage.outsider().create_role(
        "control-plane",
        &trusting(&["eks"]),
        &["AmazonEKSClusterPolicy"]
    ));
    stage.pass(minutes(5 + 10)).await;
    assert_ready(&stage, &cluster).await;
    assert_eq!(in_cloud(&stage, "roles", "control-plane")["tags"], json!({}));
}

#[tokio::test(start_paused = true)]
async fn a_role_that_lacks_its_policy_is_named_with_the_fix() {
    let Tern { cluster, cluster_role, .. } = Tern::new();
    let mut stage = Stage::new(0);
    attempt(&mut stage, [&cluster, &cluster_role.with("policies", ())]).await;
    let wait = wait(&stage, &cluster, "role-not-ready").await;
    assert!(wait.message.contains("AmazonEKSClusterPolicy"), "{wait:?}");
    assert!(wait.fix.contains("Role fleet/control-plane"), "{wait:?}");

    // The edit wakes the cluster at once, although its back-off has grown to minutes.
    stage.apply([&cluster_role]).await;
    stage.pass(minutes(1)).await;
    self::wait(&stage, &cluster, "creating").await;
}

#[tokio::test(start_paused = true)]
async fn an_absent_or_empty_optional_field_does_not_hold_back_readiness() {
    let bare = role("bare");
    let empty = role("empty").with("description", "").with("inlinePolicies", json!({}));
    let stage = running([&bare, &empty.with("policies", NONE).with("tags", NONE)]).await;
    for role in [&bare, &empty] {
        assert_eq!(condition(&stage, role, "ACK.ResourceSynced").await, "True");
    }
}

#[tokio::test(start_paused = true)]
async fn retained_objects_reattach_with_their_arns_and_no_mutation() {
    let Tern { cluster, cluster_role, .. } = Tern::new();
    for (cluster, store_is_lost) in
        [by_reference(&cluster), cluster].iter().flat_map(|it| [(it, false), (it, true)])
    {
        let both = [cluster, &cluster_role].map(|it| it.annotated(RETAIN.0, RETAIN.1));
        let mut stage = running(&both).await;
        assert_eq!(remove(&mut stage, &both).await, NONE);
        assert_eq!(stage.objects().await, []);
        if store_is_lost {
            stage.replace_store("main");
        }

        assert_eq!(converge(&mut stage, &both).await, NONE);
        let cluster_arn = format!("arn:aws:eks:{REGION}:{ACCOUNT}:cluster/tern");
        for (manifest, arn) in both.iter().zip([cluster_arn, role_arn("control-plane")]) {
            assert_eq!(stored(&stage, manifest).await.status()["ackResourceMetadata"]["arn"], arn);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_spec_that_cannot_work_is_marked_terminal_and_still_checked() {
    let Tern { cluster, cluster_role, .. } = Tern::new();
    let cluster = cluster.with("resourcesVPCConfig.subnetIDs", [SUBNETS[0], "subnet-late"]);
    let mut stage = Stage::new(0);
    attempt(&mut stage, [&cluster, &cluster_role]).await;
    assert_eq!(summary(&stage, &cluster).await.state, State::Blocked);
    assert_eq!(condition(&stage, &cluster, "ACK.Terminal").await, "True");

    let subnet =
        json!({"kind": "subnet", "region": REGION, "id": "subnet-late", "zone": "eu-west-1c"});
    stage.sandbox.declare(serde_json::from_value(subnet).unwrap()).unwrap();
    stage.pass(minutes(5 + 10)).await;
    assert_ready(&stage, &cluster).await;
    assert_eq!(condition(&stage, &cluster, "ACK.Terminal").await, json!(null));
}
