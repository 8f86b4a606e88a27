//! Several processes on one store, and stopping them.

use serde_json::json;

use crate::support::manifests::{Manifest, cluster, policy, role};
use crate::support::{Server, User, each, eventually};

/// Keeps any cluster from being created, while everything else goes ahead.
fn hold_up_clusters(server: &Server) {
    server.inject(&json!({"effect": "throttle", "operation": "CreateCluster"}));
}

#[test]
fn status_reads_while_apply_runs_and_an_interrupted_apply_resumes() {
    let server = Server::start();
    let user = server.user();
    hold_up_clusters(&server);
    user.declare(&[cluster("tern", "plane"), role("plane")]);
    let mut watch = user.start("status --watch");
    let mut apply = user.start("apply --yes -f app.json");
    apply.await_text("(throttled)");
    watch.await_text("Role default/plane: Ready");

    let status = user.run("status -o json").exits(3).json();
    assert_eq!(each(&status["objects"], "/state"), ["Progressing", "Ready"]);
    user.run("kubeconfig tern").fails_with("no endpoint yet");
    user.run("controller").fails_with("another engine holds the store");
    apply.signal("INT").exits(3).says("Not settled: interrupted");
    user.run("status").exits(3).says("no engine is running");

    server.lift_faults();
    user.run("apply --yes -f app.json").ok();
    watch.await_text("Cluster default/tern: Ready");
    watch.signal("INT").ok();
}

#[test]
fn apply_stops_at_its_timeout() {
    let server = Server::start();
    let user = server.user();
    hold_up_clusters(&server);
    user.declare(&[cluster("tern", "plane"), role("plane")]);
    let apply = user.run("apply --yes -f app.json --timeout 1s -o json").exits(3);
    let objects = apply.says("timed out after 1s").json()["objects"].take();
    assert_eq!(objects[0]["state"], "Progressing");
}

#[test]
fn apply_and_delete_leave_the_work_to_a_running_controller() {
    let server = Server::start();
    let user = server.user();
    let controller = user.controller("");
    user.declare(&[role("tern")]);
    let own_key = [("AWS_ACCESS_KEY_ID", Some("laptop"))];
    let apply = user.run_with(&own_key, "apply --yes -f app.json");
    apply.ok().says("another process runs the engine");
    assert_eq!(server.resources().len(), 1);
    let delete = user.run_with(&own_key, "delete --yes -f app.json -o json");
    assert_eq!(delete.ok().json(), json!({"objects": []}));

    assert_eq!(server.resources(), []);
    assert!(server.calls().iter().all(|call| !call.mutating || call.access_key == "test"));
    controller.signal("TERM").ok();
}

#[test]
fn apply_takes_over_when_the_controller_dies() {
    let user = User::offline();
    let controller = user.controller("--sandbox");
    let mut apply = user.start("apply -f examples/eks.yaml");
    apply.await_text("another process runs the engine");
    drop(controller);
    apply.finish().ok();
    assert_eq!(user.rehearsal().resources().len(), 7);
}

#[test]
fn a_controller_at_rest_keeps_reading_and_writes_nothing() {
    let server = Server::start();
    let user = server.user();
    user.apply(&[role("tern").with("description", "at rest"), policy("read", "s3:GetObject")]);
    let state = || (server.mutations(), user.get("role"), user.get("policy"));
    let (before, seen) = (state(), server.calls().len());

    let _controller = user.controller("--resync 1s");
    eventually("three more looks at the policy", || {
        let calls = server.calls_after(seen);
        (calls.iter().filter(|call| call.operation == "GetPolicy").count() > 3).then_some(())
    });
    assert_eq!(state(), before);
}
