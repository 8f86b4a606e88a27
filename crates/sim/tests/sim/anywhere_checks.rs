//! The checks before a change to an EKS Anywhere cluster, and what they do not hold back.

use kedge_api::summary::Actor;

use crate::anywhere::{NEXT_TEMPLATE, Quay, TEMPLATE, expansion, templates, vcenter, vms};
use crate::support::*;

const MACHINES: &str = "VSphereMachineConfig";

/// What the Cluster waits for the user to do.
async fn faults(stage: &Stage, quay: &Quay) -> Vec<String> {
    let waits = summary(stage, quay.cluster()).await.waits.into_iter();
    waits
        .filter(|it| it.actor == Actor::User)
        .map(|it| format!("{}: {}", it.code, it.message))
        .collect()
}

#[tokio::test(start_paused = true)]
async fn every_fault_of_a_new_cluster_is_told_at_once_and_nothing_is_made() {
    let (quay, mut stage) = (Quay::small(), Stage::new(0));
    vcenter(&stage).add_template(TEMPLATE, "v1.33.4", &["os:redhat"]);
    vcenter(&stage).take_away("/DC0/datastore/LocalDS_0");
    vcenter(&stage).take_away("/DC0/network/VM Network");

    let route = stage.plan(&quay.0).await;
    assert_eq!(route.steps.len(), 0);
    assert_eq!(attempt(&mut stage, &quay.0).await, NONE);
    let faults = faults(&stage, &quay).await;
    let planned = route.waits.iter().filter(|(_, it)| it.actor == Actor::User);
    let planned = planned.map(|(_, it)| format!("{}: {}", it.code, it.message));
    assert_eq!(Vec::from_iter(planned), faults);
    insta::assert_snapshot!(faults.join("\n"));

    remove(&mut stage, &quay.0).await;
    assert_eq!(stage.objects().await, []);
}

#[tokio::test(start_paused = true)]
async fn a_change_that_is_held_back_stops_neither_scaling_nor_healing_nor_deletion() {
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    vcenter(&stage).add_template(NEXT_TEMPLATE, "v1.34.4", &["os:ubuntu"]);
    let bad = (quay.upgraded().with_workers(0, "count", 2.into()))
        .with("Cluster", "kubernetesVersion", "1.35")
        .with("Cluster", "controlPlaneConfiguration.endpoint.host", "192.0.2.11")
        .with("VSphereDatacenterConfig", "network", "Other");
    let worker = vms(&stage).into_iter().find(|it| it.contains("md-0")).unwrap();
    vcenter(&stage).destroy(&worker);
    attempt(&mut stage, &bad.0).await;

    insta::assert_snapshot!(faults(&stage, &quay).await.join("\n"));
    assert_eq!(templates(&stage), [TEMPLATE; 3]);
    assert_eq!(condition(&stage, quay.cluster(), "Ready").await, "False");
    assert_eq!(condition(&stage, quay.cluster(), "ControlPlaneReady").await, "True");

    remove(&mut stage, &bad.0).await;
    assert_eq!((vms(&stage).len(), stage.objects().await), (0, vec![]));
}

#[tokio::test(start_paused = true)]
async fn a_template_whose_tags_have_drifted_still_scales_and_resizes_at_the_installed_version() {
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    vcenter(&stage).add_template(TEMPLATE, "v1.33.4", &[]);
    let (mut expected, quay) = (expansion(&stage).await, quay.with_workers(0, "count", 2.into()));
    stage.restart();
    converge(&mut stage, &quay.0).await;
    expected.get_mut("MachineDeployment quay-md-0").unwrap()["replicas"] = 2.into();
    assert_eq!((expansion(&stage).await, vcenter(&stage).clones()), (expected, 3));

    converge(&mut stage, &quay.with(MACHINES, "memoryMiB", 32768).0).await;
    assert_eq!(Vec::from_iter(vcenter(&stage).vms().iter().map(|it| it.memory_mib)), [32768; 3]);
}

#[tokio::test(start_paused = true)]
async fn an_upgrade_that_is_stuck_shows_its_root_cause_and_takes_the_cure() {
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    vcenter(&stage).break_template(NEXT_TEMPLATE);
    stage.apply(&quay.upgraded().0).await;
    // Two machines have had their ten minutes, and the third is held back.
    stage.pass(minutes(24)).await;
    let stuck = faults(&stage, &quay).await;
    assert!(stuck.iter().any(|it| it.contains("has not joined")), "{stuck:?}");
    assert_eq!(condition(&stage, quay.cluster(), "ControlPlaneReady").await, "False");

    converge(&mut stage, &quay.upgraded().with(MACHINES, "template", "/DC0/vm/mended").0).await;
    assert_eq!(templates(&stage), ["/DC0/vm/mended"; 2]);
    stage.apply(&quay.0).await;
    stage.pass(minutes(1)).await;
    wait(&stage, quay.cluster(), "version-downgrade").await;
}

#[tokio::test(start_paused = true)]
async fn an_upgrade_that_got_no_further_than_etcd_is_taken_back() {
    let etcd = json!({"count": 1, "machineGroupRef": {"name": "quay-etcd"}});
    let quay = Quay::small().with("Cluster", "externalEtcdConfiguration", etcd);
    let mut stage = running(&quay.0).await;
    vcenter(&stage).break_template("/DC0/vm/broken");
    let spoil = |it: &Manifest| match it.key().name.as_str() {
        "quay-cp" => it.with("template", "/DC0/vm/broken"),
        _ => it.clone(),
    };
    stage.apply(&quay.upgraded().edited(spoil).0).await;
    stage.pass(minutes(15)).await;
    assert!(templates(&stage).iter().any(|it| it == NEXT_TEMPLATE));

    converge(&mut stage, &quay.0).await;
    assert_eq!(templates(&stage), [TEMPLATE; 3]);
    assert_eq!(stage.sandbox.hazards(), NONE);
}

#[tokio::test(start_paused = true)]
async fn an_endpoint_that_another_cluster_holds_is_refused_unless_the_check_is_skipped() {
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    let second = quay.cluster().moved("default", "pier");
    assert_eq!(attempt(&mut stage, [&second]).await, NONE);
    wait(&stage, &second, "endpoint-in-use").await;

    let insistent = second.annotated("anywhere.eks.amazonaws.com/skip-ip-check", "true");
    let route = stage.plan([&insistent]).await;
    assert!(route.steps.iter().any(|it| it.what == "create KubeadmControlPlane eksa-system/pier"));
}

#[tokio::test(start_paused = true)]
async fn of_two_new_clusters_with_one_endpoint_only_the_first_is_made() {
    let (quay, stage) = (Quay::small(), Stage::new(0));
    let second = quay.cluster().moved("default", "wharf");
    let route = stage.plan(quay.0.iter().chain([&second])).await;
    let is_made = |name| {
        let what = format!("create KubeadmControlPlane eksa-system/{name}");
        route.steps.iter().any(|it| it.what == what)
    };
    assert_eq!(["quay", "wharf"].map(is_made), [true, false]);
    let is_told = |key: &_, code: &str| *key == second.key() && code == "endpoint-in-use";
    assert!(route.waits.iter().any(|(key, it)| is_told(key, &it.code)), "{:?}", route.waits);
}

#[tokio::test(start_paused = true)]
async fn a_missing_privilege_is_named_before_anything_is_made() {
    let (quay, mut stage) = (Quay::small(), Stage::new(0));
    vcenter(&stage).deny("Network.Assign");
    assert_eq!(attempt(&mut stage, &quay.0).await, NONE);
    let faults = faults(&stage, &quay).await;
    assert!(faults.iter().any(|it| it.contains("Network.Assign")), "{faults:?}");
}

#[tokio::test(start_paused = true)]
async fn errors_that_came_through_kubectl_are_all_told_and_leave_the_cluster_as_it_is() {
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    let bad = quay.with("Cluster", "controlPlaneConfiguration.count", 2);
    assert_eq!(attempt(&mut stage, &bad.with(MACHINES, "osFamily", "bottlerocket").0).await, NONE);
    assert_eq!(faults(&stage, &quay).await.len(), 3);
    assert_eq!(converge(&mut stage, &quay.0).await, NONE);
}

#[tokio::test(start_paused = true)]
async fn a_network_can_be_named_in_another_way_and_replaced_once_it_has_gone() {
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    converge(&mut stage, &quay.with("VSphereDatacenterConfig", "network", "VM Network").0).await;

    vcenter(&stage).take_away("/DC0/network/VM Network");
    converge(&mut stage, &quay.with("VSphereDatacenterConfig", "network", "Renamed").0).await;
    assert_eq!(faults(&stage, &quay).await, NONE);
}
