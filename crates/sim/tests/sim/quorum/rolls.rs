//! Founding, scaling and upgrading.

use kedge_api::capi::annotations::SKIP_KUBE_PROXY;
use serde_json::Value;

use super::plain::*;
use crate::deployments::bring_about;
use crate::support::*;

const DNS: &str = "/apis/apps/v1/namespaces/kube-system/deployments/coredns";

fn image(stage: &Stage, path: &str) -> String {
    let workload = inside(stage, &format!("GET {path}"), &Value::Null);
    workload["spec"]["template"]["spec"]["containers"][0]["image"].as_str().unwrap().into()
}

fn proxy(stage: &Stage) -> String {
    image(stage, &format!("{DAEMON_SETS}/kube-proxy"))
}

#[tokio::test(start_paused = true)]
async fn a_control_plane_grows_before_any_node_is_ready_and_shrinks_again() {
    let (wren, mut stage) = (Wren::stacked(3), Stage::new(0));
    stage.apply(wren.all()).await;
    stage.pass(minutes(15)).await;
    assert_whole(&stage, 3);
    assert_eq!(condition(&stage, &wren.control_plane, "Available").await, "True");
    assert_eq!(condition(&stage, &wren.control_plane, "MachinesReady").await, "False");
    wren.come_up(&mut stage).await;

    assert_eq!(attempt(&mut stage, wren.with("replicas", 2).all()).await, NONE);
    let even = wait(&stage, &wren.control_plane, "invalid-spec").await;
    assert_eq!(even.field.as_deref(), Some("spec.replicas"));
    converge(&mut stage, wren.with("replicas", 1).all()).await;
    assert_whole(&stage, 1);

    remove(&mut stage, [&wren.cluster]).await;
    assert_eq!(vms(&stage), NONE);
}

#[tokio::test(start_paused = true)]
async fn an_upgrade_replaces_one_member_at_a_time_and_then_moves_kube_proxy_and_coredns() {
    let wren = Wren::stacked(3);
    let mut stage = wren.running().await;
    let newer = wren.at(NEW).with("kubeadmConfigSpec.clusterConfiguration.dns.imageTag", "v9");
    let route = stage.plan(newer.all()).await;
    let planned = |word: &str| route.steps.iter().filter(|it| it.what.starts_with(word)).count();
    assert_eq!([planned("create Machine"), planned("drain and delete"), planned("have ")], [3; 3]);

    let mark = stage.mark();
    stage.apply(newer.all()).await;
    while vcenter(&stage).clones() < 6 {
        assert!(proxy(&stage).ends_with(OLD) && !image(&stage, DNS).ends_with(":v9"));
        stage.pass(minutes(1)).await;
    }
    stage.until_at_rest().await.unwrap();
    assert_eq!(comings_and_goings(&stage, mark), "+ - + - + -");
    assert_whole(&stage, 3);
    assert!(proxy(&stage).ends_with(NEW) && image(&stage, DNS).ends_with(":v9"));
    assert_eq!(stored(&stage, &wren.control_plane).await.status()["version"], NEW);
}

#[tokio::test(start_paused = true)]
async fn no_version_is_skipped_or_taken_back_and_kube_proxy_can_be_left_alone() {
    let mut wren = Wren::stacked(1);
    wren.control_plane = wren.control_plane.annotated(SKIP_KUBE_PROXY, "");
    let mut stage = wren.running().await;
    assert_eq!(attempt(&mut stage, wren.at("v1.35.0").all()).await, NONE);
    assert!(wait(&stage, &wren.control_plane, "invalid-spec").await.fix.contains("1.34"));

    converge(&mut stage, wren.at(NEW).all()).await;
    assert!(proxy(&stage).ends_with(OLD));
    assert_eq!(attempt(&mut stage, wren.all()).await, NONE);
    wait(&stage, &wren.control_plane, "newer-found").await;
}

#[tokio::test(start_paused = true)]
async fn an_external_etcd_goes_first_and_keeps_a_member_that_the_api_server_knows() {
    let wren = Wren::external(3);
    let mut stage = wren.running().await;
    assert_eq!(comings_and_goings(&stage, Mark::default()), "+e +e +e +");
    assert_eq!(stage.sandbox.inside("wren").nodes().len(), 1);

    // With one place for upgrades, the two groups have to take turns.
    stage.options.settings.max_concurrent_upgrades = std::num::NonZero::<usize>::MIN;
    stage.restart();
    let mark = stage.mark();
    converge(&mut stage, wren.at(NEW).all()).await;
    assert_eq!(comings_and_goings(&stage, mark), "+e -e +e -e +e + - -e");
    assert_whole(&stage, 3);

    remove(&mut stage, [&wren.cluster]).await;
    assert_eq!(vms(&stage), NONE);
}

#[tokio::test(start_paused = true)]
async fn labels_change_in_place() {
    let wren = Wren::stacked(1);
    let mut stage = wren.running().await;
    let label = "node-role.kubernetes.io/edge";
    bring_about(
        &mut stage,
        wren.with("machineTemplate.metadata.labels", json!({label: "yes"})).all(),
    )
    .await;
    let nodes = inside(&stage, "GET /api/v1/nodes", &Value::Null);
    assert_eq!(nodes["items"][0]["metadata"]["labels"][label], "yes");
    assert_eq!(vcenter(&stage).clones(), 1);
}

#[tokio::test(start_paused = true)]
async fn machines_roll_before_their_certificates_expire_and_status_counts_the_days() {
    let validity = "kubeadmConfigSpec.clusterConfiguration.certificateValidityPeriodDays";
    let wren = Wren::stacked(1).with(validity, 2);
    let mut stage = wren.running().await;
    let says = async |stage: &Stage, words: &str| {
        let status = stored(stage, &wren.control_plane).await.status().to_string();
        assert!(status.contains(words), "{status}");
    };
    stage.until_at_rest().await.unwrap();
    says(&stage, "1 day left").await;

    let mark = stage.mark();
    stage.pass(minutes(30 * 60)).await;
    says(&stage, "0 days left").await;
    assert_eq!(stage.noise_since(mark).len(), 1, "{:?}", stage.noise_since(mark));
    stage.pass(minutes(3 * 60)).await;
    assert_eq!(comings_and_goings(&stage, mark), "+ -");
    says(&stage, "1 day left").await;
}

#[tokio::test(start_paused = true)]
async fn a_backup_from_before_an_upgrade_changes_nothing_and_says_what_it_found() {
    let wren = Wren::external(1);
    let mut stage = wren.running().await;
    let backup = stage.objects().await;
    bring_about(&mut stage, wren.at(NEW).all()).await;

    let (instance, mark) = (stage.options.settings.instance.clone(), stage.mark());
    stage.replace_store(&instance);
    stage.stop();
    for mut object in backup {
        (object.metadata.uid, object.metadata.resource_version) = (None, None);
        object.metadata.owner_references.clear();
        object.body.remove("status");
        stage.store().create(&object).await.unwrap();
    }
    stage.restart();
    stage.pass(minutes(40)).await;
    assert_eq!(stage.mutations_since(mark), NONE);
    for group in wren.etcd.iter().chain([&wren.control_plane]) {
        assert!(wait(&stage, group, "newer-found").await.message.contains(NEW));
    }

    converge(&mut stage, wren.at(NEW).all()).await;
    assert_eq!(comings_and_goings(&stage, mark), "");
    assert_whole(&stage, 1);
}
