//! Machines that boot into kubeadm clusters, and those clusters' APIs.

use kedge_sandbox::Vm;
use serde_json::{Value, json};

use crate::premises::{ENDPOINT, Keys, Premises, TEMPLATE, settings};

const MAPS: &str = "/api/v1/namespaces/kube-system/configmaps";

fn founded() -> Premises {
    let it = Premises::new();
    assert!(it.init("cp", Value::Null).has_joined);
    it
}

#[track_caller]
fn assert_stays_out(vm: Vm, why: &str) {
    assert!(!vm.has_joined && vm.boot_log.iter().any(|it| it.contains(why)), "{:?}", vm.boot_log);
}

fn install(it: &Premises, name: &str) {
    let set = json!({"apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": {"name": name}, "spec": {}});
    it.kubernetes("POST /apis/apps/v1/namespaces/kube-system/daemonsets", set).unwrap();
    it.client.wait(20);
}

#[test]
fn a_node_is_ready_with_a_cni_and_initialised_by_a_cloud_controller() {
    let it = founded();
    let node = || it.client.sandbox.inside("tern").nodes().remove(0);
    assert_eq!(node().object["spec"]["providerID"], "vsphere://given");
    assert!(!node().is_ready);
    install(&it, "cilium");
    assert!(node().is_ready && node().object["spec"].to_string().contains("uninitialized"));
    install(&it, "vsphere-cloud-controller-manager");
    assert!(!node().object["spec"].to_string().contains("uninitialized"));
    assert_eq!(node().object["status"]["addresses"][0]["address"], json!(it.vm("cp").address));
}

#[test]
fn a_worker_needs_the_pinned_authority_a_fitting_kubelet_and_a_live_token() {
    let it = founded();
    assert!(it.join("good", false).has_joined);
    let mut config = it.joining(false);
    config["discovery"]["bootstrapToken"]["caCertHashes"] = json!(["sha256:00"]);
    assert_stays_out(it.boot("misled", "kubeadm join", &[config]), "not the pinned one");
    it.vcenter.add_template(TEMPLATE, "v1.34.1", &[]);
    assert_stays_out(it.join("newer", false), "does not fit the API servers");
    it.client.wait(1200);
    assert_stays_out(it.join("late", false), "expired");
}

#[test]
fn a_newer_control_plane_joins_only_once_kubeadm_config_has_its_version() {
    let it = founded();
    it.vcenter.add_template(TEMPLATE, "v1.34.1", &[]);
    assert_stays_out(it.join("early", true), "kubeadm-config says v1.33.4");
    let data = json!({"ClusterConfiguration": settings("v1.34.1", Value::Null).to_string()});
    it.kubernetes(&format!("PATCH {MAPS}/kubeadm-config"), json!({"data": data})).unwrap();
    assert!(it.join("next", true).has_joined);
}

#[test]
fn a_clone_of_a_broken_template_gets_no_address() {
    let it = Premises::new();
    it.vcenter.break_template(TEMPLATE);
    let vm = it.init("cp", Value::Null);
    assert!(vm.is_on && vm.address.is_none());
    assert_stays_out(vm, "Kernel panic");
}

#[test]
fn the_api_serves_only_administrators_whose_certificates_are_the_clusters_and_current() {
    let it = founded();
    let status = |keys: &Keys| it.ask(keys, ENDPOINT, "GET /api/v1/nodes", Value::Null).unwrap().0;
    let others = [Keys::new(2, "system:masters"), Keys::new(1, "visitors")];
    assert_eq!([&it.keys, &others[0], &others[1]].map(status), [200, 401, 403]);
    it.client.wait(24 * 3600);
    assert_eq!(status(&it.keys), 401);
}

#[test]
fn an_apply_removes_what_its_manager_dropped_and_keeps_what_others_set() {
    let it = founded();
    let apply = |query: &str, data: Value| {
        let map = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "m"}, "data": data});
        it.kubernetes(&format!("PATCH {MAPS}/m?fieldManager={query}"), map).unwrap()
    };
    apply("ada", json!({"a": "1", "b": "1"}));
    apply("bob", json!({"c": "1"}));
    assert_eq!(apply("ada", json!({"c": "2"})).0, 409);
    let (_, map) = apply("ada", json!({"a": "2"}));
    assert_eq!(map["data"], json!({"a": "2", "c": "1"}));
    assert_eq!(apply("ada", json!({"a": "2"})).1, map);
}
