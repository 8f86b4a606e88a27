//! EKS Anywhere in the node lab: vcsim, and machines that run real cloud-init and kubeadm.

mod operator;

use std::fs;
use std::path::PathBuf;

use kedge_testbed::{Lab, ProviderIds};
use serde_json::json;

use self::operator::Operator;
use crate::support::{KEDGE, each};

const UPGRADE: &str = "upgrade cluster -f cluster.yaml";
const WORKERS: &str = "  workerNodeGroupConfigurations:\n";

#[test]
fn a_cluster_with_external_etcd_is_created_scaled_upgraded_through_a_kill_and_deleted() {
    let Some(lab) = Lab::start(ProviderIds::Withheld) else { return };
    let operator = Operator::of(lab);
    let etcd = "{count: 1, machineGroupRef: {kind: VSphereMachineConfig, name: dock}}";
    operator.edit(WORKERS, &format!("  externalEtcdConfiguration: {etcd}\n{WORKERS}"));

    // No kubelet knows its provider ID, and no cloud controller runs.
    operator.create("");
    let first = operator.vms();
    assert_eq!(first.len(), 3, "{first:?}");
    assert_eq!(each(&operator.machines(), "/status/phase"), ["Running"; 3]);
    assert_nodes(&operator, 2, "v1.33.4");
    assert_a_pod_runs(&operator, "before");
    operator.kubectl("create configmap cargo --from-literal crates=12");

    operator.edit("md-0\n    count: 1", "md-0\n    labels: {deck: upper}\n    count: 2");
    operator.anywhere(UPGRADE);
    let scaled = operator.vms();
    assert_eq!(scaled.len(), 4, "{scaled:?}");
    assert!(first.iter().all(|(name, uuid)| scaled.get(name) == Some(uuid)), "{scaled:?}");
    assert_eq!(each(&operator.list("nodes -l deck=upper"), "/metadata/name").len(), 2);

    // The kill comes while two machines of the control plane exist.
    operator.edit("1.33", "1.34");
    let mut kedge = operator.start(UPGRADE);
    operator.until("a second control-plane Node", || {
        assert_eq!(kedge.try_wait().unwrap(), None, "the upgrade ended early");
        let nodes = operator.try_kubectl("get nodes -l node-role.kubernetes.io/control-plane");
        nodes.ok()?.contains("v1.34.3").then_some(())
    });
    kedge.kill().unwrap();
    kedge.wait().unwrap();
    assert!(operator.vms().keys().any(|it| scaled.contains_key(it)));
    operator.anywhere(UPGRADE);

    let upgraded = operator.vms();
    assert_eq!(upgraded.len(), 4, "{upgraded:?}");
    assert!(upgraded.keys().all(|it| !scaled.contains_key(it)), "{upgraded:?}");
    assert_nodes(&operator, 3, "v1.34.3");
    assert_eq!(each(&operator.list("nodes -l deck=upper"), "/metadata/name").len(), 2);
    assert_eq!(operator.kubectl("get configmap cargo -o jsonpath={.data.crates}"), "12");
    assert_a_pod_runs(&operator, "after");
    let images = operator.kubectl("-n kube-system get daemonset/kube-proxy deploy/coredns -o wide");
    assert!(images.contains("proxy:v1.34.3") && images.contains("coredns:v1.12.1"), "{images}");

    operator.anywhere("delete cluster dock");
    assert_eq!(operator.vms(), [].into());
    // Only the one that was killed could not sign out.
    assert_eq!(operator.lab.vcenter().sessions(), 1);
}

#[test]
fn two_labs_are_apart_have_no_route_out_and_leave_nothing() {
    let Some(first) = Lab::start(ProviderIds::Passed) else { return };
    let labs = [first, Lab::start(ProviderIds::Passed).unwrap()];
    let mut traces = Vec::new();
    for lab in &labs {
        lab.vcenter().add_folder("/DC0/vm/once");
        let routes = lab.command("ip").args(["-4", "route"]).output().unwrap().stdout;
        let routes = String::from_utf8(routes).unwrap();
        assert!(routes.starts_with("10.77.0.0/24 ") && routes.lines().count() == 1, "{routes}");
        traces.extend(fs::read_to_string(lab.path("cgroups")).unwrap().lines().map(PathBuf::from));
        traces.push(lab.path(""));
    }
    assert!(traces.iter().all(|it| it.exists()), "{traces:?}");
    drop(labs);
    assert!(!traces.iter().any(|it| it.exists()), "{traces:?}");
}

#[test]
fn three_stacked_control_plane_nodes_roll() {
    let Some(lab) = Lab::start_long(ProviderIds::Passed) else { return };
    let operator = Operator::of(lab);
    operator.edit("count: 1\n    endpoint", "count: 3\n    endpoint");
    operator.create("");
    assert_nodes(&operator, 4, "v1.33.4");
    operator.kubectl("create configmap cargo --from-literal crates=12");

    operator.edit("1.33", "1.34");
    let mut kedge = operator.start(UPGRADE);
    let status = operator.until("the upgrade", || {
        let vms = operator.vms();
        assert!((4..=5).contains(&vms.len()), "not one machine at a time: {vms:?}");
        kedge.try_wait().unwrap()
    });
    assert!(status.success(), "the upgrade ended with {status}");
    assert_nodes(&operator, 4, "v1.34.3");
    assert_eq!(operator.kubectl("get configmap cargo -o jsonpath={.data.crates}"), "12");

    let pods = operator.list("pods -n kube-system -l component=etcd");
    let (pod, pki) = (each(&pods, "/metadata/name")[0], "/etc/kubernetes/pki/etcd");
    let members = operator.kubectl(&format!(
        "exec -n kube-system {pod} -- curl --silent --data {{}} --cacert {pki}/ca.crt \
         --cert {pki}/peer.crt --key {pki}/peer.key https://127.0.0.1:2379/v3/cluster/member/list"
    ));
    let members: serde_json::Value = serde_json::from_str(&members).unwrap();
    let mut members = each(&members["members"], "/name");
    members.sort();
    let nodes = operator.list("nodes -l node-role.kubernetes.io/control-plane");
    assert_eq!(members, each(&nodes, "/metadata/name"));

    operator.anywhere("delete cluster dock");
    assert_eq!(operator.vms(), [].into());
}

#[test]
fn a_self_managed_cluster_adds_a_worker_on_kubectl_apply_with_the_local_state_gone() {
    let Some(lab) = Lab::start_long(ProviderIds::Passed) else { return };
    let image = lab.add_image("kedge", KEDGE.as_ref());
    let operator = Operator::of(lab);
    operator.edit(WORKERS, &format!("  managementCluster: {{name: dock}}\n{WORKERS}"));
    operator.create(&format!("--controller-image {image}"));
    let first = operator.vms();
    fs::remove_dir_all(operator.lab.path("state")).unwrap();

    operator.edit("md-0\n    count: 1", "md-0\n    count: 2");
    operator.kubectl("apply -f cluster.yaml");
    operator.until("a third Machine to run", || {
        let machines = operator.list("machines -n eksa-system");
        (each(&machines, "/status/phase") == ["Running"; 3]).then_some(())
    });
    operator.kubectl("wait nodes --all --for condition=Ready");
    assert_nodes(&operator, 3, "v1.33.4");
    let scaled = operator.vms();
    assert_eq!(scaled.len(), 3, "{scaled:?}");
    assert!(first.iter().all(|(name, uuid)| scaled.get(name) == Some(uuid)), "{scaled:?}");
}

/// There are so many Nodes, each at this version and with the provider ID of its VM.
#[track_caller]
fn assert_nodes(operator: &Operator, count: usize, version: &str) {
    let (nodes, vms) = (operator.list("nodes"), operator.vms());
    assert_eq!(each(&nodes, "/status/nodeInfo/kubeletVersion"), vec![version; count]);
    let ids = each(&nodes, "/metadata/name").into_iter().map(|it| format!("vsphere://{}", vms[it]));
    assert_eq!(each(&nodes, "/spec/providerID"), Vec::from_iter(ids));
}

/// A pod without tolerations is scheduled, and finds a Service through CoreDNS and kube-proxy.
#[track_caller]
fn assert_a_pod_runs(operator: &Operator, name: &str) {
    let script = "until busybox nslookup kubernetes.default.svc.cluster.local; do sleep 1; done";
    let pod = json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name},
        "spec": {
            "restartPolicy": "OnFailure",
            "containers": [{"name": name, "image": "registry.lab.test/shell:v1", "args": ["-c", script]}],
        },
    });
    fs::write(operator.lab.path("pod.json"), pod.to_string()).unwrap();
    operator.kubectl("apply -f pod.json");
    operator.kubectl(&format!("wait pod/{name} --for jsonpath={{.status.phase}}=Succeeded"));
    let log = operator.kubectl(&format!("logs {name}"));
    assert!(log.contains("Address: 10.96.0.1\n"), "{log}");
}
