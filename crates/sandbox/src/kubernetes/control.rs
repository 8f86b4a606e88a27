//! What a test does inside a cluster, as its users, kubelets and controllers would.

use serde_json::{Value, json};

use super::api::{Answer, field, refusal};
use super::nodes::{condition, set_condition};
use super::{Inside, Nodes, SERVICE, pods};
use crate::{Effect, Fault, Sandbox};

const NAMESPACE: &str = "default";

/// The inside of one cluster. Its pods and budgets are in the namespace `default`.
///
/// What changes something says whether it could: the cluster must be up, and a Node must exist.
#[derive(Clone, Debug)]
pub struct Workloads {
    sandbox: Sandbox,
    cluster: String,
}

/// A Node.
#[derive(Clone, Debug)]
pub struct Node {
    /// Its name.
    pub name: String,
    /// Whether its `Ready` condition is true.
    pub is_ready: bool,
    /// Whether it is closed to new pods.
    pub is_cordoned: bool,
    /// The object, as the API has it.
    pub object: Value,
}

impl Sandbox {
    /// The inside of the cluster of this name, past all faults and the log.
    pub fn inside(&self, cluster: &str) -> Workloads {
        Workloads { sandbox: self.clone(), cluster: cluster.into() }
    }
}

impl Workloads {
    /// Its Nodes; none unless it is up.
    pub fn nodes(&self) -> Vec<Node> {
        let node = |object: Value| Node {
            name: field(&object, "name").into(),
            is_ready: condition(&object, "Ready") == Some("True"),
            is_cordoned: object["spec"]["unschedulable"] == true,
            object,
        };
        self.list("/api/v1/nodes").into_iter().map(node).collect()
    }

    /// The names of the pods on a Node, those that are stopping included.
    pub fn pods_on(&self, node: &str) -> Vec<String> {
        let pods = self.list(&format!("/api/v1/pods?fieldSelector=spec.nodeName={node}"));
        pods.iter().map(|it| field(it, "name").to_owned()).collect()
    }

    /// Runs a pod that is ready at once. `owner` is the kind of its controller: a `ReplicaSet`
    /// replaces it on another Node when it goes.
    pub fn add_pod(&self, name: &str, node: &str, owner: &str, labels: &[(&str, &str)]) -> bool {
        let labels = Value::from_iter(labels.iter().copied());
        let mut metadata = json!({"namespace": NAMESPACE, "name": name, "labels": labels});
        metadata["ownerReferences"] = json!([{"kind": owner, "name": name, "controller": true}]);
        self.change(|inside, nodes| {
            let status = json!({"phase": "Running", "readyAt": nodes.now});
            let pod = json!({"metadata": metadata, "spec": {"nodeName": node}, "status": status});
            nodes.get(inside, node).ok_or_else(|| refusal(404, node))?;
            Ok(pods::create(pod, inside))
        })
    }

    /// Lets a pod run to its end.
    pub fn complete_pod(&self, name: &str) -> bool {
        self.change(|inside, _| {
            let collection = pods::pods_in(NAMESPACE);
            let mut pod = inside.remove(&collection, name).ok_or_else(|| refusal(404, name))?;
            pod["status"] = json!({"phase": "Succeeded"});
            Ok(inside.put(&collection, pod))
        })
    }

    /// Makes or changes the budget of this name, for the pods whose label `app` is that name.
    pub fn set_budget(&self, name: &str, min_available: u32) -> bool {
        let spec =
            json!({"minAvailable": min_available, "selector": {"matchLabels": {"app": name}}});
        let budget = json!({"metadata": {"namespace": NAMESPACE, "name": name}, "spec": spec});
        self.change(|inside, _| Ok(inside.put(&pods::budgets_in(NAMESPACE), budget)))
    }

    /// Gives a Node's condition this status from now on.
    pub fn set_condition(&self, node: &str, kind: &str, status: &str) -> bool {
        self.change_node(node, |node, nodes| set_condition(node, kind, status, nodes.now))
    }

    /// Says which volumes are attached to a Node.
    pub fn set_volumes(&self, node: &str, volumes: &[&str]) -> bool {
        let volumes = Value::from_iter(volumes.iter().map(|name| json!({"name": name})));
        self.change_node(node, |node, _| node["status"]["volumesAttached"] = volumes)
    }

    /// Deletes a Node. Its kubelet does not register again.
    pub fn delete_node(&self, node: &str) -> bool {
        let request = format!("DELETE /api/v1/nodes/{node}");
        self.sandbox.administer(&self.cluster, &request, &Value::Null).is_some()
    }

    /// Breaks the cloud controller: the Nodes that register from now on get no provider ID, and
    /// keep the taint that says so.
    pub fn withhold_provider_ids(&self) -> bool {
        self.change(|inside, nodes| {
            inside.withheld_since.get_or_insert(nodes.now);
            Ok(Value::Null)
        })
    }

    /// Loses every request to its API, until [the faults are cleared](Sandbox::clear_faults).
    pub fn cut_off(&self) {
        self.sandbox
            .inject(Fault::new(Effect::LoseRequest).service(SERVICE).resource(&self.cluster));
    }

    fn list(&self, path: &str) -> Vec<Value> {
        let list = self.sandbox.administer(&self.cluster, &format!("GET {path}"), &Value::Null);
        list.and_then(|mut it| serde_json::from_value(it["items"].take()).ok()).unwrap_or_default()
    }

    fn change_node(&self, name: &str, change: impl FnOnce(&mut Value, &Nodes)) -> bool {
        self.change(|inside, nodes| {
            let mut node = nodes.get(inside, name).ok_or_else(|| refusal(404, name))?;
            change(&mut node, nodes);
            Ok(Nodes::store(node, inside))
        })
    }

    fn change(&self, change: impl FnOnce(&mut Inside, &Nodes) -> Answer) -> bool {
        let mut cloud = self.sandbox.lock();
        let key = cloud.named(&self.cluster);
        key.is_some_and(|key| cloud.change_inside(&key, change).is_ok())
    }
}
