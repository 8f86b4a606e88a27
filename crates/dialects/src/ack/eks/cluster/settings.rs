//! A cluster's settings, from its spec.

use kedge_api::ack::eks::{ClusterSpec, EncryptionConfig, RemoteNetwork};
use kedge_plan::resources::eks::Names;
use kedge_plan::resources::eks::cluster::{Period, WantedSettings};
use kedge_plan::{Cause, Code, Field, Pending};

use crate::ack::eks::{EitherList, Foreign, names, text_at};
use crate::ack::lowering::{Lowering, arn, text, unless_empty};

const ENCRYPTION: &str = "spec.encryptionConfig";

pub(super) fn wanted(
    spec: &ClusterSpec,
    cx: &Lowering,
    unresolved: &mut Vec<Cause>,
) -> Pending<WantedSettings> {
    let mut wanted = WantedSettings::default();
    networks(&mut wanted, spec, cx, unresolved);
    features(&mut wanted, spec)?;
    components(&mut wanted, spec);
    let key = key(spec.encryption_config.as_deref().unwrap_or_default(), cx)?;
    let key = key.and_then(|key| key.map_err(|it| unresolved.push(it.at(ENCRYPTION))).ok());
    wanted.key = Field::new(ENCRYPTION, key);
    Ok(wanted)
}

fn networks(
    it: &mut WantedSettings,
    spec: &ClusterSpec,
    cx: &Lowering,
    unresolved: &mut Vec<Cause>,
) {
    let vpc = &spec.resources_vpc_config;
    let subnets = EitherList {
        values: ("spec.resourcesVPCConfig.subnetIDs", &vpc.subnet_ids),
        references: ("spec.resourcesVPCConfig.subnetRefs", &vpc.subnet_refs),
    };
    let groups = EitherList {
        values: ("spec.resourcesVPCConfig.securityGroupIDs", &vpc.security_group_ids),
        references: ("spec.resourcesVPCConfig.securityGroupRefs", &vpc.security_group_refs),
    };
    it.subnets = cx.ids(&Foreign::SUBNET, subnets, unresolved);
    it.security_groups = cx.ids(&Foreign::SECURITY_GROUP, groups, unresolved);
    it.public_access =
        Field::new("spec.resourcesVPCConfig.endpointPublicAccess", vpc.endpoint_public_access);
    it.private_access =
        Field::new("spec.resourcesVPCConfig.endpointPrivateAccess", vpc.endpoint_private_access);
    // To EKS, no ranges means the whole internet, which nobody should get by deleting a line.
    let cidrs = names(&vpc.public_access_cidrs).and_then(unless_empty);
    it.public_cidrs = Field::new("spec.resourcesVPCConfig.publicAccessCIDRs", cidrs);

    let network = spec.kubernetes_network_config.clone().unwrap_or_default();
    it.ip_family = text_at("spec.kubernetesNetworkConfig.ipFamily", &network.ip_family);
    it.service_cidr =
        text_at("spec.kubernetesNetworkConfig.serviceIPv4CIDR", &network.service_ipv4_cidr);
    it.auto_load_balancing = Field::new(
        "spec.kubernetesNetworkConfig.elasticLoadBalancing.enabled",
        network.elastic_load_balancing.and_then(|it| it.enabled),
    );

    let remote = spec.remote_network_config.clone().unwrap_or_default();
    let cidrs = |networks: Option<Vec<RemoteNetwork>>| -> Option<Names> {
        Some(networks?.into_iter().flat_map(|it| it.cidrs.unwrap_or_default()).collect())
    };
    it.remote_nodes = Field::new(
        "spec.remoteNetworkConfig.remoteNodeNetworks",
        cidrs(remote.remote_node_networks),
    );
    it.remote_pods =
        Field::new("spec.remoteNetworkConfig.remotePodNetworks", cidrs(remote.remote_pod_networks));
}

fn features(it: &mut WantedSettings, spec: &ClusterSpec) -> Pending<()> {
    let spec = spec.clone();
    let access = spec.access_config.unwrap_or_default();
    it.authentication =
        text_at("spec.accessConfig.authenticationMode", &access.authentication_mode);
    it.creator_is_admin = Field::new(
        "spec.accessConfig.bootstrapClusterCreatorAdminPermissions",
        access.bootstrap_cluster_creator_admin_permissions,
    );
    it.bootstrap_addons =
        Field::new("spec.bootstrapSelfManagedAddons", spec.bootstrap_self_managed_addons);
    it.deletion_protection = Field::new("spec.deletionProtection", spec.deletion_protection);
    let support_type = spec.upgrade_policy.and_then(|it| it.support_type);
    it.support_type = text_at("spec.upgradePolicy.supportType", &support_type);
    let zonal_shift = spec.zonal_shift_config.and_then(|it| it.enabled);
    it.zonal_shift = Field::new("spec.zonalShiftConfig.enabled", zonal_shift);
    let tier = spec.control_plane_scaling_config.and_then(|it| it.tier);
    it.tier = text_at("spec.controlPlaneScalingConfig.tier", &tier);

    let compute = spec.compute_config.unwrap_or_default();
    let node_role = text(&compute.node_role_arn).map(|it| arn(&it)).transpose()?;
    let storage = spec.storage_config.and_then(|it| it.block_storage?.enabled);
    it.auto_compute = Field::new("spec.computeConfig.enabled", compute.enabled);
    it.node_pools = Field::new("spec.computeConfig.nodePools", names(&compute.node_pools));
    it.node_role = Field::new("spec.computeConfig.nodeRoleARN", node_role);
    it.auto_storage = Field::new("spec.storageConfig.blockStorage.enabled", storage);

    let outpost = spec.outpost_config.unwrap_or_default();
    let arns = names(&outpost.outpost_arns).and_then(unless_empty);
    let group = outpost.control_plane_placement.and_then(|it| it.group_name);
    it.outposts = Field::new("spec.outpostConfig.outpostARNs", arns);
    it.outpost_instance_type = text_at(
        "spec.outpostConfig.controlPlaneInstanceType",
        &outpost.control_plane_instance_type,
    );
    it.outpost_placement = text_at("spec.outpostConfig.controlPlanePlacement.groupName", &group);
    Ok(())
}

fn components(it: &mut WantedSettings, spec: &ClusterSpec) {
    let api_server = spec.kube_api_server_config.clone().unwrap_or_default();
    let ports = api_server.service_node_port_range.unwrap_or_default();
    it.event_ttl =
        Field::new("spec.kubeAPIServerConfig.eventTTL", text(&api_server.event_ttl).map(Period));
    it.min_node_port =
        Field::new("spec.kubeAPIServerConfig.serviceNodePortRange.minPort", ports.min_port);
    it.max_node_port =
        Field::new("spec.kubeAPIServerConfig.serviceNodePortRange.maxPort", ports.max_port);

    let scoring = spec.kube_scheduler_config.clone();
    let scoring =
        scoring.and_then(|it| it.node_resources_fit?.scoring_strategy).unwrap_or_default();
    // The scheduler counts a resource without a weight once.
    let weights = scoring.resources.into_iter().flatten();
    let weights = weights.map(|it| (it.name.unwrap_or_default(), it.weight.or(Some(1))));
    it.scoring =
        text_at("spec.kubeSchedulerConfig.nodeResourcesFit.scoringStrategy.type", &scoring.r#type);
    it.scoring_weights = Field::new(
        "spec.kubeSchedulerConfig.nodeResourcesFit.scoringStrategy.resources",
        unless_empty(weights.collect()),
    );

    let period = spec.kube_controller_manager_config.clone().and_then(|it| {
        it.horizontal_pod_autoscaler_controller_config?.horizontal_pod_autoscaler_sync_period
    });
    it.autoscaler_period = Field::new(
        "spec.kubeControllerManagerConfig.horizontalPodAutoscalerControllerConfig\
         .horizontalPodAutoscalerSyncPeriod",
        text(&period).map(Period),
    );
}

/// The key, which may not be known yet. EKS has one key, for everything.
fn key(configs: &[EncryptionConfig], cx: &Lowering) -> Pending<Option<Pending<String>>> {
    let refuse = |message, fix| Err(Code::InvalidSpec.because(message).fix(fix).at(ENCRYPTION));
    let config = match configs {
        [] => return Ok(None),
        [config] => config,
        _ => return refuse("EKS takes only one encryption key", "keep one entry"),
    };
    if config.resources.iter().flatten().any(|resource| resource != "secrets") {
        return refuse(
            "EKS knows no resources to encrypt but secrets",
            "write resources: [secrets]",
        );
    }
    Ok(config.provider.as_ref().and_then(|provider| match &provider.key_ref {
        Some(reference) => Some(cx.foreign(&Foreign::KEY, reference)),
        None => text(&provider.key_arn).map(Ok),
    }))
}
