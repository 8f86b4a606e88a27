//! The controllers' Deployments, and what their pods have logged.

use std::collections::BTreeSet;
use std::time::Duration;

use kedge_api::{GroupKind, Object};
use serde_json::Value;

use super::api::{Api, Failure, Query, Resource};
use super::{Visit, each, items, text};

const DEPLOYMENT: GroupKind = GroupKind { group: "apps", kind: "Deployment" };

/// Enough to show a rate. A controller in a loop writes far more than anyone would read.
const LINES: u32 = 5000;

/// What is in the names of the controllers' Deployments or images. A mirror keeps an image's end.
const MARKS: &[&str] = &[
    "ack-eks",
    "ack-iam",
    "aws-controllers-k8s/eks-",
    "aws-controllers-k8s/iam-",
    "cluster-api",
    "eks-anywhere-cluster-controller",
    "eks-chart",
    "eksa-controller-manager",
    "etcdadm",
    "iam-chart",
    "kedge",
];

impl Visit {
    /// Gives the namespaces that they run in.
    pub(super) async fn controllers(&mut self, since: Duration) -> BTreeSet<String> {
        let resource = Resource::new("apps/v1", DEPLOYMENT.kind, "deployments");
        self.gather(&resource, is_controller, "the controllers' versions and logs were not read")
            .await;
        let deployments = self.of(DEPLOYMENT);
        let outcomes = each(deployments.iter().map(|it| logs(&self.api, it, since))).await;
        for (deployment, logs) in deployments.iter().zip(outcomes) {
            for log in logs {
                match log {
                    Ok((source, text)) => self.reader.log(&source, &text),
                    Err(why) => self
                        .reader
                        .unseen(format!("the log of {}", deployment.key()), why.to_string()),
                }
            }
        }
        deployments.into_iter().map(|it| it.metadata.namespace).collect()
    }
}

fn is_controller(deployment: &Value) -> bool {
    let containers = items(&deployment["spec"]["template"]["spec"]["containers"]);
    let mut names =
        containers.map(|it| text(it, "/image")).chain([text(deployment, "/metadata/name")]);
    deployment["metadata"]["labels"].get("cluster.x-k8s.io/provider").is_some()
        || names.any(|name| MARKS.iter().any(|mark| name.contains(mark)))
}

/// The log of each pod, with its `namespace/name`.
async fn logs(
    api: &Api,
    deployment: &Object,
    since: Duration,
) -> Vec<Result<(String, String), Failure>> {
    let labels = deployment.spec()["selector"]["matchLabels"].as_object().into_iter().flatten();
    let labels = labels.map(|(key, value)| format!("{key}={}", text(value, "")));
    let (namespace, labels) = (&deployment.metadata.namespace, Vec::from_iter(labels).join(","));
    let (resource, query) = (
        Resource::new("v1", "Pod", "pods"),
        Query { namespace, labels: &labels, ..Query::default() },
    );
    let pods = match api.list(&resource, query, |_| !labels.is_empty()).await {
        Ok(pods) => pods,
        Err(why) => return vec![Err(why)],
    };
    let mut logs = Vec::new();
    for pod in &pods {
        let containers =
            Vec::from_iter(items(&pod["spec"]["containers"]).map(|it| text(it, "/name")));
        let container = containers.iter().find(|it| ["manager", "controller"].contains(it));
        let path = format!(
            "{}/{}/log?container={}&tailLines={LINES}&sinceSeconds={}",
            resource.path(namespace),
            text(pod, "/metadata/name"),
            container.or(containers.first()).unwrap_or(&""),
            since.as_secs().max(1),
        );
        let source = format!("{namespace}/{}", text(pod, "/metadata/name"));
        logs.push(api.text(&path).await.map(|log| (source, log)));
    }
    logs
}
