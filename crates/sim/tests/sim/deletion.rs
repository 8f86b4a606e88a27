//! Deletion: in order, deliberate, and complete.

use kedge_api::annotations::{DELETION_POLICY, DELETION_PROTECTION};

use crate::support::*;

#[tokio::test(start_paused = true)]
async fn a_role_goes_only_after_its_cluster_has_gone() {
    let (mut stage, tern) = Tern::running().await;
    let role_before = in_cloud(&stage, "roles", "control-plane");
    stage.delete(tern.all()).await;
    while !in_cloud(&stage, "clusters", "tern").is_null() {
        assert_eq!(in_cloud(&stage, "roles", "control-plane"), role_before);
        assert!(stage.calls_since(Mark::default()).len() < 5000, "the cluster does not go");
        stage.pass(minutes(1) / 60).await;
    }
    stage.until_ready().await.unwrap();
    assert_eq!(stage.sandbox.resources(), []);
}

#[tokio::test(start_paused = true)]
async fn a_role_that_a_cluster_still_uses_waits_and_names_it() {
    let (mut stage, tern) = Tern::running().await;
    stage.delete([&tern.cluster_role, &tern.node_role]).await;
    assert_eq!(attempt(&mut stage, []).await, NONE);
    assert!(
        wait(&stage, &tern.cluster_role, "in-use").await.message.contains("Cluster fleet/tern")
    );
}

#[tokio::test(start_paused = true)]
async fn deletion_works_with_a_broken_spec_and_a_missing_reference() {
    let (mut stage, tern) = Tern::running().await;
    let cluster = tern.cluster.with("resourcesVPCConfig", "oops");
    attempt(&mut stage, [&cluster, &tern.nodes.with("clusterRef", reference("missing"))]).await;
    wait(&stage, &cluster, "invalid-spec").await;
    remove(&mut stage, tern.all()).await;
    assert_eq!(stage.sandbox.resources(), []);
}

#[tokio::test(start_paused = true)]
async fn a_protected_cluster_protects_its_parts_and_its_roles() {
    let (mut stage, tern) = Tern::running().await;
    converge(&mut stage, [&tern.cluster.annotated(DELETION_PROTECTION, "true")]).await;
    stage.delete(tern.all()).await;
    assert_eq!(attempt(&mut stage, []).await, NONE);
    wait(&stage, &tern.nodes, "deletion-protected").await;

    let mut cluster = stored(&stage, &tern.cluster).await;
    cluster.metadata.annotations.remove(DELETION_PROTECTION);
    stage.store().update(&cluster).await.unwrap();
    stage.until_ready().await.unwrap();
    assert_eq!(stage.sandbox.resources(), []);
}

#[tokio::test(start_paused = true)]
async fn a_retained_cluster_keeps_its_parts_and_its_roles_in_any_order_of_deletion() {
    for reversed in [false, true] {
        let (mut stage, tern) = Tern::running().await;
        converge(&mut stage, [&tern.cluster.annotated(DELETION_POLICY, "retain")]).await;
        let (mark, mut order) = (stage.mark(), tern.all());
        if reversed {
            order.reverse();
        }
        for manifest in order {
            stage.delete([manifest]).await;
            stage.pass(minutes(1)).await;
        }
        stage.until_ready().await.unwrap();
        assert_eq!(stage.mutations_since(mark), NONE);
    }
}

#[tokio::test(start_paused = true)]
async fn a_crash_at_any_write_leaves_one_of_each_and_then_nothing() {
    let manifests = [policy("read"), role("app").with("policyRefs", [reference("read")])];
    let expected = running(&manifests).await.sandbox.world();
    for edges in 0..40 {
        let mut stage = Stage::new(0);
        stage.crash_after(Some(edges));
        stage.apply(&manifests).await;
        stage.until_ready().await.unwrap();
        assert_eq!(stage.sandbox.world(), expected, "after {edges} edges");
        stage.crash_after(Some(edges / 2));
        remove(&mut stage, &manifests).await;
        assert_eq!(stage.sandbox.resources(), [], "after {edges} edges");
    }
}

#[tokio::test(start_paused = true)]
async fn an_object_deleted_while_its_create_is_unanswered_leaks_nothing() {
    let mut stage = Stage::new(0);
    stage.sandbox.inject(Fault::new(Effect::LoseReply).operation("CreateRole"));
    stage.sandbox.inject(Fault::new(Effect::StaleRead));
    stage.apply([&role("app")]).await;
    stage.pass(minutes(1) / 60).await;
    assert_eq!(stage.sandbox.resources().len(), 1);
    remove(&mut stage, [&role("app")]).await;
    assert_eq!(stage.sandbox.resources(), []);
}

#[tokio::test(start_paused = true)]
async fn a_failed_part_of_a_protected_cluster_is_not_replaced_until_the_user_says_so() {
    let tern = Tern::new();
    let cluster = tern.cluster.annotated("kedge/deletion-protection", "true");
    let mut stage = running([&tern.cluster_role, &tern.node_role, &cluster]).await;
    stage
        .sandbox
        .inject(Fault::new(Effect::CreateFails { code: "NodeCreationFailure".into() }).times(1));
    assert_eq!(attempt(&mut stage, [&tern.nodes]).await, ["CreateNodegroup general"]);
    let freed = tern.nodes.annotated("kedge/deletion-protection", "false");
    let rebuilt = ["DeleteNodegroup general", "CreateNodegroup general"];
    assert_eq!(converge(&mut stage, [&freed]).await, rebuilt);
}

#[tokio::test(start_paused = true)]
async fn a_paused_object_stays_although_it_names_no_resource() {
    let nameless = node_group("general", "missing", "nodes").annotated("kedge/paused", "true");
    let mut stage = Stage::new(0);
    attempt(&mut stage, [&nameless]).await;
    stage.delete([&nameless]).await;
    stage.pass(minutes(5)).await;
    wait(&stage, &nameless, "paused").await;
}
