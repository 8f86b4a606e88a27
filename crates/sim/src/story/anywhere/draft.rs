//! What the owners of an EKS Anywhere cluster want at one time.

use kedge_api::anywhere::{GROUP, SYSTEM_NAMESPACE, VERSION};
use serde_json::{Value, json};

use crate::anywhere::{Quay, WORKERS, workers};
use crate::manifests::Manifest;

pub(super) const CLUSTER: &str = "quay";
pub(super) const FIRST: u32 = 33;
pub(super) const TEAM: &str = "example.com/team";

/// The groups of workers: one that always exists, and one that may.
pub(super) const GROUPS: [&str; 2] = ["md-0", "spare"];

#[derive(Clone, Debug)]
pub(super) struct Draft {
    pub minor: u32,
    pub api_servers: usize,
    /// The size of an external etcd.
    pub etcd: Option<usize>,
    pub workers: usize,
    pub has_spare: bool,
    pub label: Option<&'static str>,
    pub control_plane_cpus: u64,
    pub worker_cpus: u64,
    /// The VSphereMachineConfig whose template never boots.
    pub spoiled: Option<&'static str>,
    /// Whether the health checks have no limit.
    pub heals_all: bool,
}

impl Draft {
    pub fn manifests(&self) -> Vec<Manifest> {
        let mut groups = vec![workers(GROUPS[0], self.workers as i32)];
        groups.extend(self.has_spare.then(|| workers(GROUPS[1], 1)));
        groups[0]["labels"] = self.label.iter().map(|it| (TEAM, *it)).collect();
        let etcd = |count| json!({"count": count, "machineGroupRef": {"name": "quay-etcd"}});
        let providers = json!([{"kind": "OIDCConfig", "name": CLUSTER}]);
        let quay = Quay::full()
            .with("Cluster", "kubernetesVersion", format!("1.{}", self.minor))
            .with("Cluster", "controlPlaneConfiguration.count", self.api_servers)
            .with("Cluster", "externalEtcdConfiguration", self.etcd.map(etcd))
            .with("Cluster", "identityProviderRefs", providers)
            .with(
                "Cluster",
                "machineHealthCheck",
                self.heals_all.then(|| json!({"maxUnhealthy": "100%"})),
            )
            .with("Cluster", WORKERS, groups);
        let mut manifests = quay.edited(|it| self.sized(it)).0;
        let oidc = json!({"clientId": CLUSTER, "issuerUrl": "https://login.example.com"});
        manifests.push(object("OIDCConfig", oidc).moved("default", CLUSTER));
        let bundles = json!({"number": 1, "versionsBundles": [bundle(FIRST), bundle(FIRST + 1)]});
        manifests.push(object("Bundles", bundles).moved(SYSTEM_NAMESPACE, "bundles-1"));
        manifests
    }

    fn sized(&self, manifest: &Manifest) -> Manifest {
        let key = manifest.key();
        if key.kind != "VSphereMachineConfig" {
            return manifest.clone();
        }
        let image = if self.spoiled == Some(&key.name) { "broken" } else { "ubuntu" };
        let manifest = manifest.with("template", template(image, self.minor));
        match key.name.as_str() {
            "quay" => manifest.with("numCPUs", self.worker_cpus),
            "quay-cp" => manifest.with("numCPUs", self.control_plane_cpus),
            _ => manifest,
        }
    }
}

pub(super) fn template(image: &str, minor: u32) -> String {
    format!("/DC0/vm/{image}-kube-v1.{minor}.4")
}

fn object(kind: &str, spec: Value) -> Manifest {
    Manifest::of(&format!("{GROUP}/{VERSION}"), kind, CLUSTER, json!({"spec": spec}))
}

fn bundle(minor: u32) -> Value {
    let uri = |name: &str| json!({"uri": format!("registry.example/{name}:v1.17.3")});
    let release = format!("kubernetes-1-{minor}-eks-1");
    json!({
        "kubeVersion": format!("1.{minor}"),
        "eksD": {"name": release, "manifestUrl": format!("https://distro.example/{release}.yaml")},
        "vSphere": {"kubeVip": uri("vip"), "manager": uri("manager")},
        "cilium": {"cilium": uri("cilium"), "helmChart": uri("chart")},
    })
}
