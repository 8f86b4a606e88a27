//! What an operator chooses about an installation.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// No image is published, so the default is the local name that the Dockerfile suggests.
pub const DEFAULT_IMAGE: &str = concat!("kedge:", env!("CARGO_PKG_VERSION"));

/// One leader, and one that is ready to take over.
pub const DEFAULT_REPLICAS: u16 = 2;

/// The controller's flag that names the cluster which it both runs in and manages.
pub const HOSTED_BY: &str = "hosted-by";

/// The choices that were made. What is unset has its default. They are kept in the cluster, so
/// that an upgrade does not undo those that it leaves out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    /// The controller's image.
    pub image: Option<String>,
    /// How many pods run it.
    pub replicas: Option<u16>,
    /// Where a controller outside the cluster is reached. With this, there is no Deployment.
    pub external_url: Option<String>,
    /// The IAM role that the ServiceAccount is annotated with.
    pub role_arn: Option<String>,
    /// Whether the controller has no right to any Secret.
    pub no_secrets: bool,
    /// Whether Cluster API's kinds are wanted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster_api: Option<bool>,
    /// The namespaces whose objects are managed; all if there are none.
    pub watch_namespaces: BTreeSet<String>,
    /// Further flags of `kedge controller`, each with its values. A switch has none.
    pub flags: BTreeMap<String, Vec<String>>,
    /// The controller's environment.
    pub environment: BTreeMap<String, String>,
}

impl Settings {
    /// These settings, with the earlier ones wherever these say nothing.
    pub fn over(self, mut earlier: Self) -> Self {
        let asks_for_pods = self.image.is_some() || self.replicas.is_some();
        earlier.flags.extend(self.flags);
        earlier.environment.extend(self.environment);
        let is_rescoped = !self.watch_namespaces.is_empty();
        Self {
            image: self.image.or(earlier.image),
            replicas: self.replicas.or(earlier.replicas),
            external_url: self.external_url.or(earlier.external_url.filter(|_| !asks_for_pods)),
            role_arn: self.role_arn.or(earlier.role_arn),
            no_secrets: self.no_secrets || earlier.no_secrets,
            cluster_api: self.cluster_api.or(earlier.cluster_api),
            watch_namespaces: if is_rescoped {
                self.watch_namespaces
            } else {
                earlier.watch_namespaces
            },
            flags: earlier.flags,
            environment: earlier.environment,
        }
    }

    /// Whether Kedge serves Cluster API's kinds. It cannot without Secrets: the kubeconfigs are
    /// Secrets, and so is the webhook's authority.
    pub fn has_cluster_api(&self) -> bool {
        self.cluster_api != Some(false) && !self.no_secrets
    }

    /// The arguments of the controller's container.
    pub fn arguments(&self, system_namespace: &str) -> Vec<String> {
        let mut arguments = vec![
            "controller".into(),
            "--in-cluster".into(),
            format!("--system-namespace={system_namespace}"),
            "--log-format=json".into(),
            format!("--metrics-addr=0.0.0.0:{}", crate::manifests::PORT),
            match self.has_cluster_api() {
                true => format!("--webhook-addr=0.0.0.0:{}", crate::manifests::WEBHOOK_PORT),
                false => "--cluster-api=false".into(),
            },
        ];
        arguments.extend(self.watch_namespaces.iter().map(|it| format!("--watch-namespace={it}")));
        for (flag, values) in &self.flags {
            arguments.extend(values.is_empty().then(|| format!("--{flag}")));
            arguments.extend(values.iter().map(|value| format!("--{flag}={value}")));
        }
        arguments
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn asking_for_pods_ends_an_external_installation() {
        let external = Settings { external_url: Some("https://a:1".into()), ..Settings::default() };
        assert_eq!(Settings::default().over(external.clone()), external);
        let pods = Settings { replicas: Some(1), ..Settings::default() };
        assert_eq!(pods.clone().over(external), pods);
    }
}
