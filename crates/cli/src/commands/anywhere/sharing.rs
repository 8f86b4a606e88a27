//! What one cluster's config has in common with other clusters.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use kedge_api::anywhere::{
    BundlesSpec, ClusterSpec, DatacenterConfigSpec, MachineConfigSpec, OidcConfigSpec,
    SYSTEM_NAMESPACE,
};
use kedge_api::{GroupKind, Object, ObjectKey, Spec};

use super::clusters;
use super::config::Config;
use crate::credentials;
use crate::site::Site;

/// The configs that a Cluster names.
pub fn configs(cluster: &Object, spec: &ClusterSpec) -> BTreeSet<ObjectKey> {
    let key = |kind: GroupKind, name: &str| kind.key(&cluster.metadata.namespace, name);
    let machines = spec.machine_refs().map(|it| key(MachineConfigSpec::KIND, &it.name));
    let providers = spec.identity_provider_refs.iter().flatten();
    let providers = providers.map(|it| key(OidcConfigSpec::KIND, &it.name));
    let datacenter = key(DatacenterConfigSpec::KIND, &spec.datacenter_ref.name);
    machines.chain(providers).chain([datacenter]).collect()
}

/// Those, with its bundle and its logins.
fn inputs(cluster: &Object, spec: &ClusterSpec) -> BTreeSet<ObjectKey> {
    let mut inputs = configs(cluster, spec);
    inputs.extend(spec.bundles_ref.as_ref().map(|it| {
        let namespace = if it.namespace.is_empty() { SYSTEM_NAMESPACE } else { &it.namespace };
        BundlesSpec::KIND.key(namespace, &it.name)
    }));
    inputs.extend(signs_in_to_mirror(spec).then(|| credentials::key(credentials::REGISTRY)));
    inputs.insert(credentials::key(credentials::VSPHERE));
    inputs
}

/// Whether a Cluster needs the mirror's login.
pub fn signs_in_to_mirror(spec: &ClusterSpec) -> bool {
    spec.registry_mirror_configuration.as_ref().is_some_and(|it| it.authenticate == Some(true))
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
