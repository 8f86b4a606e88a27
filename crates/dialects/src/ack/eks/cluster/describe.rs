//! The spec of a cluster as it is.

use kedge_api::ack::eks::{
    AccessConfig, ClusterSpec, ComputeConfig, ControlPlanePlacement, ControlPlaneScalingConfig,
    EncryptionConfig, EncryptionProvider, KubeApiServerConfig, KubeControllerManagerConfig,
    KubeSchedulerConfig, KubernetesNetworkConfig, LogSetup, Logging, NodeResourcesFit,
    OutpostConfig, PodAutoscalerConfig, PortRange, RemoteNetwork, RemoteNetworkConfig,
    ResourceWeight, ScoringStrategy, StorageConfig, Toggle, UpgradePolicy, VpcConfig,
};
use kedge_plan::ResourceId;
use kedge_plan::resources::eks::Cluster;
use kedge_plan::resources::eks::cluster::Settings;

use crate::ack::eks::{described_names, described_tags};
use crate::ack::lowering::unless_empty;

pub(super) fn spec(id: &ResourceId, cluster: &Cluster) -> ClusterSpec {
    let it = cluster.settings.clone();
    let logs = unless_empty(cluster.logs.iter().cloned().collect()).map(|types| Logging {
        cluster_logging: Some(vec![LogSetup { enabled: Some(true), types: Some(types) }]),
    });
    let encryption = it.key.map(|key| EncryptionConfig {
        provider: Some(EncryptionProvider { key_arn: Some(key), key_ref: None }),
        resources: Some(vec!["secrets".into()]),
    });
    let remote = |cidrs| described_names(cidrs).map(|it| vec![RemoteNetwork { cidrs: Some(it) }]);
    ClusterSpec {
        name: id.name.clone(),
        version: cluster.version.map(|it| it.to_string()),
        role_arn: cluster.role.as_ref().map(ToString::to_string),
        tags: described_tags(&cluster.life),
        logging: logs,
        encryption_config: encryption.map(|it| vec![it]),
        deletion_protection: it.deletion_protection,
        resources_vpc_config: VpcConfig {
            endpoint_private_access: it.private_access,
            endpoint_public_access: it.public_access,
            public_access_cidrs: described_names(&it.public_cidrs),
            security_group_ids: described_names(&it.security_groups),
            subnet_ids: described_names(&it.subnets),
            ..VpcConfig::default()
        },
        kubernetes_network_config: unless_empty(KubernetesNetworkConfig {
            elastic_load_balancing: toggle(it.auto_load_balancing),
            ip_family: it.ip_family,
            service_ipv4_cidr: it.service_cidr,
        }),
        remote_network_config: unless_empty(RemoteNetworkConfig {
            remote_node_networks: remote(&it.remote_nodes),
            remote_pod_networks: remote(&it.remote_pods),
        }),
        access_config: unless_empty(AccessConfig {
            authentication_mode: it.authentication,
            bootstrap_cluster_creator_admin_permissions: it.creator_is_admin,
        }),
        compute_config: unless_empty(ComputeConfig {
            enabled: it.auto_compute,
            node_pools: described_names(&it.node_pools),
            node_role_arn: it.node_role.map(|arn| arn.to_string()),
        }),
        storage_config: unless_empty(StorageConfig { block_storage: toggle(it.auto_storage) }),
        control_plane_scaling_config: unless_empty(ControlPlaneScalingConfig { tier: it.tier }),
        upgrade_policy: unless_empty(UpgradePolicy { support_type: it.support_type }),
        zonal_shift_config: toggle(it.zonal_shift),
        outpost_config: unless_empty(OutpostConfig {
            control_plane_instance_type: it.outpost_instance_type,
            control_plane_placement: unless_empty(ControlPlanePlacement {
                group_name: it.outpost_placement,
            }),
            outpost_arns: described_names(&it.outposts),
        }),
        ..components(cluster.settings.clone())
    }
}

fn components(it: Settings) -> ClusterSpec {
    let weights = it.scoring_weights.into_iter().flatten();
    let weights = weights.map(|(name, weight)| ResourceWeight { name: Some(name), weight });
    let scoring =
        ScoringStrategy { resources: unless_empty(weights.collect()), r#type: it.scoring };
    let ports = PortRange { max_port: it.max_node_port, min_port: it.min_node_port };
    ClusterSpec {
        kube_api_server_config: unless_empty(KubeApiServerConfig {
            event_ttl: it.event_ttl.map(|period| period.0),
            service_node_port_range: unless_empty(ports),
        }),
        kube_scheduler_config: unless_empty(scoring).map(|scoring| KubeSchedulerConfig {
            node_resources_fit: Some(NodeResourcesFit { scoring_strategy: Some(scoring) }),
        }),
        kube_controller_manager_config: it.autoscaler_period.map(|period| {
            let config =
                PodAutoscalerConfig { horizontal_pod_autoscaler_sync_period: Some(period.0) };
            KubeControllerManagerConfig {
                horizontal_pod_autoscaler_controller_config: Some(config),
            }
        }),
        ..ClusterSpec::default()
    }
}

fn toggle(enabled: Option<bool>) -> Option<Toggle> {
    unless_empty(Toggle { enabled })
}
