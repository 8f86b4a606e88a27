//! The Cluster API objects that a Cluster stands for.

mod api_server;
mod groups;
mod host;
mod part;
#[cfg(test)]
mod tests;
mod vm;

use kedge_api::anywhere::CLOUD_CONTROLLER;
use kedge_api::capi::{ClusterSpec, KubeadmControlPlaneSpec, VsphereClusterSpec};
use kedge_api::{ObjectKey, annotations};
use kedge_plan::resources::addons::Release;
use kedge_plan::resources::vsphere;
use kedge_plan::{Minor, Pending};
use serde_json::{Value, json};

pub(super) use self::host::secret_key;
pub(super) use self::part::{Fixed, Part};
pub(super) use self::vm::{template_of, vm_template};
use super::config::{Config, Role, part_key};

/// The one suite that upstream allows below TLS 1.3.
const CIPHER_SUITES: &str = "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256";

/// Every part of a cluster, each after those that it needs.
pub(super) fn expand<'r>(
    config: &Config,
    release: impl Fn(Minor) -> Pending<&'r Release>,
) -> Vec<Part> {
    let mut parts = vec![cluster(config), infrastructure(config)];
    parts.extend(host::secret(config));
    // What the next group is written after. So a crash leaves no group ahead of one that it needs.
    let mut earlier = Vec::from_iter(parts.iter().map(|it| it.key.clone()));
    for group in &config.groups {
        for part in groups::parts(config, group, release(group.minor), &earlier) {
            if !parts.iter().any(|it| it.key == part.key) {
                parts.push(part);
            }
        }
        earlier.extend((!matches!(group.role, Role::Workers(_))).then(|| group.key.clone()));
    }
    parts
}

/// How one part names another.
fn reference(key: &ObjectKey) -> Value {
    json!({"apiGroup": key.group, "kind": key.kind, "name": key.name})
}

fn endpoint(config: &Config) -> Value {
    let (host, port) = config.spec.control_plane_configuration.endpoint.host_and_port();
    json!({"host": host, "port": port})
}

pub(super) fn cluster(config: &Config) -> Part {
    let (name, spec, datacenter) = (config.name(), &config.spec, &config.datacenter);
    let network = &spec.cluster_network;
    let (host, port) = spec.control_plane_configuration.endpoint.host_and_port();
    let own = |path, value: String| Fixed::new(&config.key, path, value);
    let placed = |path, value: &String| Fixed::new(&config.datacenter_key(), path, value.clone());
    let etcd = if spec.external_etcd_configuration.is_some() { "set" } else { "" };

    let loose = json!({
        "controlPlaneRef": reference(&part_key::<KubeadmControlPlaneSpec>(name)),
        "infrastructureRef": reference(&part_key::<VsphereClusterSpec>(name)),
    });
    let form = json!({
        "clusterNetwork": {"pods": network.pods, "services": network.services},
        "controlPlaneEndpoint": endpoint(config),
    });
    let alone = config.lacks_cloud_controller.then(|| (CLOUD_CONTROLLER.into(), "none".into()));
    Part {
        annotations: alone.into_iter().collect(),
        fixed: vec![
            own("spec.controlPlaneConfiguration.endpoint.host", format!("{host}:{port}")),
            own("spec.clusterNetwork.pods.cidrBlocks", network.pods.cidr_blocks.join(",")),
            own("spec.clusterNetwork.services.cidrBlocks", network.services.cidr_blocks.join(",")),
            own("spec.clusterNetwork.nodes.cidrMaskSize", network.node_mask().to_string()),
            own("spec.externalEtcdConfiguration", etcd.into()),
            placed("spec.server", &datacenter.server),
            placed("spec.datacenter", &datacenter.datacenter),
            placed("spec.network", &datacenter.network).until_up().naming(vsphere::Part::Network),
        ],
        ..Part::new(part_key::<ClusterSpec>(name), loose)
            .formed(&["/clusterNetwork", "/controlPlaneEndpoint"], Ok((form.clone(), form)))
    }
}

/// The thumbprint is here alone, and changes in place: a new certificate is no reason to replace a
/// machine, and no check could pass before it is trusted.
fn infrastructure(config: &Config) -> Part {
    let datacenter = &config.datacenter;
    let is_insecure = datacenter.insecure == Some(true);
    let loose = json!({"thumbprint": datacenter.pinned()});
    let form = json!({"server": datacenter.server, "controlPlaneEndpoint": endpoint(config)});
    let mut part = Part::new(part_key::<VsphereClusterSpec>(config.name()), loose)
        .formed(&["/server", "/controlPlaneEndpoint"], Ok((form.clone(), form)));
    part.annotations.extend(is_insecure.then(|| (annotations::INSECURE.into(), "true".into())));
    part
}
