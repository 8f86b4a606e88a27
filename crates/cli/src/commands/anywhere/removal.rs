//! `delete cluster`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use kedge_api::anywhere::{self, ClusterSpec, SYSTEM_NAMESPACE};
use kedge_api::{Object, ObjectKey, Spec, capi};

use super::upstream::{CommonFlags, idle};
use super::{clusters, files, follow_move, manager};
use crate::Exit;
use crate::args::ChangeArgs;
use crate::commands::delete;
use crate::manifests::ManifestArgs;
use crate::site::SiteArgs;

#[derive(Args)]
pub struct Delete {
    /// The cluster's name
    #[arg(required_unless_present = "file")]
    name: Option<String>,
    /// Its config, which gives the name
    #[arg(short = 'f', long = "filename", value_name = "PATH")]
    file: Option<PathBuf>,
    /// Its namespace, if several have a cluster of that name
    #[arg(short, long)]
    namespace: Option<String>,
    /// Has no effect
    #[arg(long, hide = true, value_name = "FILE")]
    bundles_override: Option<String>,
    #[command(flatten)]
    upstream: CommonFlags,
    #[command(flatten)]
    pub change: ChangeArgs,
}

impl Delete {
    pub async fn run(self, args: &SiteArgs) -> Result<Exit> {
        let Self { name, file, namespace, bundles_override, upstream, change } = self;
        idle(bundles_override.is_some(), "bundles-override", "deleting needs no bundle");
        upstream.remark();
        let input = ManifestArgs { files: Vec::from_iter(file), namespace: "default".into() };
        let Some(manifests) = input.objects(change.output)? else { return Ok(Exit::Failed) };
        let in_file: Vec<_> = clusters(&manifests).map(|(it, _)| &it.metadata.name).collect();
        let name = match (name, &in_file[..]) {
            (Some(name), _) if input.files.is_empty() || in_file.contains(&&name) => name,
            (Some(name), _) => bail!("the config has no Cluster {name}; give only one of the two"),
            (None, [name]) => (*name).clone(),
            (None, _) => bail!("the config has {} Clusters, so name the one", in_file.len()),
        };

        let site = follow_move(args, args.locate_to_move(&[]).await?, None).await?;
        let objects = site.reader().list().await?;
        let is_meant = |it: &Object| {
            it.metadata.name == name
                && namespace.as_ref().is_none_or(|own| *own == it.metadata.namespace)
        };
        let found: Vec<_> = clusters(&objects).filter(|(it, _)| is_meant(it)).collect();
        let named = match &found[..] {
            [(cluster, spec)] => doomed(cluster, spec, &objects)?,
            [] => {
                let left = leftovers(&name, &objects);
                if left.is_empty() {
                    let kubeconfig = files::kubeconfig(&name);
                    let advice = match kubeconfig.exists() && site.kubernetes().is_none() {
                        true => format!(
                            "if it hosts Kedge itself, pass --kubeconfig {}",
                            kubeconfig.display()
                        ),
                        false => "`kedge get clusters -A` lists those that there are".into(),
                    };
                    bail!("there is no Cluster {name} in {site}; {advice}");
                }
                left
            }
            _ => bail!("several namespaces have a Cluster {name}; choose with -n"),
        };
        delete::remove(site, &named, &manifests, change, input.reads_stdin()).await
    }
}

/// A Cluster, and those of its configs that no other uses.
fn doomed(cluster: &Object, spec: &ClusterSpec, objects: &[Object]) -> Result<BTreeSet<ObjectKey>> {
    let (key, name) = (cluster.key(), &cluster.metadata.name);
    let mut doomed = spec.configs(&cluster.metadata.namespace);
    for (other, spec) in clusters(objects).filter(|(it, _)| it.key() != key) {
        if other.metadata.name != *name && manager(&other.metadata.name, &spec) == name {
            bail!("{key} manages {}; delete that first", other.key());
        }
        doomed = &doomed - &spec.configs(&other.metadata.namespace);
    }
    // A run that was cut short has taken them already.
    doomed.retain(|key| objects.iter().any(|it| it.key() == *key));
    doomed.insert(key);
    Ok(doomed)
}

/// What a deletion that was cut short has marked, and not removed, after its Cluster had gone.
fn leftovers(name: &str, objects: &[Object]) -> BTreeSet<ObjectKey> {
    let used = BTreeSet::from_iter(
        clusters(objects).flat_map(|(it, spec)| spec.configs(&it.metadata.namespace)),
    );
    let root = capi::ClusterSpec::KIND.key(SYSTEM_NAMESPACE, name);
    let is_left = |key: &ObjectKey| {
        let is_config = key.group == anywhere::GROUP && !key.is(ClusterSpec::KIND);
        *key == root || (is_config && !used.contains(key))
    };
    objects.iter().filter(|it| it.is_deleting()).map(Object::key).filter(is_left).collect()
}
