//! What Kedge does for the Nodes of an AWSMachinePool, and what it must never do to them.

use kedge_sim::capi::{Eks, referring_to};
use kedge_sim::workers::Workers;

use crate::control_planes::assert_has;
use crate::scaling_pools::{Fleet, START, cluster_up, count, group, ids, live, new_stage};
use crate::support::*;

const HEARTBEAT: &str = "RecordLifecycleActionHeartbeat";

#[tokio::test(start_paused = true)]
async fn a_budget_holds_an_instance_beyond_the_hooks_time_until_a_timeout_is_set() {
    let fleet = Fleet::new().with("minSize", 0);
    let mut stage = fleet.running().await;
    let (mark, inside, held) = (stage.mark(), stage.sandbox.inside("tern"), live(&stage).remove(0));
    assert!(inside.add_pod(
        "shop-0",
        held.node.as_ref().unwrap(),
        "ReplicaSet",
        &[("app", "shop")]
    ));
    assert!(inside.set_budget("shop", 1));
    let none = fleet.machines.with("replicas", 0);
    stage.apply([&none]).await;
    stage.pass(minutes(30)).await;
    stage.restart();
    inside.cut_off();
    stage.pass(minutes(65)).await;
    assert_eq!(ids(&live(&stage)), [&held.id]);
    let beats = calls(&stage, mark, HEARTBEAT);
    assert_eq!(beats.iter().filter(|it| it.parameters.to_string().contains(&held.id)).count(), 5);

    stage.sandbox.clear_faults();
    stage.apply([&none.with("template.spec.deletion.nodeDrainTimeoutSeconds", 6000)]).await;
    stage.pass(minutes(3)).await;
    wait(&stage, &fleet.pool, "disruption-budget").await;
    stage.pass(minutes(4)).await;
    assert_eq!(live(&stage), []);
}

#[tokio::test(start_paused = true)]
async fn a_back_off_costs_no_working_node_and_does_not_outlast_a_retained_pool() {
    let fleet = Fleet::new().with("suspendProcesses.processes.azRebalance", true);
    let fleet = fleet.with("refreshPreferences.disable", true);
    let mut stage = fleet.running().await;
    let old = live(&stage);
    converge(&mut stage, [&fleet.bad_config()]).await;
    stage.apply([&fleet.machines.with("replicas", 4)]).await;
    // The new instances stay in the group for a while after they have failed for the second time.
    stage.pass(minutes(30)).await;
    stage.sandbox.inject(Fault::new(Effect::ErrorBefore).operation("SuspendProcesses").times(5));
    fleet.until_wait(&mut stage, "backing-off").await;
    stage.pass(minutes(3)).await;
    assert_eq!(ids(&live(&stage)), ids(&old));
    assert_has(&group(&stage), json!({"sizes": [1, 3, 4], "suspended": ["AZRebalance", "Launch"]}));

    retain(&mut stage, &fleet).await;
    assert_eq!(group(&stage)["suspended"], json!(["AZRebalance"]));
}

#[tokio::test(start_paused = true)]
async fn a_pool_that_is_retained_during_a_bad_roll_keeps_its_old_nodes() {
    let fleet = Fleet::new();
    let mut stage = fleet.running().await;
    let (mark, old) = (stage.mark(), live(&stage));
    stage.apply([&fleet.bad_config()]).await;
    fleet.until_wait(&mut stage, "joining").await;
    retain(&mut stage, &fleet).await;
    stage.pass(minutes(15)).await;
    assert_eq!(ids(&live(&stage)), ids(&old));
    assert_eq!(count(&stage, mark, "DeleteLaunchTemplate"), 0);
    let changes = stage.mutations_since(mark);
    assert!(!changes.iter().any(|it| it.contains("ConfigMap")), "access stays: {changes:?}");
}

/// Deletes the pool's objects, and leaves its group without a hook that nobody would answer.
async fn retain(stage: &mut Stage, fleet: &Fleet) {
    stage.apply([&fleet.pool.annotated("kedge/deletion-policy", "retain")]).await;
    remove(stage, fleet.all()).await;
    assert_eq!(in_cloud(stage, "auto_scaling_groups", "web")["hooks"], json!({}));
}

#[tokio::test(start_paused = true)]
async fn a_pools_labels_and_taints_change_in_place() {
    let mut fleet = Fleet::new();
    let plain = fleet.machines.clone();
    let taint = json!({"key": "gpu", "effect": "NoSchedule", "propagation": "Always"});
    let labels = json!({"node-role.kubernetes.io/web": "", "team": "shop"});
    fleet.machines =
        plain.with("template.spec.taints", [taint]).with("template.metadata.labels", labels);
    let mut stage = fleet.running().await;
    let (mark, inside) = (stage.mark(), stage.sandbox.inside("tern"));
    let marked = || {
        let nodes = inside.nodes().into_iter().map(|it| it.object);
        Vec::from_iter(nodes.map(|it| {
            let is_labelled = it["metadata"]["labels"].get("node-role.kubernetes.io/web").is_some();
            [is_labelled, it["spec"]["taints"].to_string().contains("gpu")]
        }))
    };
    assert_eq!(marked(), [[true; 2]; 2]);
    let warnings = summary(&stage, &fleet.machines).await.warnings;
    assert!(warnings.len() == 1 && warnings[0].contains("labels.team has no"), "{warnings:?}");
    stage.restart();
    stage.pass(minutes(6)).await;
    assert_eq!(stage.noise_since(mark), NONE);

    let changes = converge(&mut stage, [&plain]).await;
    assert_eq!((marked(), changes.len()), (vec![[false; 2]; 2], 2), "{changes:?}");
}

#[tokio::test(start_paused = true)]
async fn a_console_is_quoted_only_without_the_secrets_that_the_node_booted_with() {
    let vault = Manifest::of("v1", "Secret", "vault", json!({"data": {"key": "aHVudGVyMg=="}}));
    let file = json!({"path": "/key", "contentFrom": {"secret": {"name": "vault", "key": "key"}}});
    let (fleet, mut stage) = (Fleet::new(), cluster_up().await);
    // The kubelet prints a label that it may not set.
    let flags = json!({"node-labels": "node-role.kubernetes.io/hunter2=x"});
    let config = fleet.config.with("files", [file]).with("kubeletExtraArgs", flags);
    stage.apply([&vault, &fleet.machines, &fleet.pool, &config]).await;
    stage.pass(minutes(23)).await;
    assert!(stage.sandbox.instances()[0].console.contains("hunter2"));
    let shown = format!("{:?}", stored(&stage, &fleet.pool).await);
    assert!(shown.contains("kubernetes.io/[removed]") && !shown.contains("hunter2"), "{shown}");

    stage.delete([&vault]).await;
    stage.pass(minutes(22)).await;
    let shown = format!("{:?}", stored(&stage, &fleet.pool).await);
    assert!(shown.contains("failed 2 times") && !shown.contains("hunter2"), "{shown}");
}

#[tokio::test(start_paused = true)]
async fn a_spot_pool_on_ipv6_gets_its_access_and_follows_its_control_plane_if_it_may() {
    let network = json!({"vpc": {"availabilityZoneUsageLimit": 2, "ipv6": {}}});
    let eks = Eks::new("tern")
        .with("version", "v1.31.0")
        .with("network", network)
        .with("accessConfig.authenticationMode", "api");
    let mut fleet = Fleet::new().with("subnets", ()).with("awsLaunchTemplate.marketType", "Spot");
    let following = fleet.machines.clone();
    fleet.machines = following.with("template.spec.version", "v1.31.0");
    let mut stage = new_stage();
    converge(&mut stage, eks.all().into_iter().chain(fleet.all())).await;
    let sent = |operation| calls(&stage, Mark::default(), operation)[0].parameters.to_string();
    assert!(sent("CreateAccessEntry").contains("EC2_LINUX"));
    assert!(sent("CreateLaunchTemplate").contains(r#"MarketType":"spot"#));
    let data = String::from_utf8(live(&stage).remove(0).user_data).unwrap();
    assert!(data.contains("--ip-family ipv6"), "{data}");

    let mark = stage.mark();
    stage.apply([&eks.with("version", "v1.35.0").control_plane]).await;
    stage.pass(minutes(2)).await;
    let message = wait(&stage, &eks.control_plane, "upgrade-blocked").await.message;
    assert!(message.contains("MachinePool") && message.contains("1.31"), "{message}");
    assert_eq!(count(&stage, mark, "UpdateClusterVersion"), 0);

    let next = eks.with("version", "v1.32.0").control_plane;
    converge(&mut stage, [&next, &following.with("template.spec.version", "v1.32.0")]).await;
    let instances = stored(&stage, &fleet.pool).await.status()["instances"].to_string();
    assert_eq!((instances.matches("v1.32.").count(), count(&stage, mark, START)), (2, 1));
}

#[tokio::test(start_paused = true)]
async fn a_new_pool_needs_its_profile_from_the_start_and_may_have_a_short_name() {
    let (eks, mut fleet, mut stage) = (Eks::new("tern"), Fleet::new(), new_stage());
    // Too short a name for a launch template.
    fleet.pool = fleet.pool.moved(&fleet.pool.key().namespace, "a");
    fleet.machines =
        fleet.machines.with("template.spec.infrastructureRef", referring_to(&fleet.pool));
    let all = || eks.all().into_iter().chain(fleet.all());
    let objects = all().map(|it| it.object().clone()).collect();
    let needs = kedge_engine::undeclared(objects, &stage.cloud(), &stage.options).await.unwrap();
    assert!(needs.iter().any(|id| id.name == Workers::PROFILE), "{needs:?}");

    stage.apply(all()).await;
    stage.until_ready().await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_join_hook_that_a_lost_store_has_left_is_deleted() {
    let mut stage = Fleet::new().running().await;
    let (eks, larger) =
        (Eks::new("tern"), Fleet::new().with("awsLaunchTemplate.instanceType", "m5.large"));
    stage.sandbox.inject(Fault::new(Effect::ErrorBefore).operation("DeleteLifecycleHook"));
    attempt(&mut stage, larger.all()).await;
    stage.replace_store("main");
    stage.sandbox.clear_faults();
    let changes = converge(&mut stage, eks.all().into_iter().chain(larger.all())).await;
    assert_eq!(changes, ["DeleteLifecycleHook web"]);
}
