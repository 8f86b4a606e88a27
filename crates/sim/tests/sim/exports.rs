//! FieldExport.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use jiff::SignedDuration;
use kedge_sim::StoreFaults;
use serde_json::Value;

use crate::support::*;

/// Far less than a resync, or than the next check of a wait that has grown old.
const AT_ONCE: SignedDuration = SignedDuration::from_secs(4);

fn outputs() -> Manifest {
    Manifest::of("v1", "ConfigMap", "outputs", json!({"data": {"theirs": "kept"}}))
}

fn arn() -> Manifest {
    export("arn", &role("app"), "outputs")
}

async fn data(stage: &Stage, target: &Manifest) -> Value {
    stored(stage, target).await.body["data"].clone()
}

#[tokio::test(start_paused = true)]
async fn an_export_adds_one_key_is_silent_at_rest_and_leaves_the_key_behind() {
    let mut stage = running([&arn(), &outputs(), &role("app")]).await;
    let expected = json!({"theirs": "kept", "fleet.arn": role_arn("app")});
    assert_eq!(data(&stage, &outputs()).await, expected);
    assert_eq!(stored(&stage, &outputs()).await.metadata.annotations, [].into());
    assert_eq!(condition(&stage, &arn(), "Ready").await, "True");

    let mark = stage.mark();
    stage.restart();
    stage.pass(minutes(30)).await;
    assert_eq!(stage.noise_since(mark), NONE);
    let orphans =
        kedge_engine::orphans(stage.objects().await, &stage.cloud(), &stage.options).await;
    assert_eq!(orphans, Ok(Vec::new()));

    remove(&mut stage, [&arn(), &role("app")]).await;
    assert_eq!(stage.objects().await.len(), 1);
    assert_eq!(data(&stage, &outputs()).await, expected);
}

#[tokio::test(start_paused = true)]
async fn it_follows_its_source_its_own_spec_and_drift_at_once() {
    let app = role("app").with("maxSessionDuration", 3600);
    let length = arn().with("from.path", ".spec.maxSessionDuration").with("to.key", "length");
    let mut stage = running([&length, &outputs(), &app]).await;
    let tampered = Manifest::of("v1", "ConfigMap", "outputs", json!({"data": {"length": "1"}}));
    let moved = length.with("to.key", "name").with("from.path", ".metadata.name");
    for (edit, expected) in [
        (app.with("maxSessionDuration", 7200), json!({"theirs": "kept", "length": "7200"})),
        (tampered, json!({"length": "7200"})),
        (moved, json!({"length": "7200", "name": "app"})),
    ] {
        stage.apply([&edit]).await;
        stage.pass(AT_ONCE).await;
        assert_eq!(data(&stage, &outputs()).await, expected);
        assert_ready(&stage, &length).await;
    }
}

#[tokio::test(start_paused = true)]
async fn drift_that_no_watch_reports_is_repaired_within_one_resync() {
    let mut stage = running([&arn(), &outputs(), &role("app")]).await;
    stage.set_store_faults(StoreFaults { lost_event: 1.0, ..StoreFaults::default() });
    stage.delete([&outputs()]).await;
    stage.apply([&outputs()]).await;
    stage.pass(stage.options.settings.resync + AT_ONCE).await;
    assert_eq!(data(&stage, &outputs()).await["fleet.arn"], role_arn("app"));
}

#[tokio::test(start_paused = true)]
async fn it_says_what_is_missing_and_goes_on_when_that_comes() {
    let text = arn().with("from.path", ".spec.description");
    let broken =
        role("app").with("policies", [aws_policy("NoSuchPolicy")]).with("description", "a");
    let mut stage = Stage::new(0);
    for (next, code, field, words) in [
        (&text, "reference-missing", "spec.from.resource", "Role fleet/app does not exist"),
        (&broken, "reference-missing", "spec.to.name", "ConfigMap fleet/outputs does not exist"),
        (&outputs(), "dependency-not-ready", "spec.from.resource", "NoSuchPolicy"),
        (&role("app"), "reference-missing", "spec.from.path", "at .spec.description"),
    ] {
        attempt(&mut stage, [next]).await;
        let wait = wait(&stage, &text, code).await;
        assert!(wait.field.as_deref() == Some(field) && wait.message.contains(words), "{wait:?}");
    }
    assert_eq!(data(&stage, &outputs()).await, json!({"theirs": "kept"}));
    converge(&mut stage, [&role("app").with("description", "b")]).await;
    assert_eq!(data(&stage, &outputs()).await["fleet.arn"], "b");
}

#[tokio::test(start_paused = true)]
async fn a_plan_shows_the_export_of_a_value_that_does_not_exist_yet_and_then_nothing() {
    let (mut stage, all) = (Stage::new(0), [arn(), outputs(), role("app")]);
    let route = stage.plan(&all).await;
    let steps = Vec::from_iter(route.steps.iter().map(|step| step.what.as_str()));
    assert_eq!(steps, ["create IAM role app", "set key fleet.arn of ConfigMap fleet/outputs"]);
    assert_eq!((&route.steps[1].changes[0].to, route.waits.len()), (&json!("(known later)"), 0));
    converge(&mut stage, &all).await;
    assert_eq!(stage.plan(&all).await, Default::default());
}

#[tokio::test(start_paused = true)]
async fn a_secrets_data_shows_in_no_plan_status_or_record() {
    let [old, other] = ["old-password", "other-password"].map(|text| STANDARD.encode(text));
    let secret = Manifest::of("v1", "Secret", "outputs", json!({"data": {"a": old, "b": other}}));
    let export = arn().with("to.kind", "secret").with("to.key", "a");
    let mut stage = running([&secret, &role("app")]).await;
    let mut shown = format!("{:?}", stage.plan([&export]).await);
    converge(&mut stage, [&export]).await;
    shown += &format!("{:?}{:?}", stored(&stage, &export).await, stage.trace());

    let new = STANDARD.encode(role_arn("app"));
    assert_eq!(data(&stage, &secret).await, json!({"a": new, "b": other}));
    assert!(shown.contains("data.a"));
    for text in ["password", &old, &other, &new, &role_arn("app")] {
        assert!(!shown.contains(text), "{text} in {shown}");
    }
}

#[tokio::test(start_paused = true)]
async fn another_namespace_needs_the_operators_leave_and_the_operators_own_is_never_written() {
    let [theirs, roles] = [("apps", "outputs"), ("kedge-system", "ack-role-team-map")]
        .map(|(namespace, name)| outputs().moved(namespace, name));
    let across = arn().with("to.namespace", "apps");
    let grab =
        export("grab", &role("app"), "ack-role-team-map").with("to.namespace", "kedge-system");
    let mut stage = Stage::new(0);
    attempt(&mut stage, [&across, &grab, &theirs, &roles, &role("app")]).await;
    assert!(wait(&stage, &across, "invalid-spec").await.fix.contains("--allow-cross-namespace"));
    assert_eq!(data(&stage, &theirs).await, json!({"theirs": "kept"}));

    stage.options.defaults.cross_namespace = true;
    stage.restart();
    stage.pass(minutes(1)).await;
    assert_eq!(data(&stage, &theirs).await["fleet.arn"], role_arn("app"));
    wait(&stage, &grab, "invalid-spec").await;
    assert_eq!(data(&stage, &roles).await, json!({"theirs": "kept"}));
}

#[tokio::test(start_paused = true)]
async fn two_exports_to_one_key_do_not_fight() {
    let mut stage = running([&arn(), &outputs(), &role("app"), &role("other")]).await;
    let rival = export("a-rival", &role("other"), "outputs").with("to.key", "fleet.arn");
    attempt(&mut stage, [&rival]).await;
    wait(&stage, &rival, "claimed-twice").await;
    assert_eq!(data(&stage, &outputs()).await["fleet.arn"], role_arn("app"));
    remove(&mut stage, [&arn()]).await;
    assert_eq!(data(&stage, &outputs()).await["fleet.arn"], role_arn("other"));
}

#[tokio::test(start_paused = true)]
async fn a_paused_export_or_an_immutable_target_is_a_wait() {
    let (frozen, mut stage) = (json!({"data": {}, "immutable": true}), Stage::new(0));
    let frozen = Manifest::of("v1", "ConfigMap", "outputs", frozen);
    attempt(&mut stage, [&arn(), &frozen, &role("app")]).await;
    assert!(wait(&stage, &arn(), "refused").await.message.contains("immutable"));
    attempt(&mut stage, [&arn().annotated("kedge/paused", "true"), &outputs()]).await;
    wait(&stage, &arn(), "paused").await;
    assert_eq!(data(&stage, &outputs()).await, json!({"theirs": "kept"}));
}

#[tokio::test(start_paused = true)]
async fn an_export_of_another_service_is_left_to_its_controller() {
    let bucket = Manifest::ack("s3", "Bucket", "logs", json!({}));
    let (foreign, mut stage) = (export("arn", &bucket, "outputs"), Stage::new(0));
    converge(&mut stage, [&foreign, &outputs()]).await;
    assert_eq!(stage.noise_since(Mark::default()), NONE);

    // One that was ours before an edit still has our finalizer, which must not hold it for ever.
    converge(&mut stage, [&arn(), &role("app")]).await;
    converge(&mut stage, [&foreign]).await;
    remove(&mut stage, [&foreign]).await;
    assert_eq!(stage.get(&foreign.key()).await, None);
}
