//! A Machine whose Node is in a real API server, with the real disruption controller.

use std::sync::Arc;

use jiff::Timestamp;
use kedge_engine::Clock;
use kedge_sandbox::{Config, Sandbox};
use kedge_sim::capi::Eks;
use kedge_sim::lone::Lone;
use kedge_sim::manifests::NAMESPACE;
use kedge_testbed::ControlPlane;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::support::{User, each, eventually};

const SPEED: u32 = 400;

/// No kubelet runs, so the test says that the pod is ready. With no grace period, none has to say
/// that it has stopped.
fn run_pod(workload: &ControlPlane, name: &str, node: &str, labels: Value) {
    let spec = json!({
        "nodeName": node,
        "terminationGracePeriodSeconds": 0,
        "containers": [{"name": "main", "image": "pause"}],
    });
    let metadata = json!({"name": name, "labels": labels});
    create(
        workload,
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}),
    );
    let ready = json!({"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]});
    let patch = json!({"status": ready}).to_string();
    workload.kubectl(&["patch", "pod", name, "--subresource=status", "-p", &patch]);
}

fn create(workload: &ControlPlane, object: Value) {
    workload.kubectl_with(&["create", "--validate=false", "-f", "-"], &object.to_string());
}

#[test]
fn a_real_node_is_repaired_and_then_drained_once_its_budget_allows() {
    let runtime = Runtime::new().unwrap();
    let clock = Clock::starting_at(Timestamp::now(), SPEED);
    let sandbox = Sandbox::new(Config {
        assume_existing: true,
        signers_clock: Some(Arc::new(Timestamp::now)),
        ..Config::new(move || clock.now())
    });
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    runtime.spawn(kedge_sandbox::serve(sandbox.clone(), listener));
    let workload = ControlPlane::with_token_webhook(&format!("{url}/_sandbox/token-review/tern"));
    sandbox.point_at("tern", &workload.url(), &workload.authority());
    sandbox.assume_instance_profile_exists(Lone::PROFILE).unwrap();
    let get = |what: &str| -> Value {
        serde_json::from_str(&workload.kubectl(&["get", what, "-o", "json"])).unwrap()
    };

    let taint = json!({"key": "web", "effect": "NoSchedule", "propagation": "Always"});
    let lone = Lone::new("one", "tern")
        .edited(|it| it.labelled("node-role.kubernetes.io/web", "").with("taints", [taint]));
    let (user, eks) = (User::of(&url), Eks::new("tern"));
    let manifests = eks.all().into_iter().chain(lone.all());
    user.declare(&Vec::from_iter(manifests.map(|it| json!(it.object()))));
    let apply = user.start("apply --yes -f app.json");

    // The test registers the instance's Node, as a kubelet would that knows no provider ID.
    eventually("an instance", || sandbox.instances().pop());
    let host = eventually("its addresses", || {
        let host = user.get(&format!("awsmachine one -n {NAMESPACE}"));
        (host["status"]["ready"] == true).then_some(host)
    });
    let addresses = &host["status"]["addresses"];
    let dns = addresses.as_array().unwrap().iter().find(|it| it["type"] == "InternalDNS");
    let name = dns.and_then(|it| it["address"].as_str()).unwrap();
    let unlabelled = json!({"key": "node.cluster.x-k8s.io/uninitialized", "effect": "NoSchedule"});
    let node = json!({
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name},
        "spec": {"taints": [unlabelled]},
        "status": {"addresses": addresses, "conditions": [{"type": "Ready", "status": "True"}]},
    });
    create(&workload, node);
    apply.finish().ok();
    let repaired = get(&format!("node/{name}"));
    let provider_id = format!("aws:///eu-west-1a/{}", sandbox.instances()[0].id);
    assert_eq!(repaired["spec"]["providerID"], provider_id);
    assert_eq!(repaired["metadata"]["labels"]["node-role.kubernetes.io/web"], "");
    // Admission adds the first, and no node controller runs to take it off.
    assert_eq!(each(&repaired["spec"]["taints"], "/key"), ["node.kubernetes.io/not-ready", "web"]);

    run_pod(&workload, "web-0", name, json!({"app": "web"}));
    run_pod(&workload, "free", name, json!({}));
    run_pod(&workload, "skipped", name, json!({"cluster.x-k8s.io/drain": "skip"}));
    workload.kubectl(&["create", "pdb", "web", "--selector=app=web", "--min-available=1"]);
    eventually("the budget", || (get("pdb/web")["status"]["currentHealthy"] == 1).then_some(()));

    let mut delete = user.start(&format!("delete machine one -n {NAMESPACE} --yes"));
    delete.await_text(&format!("cannot evict pod default/web-0 from Node tern/{name}"));
    let pods = || each(&get("pods")["items"], "/metadata/name").join(" ");
    eventually("the free pod to go", || (pods() == "skipped web-0").then_some(()));
    delete.await_text("PodDisruptionBudget default/web allows no disruption (disruption-budget)");
    assert_eq!(get(&format!("node/{name}"))["spec"]["unschedulable"], true);
    assert!(sandbox.instances()[0].is_live());

    workload.kubectl(&["patch", "pdb", "web", "-p", r#"{"spec": {"minAvailable": 0}}"#]);
    delete.finish().ok();
    assert_eq!(pods(), "skipped");
    assert_eq!(get("nodes")["items"], json!([]));
    assert!(!sandbox.instances()[0].is_live());
}
