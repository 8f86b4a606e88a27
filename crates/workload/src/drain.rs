//! A Node with its pods, their budgets and its volumes.

use std::collections::BTreeMap;

use async_trait::async_trait;
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::machine::{Drain, DrainAction, Fate, PodId};
use kedge_plan::{Access, Fault, FaultKind, ResourceId};
use serde_json::{Value, json};

use crate::Workload;
use crate::api::Api;
use crate::nodes::{self, Status};
use crate::pods::{BudgetItem, PodItem};

const ATTACHMENTS: &str = "/apis/storage.k8s.io/v1/volumeattachments";

#[async_trait]
impl Observer<Drain> for Workload {
    /// The Node is read first: once it shows as cordoned, the list of pods is complete.
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Drain> {
        let Some(api) = self.api(access, id).await? else { return Ok(None) };
        let Some(node) = api.read::<nodes::Item>(&nodes::path(id)).await? else { return Ok(None) };
        let on_node = format!("/api/v1/pods?fieldSelector=spec.nodeName%3D{}", id.name);
        let items = api.list::<PodItem>(&on_node).await?.unwrap_or_default();

        let mut budgets = BTreeMap::<&str, Vec<BudgetItem>>::new();
        for namespace in items.iter().filter(|it| it.heeds_budgets()).map(PodItem::namespace) {
            if !budgets.contains_key(namespace) {
                let path = format!("/apis/policy/v1/namespaces/{namespace}/poddisruptionbudgets");
                budgets.insert(namespace, api.list(&path).await?.unwrap_or_default());
            }
        }
        let budgets_of = |it: &PodItem| budgets.get(it.namespace()).map_or(&[][..], Vec::as_slice);
        let mut pods = Vec::from_iter(items.iter().map(|it| it.pod(budgets_of(it))));
        pods.sort_by(|left, right| left.id.cmp(&right.id));

        let volumes = volumes(&api, &id.name, &node.status, &items).await?;
        Ok(Some(Drain { node: nodes::node(node), pods, volumes }))
    }
}

async fn volumes(
    api: &Api<'_>,
    node: &str,
    status: &Status,
    pods: &[PodItem],
) -> Result<Vec<String>, Fault> {
    let has_users = pods.iter().any(PodItem::holds_volumes);
    let attached = status.volumes_attached.iter().map(|it| it.name.clone());
    let mut volumes =
        Vec::from_iter(attached.filter(|it| !has_users || !status.volumes_in_use.contains(it)));
    // A volume leaves the Node's status when its detachment begins, and its VolumeAttachment goes
    // when that is over. Those cannot be selected by Node, so they are listed last of all.
    if volumes.is_empty() && !has_users && pods.iter().all(|it| it.fate() == Fate::Stays) {
        let all = api.list::<Value>(ATTACHMENTS).await?.unwrap_or_default();
        let own = all.iter().map(|it| &it["spec"]).filter(|it| it["nodeName"] == node);
        let names = own.filter_map(|it| it["source"]["persistentVolumeName"].as_str());
        volumes.extend(names.map(str::to_owned));
    }
    volumes.sort();
    Ok(volumes)
}

#[async_trait]
impl Driver<Drain> for Workload {
    async fn execute(&self, order: Order<'_>, action: &DrainAction) -> Result<Receipt, Fault> {
        let api = self.api_for(order).await?;
        match action {
            DrainAction::Cordon(uid, to) => {
                let patch = json!({"metadata": {"uid": uid}, "spec": {"unschedulable": to}});
                api.patch(&nodes::path(order.id), &patch).await?;
            }
            DrainAction::Evict(pods) => evict(&api, pods).await?,
        }
        Ok(Receipt::Done)
    }
}

/// One pod's refusal stops no other's eviction. A refusal that will not pass is the one reported.
async fn evict(api: &Api<'_>, pods: &[PodId]) -> Result<(), Fault> {
    let mut refusals = Vec::new();
    for pod in pods {
        match api.evict(pod).await {
            Err(it) if matches!(it.kind, FaultKind::Busy | FaultKind::Invalid) => refusals.push(it),
            answer => answer?,
        }
    }
    refusals.into_iter().min_by_key(|it| it.kind == FaultKind::Busy).map_or(Ok(()), Err)
}
