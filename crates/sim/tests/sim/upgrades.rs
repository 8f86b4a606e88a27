//! Changes to a running control plane.

use crate::support::*;

const HOP: [&str; 2] = ["UpdateClusterVersion tern", "UpdateNodegroupVersion general"];

#[tokio::test(start_paused = true)]
async fn a_version_several_minors_ahead_is_reached_hop_by_hop_as_planned() {
    let (mut stage, tern) = Tern::running().await;
    let (cluster, mark) = (tern.cluster.with("version", "1.34"), stage.mark());
    let plan = stage.plan([&cluster]).await;
    assert_eq!(stage.noise_since(mark), NONE);
    let planned: Vec<_> = plan.steps.iter().map(|step| step.changes[0].to.clone()).collect();
    assert_eq!(planned, ["1.32", "1.32", "1.33", "1.33", "1.34", "1.34"]);

    assert_eq!(converge(&mut stage, [&cluster]).await, HOP.repeat(3));
    assert_eq!(in_cloud(&stage, "nodegroups", "tern/general")["version"], "1.34");
}

#[tokio::test(start_paused = true)]
async fn a_node_group_that_is_to_follow_its_cluster_is_not_ready_meanwhile() {
    let (mut stage, tern) = Tern::running().await;
    stage.apply([&tern.cluster.with("version", "1.32")]).await;
    stage.pass(minutes(2)).await;
    wait(&stage, &tern.nodes, "cluster-upgrading").await;
}

#[tokio::test(start_paused = true)]
async fn an_upgrade_resumes_after_restarts_and_the_loss_of_the_store() {
    let (mut stage, mut tern) = Tern::running().await;
    let mark = stage.mark();
    tern.cluster = tern.cluster.with("version", "1.33");
    for _ in 0..12 {
        stage.replace_store("main");
        stage.apply(tern.all()).await;
        stage.pass(minutes(2)).await;
        stage.restart();
        stage.pass(minutes(1)).await;
    }
    stage.until_ready().await.unwrap();
    assert_eq!(stage.mutations_since(mark), HOP.repeat(2));
}

#[tokio::test(start_paused = true)]
async fn a_cluster_and_a_node_group_that_wait_on_each_other_go_on_after_a_restart() {
    let (mut stage, tern) = Tern::running().await;
    let (cluster, nodes) =
        (tern.cluster.with("version", "1.33"), tern.nodes.with("version", "1.33"));
    stage.apply([&cluster, &nodes]).await;
    let (mark, began) = (stage.mark(), stage.now());
    while stage.mutations_since(mark).len() < HOP.len() {
        assert!(stage.now() < began + minutes(60), "the first hop never ends");
        stage.pass(minutes(1)).await;
    }
    stage.restart();
    stage.until_ready().await.unwrap();
    assert_eq!(stage.mutations_since(mark), HOP.repeat(2));
}

#[tokio::test(start_paused = true)]
async fn logging_access_and_version_in_one_edit_are_three_updates_in_turn() {
    let tern = Tern::new();
    let mut stage = running([&tern.cluster_role, &tern.cluster]).await;
    let mark = stage.mark();
    let edited = (tern.cluster.with("version", "1.32"))
        .with("logging.clusterLogging", json!([{"enabled": true, "types": ["audit"]}]))
        .with("resourcesVPCConfig.endpointPrivateAccess", true);
    let mut changes = converge(&mut stage, [&edited]).await;
    changes.sort();
    assert_eq!(changes, ["UpdateClusterConfig tern", "UpdateClusterConfig tern", HOP[0]]);

    let followed = calls(&stage, mark, "DescribeUpdate").into_iter();
    let mut followed: Vec<_> = followed.map(|call| call.parameters["updateId"].clone()).collect();
    followed.dedup();
    assert_eq!(followed.len(), 3, "{followed:?}");
}

#[tokio::test(start_paused = true)]
async fn a_node_group_pinned_behind_holds_the_next_hop_and_is_named() {
    let (mut stage, tern) = Tern::running().await;
    let (cluster, nodes) =
        (tern.cluster.with("version", "1.33"), tern.nodes.with("version", "1.31"));
    assert_eq!(attempt(&mut stage, [&cluster, &nodes]).await, [HOP[0]]);
    assert!(wait(&stage, &cluster, "node-group-behind").await.message.contains("general"));
    assert_eq!(
        converge(&mut stage, [&nodes.with("version", "1.33")]).await,
        [HOP[1], HOP[0], HOP[1]]
    );
}

#[tokio::test(start_paused = true)]
async fn no_hop_is_taken_towards_a_version_that_eks_does_not_offer() {
    let (mut stage, tern) = Tern::running().await;
    assert_eq!(attempt(&mut stage, [&tern.cluster.with("version", "1.99")]).await, NONE);
    assert_eq!(wait(&stage, &tern.cluster, "invalid-spec").await.fix, "ask for 1.36 or earlier");
}

#[tokio::test(start_paused = true)]
async fn a_downgrade_is_a_wait() {
    let (mut stage, tern) = Tern::running().await;
    assert_eq!(attempt(&mut stage, [&tern.cluster.with("version", "1.30")]).await, NONE);
    wait(&stage, &tern.cluster, "version-downgrade").await;
}

#[tokio::test(start_paused = true)]
async fn one_commit_upgrades_only_so_many_clusters_at_once() {
    let clusters: Vec<_> = (0..5).map(|number| cluster(&format!("c{number}"), "shared")).collect();
    let mut stage = running(clusters.iter().chain([&cluster_role("shared")])).await;
    let (mark, edited) =
        (stage.mark(), Vec::from_iter(clusters.iter().map(|it| it.with("version", "1.32"))));
    stage.apply(&edited).await;
    stage.pass(minutes(5)).await;
    assert_eq!(stage.mutations_since(mark).len(), 3);
    stage.until_ready().await.unwrap();
    assert_eq!(stage.mutations_since(mark).len(), 5);
}
