//! Pods and their budgets: evictions, and what the kubelets and controllers do about them.
//!
//! A budget selects by `matchLabels`, and has a whole number as its `minAvailable`.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::api::{Answer, check_preconditions, field, refusal};
use super::nodes::{condition, set_condition};
use super::{Inside, Nodes};
use crate::entropy;

/// The default `terminationGracePeriodSeconds`, all of which a pod takes.
const GRACE: SignedDuration = SignedDuration::from_secs(30);

/// How long a pod takes to become ready once it has a Node.
const START_UP: SignedDuration = SignedDuration::from_secs(45);

pub fn pods_in(namespace: &str) -> String {
    format!("/api/v1/namespaces/{namespace}/pods")
}

pub fn budgets_in(namespace: &str) -> String {
    format!("/apis/policy/v1/namespaces/{namespace}/poddisruptionbudgets")
}

/// Stores a new pod.
pub fn create(mut pod: Value, inside: &mut Inside) -> Value {
    pod["metadata"]["uid"] = entropy::uuid(&format!("pod {}", inside.next_revision())).into();
    inside.put(&pods_in(field(&pod, "namespace")), pod)
}

pub fn evict(mut pod: Value, eviction: &Value, inside: &mut Inside, now: Timestamp) -> Answer {
    if eviction["kind"] != "Eviction" || field(eviction, "name") != field(&pod, "name") {
        return Err(refusal(400, "the body is not an Eviction of that pod"));
    }
    check_preconditions(&pod, &eviction["deleteOptions"]["preconditions"])?;
    if !is_terminating(&pod) {
        let budgets = inside.all(&budgets_in(field(&pod, "namespace")));
        let is_running = pod["status"]["phase"] == "Running";
        match Vec::from_iter(budgets.iter().filter(|it| is_running && selects(it, &pod)))[..] {
            [] => {}
            [only] if allows(&only["status"], &pod) => {}
            [_] => return Err(refusal(429, "the eviction would violate a disruption budget")),
            _ => return Err(refusal(500, "the pod has more than one PodDisruptionBudget")),
        }
        replace(&pod, inside);
        pod["metadata"]["deletionTimestamp"] = json!(now + GRACE);
        inside.put(&pods_in(field(&pod, "namespace")), pod);
    }
    Ok(json!({"apiVersion": "v1", "kind": "Status", "status": "Success"}))
}

/// Does all that the kubelets, the scheduler and the controllers have had to do by now.
pub fn catch_up(inside: &mut Inside, cluster: &Nodes) {
    let pods = inside.everywhere("pods");
    let nodes = if pods.is_empty() { Vec::new() } else { cluster.all(inside) };
    let is_ready = |node: &Value| condition(node, "Ready") == Some("True");
    let open = nodes.iter().find(|it| is_ready(it) && it["spec"]["unschedulable"] != true);
    let is_past = |time: &Value| {
        time.as_str()
            .and_then(|it| it.parse::<Timestamp>().ok())
            .is_some_and(|it| it <= cluster.now)
    };
    for before in pods {
        let (mut pod, collection) = (before.clone(), pods_in(field(&before, "namespace")));
        let home = &before["spec"]["nodeName"];
        match (nodes.iter().find(|it| it["metadata"]["name"] == *home), open) {
            (None, Some(open)) if home.is_null() => {
                pod["spec"]["nodeName"] = field(open, "name").into();
                pod["status"] = json!({"phase": "Running", "readyAt": cluster.now + START_UP});
            }
            (None, _) if home.is_null() => {}
            (None, _) => {
                replace(&pod, inside);
                inside.remove(&collection, field(&pod, "name"));
            }
            (Some(node), _) if !is_ready(node) => {
                set_condition(&mut pod, "Ready", "False", cluster.now);
            }
            _ if is_past(&pod["metadata"]["deletionTimestamp"]) => {
                inside.remove(&collection, field(&pod, "name"));
            }
            _ if is_past(&pod["status"]["readyAt"]) => {
                set_condition(&mut pod, "Ready", "True", cluster.now);
            }
            _ => {}
        }
        if pod != before {
            inside.put(&collection, pod);
        }
    }
    inside.everywhere("poddisruptionbudgets").into_iter().for_each(|it| recount(it, inside));
}

fn recount(mut budget: Value, inside: &mut Inside) {
    let namespace = field(&budget, "namespace").to_owned();
    let pods = inside.all(&pods_in(&namespace));
    let pods = Vec::from_iter(pods.iter().filter(|it| selects(&budget, it)));
    let healthy = pods.iter().filter(|it| is_healthy(it)).count() as u64;
    let desired = budget["spec"]["minAvailable"].as_u64().unwrap_or_default();
    let status = json!({
        "expectedPods": pods.len(),
        "currentHealthy": healthy,
        "desiredHealthy": desired,
        "disruptionsAllowed": healthy.saturating_sub(desired),
    });
    if budget["status"] != status {
        budget["status"] = status;
        inside.put(&budgets_in(&namespace), budget);
    }
}

/// A pod that is not ready may go as long as the budget is met.
fn allows(status: &Value, pod: &Value) -> bool {
    let is_met = status["currentHealthy"].as_u64() >= status["desiredHealthy"].as_u64();
    status["disruptionsAllowed"].as_u64() > Some(0) || (!is_healthy(pod) && is_met)
}

/// A ReplicaSet makes another pod as soon as one of its own begins to go.
fn replace(pod: &Value, inside: &mut Inside) {
    let owner = &pod["metadata"]["ownerReferences"][0];
    if owner["kind"] == "ReplicaSet" && !is_terminating(pod) {
        let mut new = json!({"metadata": pod["metadata"], "status": {"phase": "Pending"}});
        let set = owner["name"].as_str().unwrap_or_default();
        new["metadata"]["name"] = format!("{set}-{}", entropy::hex(field(pod, "uid"), 5)).into();
        create(new, inside);
    }
}

fn selects(budget: &Value, pod: &Value) -> bool {
    let wanted = budget["spec"]["selector"]["matchLabels"].as_object();
    wanted.is_some_and(|it| it.iter().all(|(key, value)| pod["metadata"]["labels"][key] == *value))
}

fn is_terminating(pod: &Value) -> bool {
    !pod["metadata"]["deletionTimestamp"].is_null()
}

fn is_healthy(pod: &Value) -> bool {
    !is_terminating(pod) && condition(pod, "Ready") == Some("True")
}
