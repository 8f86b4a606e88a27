//! A node group's instances, which follow its size and are replaced by each roll.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::{Nodegroup, Settings};
use crate::autoscaling::{Group, Instance};
use crate::context::Context;
use crate::ec2::{Interface, Origin, Subnet, derived_id, private_domain};
use crate::eks::lifecycle::Status;
use crate::state::{Tags, World};
use crate::{Effect, Place};

/// A node that has joined its cluster.
pub struct Node {
    pub instance_id: String,
    pub zone: String,
    pub private_dns_name: String,
    pub nodegroup: String,
    pub kubelet_version: String,
}

/// The nodes of the cluster with this key.
pub fn nodes(world: &World, cluster: &str) -> Vec<Node> {
    let place = Place::of_key(cluster);
    let domain = private_domain(&place.region);
    let node = |group: &Nodegroup, instance: &Instance| Node {
        instance_id: instance.id.clone(),
        zone: instance.zone.clone(),
        private_dns_name: format!("ip-{}.{domain}", instance.address.to_string().replace('.', "-")),
        nodegroup: group.name.clone(),
        kubelet_version: format!("v{}.9-eks-113cf36", group.settings.image.version),
    };
    let groups =
        world.nodegroups.under(&format!("{cluster}/")).filter(|it| it.life.issue.is_none());
    let fleets = groups.filter_map(|group| {
        Some((group, world.auto_scaling_groups.get(&place.key(&group.fleet_name()))?))
    });
    fleets
        .flat_map(|(group, fleet)| fleet.instances.iter().map(move |it| node(group, it)))
        .collect()
}

impl Nodegroup {
    /// The name of its Auto Scaling group.
    pub fn fleet_name(&self) -> String {
        format!("eks-{}-{}", self.name, self.id)
    }

    /// Its minimum, desired and maximum sizes.
    pub fn sizes(&self) -> [u32; 3] {
        let config = &self.settings.config;
        [config.min_size, config.desired_size, config.max_size]
    }

    pub fn subnets(&self) -> &BTreeSet<String> {
        &self.settings.fixed.subnets
    }

    fn instance_type(&self) -> &str {
        let Settings { image, fixed, .. } = &self.settings;
        let listed = fixed.instance_types.iter().flatten().next();
        listed.or(image.launch.instance_type.as_ref()).map_or("t3.medium", String::as_str)
    }
}

/// Launches and ends instances until the node group with this key has those that it should.
pub fn reconcile(world: &mut World, key: &str, at: Timestamp) -> Option<()> {
    let group = world.nodegroups.get(key).filter(|it| it.life.status != Status::Creating)?.clone();
    let place = Place::of_key(key);
    let mut groups = group.settings.image.launch.groups.clone();
    if groups.is_empty() {
        groups.insert(world.clusters.get(&place.key(&group.cluster))?.security_group());
    }
    let name = group.fleet_name();
    let known = world.auto_scaling_groups.get(&place.key(&name)).cloned();
    let mut fleet =
        known.unwrap_or_else(|| Group::new(&place, &name, &group.cluster, &group.name, at));

    let size = group.settings.config.desired_size as usize;
    let staying = if fleet.rolls == group.settings.rolls { size } else { 0 };
    let leaving = fleet.instances.split_off(staying.min(fleet.instances.len()));
    fleet.rolls = group.settings.rolls;
    for _ in fleet.instances.len()..size {
        let subnets =
            group.subnets().iter().filter(|id| world.item::<Subnet>(&place, id).is_some());
        let crowd =
            |subnet: &&String| fleet.instances.iter().filter(|it| it.subnet == **subnet).count();
        let Some(subnet) = subnets.min_by_key(crowd).cloned() else { break };
        fleet.launched += 1;
        let id = derived_id("i", &format!("{name}/{}", fleet.launched));
        let attached =
            Interface::attach(world, &place, &id, &subnet, groups.clone(), String::new());
        if let Some(Interface { zone, address, .. }) = attached {
            let kind = group.instance_type().to_owned();
            fleet.instances.push(Instance { id, kind, subnet, zone, address });
        }
    }
    // Last, so that no new node takes the address, and with it the name, of an old one.
    leaving.iter().for_each(|instance| Interface::detach(world, &place, &instance.id));
    world.auto_scaling_groups.insert(place.key(&name), fleet);
    Some(())
}

/// Takes the settings of an update that has succeeded.
pub fn adopt(world: &mut World, key: &str, mut settings: Settings, at: Timestamp) -> Option<()> {
    let group = world.nodegroups.get_mut(key)?;
    let config = &mut settings.config;
    // An autoscaler may have acted while the update ran.
    if settings.keeps_size {
        config.desired_size =
            group.settings.config.desired_size.clamp(config.min_size, config.max_size);
    }
    group.settings = settings;
    reconcile(world, key, at)
}

/// Sets the desired size at once, as Auto Scaling does.
pub fn resize(world: &mut World, key: &str, size: u32, at: Timestamp) -> Option<()> {
    world.nodegroups.get_mut(key)?.settings.config.desired_size = size;
    reconcile(world, key, at)
}

/// Ends a node group's instances, and its Auto Scaling group.
pub fn disband(world: &mut World, place: &Place, group: &Nodegroup) {
    let fleet = world.auto_scaling_groups.remove(&place.key(&group.fleet_name()));
    for instance in fleet.into_iter().flat_map(|fleet| fleet.instances) {
        Interface::detach(world, place, &instance.id);
    }
}

/// Leaves an interface of one of the nodes behind as the VPC CNI can, if a fault says so.
pub fn leak_interface(cx: &mut Context, group: &Nodegroup) -> Option<()> {
    let place = cx.place();
    let node = cx.world.auto_scaling_groups.get(&cx.key(&group.fleet_name()))?.instances.first()?;
    let groups = cx.get::<Interface>(&derived_id("eni", &node.id))?.groups.clone();
    let (id, description) = (node.id.clone(), format!("aws-K8S-{}", node.id));
    let interface = Interface::new(cx.world, &place, &node.subnet, groups, description.clone())?;
    cx.faults.strike(cx.call, |effect| (*effect == Effect::LeaksInterface).then_some(()))?;
    let tags = Tags::from([
        ("cluster.k8s.amazonaws.com/name".to_owned(), group.cluster.clone()),
        ("node.k8s.amazonaws.com/instance_id".to_owned(), id),
    ]);
    cx.world.put(&place, &derived_id("eni", &description), Origin::Client, tags, interface);
    Some(())
}
