//! `kedge kubeconfig`.

use anyhow::{Result, bail};
use clap::Args;
use kedge_api::ack::eks;
use kedge_api::summary::Summary;
use kedge_api::{GroupKind, Object, Spec, anywhere, capi};
use kedge_plan::resources::kubeadm;
use kedge_plan::resources::kubeconfig::{Kubeconfig as Secret, VALUE};
use kedge_plan::{Arn, owner};
use kedge_store::Store;
use serde_json::{Value, json};

use crate::Exit;
use crate::render::yaml;
use crate::site::SiteArgs;
use crate::terminal::{self, Stream};

#[derive(Args)]
pub struct Kubeconfig {
    /// The name of a Cluster
    name: String,
    /// Its namespace, if several have a Cluster of that name
    #[arg(short, long)]
    namespace: Option<String>,
}

impl Kubeconfig {
    pub async fn run(self, site: &SiteArgs) -> Result<Exit> {
        let Self { name, namespace } = self;
        let site = site.locate(&[]).await?;
        let kinds = [anywhere::ClusterSpec::KIND, capi::ClusterSpec::KIND, eks::ClusterSpec::KIND];
        let store = site.reader();
        let mut clusters = store.list().await?;
        clusters
            .retain(|it| it.metadata.name == name && kinds.iter().any(|kind| it.key().is(*kind)));
        clusters.retain(|it| namespace.as_ref().is_none_or(|own| *own == it.metadata.namespace));
        if clusters.iter().any(|it| it.key().is(anywhere::ClusterSpec::KIND)) {
            // The Cluster that it expands into is the same cluster.
            clusters.retain(|it| it.annotation(owner::TAG).is_none());
        }
        // Of several dialects' objects in one namespace, ACK's comes last.
        clusters.sort_by_key(|it| (it.metadata.namespace.clone(), it.key().group.clone()));
        clusters.dedup_by_key(|it| it.metadata.namespace.clone());
        let cluster = match &clusters[..] {
            [cluster] => cluster,
            [] => {
                let namespace = namespace.map(|it| it + "/").unwrap_or_default();
                bail!("there is no Cluster {namespace}{name} in {site}");
            }
            several => {
                let namespaces = Vec::from_iter(several.iter().map(|it| &*it.metadata.namespace));
                bail!("there is a Cluster {name} in {}; choose with -n", namespaces.join(" and "));
            }
        };
        let is_real = site.rehearsal().is_none();
        let profile = std::env::var("AWS_PROFILE").ok().filter(|it| is_real && !it.is_empty());
        let plane = &cluster.spec()["controlPlaneRef"]["kind"];
        let kubeadm_namespace = match cluster.key().is(anywhere::ClusterSpec::KIND) {
            true => Some(anywhere::SYSTEM_NAMESPACE),
            false if plane == capi::KubeadmControlPlaneSpec::KIND.kind => {
                Some(&*cluster.metadata.namespace)
            }
            false => None,
        };
        let kubeconfig = if let Some(namespace) = kubeadm_namespace {
            let text = of_kubeadm(&*store, namespace, &name).await?;
            text.and_then(|it| serde_saphyr::from_str(&it).ok())
        } else if cluster.key().is(capi::ClusterSpec::KIND) {
            let name = format!("{name}-user-kubeconfig");
            let secret =
                store.get(&GroupKind::SECRET.key(&cluster.metadata.namespace, &name)).await;
            secret?.and_then(|it| serde_saphyr::from_str(&Secret(it).file(VALUE)?).ok())
        } else {
            kubeconfig(cluster, profile)
        };
        let Some(kubeconfig) = kubeconfig else {
            let wait = Summary::of(cluster).and_then(|it| it.waits.into_iter().next());
            let why = wait.map(|wait| format!(" ({})", wait.message)).unwrap_or_default();
            bail!("{} is not ready: it has no endpoint yet{why}", cluster.key());
        };
        Stream::Out.write(&yaml::document(&kubeconfig)?)?;
        if !is_real {
            terminal::note("this cluster is in the sandbox, so nothing answers at its endpoint");
        }
        Ok(Exit::Done)
    }
}

/// The administrator's kubeconfig of a kubeadm cluster, by the name of its Cluster API Cluster.
pub async fn of_kubeadm(store: &dyn Store, namespace: &str, name: &str) -> Result<Option<String>> {
    let key = kubeadm::Cluster::kubeconfig_key(&kubeadm::Cluster::id(namespace, name));
    Ok(store.get(&key).await?.and_then(|it| Secret(it).file(VALUE)))
}

/// It holds no secret: the AWS CLI mints a token for each use.
fn kubeconfig(cluster: &Object, profile: Option<String>) -> Option<Value> {
    let field = |path| cluster.status().pointer(path)?.as_str().filter(|it| !it.is_empty());
    let arn = Arn::parse(field("/ackResourceMetadata/arn")?)?;
    let (server, authority) = (field("/endpoint")?, field("/certificateAuthority/data")?);
    let (region, name) = (arn.scope().region, arn.name());
    let mut exec = json!({
        "apiVersion": "client.authentication.k8s.io/v1beta1",
        "command": "aws",
        "args": ["--region", region, "eks", "get-token", "--cluster-name", name, "--output", "json"],
    });
    if let Some(profile) = profile {
        exec["env"] = json!([{"name": "AWS_PROFILE", "value": profile}]);
    }
    // Named by ARN, as the AWS CLI does, so that files for several clusters can be merged.
    Some(json!({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [
            {"name": arn, "cluster": {"server": server, "certificate-authority-data": authority}},
        ],
        "users": [{"name": arn, "user": {"exec": exec}}],
        "contexts": [{"name": arn, "context": {"cluster": arn, "user": arn}}],
        "current-context": arn,
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kubeconfig_needs_an_endpoint_and_gets_tokens_from_the_aws_cli() {
        let arn = "arn:aws:eks:eu-west-1:123456789012:cluster/tern";
        let mut cluster = Object::default();
        cluster.body.insert("status".into(), json!({"ackResourceMetadata": {"arn": arn}}));
        assert_eq!(kubeconfig(&cluster, None), None);

        cluster.body["status"]["endpoint"] = "https://tern.example".into();
        cluster.body["status"]["certificateAuthority"] = json!({"data": "Q0E="});
        let kubeconfig = kubeconfig(&cluster, Some("work".into())).unwrap();
        insta::assert_snapshot!(yaml::document(&kubeconfig).unwrap());
    }
}
