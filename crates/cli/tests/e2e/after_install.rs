//! Commands on a cluster where Kedge is installed, and its pods do not run.

use serde_json::json;

use crate::support::manifests::role;
use crate::support::{Cluster, eventually};

fn owned(cluster: &Cluster) -> usize {
    cluster.server.resources().iter().filter(|it| it.tags.contains_key("kedge/owner")).count()
}

#[test]
fn an_installation_becomes_a_sandbox_only_if_no_controller_has_worked_on_it() {
    let cluster = Cluster::installed();
    cluster.kubectl_on("apply", role("tern"));
    let set_status = |status| {
        let patch = json!({"status": status});
        cluster
            .kubectl(&format!("patch roles.iam tern --subresource=status --type=merge -p {patch}"))
    };
    set_status(json!({"roleID": "AROAOFUPSTREAM"}));
    let refusal = "rehearse with `kedge apply --sandbox";
    cluster.user.run("controller --sandbox --kubeconfig kube").fails_with(refusal);
    set_status(json!(null));

    // A real controller that began earlier stands by, and must not take over the rehearsal.
    let lease = json!({
        "apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": "kedge"},
        "spec": {"holderIdentity": "other", "leaseDurationSeconds": 3600},
    });
    cluster.kubectl_on("create -n kedge-system", &lease);
    cluster.user.run("controller --sandbox --kubeconfig kube").fails_with(refusal);
    let mut standby = cluster.user.start("controller --kubeconfig pod");
    standby.await_text("standing by");
    standby.send_signal("STOP");
    cluster.kubectl_on("delete -n kedge-system", &lease);

    let sandbox = cluster.user.controller("--sandbox --kubeconfig kube");
    cluster.kubectl("wait --for=condition=Ready --timeout=5m roles.iam tern");
    assert_eq!(cluster.get("configmap kedge -n kedge-system")["data"]["instance"], "prod");
    sandbox.signal("TERM").ok();
    standby.signal("CONT").exits(1).says("has become a sandbox");
    assert_eq!(owned(&cluster), 0);
}

#[test]
fn a_command_that_stands_in_keeps_to_the_flags_of_the_installed_controller() {
    let cluster = Cluster::installed();
    let run = |line: &str| cluster.user.run(&format!("{line} --kubeconfig kube"));
    cluster.kubectl("create namespace unwatched");
    cluster.kubectl_on("apply -n unwatched", role("gull"));
    run("install --deletion-policy retain --watch-namespace default --observe-only").ok();
    cluster.user.declare(&[role("tern")]);
    run("apply --yes -f app.json -n unwatched").fails_with("does not watch; it watches default");
    run("plan -f app.json --detailed-exitcode").exits(3);
    let apply = cluster.user.start("apply --yes -f app.json --kubeconfig kube");
    eventually("the role to be observed only", || {
        let roles = cluster.get("roles.iam -n default");
        (roles["items"][0]["status"]["kedge"]["waits"][0]["code"] == "observe-only").then_some(())
    });
    apply.signal("INT").exits(3);
    assert_eq!(owned(&cluster), 0);

    run("install --observe-only false").ok();
    run("apply --yes -f app.json").ok();
    run("delete --yes role tern").ok();
    assert_eq!(owned(&cluster), 1);
    assert!(cluster.get("roles.iam gull -n unwatched")["status"].is_null());
}

#[test]
fn another_system_namespace_does_not_make_a_second_store() {
    let cluster = Cluster::installed();
    cluster.user.declare(&[role("tern")]);
    for line in ["apply --yes -f app.json", "controller", "status"] {
        let outcome =
            cluster.user.run(&format!("{line} --kubeconfig kube --system-namespace other"));
        outcome.fails_with("pass --system-namespace kedge-system");
    }
    assert_eq!(cluster.kubectl("get namespace other --ignore-not-found"), "");
}
