//! Edits in which one field has a bearing on another, or on another object.

use kedge_api::ack::annotations::{ADOPT, ADOPTION_FIELDS, ADOPTION_POLICY, IGNORE_FIELD_DRIFT};

use crate::support::*;

fn holding(policy: &str) -> Manifest {
    role("app").with("policyRefs", [reference(policy)])
}

fn adopting(manifest: &Manifest, fields: &serde_json::Value) -> Manifest {
    manifest.annotated(ADOPTION_POLICY, ADOPT).annotated(ADOPTION_FIELDS, &fields.to_string())
}

#[tokio::test(start_paused = true)]
async fn a_new_description_is_sent_with_the_session_length_that_iam_would_reset() {
    let long = role("app").with("maxSessionDuration", 7200);
    let mut stage = running([&long]).await;
    converge(&mut stage, [&long.with("description", "New")]).await;
    let sent = &calls(&stage, Mark::default(), "UpdateRole")[0].parameters;
    assert_eq!(sent["MaxSessionDuration"], "7200");
}

#[tokio::test(start_paused = true)]
async fn a_read_that_lags_does_not_bring_back_a_dropped_session_length() {
    let long = role("app").with("maxSessionDuration", 7200).with("description", "Old");
    let new = role("app").with("description", "New");
    let mut stage = running([&long]).await;
    stage.pass(minutes(1)).await;
    stage.sandbox.inject(Fault::new(Effect::StaleRead).operation("GetRole").times(3));
    assert_eq!(converge(&mut stage, [&new]).await, ["UpdateRole app"]);
    assert_eq!(in_cloud(&stage, "roles", "app")["maxSessionDuration"], 3600);
}

#[tokio::test(start_paused = true)]
async fn a_policy_stays_attached_until_its_new_successor_is() {
    let mut stage = running([&policy("old"), &holding("old")]).await;
    let mut changes = converge(&mut stage, [&policy("new"), &holding("new")]).await;
    changes.retain(|change| change.ends_with("RolePolicy app"));
    assert_eq!(changes, ["AttachRolePolicy app", "DetachRolePolicy app"]);
}

#[tokio::test(start_paused = true)]
async fn a_reference_does_not_follow_an_edit_of_a_name_that_cannot_change() {
    let mut stage = running([&policy("read"), &holding("read")]).await;
    assert_eq!(attempt(&mut stage, [&policy("read").with("name", "renamed")]).await, NONE);
    assert!(wait(&stage, &holding("read"), "reference-missing").await.message.contains("renamed"));
    assert_eq!(converge(&mut stage, [&policy("read")]).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn policies_that_others_manage_are_still_given_to_a_new_role() {
    let role = cluster_role("app").annotated(IGNORE_FIELD_DRIFT, "spec.policies");
    let (mut stage, arn) = (running([&role]).await, aws_policy("AmazonEKSClusterPolicy"));
    assert_eq!(in_cloud(&stage, "roles", "app")["attachedPolicies"], json!([arn]));
    assert!(stage.outsider().iam("DetachRolePolicy", &[("RoleName", "app"), ("PolicyArn", &arn)]));
    assert_eq!(attempt(&mut stage, []).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn a_spec_must_agree_with_what_it_adopts() {
    let mut stage = running([&policy("read"), &role("app")]).await;
    stage.replace_store("main");
    let arn = json!({"arn": format!("arn:aws:iam::{ACCOUNT}:policy/read")});
    for (manifest, field) in [
        (adopting(&policy("other"), &arn), "spec.name"),
        (adopting(&policy("read").with("path", "/other/"), &arn), "spec.path"),
        (adopting(&role("other"), &json!({"name": "app"})), "spec.name"),
    ] {
        assert_eq!(attempt(&mut stage, [&manifest]).await, NONE);
        assert_eq!(wait(&stage, &manifest, "invalid-spec").await.field.as_deref(), Some(field));
    }
}

#[tokio::test(start_paused = true)]
async fn adoption_fills_a_field_that_is_there_only_for_the_schema() {
    let (mut stage, _) = Tern::running().await;
    stage.replace_store("main");
    let bare =
        Manifest::ack("eks", "Cluster", "tern", json!({"name": "", "resourcesVPCConfig": {}}));
    converge(&mut stage, [&adopting(&bare, &json!({"name": "tern"}))]).await;
    let filled = stored(&stage, &bare).await;
    assert_eq!(filled.spec()["name"], "tern");
    assert_eq!(filled.spec()["resourcesVPCConfig"]["subnetIDs"], json!(SUBNETS));
}

#[tokio::test(start_paused = true)]
async fn without_a_record_a_switch_that_eks_does_not_report_gets_a_warning() {
    let Tern { cluster, cluster_role, .. } = Tern::new();
    let cluster = cluster.with("bootstrapSelfManagedAddons", false);
    let mut stage = running([&cluster, &cluster_role]).await;
    stage.replace_store("main");
    assert_eq!(converge(&mut stage, [&cluster, &cluster_role]).await, NONE);
    assert!(summary(&stage, &cluster).await.warnings[0].contains("bootstrapSelfManagedAddons"));
}

#[tokio::test(start_paused = true)]
async fn a_log_that_is_dropped_while_eks_turns_it_on_is_turned_off_again() {
    for effect in [None, Some(Effect::LoseReply)] {
        let tern = Tern::new();
        let mut stage = running([&tern.cluster_role, &tern.cluster]).await;
        let (before, mark) = (in_cloud(&stage, "clusters", "tern"), stage.mark());
        let fault = effect.map(|it| Fault::new(it).operation("UpdateClusterConfig").times(1));
        fault.into_iter().for_each(|it| stage.sandbox.inject(it));
        let audit = [json!({"enabled": true, "types": ["audit"]})];
        stage.apply([&tern.cluster.with("logging.clusterLogging", audit)]).await;
        stage.pass(minutes(1) / 2).await;
        assert!(!calls(&stage, mark, "UpdateClusterConfig").is_empty());
        converge(&mut stage, [&tern.cluster]).await;
        assert_eq!(in_cloud(&stage, "clusters", "tern"), before);
    }
}

#[tokio::test(start_paused = true)]
async fn two_records_that_show_the_same_lock_after_a_crash_do_not_wait_for_each_other() {
    let (mut stage, tern) = Tern::running().await;
    let cluster = tern.cluster.with("resourcesVPCConfig.endpointPrivateAccess", true);
    let nodes = tern.nodes.with("labels.team", "red");
    stage.sandbox.inject(Fault { mutating_only: true, ..Fault::new(Effect::LoseRequest) });
    attempt(&mut stage, [&cluster]).await;
    let in_doubt = stored(&stage, &cluster).await.metadata.annotations;
    attempt(&mut stage, [&tern.cluster, &nodes]).await;

    // As if the cluster's step had been taken back, after a write of its record that seemed to fail.
    stage.stop();
    stage.apply([&cluster]).await;
    let mut outdated = stored(&stage, &cluster).await;
    outdated.metadata.annotations = in_doubt;
    stage.store().update(&outdated).await.unwrap();
    stage.sandbox.clear_faults();
    stage.restart();

    let mut changes = converge(&mut stage, []).await;
    changes.sort();
    changes.dedup();
    assert_eq!(changes, ["UpdateClusterConfig tern", "UpdateNodegroupConfig general"]);
}
