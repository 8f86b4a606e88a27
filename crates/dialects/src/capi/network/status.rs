//! What a control plane's status says of its network.

use std::collections::BTreeMap;

use kedge_api::capi::{LegacyCondition, NetworkStatus, SecurityGroupStatus};
use kedge_plan::Phase;
use kedge_plan::resources::ec2::{Network, SecurityGroup};
use kedge_plan::resources::eks::Cluster;

use super::{GROUP_SLOT, LAYOUT_SLOT, Layout, VPC_SLOT, group};
use crate::capi::Reporting;

/// Upstream's conditions. Those of gateways and routes are only for a network that Kedge makes.
pub(in crate::capi) fn conditions(cx: &Reporting) -> Vec<LegacyCondition> {
    let report = cx.report;
    let groups = cx.legacy_for("ClusterSecurityGroupsReady", GROUP_SLOT);
    if report.id(VPC_SLOT).is_none() {
        let read = ["VpcReady", "SubnetsReady"].map(|it| cx.legacy_for(it, LAYOUT_SLOT));
        return read.into_iter().chain([groups]).collect();
    }
    let (network, wait) = (report.observed::<Network>(VPC_SLOT), report.wait_in(VPC_SLOT));
    let condition = |r#type, test: fn(&Network) -> bool| {
        cx.legacy(r#type, wait.is_none() || network.is_some_and(test), wait)
    };
    let mut conditions = vec![
        condition("VpcReady", |it| it.has_dns),
        condition("SecondaryCidrsReady", |it| !it.topology.subnets.is_empty()),
        condition("SubnetsReady", |it| !it.topology.subnets.is_empty()),
        condition("InternetGatewayReady", |it| it.gateway().is_some()),
        condition("NatGatewaysReady", |it| {
            let nats = &it.topology.nats;
            !nats.is_empty() && nats.iter().all(|nat| nat.phase == Phase::Live)
        }),
        condition("RouteTablesReady", |it| {
            let subnets = &it.topology.subnets;
            !subnets.is_empty() && subnets.iter().all(|s| it.topology.table_of(&s.id).is_some())
        }),
        groups,
    ];
    if network.and_then(|it| it.vpc.as_ref()).is_some_and(|vpc| vpc.ipv6.is_some()) {
        let has_one = |it: &Network| !it.egress_gateways.is_empty();
        conditions.push(condition("EgressOnlyInternetGatewayReady", has_one));
    }
    conditions
}

/// `status.networkStatus`, once the network is known.
pub(in crate::capi) fn status(cx: &Reporting, cluster: Option<&Cluster>) -> Option<NetworkStatus> {
    let layout = cx.report.known::<Layout>(LAYOUT_SLOT)?;
    let own = cx.report.observed::<SecurityGroup>(GROUP_SLOT);
    let others = cx.report.observed::<Network>(VPC_SLOT).into_iter().flat_map(|it| &it.groups);
    let known = Vec::from_iter(own.into_iter().chain(others));
    // A group that is only used is not read, so its ID stands in for its name.
    let describe = |id: &String| {
        let name = known.iter().find(|it| it.id == *id).map_or(id, |it| &it.name);
        SecurityGroupStatus { id: id.clone(), name: name.clone(), ..Default::default() }
    };
    let mut groups =
        BTreeMap::from_iter(layout.groups.iter().map(|it| (it.0.clone(), describe(it.1))));
    if let Some((status, own)) = groups.get_mut(group::ROLE).zip(own) {
        status.tags = Some(own.tags.clone().into());
    }
    if let Some(id) = cluster.and_then(|it| it.outputs.security_group.as_ref()) {
        groups.extend(["cluster", "node"].map(|role| (role.into(), describe(id))));
    }
    Some(NetworkStatus {
        nat_gateways_ips: Some(layout.nat_addresses.clone()).filter(|it| !it.is_empty()),
        security_groups: Some(groups),
        ..NetworkStatus::default()
    })
}
