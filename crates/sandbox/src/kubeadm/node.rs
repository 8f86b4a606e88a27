//! What a kubelet tells its cluster: its Node, and the mirrors of its static pods.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::Step;
use super::boot::{Boot, Setback};
use super::cluster::Kubelet;
use super::guest::{ApiServer, Guest};
use super::store::ROLLOUT;
use crate::ec2::instance::{bad_flag, flag_items};
use crate::entropy;
use crate::kubernetes::nodes::{Nodes, condition, set_condition};
use crate::state::World;

pub const UNINITIALIZED: &str = "node.cloudprovider.kubernetes.io/uninitialized";
const CONTROL_PLANE: &str = "node-role.kubernetes.io/control-plane";
const COMPONENTS: [&str; 3] = ["kube-apiserver", "kube-controller-manager", "kube-scheduler"];

/// Whether the kubelet starts with its flags.
pub fn check(boot: &Boot) -> Result<(), Setback> {
    bad_flag(&boot.config.kubelet_flags()).map_or(Ok(()), |why| Err(why.into()))
}

/// Whether a Node that is ready has this machine's name.
pub fn is_taken(boot: &Boot, cluster: &str) -> bool {
    let (name, inside) = (boot.node_name(), boot.world.insides.get(cluster));
    let mut nodes = inside.into_iter().flat_map(|it| it.nodes.values());
    nodes.any(|it| it["metadata"]["name"] == name && condition(it, "Ready") == Some("True"))
}

pub fn addresses(guest: &Guest) -> Value {
    json!([
        {"type": "InternalIP", "address": guest.address},
        {"type": "Hostname", "address": guest.hostname},
    ])
}

/// Linux reads the first three groups of VMware's BIOS UUID in the other byte order.
fn system_uuid(bios: &str) -> String {
    let swapped = |group: &str| {
        String::from_iter(group.as_bytes().rchunks(2).flatten().map(|it| char::from(*it)))
    };
    let groups = bios.split('-').enumerate();
    Vec::from_iter(groups.map(|(index, it)| if index < 3 { swapped(it) } else { it.into() }))
        .join("-")
}

/// Makes a machine a Node of the cluster with this key, which is at this version.
pub fn register(boot: &mut Boot, cluster: &str, version: &str, server: Option<ApiServer>) {
    let (flags, name, now) = (boot.config.kubelet_flags(), boot.node_name(), boot.now);
    let flag = |name| flag_items(&flags, name).last();
    let is_external = flag("--cloud-provider") == Some("external");

    let mut labels = json!({
        "kubernetes.io/arch": "amd64", "kubernetes.io/os": "linux", "kubernetes.io/hostname": name,
    });
    for label in flag_items(&flags, "--node-labels") {
        let (key, value) = label.split_once('=').unwrap_or((label, ""));
        labels[key] = value.into();
    }
    let given = boot.config.node()["nodeRegistration"]["taints"].as_array();
    let mut taints = given.cloned().unwrap_or_default();
    if server.is_some() {
        labels[CONTROL_PLANE] = "".into();
        taints
            .extend(given.is_none().then(|| json!({"key": CONTROL_PLANE, "effect": "NoSchedule"})));
    }
    taints.extend(
        is_external.then(|| json!({"key": UNINITIALIZED, "value": "true", "effect": "NoSchedule"})),
    );

    let uid = entropy::uuid(&format!("node/{}", boot.guest.bios_uuid));
    let mut node = json!({
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "uid": uid, "labels": labels, "creationTimestamp": now},
        "spec": {"taints": taints},
        "status": {"nodeInfo": {
            "kubeletVersion": boot.installed(version),
            "operatingSystem": "linux",
            "systemUUID": system_uuid(&boot.guest.bios_uuid),
        }},
    });
    if let Some(id) = flag("--provider-id").filter(|_| !boot.world.withholds_id_of(boot.key)) {
        node["spec"]["providerID"] = id.into();
    }
    if !is_external || flag("--node-ip").is_some() {
        node["status"]["addresses"] = addresses(&boot.guest);
    }
    for kind in ["Ready", "MemoryPressure", "DiskPressure", "PIDPressure"] {
        set_condition(&mut node, kind, "False", now);
    }

    let mut inside = boot.world.insides.get(cluster).cloned().unwrap_or_default();
    inside.nodes.retain(|_, it| !it.is_null() && it["metadata"]["name"] != name);
    Nodes::store(node, &mut inside);
    boot.world.insides.insert(cluster.to_owned(), inside);
    if let Some(cluster) = boot.world.kubeadm_clusters.get_mut(cluster) {
        let kubelet = Kubelet { uid, node: name, ready: "False".into(), is_external };
        cluster.kubelets.insert(boot.key.to_owned(), kubelet);
    }
    if let Some(guest) = boot.world.guests.get_mut(boot.key) {
        (guest.cluster, guest.api_server) = (Some(cluster.to_owned()), server);
    }
    boot.world.schedule(now + ROLLOUT, Step::Tend(cluster.to_owned()).into());
}

/// The mirror pods of a cluster, or of one of its Nodes. Those of a machine that has died are
/// ready until its Node is given up.
pub fn static_pods(world: &World, cluster: &str, only: Option<&str>, now: Timestamp) -> Vec<Value> {
    let kubelets = world.kubeadm_clusters.get(cluster).into_iter().flat_map(|it| &it.kubelets);
    let mut pods = Vec::new();
    for (key, Kubelet { uid, node, ready, .. }) in kubelets {
        let guest = world.guests.get(key).filter(|it| it.api_server.is_some());
        let Some(guest) = guest.filter(|_| only.is_none_or(|it| it == node)) else { continue };
        if world.insides.get(cluster).and_then(|it| it.nodes.get(uid)).is_none_or(Value::is_null) {
            continue;
        }
        let works =
            ready != "Unknown" && (!guest.is_alive() || guest.serving(world, now).is_some());
        pods.extend(COMPONENTS.map(|component| {
            json!({
                "metadata": {
                    "namespace": "kube-system",
                    "name": format!("{component}-{node}"),
                    "uid": format!("{component}-{uid}"),
                    "labels": {"component": component, "tier": "control-plane"},
                    "annotations": {"kubernetes.io/config.mirror": uid},
                    "ownerReferences": [{"kind": "Node", "name": node, "controller": true}],
                },
                "spec": {"nodeName": node},
                "status": {
                    "phase": "Running",
                    "conditions": [{"type": "Ready", "status": if works { "True" } else { "False" }}],
                },
            })
        }));
    }
    pods
}
