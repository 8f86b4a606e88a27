//! The Nodes of a cluster, all at once and one by one.

use std::collections::BTreeMap;

use async_trait::async_trait;
use jiff::Timestamp;
use kedge_api::capi::NodeInfo;
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::machine::{Address, NodeAction, NodeEdit};
use kedge_plan::resources::workload::{Node, NodeCondition, Nodes, Taint};
use kedge_plan::{Access, Fault, ResourceId, Tags};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Workload;
use crate::api::changed;

const NODES: &str = "/api/v1/nodes";
const NODE_GROUP: &str = "eks.amazonaws.com/nodegroup";

/// The little that is kept of a Node, whose list of images alone can be kilobytes.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Item {
    metadata: Metadata,
    spec: Spec,
    pub status: Status,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata {
    name: String,
    uid: String,
    creation_timestamp: Option<Timestamp>,
    labels: Tags,
    annotations: Tags,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Spec {
    #[serde(rename = "providerID")]
    provider_id: Option<String>,
    taints: Vec<Taint>,
    unschedulable: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Status {
    conditions: Vec<Condition>,
    addresses: Vec<NodeAddress>,
    node_info: NodeInfo,
    pub volumes_attached: Vec<Volume>,
    pub volumes_in_use: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Condition {
    r#type: String,
    status: String,
    last_transition_time: Option<Timestamp>,
}

#[derive(Deserialize)]
struct NodeAddress {
    r#type: String,
    address: String,
}

#[derive(Deserialize)]
pub(crate) struct Volume {
    pub name: String,
}

pub(crate) fn path(id: &ResourceId) -> String {
    format!("{NODES}/{}", id.name)
}

pub(crate) fn node(Item { mut metadata, spec, status }: Item) -> Node {
    let created_at = metadata.creation_timestamp.unwrap_or_default();
    let mut conditions = Vec::from_iter(status.conditions.into_iter().map(|it| NodeCondition {
        kind: it.r#type,
        status: it.status,
        since: it.last_transition_time.unwrap_or(created_at),
    }));
    conditions.sort_by(|left, right| left.kind.cmp(&right.kind));
    // Others keep changing annotations of their own.
    metadata.annotations.retain(|key, _| key.contains("cluster.x-k8s.io"));
    let address = |it: NodeAddress| Address { kind: it.r#type, value: it.address };
    Node {
        node_group: metadata.labels.get(NODE_GROUP).cloned(),
        name: metadata.name,
        uid: metadata.uid,
        provider_id: spec.provider_id.filter(|id| !id.is_empty()),
        ready: conditions.iter().any(|it| it.kind == "Ready" && it.status == "True"),
        kubelet_version: status.node_info.kubelet_version.clone(),
        created_at,
        conditions,
        addresses: status.addresses.into_iter().map(address).collect(),
        info: status.node_info,
        labels: metadata.labels,
        annotations: metadata.annotations,
        taints: spec.taints,
        is_cordoned: spec.unschedulable,
    }
}

#[async_trait]
impl Observer<Nodes> for Workload {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Nodes> {
        let Some(api) = self.api(access, id).await? else { return Ok(None) };
        let items = api.list::<Item>(NODES).await?;
        let mut nodes = Vec::from_iter(items.into_iter().flatten().map(node));
        nodes.sort_by(|left, right| left.name.cmp(&right.name));
        Ok(Some(Nodes(nodes)))
    }
}

#[async_trait]
impl Observer<Node> for Workload {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Node> {
        let Some(api) = self.api(access, id).await? else { return Ok(None) };
        Ok(api.read(&path(id)).await?.map(node))
    }

    async fn observe_all(
        &self,
        access: &Access,
        ids: &[ResourceId],
    ) -> Option<Vec<Sighting<Node>>> {
        // A cluster that does not answer must not use up the time of the others.
        let clusters = BTreeMap::from_iter(ids.iter().map(|id| (id.parent(), id)));
        let lists = clusters.values().map(|id| Observer::<Nodes>::observe(self, access, id));
        let lists = futures::future::join_all(lists).await;
        let lists = BTreeMap::from_iter(clusters.into_keys().zip(lists));
        let find = |id: &ResourceId| {
            let nodes = lists[&id.parent()].as_ref().map_err(Fault::clone)?;
            Ok(nodes.iter().flat_map(|it| &it.0).find(|it| it.name == id.name).cloned())
        };
        Some(ids.iter().map(find).collect())
    }
}

#[async_trait]
impl Driver<Node> for Workload {
    async fn execute(&self, order: Order<'_>, action: &NodeAction) -> Result<Receipt, Fault> {
        let (api, path) = (self.api_for(order).await?, path(order.id));
        let Some(edit) = &action.edit else {
            return api.delete_only(&path, &action.uid).await.map(|()| Receipt::Done);
        };
        let stored = api.get(&path).await?.filter(|it| it["metadata"]["uid"] == action.uid);
        let stored = stored.ok_or_else(|| changed("it has gone in the meantime"))?;
        let has_id = stored["spec"]["providerID"].as_str().is_some_and(|it| !it.is_empty());
        if has_id && edit.provider_id.is_some() {
            return Err(changed("it has been given a provider ID in the meantime"));
        }
        api.patch(&path, &patch(edit, &stored)).await.map(|()| Receipt::Done)
    }
}

/// A merge patch that fits only this version of the Node, since it replaces the list of taints.
fn patch(edit: &NodeEdit, stored: &Value) -> Value {
    let metadata = json!({
        "uid": stored["metadata"]["uid"],
        "resourceVersion": stored["metadata"]["resourceVersion"],
        "labels": edit.labels,
        "annotations": edit.annotations,
    });
    let mut patch = json!({"metadata": metadata});
    if let Some(id) = &edit.provider_id {
        patch["spec"]["providerID"] = id.as_str().into();
    }
    if !edit.taints.is_empty() {
        let stays = |it: &&Value| {
            !Taint::deserialize(*it).is_ok_and(|it| edit.taints.contains_key(&it.name()))
        };
        let kept = stored["spec"]["taints"].as_array().into_iter().flatten().filter(stays);
        let set = edit.taints.values().flatten().map(|it| json!(it));
        patch["spec"]["taints"] = kept.cloned().chain(set).collect();
    }
    patch
}
