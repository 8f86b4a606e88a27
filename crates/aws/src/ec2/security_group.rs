//! Security groups, and the network interfaces that hold them.

use async_trait::async_trait;
use aws_sdk_ec2::Client;
use aws_sdk_ec2::types::{
    self, Filter, IpPermission, IpRange, Ipv6Range, NetworkInterfaceStatus, PrefixListId,
    ResourceType, UserIdGroupPair,
};
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::ec2::security_group::{GroupAction, Rule, Rules};
use kedge_plan::resources::ec2::{Interface, Interfaces, SecurityGroup};
use kedge_plan::resources::eks::Names;
use kedge_plan::{Access, Fault, FaultKind, ResourceId, Scope, owner};

use super::{MOST_VALUES, each, filter, part, retag, sorted, tagged, tags_of};
use crate::Aws;
use crate::calls::{Answer, PAGE};

#[async_trait]
impl Observer<SecurityGroup> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<SecurityGroup> {
        Ok(named(&self.ec2(access).await?, std::slice::from_ref(id)).await?.pop().flatten())
    }

    async fn observe_all(
        &self,
        access: &Access,
        ids: &[ResourceId],
    ) -> Option<Vec<Sighting<SecurityGroup>>> {
        Some(each(ids, async { named(&self.ec2(access).await?, ids).await }.await))
    }
}

#[async_trait]
impl Driver<SecurityGroup> for Aws {
    async fn execute(&self, order: Order<'_>, action: &GroupAction) -> Result<Receipt, Fault> {
        let ec2 = self.ec2(order.access).await?;
        match action {
            GroupAction::Create(description, tags) => {
                let (vpc, name) = SecurityGroup::place(order.id);
                let call = ec2.create_security_group().vpc_id(vpc).group_name(name);
                let call = call.tag_specifications(tagged(ResourceType::SecurityGroup, tags));
                call.description(description).send().await.of("ec2:CreateSecurityGroup")?;
            }
            GroupAction::Authorize(id, rules) => {
                let call = ec2.authorize_security_group_ingress().group_id(id);
                let call = call.set_ip_permissions(permissions(rules));
                call.send().await.of("ec2:AuthorizeSecurityGroupIngress")?;
            }
            GroupAction::Describe(id, rules) => {
                let call = ec2.update_security_group_rule_descriptions_ingress().group_id(id);
                let call = call.set_ip_permissions(permissions(rules));
                call.send().await.of("ec2:UpdateSecurityGroupRuleDescriptionsIngress")?;
            }
            GroupAction::Revoke(id, rules) => revoke(&ec2, id, rules).await?,
            GroupAction::Retag(id, change) => retag(&ec2, std::slice::from_ref(id), change).await?,
            GroupAction::DeleteInterface(id) => delete_interface(&ec2, id).await?,
            GroupAction::Delete(id) => delete_group(&ec2, id).await?,
        }
        Ok(Receipt::Done)
    }

    async fn list(
        &self,
        access: &Access,
        scope: &Scope,
        _: Option<&ResourceId>,
    ) -> Result<Vec<ResourceId>, Fault> {
        let owned = vec![filter("tag-key", [owner::TAG])];
        let groups = matching(&self.ec2(access).await?, owned).await?;
        Ok(groups.iter().map(|it| SecurityGroup::id(scope, &it.vpc, &it.name)).collect())
    }
}

#[async_trait]
impl Observer<Interfaces> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Interfaces> {
        let by = if id.name.starts_with("sg-") { "group-id" } else { "vpc-id" };
        let call = self.ec2(access).await?.describe_network_interfaces();
        let pages = call.filters(filter(by, [&id.name])).into_paginator().page_size(PAGE);
        let mut found =
            pages.items().send().try_collect().await.of("ec2:DescribeNetworkInterfaces")?;
        // EC2 answers with this spelling, and its model has the other.
        found.retain(|it| {
            !it.interface_type()
                .is_some_and(|it| ["nat_gateway", "natGateway"].contains(&it.as_str()))
        });
        Ok(Some(Interfaces(sorted(found.iter().filter_map(|it| {
            let description = it.description.clone().unwrap_or_default();
            let is_attached = it.status() != Some(&NetworkInterfaceStatus::Available);
            part(it.network_interface_id(), it.tag_set(), Interface { description, is_attached })
        })))))
    }
}

async fn named(ec2: &Client, ids: &[ResourceId]) -> Result<Vec<Option<SecurityGroup>>, Fault> {
    let mut groups = Vec::new();
    for ids in ids.chunks(MOST_VALUES / 2) {
        let places = ids.iter().map(SecurityGroup::place);
        let (vpcs, names): (Names, Names) =
            places.map(|it| (it.0.to_owned(), it.1.to_owned())).unzip();
        let found =
            matching(ec2, vec![filter("vpc-id", vpcs), filter("group-name", names)]).await?;
        for place in ids.iter().map(SecurityGroup::place) {
            groups.push(
                found.iter().find(|it| (it.vpc.as_str(), it.name.as_str()) == place).cloned(),
            );
        }
    }
    Ok(groups)
}

pub(super) async fn matching(
    ec2: &Client,
    filters: Vec<Filter>,
) -> Result<Vec<SecurityGroup>, Fault> {
    let pages = ec2.describe_security_groups().set_filters(Some(filters)).into_paginator();
    let found = pages.items().send().try_collect().await.of("ec2:DescribeSecurityGroups")?;
    let mut groups = Vec::from_iter(found.iter().filter_map(group));
    groups.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(groups)
}

fn group(found: &types::SecurityGroup) -> Option<SecurityGroup> {
    Some(SecurityGroup {
        id: found.group_id.clone()?,
        vpc: found.vpc_id.clone()?,
        name: found.group_name.clone()?,
        ingress: found.ip_permissions().iter().flat_map(rules).collect(),
        egress: found.ip_permissions_egress().iter().flat_map(rules).collect(),
        tags: tags_of(found.tags()),
    })
}

fn rules(found: &IpPermission) -> impl Iterator<Item = (Rule, String)> {
    let ipv4 = found.ip_ranges().iter().map(|it| (it.cidr_ip(), it.description()));
    let ipv6 = found.ipv6_ranges().iter().map(|it| (it.cidr_ipv6(), it.description()));
    let lists = found.prefix_list_ids().iter().map(|it| (it.prefix_list_id(), it.description()));
    let groups = found.user_id_group_pairs().iter().map(|it| (it.group_id(), it.description()));
    let ports = (found.from_port.unwrap_or(-1), found.to_port.unwrap_or(-1));
    ipv4.chain(ipv6).chain(lists).chain(groups).filter_map(move |(peer, description)| {
        let rule = Rule::new(found.ip_protocol()?, ports, peer?);
        Some((rule, description.unwrap_or_default().to_owned()))
    })
}

pub(super) fn permissions(rules: &Rules) -> Option<Vec<IpPermission>> {
    let permission = |(Rule { protocol, ports, peer }, text): (&Rule, &String)| {
        let (from, to) = ports.unzip();
        let rule =
            IpPermission::builder().ip_protocol(protocol).set_from_port(from).set_to_port(to);
        let text = Some(text.clone()).filter(|it| !it.is_empty());
        let rule = if peer.contains(':') {
            rule.ipv6_ranges(Ipv6Range::builder().cidr_ipv6(peer).set_description(text).build())
        } else if peer.contains('/') {
            rule.ip_ranges(IpRange::builder().cidr_ip(peer).set_description(text).build())
        } else if peer.starts_with("pl-") {
            let list = PrefixListId::builder().prefix_list_id(peer);
            rule.prefix_list_ids(list.set_description(text).build())
        } else {
            let group = UserIdGroupPair::builder().group_id(peer);
            rule.user_id_group_pairs(group.set_description(text).build())
        };
        rule.build()
    };
    Some(rules.iter().map(permission).collect())
}

pub(super) async fn revoke(ec2: &Client, group: &str, rules: &Rules) -> Result<(), Fault> {
    let call = ec2.revoke_security_group_ingress().group_id(group);
    let call = call.set_ip_permissions(permissions(rules));
    call.send().await.if_found("ec2:RevokeSecurityGroupIngress").map(drop)
}

pub(super) async fn delete_group(ec2: &Client, id: &str) -> Result<(), Fault> {
    let call = ec2.delete_security_group().group_id(id);
    call.send().await.if_found("ec2:DeleteSecurityGroup").map(drop)
}

pub(crate) async fn delete_interface(ec2: &Client, id: &str) -> Result<(), Fault> {
    let call = ec2.delete_network_interface().network_interface_id(id);
    match call.send().await.if_found("ec2:DeleteNetworkInterface") {
        // EC2 has a code for this, and yet often sends it as `InvalidParameterValue`.
        Err(fault) if fault.message.contains("is currently in use") => {
            Err(Fault { kind: FaultKind::Busy, ..fault })
        }
        answer => answer.map(drop),
    }
}
