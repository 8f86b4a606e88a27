//! A kubeadm cluster on vSphere in plain Cluster API manifests, and what the tests ask of one.

use kedge_api::capi::{CONTROL_PLANE_GROUP, ETCD_GROUP, GROUP, INFRASTRUCTURE_GROUP, labels};
use kedge_sandbox::VCenter;
use kedge_sim::capi::{object, referring_to};
use serde_json::Value;

use crate::deployments::{all, bring_about};
use crate::support::*;

const SERVER: &str = "vcenter.example.com";
pub const OLD: &str = "v1.33.4";
pub const NEW: &str = "v1.34.1";
pub const DAEMON_SETS: &str = "/apis/apps/v1/namespaces/kube-system/daemonsets";

/// The cluster `wren`, without workers.
#[derive(Clone)]
pub struct Wren {
    pub cluster: Manifest,
    infrastructure: Manifest,
    template: Manifest,
    pub etcd: Option<Manifest>,
    pub control_plane: Manifest,
}

fn on_vsphere(kind: &str, name: &str, spec: Value) -> Manifest {
    Manifest::of(&format!("{INFRASTRUCTURE_GROUP}/v1beta1"), kind, name, json!({"spec": spec}))
}

fn template(image: &str) -> Manifest {
    let network = json!({"devices": [{"networkName": "lan", "dhcp4": true}]});
    let machine =
        json!({"datacenter": "dc", "template": format!("/dc/vm/{image}"), "network": network});
    on_vsphere("VSphereMachineTemplate", image, json!({"template": {"spec": machine}}))
}

impl Wren {
    pub fn stacked(replicas: usize) -> Self {
        let endpoint = json!({"host": "192.0.2.10", "port": 6443});
        let spec = json!({"server": SERVER, "controlPlaneEndpoint": endpoint});
        let (infrastructure, template) =
            (on_vsphere("VSphereCluster", "wren", spec), template("ubuntu"));
        let machine = json!({"spec": {"infrastructureRef": referring_to(&template)}});
        let spec = json!({"replicas": replicas, "version": OLD, "machineTemplate": machine});
        let control_plane = object(CONTROL_PLANE_GROUP, "KubeadmControlPlane", "wren", spec);
        let spec = json!({
            "controlPlaneRef": referring_to(&control_plane),
            "infrastructureRef": referring_to(&infrastructure),
        });
        let cluster = object(GROUP, "Cluster", "wren", spec);
        Self { cluster, infrastructure, template, etcd: None, control_plane }
    }

    /// One API server, and an etcd of this size.
    pub fn external(members: usize) -> Self {
        let wren = Self::stacked(1);
        let spec = wren.control_plane.with("replicas", members).object().spec().clone();
        let etcd = object(ETCD_GROUP, "EtcdCluster", "wren-etcd", spec);
        Self { etcd: Some(etcd.labelled(labels::CLUSTER_NAME, "wren")), ..wren }
    }

    /// The same, with a field of the control plane's spec set.
    pub fn with(&self, path: &str, value: impl serde::Serialize) -> Self {
        Self { control_plane: self.control_plane.with(path, value), ..self.clone() }
    }

    pub fn at(&self, version: &str) -> Self {
        let etcd = self.etcd.as_ref().map(|it| it.with("version", version));
        Self { etcd, ..self.with("version", version) }
    }

    /// The same, with a control plane of clones of another VM template.
    pub fn cloned_from(&self, image: &str) -> Self {
        let template = template(image);
        let wren = self.with("machineTemplate.spec.infrastructureRef", referring_to(&template));
        Self { template, ..wren }
    }

    pub fn all(&self) -> Vec<&Manifest> {
        let first = [&self.cluster, &self.infrastructure, &self.template];
        first.into_iter().chain(&self.etcd).chain([&self.control_plane]).collect()
    }

    pub async fn running(&self) -> Stage {
        let mut stage = Stage::new(0);
        self.come_up(&mut stage).await;
        stage
    }

    /// Applies it, and installs a CNI once the API answers, as its user would.
    pub async fn come_up(&self, stage: &mut Stage) {
        stage.apply(self.all()).await;
        self.until(stage, "Initialized").await;
        let cni =
            json!({"apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": {"name": "kindnet"}});
        inside(stage, &format!("POST {DAEMON_SETS}"), &cni);
        bring_about(stage, []).await;
    }

    /// Lets time pass until a condition of the control plane holds.
    pub async fn until(&self, stage: &mut Stage, r#type: &str) {
        let deadline = stage.now() + minutes(60);
        while condition(stage, &self.control_plane, r#type).await != "True" {
            assert!(stage.now() < deadline, "{:?}", summary(stage, &self.control_plane).await);
            stage.pass(jiff::SignedDuration::from_secs(20)).await;
        }
    }
}

pub fn vcenter(stage: &Stage) -> VCenter {
    stage.sandbox.vcenter(SERVER)
}

pub fn vms(stage: &Stage) -> Vec<String> {
    vcenter(stage).vms().into_iter().map(|it| it.name).collect()
}

pub fn inside(stage: &Stage, request: &str, body: &Value) -> Value {
    stage.sandbox.administer("wren", request, body).unwrap_or_else(|| panic!("{request} failed"))
}

pub async fn machines(stage: &Stage) -> Vec<Manifest> {
    all(stage, "Machine").await.into_iter().map(Manifest::from).collect()
}

/// Checks that one etcd has just so many members, all of them voting, and was never in danger.
#[track_caller]
pub fn assert_whole(stage: &Stage, members: usize) {
    assert_eq!(stage.sandbox.hazards(), NONE);
    let [etcd] = &stage.sandbox.etcds()[..] else { panic!("{:?}", stage.sandbox.etcds()) };
    let voting = etcd.members.iter().filter(|it| it.is_running && !it.is_learner).count();
    assert_eq!([voting, etcd.members.len()], [members; 2], "{etcd:?}");
}

/// The clones and deletions of VMs, as `+` and `-`; those of an external etcd as `+e` and `-e`.
pub fn comings_and_goings(stage: &Stage, since: Mark) -> String {
    let sign = |it: &kedge_sandbox::Call| {
        let sign = [("CloneVM_Task", "+"), ("Destroy_Task", "-")]
            .into_iter()
            .find(|(name, _)| it.operation == *name)?
            .1;
        Some(format!("{sign}{}", if it.resource.contains("etcd") { "e" } else { "" }))
    };
    Vec::from_iter(stage.calls_since(since).iter().filter_map(sign)).join(" ")
}
