//! Whether all that a store holds may go into one cluster.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use kedge_api::anywhere::{ClusterSpec, GROUP, SYSTEM_NAMESPACE};
use kedge_api::{Object, Spec, capi, kinds};

use crate::site::Site;

/// A store moves whole, since its instance name can have only one writer. So it must hold nothing
/// but the cluster, and those that name it as their management cluster.
pub(super) fn check<'o>(
    host: &str,
    objects: impl Iterator<Item = &'o Object> + Clone,
    site: &Site,
) -> Result<()> {
    let is_member = |cluster: &&Object| {
        let manager = &cluster.spec()["managementCluster"]["name"];
        cluster.key().is(ClusterSpec::KIND) && (cluster.metadata.name == host || manager == host)
    };
    let members =
        BTreeSet::from_iter(objects.clone().filter(is_member).map(|it| &it.metadata.name));
    let belongs = |object: &&Object| match object.key() {
        key if key.is(ClusterSpec::KIND) => is_member(object),
        key if key.is(capi::ClusterSpec::KIND) => {
            key.namespace == SYSTEM_NAMESPACE && members.contains(&key.name)
        }
        key if capi::is_group(&key.group) => key.namespace == SYSTEM_NAMESPACE,
        key => key.group == GROUP,
    };
    match objects.filter(|it| kinds::is_managed(it)).find(|it| !belongs(it)) {
        None => Ok(()),
        Some(stranger) => bail!(
            "{site} would move into the cluster {host} with all that it holds, and {} is no part \
             of that cluster. Give each their own store with --state DIR, or leave out the \
             controller's image",
            stranger.key()
        ),
    }
}
