//! Kedge as a controller: driven by kubectl, and with only the rights that `install` gives it.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::manifests::{role, role_arn};
use crate::support::{Cluster, Process, User, each, eventually};

const TERN: &str = include_str!("role_race.yaml");
const WAIT: &str = "wait --for=condition=Ready --timeout=5m";

/// With resyncs two seconds apart, these outlast the twenty in which a change is read again.
const RESYNCS: usize = 12;

/// Each object's Events as `action reason`, oldest first.
fn events(cluster: &Cluster, namespace: &str) -> BTreeMap<String, Vec<String>> {
    let mut list = cluster.get(&format!("events -n {namespace}"));
    let items = list["items"].as_array_mut().unwrap();
    items.sort_by_key(|event| event["eventTime"].to_string());
    let mut events = BTreeMap::<_, Vec<_>>::new();
    for event in items {
        let text = |pointer| event.pointer(pointer).and_then(Value::as_str).unwrap();
        let transition = format!("{} {}", text("/action"), text("/reason"));
        events.entry(text("/involvedObject/name").into()).or_default().push(transition);
    }
    events
}

/// The engine asks whose its credentials are at each resync.
#[track_caller]
pub fn await_resyncs(cluster: &Cluster, count: usize) {
    let seen = cluster.server.calls().len();
    eventually("several resyncs", || {
        let calls = cluster.server.calls_after(seen);
        let resyncs = calls.iter().filter(|call| call.operation == "GetCallerIdentity");
        (resyncs.count() >= count).then_some(())
    });
}

/// Once this many objects are announced as ready, nothing but the Lease may be written.
#[track_caller]
fn assert_silent(cluster: &Cluster, namespace: &str, objects: usize) {
    eventually("the last Events", || {
        let events = events(cluster, namespace);
        let ready = events.values().filter(|it| it.last().unwrap() == "Ready Ready");
        (ready.count() == objects).then_some(())
    });
    let (writes, calls) = (cluster.writes().len(), cluster.server.calls().len());
    await_resyncs(cluster, RESYNCS);
    let (renewals, noise): (Vec<_>, Vec<_>) =
        cluster.writes().split_off(writes).into_iter().partition(|it| it.resource == "leases");
    assert_eq!(noise, []);
    assert_ne!(renewals, []);
    let calls = cluster.server.calls_after(calls);
    assert!(calls.iter().any(|call| call.service == "iam"), "it did not look for drift");
    assert_eq!(calls.iter().find(|call| call.mutating), None);
}

/// Stops a controller, which must never have been denied anything.
#[track_caller]
pub fn assert_rights_sufficed(cluster: &Cluster, controller: Process) {
    let log = controller.signal("TERM").ok();
    assert!(!log.stderr.contains("forbidden"), "{log}");
    let mut denied = cluster.writes();
    // A namespace that is being deleted answers a new Event with a 403 too.
    denied.retain(|write| write.code == 403 && write.resource != "events");
    assert_eq!(denied, []);
}

#[test]
fn a_cluster_is_applied_rests_silently_and_goes_with_its_objects_or_its_namespace() {
    let cluster = Cluster::installed();
    let controller = cluster.controller("--resync 2s");
    cluster.kubectl("create namespace platform");
    cluster.kubectl_on("apply", TERN);
    cluster.kubectl_on(WAIT, TERN);
    assert_eq!(cluster.server.resources().len(), 5);

    // kubectl waits for a condition about the generation that it finds.
    let scaled = TERN.replace("desiredSize: 2", "desiredSize: 3");
    cluster.kubectl_on("apply", &scaled);
    cluster.kubectl_on("wait --for=condition=ACK.ResourceSynced --timeout=5m", &scaled);
    let group = &cluster.server.world()["123456789012"]["us-west-2"]["nodegroups"]["tern/general"];
    assert_eq!(group["scalingConfig"]["desiredSize"], 3);
    for object in cluster.get("kedge -n platform")["items"].as_array().unwrap() {
        let generation = if object["kind"] == "Nodegroup" { 2 } else { 1 };
        assert_eq!(object["metadata"]["generation"], generation, "{object:#}");
        for condition in object["status"]["conditions"].as_array().unwrap() {
            assert_eq!(condition["observedGeneration"], generation, "{object:#}");
        }
    }

    assert_silent(&cluster, "platform", 5);
    let events = events(&cluster, "platform");
    assert!(events["tern"].contains(&"Progressing Creating".into()), "{events:#?}");
    let repeats = |events: &Vec<String>| events.windows(2).any(|pair| pair[0] == pair[1]);
    assert!(!events.values().any(repeats), "{events:#?}");

    cluster.kubectl_on("delete --timeout=5m", TERN);
    assert_eq!(cluster.server.resources(), []);

    cluster.kubectl_on("apply", TERN);
    cluster.kubectl_on(WAIT, TERN);
    assert_eq!(cluster.server.resources().len(), 5);
    cluster.kubectl("delete namespace platform --timeout=5m");
    assert_eq!(cluster.server.resources(), []);
    assert_rights_sufficed(&cluster, controller);
}

#[test]
fn an_applied_export_breaks_kubectl_apply_until_kedge_has_seen_the_object() {
    let cluster = Cluster::installed();
    let described = |mut object: Value, text: &str| {
        object["spec"]["description"] = text.into();
        object.to_string()
    };
    let manifest = |text| described(role("a"), text);
    let controller = cluster.controller("");
    cluster.kubectl_on("apply", manifest("first"));
    cluster.kubectl_on(WAIT, role("a"));
    controller.signal("TERM").ok();

    // The export changes nothing, so the repair is all that Kedge has to write.
    cluster.kubectl_on("apply", described(cluster.get("roles.iam a"), "first"));
    let broken = cluster.plane.try_kubectl(&["apply", "-f", "-"], &manifest("second"));
    assert!(broken.unwrap_err().contains("must be specified for an update"));

    let controller = cluster.controller("");
    eventually("the repair", || {
        cluster.plane.try_kubectl(&["apply", "-f", "-"], &manifest("second")).ok()
    });
    cluster.kubectl_on(WAIT, role("a"));
    assert_eq!(
        cluster.server.world()["123456789012"]["global"]["roles"]["a"]["description"],
        "second"
    );
    // That apply took away the finalizer, which the export had named.
    assert_ne!(cluster.get("roles.iam a")["metadata"]["finalizers"], Value::Null);
    assert_rights_sufficed(&cluster, controller);
}

#[test]
fn the_controller_carries_on_when_the_api_server_restarts() {
    let cluster = Cluster::installed();
    let server = &cluster.server;
    let mut controller = cluster.controller("");
    cluster.kubectl("create namespace platform");
    cluster.kubectl_on("apply", TERN);
    let creates =
        || Vec::from_iter(server.mutations().into_iter().filter(|it| it.starts_with("Create")));
    eventually("the first create", || creates().pop());
    cluster.plane.without_api_server(|| controller.await_text("lost the Lease"));
    cluster.kubectl_on(WAIT, TERN);
    assert_eq!(server.resources().len(), 5);

    // With no resync due, only a new watch shows what follows.
    cluster.plane.restart_api_server();
    cluster.kubectl_on("apply", role("late"));
    cluster.kubectl_on(WAIT, role("late"));
    cluster.kubectl("delete kedge --all -A --timeout=5m");
    assert_eq!(server.resources(), []);
    let made = server.calls().into_iter().filter(|call| call.outcome == kedge_sandbox::Outcome::Ok);
    assert_eq!(made.filter(|call| call.operation.starts_with("Create")).count(), 6);
    controller.signal("TERM").ok();
}

fn export(name: &str, service: &str, kind: &str) -> Value {
    let source =
        json!({"group": format!("{service}.services.k8s.aws"), "kind": "Role", "name": "app"});
    json!({
        "apiVersion": "services.k8s.aws/v1alpha1",
        "kind": "FieldExport",
        "metadata": {"name": name},
        "spec": {
            "from": {"path": ".status.ackResourceMetadata.arn", "resource": source},
            "to": {"kind": kind, "name": "outputs"},
        },
    })
}

fn list(items: &[Value]) -> Value {
    json!({"apiVersion": "v1", "kind": "List", "items": items})
}

#[test]
fn a_role_in_another_account_waits_for_the_map_and_is_exported() {
    const ARN: &str = "arn:aws:iam::444455556666:role/app";
    const DEPLOYER: &str = "arn:aws:iam::444455556666:role/deployer";
    let cluster = Cluster::installed();
    cluster.server.add_role(DEPLOYER);
    let controller = cluster.controller("--resync 2s");
    cluster.kubectl("create namespace team");
    cluster.kubectl("annotate namespace team services.k8s.aws/team-id=blue");
    cluster.kubectl("create configmap outputs -n team");
    cluster.kubectl("create secret generic outputs -n team --from-literal=password=swordfish");
    let ours = [role("app"), export("open", "iam", "configmap"), export("hidden", "iam", "secret")];
    cluster.kubectl_on("apply -n team", export("foreign", "s3", "configmap"));
    cluster.kubectl_on("apply -n team", list(&ours));
    cluster.kubectl_on("wait -n team --for=condition=ACK.Recoverable --timeout=5m", role("app"));
    assert_eq!(cluster.server.mutations(), [""; 0]);

    cluster.kubectl(&format!(
        "create cm ack-role-team-map -n kedge-system --from-literal=blue={DEPLOYER}"
    ));
    cluster.kubectl_on(&format!("{WAIT} -n team"), list(&ours));
    let decoded =
        "get secret outputs -n team -o go-template={{range.data}}{{.|base64decode}},{{end}}";
    assert_eq!(cluster.kubectl(decoded), format!("swordfish,{ARN},"));
    cluster.kubectl(r#"patch configmap outputs -n team -p {"data":{"team.open":"drift"}}"#);
    eventually("the repair", || {
        (cluster.get("configmap outputs -n team")["data"] == json!({"team.open": ARN}))
            .then_some(())
    });
    cluster.kubectl_on(&format!("{WAIT} -n team"), list(&ours));
    assert_silent(&cluster, "team", ours.len());

    // The commands find the targets, which the store does not list, and pass over the third export.
    cluster.user.declare(&ours);
    cluster.user.run("plan --kubeconfig kube -n team -f app.json").ok().prints("No changes.");
    let status = cluster.user.run("status --kubeconfig kube -o json").ok().json();
    assert_eq!(each(&status["objects"], "/name"), ["app", "hidden", "open"]);
    assert!(cluster.writes().iter().all(|write| write.name != "foreign"));

    cluster.kubectl("delete namespace team --timeout=5m");
    assert_eq!(cluster.server.resources(), []);
    assert_rights_sufficed(&cluster, controller);
}

#[test]
fn exports_work_on_the_embedded_store_too() {
    let user = User::offline();
    let outputs = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "outputs"}});
    let [ours, foreign] = [("arn", "iam"), ("foreign", "s3")]
        .map(|(name, service)| export(name, service, "configmap"));
    user.declare(&[ours, foreign, outputs, role("app")]);
    user.run("apply --sandbox -f app.json")
        .ok()
        .says("Ready: 2 objects")
        .says("leaves this export alone");
    assert_eq!(user.get("configmap outputs")["data"], json!({"default.arn": role_arn("app")}));
    assert_eq!(user.get("fieldexport foreign")["metadata"].get("finalizers"), None);
    user.run("status").ok();
    user.run("delete -f app.json").ok().says("Deleted: 4 objects");
}
