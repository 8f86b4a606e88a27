//! What the owners of some machines want at one time, and the manifests that say so.

use kedge_api::capi::{BOOTSTRAP_GROUP, GROUP, INFRASTRUCTURE_GROUP, labels};
use serde_json::{Value, json};

use crate::capi::{Eks, Pool, object, referring_to};
use crate::lone::Lone;
use crate::manifests::{Manifest, SUBNETS};
use crate::workers::Workers;

pub(super) const CLUSTER: &str = "tern";
pub(super) const DEPLOYMENT: &str = "workers";
pub(super) const SET: &str = "spares";
pub(super) const POOL: &str = "batch";
pub(super) const LONE: &str = "bastion";

/// The minor version that all begins with. The next is the last with an image for EKSConfig.
pub(super) const FIRST: u32 = 31;

/// A label that passes from a Machine to its Node, and the key of a taint.
pub(super) const TEAM: &str = "node.cluster.x-k8s.io/team";

#[derive(Clone, PartialEq)]
pub(super) struct Draft {
    /// Whether nodes are let in by access entries, and not by `aws-auth`.
    pub has_access_entries: bool,
    /// Whether the deployment boots with nodeadm. The pool boots the other way.
    pub has_nodeadm: bool,
    pub has_health_check: bool,
    pub has_lone_machine: bool,
    pub minor: u32,
    pub replicas: usize,
    /// The size of the set that stands alone, if there is one. Nothing rolls its machines, so
    /// nothing that they are made from changes.
    pub spares: Option<usize>,
    /// The size of the pool, if there is one.
    pub pool: Option<usize>,
    /// The deployment's `rollingUpdate`.
    pub roll: Value,
    /// Which AWSMachineTemplate it names.
    pub template: u32,
    pub instance_type: &'static str,
    pub command: String,
    pub label: Option<&'static str>,
    pub taint: Option<&'static str>,
}

impl Draft {
    pub fn manifests(&self) -> Vec<Manifest> {
        let mode = self.has_access_entries.then(|| json!({"authenticationMode": "api"}));
        let eks = Eks::new(CLUSTER).with("version", self.version()).with("accessConfig", mode);
        let mut all = Vec::from_iter(eks.all().into_iter().chain(self.workers().all()).cloned());
        all.extend(self.spares.into_iter().flat_map(|size| self.set(size)));
        all.extend(self.pool.into_iter().flat_map(|size| self.machine_pool(size)));
        all.extend(self.has_health_check.then(health_check));
        if self.has_lone_machine {
            let lone = Lone::new(LONE, CLUSTER);
            all.extend([
                lone.machine.with("version", format!("v1.{FIRST}.0")),
                lone.host,
                lone.config,
            ]);
        }
        all
    }

    pub fn workers(&self) -> Workers {
        let (kind, config) = self.bootstrap(self.has_nodeadm);
        let workers = Workers::new(DEPLOYMENT, CLUSTER)
            .booting(&format!("{kind}Template"), &config)
            .launching("instanceType", self.instance_type);
        let key = workers.template.key();
        let template = workers.template.moved(&key.namespace, &format!("nodes-{}", self.template));
        let deployment = (self.marked(&workers.deployment))
            .with("replicas", self.replicas)
            .with("rollout.strategy", json!({"type": "RollingUpdate", "rollingUpdate": self.roll}))
            .with("template.spec.version", self.version())
            .with("template.spec.infrastructureRef", referring_to(&template));
        Workers { deployment, template, ..workers }
    }

    fn set(&self, size: usize) -> [Manifest; 3] {
        let Workers { deployment, template, config } = Workers::new(SET, CLUSTER);
        let set = object(GROUP, "MachineSet", SET, deployment.object().spec().clone())
            .with("template.spec.version", format!("v1.{FIRST}.0"));
        [self.marked(&set).with("replicas", size), template, config]
    }

    fn machine_pool(&self, size: usize) -> [Manifest; 3] {
        let launch =
            json!({"instanceType": self.instance_type, "iamInstanceProfile": Workers::PROFILE});
        let spec =
            json!({"maxSize": 4, "subnets": [{"id": SUBNETS[0]}], "awsLaunchTemplate": launch});
        let pool = object(INFRASTRUCTURE_GROUP, "AWSMachinePool", POOL, spec)
            .with("refreshPreferences.instanceWarmup", 30);
        let (kind, spec) = self.bootstrap(!self.has_nodeadm);
        let config = object(BOOTSTRAP_GROUP, kind, POOL, spec);
        let machines = (Pool::new(POOL, CLUSTER).machine_pool.with("replicas", size))
            .with("template.spec.infrastructureRef", referring_to(&pool))
            .with("template.spec.bootstrap", json!({"configRef": referring_to(&config)}));
        [machines, pool, config]
    }

    /// A group whose machines have the label and the taint.
    fn marked(&self, group: &Manifest) -> Manifest {
        let taint =
            |it| json!({"key": TEAM, "value": it, "effect": "NoSchedule", "propagation": "Always"});
        (group.with("template.metadata", self.label.map(|it| json!({"labels": {TEAM: it}}))))
            .with("template.spec.taints", self.taint.map(|it| [taint(it)]))
    }

    /// The kind and the spec of a config that runs the command.
    fn bootstrap(&self, has_nodeadm: bool) -> (&'static str, Value) {
        match has_nodeadm {
            true => ("NodeadmConfig", json!({"preNodeadmCommands": [self.command]})),
            false => ("EKSConfig", json!({"preBootstrapCommands": [self.command]})),
        }
    }

    fn version(&self) -> String {
        format!("v1.{}.0", self.minor)
    }
}

fn health_check() -> Manifest {
    let failing = json!({"type": "Ready", "status": "False", "timeoutSeconds": 120});
    let spec = json!({
        "clusterName": CLUSTER,
        "selector": {"matchLabels": {labels::DEPLOYMENT_NAME: DEPLOYMENT}},
        "checks": {"nodeStartupTimeoutSeconds": 300, "unhealthyNodeConditions": [failing]},
    });
    object(GROUP, "MachineHealthCheck", DEPLOYMENT, spec)
}
