//! The Nodes of a cluster.

use jiff::Timestamp;
use kedge_api::capi::NodeInfo;
use serde::{Deserialize, Serialize};

use crate::resources::kubeadm;
use crate::resources::machine::Address;
use crate::{Code, Observable, Pending, Phase, ResourceId, Tags, View};

/// Every Node of a cluster, in the order of their names. All who ask share one list.
#[derive(Clone, Debug, PartialEq)]
pub struct Nodes(pub Vec<Node>);

/// A Node, less all that changes by itself while it is well.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// Its name.
    pub name: String,
    /// Tells it from an earlier Node of that name.
    pub uid: String,
    /// The machine that it is, such as `aws:///eu-west-1a/i-0abc`.
    pub provider_id: Option<String>,
    /// Whether its `Ready` condition is true.
    pub ready: bool,
    /// Such as `v1.32.3-eks-473151a`.
    pub kubelet_version: String,
    /// The managed node group that its label names.
    pub node_group: Option<String>,
    /// When it registered.
    pub created_at: Timestamp,
    /// Its conditions, in the order of their kinds.
    pub conditions: Vec<NodeCondition>,
    /// Its addresses and host names.
    pub addresses: Vec<Address>,
    /// What its kubelet says of the computer and the software.
    pub info: NodeInfo,
    /// Its labels.
    pub labels: Tags,
    /// Those of its annotations that are in Cluster API's domains.
    pub annotations: Tags,
    /// Its taints.
    pub taints: Vec<Taint>,
    /// Whether it is closed to new pods.
    pub is_cordoned: bool,
}

/// One of a Node's conditions.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeCondition {
    /// Such as `Ready` or `DiskPressure`.
    pub kind: String,
    /// `True`, `False` or `Unknown`.
    pub status: String,
    /// Since when it has had that status.
    pub since: Timestamp,
}

/// A taint. A Node has at most one for each key and effect.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Taint {
    /// The key.
    pub key: String,
    /// The value, which may be empty.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub value: String,
    /// `NoSchedule`, `PreferNoSchedule` or `NoExecute`.
    pub effect: String,
}

impl Taint {
    /// `key:effect`, which tells it from a Node's other taints.
    pub fn name(&self) -> String {
        format!("{}:{}", self.key, self.effect)
    }
}

impl Node {
    /// Its condition of this kind.
    pub fn condition(&self, kind: &str) -> Option<&NodeCondition> {
        self.conditions.iter().find(|it| it.kind == kind)
    }

    /// Whether its kubelet has stopped reporting.
    pub fn is_unreachable(&self) -> bool {
        self.condition("Ready").is_some_and(|it| it.status == "Unknown")
    }
}

impl Observable for Node {
    const KIND: &'static str = "workload-node";
}

impl Observable for Nodes {
    const KIND: &'static str = "workload-nodes";
}

impl Nodes {
    /// The lookup of a cluster's Nodes.
    pub fn id(cluster: &ResourceId) -> ResourceId {
        cluster.part::<Self>("all")
    }

    /// The Nodes of a cluster of any kind that is up. One that is only predicted has none.
    pub fn of<'a>(cluster: &ResourceId, view: &View<'a>) -> Pending<&'a [Node]> {
        if cluster.is::<kubeadm::Cluster>() {
            return kubeadm::Cluster::nodes(cluster, view);
        }
        let declared = view.declared(cluster);
        let is_at_hand = declared.is_none_or(|it| it.is_held() && !it.is_deleting());
        if !is_at_hand || view.facts(cluster)?.is_none_or(|it| it.phase != Phase::Live) {
            let missing = || Code::ResourceMissing.because(format!("{cluster} is not up"));
            return Err(declared.map_or_else(missing, |it| view.waiting_for(it)));
        }
        let nodes = view.observe::<Self>(&Self::id(cluster)).known()?;
        Ok(nodes.map_or(&[], |nodes| &nodes.0))
    }

    /// The same, as listed at or after this time.
    pub fn since<'a>(
        cluster: &ResourceId,
        time: Timestamp,
        view: &View<'a>,
    ) -> Pending<&'a [Node]> {
        let nodes = Self::of(cluster, view)?;
        view.observe::<Self>(&Self::id(cluster)).known()?;
        view.refresh([&Self::id(cluster)], time).map(|()| nodes)
    }

    /// Whether a cluster is going or gone, and takes its Nodes with it.
    pub fn are_going(cluster: &ResourceId, view: &View) -> bool {
        // A kubeadm cluster runs on without its keys.
        if let Some(declared) = view.declared(cluster).filter(|_| cluster.is::<kubeadm::Cluster>())
        {
            return declared.is_deleting();
        }
        view.declared(cluster).is_some_and(|it| it.is_deleting())
            || view.facts(cluster).is_ok_and(|it| it.is_none_or(|it| it.phase == Phase::Deleting))
    }
}
