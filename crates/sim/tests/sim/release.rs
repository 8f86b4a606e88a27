//! Letting go of a cluster: Kedge's tags come off, and nothing else changes.

use kedge_api::annotations::{ADOPT, RECORD, RELEASED, RELEASING};
use kedge_sim::capi::{Eks, Pool};
use kedge_sim::workers::Workers;
use serde_json::Value;

use crate::networks::{ids, tern};
use crate::scaling_pools::{Fleet, new_stage};
use crate::support::*;

/// Marks the stored objects of these kinds, or of all.
async fn mark(stage: &Stage, kind: Option<&str>) {
    for mut object in stage.objects().await {
        if kedge_api::kinds::is_managed(&object) && kind.is_none_or(|it| it == object.kind) {
            object.metadata.annotations.insert(RELEASING.into(), "tern".into());
            stage.store().update(&object).await.unwrap();
        }
    }
}

/// Checks that every object is let go for good, with no other calls than these.
async fn assert_released(stage: &mut Stage, since: Mark, allowed: &[&str]) {
    stage.pass(minutes(10)).await;
    for object in stage.objects().await {
        let is_done = object.kind == "Secret" || object.annotation(RELEASED).is_some();
        let is_clean = object.annotation(RECORD).is_none() && object.metadata.finalizers.is_empty();
        assert!(is_done && is_clean, "{object:#?}");
    }
    let mut changes = stage.mutations_since(since);
    changes.retain(|it| !allowed.iter().any(|operation| it.starts_with(operation)));
    assert_eq!(changes, NONE);
    let later = stage.mark();
    stage.restart();
    stage.pass(minutes(20)).await;
    assert_eq!(stage.noise_since(later), NONE);
}

fn without_our_tags(mut world: Value) -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Object(fields) => {
                fields.retain(|key, _| !key.starts_with("kedge/"));
                fields.values_mut().for_each(strip);
            }
            Value::Array(items) => items.iter_mut().for_each(strip),
            _ => {}
        }
    }
    strip(&mut world);
    world
}

#[tokio::test(start_paused = true)]
async fn an_ack_cluster_is_released_through_a_crash_and_can_be_adopted_again() {
    for edges in [3, 8, 13] {
        let (mut stage, tern) = Tern::running().await;
        let (before, since) = (stage.sandbox.world(), stage.mark());
        stage.crash_after(Some(edges));
        mark(&stage, None).await;
        assert_released(&mut stage, since, &["Untag"]).await;
        assert_eq!(stage.sandbox.world(), without_our_tags(before.clone()));

        stage.replace_store("main");
        converge(&mut stage, &tern.all().map(|it| it.annotated(ADOPT, "true"))).await;
        assert_eq!(stage.sandbox.world(), before);
    }
}

#[tokio::test(start_paused = true)]
async fn a_cluster_api_cluster_takes_its_pools_and_machines_along() {
    let mut stage = new_stage();
    let eks = Eks::new("tern").with("accessConfig", json!({"authenticationMode": "api"}));
    let (pool, workers) = (Pool::new("general", "tern"), Workers::new("md", "tern"));
    let all = eks.all().into_iter().chain(pool.all()).chain(workers.all());
    converge(&mut stage, all).await;
    let (before, since) = (stage.sandbox.world(), stage.mark());
    stage.crash_after(Some(25));
    mark(&stage, Some("Cluster")).await;
    assert_released(&mut stage, since, &["Untag", "DeleteTags"]).await;
    // The sandbox lists an instance's interface only once a client has changed it.
    let mut after = stage.sandbox.world();
    let interfaces = after[ACCOUNT][REGION].as_object_mut().unwrap().remove("network_interfaces");
    assert!(!interfaces.unwrap().to_string().contains("kedge/"));
    assert_eq!(after, without_our_tags(before));
}

#[tokio::test(start_paused = true)]
async fn a_network_keeps_its_tags_for_a_cluster_that_is_read_late_after_a_start() {
    for rest_above in [None, Some(0)] {
        let host = tern(Value::Null);
        let mut stage = running(host.all()).await;
        let subnet = |zone| ids(&stage, &format!("tern-subnet-private-{REGION}{zone}"));
        let subnets = ["a", "b"].map(|zone| json!({"id": subnet(zone)[0]}));
        let group = &ids(&stage, "tern-node-eks-additional")[0];
        let network = json!({
            "vpc": {"id": ids(&stage, "tern-vpc")[0]},
            "subnets": subnets,
            "securityGroupOverrides": {"node-eks-additional": group},
        });
        converge(&mut stage, Eks::new("auk").with("network", network).all()).await;

        stage.stop();
        let mut cluster = stored(&stage, &host.cluster).await;
        cluster.metadata.annotations.insert(RELEASING.into(), "tern".into());
        stage.store().update(&cluster).await.unwrap();
        let late = Fault::new(Effect::Hang).operation("DescribeCluster").resource("auk");
        stage.sandbox.inject(late.times(1));
        stage.options.rest_above = rest_above;
        stage.restart();
        stage.pass(minutes(10)).await;
        assert!(stored(&stage, &host.control_plane).await.annotation(RELEASED).is_some());
        let vpc = stage.sandbox.resources().into_iter().find(|it| it.arn.contains(":vpc/"));
        assert!(vpc.unwrap().tags.keys().any(|key| key.starts_with("kedge/")));
    }
}

#[tokio::test(start_paused = true)]
async fn a_scaling_group_loses_the_hook_that_only_kedge_answers() {
    let mut stage = Fleet::new().running().await;
    let since = stage.mark();
    mark(&stage, Some("Cluster")).await;
    assert_released(&mut stage, since, &["Untag", "DeleteTags", "DeleteLifecycleHook"]).await;
    let world = stage.sandbox.world();
    assert!(!world.to_string().contains("kedge-drain"));
    assert_eq!(world, without_our_tags(world.clone()));
}

#[tokio::test(start_paused = true)]
async fn a_tag_that_cannot_be_removed_is_a_wait_and_keeps_the_finalizer() {
    let mut stage = running([&role("app")]).await;
    stage.sandbox.inject(Fault::new(Effect::AccessDenied).operation("UntagRole"));
    mark(&stage, None).await;
    stage.pass(minutes(5)).await;
    wait(&stage, &role("app"), "access-denied").await;
    assert_eq!(stored(&stage, &role("app")).await.metadata.finalizers.len(), 1);
}
