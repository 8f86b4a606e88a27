//! Users, groups, instance profiles, OIDC providers and service-linked roles.

use kedge_api::ack::annotations::{IGNORE_FIELD_DRIFT, READ_ONLY};
use kedge_api::summary::Actor;

use crate::iam_proof::AUTO_SCALING;
use crate::support::*;

fn one_of_each() -> [Manifest; 5] {
    let admin = [aws_policy("AdministratorAccess")];
    [
        user("ada").with("policies", &admin),
        group("admins").with("policies", &admin),
        instance_profile("bastion"),
        oidc_provider("issuer"),
        linked_role("autoscaling"),
    ]
}

fn trusting_the_issuer() -> String {
    let principal = json!({"Federated": oidc_provider_arn("issuer")});
    let action = "sts:AssumeRoleWithWebIdentity";
    json!({"Statement": {"Effect": "Allow", "Action": action, "Principal": principal}}).to_string()
}

#[track_caller]
fn assert_before(changes: &[String], first: &str, second: &str) {
    let at = |change| changes.iter().position(|it| it == change);
    assert!(at(first).is_some() && at(first) < at(second), "{changes:?}");
}

#[tokio::test(start_paused = true)]
async fn a_service_that_keeps_its_role_is_a_wait_that_names_the_reason() {
    let linked = linked_role("eks");
    let (role, tern) = (cluster_role("control-plane"), cluster("tern", "control-plane"));
    let mut stage = running([&linked, &role, &tern]).await;
    stage.delete([&linked]).await;
    stage.pass(minutes(2)).await;
    assert!(wait(&stage, &linked, "in-use").await.message.contains("cluster/tern"));

    let changes = remove(&mut stage, [&role, &tern]).await;
    let deletions = changes.iter().filter(|it| it.starts_with("DeleteServiceLinkedRole"));
    assert_eq!(deletions.count(), 1, "it waits for the cluster: {changes:?}");
    assert_eq!(stage.sandbox.resources(), []);
}

#[tokio::test(start_paused = true)]
async fn credentials_and_memberships_hold_up_a_deletion_and_keep_their_permissions() {
    let [ada, admins, ..] = one_of_each();
    let mut stage = running([&ada, &admins]).await;
    let (outsider, names) = (stage.outsider(), [("UserName", "ada"), ("GroupName", "admins")]);
    assert!(outsider.iam("CreateLoginProfile", &[names[0], ("Password", "placeholder")]));
    assert!(outsider.iam("AddUserToGroup", &names));
    stage.delete([&ada, &admins]).await;
    assert_eq!(attempt(&mut stage, []).await, NONE);
    assert_eq!(
        wait(&stage, &ada, "in-use").await.message,
        "IAM user ada still has a console password, a membership in the group admins"
    );
    assert!(wait(&stage, &admins, "in-use").await.message.ends_with("members: ada"));

    assert!(
        outsider.iam("DeleteLoginProfile", &names) && outsider.iam("RemoveUserFromGroup", &names)
    );
    stage.until_ready().await.unwrap();
    assert_eq!(stage.sandbox.resources(), []);
}

#[tokio::test(start_paused = true)]
async fn a_user_whose_keys_cannot_be_read_is_left_whole() {
    let [ada, ..] = one_of_each();
    let mut stage = running([&ada]).await;
    assert!(stage.outsider().iam("CreateAccessKey", &[("UserName", "ada")]));
    stage.sandbox.inject(Fault::new(Effect::AccessDenied).operation("ListAccessKeys"));
    stage.delete([&ada]).await;
    assert_eq!(attempt(&mut stage, []).await, NONE);
    wait(&stage, &ada, "access-denied").await;
    stage.sandbox.clear_faults();
    assert_eq!(attempt(&mut stage, []).await, NONE);
    assert!(wait(&stage, &ada, "in-use").await.message.contains("the access key AKIA"));
}

#[tokio::test(start_paused = true)]
async fn deletion_goes_in_reverse_order_and_the_plan_says_so() {
    let all = [
        role("app").with("assumeRolePolicyDocument", trusting_the_issuer()),
        instance_profile("bastion").with("role", "app"),
        oidc_provider("issuer"),
        policy("read"),
        user("ada").with("permissionsBoundaryRef", reference("read")),
        group("admins").with("policyRefs", [reference("read")]),
        linked_role("autoscaling"),
    ];
    let mut stage = Stage::new(0);
    let route = stage.plan(&all).await;
    assert_eq!((route.steps.len(), route.waits), (10, vec![]));
    assert_eq!(converge(&mut stage, &all).await.len(), 10);

    stage.stop();
    stage.delete(&all).await;
    let route = stage.plan([]).await;
    assert_eq!((route.steps.len(), route.waits), (all.len(), vec![]));
    stage.restart();
    let changes = remove(&mut stage, []).await;
    assert_before(&changes, "DeleteInstanceProfile bastion", "DeleteRole app");
    assert_before(&changes, "DeleteRole app", "DeleteOpenIDConnectProvider issuer.example.com");
    assert_before(&changes, "DeleteUser ada", "DeletePolicy read");
    assert_before(&changes, "DeleteGroup admins", "DeletePolicy read");
    assert!(changes.iter().all(|change| !change.contains(':')), "{changes:?}");
    assert_eq!(stage.sandbox.resources(), []);
}

#[tokio::test(start_paused = true)]
async fn a_retained_profile_or_user_keeps_what_it_uses() {
    let all = [
        instance_profile("bastion").with("role", "app").annotated(RETAIN.0, RETAIN.1),
        user("ada").with("policyRefs", [reference("read")]).annotated(RETAIN.0, RETAIN.1),
        role("app"),
        policy("read"),
    ];
    let mut stage = running(&all).await;
    assert_eq!(remove(&mut stage, &all).await, NONE);
    assert_eq!(converge(&mut stage, &all).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn a_role_in_somebody_elses_profile_keeps_its_policies() {
    let nodes = node_role("nodes");
    let mut stage = running([&nodes]).await;
    let names = [("InstanceProfileName", "eks-theirs"), ("RoleName", "nodes")];
    assert!(stage.outsider().iam("CreateInstanceProfile", &names));
    assert!(stage.outsider().iam("AddRoleToInstanceProfile", &names));
    stage.delete([&nodes]).await;
    assert_eq!(attempt(&mut stage, []).await, NONE);
    let wait = wait(&stage, &nodes, "in-use").await;
    assert!(wait.actor == Actor::User && wait.message.ends_with("instance profile eks-theirs"));
}

#[tokio::test(start_paused = true)]
async fn a_provider_stays_while_somebody_elses_role_trusts_it() {
    let issuer = oidc_provider("issuer");
    let mut stage = running([&issuer]).await;
    assert!(stage.outsider().create_role("theirs", &trusting_the_issuer(), &[]));
    stage.delete([&issuer]).await;
    assert_eq!(attempt(&mut stage, []).await, NONE);
    assert!(wait(&stage, &issuer, "in-use").await.message.ends_with("IAM role theirs"));
    assert!(stage.outsider().iam("DeleteRole", &[("RoleName", "theirs")]));
    stage.until_ready().await.unwrap();
    assert_eq!(stage.sandbox.resources(), []);
}

#[tokio::test(start_paused = true)]
async fn a_profile_keeps_its_role_until_the_next_one_exists() {
    let bastion = instance_profile("bastion").with("role", "old");
    let mut stage = running([&role("old"), &bastion]).await;
    assert_eq!(attempt(&mut stage, [&bastion.with("role", "new")]).await, NONE);
    wait(&stage, &bastion, "resource-missing").await;
    converge(&mut stage, [&role("new")]).await;
    assert_eq!(in_cloud(&stage, "instance_profiles", "bastion")["role"], role_arn("new"));
}

#[tokio::test(start_paused = true)]
async fn a_role_that_others_manage_is_put_into_a_profile_once() {
    let bastion = instance_profile("bastion").with("role", "app");
    let mut stage =
        running([&role("app"), &bastion.annotated(IGNORE_FIELD_DRIFT, "spec.role")]).await;
    let names = [("InstanceProfileName", "bastion"), ("RoleName", "app")];
    assert!(stage.outsider().iam("RemoveRoleFromInstanceProfile", &names));
    assert_eq!(attempt(&mut stage, []).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn a_full_list_of_client_ids_can_be_replaced() {
    let with = |prefix| {
        oidc_provider("issuer")
            .with("clientIDs", Vec::from_iter((0..100).map(|n| format!("{prefix}{n}"))))
    };
    let mut stage = running([&with("a")]).await;
    converge(&mut stage, [&with("b")]).await;
    assert_eq!(in_cloud(&stage, "oidc_providers", "issuer.example.com")["clientIDs"][0], "b0");
}

#[tokio::test(start_paused = true)]
async fn drift_is_repaired_within_one_resync() {
    let mut all = one_of_each().to_vec();
    all[2] = all[2].with("role", "app");
    all.push(role("app"));
    let mut stage = running(&all).await;
    let (before, admin) = (stage.sandbox.world(), aws_policy("AdministratorAccess"));
    let provider = oidc_provider_arn("issuer");
    for (action, parameters) in [
        ("DetachUserPolicy", [("UserName", "ada"), ("PolicyArn", &admin)]),
        ("DetachGroupPolicy", [("GroupName", "admins"), ("PolicyArn", &admin)]),
        (
            "RemoveRoleFromInstanceProfile",
            [("InstanceProfileName", "bastion"), ("RoleName", "app")],
        ),
        (
            "AddClientIDToOpenIDConnectProvider",
            [("OpenIDConnectProviderArn", &provider), ("ClientID", "x")],
        ),
        ("UntagRole", [("RoleName", AUTO_SCALING), ("TagKeys.member.1", "kedge/owner")]),
    ] {
        assert!(stage.outsider().iam(action, &parameters), "{action}");
    }
    stage.pass(minutes(11)).await;
    assert_eq!(stage.sandbox.world(), before);
}

#[tokio::test(start_paused = true)]
async fn what_is_retained_can_be_read_by_another_instance_and_is_never_changed() {
    let mut stage = running(&one_of_each().map(|it| it.annotated(RETAIN.0, RETAIN.1))).await;
    assert_eq!(remove(&mut stage, &one_of_each()).await, NONE);
    let orphans = kedge_engine::orphans(Vec::new(), &stage.cloud(), &stage.options).await;
    assert_eq!(orphans.unwrap().len(), 4, "all but the group, which has no tag");

    stage.replace_store("other");
    let readers = one_of_each().map(|it| it.annotated(READ_ONLY, "true"));
    assert_eq!(converge(&mut stage, &readers).await, NONE);
    for reader in &readers {
        assert!(stored(&stage, reader).await.status()["ackResourceMetadata"]["arn"].is_string());
    }
    assert_eq!(remove(&mut stage, &readers).await, NONE);
}
