//! An EKS Anywhere cluster on vSphere to start from.

use kedge_api::load::{self, Source};
use kedge_sandbox::VCenter;
use serde_json::{Value, json};

use crate::Stage;
use crate::manifests::Manifest;

/// The vCenter that the manifests name.
pub const SERVER: &str = "vcenter.example.com";
/// The field of a Cluster that has its groups of workers.
pub const WORKERS: &str = "workerNodeGroupConfigurations";
/// The VM template for Kubernetes 1.33.
pub const TEMPLATE: &str = "/DC0/vm/ubuntu-kube-v1.33.4";
/// That for 1.34.
pub const NEXT_TEMPLATE: &str = "/DC0/vm/ubuntu-kube-v1.34.4";

/// The cluster `quay` and its configs.
#[derive(Clone)]
pub struct Quay(pub Vec<Manifest>);

impl Quay {
    /// Three machines for the control plane, three for etcd, and seven workers in three groups.
    pub fn full() -> Self {
        let source = Source::bytes("quay.yaml", include_str!("../fixtures/vsphere.yaml"));
        let loaded = load::load(&[source], &load::Options::default());
        Self(loaded.objects.into_iter().map(Manifest::from).collect())
    }

    /// One machine for the control plane and its etcd, and one worker.
    pub fn small() -> Self {
        Self::full()
            .with("Cluster", "externalEtcdConfiguration", Value::Null)
            .with("Cluster", "controlPlaneConfiguration.count", 1)
            .with("Cluster", WORKERS, [workers("md-0", 1)])
    }

    /// The Cluster.
    pub fn cluster(&self) -> &Manifest {
        &self.0[0]
    }

    /// With a field set in the spec of each object of a kind.
    pub fn with(&self, kind: &str, path: &str, value: impl serde::Serialize) -> Self {
        self.edited(|it| if it.object().kind == kind { it.with(path, &value) } else { it.clone() })
    }

    /// With a field set in one group of workers.
    pub fn with_workers(&self, index: usize, field: &str, value: Value) -> Self {
        let mut groups = self.cluster().object().spec()[WORKERS].clone();
        groups[index][field] = value;
        self.with("Cluster", WORKERS, groups)
    }

    /// With an annotation on the Cluster.
    pub fn annotated(&self, name: &str, value: &str) -> Self {
        let mut quay = self.clone();
        quay.0[0] = self.cluster().annotated(name, value);
        quay
    }

    /// With each object edited.
    pub fn edited(&self, edit: impl Fn(&Manifest) -> Manifest) -> Self {
        Self(self.0.iter().map(edit).collect())
    }

    /// At Kubernetes 1.34.
    pub fn upgraded(&self) -> Self {
        let quay = self.with("Cluster", "kubernetesVersion", "1.34");
        quay.with("VSphereMachineConfig", "template", NEXT_TEMPLATE)
    }
}

/// A group of workers.
pub fn workers(name: &str, count: i32) -> Value {
    let config = json!({"kind": "VSphereMachineConfig", "name": "quay"});
    json!({"name": name, "count": count, "machineGroupRef": config})
}

/// The vCenter at [`SERVER`].
pub fn vcenter(stage: &Stage) -> VCenter {
    stage.sandbox.vcenter(SERVER)
}
