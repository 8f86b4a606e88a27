//! What a cluster has in its VPC: a security group of its own, and an interface in each subnet.

use std::collections::BTreeSet;

use super::Cluster;
use crate::context::Context;
use crate::ec2::{self, Interface, Origin, SecurityGroup, Vpc};
use crate::state::{Tags, World};
use crate::{Place, entropy};

impl Cluster {
    /// The ID of the security group that EKS makes for it.
    pub fn security_group(&self) -> String {
        format!("sg-{}", entropy::hex(&self.id, 17))
    }

    /// Whether a node in a subnet has no route to it. Only of a VPC that a client made are all the
    /// routes known.
    pub fn is_out_of_reach(&self, cx: &Context, subnet: &str, public_ip: bool) -> bool {
        let vpc = &self.settings.vpc;
        !vpc.endpoint_private_access
            && cx.get::<Vpc>(&vpc.vpc_id).is_some_and(|it| it.origin == Origin::Client)
            && !ec2::reaches_internet(cx.world, &cx.place(), subnet, public_ip)
    }

    fn interface_description(&self) -> String {
        format!("Amazon EKS {}", self.name)
    }
}

fn withdraw_interfaces(world: &mut World, place: &Place, cluster: &Cluster) {
    let description = cluster.interface_description();
    world.discard_all::<Interface>(place, |it| {
        it.origin == Origin::Service && it.description == description
    });
}

/// Makes the footprint of the cluster with this key match its settings.
pub fn occupy(world: &mut World, key: &str) {
    let Some(cluster) = world.clusters.get(key).cloned() else { return };
    let (place, id, vpc) = (Place::of_key(key), cluster.security_group(), &cluster.settings.vpc);
    if world.item::<SecurityGroup>(&place, &id).is_none() {
        let name = format!("eks-cluster-sg-{}-{}", cluster.name, entropy::number(key));
        let description = "EKS created security group for the control plane and managed workloads.";
        let group = SecurityGroup::open_to_itself(&id, &vpc.vpc_id, &name, description);
        let tags = Tags::from([
            ("Name".to_owned(), name),
            ("aws:eks:cluster-name".to_owned(), cluster.name.clone()),
            (format!("kubernetes.io/cluster/{}", cluster.name), "owned".to_owned()),
        ]);
        world.put(&place, &id, Origin::Service, tags, group);
    }
    withdraw_interfaces(world, &place, &cluster);
    let groups: BTreeSet<_> = vpc.security_group_ids.iter().cloned().chain([id]).collect();
    for subnet in &vpc.subnet_ids {
        let (holder, description) =
            (format!("{}/{subnet}", cluster.id), cluster.interface_description());
        Interface::attach(world, &place, &holder, subnet, groups.clone(), description);
    }
}

/// Removes the footprint. EKS leaves its group to the account if an interface still holds it.
pub fn vacate(world: &mut World, place: &Place, cluster: &Cluster) {
    withdraw_interfaces(world, place, cluster);
    let id = cluster.security_group();
    if !world.items::<Interface>(place).any(|it| it.groups.contains(&id)) {
        world.discard::<SecurityGroup>(place, &id);
    } else if let Some(group) = world.item_mut::<SecurityGroup>(place, &id) {
        group.origin = Origin::Client;
    }
}
