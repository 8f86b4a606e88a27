//! Between a Machine and its Node: what is kept on the Node, and how it is emptied.

use kedge_api::capi::annotations::{
    EXCLUDE_DRAINING, EXCLUDE_VOLUME_DETACH, PRE_DRAIN_HOOK, PRE_TERMINATE_HOOK,
};
use kedge_api::summary::Actor;
use kedge_sandbox::{KUBERNETES, Node, Workloads};
use kedge_sim::capi::Eks;
use kedge_sim::lone::Lone;
use serde_json::Value;

use crate::support::*;

const WEB: &[(&str, &str)] = &[("app", "web")];
const UNINITIALISED: &str = "node.cloudprovider.kubernetes.io/uninitialized";

async fn cluster_with(machines: &[&Lone]) -> (Stage, Workloads) {
    let mut stage = Stage::new(0);
    stage.sandbox.assume_instance_profile_exists(Lone::PROFILE).unwrap();
    let eks = Eks::new("tern");
    stage.apply(eks.all().into_iter().chain(machines.iter().flat_map(|it| it.all()))).await;
    stage.until_ready().await.unwrap();
    let inside = stage.sandbox.inside("tern");
    (stage, inside)
}

fn node_of(inside: &Workloads, lone: &Lone) -> Option<Node> {
    let machine = lone.machine.key().name.clone();
    let is_its =
        |it: &Node| it.object["metadata"]["annotations"]["cluster.x-k8s.io/machine"] == machine;
    inside.nodes().into_iter().find(is_its)
}

fn taints(node: &Node) -> Vec<&str> {
    let all = node.object["spec"]["taints"].as_array().unwrap().iter();
    let mut keys = Vec::from_iter(all.map(|it| it["key"].as_str().unwrap()));
    keys.sort();
    keys
}

fn taint(key: &str, propagation: &str) -> Value {
    json!({"key": key, "effect": "NoSchedule", "propagation": propagation})
}

fn running_instances(stage: &Stage) -> usize {
    stage.sandbox.instances().iter().filter(|it| it.is_live()).count()
}

async fn is_gone(stage: &Stage, lone: &Lone) -> bool {
    stage.get(&lone.machine.key()).await.is_none()
}

#[tokio::test(start_paused = true)]
async fn a_node_without_a_provider_id_is_repaired_and_keeps_its_machines_labels_and_taints() {
    let (mut stage, inside) = cluster_with(&[]).await;
    assert!(inside.withhold_provider_ids());
    let plain = Lone::new("one", "tern");
    let lone = plain.edited(|it| {
        it.labelled("node-role.kubernetes.io/web", "")
            .labelled("team", "a")
            .annotated("a.node.cluster.x-k8s.io/rack", "7")
            .with("taints", [taint("kept", "Always"), taint("once", "OnInitialization")])
    });
    stage.apply(lone.all()).await;
    stage.pass(minutes(3)).await;
    let node = node_of(&inside, &lone).unwrap();
    let instance = stage.sandbox.instances().remove(0).id;
    assert!(node.object["spec"]["providerID"].as_str().unwrap().ends_with(&instance));
    assert_eq!(
        taints(&node),
        ["kept", UNINITIALISED, "once"],
        "a cloud controller gets its chance"
    );
    stage.until_ready().await.unwrap();
    let node = node_of(&inside, &lone).unwrap();
    assert_eq!(taints(&node), ["kept", "once"]);
    let metadata = &node.object["metadata"];
    assert_eq!(metadata["labels"]["node-role.kubernetes.io/web"], "");
    assert_eq!(metadata["labels"]["team"], Value::Null);
    assert_eq!(metadata["annotations"]["a.node.cluster.x-k8s.io/rack"], "7");

    let theirs = json!({
        "metadata": {"labels": {"node-role.kubernetes.io/web": null, "node-role.kubernetes.io/own": ""}},
        "spec": {"taints": [{"key": "own", "effect": "NoExecute"}]},
    });
    let request = format!("PATCH /api/v1/nodes/{}", node.name);
    let patch = |stage: &Stage, body| stage.sandbox.administer("tern", &request, body);
    assert!(patch(&stage, &theirs).is_some());
    let another_id = json!({"spec": {"providerID": "aws:///i-0"}});
    assert_eq!(patch(&stage, &another_id), None, "it can be set only once");
    stage.until_at_rest().await.unwrap();
    let node = node_of(&inside, &lone).unwrap();
    assert_eq!(taints(&node), ["kept", "own"]);
    assert_eq!(node.object["metadata"]["labels"]["node-role.kubernetes.io/web"], "");

    // The Node itself shows what was set, so that needs no record.
    stage.replace_store("main");
    stage.apply(Eks::new("tern").all().into_iter().chain(plain.all())).await;
    stage.until_ready().await.unwrap();
    let node = node_of(&inside, &lone).unwrap();
    assert_eq!(taints(&node), ["own"]);
    let metadata = node.object["metadata"].to_string();
    assert!(metadata.contains("io/own") && !metadata.contains("io/web"), "{metadata}");
    assert!(!metadata.contains("rack"), "{metadata}");
}

#[tokio::test(start_paused = true)]
async fn removal_goes_through_hooks_a_budget_and_volumes_in_order() {
    let (plain, other) = (Lone::new("one", "tern"), Lone::new("two", "tern"));
    let last_hook = plain.edited(|it| it.annotated(&format!("{PRE_TERMINATE_HOOK}/backup"), ""));
    let lone = last_hook.edited(|it| it.annotated(&format!("{PRE_DRAIN_HOOK}/migrate"), ""));
    let (mut stage, inside) = cluster_with(&[&lone, &other]).await;
    let (node, machine) = (node_of(&inside, &lone).unwrap().name, &lone.machine);
    for (name, owner, labels) in [
        ("web-a", "ReplicaSet", WEB),
        ("web-b", "ReplicaSet", WEB),
        ("agent", "DaemonSet", &[]),
        ("skipped", "Job", &[("cluster.x-k8s.io/drain", "skip")]),
        ("batch", "Job", &[("cluster.x-k8s.io/drain", "wait-completed")]),
    ] {
        assert!(inside.add_pod(name, &node, owner, labels));
    }
    // More than one page.
    assert!((0..60).all(|it| inside.add_pod(&format!("free-{it}"), &node, "Job", &[])));
    assert!(inside.set_budget("web", 2) && inside.set_volumes(&node, &["vol-1"]));

    stage.delete([machine]).await;
    stage.pass(minutes(2)).await;
    assert!(wait(&stage, machine, "deletion-hook").await.message.contains("/migrate"));
    assert!(!node_of(&inside, &lone).unwrap().is_cordoned);
    let route = stage.plan([]).await;
    let steps = Vec::from_iter(route.steps.iter().filter_map(|it| it.what.split(' ').next()));
    assert_eq!(steps, ["cordon", "evict", "terminate", "delete"], "{route:#?}");

    stage.apply([&last_hook.machine]).await;
    stage.pass(minutes(2)).await;
    let held = wait(&stage, machine, "disruption-budget").await.message;
    assert!(held.contains("pod default/web-a") && held.contains("Budget default/web "), "{held}");
    assert_eq!(inside.pods_on(&node), ["agent", "batch", "skipped", "web-a", "web-b"]);
    let mark = stage.mark();
    stage.pass(minutes(7)).await;
    assert_eq!(stage.noise_since(mark), NONE);

    // The budget is at zero again while the first replacement starts.
    assert!(inside.set_budget("web", 1));
    stage.pass(minutes(1) / 2).await;
    let brief = wait(&stage, machine, "draining").await;
    assert!(brief.actor == Actor::Cloud && brief.message.contains("web-b"), "{brief:?}");
    stage.pass(minutes(3)).await;
    assert!(wait(&stage, machine, "draining").await.message.contains("batch to complete"));
    assert!(inside.complete_pod("batch"));
    stage.pass(minutes(1)).await;
    assert!(wait(&stage, machine, "draining").await.message.contains("vol-1"));
    assert!(inside.set_volumes(&node, &[]));
    stage.pass(minutes(1)).await;
    assert!(wait(&stage, machine, "deletion-hook").await.message.contains("/backup"));
    assert_eq!(inside.pods_on(&node), ["agent", "batch", "skipped"]);
    assert_eq!(running_instances(&stage), 2);
    let began = stored(&stage, machine).await.status()["deletion"].clone();
    assert_eq!(began.as_object().unwrap().len(), 4, "{began}");

    stage.apply([&plain.machine]).await;
    stage.until_ready().await.unwrap();
    assert!(is_gone(&stage, &lone).await);
    assert_eq!((running_instances(&stage), inside.nodes().len()), (1, 1));
}

#[tokio::test(start_paused = true)]
async fn no_removal_waits_for_ever_on_what_cannot_answer() {
    let [timed, silent, unlisted, excluded, last] =
        ["timed", "silent", "unlisted", "excluded", "last"].map(|name| Lone::new(name, "tern"));
    let timed = timed.edited(|it| it.with("deletion.nodeDrainTimeoutSeconds", 600));
    let (mut stage, inside) = cluster_with(&[&timed, &silent, &unlisted, &excluded, &last]).await;
    let name = |lone| node_of(&inside, lone).unwrap().name;
    assert!(inside.add_pod("web", &name(&timed), "Job", WEB) && inside.set_budget("web", 1));
    assert!(inside.add_pod("web-2", &name(&last), "Job", WEB) && inside.set_budget("web", 2));
    assert!(inside.add_pod("stuck", &name(&silent), "Job", &[]));
    assert!(inside.set_volumes(&name(&silent), &["vol-1"]));
    assert!(inside.set_condition(&name(&silent), "Ready", "Unknown"));
    assert!(inside.delete_node(&name(&unlisted)));

    stage.delete([&timed.machine, &silent.machine, &unlisted.machine]).await;
    stage.pass(minutes(6)).await;
    assert!(is_gone(&stage, &silent).await && is_gone(&stage, &unlisted).await);
    wait(&stage, &timed.machine, "disruption-budget").await;

    // Neither a restart nor an outage stops the clock.
    inside.cut_off();
    stage.restart();
    stage.delete([&excluded.machine]).await;
    stage.pass(minutes(3)).await;
    assert!(
        wait(&stage, &excluded.machine, "cluster-unreachable").await.fix.contains(EXCLUDE_DRAINING)
    );
    assert_eq!(running_instances(&stage), 3);
    stage.pass(minutes(2)).await;
    let began = stored(&stage, &timed.machine).await.status()["deletion"].clone();
    assert!(began["waitForNodeVolumeDetachStartTime"].is_string(), "{began}");
    stage
        .apply([&excluded
            .machine
            .annotated(EXCLUDE_DRAINING, "")
            .annotated(EXCLUDE_VOLUME_DETACH, "")])
        .await;
    stage.pass(minutes(3)).await;
    assert!(is_gone(&stage, &excluded).await);
    stage.sandbox.clear_faults();
    stage.until_ready().await.unwrap();
    assert_eq!(running_instances(&stage), 1);

    // A cluster takes its Nodes with it, whatever their budgets say.
    let mark = stage.mark();
    remove(&mut stage, Eks::new("tern").all()).await;
    assert_eq!(running_instances(&stage), 0);
    assert!(!stage.calls_since(mark).iter().any(|it| it.service == KUBERNETES && it.mutating));
}

#[tokio::test(start_paused = true)]
async fn a_machine_that_is_protected_retained_or_applied_again_keeps_its_node_in_service() {
    let [guarded, kept, other] = ["guarded", "kept", "other"].map(|name| Lone::new(name, "tern"));
    let protection = |word| guarded.edited(|it| it.annotated("kedge/deletion-protection", word));
    let kept = kept.edited(|it| it.annotated("kedge/deletion-policy", "retain"));
    let (mut stage, inside) = cluster_with(&[&protection("true"), &kept, &other]).await;
    stage.until_at_rest().await.unwrap();
    let mark = stage.mark();
    stage.pass(stage.options.settings.resync).await;
    let reads = |operation| calls(&stage, mark, operation).len();
    assert!(reads("GetNode") == 0 && reads("ListNodes") <= 2, "{:#?}", stage.calls_since(mark));

    let name = |lone| node_of(&inside, lone).unwrap().name;
    assert!(inside.add_pod("web", &name(&guarded), "Job", WEB) && inside.set_budget("web", 1));
    assert!(inside.add_pod("free", &name(&kept), "Job", &[]));
    stage.delete([&guarded.machine, &kept.machine]).await;
    stage.pass(minutes(3)).await;
    assert!(is_gone(&stage, &kept).await);
    wait(&stage, &guarded.machine, "deletion-protected").await;
    assert_eq!(stage.mutations_since(mark), NONE);
    assert_eq!(inside.pods_on(&name(&kept)), ["free"]);

    let unprotected = protection("false");
    stage.apply([&unprotected.machine]).await;
    stage.delete([&guarded.machine]).await;
    stage.pass(minutes(2)).await;
    wait(&stage, &guarded.machine, "disruption-budget").await;
    assert!(node_of(&inside, &guarded).unwrap().is_cordoned);

    // In a local store, applying an object again takes its deletion back.
    stage.apply(unprotected.all()).await;
    stage.until_ready().await.unwrap();
    assert!(!node_of(&inside, &guarded).unwrap().is_cordoned);
    assert_eq!(stored(&stage, &guarded.machine).await.status()["deletion"], Value::Null);
    assert_eq!(running_instances(&stage), 3);
}
