//! EKS Anywhere on vSphere: `fixtures/vsphere.yaml`, from its creation to its deletion.

use std::collections::{BTreeMap, BTreeSet};

use kedge_api::anywhere::SYSTEM_NAMESPACE;
use kedge_api::summary::State;
use kedge_api::{Object, annotations};
pub use kedge_sim::anywhere::*;
use serde_json::Value;

use crate::support::*;

pub fn vms(stage: &Stage) -> BTreeSet<String> {
    vcenter(stage).vms().into_iter().map(|vm| vm.name).collect()
}

/// The path of the template of each VM that has joined.
pub fn templates(stage: &Stage) -> Vec<String> {
    let joined = vcenter(stage).vms().into_iter().filter(|vm| vm.has_joined);
    joined.map(|vm| format!("/DC0/vm/{}", vm.template)).collect()
}

/// The objects of a kind in `eksa-system`.
pub async fn parts(stage: &Stage, kind: &str) -> Vec<Object> {
    let mut objects = stage.objects().await;
    objects.retain(|it| it.kind == kind && it.metadata.namespace == SYSTEM_NAMESPACE);
    objects
}

/// The spec of each object that the Cluster expands into.
pub async fn expansion(stage: &Stage) -> BTreeMap<String, Value> {
    let is_part = |it: &Object| {
        it.annotation(annotations::OWNER).is_some_and(|it| it.contains("/anywhere.eks."))
    };
    let parts = stage.objects().await.into_iter().filter(is_part);
    parts.map(|it| (format!("{} {}", it.kind, it.metadata.name), it.spec().clone())).collect()
}

fn nodes(stage: &Stage) -> Vec<Value> {
    let nodes = stage.sandbox.administer("quay", "GET /api/v1/nodes", &Value::Null);
    nodes.unwrap()["items"].as_array().unwrap().clone()
}

/// The names of the Nodes that have a taint with this key.
fn tainted(stage: &Stage, key: &str) -> Vec<String> {
    let has = |node: &Value| {
        node["spec"]["taints"].as_array().into_iter().flatten().any(|it| it["key"] == key)
    };
    let nodes = nodes(stage).into_iter().filter(has);
    nodes.map(|it| it["metadata"]["name"].as_str().unwrap().to_owned()).collect()
}

fn labelled(stage: &Stage, key: &str) -> usize {
    nodes(stage).iter().filter(|it| it["metadata"]["labels"][key].is_string()).count()
}

#[tokio::test(start_paused = true)]
async fn a_full_cluster_gains_a_labelled_worker_alone_upgrades_rests_and_leaves_nothing() {
    let quay = Quay::full();
    let mut stage = running(&quay.0).await;
    let blocked = stage.writes_since(Mark::default()).into_iter().find(|it| it.contains("Blocked"));
    assert_eq!(blocked, None);
    let (first, before) = (vms(&stage), expansion(&stage).await);
    assert_eq!((first.len(), nodes(&stage).len()), (13, 10));
    assert_eq!(tainted(&stage, "example.com/app").len(), 3);
    assert_eq!(tainted(&stage, "node-role.kubernetes.io/control-plane").len(), 3);
    for r#type in [
        "Ready",
        "ControlPlaneInitialized",
        "ControlPlaneReady",
        "DefaultCNIConfigured",
        "WorkersReady",
    ] {
        assert_eq!(condition(&stage, quay.cluster(), r#type).await, "True", "{type}");
    }

    let quay =
        quay.with_workers(1, "count", 2.into()).with_workers(1, "labels", json!({"role": "infra"}));
    converge(&mut stage, &quay.0).await;
    let added = Vec::from_iter(&vms(&stage) - &first);
    assert!(vms(&stage).is_superset(&first) && added[0].starts_with("quay-md-1-"), "{added:?}");
    assert_eq!((vcenter(&stage).clones(), labelled(&stage, "role")), (14, 2));
    let mut changed = expansion(&stage).await;
    changed.retain(|name, spec| before.get(name) != Some(spec));
    assert_eq!(Vec::from_iter(changed.keys()), ["MachineDeployment quay-md-1"]);

    let quay = quay.upgraded();
    converge(&mut stage, &quay.0).await;
    assert_eq!(templates(&stage), [NEXT_TEMPLATE; 14]);
    assert_eq!((vms(&stage).len(), labelled(&stage, "role")), (14, 2));
    assert_eq!(expansion(&stage).await.len(), before.len(), "outdated templates are gone");
    assert_eq!(stage.sandbox.hazards(), NONE);

    let mark = stage.mark();
    stage.pass(minutes(30)).await;
    assert_eq!(stage.noise_since(mark), NONE);

    remove(&mut stage, &quay.0).await;
    assert_eq!((vms(&stage).len(), stage.objects().await), (0, vec![]));
}

#[tokio::test(start_paused = true)]
async fn the_control_plane_takes_labels_and_taints_in_place() {
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    let blocked = stage.writes_since(Mark::default()).into_iter().find(|it| it.contains("Blocked"));
    assert_eq!(blocked, None);
    let taint = json!([{"key": "example.com/core", "effect": "NoSchedule"}]);
    let marked = quay.with("Cluster", "controlPlaneConfiguration.labels", json!({"tier": "core"}));
    converge(&mut stage, &marked.with("Cluster", "controlPlaneConfiguration.taints", taint).0)
        .await;
    assert_eq!((labelled(&stage, "tier"), tainted(&stage, "example.com/core").len()), (1, 1));
    assert_eq!(tainted(&stage, "node-role.kubernetes.io/control-plane"), NONE);

    converge(&mut stage, &quay.0).await;
    assert_eq!((labelled(&stage, "tier"), tainted(&stage, "example.com/core").len()), (0, 0));
    assert_eq!(vcenter(&stage).clones(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_removed_group_goes_with_its_templates_and_an_autoscalers_count_stands() {
    let mut scaled = workers("md-0", 1);
    scaled["autoscalingConfiguration"] = json!({"minCount": 1, "maxCount": 3});
    let quay = Quay::small().with("Cluster", WORKERS, [&scaled, &workers("spare", 1)]);
    let mut stage = running(&quay.0).await;

    let mut deployment = parts(&stage, "MachineDeployment").await.remove(0);
    deployment.body["spec"]["replicas"] = 3.into();
    stage.store().update(&deployment).await.unwrap();
    converge(&mut stage, &quay.with("Cluster", WORKERS, [&scaled]).0).await;
    assert_eq!(vms(&stage).len(), 4);
    let mut names = stage.objects().await.into_iter().map(|it| it.metadata.name).chain(vms(&stage));
    assert_eq!(names.find(|name| name.contains("spare")), None);

    scaled["autoscalingConfiguration"]["maxCount"] = 2.into();
    converge(&mut stage, &quay.with("Cluster", WORKERS, [&scaled]).0).await;
    assert_eq!(vms(&stage).len(), 3);
}

#[tokio::test(start_paused = true)]
async fn a_renamed_group_keeps_a_worker_and_a_deletion_takes_a_new_thumbprint() {
    let pinned = |quay: &Quay, byte| {
        let (kind, thumbprint) = ("VSphereDatacenterConfig", [byte; 20].join(":"));
        (quay.with(kind, "insecure", false).with(kind, "thumbprint", &thumbprint), thumbprint)
    };
    let (quay, _) = pinned(&Quay::small(), "AA");
    let mut stage = running(&quay.0).await;
    let quay = quay.with("Cluster", WORKERS, [workers("renamed", 1)]);
    stage.apply(&quay.0).await;
    for _ in 0..60 {
        stage.pass(jiff::SignedDuration::from_secs(5)).await;
        let nodes = stage.sandbox.inside("quay").nodes();
        assert!(nodes.iter().filter(|it| it.is_ready && !it.is_cordoned).count() >= 2, "{nodes:?}");
        assert_ne!(summary(&stage, quay.cluster()).await.state, State::Blocked);
    }
    assert_ready(&stage, quay.cluster()).await;
    assert_eq!(vms(&stage).len(), 2);

    let (mended, thumbprint) = pinned(&quay, "BB");
    vcenter(&stage).set_thumbprint(&thumbprint);
    stage.delete([quay.cluster()]).await;
    stage.pass(minutes(3)).await;
    assert_eq!(vms(&stage).len(), 2);
    stage.apply(&mended.0[1..]).await;
    stage.until_ready().await.unwrap();
    assert_eq!(vms(&stage).len(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_cluster_that_is_applied_again_while_it_is_being_deleted_is_made_anew() {
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    let mark = stage.mark();
    stage.delete([quay.cluster()]).await;
    stage.pass(jiff::SignedDuration::from_secs(2)).await;
    stage.apply([quay.cluster()]).await;
    stage.until_ready().await.unwrap();
    let counts = ["Destroy_Task", "CloneVM_Task"].map(|it| calls(&stage, mark, it).len());
    assert_eq!((counts, vms(&stage).len()), ([2, 2], 2));
}

#[tokio::test(start_paused = true)]
async fn an_upgrade_that_is_killed_again_and_again_never_puts_a_group_ahead_of_its_turn() {
    let etcd = json!({"count": 1, "machineGroupRef": {"name": "quay-etcd"}});
    let quay = Quay::small().with("Cluster", "externalEtcdConfiguration", etcd);
    let mut stage = running(&quay.0).await;
    stage.apply(&quay.upgraded().0).await;
    let mut stages = BTreeSet::new();
    for round in 0..120 {
        stage.crash_after(Some(1 + round / 4));
        stage.pass(jiff::SignedDuration::from_secs(3)).await;
        let parts = expansion(&stage).await;
        let order =
            ["EtcdCluster quay-etcd", "KubeadmControlPlane quay", "MachineDeployment quay-md-0"];
        let are_new = order.map(|name| parts[name].to_string().contains("\"v1.34."));
        assert!(are_new.iter().rev().is_sorted(), "{are_new:?}");
        stages.insert(are_new);
        if are_new[2] {
            break;
        }
    }
    assert!(stages.len() > 2, "the crashes fell between no two writes: {stages:?}");
    stage.crash_after(None);
    stage.until_at_rest().await.unwrap();
    assert_eq!(templates(&stage), [NEXT_TEMPLATE; 3]);
    assert_eq!(stage.sandbox.hazards(), NONE);
}

#[tokio::test(start_paused = true)]
async fn a_lost_store_gets_the_same_parts_again_and_no_new_machine() {
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    let (before, secrets) = (expansion(&stage).await, parts(&stage, "Secret").await);
    vcenter(&stage).add_template(TEMPLATE, "v1.33.4", &[]);

    stage.replace_store("main");
    attempt(&mut stage, &quay.0).await;
    assert_eq!(expansion(&stage).await, before);
    let wait = summary(&stage, quay.cluster()).await.waits.remove(0);
    assert!(wait.message.contains("not their keys"), "{wait:?}");

    let keys = secrets.into_iter().filter(|it| !vms(&stage).contains(&it.metadata.name));
    let keys = Vec::from_iter(keys.map(Manifest::from));
    converge(&mut stage, &keys).await;
    assert_eq!(vcenter(&stage).clones(), 2);
}

#[tokio::test(start_paused = true)]
async fn what_the_cluster_says_of_pausing_protection_and_retention_covers_its_parts() {
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    let before = vms(&stage);
    vcenter(&stage).destroy(before.iter().find(|it| it.contains("md-0")).unwrap());
    for pause in [annotations::PAUSED, "anywhere.eks.amazonaws.com/paused"] {
        let paused = quay.annotated(pause, "true").with_workers(0, "count", 2.into());
        assert_eq!(attempt(&mut stage, &paused.0).await, NONE);
        wait(&stage, quay.cluster(), "paused").await;
    }

    let protected = quay.annotated(annotations::DELETION_PROTECTION, "true");
    converge(&mut stage, &protected.0).await;
    let healed = vms(&stage);
    assert_eq!(healed.len(), 2);
    stage.delete(&quay.0).await;
    stage.pass(minutes(20)).await;
    wait(&stage, quay.cluster(), "deletion-protected").await;

    stage.apply(&quay.annotated(annotations::DELETION_POLICY, "retain").0).await;
    remove(&mut stage, &quay.0).await;
    assert_eq!(stage.get(&quay.cluster().key()).await, None);
    converge(&mut stage, &quay.0).await;
    assert_eq!(vms(&stage), healed);
}

#[tokio::test(start_paused = true)]
async fn a_second_cluster_of_the_same_name_takes_and_deletes_nothing() {
    let quay = Quay::small();
    let mut stage = running(&quay.0).await;
    let before = expansion(&stage).await;
    let twin = quay.upgraded().edited(|it| it.moved("a-team", &it.key().name));
    assert_eq!(attempt(&mut stage, &twin.0).await, NONE);
    let wait = wait(&stage, twin.cluster(), "claimed-twice").await;
    assert!(wait.message.contains("default/quay"), "{wait:?}");

    assert_eq!(remove(&mut stage, &twin.0).await, NONE);
    assert_eq!(expansion(&stage).await, before);
}
