//! A cluster, which lives as long as its etcd does.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::guest::ApiServer;
use crate::state::{Row, World};

const PREFIX: &str = "kubeadm/";

/// What every control-plane machine of a cluster shares.
#[derive(Clone, Serialize, Deserialize)]
pub struct Cluster {
    pub name: String,
    /// A host and a port.
    pub endpoint: String,
    /// Its certificate authority, in PEM.
    pub authority: String,
    /// The digests of its keys and certificates, by their names in the PKI folder.
    pub keys: BTreeMap<String, String>,
    /// The key of its etcd.
    pub etcd: String,
    /// The kubelets that have registered, by the keys of their machines.
    pub kubelets: BTreeMap<String, Kubelet>,
}

impl Row for Cluster {}

/// What the controllers know of a Node's machine.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Kubelet {
    pub uid: String,
    pub node: String,
    /// The status of `Ready` that was last written. A test may have written another since.
    pub ready: String,
    /// Whether it leaves its addresses to the cloud controller.
    pub is_external: bool,
}

/// The key of the cluster that the etcd with this key holds.
pub fn key(etcd: &str) -> String {
    format!("{PREFIX}{etcd}")
}

/// Whether a cluster's key is that of a kubeadm cluster.
pub fn is_key(key: &str) -> bool {
    key.starts_with(PREFIX)
}

pub fn forget(world: &mut World, etcd: &str) {
    let key = key(etcd);
    world.kubeadm_clusters.remove(&key);
    world.insides.remove(&key);
    world.objects.remove_under(&format!("{key}/"));
}

/// The API servers that can answer, each with its cluster and that one's key.
pub fn servers(
    world: &World,
    now: Timestamp,
) -> impl Iterator<Item = (&str, &Cluster, &ApiServer)> {
    world.guests.under("").filter_map(move |guest| {
        let (server, key) = (guest.serving(world, now)?, guest.cluster.as_deref()?);
        Some((key, world.kubeadm_clusters.get(key)?, server))
    })
}

/// The API server that answers at a host and a port.
pub fn at<'a>(
    world: &'a World,
    place: &str,
    now: Timestamp,
) -> Option<(&'a str, &'a Cluster, &'a ApiServer)> {
    servers(world, now).find(|(_, cluster, server)| {
        (server.takes_endpoint && cluster.endpoint == place)
            || format!("{}:{}", server.address, server.port) == place
    })
}

/// The key of the cluster of this name, if it is up.
pub fn named(world: &World, name: &str, now: Timestamp) -> Option<String> {
    servers(world, now).find(|it| it.1.name == name).map(|it| it.0.to_owned())
}
