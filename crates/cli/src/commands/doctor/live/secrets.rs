//! The names of Secrets, and the values of only those that can expire.

use std::collections::{BTreeMap, BTreeSet};

use kedge_api::{GroupKind, ObjectKey, Spec, capi};
use serde_json::Value;

use super::api::{Query, Resource};
use super::{Visit, each, text};

/// What follows a cluster's name in the names of its kubeconfigs and certificates.
const PURPOSES: &[&str] = &[
    "-kubeconfig",
    "-user-kubeconfig",
    "-ca",
    "-etcd",
    "-managed-etcd",
    "-proxy",
    "-apiserver-etcd-client",
];

impl Visit {
    /// Gives each kubeconfig Secret whole, by its Cluster. `namespaces` are the controllers'.
    pub(super) async fn secrets(
        &mut self,
        namespaces: &BTreeSet<String>,
    ) -> BTreeMap<ObjectKey, Value> {
        let resource = Resource::new("v1", GroupKind::SECRET.kind, "secrets");
        let query =
            Query { fields: "type!=helm.sh/release.v1", only_metadata: true, ..Query::default() };
        let clusters = self.of(capi::ClusterSpec::KIND);
        let mut wanted = BTreeSet::from_iter(clusters.iter().flat_map(|cluster| {
            let (namespace, name) = (&cluster.metadata.namespace, &cluster.metadata.name);
            PURPOSES
                .iter()
                .map(move |end| GroupKind::SECRET.key(namespace, &format!("{name}{end}")))
        }));
        let listed = self.api.list(&resource, query, |_| true).await;
        if let Ok(secrets) = &listed {
            let key = |it| {
                GroupKind::SECRET.key(text(it, "/metadata/namespace"), text(it, "/metadata/name"))
            };
            let is_for_webhook = |key: &ObjectKey| {
                namespaces.contains(&key.namespace)
                    && ["cert", "tls", "webhook"].iter().any(|word| key.name.contains(word))
            };
            wanted = secrets
                .iter()
                .map(key)
                .filter(|it| wanted.contains(it) || is_for_webhook(it))
                .collect();
            self.reader.listed("", &resource.kind);
        }

        let api = &self.api;
        let get = async |key: &ObjectKey| {
            api.get(&format!("{}/{}", resource.path(&key.namespace), key.name)).await
        };
        let answers = each(wanted.iter().map(get)).await;
        let loss = "so kubeconfigs and certificates were not all checked";
        let mut failure = None;
        match listed {
            Ok(secrets) => secrets.into_iter().for_each(|secret| self.reader.object(secret)),
            Err(why) => failure = Some(why),
        }
        let mut kubeconfigs = BTreeMap::new();
        for (key, answer) in wanted.iter().zip(answers) {
            match answer {
                Ok(secret) => {
                    if let Some(name) = key.name.strip_suffix("-kubeconfig") {
                        kubeconfigs.insert(
                            capi::ClusterSpec::KIND.key(&key.namespace, name),
                            secret.clone(),
                        );
                    }
                    self.reader.object(secret);
                }
                Err(why) if why.code == Some(404) => {}
                Err(why) => failure = failure.or(Some(why)),
            }
        }
        if let Some(why) = failure {
            self.reader.unseen("Secrets", format!("{why}, {loss}"));
        }
        kubeconfigs
    }
}
