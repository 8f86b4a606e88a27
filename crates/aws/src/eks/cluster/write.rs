//! A cluster's settings, as requests. A member is sent only if something in it is set, since each
//! one counts as a kind of update.

use aws_sdk_eks::operation::create_cluster::builders::CreateClusterFluentBuilder as Create;
use aws_sdk_eks::operation::update_cluster_config::builders::UpdateClusterConfigFluentBuilder as Update;
use aws_sdk_eks::types::{
    BlockStorage, ComputeConfigRequest, ControlPlanePlacementRequest, ControlPlaneScalingConfig,
    CreateAccessConfigRequest, ElasticLoadBalancing, EncryptionConfig,
    HorizontalPodAutoscalerControllerConfigRequest, KubeApiServerConfigRequest,
    KubeControllerManagerConfigRequest, KubeSchedulerConfigRequest, KubernetesNetworkConfigRequest,
    LogSetup, Logging, NodeResourcesFitConfig, OutpostConfigRequest, Provider,
    RemoteNetworkConfigRequest, RemoteNodeNetwork, RemotePodNetwork, ResourceWeight,
    ScoringStrategy, ServiceNodePortRange, StorageConfigRequest, UpdateAccessConfigRequest,
    UpgradePolicyRequest, VpcConfigRequest, ZonalShiftConfigRequest,
};
use kedge_plan::resources::eks::Names;
use kedge_plan::resources::eks::cluster::{Logs, NewCluster, Settings};

use crate::eks::{list, map, number, unless_blank, word};

/// Kubernetes's own range. The SDK cannot leave out one end of it.
const NODE_PORTS: (i32, i32) = (30_000, 32_767);

/// Sets the members that a create and an update spell alike.
macro_rules! with_shared {
    ($call:expr, $settings:expr) => {{
        let it: &Settings = $settings;
        let support = UpgradePolicyRequest::builder().set_support_type(word(&it.support_type));
        let shift = ZonalShiftConfigRequest::builder().set_enabled(it.zonal_shift);
        let tier = ControlPlaneScalingConfig::builder().set_tier(word(&it.tier));
        $call
            .set_deletion_protection(it.deletion_protection)
            .set_resources_vpc_config(vpc(it))
            .set_kubernetes_network_config(network(it))
            .set_upgrade_policy(unless_blank(support, |it| it.build()))
            .set_zonal_shift_config(unless_blank(shift, |it| it.build()))
            .set_control_plane_scaling_config(unless_blank(tier, |it| it.build()))
            .set_compute_config(compute(it))
            .set_storage_config(storage(it))
            .set_kube_api_server_config(api_server(it))
            .set_kube_scheduler_config(scheduler(it))
            .set_kube_controller_manager_config(controller_manager(it))
    }};
}

pub(super) fn create(call: Create, new: &NewCluster) -> Create {
    let NewCluster { version, role, logs, settings, tags } = new;
    let access = CreateAccessConfigRequest::builder()
        .set_authentication_mode(word(&settings.authentication))
        .set_bootstrap_cluster_creator_admin_permissions(settings.creator_is_admin);
    let unless_empty = |cidrs: &Option<Names>| cidrs.clone().filter(|cidrs| !cidrs.is_empty());
    let (nodes, pods) = (unless_empty(&settings.remote_nodes), unless_empty(&settings.remote_pods));
    with_shared!(call, settings)
        .set_version(version.map(|it| it.to_string()))
        .role_arn(role.as_str())
        .set_logging(logging(logs))
        .set_tags(map(tags))
        .set_access_config(unless_blank(access, |it| it.build()))
        .set_remote_network_config(remote(&nodes, &pods))
        .set_encryption_config(settings.key.as_deref().map(|key| vec![encryption(key)]))
        .set_outpost_config(outpost(settings))
        .set_bootstrap_self_managed_addons(settings.bootstrap_addons)
}

pub(super) fn update(call: Update, settings: &Settings) -> Update {
    let mode = word(&settings.authentication);
    let access = UpdateAccessConfigRequest::builder().set_authentication_mode(mode);
    with_shared!(call, settings)
        .set_access_config(unless_blank(access, |it| it.build()))
        .set_remote_network_config(remote(&settings.remote_nodes, &settings.remote_pods))
}

pub(super) fn logging(logs: &Logs) -> Option<Logging> {
    let setups = [true, false].into_iter().filter_map(|enabled| {
        let types = logs.iter().filter(|(_, is_on)| **is_on == enabled);
        let types: Vec<_> = types.map(|(log, _)| log.as_str().into()).collect();
        (!types.is_empty())
            .then(|| LogSetup::builder().enabled(enabled).set_types(Some(types)).build())
    });
    (!logs.is_empty())
        .then(|| Logging::builder().set_cluster_logging(Some(setups.collect())).build())
}

/// EKS encrypts all of a cluster's data, and no longer needs to be told which.
pub(super) fn encryption(key: &str) -> EncryptionConfig {
    EncryptionConfig::builder().provider(Provider::builder().key_arn(key).build()).build()
}

fn vpc(it: &Settings) -> Option<VpcConfigRequest> {
    let vpc = VpcConfigRequest::builder()
        .set_subnet_ids(list(&it.subnets))
        .set_security_group_ids(list(&it.security_groups))
        .set_endpoint_public_access(it.public_access)
        .set_endpoint_private_access(it.private_access)
        .set_public_access_cidrs(list(&it.public_cidrs));
    unless_blank(vpc, |it| it.build())
}

fn network(it: &Settings) -> Option<KubernetesNetworkConfigRequest> {
    let balancing = ElasticLoadBalancing::builder().set_enabled(it.auto_load_balancing);
    let network = KubernetesNetworkConfigRequest::builder()
        .set_ip_family(word(&it.ip_family))
        .set_service_ipv4_cidr(it.service_cidr.clone())
        .set_elastic_load_balancing(unless_blank(balancing, |it| it.build()));
    unless_blank(network, |it| it.build())
}

fn compute(it: &Settings) -> Option<ComputeConfigRequest> {
    let compute = ComputeConfigRequest::builder()
        .set_enabled(it.auto_compute)
        .set_node_pools(list(&it.node_pools))
        .set_node_role_arn(it.node_role.as_ref().map(ToString::to_string));
    unless_blank(compute, |it| it.build())
}

fn storage(it: &Settings) -> Option<StorageConfigRequest> {
    let block = BlockStorage::builder().enabled(it.auto_storage?).build();
    Some(StorageConfigRequest::builder().block_storage(block).build())
}

/// EKS takes one network of each sort, and an empty list to remove it.
fn remote(nodes: &Option<Names>, pods: &Option<Names>) -> Option<RemoteNetworkConfigRequest> {
    fn networks<T>(cidrs: &Option<Names>, network: fn(Option<Vec<String>>) -> T) -> Option<Vec<T>> {
        Some(if cidrs.as_ref()?.is_empty() { Vec::new() } else { vec![network(list(cidrs))] })
    }
    let nodes = networks(nodes, |it| RemoteNodeNetwork::builder().set_cidrs(it).build());
    let pods = networks(pods, |it| RemotePodNetwork::builder().set_cidrs(it).build());
    let remote = RemoteNetworkConfigRequest::builder().set_remote_node_networks(nodes);
    unless_blank(remote.set_remote_pod_networks(pods), |it| it.build())
}

fn api_server(it: &Settings) -> Option<KubeApiServerConfigRequest> {
    let ports = it.min_node_port.or(it.max_node_port).map(|_| {
        ServiceNodePortRange::builder()
            .min_port(number(it.min_node_port).unwrap_or(NODE_PORTS.0))
            .max_port(number(it.max_node_port).unwrap_or(NODE_PORTS.1))
            .build()
    });
    let api_server = KubeApiServerConfigRequest::builder()
        .set_event_ttl(it.event_ttl.clone().map(|period| period.0))
        .set_service_node_port_range(ports);
    unless_blank(api_server, |it| it.build())
}

fn scheduler(it: &Settings) -> Option<KubeSchedulerConfigRequest> {
    let weight =
        |(name, weight)| ResourceWeight::builder().name(name).set_weight(number(weight)).build();
    let weights = it.scoring_weights.clone().map(|all| all.into_iter().map(weight).collect());
    let scoring = ScoringStrategy::builder().set_type(word(&it.scoring)).set_resources(weights);
    let fit = NodeResourcesFitConfig::builder();
    let fit = fit.scoring_strategy(unless_blank(scoring, |it| it.build())?).build();
    Some(KubeSchedulerConfigRequest::builder().node_resources_fit(fit).build())
}

fn controller_manager(it: &Settings) -> Option<KubeControllerManagerConfigRequest> {
    let autoscaler = HorizontalPodAutoscalerControllerConfigRequest::builder()
        .horizontal_pod_autoscaler_sync_period(&it.autoscaler_period.as_ref()?.0);
    let manager = KubeControllerManagerConfigRequest::builder();
    Some(manager.horizontal_pod_autoscaler_controller_config(autoscaler.build()).build())
}

/// An incomplete one is sent all the same, for EKS to refuse: the cluster must not be made
/// somewhere else.
fn outpost(it: &Settings) -> Option<OutpostConfigRequest> {
    let placement = ControlPlanePlacementRequest::builder();
    let placement =
        unless_blank(placement.set_group_name(it.outpost_placement.clone()), |it| it.build());
    if it.outposts.is_none() && it.outpost_instance_type.is_none() && placement.is_none() {
        return None;
    }
    OutpostConfigRequest::builder()
        .set_outpost_arns(Some(list(&it.outposts).unwrap_or_default()))
        .control_plane_instance_type(it.outpost_instance_type.clone().unwrap_or_default())
        .set_control_plane_placement(placement)
        .build()
        .ok()
}
