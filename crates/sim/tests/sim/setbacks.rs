//! Faults that last, and what the user is told of them.

use kedge_sim::StoreFaults;

use crate::support::*;

#[tokio::test(start_paused = true)]
async fn nothing_is_made_while_the_record_cannot_be_stored() {
    let mut stage = Stage::new(0);
    stage.set_store_faults(StoreFaults { refusing: true, ..StoreFaults::default() });
    assert_eq!(attempt(&mut stage, [&role("app")]).await, NONE);
    assert!(
        wait(&stage, &role("app"), "store-refused").await.message.contains("a policy forbids it")
    );
    assert!(stage.noise_since(Mark::default()).len() < 30);

    stage.set_store_faults(StoreFaults::default());
    stage.pass(minutes(6)).await;
    assert_ready(&stage, &role("app")).await;
}

#[tokio::test(start_paused = true)]
async fn nothing_is_made_or_let_go_while_the_cloud_cannot_be_read() {
    let mut stage = running([&role("old")]).await;
    stage.sandbox.inject(Fault::new(Effect::ErrorBefore).operation("GetRole"));
    stage.delete([&role("old")]).await;
    assert_eq!(attempt(&mut stage, [&role("new")]).await, NONE);
    for name in ["old", "new"] {
        wait(&stage, &role(name), "cloud-unavailable").await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_lost_reply_is_followed_by_no_second_create() {
    let tern = Tern::new();
    let mut stage = running([&tern.cluster_role, &tern.node_role]).await;
    stage.sandbox.inject(Fault::new(Effect::LoseReply).mutating_only());
    let changes = converge(&mut stage, tern.all()).await;
    assert_eq!(changes, ["CreateCluster tern: lost", "CreateNodegroup general: lost"]);
}

#[tokio::test(start_paused = true)]
async fn a_create_that_went_unanswered_is_repeated_with_the_same_token() {
    let tern = Tern::new();
    let mut stage = running([&tern.cluster_role]).await;
    stage.sandbox.inject(Fault::new(Effect::LoseRequest).operation("CreateCluster").times(1));
    stage.apply([&tern.cluster]).await;
    stage.pass(minutes(1) / 12).await;
    stage.restart();
    stage.until_ready().await.unwrap();
    let creates = calls(&stage, Mark::default(), "CreateCluster");
    let [first, second] = &creates[..] else { panic!("{creates:?}") };
    assert!(first.parameters["clientRequestToken"].is_string());
    assert_eq!(first.parameters, second.parameters);
}

#[tokio::test(start_paused = true)]
async fn a_hanging_call_and_a_broken_object_hold_up_nobody_else() {
    let mut stage = Stage::new(0);
    stage.sandbox.inject(Fault::new(Effect::Hang).resource("hangs"));
    stage.apply([&role("broken").with("policies", 7), &role("hangs"), &role("fine")]).await;
    stage.pass(minutes(1) / 6).await;
    assert_ready(&stage, &role("fine")).await;
}

#[tokio::test(start_paused = true)]
async fn a_change_that_never_shows_is_reported_and_not_repeated_at_speed() {
    let edited = role("app").with("description", "Wanted");
    let mut stage = running([&role("app")]).await;
    let mark = stage.mark();
    stage.apply([&edited]).await;
    // Something undoes the change before it can be read back.
    for _ in 0..5 * 60 * 200 {
        let seen = stage.sandbox.last_seq();
        stage.pass(jiff::SignedDuration::from_millis(5)).await;
        if stage.sandbox.calls_after(seen).iter().any(|call| call.mutating) {
            assert!(
                stage.outsider().iam("UpdateRole", &[("RoleName", "app"), ("Description", "No")])
            );
        }
    }
    assert_eq!(stage.mutations_since(mark), ["UpdateRole app"; 3]);
    let wait = wait(&stage, &edited, "difference-remains").await;
    assert_eq!(wait.field.as_deref(), Some("spec.description"));
}

#[tokio::test(start_paused = true)]
async fn an_unknown_account_is_explained_and_then_found() {
    let mut stage = Stage::new(0);
    stage.sandbox.inject(Fault::new(Effect::LoseRequest).service("sts"));
    assert_eq!(attempt(&mut stage, [&role("app")]).await, NONE);
    assert!(
        wait(&stage, &role("app"), "cloud-unavailable")
            .await
            .message
            .starts_with("cannot reach AWS")
    );
    stage.sandbox.clear_faults();
    stage.pass(minutes(6)).await;
    assert_ready(&stage, &role("app")).await;
}

#[tokio::test(start_paused = true)]
async fn an_engine_whose_fence_closes_between_two_calls_does_not_make_the_second() {
    let role = role("busy");
    let mut stage = running([&role]).await;
    let (sandbox, mark, seen) = (stage.sandbox.clone(), stage.mark(), stage.sandbox.last_seq());
    let is_open = move || sandbox.calls_after(seen).iter().all(|call| !call.mutating);
    stage.options.fence = kedge_engine::Fence::new(is_open);
    stage.restart();
    let edited = role.with("policies", ["ReadOnlyAccess", "AdministratorAccess"].map(aws_policy));
    assert_eq!(attempt(&mut stage, [&edited]).await, ["AttachRolePolicy busy"]);

    stage.options.fence = kedge_engine::Fence::default();
    stage.restart();
    stage.until_ready().await.unwrap();
    assert_eq!(stage.mutations_since(mark), ["AttachRolePolicy busy"; 2]);
}
