//! A Cluster API cluster, driven by kubectl, with only the rights that `install` gives.

use kedge_testbed::Port;
use serde_json::{Value, json};

use crate::kubectl::{assert_rights_sufficed, await_resyncs};
use crate::support::{Cluster, SHOP, Server, each, eventually};

const NAME: &str = "shop.eu-west-1.example";
const READY: &str = "wait --timeout=5m --for=jsonpath={.status.kedge.state}=Ready";
const MACHINES: &str = include_str!("../../../../examples/machines.yaml");

/// Makes all exist that the file names and does not declare.
fn prepare(server: &Server) {
    let vpc = "vpc-00000000000000001";
    let mut things = vec![json!({"kind": "vpc", "id": vpc})];
    things.extend(["a", "b", "c"].map(|zone| {
        let (id, zone) = (format!("subnet-0000000000000000{zone}"), format!("eu-west-1{zone}"));
        json!({"kind": "subnet", "id": id, "zone": zone, "vpc": vpc})
    }));
    things.push(json!({"kind": "securityGroup", "id": "sg-0000000000000000d", "vpc": vpc}));
    let image = "amazon-eks-node-1.32-v20260101";
    things.push(json!({"kind": "image", "id": "ami-0000000000000000e", "name": image}));
    for mut thing in things {
        thing["region"] = "eu-west-1".into();
        server.add(&thing);
    }
    for name in ["live-provisioner", "admins", "ebs-driver"] {
        server.add_role(&format!("arn:aws:iam::123456789012:role/{name}"));
    }
    let arn =
        "arn:aws:iam::123456789012:instance-profile/nodes.cluster-api-provider-aws.sigs.k8s.io";
    server.add(&json!({"kind": "instanceProfile", "arn": arn}));
}

/// A deployment of one machine, with a health check.
fn workers() -> String {
    let workers = MACHINES.replace("clusterName: gannet", &format!("clusterName: {NAME}"));
    workers.replace("replicas: 3", "replicas: 1")
}

/// Waits until the deployment is ready with just these instances.
fn await_machines(cluster: &Cluster, types: &[&str]) {
    eventually("the machines", || {
        let hosts = cluster.get("awsmachines -n live");
        (each(&hosts["items"], "/spec/instanceType") == types).then_some(())
    });
    let available = format!("jsonpath={{.status.availableReplicas}}={}", types.len());
    cluster.kubectl(&format!("wait md gannet-web -n live --timeout=5m --for={available}"));
    cluster.kubectl(&format!("{READY} md,ms,machines,mhc --all -n live"));
}

fn node_groups(server: &Server) -> usize {
    server.resources().iter().filter(|it| it.arn.contains(":nodegroup/")).count()
}

#[test]
fn a_cluster_comes_in_waves_rests_silently_and_outlasts_its_namespace_only_while_protected() {
    let port = Port::reserve();
    let address = format!("127.0.0.1:{}", port.number);
    let cluster = Cluster::installed_with(&format!("--external-url https://{address}"));
    let server = &cluster.server;
    prepare(server);
    let before = server.resources();
    // Its rights to Secrets then go with the namespace, before it is done with them.
    cluster.kubectl("create namespace live");
    cluster.user.run("install --watch-namespace live").ok();
    let flags = format!("--resync 5s --watch-namespace live --webhook-addr {address}");
    let mut controller = cluster.controller(&flags);
    controller.await_text("the webhook has a new certificate");

    let (pools, first): (Vec<_>, Vec<_>) =
        SHOP.split("---\n").partition(|it| it.contains("MachinePool\n"));
    let [pools, first] = [pools, first].map(|wave| wave.join("---\n"));
    eventually("the webhook to be trusted", || {
        cluster.plane.try_kubectl(&["apply", "-f", "-"], &first).ok()
    });
    cluster.kubectl_on(READY, &first);
    cluster.kubectl(&format!("wait cl {NAME} -n live --timeout=5m --for=condition=Available"));

    // As an earlier Cluster API would have written it.
    let uid = cluster.get(&format!("cl {NAME} -n live"))["metadata"]["uid"].clone();
    let owner = json!({"apiVersion": "cluster.x-k8s.io/v1beta1", "kind": "Cluster", "name": NAME, "uid": uid});
    let owned = format!("kind: MachinePool\nmetadata:\n  ownerReferences: [{owner}]\n");
    cluster.kubectl_on("apply", pools.replacen("kind: MachinePool\nmetadata:\n", &owned, 1));
    cluster.kubectl_on("apply -n live", workers());
    await_machines(&cluster, &["m6i.large"]);
    cluster.kubectl_on("apply -n live", workers().replace("m6i.large", "m6i.xlarge"));
    await_machines(&cluster, &["m6i.xlarge"]);
    cluster.kubectl("scale md gannet-web -n live --replicas 2");
    await_machines(&cluster, &["m6i.xlarge"; 2]);
    cluster.kubectl_on(READY, SHOP);
    assert_eq!(node_groups(server), 4);
    let stored = cluster.get("mp -n live");
    let versions = each(&stored["items"], "/metadata/ownerReferences/0/apiVersion");
    let [old, new] = ["cluster.x-k8s.io/v1beta1", "cluster.x-k8s.io/v1beta2"];
    assert_eq!(versions, [new, new, new, old]);
    assert_eq!(each(&stored["items"], "/metadata/ownerReferences/1/name"), [""; 4]);
    cluster.get(&format!("secret {NAME}-kubeconfig -n live"));

    await_resyncs(&cluster, 5);
    let (writes, calls) = (cluster.writes().len(), server.calls().len());
    // What Kedge has filled in is not the file's to take away.
    let filled = || cluster.get(&format!("cl {NAME} -n live"))["spec"].clone();
    let spec = filled();
    assert_ne!(spec["controlPlaneEndpoint"]["host"], Value::Null);
    cluster.kubectl_on("apply", &first);
    cluster.kubectl_on("apply --server-side", &first);
    await_resyncs(&cluster, 3);
    assert_eq!(filled(), spec);
    let mut noise = cluster.writes().split_off(writes);
    noise.retain(|it| it.resource != "leases" && it.name != format!("{NAME}-kubeconfig"));
    assert_eq!(noise, []);
    assert_eq!(server.calls_after(calls).iter().find(|call| call.mutating), None);

    cluster.kubectl("delete mp shop-a -n live --timeout=5m");
    assert_eq!(node_groups(server), 3);
    assert!(
        cluster.get(&format!("eksconfig {NAME} -n live"))["metadata"]["deletionTimestamp"]
            .is_null()
    );

    let protect = format!("annotate --overwrite cl {NAME} -n live kedge/deletion-protection");
    cluster.kubectl(&format!("{protect}=true"));
    await_resyncs(&cluster, 1);
    let calls = server.calls().len();
    cluster.kubectl("delete namespace live --wait=false");
    let held = "jsonpath={.status.kedge.waits[0].code}=deletion-protected";
    cluster
        .kubectl(&format!("wait awsmmp,awsmcp,machines --all -n live --timeout=5m --for={held}"));
    await_resyncs(&cluster, 2);
    assert_eq!(server.calls_after(calls).iter().find(|call| call.mutating), None);

    cluster.kubectl(&format!("{protect}=false"));
    cluster.kubectl("delete namespace/live awsri/live --timeout=5m");
    assert_eq!(server.resources(), before);
    assert_rights_sufficed(&cluster, controller);
}
