//! The Nodes of a cluster: what each kubelet registered, and what has been written to it since.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::Inside;
use super::api::{Answer, check_preconditions, field, refusal};
use crate::ec2::instance::{Kubelet, kubelets};
use crate::state::World;
use crate::{eks, entropy};

/// How long the node controller waits for a kubelet's heartbeat.
const MONITOR_GRACE: SignedDuration = SignedDuration::from_secs(40);

/// The Nodes of the cluster with this key, at this time.
pub struct Nodes<'a> {
    pub world: &'a World,
    pub key: &'a str,
    pub now: Timestamp,
}

impl Nodes<'_> {
    pub fn all(&self, inside: &Inside) -> Vec<Value> {
        if crate::kubeadm::is_key(self.key) {
            return inside.nodes.values().filter(|it| !it.is_null()).cloned().collect();
        }
        let current = |registered: Value| {
            let written = inside.nodes.get(field(&registered, "uid")).cloned();
            Some(written.unwrap_or(registered)).filter(|it| !it.is_null())
        };
        let own = kubelets(self.world, self.key).filter_map(|kubelet| {
            let mut node = current(registered(kubelet, inside))?;
            let lost_at = kubelet.silent_since.map(|at| at + MONITOR_GRACE);
            if let Some(at) = lost_at.filter(|at| *at <= self.now) {
                set_condition(&mut node, "Ready", "Unknown", at);
            }
            Some(node)
        });
        let managed = eks::nodes(self.world, self.key).into_iter().map(of_node_group);
        managed.filter_map(current).chain(own).collect()
    }

    pub fn get(&self, inside: &Inside, name: &str) -> Option<Value> {
        self.all(inside).into_iter().find(|it| field(it, "name") == name)
    }

    /// Applies a merge patch. The status is the kubelet's, and no patch of the Node changes it.
    pub fn patch(node: Value, patch: &Value, inside: &mut Inside) -> Answer {
        check_preconditions(&node, &patch["metadata"])?;
        let mut patched = node.clone();
        for part in ["metadata", "spec"].into_iter().filter(|it| patch[it].is_object()) {
            merge(&mut patched[part], &patch[part]);
        }
        let id = &node["spec"]["providerID"];
        if !id.is_null() && *id != patched["spec"]["providerID"] {
            return Err(refusal(422, "spec.providerID: Forbidden: it can be set only once"));
        }
        Ok(Self::store(patched, inside))
    }

    /// A kubelet registers only when it starts, so the Node does not come back.
    pub fn delete(node: Value, options: &Value, inside: &mut Inside) -> Answer {
        check_preconditions(&node, &options["preconditions"])?;
        inside.nodes.insert(field(&node, "uid").into(), Value::Null);
        Ok(node)
    }

    pub fn store(mut node: Value, inside: &mut Inside) -> Value {
        node["metadata"]["resourceVersion"] = inside.next_revision().to_string().into();
        inside.nodes.insert(field(&node, "uid").into(), node.clone());
        node
    }
}

/// The status of one of an object's conditions.
pub fn condition<'a>(object: &'a Value, kind: &str) -> Option<&'a str> {
    let mut all = object["status"]["conditions"].as_array()?.iter();
    all.find(|it| it["type"] == kind)?["status"].as_str()
}

pub fn set_condition(object: &mut Value, kind: &str, status: &str, at: Timestamp) {
    if condition(object, kind) != Some(status) {
        let others = object["status"]["conditions"].as_array().into_iter().flatten();
        let new = json!({"type": kind, "status": status, "lastTransitionTime": at});
        let all = others.filter(|it| it["type"] != kind).cloned().chain([new]).collect();
        object["status"]["conditions"] = all;
    }
}

/// RFC 7386.
fn merge(target: &mut Value, patch: &Value) {
    let Value::Object(patch) = patch else { return *target = patch.clone() };
    let mut fields = target.as_object().cloned().unwrap_or_default();
    for (key, value) in patch {
        match value {
            Value::Null => drop(fields.remove(key)),
            _ => merge(fields.entry(key).or_insert(Value::Null), value),
        }
    }
    *target = fields.into();
}

fn node(name: &str, instance_id: &str, provider_id: &str, version: &str) -> Value {
    json!({
        "metadata": {"name": name, "uid": entropy::uuid(instance_id), "resourceVersion": "0"},
        "spec": {"providerID": provider_id},
        "status": {
            "conditions": [{"type": "Ready", "status": "True"}],
            "nodeInfo": {"kubeletVersion": version, "operatingSystem": "linux"},
        },
    })
}

fn of_node_group(it: eks::Node) -> Value {
    let provider_id = format!("aws:///{}/{}", it.zone, it.instance_id);
    let mut node = node(&it.private_dns_name, &it.instance_id, &provider_id, &it.kubelet_version);
    node["metadata"]["labels"] = json!({"eks.amazonaws.com/nodegroup": it.nodegroup});
    node
}

fn registered(kubelet: &Kubelet, inside: &Inside) -> Value {
    let Kubelet { name, instance_id, provider_id, version, registered_at, .. } = kubelet;
    let mut node = node(name, instance_id, provider_id, version);
    let taint = |key: &str, value: &str, effect: &str| json!({"key": key, "value": value, "effect": effect});
    let mut taints = Vec::from_iter(kubelet.taints.iter().map(|it| taint(&it.0, &it.1, &it.2)));
    if inside.withheld_since.is_some_and(|since| since <= *registered_at) {
        node["spec"] = json!({});
        taints.push(taint("node.cloudprovider.kubernetes.io/uninitialized", "true", "NoSchedule"));
    }
    node["spec"]["taints"] = taints.into();
    node["metadata"]["labels"] = json!(kubelet.labels);
    node["metadata"]["creationTimestamp"] = json!(registered_at);

    let addresses = [("InternalIP", &kubelet.private_ip), ("Hostname", name)].into_iter();
    let addresses = addresses.chain(kubelet.public_ip.iter().map(|ip| ("ExternalIP", ip)));
    node["status"]["addresses"] =
        addresses.map(|(kind, address)| json!({"type": kind, "address": address})).collect();
    node["status"]["conditions"][0]["lastTransitionTime"] = json!(registered_at);
    for pressure in ["MemoryPressure", "DiskPressure", "PIDPressure"] {
        set_condition(&mut node, pressure, "False", *registered_at);
    }
    node
}
