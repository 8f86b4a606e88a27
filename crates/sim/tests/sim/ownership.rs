//! What is ours to change, and when we hold back.

use kedge_api::annotations::{ADOPT, PAUSED};
use kedge_api::summary::State;

use crate::support::*;

fn with_foreign_role() -> Stage {
    let stage = Stage::new(0);
    assert!(stage.outsider().create_role("app", &trusting(&["ssm"]), &["AdministratorAccess"]));
    stage
}

#[tokio::test(start_paused = true)]
async fn a_resource_that_is_not_ours_is_neither_changed_nor_deleted() {
    let mut stage = with_foreign_role();
    assert_eq!(attempt(&mut stage, [&role("app")]).await, NONE);
    wait(&stage, &role("app"), "not-ours").await;
    assert_eq!(remove(&mut stage, [&role("app")]).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn adoption_tags_first_and_then_converges() {
    let mut stage = with_foreign_role();
    let changes = converge(&mut stage, [&role("app").annotated(ADOPT, "true")]).await;
    assert_eq!(changes, ["TagRole app", "UpdateAssumeRolePolicy app", "DetachRolePolicy app"]);
}

#[tokio::test(start_paused = true)]
async fn acks_adoption_fills_the_spec_once_and_changes_nothing_else() {
    let mut stage = with_foreign_role();
    let empty = Manifest::ack("iam", "Role", "app", json!({}))
        .annotated("services.k8s.aws/adoption-policy", "adopt")
        .annotated("services.k8s.aws/adoption-fields", r#"{"name": "app"}"#);
    assert_eq!(converge(&mut stage, [&empty]).await, ["TagRole app"]);
    assert_eq!(
        stored(&stage, &empty).await.spec()["policies"],
        json!([aws_policy("AdministratorAccess")])
    );
}

#[tokio::test(start_paused = true)]
async fn a_read_only_object_reports_and_never_writes() {
    let mut stage = with_foreign_role();
    let read_only = role("app").annotated("services.k8s.aws/read-only", "true");
    assert_eq!(converge(&mut stage, [&read_only]).await, NONE);
    assert_eq!(
        stored(&stage, &read_only).await.status()["ackResourceMetadata"]["arn"],
        role_arn("app")
    );
    assert_eq!(remove(&mut stage, [&read_only]).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn another_instance_changes_and_deletes_nothing() {
    let (mut stage, tern) = Tern::running().await;
    stage.replace_store("laptop");
    let edited = tern.all().map(|it| it.annotated(ADOPT, "true").with("tags", ()));
    assert_eq!(attempt(&mut stage, edited.iter().chain([&addon("vpc-cni", "tern")])).await, NONE);
    assert!(wait(&stage, &tern.cluster, "other-instance").await.fix.contains("--instance main"));
    assert_eq!(remove(&mut stage, edited.iter().chain([&addon("vpc-cni", "tern")])).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn two_objects_for_one_resource_do_not_fight() {
    let (first, second) =
        (role("app"), role("app").moved("other", "app").with("description", "Mine"));
    let mut stage = running([&first]).await;
    assert_eq!(attempt(&mut stage, [&second.annotated(ADOPT, "true")]).await, NONE);
    wait(&stage, &second, "claimed-twice").await;
    assert_eq!(remove(&mut stage, [&second]).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn a_paused_cluster_pauses_its_parts_until_it_is_resumed() {
    let (mut stage, tern) = Tern::running().await;
    let (cluster, nodes) = (tern.cluster.with("version", "1.32"), tern.nodes.with("labels.a", "b"));
    assert_eq!(attempt(&mut stage, [&cluster.annotated(PAUSED, "true"), &nodes]).await, NONE);
    assert_eq!(summary(&stage, &nodes).await.state, State::Paused);
    assert_eq!(converge(&mut stage, [&cluster]).await.len(), 3);
}

#[tokio::test(start_paused = true)]
async fn an_engine_that_only_observes_says_what_it_would_do() {
    let mut stage = running([&role("edited"), &role("deleted")]).await;
    stage.options.settings.observe_only = true;
    stage.restart();
    stage.delete([&role("deleted")]).await;
    assert_eq!(
        attempt(&mut stage, [&role("edited").with("description", "New"), &role("new")]).await,
        NONE
    );
    for (name, verb) in [("edited", "update"), ("deleted", "delete"), ("new", "create")] {
        let message = wait(&stage, &role(name), "observe-only").await.message;
        assert_eq!(message, format!("would {verb} IAM role {name}"));
    }
    assert_eq!(stored(&stage, &role("new")).await.metadata.finalizers, NONE);
}

#[tokio::test(start_paused = true)]
async fn a_tagged_resource_without_an_object_is_reported_and_left_alone() {
    let (mut stage, tern) = Tern::running().await;
    assert!(stage.outsider().create_role("foreign", &trusting(&["ssm"]), &[]));
    stage.replace_store("main");
    assert_eq!(converge(&mut stage, [&tern.cluster, &tern.cluster_role]).await, NONE);
    let orphans =
        kedge_engine::orphans(stage.objects().await, &stage.cloud(), &stage.options).await;
    let names: Vec<_> = orphans.unwrap().iter().map(|(id, _)| id.to_string()).collect();
    assert_eq!(names, ["node group tern/general", "IAM role nodes"]);
}
