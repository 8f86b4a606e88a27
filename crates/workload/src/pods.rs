//! What a drain needs to know of pods, and of their budgets.

use std::collections::BTreeMap;

use kedge_api::capi::LabelSelector;
use kedge_plan::Tags;
use kedge_plan::resources::machine::{Budget, Fate, Pod, PodId};
use serde::Deserialize;
use serde::de::IgnoredAny;

/// Cluster API's label for a pod that is not to be evicted.
const DRAIN: &str = "cluster.x-k8s.io/drain";

/// On the API server's copy of a pod that a kubelet runs from a file.
const MIRROR: &str = "kubernetes.io/config.mirror";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata {
    namespace: String,
    name: String,
    uid: String,
    generation: i64,
    deletion_timestamp: Option<IgnoredAny>,
    labels: Tags,
    annotations: BTreeMap<String, IgnoredAny>,
    owner_references: Vec<Owner>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Owner {
    kind: String,
    controller: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct PodItem {
    metadata: Metadata,
    spec: PodSpec,
    status: PodStatus,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PodSpec {
    /// Each has its name, and one key for its source.
    volumes: Vec<BTreeMap<String, IgnoredAny>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PodStatus {
    phase: String,
    conditions: Vec<Condition>,
}

#[derive(Deserialize)]
struct Condition {
    r#type: String,
    status: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct BudgetItem {
    metadata: Metadata,
    spec: BudgetSpec,
    status: BudgetStatus,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct BudgetSpec {
    selector: Option<LabelSelector>,
    unhealthy_pod_eviction_policy: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct BudgetStatus {
    observed_generation: i64,
    disruptions_allowed: i32,
    current_healthy: i32,
    desired_healthy: i32,
    expected_pods: i32,
    disrupted_pods: BTreeMap<String, IgnoredAny>,
}

impl PodItem {
    pub fn namespace(&self) -> &str {
        &self.metadata.namespace
    }

    pub fn fate(&self) -> Fate {
        let Metadata { labels, annotations, owner_references, .. } = &self.metadata;
        // Either would be back at once.
        if annotations.contains_key(MIRROR)
            || owner_references.iter().any(|it| it.controller && it.kind == "DaemonSet")
        {
            return Fate::Stays;
        }
        let says = |word: &str| labels.get(DRAIN).is_some_and(|it| it.eq_ignore_ascii_case(word));
        match says("wait-completed") {
            true if !self.has_ended() => Fate::Awaited,
            false if !says("skip") => Fate::Evicted,
            _ => Fate::Stays,
        }
    }

    /// The API server asks no budget about a pod that is not running.
    pub fn heeds_budgets(&self) -> bool {
        self.fate() == Fate::Evicted
            && self.metadata.deletion_timestamp.is_none()
            && self.status.phase != "Pending"
            && !self.has_ended()
    }

    /// Whether it may have a volume attached to its Node.
    pub fn holds_volumes(&self) -> bool {
        let mut sources = self.spec.volumes.iter().flat_map(BTreeMap::keys);
        !self.has_ended() && sources.any(|it| it == "persistentVolumeClaim" || it == "ephemeral")
    }

    /// The pod, given the budgets of its namespace.
    pub fn pod(&self, budgets: &[BudgetItem]) -> Pod {
        let Metadata { namespace, name, uid, deletion_timestamp, .. } = &self.metadata;
        let holder = budgets.iter().find(|it| self.heeds_budgets() && it.holds(self));
        Pod {
            id: PodId { namespace: namespace.clone(), name: name.clone(), uid: uid.clone() },
            fate: self.fate(),
            is_terminating: deletion_timestamp.is_some(),
            held_by: holder.map(BudgetItem::budget),
        }
    }

    fn has_ended(&self) -> bool {
        matches!(self.status.phase.as_str(), "Succeeded" | "Failed")
    }

    fn is_ready(&self) -> bool {
        self.status.conditions.iter().any(|it| it.r#type == "Ready" && it.status == "True")
    }
}

impl BudgetItem {
    /// Whether the API server would refuse the pod's eviction on its account.
    fn holds(&self, pod: &PodItem) -> bool {
        let Self { spec, status, .. } = self;
        let spares_unready = spec.unhealthy_pod_eviction_policy == "AlwaysAllow"
            || (status.desired_healthy > 0 && status.current_healthy >= status.desired_healthy);
        spec.selector.as_ref().is_some_and(|it| it.matches(&pod.metadata.labels))
            && (pod.is_ready() || !spares_unready)
            && (self.is_outdated() || status.disruptions_allowed <= 0)
    }

    fn is_outdated(&self) -> bool {
        self.status.observed_generation < self.metadata.generation
    }

    fn budget(&self) -> Budget {
        let status = &self.status;
        let is_recovering = self.is_outdated()
            || status.current_healthy < status.expected_pods
            || !status.disrupted_pods.is_empty();
        Budget { name: self.metadata.name.clone(), is_recovering }
    }
}
