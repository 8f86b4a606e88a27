//! `kedge doctor`, on files and on a real API server.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use base64::prelude::{BASE64_STANDARD, Engine};
use kedge_testbed::ControlPlane;
use serde_json::{Value, json};

use crate::support::{KEDGE, Process, SHOP, User, each};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../doctor/fixtures/cases");
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
const ROLES: &str = include_str!("../../../../deploy/doctor-role.yaml");

/// A user whose folder `case` has the files of one case.
fn with_case(number: usize) -> User {
    let user = User::offline();
    fs::create_dir(user.path("case")).unwrap();
    for entry in fs::read_dir(CASES).unwrap().map(Result::unwrap) {
        if entry.file_name().to_string_lossy().starts_with(&format!("{number}-")) {
            fs::copy(entry.path(), user.path("case").join(entry.file_name())).unwrap();
        }
    }
    user
}

#[test]
fn each_case_gives_its_root_cause_first_and_so_does_its_bundle() {
    let causes = [
        "terminal-not-retried",
        "shared-bootstrap-config",
        "node-never-joined",
        "poisoned-last-applied",
        "node-missing-provider-id",
    ];
    for (number, cause) in (1..).zip(causes) {
        let user = with_case(number);
        let report = user.run("doctor -f case -o json --bundle b.tgz").exits(3).json();
        let first = &report["findings"][0];
        assert_eq!((&first["code"], &first["severity"]), (&json!(cause), &json!("error")));
        assert!(first["location"].as_str().unwrap().starts_with("case/"), "{first}");
        assert_eq!(user.run("doctor -f b.tgz -o json").exits(3).json(), report);
        user.run(&format!("explain {cause}")).ok().prints("fix: ");
    }
}

#[test]
fn one_cause_in_thirty_clusters_is_shown_once_with_every_fix_in_reach() {
    let user = User::offline();
    let applied = json!({"metadata": {"resourceVersion": "7"}}).to_string();
    user.declare(&Vec::from_iter((10..40).map(|number| {
        json!({"apiVersion": "cluster.x-k8s.io/v1beta1", "kind": "Cluster", "metadata": {
            "name": format!("c{number}"),
            "annotations": {LAST_APPLIED: applied},
        }})
    })));
    let fixes = |flags| {
        let text = user.run(&format!("doctor -f app.json {flags}")).exits(3);
        text.prints("1 error, 0 warnings").stdout.matches("kubectl -n default annotate").count()
    };
    assert_eq!([fixes(""), fixes("--all"), fixes("-o html")], [3, 30, 30]);
}

#[test]
fn input_that_cannot_be_read_is_named() {
    let user = User::offline();
    user.run("doctor -f missing.yaml").fails_with("cannot read missing.yaml");
    user.write("bad.yaml", "a: [\n");
    user.run("doctor -f bad.yaml").fails_with("not valid YAML");
    user.run("doctor -f examples -f bad.yaml").ok().prints("Not seen").prints("bad.yaml:");
    user.run("doctor").fails_with("does not exist");

    symlink(KEDGE, user.path("kubectl-kedge")).unwrap();
    let mut plugin = user.program(user.path("kubectl-kedge").to_str().unwrap());
    let help = Process::start(plugin.args(["doctor", "--help"])).finish();
    help.ok().prints("Usage: kubectl kedge doctor");
}

#[test]
fn migration_names_each_refused_kind_and_field() {
    let user = User::offline();
    user.write("shop.yaml", SHOP);
    user.write("harbor.yaml", include_str!("../../../../examples/anywhere.yaml"));
    let zone = "infrastructure.cluster.x-k8s.io/v1beta2";
    user.declare(&[
        json!({"apiVersion": "cluster.x-k8s.io/v1beta1", "kind": "Cluster", "metadata": {"name": "old"},
               "spec": {"topology": {"class": "a", "version": "v1.31.0"},
                        "infrastructureRef": {"apiVersion": zone, "kind": "AWSCluster", "name": "old"}}}),
        json!({"apiVersion": zone, "kind": "AWSCluster", "metadata": {"name": "old"}}),
    ]);
    let line = "doctor --migration -o json -f examples -f shop.yaml -f harbor.yaml -f app.json";
    let report = user.run(line).exits(3).json();
    let verdicts = report["migration"].as_array().unwrap();
    let refused = Vec::from_iter(verdicts.iter().filter(|it| it["supported"] == false));
    assert_eq!((verdicts.len(), refused.len()), (4, 1), "{report:#}");
    let messages = each(&refused[0]["refusals"], "/message").join("\n");
    assert!(
        messages.contains("spec.topology") && messages.contains("\"AWSCluster\""),
        "{messages}"
    );
    user.run("doctor --migration -f app.json").exits(3).prints(" refusals to migrate. ");
}

#[test]
fn the_embedded_store_is_read_and_bundled() {
    let user = User::offline();
    user.run("apply --sandbox -f examples/eks.yaml").ok();
    user.run("doctor").ok().prints("No problems found");
    user.run("anywhere generate support-bundle").ok().says("Saved support-bundle-");
    let files = user.files();
    let bundle = files.keys().find(|path| path.to_string_lossy().ends_with(".tar.gz")).unwrap();
    user.run(&format!("doctor -o html -f {}", bundle.display()))
        .ok()
        .prints("Cluster default/demo");
}

/// Upstream's CRD in two versions, with a conversion webhook whose Service has gone.
fn cluster_crd() -> Value {
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let version = |name| json!({"name": name, "served": true, "storage": name == "v1beta1", "schema": schema});
    let service = json!({"namespace": "default", "name": "gone"});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "clusters.cluster.x-k8s.io"},
        "spec": {
            "group": "cluster.x-k8s.io", "scope": "Namespaced",
            "names": {"kind": "Cluster", "plural": "clusters"},
            "versions": [version("v1beta1"), version("v1beta2")],
            "conversion": {"strategy": "Webhook", "webhook": {
                "conversionReviewVersions": ["v1"], "clientConfig": {"service": service}}},
        },
    })
}

#[test]
fn a_cluster_is_only_read_and_what_is_forbidden_is_named() {
    let (plane, user) = (ControlPlane::start(), User::offline());
    let kubectl = |line: &str| plane.kubectl(&Vec::from_iter(line.split(' ')));
    let create = |manifests: String| plane.kubectl_with(&["create", "-f", "-"], &manifests);
    create(format!("{ROLES}---\n{}", cluster_crd()));
    kubectl("wait --for condition=established crd/clusters.cluster.x-k8s.io");
    kubectl("create clusterrole nodes --verb list --resource nodes");
    for (account, roles) in [
        ("reader", &["kedge-doctor"][..]),
        ("trusted", &["kedge-doctor", "kedge-doctor-secrets"]),
        ("workload", &["nodes"]),
    ] {
        kubectl(&format!("create serviceaccount {account}"));
        for role in roles {
            let flags = format!("--clusterrole {role} --serviceaccount default:{account}");
            kubectl(&format!("create clusterrolebinding {account}-{role} {flags}"));
        }
        fs::copy(plane.service_account_kubeconfig("default", account), user.path(account)).unwrap();
    }

    // The cluster is its own workload cluster.
    let token = kubectl("create token workload").trim().to_owned();
    let authority = BASE64_STANDARD.encode(plane.authority());
    let kubeconfig = json!({
        "current-context": "a",
        "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
        "clusters": [{"name": "a", "cluster": {"server": plane.url(), "certificate-authority-data": authority}}],
        "users": [{"name": "a", "user": {"token": token}}],
    });
    let applied =
        json!({"metadata": {"resourceVersion": "7"}, "spec": {"a": "hunter2"}}).to_string();
    let labels = json!({"cluster.x-k8s.io/provider": "cluster-api"});
    let pod = json!({"containers": [{"name": "manager", "image": "manager"}]});
    let cluster = json!({
        "apiVersion": "cluster.x-k8s.io/v1beta1", "kind": "Cluster",
        "metadata": {"name": "auk", "annotations": {LAST_APPLIED: applied}},
        "spec": {"licenseToken": "hunter2"},
    });
    // Otherwise kubectl writes the annotation anew.
    let clusters = "/apis/cluster.x-k8s.io/v1beta1/namespaces/default/clusters";
    plane.kubectl_with(&["create", "--raw", clusters, "-f", "-"], &cluster.to_string());
    let objects = json!([
        {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "auk-kubeconfig"},
         "stringData": {"value": kubeconfig.to_string()}},
        {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n"}},
        {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "capi", "labels": labels},
         "spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}}},
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "capi-0", "labels": labels}, "spec": pod},
    ]);
    create(json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string());

    let report = user.run("doctor --kubeconfig trusted -o json --bundle b.json").exits(3).json();
    assert_eq!(each(&report["findings"], "/code"), ["poisoned-last-applied"]);
    assert_eq!(each(&report["unseen"], "/what"), ["Cluster in cluster.x-k8s.io/v1beta2"]);
    assert!(each(&report["unseen"], "/why")[0].contains("conversion webhook"), "{report:#}");
    assert_eq!(user.run("doctor -f b.json -o json").exits(3).json(), report);
    user.run("doctor -f b.json").prints("1 Node and 1 log");
    assert_eq!(fs::metadata(user.path("b.json")).unwrap().permissions().mode() & 0o777, 0o600);
    let bundle = fs::read_to_string(user.path("b.json")).unwrap();
    for secret in ["hunter2", &token, &BASE64_STANDARD.encode(kubeconfig.to_string())[..40]] {
        assert!(!bundle.contains(secret) && bundle.contains("kedge/token-expires"), "{bundle}");
    }

    // With no flag and no embedded store named, it is the current kubeconfig's cluster.
    fs::copy(user.path("reader"), user.path("kube")).unwrap();
    let limited = user.run_with(&[("KEDGE_STATE", None)], "doctor").exits(3);
    limited
        .prints("poisoned-last-applied")
        .prints("Secrets: forbidden")
        .prints("Nodes of default/auk");

    let (doctors, others): (Vec<_>, Vec<_>) = plane
        .audit_log()
        .into_iter()
        .partition(|it| it.user.starts_with("system:serviceaccount:default:"));
    assert!(doctors.is_empty() && !others.is_empty(), "{doctors:?}");
}
