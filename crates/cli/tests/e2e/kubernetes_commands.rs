//! The commands, with a real API server as their store.

use kedge_testbed::ControlPlane;
use serde_json::{Value, json};

use crate::support::manifests::{Manifest, role};
use crate::support::{CLOSED_PORT, Server, User, each};

/// `kube` is where the user's KUBECONFIG points.
const CLUSTER: &str = "--kubeconfig kube";

fn give_access(plane: &ControlPlane, user: &User) {
    std::fs::copy(plane.kubeconfig(), user.path("kube")).unwrap();
}

/// A control plane that has the CRDs, and that the user can reach.
fn cluster_for(user: &User) -> ControlPlane {
    let plane = ControlPlane::start();
    give_access(&plane, user);
    let crds = user.run("crds").ok().stdout;
    plane.kubectl_with(&["create", "-f", "-"], &crds);
    plane.kubectl(&["wait", "--for=condition=Established", "--timeout=5m", "crds", "--all"]);
    plane
}

/// The resource version of each object that Kedge could have written.
fn versions(plane: &ControlPlane) -> String {
    let kinds = "namespaces,secrets,roles.iam,clusters.eks,nodegroups.eks,addons.eks";
    let columns = "custom-columns=NAME:.metadata.name,VERSION:.metadata.resourceVersion";
    plane.kubectl(&["get", kinds, "-A", "-o", columns])
}

fn core(kind: &str, name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}})
}

#[test]
fn every_command_works_on_a_cluster() {
    let server = Server::start();
    let user = server.user();
    let plane = cluster_for(&user);
    let run = |line: &str| user.run(&format!("{line} {CLUSTER}"));
    let (before, files) = (versions(&plane), user.files());

    let plan = run("plan -f examples/eks.yaml -n team -o json").ok();
    let plan = plan.says("applying creates the namespace team").json();
    assert!(each(&plan["steps"], "/object/kind").contains(&"Nodegroup"), "{plan:#}");
    run("apply -f examples/eks.yaml -n team")
        .exits(1)
        .says("from the Kubernetes store at https://");
    assert_eq!((versions(&plane), server.mutations()), (before, vec![]));

    run("apply --yes -f examples/eks.yaml -n team --instance prod").ok().says("the instance prod");
    let wait = ["wait", "--for=condition=Ready", "--timeout=0", "-n", "team", "--all"];
    plane.kubectl(&[&wait[..], &["roles.iam,clusters.eks,nodegroups.eks,addons.eks"]].concat());
    let status = user.run("status -o json --context testbed").ok().json();
    assert!(each(&status["objects"], "/kind").contains(&"Cluster"));
    let cluster = run("get clusters -A -o json").ok().json()["items"][0].take();
    let name = cluster["metadata"]["name"].as_str().unwrap();
    run(&format!("get cluster {name} -n team")).ok().prints("ACTIVE");
    run(&format!("kubeconfig {name}")).ok().prints(cluster["status"]["endpoint"].as_str().unwrap());
    run("status --orphans").ok().prints("No orphans.");

    let settled = (versions(&plane), server.mutations());
    run("plan -f examples/eks.yaml -n team --detailed-exitcode").ok();
    run("apply -f examples/eks.yaml -n team").ok();
    assert_eq!((versions(&plane), server.mutations()), settled);
    run("status --instance test").fails_with("holds the instance prod");
    run("status --sandbox").fails_with("cannot be used with --sandbox");

    run("delete --yes -f examples/eks.yaml -n team").ok();
    assert_eq!(plane.kubectl(&["get", "roles.iam,clusters.eks", "-A", "-o", "name"]), "");
    assert!(server.resources().iter().all(|it| !it.tags.contains_key("kedge/owner")));
    assert!(user.files() == files, "a real cloud's store on a cluster needs no local file");
}

#[test]
fn a_cluster_remembers_that_it_is_a_sandbox_and_asks_before_it_loses_a_namespace() {
    let user = User::offline();
    let plane = cluster_for(&user);
    let run = |line: &str| user.run(&format!("{line} {CLUSTER}"));
    let mut secret = core("Secret", "token");
    secret["stringData"] = json!({"key": "a"});
    user.declare(&[role("tern"), secret]);
    run("apply --sandbox --instance trial -f app.json -n team").ok();
    assert!(user.path("state/worlds/trial/sandbox.jsonl").exists());
    run("plan -f app.json -n team --detailed-exitcode").ok();
    run("get secrets -n team -o name").ok().prints("secret/token");
    assert_eq!(run("get secret token -n team -o json").ok().json()["data"]["key"], "YQ==");

    run("delete secret token -n team").ok().says("Deleted: 1 object");
    run("get secret token -n team").fails_with("not found");

    let before = versions(&plane);
    run("delete namespace team").exits(1).says("needs --yes").says("also what is not Kedge's");
    run("delete --yes namespace team default").fails_with("Namespace default was refused");
    run("delete --yes namespace kedge-system").fails_with("holds this store's instance name");
    assert_eq!(versions(&plane), before);
    run("delete --yes namespace team").ok();
    assert!(plane.try_kubectl(&["get", "namespace", "team"], "").unwrap_err().contains("NotFound"));
}

#[test]
fn a_deletion_is_never_taken_back_and_never_skips_the_cloud() {
    let server = Server::start();
    let user = server.user();
    let plane = cluster_for(&user);
    let run = |line: &str| user.run(&format!("{line} {CLUSTER}"));
    let has_role = || server.resources().iter().any(|it| it.tags.contains_key("kedge/owner"));
    user.declare(&[role("tern").annotated("kedge/deletion-protection", "true")]);
    run("apply --yes -f app.json").ok();
    run("delete --yes role tern").exits(3).says("nothing was deleted");

    plane.kubectl(&["delete", "roles.iam", "tern", "--wait=false"]);
    user.declare(&[role("tern")]);
    let before = versions(&plane);
    run("apply --yes -f app.json").fails_with("is being deleted, so nothing was changed");
    assert_eq!(versions(&plane), before);

    // As the message advises.
    plane.kubectl(&["annotate", "roles.iam", "tern", "kedge/deletion-policy=retain"]);
    plane.kubectl(&["annotate", "roles.iam", "tern", "kedge/deletion-protection-"]);
    run("delete --yes role tern").ok();
    assert!(has_role());

    // No engine has seen this object, so it has no finalizer.
    plane.kubectl_with(&["apply", "-f", "-"], &role("tern").to_string());
    run("delete --yes role tern").ok();
    assert!(!has_role());
}

#[test]
fn a_cluster_without_the_crds_is_told_to_install_and_left_as_it_is() {
    let (user, plane) = (User::offline(), ControlPlane::start());
    give_access(&plane, &user);
    user.declare(&[role("tern")]);
    for line in ["plan -f app.json", "apply -f app.json", "delete role a", "status", "get roles"] {
        user.run(&format!("{line} --sandbox {CLUSTER}")).fails_with("; run `kedge install`");
    }
    assert!(plane.audit_log().iter().all(|write| write.namespace != "kedge-system"));
    user.run("status").ok().says("no managed objects in the store in");
}

#[test]
fn a_cluster_that_cannot_be_reached_is_an_error_that_says_why() {
    let user = User::offline();
    user.run("status --kubeconfig missing").fails_with("cannot use the kubeconfig").says("missing");
    user.run("status --in-cluster").fails_with("--in-cluster needs a pod");
    user.run("status --in-cluster --context a").exits(2);
    user.run("status --system-namespace a/b").exits(2);

    let kubeconfig = json!({
        "current-context": "c",
        "contexts": [{"name": "c", "context": {"cluster": "c"}}],
        "clusters": [{"name": "c", "cluster": {"server": CLOSED_PORT}}],
    });
    user.write("kube", &kubeconfig.to_string());
    user.run("status --context other").fails_with("cannot use the kubeconfig").says("other");
    user.run("status --context c")
        .fails_with(&format!("cannot reach the API server at {CLOSED_PORT}: Connection refused"));

    user.write("kube", "users:\n- name: a\n  user: {token: hunter2\n");
    let outcome = user.run("status --context c").fails_with("cannot use the kubeconfig");
    assert!(!outcome.stderr.contains("hunter2"));
}

#[test]
fn a_cluster_whose_objects_another_controller_has_worked_on_cannot_become_a_sandbox() {
    let user = User::offline();
    let plane = cluster_for(&user);
    plane.kubectl_with(&["create", "-f", "-"], &role("tern").to_string());
    let (kind, status) = ("roles.iam.services.k8s.aws", r#"{"status": {"roleID": "AROA1"}}"#);
    plane.kubectl(&["patch", kind, "tern", "--subresource=status", "--type=merge", "-p", status]);
    user.run(&format!("controller --sandbox {CLUSTER}")).fails_with("manages a real cloud");
}
