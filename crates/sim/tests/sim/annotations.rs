//! ACK's annotations that choose a region, force a change or hold one back.

use kedge_api::ack::annotations::{
    self, DEFAULT_REGION, FORCE_UPDATE_VERSION, FORCE_UPGRADE, IGNORE_FIELD_DRIFT,
};

use crate::support::*;

#[tokio::test(start_paused = true)]
async fn an_objects_region_wins_over_its_namespaces_and_cannot_change() {
    let namespace = Manifest::of("v1", "Namespace", NAMESPACE, json!({}));
    let namespace = namespace.annotated(DEFAULT_REGION, "us-east-2");
    let (auk, tern) = (cluster("auk", "shared"), cluster("tern", "shared"));
    let placed = tern.annotated(annotations::REGION, "eu-north-1");
    let mut stage = running([&namespace, &cluster_role("shared"), &auk, &placed]).await;
    for (name, region) in [("auk", "us-east-2"), ("tern", "eu-north-1")] {
        assert_eq!(stage.sandbox.world()[ACCOUNT][region]["clusters"][name]["status"], "ACTIVE");
    }
    assert_eq!(attempt(&mut stage, [&tern]).await, NONE);
    assert_eq!(wait(&stage, &tern, "immutable-field").await.field, None);
}

#[tokio::test(start_paused = true)]
async fn an_upgrade_that_insights_or_pods_hold_up_goes_on_once_it_is_forced() {
    let (mut stage, tern) = Tern::running().await;
    stage.sandbox.inject(Fault::new(Effect::UpgradeInsight));
    let stuck = Fault::new(Effect::UpdateFails { code: "PodEvictionFailure".into() });
    stage.sandbox.inject(stuck.resource("general"));
    let versions = |stage: &Stage| {
        [("clusters", "tern"), ("nodegroups", "tern/general")]
            .map(|(table, name)| in_cloud(stage, table, name)["version"].clone())
    };
    let cluster = tern.cluster.with("version", "1.32");
    attempt(&mut stage, [&cluster]).await;
    assert_eq!(versions(&stage), ["1.31", "1.31"]);
    attempt(&mut stage, [&cluster.annotated(FORCE_UPGRADE, "true")]).await;
    assert_eq!(versions(&stage), ["1.32", "1.31"]);
    converge(&mut stage, [&tern.nodes.annotated(FORCE_UPDATE_VERSION, "true")]).await;
    assert_eq!(versions(&stage), ["1.32", "1.32"]);
}

#[tokio::test(start_paused = true)]
async fn an_ignored_field_is_set_at_creation_and_then_left_alone() {
    let mut tern = Tern::new();
    tern.nodes = (tern.nodes.with("labels.pool", "a"))
        .annotated(IGNORE_FIELD_DRIFT, "spec.labels, scalingConfig");
    let mut stage = running(tern.all()).await;
    assert_eq!(in_cloud(&stage, "nodegroups", "tern/general")["labels"], json!({"pool": "a"}));
    let edited = tern.nodes.with("labels", json!({"zone": "b"})).with("scalingConfig.maxSize", 20);
    assert_eq!(converge(&mut stage, [&edited]).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn a_namespace_retains_only_the_group_that_it_names() {
    let namespace = Manifest::of("v1", "Namespace", NAMESPACE, json!({}));
    let namespace = namespace.annotated("iam.services.k8s.aws/deletion-policy", "retain");
    let Tern { cluster, cluster_role, .. } = Tern::new();
    let spare = role("spare").annotated(RETAIN.0, "delete");
    let mut stage = running([&namespace, &cluster, &cluster_role, &spare]).await;
    remove(&mut stage, [&cluster, &cluster_role, &spare]).await;
    let left = Vec::from_iter(stage.sandbox.resources().into_iter().map(|it| it.arn));
    assert_eq!(left, [role_arn("control-plane")]);
}

#[tokio::test(start_paused = true)]
async fn the_operators_deletion_policy_yields_to_the_namespaces() {
    let deleting = Manifest::of("v1", "Namespace", "scratch", json!({}));
    let deleting = deleting.annotated("iam.services.k8s.aws/deletion-policy", "delete");
    let (kept, spare) = (role("kept"), role("spare").moved("scratch", "spare"));
    let mut stage = Stage::new(0);
    stage.options.defaults.retain = true;
    stage.restart();
    converge(&mut stage, [&deleting, &kept, &spare]).await;
    assert_eq!(remove(&mut stage, [&kept, &spare]).await, ["DeleteRole spare"]);
}

#[tokio::test(start_paused = true)]
async fn adopt_or_create_takes_what_is_there_and_makes_what_is_not() {
    let mut stage = Stage::new(0);
    assert!(stage.outsider().create_role("old", &trusting(&["ssm"]), &[]));
    let roles = ["old", "new"].map(|name| {
        role(name).annotated(annotations::ADOPTION_POLICY, annotations::ADOPT_OR_CREATE)
    });
    let mut changes = converge(&mut stage, &roles).await;
    changes.sort();
    assert_eq!(changes, ["CreateRole new", "TagRole old", "UpdateAssumeRolePolicy old"]);
}

#[tokio::test(start_paused = true)]
async fn an_adopted_resource_that_goes_missing_is_not_made_again() {
    let mut stage = Stage::new(0);
    assert!(stage.outsider().create_role("app", &trusting(&["lambda"]), &[]));
    let app = role("app").annotated(annotations::ADOPTION_POLICY, annotations::ADOPT);
    converge(&mut stage, [&app]).await;
    converge(&mut stage, [&role("app")]).await;
    assert_eq!(stored(&stage, &app).await.annotation(annotations::ADOPTED), Some("true"));
    assert!(stage.outsider().iam("DeleteRole", &[("RoleName", "app")]));
    assert_eq!(attempt(&mut stage, []).await, NONE);
    wait(&stage, &app, "resource-missing").await;
}
