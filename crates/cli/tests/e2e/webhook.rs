//! Cluster API's two versions on a real API server, through the conversion webhook.

use kedge_testbed::Port;
use serde_json::{Value, json};

use crate::support::{Cluster, Process, SHOP, eventually};

const NEW_CERTIFICATE: &str = "the webhook has a new certificate";
const CRD: &str = "crd clusters.cluster.x-k8s.io";
const MACHINES: &str = include_str!("../../../api/tests/fixtures/machines.yaml");

fn gull() -> Value {
    let group = "controlplane.cluster.x-k8s.io";
    let control_plane =
        json!({"apiGroup": group, "kind": "AWSManagedControlPlane", "name": "gull"});
    json!({
        "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "metadata": {"name": "gull"},
        "spec": {"controlPlaneRef": control_plane},
    })
}

/// One Cluster was applied in v1beta1, and the other in v1beta2.
#[track_caller]
fn assert_both_are_served_in_both(cluster: &Cluster) {
    for (name, written) in [("shop.eu-west-1.example", "v2beta2"), ("gull", "v1beta2")] {
        let [old, new] = ["v1beta1", "v1beta2"].map(|version| {
            let object =
                cluster.get(&format!("clusters.{version}.cluster.x-k8s.io {name} -n live"));
            assert_eq!(object["apiVersion"], format!("cluster.x-k8s.io/{version}"));
            object["spec"]["controlPlaneRef"].clone()
        });
        let (group, kind) = ("controlplane.cluster.x-k8s.io", "AWSManagedControlPlane");
        assert_eq!(new, json!({"apiGroup": group, "kind": kind, "name": name}));
        assert_eq!(old["apiVersion"], format!("{group}/{written}"));
        assert_eq!((&old["name"], &old["apiGroup"]), (&json!(name), &Value::Null));
    }
}

fn bundle(cluster: &Cluster) -> String {
    let path = "{{.spec.conversion.webhook.clientConfig.caBundle|base64decode}}";
    cluster
        .plane
        .try_kubectl(&Vec::from_iter(format!("get {CRD} -o go-template={path}").split(' ')), "")
        .unwrap_or_default()
}

fn await_authorities(cluster: &Cluster, count: usize) {
    let has_them = || bundle(cluster).matches("BEGIN CERTIFICATE").count() == count;
    eventually("the caBundle", || has_them().then_some(()));
}

fn generations(cluster: &Cluster) -> String {
    cluster.kubectl("get cluster-api -n live -o jsonpath={.items[*].metadata.generation}")
}

#[test]
fn any_replica_serves_both_versions_through_a_rotation_and_kedge_works_without_one() {
    let ports = [Port::reserve(), Port::reserve()];
    let [of_leader, of_standby] = ports.each_ref().map(|it| format!("127.0.0.1:{}", it.number));
    let cluster = Cluster::installed_with(&format!("--external-url https://{of_standby}"));
    let replica = |address: &str| -> Process {
        cluster
            .user
            .start(&format!("controller --kubeconfig pod --observe-only --webhook-addr {address}"))
    };
    let mut leader = replica(&of_leader);
    leader.await_text("running the engine");
    let mut standby = replica(&of_standby);
    standby.await_text("standing by");
    standby.await_text(NEW_CERTIFICATE);

    // With no identity, nothing is asked of the cloud.
    let shop = Vec::from_iter(SHOP.split("---\n").filter(|it| !it.contains("allowedNamespaces")));
    let shop = shop.join("---\n");
    cluster.kubectl("create namespace live");
    eventually("the webhook to be trusted", || {
        cluster.plane.try_kubectl(&["apply", "-f", "-"], &shop).ok()
    });
    cluster.kubectl_on("apply -n live", gull());
    assert_both_are_served_in_both(&cluster);

    let before = generations(&cluster);
    let again = cluster.kubectl_on("apply", &shop);
    assert!(again.lines().all(|line| line.ends_with(" unchanged")), "{again}");
    cluster.kubectl_on("apply --server-side", &shop);
    cluster.user.write("shop.yaml", &shop);
    cluster.user.run("apply --yes --timeout 1s --kubeconfig kube -f shop.yaml").exits(3);
    assert_eq!(generations(&cluster), before);
    eventually("the machines' kinds to trust the webhook", || {
        cluster.plane.try_kubectl(&["apply", "--server-side", "-f", "-"], MACHINES).ok()
    });
    cluster.kubectl_on("apply", MACHINES);
    for (plural, name) in [
        ("machinepools", "shop-a -n live"),
        ("machinedeployments", "workers"),
        ("machinesets", "spares"),
    ] {
        for (version, replicas) in [("v1beta1", 3), ("v1beta2", 4)] {
            let scaled = format!("{plural}.{version}.cluster.x-k8s.io {name}");
            cluster.kubectl(&format!("scale {scaled} --replicas {replicas}"));
            assert_eq!(cluster.get(&scaled)["spec"]["replicas"], replicas);
        }
    }

    let first = bundle(&cluster);
    cluster.kubectl("delete secret kedge-webhook -n kedge-system");
    eventually("both replicas to leave the old authority", || {
        assert_both_are_served_in_both(&cluster);
        [&mut leader, &mut standby]
            .iter_mut()
            .all(|it| it.times_said(NEW_CERTIFICATE) == 2)
            .then_some(())
    });
    // As the ten minutes would for which the old one is still trusted.
    let path = r#"{{index .data "authorities.json" | base64decode}}"#;
    let get = ["get", "secret/kedge-webhook", "-n=kedge-system", &format!("-o=go-template={path}")];
    let stored: Vec<Value> = serde_json::from_str(&cluster.plane.kubectl(&get)).unwrap();
    let patch = json!({"stringData": {"authorities.json": json!(stored[1..]).to_string()}});
    cluster.plane.kubectl(&[
        "patch",
        "secret/kedge-webhook",
        "-n=kedge-system",
        &format!("-p={patch}"),
    ]);
    await_authorities(&cluster, 1);
    assert_ne!(bundle(&cluster), first);
    assert_both_are_served_in_both(&cluster);

    cluster.user.run("install").ok().says("Nothing needed to change");
    cluster.user.run(&format!("install --external-url https://{of_leader}")).ok();
    let lost = json!({"spec": {"conversion": {"webhook": {"clientConfig": {"caBundle": null}}}}});
    cluster.kubectl(&format!("patch {CRD} --type merge -p {lost}"));
    await_authorities(&cluster, 1);
    standby.signal("TERM").ok();
    let old = ["get", "clusters.v1beta1.cluster.x-k8s.io", "gull", "-n", "live"];
    eventually("the leader to answer", || cluster.plane.try_kubectl(&old, "").ok());
    assert_both_are_served_in_both(&cluster);

    leader.signal("TERM").ok();
    let _controller = cluster.controller("");
    assert!(cluster.plane.try_kubectl(&old, "").unwrap_err().contains("conversion webhook"));
    let owned = "jsonpath={.metadata.ownerReferences[0].kind}=Cluster";
    cluster.kubectl(&format!("wait mp --all -n live --timeout 5m --for {owned}"));
    cluster.kubectl("delete cl --all -n live --timeout 5m");
    eventually("the parts to go", || generations(&cluster).is_empty().then_some(()));
}
