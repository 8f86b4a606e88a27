//! Access entries.

use kedge_api::ack::annotations::IGNORE_FIELD_DRIFT;
use kedge_api::annotations::{ADOPT, DELETION_PROTECTION};

use crate::cluster_parts::base;
use crate::support::*;

const ADMIN: &str = "AmazonEKSClusterAdminPolicy";
const VIEW: &str = "AmazonEKSViewPolicy";

/// Whom the sandbox takes Kedge's credentials for.
const KEDGE: &str = "arn:aws:iam::123456789012:user/sandbox";

fn viewer() -> Manifest {
    access_entry(&role_arn("workloads"), "tern").with("accessPolicies", [access_policy(VIEW)])
}

/// The names of the policies that a principal has in `tern`.
fn policies(stage: &Stage, principal: &str) -> Vec<String> {
    let entry = in_cloud(stage, "access_entries", &format!("tern/{principal}"));
    let arns = entry["accessPolicies"].as_object().unwrap().keys();
    arns.map(|arn| arn.rsplit('/').next().unwrap().into()).collect()
}

/// The operations among some changes.
fn operations(changes: &[String]) -> Vec<&str> {
    changes.iter().filter_map(|change| change.split(' ').next()).collect()
}

#[tokio::test(start_paused = true)]
async fn a_cluster_without_access_entries_is_named_with_the_field_to_set() {
    let [tern, control_plane, workloads] = base();
    let old = tern.with("accessConfig", ());
    let mut stage = running([&old, &control_plane, &workloads]).await;
    let parts = [viewer(), capability("compose", "tern", "control-plane")];
    assert_eq!(attempt(&mut stage, &parts).await, NONE);
    for part in &parts {
        let fix = wait(&stage, part, "authentication-mode").await.fix;
        assert!(
            fix.contains("spec.accessConfig.authenticationMode of Cluster fleet/tern"),
            "{fix}"
        );
    }

    stage.delete([&parts[1]]).await;
    let mode = tern.with("accessConfig.authenticationMode", "API_AND_CONFIG_MAP");
    let changes = converge(&mut stage, [&mode]).await;
    let expected = ["UpdateClusterConfig", "CreateAccessEntry", "AssociateAccessPolicy"];
    assert_eq!(operations(&changes), expected);
}

#[tokio::test(start_paused = true)]
async fn drift_is_repaired_and_somebody_elses_policy_stays() {
    let entry = viewer().with("kubernetesGroups", ["viewers"]);
    let mut stage = running(base().iter().chain([&entry])).await;
    let principal = role_arn("workloads");
    let path = format!("POST /clusters/tern/access-entries/{}", principal.replace('/', "%2F"));
    let (outsider, scope) = (stage.outsider(), json!({"type": "namespace", "namespaces": ["x"]}));
    assert!(outsider.eks(&path, &json!({"username": "theirs"})));
    for policy in [VIEW, ADMIN] {
        let body = json!({"policyArn": access_policy(policy)["policyARN"], "accessScope": scope});
        assert!(outsider.eks(&format!("{path}/access-policies"), &body));
    }
    let changes = attempt(&mut stage, []).await;
    assert_eq!(operations(&changes), ["AssociateAccessPolicy", "UpdateAccessEntry"]);
    assert_eq!(policies(&stage, &principal), [ADMIN, VIEW]);
    let found = in_cloud(&stage, "access_entries", &format!("tern/{principal}"));
    assert_eq!(
        json!([found["username"], found["kubernetesGroups"]]),
        json!(["theirs", ["viewers"]])
    );
}

#[tokio::test(start_paused = true)]
async fn policies_that_others_manage_are_still_given_once() {
    let entry = viewer().annotated(IGNORE_FIELD_DRIFT, "accessPolicies");
    let mut stage = running(base().iter().chain([&entry])).await;
    assert_eq!(policies(&stage, &role_arn("workloads")), [VIEW]);
    let edited = entry.with("accessPolicies", [access_policy(ADMIN)]);
    assert_eq!(converge(&mut stage, [&edited]).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn a_user_is_made_before_its_entry_and_deleted_after_it() {
    let mut stage = running(&base()).await;
    let entry = access_entry("arn:aws:iam::123456789012:user/deployer", "tern");
    attempt(&mut stage, [&entry]).await;
    assert!(wait(&stage, &entry, "resource-missing").await.message.contains("user deployer"));

    let user = Manifest::ack("iam", "User", "deployer", json!({"name": "deployer"}));
    converge(&mut stage, [&user]).await;
    stage.delete([&user]).await;
    assert_eq!(attempt(&mut stage, []).await, NONE);
    let changes = remove(&mut stage, [&entry]).await;
    assert_eq!(operations(&changes), ["DeleteAccessEntry", "DeleteUser"]);
}

#[tokio::test(start_paused = true)]
async fn a_user_waits_for_an_entry_that_no_object_declares() {
    let user = Manifest::ack("iam", "User", "deployer", json!({"name": "deployer"}));
    let mut stage = running(base().iter().chain([&user])).await;
    let entry = json!({"principalArn": "arn:aws:iam::123456789012:user/deployer"});
    assert!(stage.outsider().eks("POST /clusters/tern/access-entries", &entry));
    stage.delete([&user]).await;
    assert_eq!(attempt(&mut stage, []).await, NONE);
    assert!(wait(&stage, &user, "in-use").await.message.contains("access entry tern/"));
}

#[tokio::test(start_paused = true)]
async fn kedge_keeps_its_own_last_permission() {
    let mut stage = running(&base()).await;
    let own = access_entry(KEDGE, "tern").with("accessPolicies", [access_policy(ADMIN)]);
    assert_eq!(attempt(&mut stage, [&own]).await, NONE);
    wait(&stage, &own, "not-ours").await;
    let own = own.annotated(ADOPT, "true");
    converge(&mut stage, [&own]).await;

    assert_eq!(attempt(&mut stage, [&own.with("accessPolicies", ())]).await, NONE);
    wait(&stage, &own, "last-access").await;

    // A policy that cannot be given does not cost it the one that it has.
    attempt(&mut stage, [&own.with("accessPolicies", [access_policy("Mistyped")])]).await;
    assert_eq!(policies(&stage, KEDGE), [ADMIN]);

    let in_a_group = own.with("accessPolicies", ()).with("kubernetesGroups", ["admins"]);
    let changes = converge(&mut stage, [&in_a_group]).await;
    assert_eq!(operations(&changes), ["UpdateAccessEntry", "DisassociateAccessPolicy"]);
    assert_eq!(attempt(&mut stage, [&in_a_group.with("kubernetesGroups", ())]).await, NONE);
    wait(&stage, &own, "last-access").await;
}

#[tokio::test(start_paused = true)]
async fn kedges_own_entry_goes_only_with_its_cluster() {
    let own = access_entry(KEDGE, "tern").annotated(ADOPT, "true");
    let mut stage = running(&base()).await;
    converge(&mut stage, [&own]).await;
    stage.delete([&own]).await;
    assert_eq!(attempt(&mut stage, []).await, NONE);
    wait(&stage, &own, "last-access").await;

    remove(&mut stage, &base()).await;
    assert_eq!(stage.sandbox.resources(), []);
}

#[tokio::test(start_paused = true)]
async fn the_entry_that_eks_made_for_nodes_is_adopted_and_outlasts_them() {
    let Tern { node_role, nodes, .. } = Tern::new();
    let mut stage = running(base().iter().chain([&node_role, &nodes])).await;
    let entry = access_entry(&role_arn("nodes"), "tern").with("type", "EC2_LINUX");
    let changes = converge(&mut stage, [&entry.annotated(ADOPT, "true")]).await;
    assert_eq!(changes, ["TagResource nodes"]);

    stage.delete([&entry]).await;
    assert_eq!(attempt(&mut stage, []).await, NONE);
    assert!(wait(&stage, &entry, "in-use").await.message.ends_with("node group tern/general"));
    let changes = remove(&mut stage, [&nodes]).await;
    assert_eq!(operations(&changes), ["DeleteNodegroup", "DeleteAccessEntry"]);
}

#[tokio::test(start_paused = true)]
async fn the_entry_that_eks_made_for_nodes_does_not_hold_their_role_back() {
    let Tern { node_role, nodes, .. } = Tern::new();
    let mut stage = running(base().iter().chain([&node_role, &nodes])).await;
    remove(&mut stage, [&nodes, &node_role]).await;
    assert!(in_cloud(&stage, "roles", "nodes").is_null());
}

#[tokio::test(start_paused = true)]
async fn a_declared_entry_comes_before_eks_would_make_one_and_goes_after_its_user() {
    let Tern { node_role, nodes, .. } = Tern::new();
    let of_type = |role, r#type| access_entry(&role_arn(role), "tern").with("type", r#type);
    for (part, entry) in [
        (nodes, of_type("nodes", "EC2_LINUX")),
        (fargate_profile("batch", "tern", "workloads"), of_type("workloads", "FARGATE_LINUX")),
        (capability("compose", "tern", "workloads"), viewer()),
    ] {
        let mut stage = running(base().iter().chain([&node_role])).await;
        stage
            .sandbox
            .inject(Fault::new(Effect::ErrorBefore).operation("CreateAccessEntry").times(4));
        converge(&mut stage, [&part, &entry]).await;

        let changes = remove(&mut stage, [&entry, &part]).await;
        assert_eq!((changes.len(), operations(&changes)[1]), (2, "DeleteAccessEntry"));
    }
}

#[tokio::test(start_paused = true)]
async fn entries_stay_while_protected_nodes_hold_up_their_clusters_deletion() {
    let Tern { node_role, nodes, .. } = Tern::new();
    let protected = nodes.annotated(DELETION_PROTECTION, "true");
    let entries = [
        access_entry(&role_arn("nodes"), "tern").with("type", "EC2_LINUX"),
        access_entry(KEDGE, "tern").annotated(ADOPT, "true"),
    ];
    let mut stage = running(base().iter().chain([&node_role, &protected]).chain(&entries)).await;
    stage.delete([&base()[0], &protected].into_iter().chain(&entries)).await;
    assert_eq!(attempt(&mut stage, []).await, NONE);
    for entry in &entries {
        assert_eq!(wait(&stage, entry, "dependents-first").await.waits_for, Some(nodes.key()));
    }
}

#[tokio::test(start_paused = true)]
async fn the_entry_of_auto_modes_nodes_goes_only_with_their_cluster() {
    let [tern, control_plane, _] = base();
    let compute =
        json!({"enabled": true, "nodePools": ["system"], "nodeRoleARN": role_arn("nodes")});
    let tern = (tern.with("computeConfig", compute).with("bootstrapSelfManagedAddons", false))
        .with("kubernetesNetworkConfig.elasticLoadBalancing.enabled", true)
        .with("storageConfig.blockStorage.enabled", true);
    let entry = access_entry(&role_arn("nodes"), "tern").with("type", "EC2");
    let mut stage = running([&tern, &control_plane, &node_role("nodes"), &entry]).await;
    stage.delete([&entry]).await;
    assert_eq!(attempt(&mut stage, []).await, NONE);
    assert!(wait(&stage, &entry, "in-use").await.message.contains("Auto Mode"));
    let changes = remove(&mut stage, [&tern]).await;
    assert_eq!(operations(&changes), ["DeleteAccessEntry", "DeleteCluster"]);
}

#[tokio::test(start_paused = true)]
async fn a_user_under_another_path_is_named_with_its_arn() {
    let mut stage = running(&base()).await;
    assert!(stage.outsider().iam("CreateUser", &[("UserName", "ada"), ("Path", "/ops/")]));
    let entry = access_entry("arn:aws:iam::123456789012:user/ada", "tern");
    attempt(&mut stage, [&entry]).await;
    assert!(wait(&stage, &entry, "resource-missing").await.message.ends_with("user/ops/ada"));
}
