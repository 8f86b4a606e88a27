//! The controller's pods.

use serde_json::{Value, json};

use super::{NAME, PORT, WEBHOOK, WEBHOOK_PORT, object};
use crate::{DEFAULT_IMAGE, DEFAULT_REPLICAS, HOSTED_BY, Settings};

/// The user and group of the image.
const USER: u32 = 65532;

pub(super) fn all(namespace: &str, settings: &Settings) -> Vec<Value> {
    let labels = json!({"app.kubernetes.io/name": NAME});
    let selector = json!({"matchLabels": labels});
    let scrape = json!({"prometheus.io/scrape": "true", "prometheus.io/port": PORT.to_string()});
    let mut pod = json!({
        "serviceAccountName": NAME,
        // A Service's variables could be taken for Kedge's own, which start with KEDGE_.
        "enableServiceLinks": false,
        "nodeSelector": {"kubernetes.io/os": "linux"},
        "securityContext": {
            "runAsNonRoot": true,
            "runAsUser": USER,
            "runAsGroup": USER,
            "seccompProfile": {"type": "RuntimeDefault"},
        },
        "topologySpreadConstraints": [{
            "maxSkew": 1,
            "topologyKey": "kubernetes.io/hostname",
            "whenUnsatisfiable": "ScheduleAnyway",
            "labelSelector": selector,
        }],
        "containers": [container(namespace, settings)],
        // For the values and the charts that helm reads.
        "volumes": [{"name": "tmp", "emptyDir": {}}],
    });
    if settings.flags.contains_key(HOSTED_BY) {
        // With every worker lost or full, it is what brings new ones.
        pod["priorityClassName"] = "system-cluster-critical".into();
        pod["tolerations"] =
            json!([{"key": "node-role.kubernetes.io/control-plane", "operator": "Exists"}]);
    }
    let deployment = json!({"spec": {
        "replicas": settings.replicas.unwrap_or(DEFAULT_REPLICAS),
        "selector": selector,
        // A new pod is ready before an old one goes, so the webhook always has one.
        "strategy": {"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}},
        "template": {"metadata": {"labels": labels, "annotations": scrape}, "spec": pod},
    }});
    let budget = json!({"spec": {
        "maxUnavailable": 1,
        "unhealthyPodEvictionPolicy": "AlwaysAllow",
        "selector": selector,
    }});
    let port = json!({"name": "webhook", "port": 443, "targetPort": "webhook"});
    let service = json!({"spec": {"selector": labels, "ports": [port]}});
    let service = object("v1", "Service", Some(namespace), WEBHOOK, service);
    let mut objects = vec![
        object("apps/v1", "Deployment", Some(namespace), NAME, deployment),
        object("policy/v1", "PodDisruptionBudget", Some(namespace), NAME, budget),
    ];
    objects.extend(settings.has_cluster_api().then_some(service));
    objects
}

fn container(namespace: &str, settings: &Settings) -> Value {
    let pod_name = json!({"fieldRef": {"fieldPath": "metadata.name"}});
    let mut environment = vec![json!({"name": "POD_NAME", "valueFrom": pod_name})];
    for (name, value) in &settings.environment {
        environment.push(json!({"name": name, "value": literal(value)}));
    }
    let mut ports = vec![json!({"name": "metrics", "containerPort": PORT})];
    if settings.has_cluster_api() {
        ports.push(json!({"name": "webhook", "containerPort": WEBHOOK_PORT}));
    }
    let probe = |path| json!({"httpGet": {"path": path, "port": "metrics"}, "timeoutSeconds": 5});
    json!({
        "name": NAME,
        "image": settings.image.as_deref().unwrap_or(DEFAULT_IMAGE),
        "args": Value::from_iter(settings.arguments(namespace).iter().map(|it| literal(it))),
        "env": environment,
        "ports": ports,
        "livenessProbe": probe("/healthz"),
        "readinessProbe": probe("/readyz"),
        "resources": {"requests": {"cpu": "50m", "memory": "128Mi"}},
        "volumeMounts": [{"name": "tmp", "mountPath": "/tmp"}],
        "securityContext": {
            "allowPrivilegeEscalation": false,
            "readOnlyRootFilesystem": true,
            "capabilities": {"drop": ["ALL"]},
        },
    })
}

/// The kubelet expands `$(NAME)` in arguments and variables, and reads `$$` as `$`.
fn literal(text: &str) -> String {
    text.replace('$', "$$")
}
