//! What others do to a scenario's world.

use std::time::Duration;

use kedge_api::{Object, kinds};
use kedge_sim::anywhere::vcenter;
use serde::Deserialize;
use serde_json::Value;
use tokio::task::JoinSet;

use super::book::title;
use crate::support::*;

/// The name of every scenario's cluster.
pub const CLUSTER: &str = "tern";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    /// Makes things exist in AWS, in the usual region unless they say another.
    Declare(Vec<Value>),
    /// Installs a CNI whenever a kubeadm cluster has none.
    Cni,
    /// Gives so many of the oldest Nodes a condition of this type and status.
    Condition(usize, String, String),
    /// Gives the first object of this name or kind a condition of this type and status.
    Mark(String, String, String),
    /// Runs a pod that may not be evicted on each Node.
    Pin,
    /// Attaches a volume to each Node.
    Attach,
    /// Asks for the deletion of the objects of this name or kind.
    Delete(String),
    /// Copies the data of the first Secret to a new one of the second name.
    Copy(String, String),
    Fault(Fault),
    /// Has the later clones of this VM template never boot.
    Break(String),
    /// Destroys the first VM.
    Destroy,
    /// Gives the vCenter another certificate.
    Thumbprint(String),
    /// Has the vCenter take only this password.
    Password(String),
    /// Lets so many minutes pass.
    Wait(i64),
}

/// The stored objects of a kind, or the one that is `Kind/name`.
pub async fn select(stage: &Stage, wanted: &str) -> Vec<Object> {
    let (kind, name) = wanted.split_once('/').map_or((wanted, None), |it| (it.0, Some(it.1)));
    let mut all = stage.objects().await;
    all.retain(|it| {
        kinds::of(&it.key()).is_some_and(|it| title(it) == kind)
            && name.is_none_or(|name| name.rsplit('/').next() == Some(&it.metadata.name))
    });
    all
}

impl Action {
    pub async fn act(&self, stage: &mut Stage, others: &mut JoinSet<()>) {
        let inside = stage.sandbox.inside(CLUSTER);
        match self {
            Self::Declare(things) => {
                for mut thing in things.iter().cloned() {
                    thing["region"] = thing["region"].as_str().unwrap_or(REGION).into();
                    stage.sandbox.declare(serde_json::from_value(thing).unwrap()).unwrap();
                }
            }
            Self::Cni => {
                let sandbox = stage.sandbox.clone();
                let request = "POST /apis/apps/v1/namespaces/kube-system/daemonsets";
                let name = json!({"name": "kindnet"});
                let cni = json!({"apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": name});
                others.spawn(async move {
                    while sandbox.administer(CLUSTER, request, &cni).is_none() {
                        tokio::time::sleep(Duration::from_secs(30)).await;
                    }
                });
            }
            Self::Condition(count, r#type, status) => {
                let mut nodes = inside.nodes();
                nodes.sort_by_key(|it| it.object["metadata"]["creationTimestamp"].to_string());
                for node in &nodes[..*count] {
                    assert!(inside.set_condition(&node.name, r#type, status));
                }
            }
            Self::Mark(wanted, r#type, status) => {
                let mut object = select(stage, wanted).await.remove(0);
                let since = stage.now().strftime("%FT%TZ").to_string();
                let conditions = object.body["status"]["conditions"].as_array_mut().unwrap();
                conditions.retain(|it| it["type"] != *r#type);
                conditions.push(json!({"type": r#type, "status": status, "reason": "Marked",
                                       "message": "", "lastTransitionTime": since}));
                stage.store().update_status(&object).await.unwrap();
            }
            Self::Pin => {
                for node in inside.nodes() {
                    let labels = [("app", "pinned")];
                    assert!(inside.add_pod(&node.name, &node.name, "ReplicaSet", &labels));
                }
                assert!(inside.set_budget("pinned", 99));
            }
            Self::Attach => {
                for node in inside.nodes() {
                    assert!(inside.set_volumes(&node.name, &["data"]));
                }
            }
            Self::Delete(wanted) => {
                let doomed =
                    Vec::from_iter(select(stage, wanted).await.into_iter().map(Into::into));
                stage.delete(&doomed).await;
            }
            Self::Copy(from, to) => {
                let data = select(stage, &format!("Secret/{from}")).await[0].body["data"].clone();
                stage.apply([&Manifest::of("v1", "Secret", to, json!({"data": data}))]).await;
            }
            Self::Fault(fault) => stage.sandbox.inject(fault.clone()),
            Self::Break(path) => vcenter(stage).break_template(path),
            Self::Destroy => assert!(vcenter(stage).destroy(&vcenter(stage).vms()[0].name)),
            Self::Thumbprint(thumbprint) => vcenter(stage).set_thumbprint(thumbprint),
            Self::Password(password) => {
                vcenter(stage).set_password(password);
                vcenter(stage).expire_sessions();
            }
            Self::Wait(count) => stage.pass(minutes(*count)).await,
        }
    }
}
