//! A store that moves into a cluster of its own, which a real API server stands for. The cluster is
//! paused and its addresses are dead, so there is no vCenter. No kubelet runs the pods.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use kedge_testbed::ControlPlane;
use serde_json::json;

use crate::support::manifests::role;
use crate::support::{Process, User, eventually};

const QUAY: &str = r#"
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: Cluster
metadata: {name: quay, annotations: {kedge/paused: "true"}}
spec:
  kubernetesVersion: "1.33"
  bundlesRef: {name: none, namespace: eksa-system}
  datacenterRef: {kind: VSphereDatacenterConfig, name: none}
  clusterNetwork:
    cniConfig: {cilium: {}}
    pods: {cidrBlocks: [192.168.0.0/16]}
    services: {cidrBlocks: [10.96.0.0/12]}
  controlPlaneConfiguration:
    count: 1
    endpoint: {host: "127.0.0.1:1"}
    machineGroupRef: {kind: VSphereMachineConfig, name: none}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: quay
  namespace: eksa-system
  labels:
    cluster.anywhere.eks.amazonaws.com/cluster-name: quay
    cluster.anywhere.eks.amazonaws.com/cluster-namespace: default
spec:
  paused: true
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: quay}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereCluster, name: quay}
"#;

const CLUSTER: &str = "clusters.anywhere.eks.amazonaws.com quay";

#[test]
fn a_store_moves_into_its_cluster_despite_a_kill_and_must_leave_before_that_is_deleted() {
    let (user, plane) = (User::offline(), ControlPlane::start());
    let kubectl = |line: &str| plane.kubectl(&Vec::from_iter(line.split(' ')));
    let kubeconfig = json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": "quay-kubeconfig", "namespace": "eksa-system"},
        "stringData": {"value": fs::read_to_string(plane.kubeconfig()).unwrap()},
    });
    user.write("quay.yaml", &format!("{QUAY}---\n{kubeconfig}"));
    user.run("apply --yes --instance gannet --timeout 1s -f quay.yaml").exits(3);

    let mut moving = user.command("move --yes --to-cluster quay --controller-image kedge:typo");
    moving.env("EKSA_VSPHERE_USERNAME", "operator").env("EKSA_VSPHERE_PASSWORD", "pass");
    let mut moving = Process::start(&mut moving);
    moving.await_text("Starting Kedge");
    drop(moving);

    let mut applying =
        user.start("apply --yes --timeout 1s --controller-image kedge:1 -f quay.yaml");
    let deployment = "deployment kedge -n kedge-system";
    let get = |path: &str| kubectl(&format!("get {deployment} -o jsonpath={path}"));
    eventually("the pods", || (get("{.spec.replicas},{..image}") == "2,kedge:1").then_some(()));
    assert!(applying.is_running() && get("{..tolerations}").contains("control-plane"));
    let generation: i64 = get("{.metadata.generation}").parse().unwrap();
    let counts = ["replicas", "updatedReplicas", "readyReplicas", "availableReplicas"];
    let mut status = json!({"observedGeneration": generation});
    counts.into_iter().for_each(|name| status[name] = 2.into());
    let patch = json!({"status": status});
    kubectl(&format!("patch {deployment} --subresource status --type merge -p {patch}"));
    applying.finish().says("Self-managed: quay");

    let file = user.path("state/quay.kubeconfig");
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    let there = format!("--kubeconfig {}", file.display());
    user.run("apply --yes -f quay.yaml").fails_with(&format!("the cluster quay (pass {there})"));
    let instance = kubectl("get configmap kedge -n kedge-system -o jsonpath={.data.instance}");
    let login =
        kubectl("get secret vsphere-credentials -n eksa-system -o jsonpath={.data.password}");
    assert_eq!([instance, login], ["gannet", "cGFzcw=="]);

    user.run(&format!("delete --yes {there} {CLUSTER}")).exits(3).prints("cannot delete itself");
    fs::copy(plane.service_account_kubeconfig("kedge-system", "kedge"), user.path("pod")).unwrap();
    let controller = user.controller("--kubeconfig pod --hosted-by quay");
    kubectl(&format!("delete {CLUSTER} --wait=false"));
    let code = || kubectl(&format!("get {CLUSTER} -o jsonpath={{.status.kedge.waits[0].code}}"));
    eventually("the refusal", || (code() == "self-hosted").then_some(()));
    controller.signal("TERM").ok();
    user.run(&format!("move --yes {there} --to-state state")).ok();
    assert!(user.get(CLUSTER)["metadata"]["deletionTimestamp"].is_null());
}

#[test]
fn a_store_with_anything_else_in_it_is_refused_before_a_cluster_is_made() {
    let user = User::offline();
    user.write("all.yaml", &format!("{QUAY}---\n{}", role("tern")));
    let refused = user.run("apply --sandbox --controller-image kedge:1 -f all.yaml");
    refused.fails_with("Role default/tern is no part of that cluster");
    assert!(!user.path("state").exists());
}
