//! `kedge move`, from the embedded store to a real API server and back, under `--sandbox`.

use std::fs;

use kedge_testbed::{ControlPlane, Port};
use serde_json::json;

use crate::support::{User, each, eventually};

const CLUSTER: &str = include_str!("../../../../examples/cluster-api.yaml");
const MACHINES: &str = include_str!("../../../../examples/machines.yaml");
const ROLE: &str = r#"
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata: {name: tern, namespace: team}
spec:
  name: tern
  maxSessionDuration: 7200
  assumeRolePolicyDocument: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow",
    "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}]}'
---
apiVersion: v1
kind: Secret
metadata: {name: keys, namespace: team}
stringData: {key: a}
"#;

#[test]
fn a_move_to_kubernetes_and_back_outlasts_kills_and_changes_nothing_in_the_cloud() {
    let (user, plane, unused) = (User::offline(), ControlPlane::start(), Port::reserve());
    let kubectl = |line: &str| plane.kubectl(&Vec::from_iter(line.split(' ')));
    fs::copy(plane.kubeconfig(), user.path("kube")).unwrap();
    let url = format!("https://127.0.0.1:{}", unused.number);
    let install = user.start(&format!("install --kubeconfig kube --external-url {url}"));
    user.write("all.yaml", &[CLUSTER, MACHINES, ROLE].join("\n---\n"));
    user.run("apply --sandbox --instance gannet -f all.yaml").ok();
    install.finish().ok();
    kubectl("create secret generic unrelated --from-literal key=b");
    let world = || (user.rehearsal().resources(), user.rehearsal().instances());
    let (before, machines) = (world(), user.get("machines"));

    let controller = user.controller("");
    user.run("move --to-kubeconfig kube").exits(1).prints("3 Machine in").says("needs --yes");
    user.run("move --to-state other").exits(1).says("an engine holds");
    drop(controller);

    // A killed process keeps the Lease for 15 seconds, which deleting it saves.
    let there = "move --yes --to-kubeconfig kube";
    let kill_at = |resource: &str| {
        let (seen, mut moving) = (plane.audit_log().len(), user.start(there));
        eventually(resource, || {
            let is_running = moving.is_running();
            let has_come = plane.audit_log()[seen..].iter().any(|it| it.resource == resource);
            assert!(has_come || is_running, "the move ended before it wrote {resource}");
            has_come.then_some(())
        });
        drop(moving);
        kubectl("delete lease kedge -n kedge-system --ignore-not-found");
    };
    kill_at("configmaps");
    kill_at("machinesets");
    user.run("controller --kubeconfig kube").fails_with("the target of an unfinished move");
    kill_at("machines/status");
    user.run(there).ok().says("Moved: gannet");
    for line in ["apply -f all.yaml", "delete -f all.yaml", "controller"] {
        user.run(line).fails_with("has moved to the Kubernetes sandbox store");
    }
    user.run("apply --kubeconfig kube -f all.yaml").ok().prints("No changes.");

    let back = user.run("move --yes --kubeconfig kube --to-state state -o json").ok().json();
    let names = each(&back["objects"], "/name");
    assert!(names.contains(&"keys") && !names.contains(&"unrelated"), "{names:?}");
    user.run("apply --kubeconfig kube -f all.yaml").fails_with("has moved to the sandbox store");
    kubectl("delete roles.iam.services.k8s.aws tern -n team --timeout 1m");
    user.run("apply -f all.yaml").ok().prints("No changes.");
    assert_eq!(world(), before);
    let now = user.get("machines");
    assert_eq!(
        each(&now["items"], "/spec/providerID"),
        each(&machines["items"], "/spec/providerID")
    );

    user.edit("all.yaml", "  maxSessionDuration: 7200\n", "");
    user.run("apply -f all.yaml").ok();
    assert!(user.get("roles.iam tern -n team")["spec"]["maxSessionDuration"].is_null());
    user.run("delete -f all.yaml").ok();
    let status = user.run("status --orphans -o json").ok().json();
    assert_eq!(status, json!({"objects": [], "orphans": []}));
}
