//! What kubeadm has put into a cluster: its configuration, kube-proxy, CoreDNS and its static pods.

use async_trait::async_trait;
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::kubeadm::upkeep::{Configuration, Settings, SystemImage};
use kedge_plan::resources::workload::StaticPods;
use kedge_plan::{Access, Fault, ResourceId};
use serde_json::{Value, json};

use crate::Workload;
use crate::api::changed;
use crate::cni::DAEMON_SETS;

const SETTINGS: &str = "/api/v1/namespaces/kube-system/configmaps/kubeadm-config";
const STATIC_PODS: &str = "/api/v1/namespaces/kube-system/pods?labelSelector=tier%3Dcontrol-plane";
const DEPLOYMENTS: &str = "/apis/apps/v1/namespaces/kube-system/deployments";
const BINDINGS: &str = "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings";
const CONTAINERS: &str = "/spec/template/spec/containers";

/// The annotation with the digest of what Kedge wrote.
const RENDERED: &str = "kedge/rendered";

/// Newer releases of kubeadm take a group out of a certificate and make a binding in its place,
/// but not when they join. Each is a name, a ClusterRole, and the kind and name of a subject.
const GRANTS: [[&str; 4]; 2] = [
    ["kubeadm:cluster-admins", "cluster-admin", "Group", "kubeadm:cluster-admins"],
    [
        "kubeadm:apiserver-kubelet-client",
        "system:kubelet-api-admin",
        "User",
        "kube-apiserver-kubelet-client",
    ],
];

#[async_trait]
impl Observer<Settings> for Workload {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Settings> {
        let Some(api) = self.api(access, id).await? else { return Ok(None) };
        let mark = |it: Value| it["metadata"]["annotations"][RENDERED].as_str().map(str::to_owned);
        Ok(api.get(SETTINGS).await?.map(|it| Settings { rendered: mark(it) }))
    }
}

#[async_trait]
impl Driver<Settings> for Workload {
    async fn execute(&self, order: Order<'_>, wanted: &Configuration) -> Result<Receipt, Fault> {
        let api = self.api_for(order).await?;
        for [name, role, kind, subject] in GRANTS {
            if api.get(&format!("{BINDINGS}/{name}")).await?.is_none() {
                let group = "rbac.authorization.k8s.io";
                let binding = json!({
                    "apiVersion": format!("{group}/v1"),
                    "kind": "ClusterRoleBinding",
                    "metadata": {"name": name},
                    "roleRef": {"apiGroup": group, "kind": "ClusterRole", "name": role},
                    "subjects": [{"apiGroup": group, "kind": kind, "name": subject}],
                });
                api.store(BINDINGS, &binding).await?;
            }
        }
        let patch = json!({
            "metadata": {"annotations": {RENDERED: wanted.digest()}},
            "data": {"ClusterConfiguration": wanted.text},
        });
        api.patch(SETTINGS, &patch).await.map(|()| Receipt::Done)
    }
}

fn collection(id: &ResourceId) -> &'static str {
    if id.name == SystemImage::PROXY { DAEMON_SETS } else { DEPLOYMENTS }
}

/// The image of the container that has the name of its workload.
fn image<'a>(workload: &'a mut Value, name: &str) -> Option<&'a mut Value> {
    let containers = workload.pointer_mut(CONTAINERS)?.as_array_mut()?;
    containers.iter_mut().find(|it| it["name"] == name)?.get_mut("image")
}

#[async_trait]
impl Observer<SystemImage> for Workload {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<SystemImage> {
        let Some(api) = self.api(access, id).await? else { return Ok(None) };
        let mut found =
            api.get(&format!("{}/{}", collection(id), id.name)).await?.unwrap_or_default();
        Ok(Some(SystemImage(
            image(&mut found, &id.name).and_then(|it| it.as_str()).map(str::to_owned),
        )))
    }
}

#[async_trait]
impl Driver<SystemImage> for Workload {
    async fn execute(&self, order: Order<'_>, wanted: &String) -> Result<Receipt, Fault> {
        let (api, id) = (self.api_for(order).await?, order.id);
        let mut found =
            api.get(&format!("{}/{}", collection(id), id.name)).await?.unwrap_or_default();
        *image(&mut found, &id.name).ok_or_else(|| changed("it has gone in the meantime"))? =
            json!(wanted);
        api.store(collection(id), &found).await.map(|()| Receipt::Done)
    }
}

#[async_trait]
impl Observer<StaticPods> for Workload {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<StaticPods> {
        let Some(api) = self.api(access, id).await? else { return Ok(None) };
        let pods = api.list::<Value>(STATIC_PODS).await?.unwrap_or_default();
        let ready = |pod: &Value| {
            let mut conditions = pod["status"]["conditions"].as_array()?.iter();
            conditions.find(|it| it["type"] == "Ready" && it["status"] == "True")?;
            let component = pod["metadata"]["labels"]["component"].as_str()?;
            Some((pod["spec"]["nodeName"].as_str()?.to_owned(), component.to_owned()))
        };
        Ok(Some(StaticPods(pods.iter().filter_map(ready).collect())))
    }
}
