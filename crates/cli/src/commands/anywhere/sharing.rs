//! What one cluster's config has in common with other clusters.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use kedge_api::anywhere::{ClusterSpec, MIRROR_SECRET, VSPHERE_SECRET};
use kedge_api::{GroupKind, Object, ObjectKey};

use super::clusters;
use super::config::Config;
use crate::credentials;
use crate::site::Site;

/// The configs that a Cluster names, its bundle and its logins.
fn inputs(cluster: &Object, spec: &ClusterSpec) -> BTreeSet<ObjectKey> {
    let mut inputs = spec.configs(&cluster.metadata.namespace);
    inputs.extend(spec.bundles());
    inputs.extend(spec.signs_in_to_mirror().then(|| credentials::key(MIRROR_SECRET)));
    inputs.insert(credentials::key(VSPHERE_SECRET));
    inputs
}

/// A command about one cluster must not replace the machines of another.
pub async fn spare_others(config: &Config, objects: &[Object], site: &Site) -> Result<()> {
    let others = clusters(objects).filter(|(it, _)| it.key() != config.cluster.key());
    let others = Vec::from_iter(others.map(|(it, spec)| (it.key(), inputs(it, &spec))));
    for own in config.manifests() {
        let key = own.key();
        let Some((other, _)) = others.iter().find(|(_, it)| it.contains(&key)) else { continue };
        // A Kubernetes store does not list these Secrets.
        let Some(stored) = site.reader().get(&key).await? else { continue };
        if ["spec", "data"].into_iter().any(|it| stored.body.get(it) != own.body.get(it)) {
            let apart = match key.is(GroupKind::SECRET) {
                true => "Give the login that is stored, or none",
                false => "Give it another name for this cluster",
            };
            bail!(
                "this would change {key}, which {other} uses too, so nothing was changed. {apart}; \
                 to change it for every cluster that uses it, run `kedge apply` with its manifest"
            );
        }
    }
    Ok(())
}
