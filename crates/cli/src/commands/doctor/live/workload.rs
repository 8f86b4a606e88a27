//! The Nodes of workload clusters, through their kubeconfig Secrets.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use kedge_api::{ObjectKey, Spec, capi};
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};
use serde_json::{Value, json};

use super::api::{Api, Failure, Query, Resource};
use super::{Visit, each, items, text};

const UNUSABLE: &str = "its kubeconfig Secret holds no usable kubeconfig";

/// Whoever can write a Secret must not get to run a program here, or to have a file sent somewhere.
/// So only these fields are taken from it.
const OF_CLUSTER: &[&str] =
    &["server", "certificate-authority-data", "tls-server-name", "insecure-skip-tls-verify"];
const OF_USER: &[&str] = &["token", "client-certificate-data", "client-key-data"];

impl Visit {
    pub(super) async fn nodes(&mut self, kubeconfigs: BTreeMap<ObjectKey, Value>, connect: bool) {
        let clusters = Vec::from_iter(self.of(capi::ClusterSpec::KIND).iter().map(|it| it.key()));
        let outcomes = each(clusters.iter().map(async |cluster| match kubeconfigs.get(cluster) {
            _ if !connect => Err(Failure::of("left out by --skip-workload-clusters")),
            Some(secret) => nodes(secret).await,
            None => Err(Failure::of("no kubeconfig Secret was read")),
        }));
        let outcomes = outcomes.await;
        let mut unreached = BTreeMap::<String, Vec<String>>::new();
        for (cluster, outcome) in clusters.iter().zip(outcomes) {
            match outcome {
                Ok(nodes) => self.reader.nodes(cluster.clone(), nodes),
                Err(why) => {
                    let name = format!("{}/{}", cluster.namespace, cluster.name);
                    unreached.entry(why.to_string()).or_default().push(name);
                }
            }
        }
        for (why, names) in unreached {
            self.reader.unseen(format!("the Nodes of {}", names.join(", ")), why);
        }
    }
}

async fn nodes(secret: &Value) -> Result<Vec<Value>, Failure> {
    let bytes = BASE64_STANDARD.decode(text(secret, "/data/value")).unwrap_or_default();
    // The errors of parsers quote their input.
    let file: Value = serde_saphyr::from_slice(&bytes).map_err(|_| Failure::of(UNUSABLE))?;
    let file: Kubeconfig = serde_json::from_value(inert(&file).map_err(Failure::of)?)
        .map_err(|_| Failure::of(UNUSABLE))?;
    let config = Config::from_custom_kubeconfig(file, &KubeConfigOptions::default()).await;
    let client = config.ok().and_then(|config| Client::try_from(config).ok());
    let api = Api(client.ok_or_else(|| Failure::of(UNUSABLE))?);
    api.list(&Resource::new("v1", "Node", "nodes"), Query::default(), |_| true).await
}

/// A kubeconfig with the current context of another, and with nothing that names a program or file.
fn inert(file: &Value) -> Result<Value, &'static str> {
    let named = |part: &str, name: &Value| {
        let mut entries = items(&file[format!("{part}s")]);
        entries.find(|it| it["name"] == *name).map(|it| &it[part]).ok_or(UNUSABLE)
    };
    let context = named("context", &file["current-context"])?;
    let [cluster, user] = [("cluster", OF_CLUSTER), ("user", OF_USER)].map(|(part, fields)| {
        let all = named(part, &context[part])?;
        let kept = fields.iter().filter_map(|key| Some(((*key).to_owned(), all.get(key)?.clone())));
        Ok::<_, &str>(serde_json::Map::from_iter(kept))
    });
    let (cluster, user) = (Value::from(cluster?), user?);
    if user.is_empty() {
        return Err(
            "its kubeconfig needs a program or a file, which doctor never takes from a Secret",
        );
    }
    if !text(&cluster, "/server").starts_with("https://") {
        return Err("its kubeconfig names a server without https");
    }
    Ok(json!({
        "current-context": "only",
        "contexts": [{"name": "only", "context": {"cluster": "only", "user": "only"}}],
        "clusters": [{"name": "only", "cluster": cluster}],
        "users": [{"name": "only", "user": user}],
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kubeconfig_from_a_secret_names_no_program_and_no_file() {
        let mut file = json!({
            "current-context": "a",
            "contexts": [{"name": "a", "context": {"cluster": "b", "user": "c"}}],
            "clusters": [{"name": "b", "cluster": {
                "server": "https://127.0.0.1:1", "certificate-authority": "local", "proxy-url": "local"}}],
            "users": [{"name": "c", "user": {
                "exec": {"command": "local"}, "auth-provider": {"name": "local"},
                "tokenFile": "local", "client-key": "local", "client-certificate": "local"}}],
        });
        assert!(inert(&file).unwrap_err().contains("needs a program or a file"));
        file["users"][0]["user"]["token"] = "kept".into();
        let kept = inert(&file).unwrap().to_string();
        assert!(kept.contains("kept") && !kept.contains("local"), "{kept}");
    }
}
