//! Users, groups, instance profiles, OIDC providers and service-linked roles.

use kedge_api::ack::annotations::{
    ADOPTION_FIELDS, ADOPTION_POLICY, IGNORE_FIELD_DRIFT, READ_ONLY,
};
use kedge_api::annotations::{ADOPT, PAUSED};
use kedge_api::summary::Actor;
use kedge_plan::Route;

use crate::support::*;

const AUTO_SCALING: &str = "AWSServiceRoleForAutoScaling";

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

/// The two kinds whose create leaves no tag, each with that call.
fn born_untagged() -> [(Manifest, &'static str); 2] {
    [(group("admins"), "CreateGroup"), (linked_role("autoscaling"), "CreateServiceLinkedRole")]
}

fn make_by_hand(stage: &Stage, create: &str) {
    let names = [("GroupName", "admins"), ("AWSServiceName", "autoscaling.amazonaws.com")];
    assert!(stage.outsider().iam(create, &names));
}

fn by_role_name(name: &str) -> Manifest {
    let adopter = Manifest::ack("iam", "ServiceLinkedRole", name, json!({}));
    let fields = json!({"roleName": AUTO_SCALING}).to_string();
    adopter.annotated(ADOPTION_POLICY, "adopt").annotated(ADOPTION_FIELDS, &fields)
}

fn trusting_the_issuer() -> String {
    let principal = json!({"Federated": oidc_provider_arn("issuer")});
    let action = "sts:AssumeRoleWithWebIdentity";
    json!({"Statement": {"Effect": "Allow", "Action": action, "Principal": principal}}).to_string()
}

fn steps(route: &Route) -> Vec<&str> {
    route.steps.iter().map(|step| step.what.as_str()).collect()
}

#[track_caller]
fn assert_before(changes: &[String], first: &str, second: &str) {
    let at = |change| changes.iter().position(|it| it == change);
    assert!(at(first).is_some() && at(first) < at(second), "{changes:?}");
}

#[tokio::test(start_paused = true)]
async fn a_crash_at_any_write_neither_loses_nor_duplicates_what_is_born_untagged() {
    for (manifest, _) in born_untagged() {
        for edge in 0..20 {
            let mut stage = Stage::new(0);
            stage.crash_after(Some(edge));
            stage.apply([&manifest]).await;
            stage.until_ready().await.unwrap();
            assert_eq!(stage.sandbox.resources().len(), 1);
            stage.crash_after(Some(edge));
            remove(&mut stage, [&manifest]).await;
            assert_eq!(stage.sandbox.resources(), [], "edge {edge}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn what_came_of_an_unanswered_create_is_ours_even_a_day_later() {
    for (manifest, create) in born_untagged() {
        let mut stage = Stage::new(0);
        stage.sandbox.inject(Fault::new(Effect::LoseReply).operation(create));
        stage.apply([&manifest]).await;
        while calls(&stage, Mark::default(), create).is_empty() {
            stage.pass(jiff::SignedDuration::from_millis(1)).await;
        }
        stage.stop();
        stage.pass(minutes(24 * 60)).await;
        stage.restart();
        remove(&mut stage, [&manifest]).await;
        assert_eq!(stage.sandbox.resources(), []);
    }
}

#[tokio::test(start_paused = true)]
async fn what_somebody_made_long_after_our_lost_request_is_not_ours() {
    for (manifest, create) in born_untagged() {
        let mut stage = Stage::new(0);
        stage.sandbox.inject(Fault::new(Effect::LoseRequest).operation(create).times(1));
        stage.apply([&manifest]).await;
        stage.pass(jiff::SignedDuration::from_secs(10)).await;
        assert_eq!(calls(&stage, Mark::default(), create).len(), 1);
        stage.stop();
        stage.pass(minutes(10)).await;
        make_by_hand(&stage, create);
        stage.restart();
        assert_eq!(attempt(&mut stage, []).await, NONE);
        wait(&stage, &manifest, "not-ours").await;
        assert_eq!(remove(&mut stage, [&manifest]).await, NONE);
    }
}

#[tokio::test(start_paused = true)]
async fn another_group_of_the_same_name_is_not_ours() {
    let admins = group("admins");
    let mut stage = running([&admins]).await;
    assert!(stage.outsider().iam("DeleteGroup", &[("GroupName", "admins")]));
    make_by_hand(&stage, "CreateGroup");
    let edited = admins.with("policies", [aws_policy("AdministratorAccess")]);
    assert_eq!(attempt(&mut stage, [&edited]).await, NONE);
    wait(&stage, &admins, "not-ours").await;
}

#[tokio::test(start_paused = true)]
async fn after_a_lost_store_a_group_waits_to_be_adopted_once() {
    let admins = group("admins");
    let mut stage = running([&admins]).await;
    stage.replace_store("main");
    assert_eq!(attempt(&mut stage, [&admins]).await, NONE);
    assert!(wait(&stage, &admins, "not-ours").await.message.contains("record"));

    let adopting = admins.annotated(ADOPT, "true");
    assert_eq!(steps(&stage.plan([&adopting]).await), ["adopt IAM group admins"]);
    attempt(&mut stage, [&adopting.annotated(PAUSED, "true")]).await;
    assert!(wait(&stage, &admins, "paused").await.message.contains("would adopt"));
    assert_eq!(converge(&mut stage, [&adopting]).await, NONE);
    assert_eq!(converge(&mut stage, [&admins]).await, NONE);
    assert_eq!(remove(&mut stage, [&admins]).await, ["DeleteGroup admins"]);
}

#[tokio::test(start_paused = true)]
async fn a_second_object_cannot_adopt_what_the_first_manages() {
    let (admins, linked) = (group("admins"), linked_role("autoscaling").annotated(ADOPT, "true"));
    let mut stage = running([&admins, &linked]).await;
    let rivals = [admins.moved(NAMESPACE, "a").annotated(ADOPT, "true"), by_role_name("a")];
    assert_eq!(attempt(&mut stage, &rivals).await, NONE);
    for rival in &rivals {
        wait(&stage, rival, "claimed-twice").await;
    }
    assert_eq!(remove(&mut stage, &rivals).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn a_role_adopted_by_name_stays_ours_without_the_annotations_and_is_no_orphan() {
    let mut stage = Stage::new(0);
    make_by_hand(&stage, "CreateServiceLinkedRole");
    assert!(stage.outsider().tag_role(AUTO_SCALING, "team", "a"));
    let adopter = by_role_name("autoscaling");
    assert_eq!(converge(&mut stage, [&adopter]).await, [format!("TagRole {AUTO_SCALING}")]);
    let status = stored(&stage, &adopter).await.status().clone();
    assert_eq!(status["tags"], json!([{"key": "team", "value": "a"}]));
    assert_eq!(converge(&mut stage, [&linked_role("autoscaling")]).await, NONE);
    let orphans =
        kedge_engine::orphans(stage.objects().await, &stage.cloud(), &stage.options).await;
    assert_eq!(orphans.unwrap(), []);
    remove(&mut stage, [&adopter]).await;
    assert_eq!(stage.sandbox.resources(), []);
}

#[tokio::test(start_paused = true)]
async fn roles_of_one_service_are_told_apart_by_their_suffixes() {
    let plain = linked_role("autoscaling");
    let suffixed = |suffix| plain.moved(NAMESPACE, "a").with("customSuffix", suffix);
    let (long, short) = (suffixed("dark_blue"), suffixed("blue").moved(NAMESPACE, "b"));
    let mut stage = running([&long]).await;
    converge(&mut stage, [&plain, &short]).await;
    assert_eq!(stage.sandbox.resources().len(), 3);
    let deletion = format!("DeleteServiceLinkedRole {AUTO_SCALING}_blue");
    assert_eq!(remove(&mut stage, [&short]).await, [deletion]);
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
    let names = [("InstanceProfileName", "theirs"), ("RoleName", "nodes")];
    assert!(stage.outsider().iam("CreateInstanceProfile", &names));
    assert!(stage.outsider().iam("AddRoleToInstanceProfile", &names));
    stage.delete([&nodes]).await;
    assert_eq!(attempt(&mut stage, []).await, NONE);
    let wait = wait(&stage, &nodes, "in-use").await;
    assert!(wait.actor == Actor::User && wait.message.ends_with("instance profile theirs"));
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
