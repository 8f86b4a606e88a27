//! Roles and policies.

use crate::support::*;

fn tagged(role: &Manifest, keys: &[&str]) -> Manifest {
    role.with("tags", Vec::from_iter(keys.iter().map(|key| json!({"key": key, "value": "x"}))))
}

#[tokio::test(start_paused = true)]
async fn a_foreign_tag_stays_and_does_not_hold_up_the_trust_policy() {
    let mut stage = running([&role("app")]).await;
    assert!(stage.outsider().tag_role("app", "audit", "yes"));
    stage.sandbox.inject(Fault::new(Effect::AccessDenied).operation("UntagRole"));
    let edited = role("app").with("assumeRolePolicyDocument", trusting(&["ec2"]));
    assert_eq!(converge(&mut stage, [&edited]).await, ["UpdateAssumeRolePolicy app"]);
    assert_eq!(in_cloud(&stage, "roles", "app")["tags"]["audit"], "yes");
}

#[tokio::test(start_paused = true)]
async fn a_denied_step_does_not_hold_up_the_others() {
    let mut stage = running([&tagged(&role("app"), &["old"])]).await;
    stage.sandbox.inject(Fault::new(Effect::AccessDenied).operation("UpdateAssumeRolePolicy"));
    let edited = role("app").with("assumeRolePolicyDocument", trusting(&["ec2"]));
    assert!(attempt(&mut stage, [&edited]).await.contains(&"UntagRole app".into()));
    assert!(
        wait(&stage, &edited, "access-denied").await.fix.contains("iam:UpdateAssumeRolePolicy")
    );
}

#[tokio::test(start_paused = true)]
async fn without_a_record_a_dropped_tag_stays_with_a_warning() {
    let mut stage = running([&tagged(&role("app"), &["kept", "dropped"])]).await;
    stage.replace_store("main");
    let edited = tagged(&role("app"), &["kept"]);
    assert_eq!(converge(&mut stage, [&edited]).await, NONE);
    assert!(summary(&stage, &edited).await.warnings[0].contains("dropped"));
}

#[tokio::test(start_paused = true)]
async fn drift_is_repaired_within_one_resync() {
    let mut stage = running([&node_role("nodes")]).await;
    let before = stage.sandbox.world();
    let on_role = |action, name, value: &str| {
        stage.outsider().iam(action, &[("RoleName", "nodes"), (name, value)])
    };
    assert!(on_role("DetachRolePolicy", "PolicyArn", &aws_policy("AmazonEKSWorkerNodePolicy")));
    assert!(on_role("AttachRolePolicy", "PolicyArn", &aws_policy("AdministratorAccess")));
    assert!(on_role("UpdateAssumeRolePolicy", "PolicyDocument", &trusting(&["ssm"])));
    assert!(on_role("UntagRole", "TagKeys.member.1", "kedge/owner"));
    stage.pass(minutes(11)).await;
    assert_eq!(stage.sandbox.world(), before);
}

#[tokio::test(start_paused = true)]
async fn a_policy_can_be_edited_more_often_than_iam_keeps_versions() {
    let mut stage = Stage::new(0);
    for number in 0..8 {
        let action = format!("s3:Get{number}");
        converge(&mut stage, [&policy("read").with("policyDocument", allowing(&[&action]))]).await;
        assert!(in_cloud(&stage, "policies", "read").to_string().contains(&action));
    }
    remove(&mut stage, [&policy("read")]).await;
    assert_eq!(stage.sandbox.resources(), []);
}

#[tokio::test(start_paused = true)]
async fn an_immutable_field_is_a_wait_and_the_rest_of_the_edit_goes_through() {
    let mut stage = running([&role("app")]).await;
    let edited = role("app").with("path", "/other/").with("description", "New");
    assert_eq!(attempt(&mut stage, [&edited]).await, ["UpdateRole app"]);
    assert_eq!(wait(&stage, &edited, "immutable-field").await.field.as_deref(), Some("spec.path"));

    assert_eq!(attempt(&mut stage, [&role("app").with("name", "renamed")]).await, NONE);
    wait(&stage, &edited, "immutable-field").await;
}

#[tokio::test(start_paused = true)]
async fn a_namespace_of_another_account_waits_for_the_role_map() {
    const OTHER: &str = "444455556666";
    let namespace = Manifest::of("v1", "Namespace", NAMESPACE, json!({}));
    let namespace = namespace.annotated("services.k8s.aws/owner-account-id", OTHER);
    let mut stage = Stage::new(0);
    assert_eq!(attempt(&mut stage, [&namespace, &role("app")]).await, NONE);
    wait(&stage, &role("app"), "no-credentials").await;

    let deployer = format!("arn:aws:iam::{OTHER}:role/deployer");
    stage.sandbox.assume_role_exists(&deployer).unwrap();
    let map = Manifest::of("v1", "ConfigMap", "", json!({"data": {OTHER: deployer}}));
    converge(&mut stage, [&map.moved("ack-system", "ack-role-account-map")]).await;
    let arns: Vec<_> = stage.sandbox.resources().into_iter().map(|it| it.arn).collect();
    assert_eq!(arns, [format!("arn:aws:iam::{OTHER}:role/app")]);

    // Nor does losing the annotation move the role, or make a second one.
    assert_eq!(
        attempt(&mut stage, [&Manifest::of("v1", "Namespace", NAMESPACE, json!({}))]).await,
        NONE
    );
    wait(&stage, &role("app"), "account-changed").await;
}

#[tokio::test(start_paused = true)]
async fn many_roles_are_checked_for_drift_in_a_few_calls() {
    let roles: Vec<_> = (0..40).map(|number| role(&format!("app-{number}"))).collect();
    let mut stage = running(&roles).await;
    let mark = stage.mark();
    stage.pass(minutes(10)).await;
    let mut operations: Vec<_> =
        stage.calls_since(mark).into_iter().map(|it| it.operation).collect();
    operations.sort();
    assert_eq!(operations, ["GetAccountAuthorizationDetails", "GetCallerIdentity", "ListRoles"]);
}
