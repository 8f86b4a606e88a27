//! Fargate profiles, identity providers, pod identity associations and capabilities, and what they
//! share with access entries.

use kedge_api::ack::annotations::{ADOPTION_FIELDS, READ_ONLY};
use kedge_api::annotations::ADOPT;

use crate::support::*;

/// The cluster `tern` with access entries, its role, and the role `workloads`.
pub fn base() -> [Manifest; 3] {
    let tern = cluster("tern", "control-plane").with("accessConfig.authenticationMode", "API");
    [tern, cluster_role("control-plane"), workload_role("workloads")]
}

/// One of each kind, after the role that the access entry is for.
fn parts() -> [Manifest; 6] {
    [
        role("ops"),
        access_entry(&role_arn("ops"), "tern")
            .with("accessPolicies", [access_policy("AmazonEKSViewPolicy")]),
        fargate_profile("batch", "tern", "workloads"),
        identity_provider("staff", "tern"),
        pod_identity("web", "tern", "workloads"),
        capability("compose", "tern", "workloads"),
    ]
}

fn refused(changes: &[String]) -> Vec<&String> {
    changes.iter().filter(|change| change.contains("Exception")).collect()
}

/// Makes a part of `tern` by hand.
fn by_hand(stage: &Stage, path: &str, body: serde_json::Value) {
    assert!(stage.outsider().eks(&format!("POST /clusters/tern/{path}"), &body), "{path}");
}

#[tokio::test(start_paused = true)]
async fn all_kinds_come_up_as_planned_and_go_without_one_refusal() {
    let all = [&base()[..], &parts()].concat();
    let mut stage = Stage::new(0);
    let route = stage.plan(&all).await;
    assert_eq!(route.waits, []);
    let mut changes = converge(&mut stage, &all).await;
    // The cluster's role may be too new at first.
    changes.retain(|it| !it.starts_with("CreateCluster tern:"));
    assert_eq!((changes.len(), refused(&changes)), (route.steps.len(), vec![]), "{changes:?}");

    let changes = remove(&mut stage, &all).await;
    assert_eq!(refused(&changes), Vec::<&String>::new());
    assert_eq!(stage.sandbox.resources(), []);
}

#[tokio::test(start_paused = true)]
async fn a_lost_reply_and_a_crash_duplicate_nothing() {
    let mut stage = running(&base()).await;
    for operation in [
        "CreateAccessEntry",
        "CreateFargateProfile",
        "AssociateIdentityProviderConfig",
        "CreatePodIdentityAssociation",
        "CreateCapability",
    ] {
        stage.sandbox.inject(Fault::new(Effect::LoseReply).operation(operation).times(1));
    }
    stage.crash_after(Some(40));
    converge(&mut stage, &parts()).await;
    assert_eq!(stage.sandbox.resources().len(), base().len() + parts().len());
}

#[tokio::test(start_paused = true)]
async fn parts_that_are_deleted_by_hand_come_back() {
    let mut stage = running(base().iter().chain(&parts())).await;
    let before = stage.sandbox.world();
    let association = stored(&stage, &parts()[4]).await.status()["associationID"].clone();
    for path in [
        format!("access-entries/{}", role_arn("ops").replace('/', "%2F")),
        format!("pod-identity-associations/{}", association.as_str().unwrap()),
        "fargate-profiles/batch".into(),
        "capabilities/compose".into(),
    ] {
        assert!(stage.outsider().eks(&format!("DELETE /clusters/tern/{path}"), &json!(null)));
    }
    let provider = json!({"identityProviderConfig": {"type": "oidc", "name": "staff"}});
    by_hand(&stage, "identity-provider-configs/disassociate", provider);
    stage.pass(minutes(60)).await;
    assert_eq!(stage.sandbox.world(), before);
}

#[tokio::test(start_paused = true)]
async fn retained_parts_keep_their_roles_and_can_then_be_read() {
    let [ops, parts @ ..] = parts();
    let retained = parts.clone().map(|it| it.annotated(RETAIN.0, RETAIN.1));
    let mut stage = running(base().iter().chain([&ops]).chain(&retained)).await;
    assert_eq!(remove(&mut stage, retained.iter().chain([&ops, &base()[2]])).await, NONE);

    let readers = parts.map(|it| it.annotated(READ_ONLY, "true").with("tags.team", "b"));
    assert_eq!(converge(&mut stage, &readers).await, NONE);
    assert_eq!(stored(&stage, &readers[2]).await.status()["status"], "ACTIVE");
    assert_eq!(remove(&mut stage, &readers).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn a_role_waits_for_a_user_that_no_object_declares() {
    let role = role_arn("workloads");
    for (path, body, user) in [
        (
            "fargate-profiles",
            json!({"fargateProfileName": "x", "podExecutionRoleArn": role, "selectors": [{"namespace": "x"}]}),
            "Fargate profile tern/x",
        ),
        (
            "capabilities",
            json!({"capabilityName": "x", "roleArn": role, "type": "ACK", "deletePropagationPolicy": "RETAIN"}),
            "capability tern/x",
        ),
        (
            "pod-identity-associations",
            json!({"namespace": "x", "serviceAccount": "y", "roleArn": role}),
            "pod identity association tern/x/y",
        ),
        ("access-entries", json!({"principalArn": role}), "access entry tern/"),
    ] {
        let [tern, _, workloads] = base();
        let mut stage = running(&base()).await;
        by_hand(&stage, path, body);
        stage.delete([&workloads]).await;
        assert_eq!(attempt(&mut stage, []).await, NONE);
        assert!(wait(&stage, &workloads, "in-use").await.message.contains(user), "{user}");

        stage.delete([&tern]).await;
        let changes = attempt(&mut stage, []).await;
        if ["fargate-profiles", "capabilities"].contains(&path) {
            assert_eq!(changes, NONE);
            assert!(wait(&stage, &tern, "in-use").await.message.contains(user), "{user}");
        } else {
            assert_eq!(changes, ["DeleteCluster tern", "DeleteRole workloads"]);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_role_that_is_too_new_is_retried_without_troubling_the_user() {
    let [tern, control_plane, workloads] = base();
    let mut stage = running([&tern, &control_plane]).await;
    let [ops, entry, profile, _, association, capability] = parts();
    let all = [ops, entry, profile, association, capability, workloads];
    stage.apply(&all).await;
    for _ in 0..60 {
        stage.pass(minutes(1) / 60).await;
        for manifest in &all {
            let state = summary(&stage, manifest).await.state;
            assert_ne!(state, kedge_api::summary::State::Blocked, "{}", manifest.key());
        }
    }
    stage.until_at_rest().await.unwrap();
    assert!(stage.trace().iter().any(|line| line.contains("iam-propagating")));
}

#[tokio::test(start_paused = true)]
async fn a_role_that_falls_short_is_named_with_what_it_lacks() {
    let [tern, control_plane, workloads] = base();
    let narrow = workloads.with("assumeRolePolicyDocument", trusting(&["capabilities.eks"]));
    let mut stage = running([&tern, &control_plane, &narrow]).await;
    let [_, _, profile, _, association, capability] = parts();
    attempt(&mut stage, [&profile, &association, &capability]).await;
    for (part, lack) in [
        (&profile, "does not trust eks-fargate-pods.amazonaws.com"),
        (&association, "does not trust pods.eks.amazonaws.com"),
        (&capability, "does not allow sts:TagSession"),
    ] {
        assert!(wait(&stage, part, "role-not-ready").await.message.ends_with(lack), "{lack}");
    }
    converge(&mut stage, [&workloads]).await;
}

#[tokio::test(start_paused = true)]
async fn fargate_profiles_come_and_go_one_at_a_time() {
    let mut stage = running(&base()).await;
    let profiles = ["a", "b", "c"].map(|name| fargate_profile(name, "tern", "workloads"));
    let changes = converge(&mut stage, &profiles).await;
    assert_eq!((changes.len(), refused(&changes)), (3, vec![]));

    stage.apply([&fargate_profile("d", "tern", "workloads")]).await;
    let changes = remove(&mut stage, &profiles).await;
    assert_eq!((changes.len(), refused(&changes)), (4, vec![]));
}

#[tokio::test(start_paused = true)]
async fn a_fargate_profile_that_failed_to_come_up_is_made_again() {
    let mut stage = running(&base()).await;
    stage
        .sandbox
        .inject(Fault::new(Effect::CreateFails { code: "InternalFailure".into() }).times(1));
    let changes = converge(&mut stage, [&fargate_profile("a", "tern", "workloads")]).await;
    assert_eq!(
        changes,
        ["CreateFargateProfile a", "DeleteFargateProfile a", "CreateFargateProfile a"]
    );
}

#[tokio::test(start_paused = true)]
async fn an_identity_provider_takes_the_clusters_turn_and_is_ready_only_once_active() {
    let mut stage = running(&base()).await;
    let (mark, provider) = (stage.mark(), identity_provider("staff", "tern"));
    stage.apply([&provider]).await;
    stage.pass(minutes(1)).await;
    assert_eq!(stored(&stage, &provider).await.status()["status"], "CREATING");
    assert_eq!(condition(&stage, &provider, "Ready").await, "False");

    converge(&mut stage, [&base()[0].with("version", "1.32")]).await;
    let expected = ["AssociateIdentityProviderConfig tern", "UpdateClusterVersion tern"];
    assert_eq!(stage.mutations_since(mark), expected);
    assert_eq!(stored(&stage, &provider).await.status()["status"], "ACTIVE");
}

#[tokio::test(start_paused = true)]
async fn an_identity_provider_whose_update_failed_says_why_and_is_tried_again() {
    let mut stage = running(&base()).await;
    stage.sandbox.inject(Fault::new(Effect::UpdateFails { code: "Unknown".into() }).times(1));
    let changes = converge(&mut stage, [&identity_provider("staff", "tern")]).await;
    assert_eq!(changes, ["AssociateIdentityProviderConfig tern"; 2]);
    assert!(stage.trace().iter().any(|line| line.contains("update-failed")));
}

#[tokio::test(start_paused = true)]
async fn an_identity_provider_that_is_deleted_before_it_shows_does_not_leak() {
    let mut stage = running(&base()).await;
    let (mark, provider) = (stage.mark(), identity_provider("staff", "tern"));
    let lag = Fault::new(Effect::StaleRead).operation("DescribeIdentityProviderConfig");
    stage.sandbox.inject(lag);
    stage.apply([&provider]).await;
    until(&mut stage, 100, async |it| !it.mutations_since(mark).is_empty()).await;
    remove(&mut stage, [&provider]).await;
    assert_eq!(stage.sandbox.resources().len(), base().len());
}

#[tokio::test(start_paused = true)]
async fn a_second_of_what_a_cluster_takes_one_of_waits_for_the_first_to_go() {
    for [first, second] in [
        ["staff", "guests"].map(|name| identity_provider(name, "tern")),
        ["compose", "again"].map(|name| capability(name, "tern", "workloads")),
    ] {
        let mut stage = running(base().iter().chain([&first])).await;
        assert_eq!(attempt(&mut stage, [&second]).await, NONE);
        assert!(wait(&stage, &second, "quota-exceeded").await.message.contains("takes one"));
        let changes = remove(&mut stage, [&first]).await;
        assert_eq!((changes.len(), refused(&changes)), (2, vec![]));
    }
}

#[tokio::test(start_paused = true)]
async fn an_add_ons_association_is_never_taken_over() {
    let identities = json!([{"serviceAccount": "aws-node", "roleRef": reference("workloads")}]);
    let cni = addon("vpc-cni", "tern").with("podIdentityAssociations", identities);
    let mut stage = running(base().iter().chain([&cni])).await;
    let rival = pod_identity("aws-node", "tern", "workloads").with("namespace", "kube-system");
    assert_eq!(attempt(&mut stage, [&rival.annotated(ADOPT, "true")]).await, NONE);
    assert!(wait(&stage, &rival, "not-ours").await.message.ends_with("the add-on vpc-cni"));

    converge(&mut stage, [&rival.annotated(READ_ONLY, "true")]).await;
    assert!(stored(&stage, &rival).await.status()["ownerARN"].to_string().contains("vpc-cni"));
    assert_eq!(remove(&mut stage, [&rival]).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn a_degraded_capability_reports_its_issues() {
    let compose = capability("compose", "tern", "workloads");
    let mut stage = running(base().iter().chain([&compose])).await;
    stage.sandbox.inject(Fault::new(Effect::Degraded { code: "AccessDenied".into() }));
    assert_eq!(attempt(&mut stage, []).await, NONE);
    wait(&stage, &compose, "unhealthy").await;
    let status = stored(&stage, &compose).await.status().clone();
    assert_eq!(status["health"]["issues"][0]["code"], "AccessDenied");
}

#[tokio::test(start_paused = true)]
async fn an_identity_providers_name_that_contradicts_adoption_fields_is_pointed_at() {
    let fields = json!({"clusterName": "tern", "identityProviderConfigName": "guests"});
    let provider =
        identity_provider("staff", "tern").annotated(ADOPTION_FIELDS, &fields.to_string());
    let mut stage = running(&base()).await;
    assert_eq!(attempt(&mut stage, [&provider]).await, NONE);
    let field = wait(&stage, &provider, "invalid-spec").await.field;
    assert_eq!(field.as_deref(), Some("spec.oidc.identityProviderConfigName"));
}
