//! A Machine that belongs to no set.

use kedge_api::capi::{BOOTSTRAP_GROUP, GROUP, INFRASTRUCTURE_GROUP, labels};
use serde_json::json;

use crate::capi::{object, referring_to};
use crate::manifests::{Manifest, SUBNETS};

/// The three objects of a Machine that a user writes out.
#[derive(Clone, Debug)]
pub struct Lone {
    /// The Machine.
    pub machine: Manifest,
    /// The AWSMachine.
    pub host: Manifest,
    /// The NodeadmConfig.
    pub config: Manifest,
}

impl Lone {
    /// The instance profile that it names, which must exist.
    pub const PROFILE: &str = "arn:aws:iam::123456789012:instance-profile/nodes";

    /// An Amazon Linux 2023 instance in the default VPC.
    pub fn new(name: &str, cluster: &str) -> Self {
        let spec = json!({
            "instanceType": "t3.large",
            "iamInstanceProfile": "nodes",
            "subnet": {"id": SUBNETS[0]},
        });
        let host = object(INFRASTRUCTURE_GROUP, "AWSMachine", name, spec);
        let config = object(BOOTSTRAP_GROUP, "NodeadmConfig", name, json!({}));
        let spec = json!({
            "clusterName": cluster,
            "bootstrap": {"configRef": referring_to(&config)},
            "infrastructureRef": referring_to(&host),
        });
        let machine = object(GROUP, "Machine", name, spec).labelled(labels::CLUSTER_NAME, cluster);
        Self { machine, host, config }
    }

    /// The same, with its Machine edited.
    pub fn edited(&self, edit: impl FnOnce(&Manifest) -> Manifest) -> Self {
        Self { machine: edit(&self.machine), ..self.clone() }
    }

    /// The same, with a field of its AWSMachine's spec set. Null removes it.
    pub fn launching(&self, path: &str, value: impl serde::Serialize) -> Self {
        Self { host: self.host.with(path, value), ..self.clone() }
    }

    /// Its objects.
    pub fn all(&self) -> [&Manifest; 3] {
        [&self.machine, &self.host, &self.config]
    }
}
