//! kubeadm as a bootstrap provider: a cluster's keys, and what each of its machines boots with.

mod boot;
mod config;
mod jinja;
pub(super) mod keys;
mod settings;
#[cfg(test)]
mod tests;

use kedge_api::capi::{ClusterSpec, Endpoint, EtcdClusterSpec, KubeadmConfigSpec};
use kedge_api::{Object, Spec};
use kedge_plan::resources::kubeadm::EtcdPlace;
use kedge_plan::{Code, Pending};
use serde::Deserialize;
use serde_json::Value;

use self::settings::Setting;
use super::Lowering;
use crate::spec::{faulty, spec_of, text};

const API_PORT: i32 = 6443;

/// Where the cluster's API servers answer, as the Cluster says, or else its infrastructure.
pub(super) fn endpoint(cx: &Lowering) -> Pending<Endpoint> {
    let of = |object: &Object| {
        let endpoint = Endpoint::deserialize(&object.spec()["controlPlaneEndpoint"]).ok()?;
        let port = endpoint.port.filter(|it| *it != 0).or(Some(API_PORT));
        Some(Endpoint { host: Some(text(&endpoint.host)?), port })
    };
    if let Some(endpoint) = cx.family.cluster.and_then(of) {
        return Ok(endpoint);
    }
    cx.family.infrastructure()?.and_then(of).ok_or_else(|| {
        Code::InvalidSpec
            .because("the cluster has no address for its API servers")
            .fix("set spec.controlPlaneEndpoint of the Cluster, or of its VSphereCluster")
    })
}

/// The [`endpoint`], as `host:port`.
fn address(cx: &Lowering) -> Pending<String> {
    let Endpoint { host, port } = endpoint(cx)?;
    let (host, port) = (host.unwrap_or_default(), port.unwrap_or(API_PORT));
    let is_bare_v6 = host.contains(':') && !host.starts_with('[');
    Ok(if is_bare_v6 { format!("[{host}]:{port}") } else { format!("{host}:{port}") })
}

fn etcd_place(cx: &Lowering, config: &KubeadmConfigSpec) -> EtcdPlace {
    let etcd = config.cluster_configuration.as_ref().and_then(|it| it.etcd.as_ref());
    match etcd.and_then(|it| it.external.as_ref()) {
        _ if !cx.family.members(EtcdClusterSpec::KIND).is_empty() => EtcdPlace::External,
        Some(_) => EtcdPlace::Foreign,
        None => EtcdPlace::Stacked,
    }
}

fn setting(cx: &Lowering, config: &KubeadmConfigSpec) -> Pending<Setting> {
    let endpoint = address(cx)?;
    let missing = || Code::ReferenceMissing.because("its Cluster does not exist");
    let cluster = cx.family.cluster.ok_or_else(missing)?;
    let spec: ClusterSpec = spec_of(cluster).map_err(|cause| faulty(cluster, &cause))?;
    let (name, network) = (cluster.metadata.name.clone(), spec.cluster_network.unwrap_or_default());
    Ok(Setting { name, endpoint, network, etcd: etcd_place(cx, config) })
}

/// kubeadm's ClusterConfiguration, as the first machine of this version would get it. The members
/// of an EtcdCluster are left to the caller.
pub(super) fn cluster_configuration(
    cx: &Lowering,
    config: &KubeadmConfigSpec,
    version: &str,
) -> Pending<Value> {
    settings::document(
        "ClusterConfiguration",
        setting(cx, config)?.cluster(config, version),
        version,
    )
}

/// Whether a Machine has had a computer.
fn was_made(machine: &Object) -> bool {
    machine.spec()["providerID"].as_str().is_some_and(|it| !it.is_empty())
}
