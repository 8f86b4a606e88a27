//! A deployment of self-managed nodes to start from.

use kedge_api::capi::{BOOTSTRAP_GROUP, GROUP, INFRASTRUCTURE_GROUP};
use serde_json::{Value, json};

use crate::capi::{object, referring_to};
use crate::manifests::{Manifest, SUBNETS};

/// The three objects of a MachineDeployment.
#[derive(Clone, Debug)]
pub struct Workers {
    /// The MachineDeployment.
    pub deployment: Manifest,
    /// The AWSMachineTemplate.
    pub template: Manifest,
    /// The template of its bootstrap configs.
    pub config: Manifest,
}

impl Workers {
    /// The instance profile that Cluster API's own templates name.
    pub const PROFILE: &str = "nodes.cluster-api-provider-aws.sigs.k8s.io";

    /// One Amazon Linux 2023 node at 1.32, in the default VPC.
    pub fn new(name: &str, cluster: &str) -> Self {
        let machine = json!({
            "instanceType": "t3.large",
            "iamInstanceProfile": Self::PROFILE,
            "subnet": {"id": SUBNETS[0]},
        });
        let spec = json!({"template": {"spec": machine}});
        let template = object(INFRASTRUCTURE_GROUP, "AWSMachineTemplate", name, spec);
        let config =
            object(BOOTSTRAP_GROUP, "NodeadmConfigTemplate", name, json!({"template": {}}));
        let machine = json!({
            "clusterName": cluster,
            "version": "v1.32.0",
            "bootstrap": {"configRef": referring_to(&config)},
            "infrastructureRef": referring_to(&template),
        });
        let spec = json!({"clusterName": cluster, "replicas": 1, "template": {"spec": machine}});
        Self { deployment: object(GROUP, "MachineDeployment", name, spec), template, config }
    }

    /// The same, with a field of the MachineDeployment's spec set. Null removes it.
    pub fn with(&self, path: &str, value: impl serde::Serialize) -> Self {
        Self { deployment: self.deployment.with(path, value), ..self.clone() }
    }

    /// The same, with a field of each AWSMachine's spec set. Null removes it.
    pub fn launching(&self, path: &str, value: impl serde::Serialize) -> Self {
        let template = self.template.with(&format!("template.spec.{path}"), value);
        Self { template, ..self.clone() }
    }

    /// The same, with a template of this kind, whose configs have this spec.
    pub fn booting(&self, kind: &str, spec: &Value) -> Self {
        let name = &self.config.key().name;
        let config = object(BOOTSTRAP_GROUP, kind, name, json!({"template": {"spec": spec}}));
        let workers = self.with("template.spec.bootstrap.configRef", referring_to(&config));
        Self { config, ..workers }
    }

    /// Its objects.
    pub fn all(&self) -> [&Manifest; 3] {
        [&self.deployment, &self.template, &self.config]
    }
}
