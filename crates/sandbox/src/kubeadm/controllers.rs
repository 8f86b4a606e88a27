//! What runs in a cluster: the node controller, the token cleaner, and the CNI and the cloud
//! controller once they are installed.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::cluster::{self, Kubelet};
use super::guest::Guest;
use super::node::{UNINITIALIZED, addresses};
use super::store::{self, ROLLOUT, SECRETS, Stored};
use crate::kubernetes::api::field;
use crate::kubernetes::nodes::{Nodes, set_condition};
use crate::state::World;

/// How long the node controller waits for a kubelet's heartbeat.
pub const MONITOR_GRACE: SignedDuration = SignedDuration::from_secs(40);

const CNIS: [&str; 4] = ["cilium", "calico-node", "kindnet", "kube-flannel-ds"];

pub fn tend(world: &mut World, key: &str, now: Timestamp) {
    if cluster::servers(world, now).all(|it| it.0 != key) {
        return;
    }
    let secrets = world.objects.entries(&format!("{key}{SECRETS}/"));
    let expired = secrets.filter(|(_, it)| store::expiry(&it.object).is_some_and(|it| it <= now));
    for path in Vec::from_iter(expired.map(|(path, _)| path.clone())) {
        world.objects.remove(&path);
    }

    let workloads = world.objects.under(&format!("{key}/apis/apps/"));
    let names = Vec::from_iter(workloads.map(|it| field(&it.object, "name")));
    let has_cni = names.iter().any(|it| CNIS.contains(it));
    let has_cloud_controller = names.iter().any(|it| it.contains("cloud-controller-manager"));
    let cluster = world.kubeadm_clusters.get(key).cloned();
    let Some((mut cluster, mut inside)) = cluster.zip(world.insides.get(key).cloned()) else {
        return;
    };
    cluster.kubelets.retain(|machine, kubelet| {
        let Some(before) = inside.nodes.get(&kubelet.uid).filter(|it| !it.is_null()) else {
            return false;
        };
        let (mut node, guest) = (before.clone(), world.guests.get(machine));
        report(&mut node, kubelet, guest, has_cni, now);
        let is_cared_for = has_cloud_controller && !world.withholds_id_of(machine);
        match guest {
            None if is_cared_for => return inside.nodes.remove(&kubelet.uid).is_none(),
            Some(guest) if guest.is_alive() && !kubelet.is_external => {
                node["status"]["addresses"] = addresses(guest);
            }
            Some(guest) if guest.is_alive() && is_cared_for => initialise(&mut node, guest),
            _ => {}
        }
        if node != *before {
            Nodes::store(node, &mut inside);
        }
        true
    });
    if world.insides.get(key) != Some(&inside) {
        world.insides.insert(key.to_owned(), inside);
        world.kubeadm_clusters.insert(key.to_owned(), cluster);
    }
}

fn report(
    node: &mut Value,
    kubelet: &mut Kubelet,
    guest: Option<&Guest>,
    has_cni: bool,
    now: Timestamp,
) {
    let is_heard = guest.is_some_and(|it| it.down_since.is_none_or(|it| now < it + MONITOR_GRACE));
    let ready = match (is_heard, has_cni) {
        (false, _) => "Unknown",
        (true, false) => "False",
        (true, true) => "True",
    };
    if kubelet.ready != ready {
        kubelet.ready = ready.to_owned();
        set_condition(node, "Ready", ready, now);
    }
}

/// What the cloud controller does for a Node.
fn initialise(node: &mut Value, guest: &Guest) {
    node["status"]["addresses"] = addresses(guest);
    if node["spec"]["providerID"].is_null() {
        node["spec"]["providerID"] = format!("vsphere://{}", guest.bios_uuid).into();
    }
    if let Some(Value::Array(taints)) = node["spec"].get_mut("taints") {
        taints.retain(|it| it["key"] != UNINITIALIZED);
    }
}

/// An object as it is read: a workload with the state of its rollout. Pods tolerate every taint.
pub fn with_status(world: &World, cluster: &str, stored: &Stored, now: Timestamp) -> Value {
    let mut object = stored.object.clone();
    let is_daemon_set = object["kind"] == "DaemonSet";
    if !is_daemon_set && object["kind"] != "Deployment" {
        return object;
    }
    let kubelets =
        world.kubeadm_clusters.get(cluster).into_iter().flat_map(|it| it.kubelets.values());
    let nodes = world.insides.get(cluster).map(|it| &it.nodes);
    let is_there =
        |it: &&Kubelet| nodes.and_then(|all| all.get(&it.uid)).is_some_and(|it| !it.is_null());
    let kubelets = Vec::from_iter(kubelets.filter(is_there));
    let is_over = u64::from(stored.changed + ROLLOUT <= now);
    let generation = object["metadata"]["generation"].clone();
    object["status"] = if is_daemon_set {
        let (all, heard) =
            (kubelets.len() as u64, kubelets.iter().filter(|it| it.ready != "Unknown"));
        let ready = heard.count() as u64 * is_over;
        json!({"observedGeneration": generation, "desiredNumberScheduled": all, "currentNumberScheduled": all,
            "updatedNumberScheduled": all * is_over, "numberReady": ready, "numberAvailable": ready})
    } else {
        let all = object["spec"]["replicas"].as_u64().unwrap_or(1);
        let ready = all * is_over * u64::from(kubelets.iter().any(|it| it.ready == "True"));
        json!({"observedGeneration": generation, "replicas": all, "updatedReplicas": all,
            "readyReplicas": ready, "availableReplicas": ready})
    };
    object
}
