//! What AWS reports, and nobody would have written.

use kedge_api::GroupKind;
use serde_json::{Value, json};

/// The beginnings of the tags that AWS or Kedge set.
const OTHERS_TAGS: [&str; 2] = ["eks:", "kedge/"];

/// For each field of a kind, the values that it has when it was never set.
fn defaults(kind: GroupKind) -> Value {
    match kind.kind {
        "Cluster" => json!({
            "accessConfig": {"bootstrapClusterCreatorAdminPermissions": [true]},
            "computeConfig": {"enabled": [false]},
            "controlPlaneScalingConfig": {"tier": ["standard"]},
            "deletionProtection": [false],
            "kubeAPIServerConfig": {
                "eventTTL": ["60m", "1h"],
                "serviceNodePortRange": [{"minPort": 30000, "maxPort": 32767}],
            },
            "kubeControllerManagerConfig": {"horizontalPodAutoscalerControllerConfig": {
                "horizontalPodAutoscalerSyncPeriod": ["15s"],
            }},
            "kubeSchedulerConfig": {"nodeResourcesFit": {"scoringStrategy": {
                "type": ["LeastAllocated"],
                "resources": [[{"name": "cpu", "weight": 1}, {"name": "memory", "weight": 1}]],
            }}},
            "kubernetesNetworkConfig": {
                "elasticLoadBalancing": {"enabled": [false]},
                "ipFamily": ["ipv4"],
                "serviceIPv4CIDR": ["10.100.0.0/16", "172.20.0.0/16"],
            },
            "resourcesVPCConfig": {"publicAccessCIDRs": [["0.0.0.0/0"]]},
            "storageConfig": {"blockStorage": {"enabled": [false]}},
            "upgradePolicy": {"supportType": ["EXTENDED"]},
            "zonalShiftConfig": {"enabled": [false]},
        }),
        "Nodegroup" => json!({
            "capacityType": ["ON_DEMAND"],
            "diskSize": [20],
            "updateConfig": {"maxUnavailable": [1]},
        }),
        "AccessEntry" => json!({"type": ["STANDARD"]}),
        "Role" => json!({"maxSessionDuration": [3600], "path": ["/"]}),
        _ => Value::Null,
    }
}

/// A spec without its defaults and other people's tags, and with policies that can be read.
pub(super) fn without(kind: GroupKind, mut spec: Value) -> Value {
    let is_users = |key: &str| !OTHERS_TAGS.iter().any(|it| key.starts_with(it));
    match spec.get_mut("tags") {
        Some(Value::Object(tags)) => tags.retain(|key, _| is_users(key)),
        Some(Value::Array(tags)) => tags.retain(|tag| tag["key"].as_str().is_some_and(is_users)),
        _ => {}
    }
    prune(&mut spec, &json!({"tags": [{}, []]}));
    prune(&mut spec, &defaults(kind));
    spec.get_mut("assumeRolePolicyDocument").into_iter().for_each(indent);
    let inline = spec.get_mut("inlinePolicies").and_then(Value::as_object_mut);
    inline.into_iter().flat_map(|it| it.values_mut()).for_each(indent);
    spec
}

/// Takes the defaults out of a value, and says whether nothing is left of it.
fn prune(value: &mut Value, defaults: &Value) -> bool {
    match (value, defaults) {
        (value, Value::Array(defaults)) => defaults.contains(value),
        (Value::Object(fields), Value::Object(_)) => {
            fields.retain(|name, field| !prune(field, &defaults[name]));
            fields.is_empty()
        }
        _ => false,
    }
}

fn indent(document: &mut Value) {
    if let Some(parsed) = document.as_str().and_then(|it| serde_json::from_str::<Value>(it).ok()) {
        *document = format!("{parsed:#}\n").into();
    }
}
