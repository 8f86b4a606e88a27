//! The making of an instance, with its interface and its volumes.

use std::collections::BTreeSet;
use std::net::Ipv4Addr;

use super::{Instance, Order, State, life};
use crate::context::Context;
use crate::ec2::item::{Item, Origin};
use crate::ec2::{Interface, Subnet, address, derived_id, error, private_domain};
use crate::wire::{ApiError, Result};
use crate::{Effect, entropy};

/// Launches an instance, and gives its ID. If it fails, it has changed nothing.
pub fn launch(cx: &mut Context, order: &Order, token: Option<&str>) -> Result<String> {
    let Order { data, subnet, kind, .. } = order;
    if cx.faults.strike(cx.call, |it| (*it == Effect::NoCapacity).then_some(())).is_some() {
        let message = format!(
            "We currently do not have sufficient {kind} capacity in the Availability Zone you \
             requested ({}).",
            subnet.zone
        );
        return Err(ApiError::new(500, "InsufficientInstanceCapacity", message));
    }
    let (id, place) = (format!("i-0{}", cx.fresh_hex(16)), cx.place());
    let (interface, address) = connect(cx, order, &id).ok_or_else(|| {
        let message = format!("There are not enough free addresses in subnet '{}'", subnet.id);
        error("InsufficientFreeAddressesInSubnet", message)
    })?;
    let mut disks = Vec::new();
    for mut volume in order.volumes.iter().cloned() {
        let volume_id = derived_id("vol", &format!("{id}/{}", volume.device));
        disks.push((volume.device.clone(), volume_id.clone()));
        volume.instance = Some(id.clone());
        cx.world.put(&place, &volume_id, Origin::Service, order.volume_tags.clone(), volume);
    }
    let asked = data["networkInterfaceSet"][0]["associatePublicIpAddress"].as_str();
    let is_public = asked.map_or(subnet.maps_public_ip(), |it| it == "true");
    let naming = data["privateDnsNameOptions"]["hostnameType"].as_str();
    let host = match naming.unwrap_or(&subnet.hostname_type) {
        "resource-name" => id.clone(),
        _ => format!("ip-{}", address.to_string().replace('.', "-")),
    };
    let instance = Instance {
        data: data.clone(),
        image: order.image.id.clone(),
        kind: kind.clone(),
        vpc: subnet.vpc.clone(),
        subnet: subnet.id.clone(),
        zone: subnet.zone.clone(),
        groups: order.groups.clone(),
        interface,
        address,
        public_address: is_public.then(|| address::public_ip(&id)),
        hostname: format!("{host}.{}", private_domain(&place.region)),
        root_device: order.image.root_device.clone(),
        disks,
        profile: order.profile.clone(),
        token: token.map(str::to_owned),
        launched: cx.now(),
        serial: cx.world.next_serial(),
        state: State::Pending,
        log: Vec::new(),
        kubelet: None,
    };
    cx.world.put(&place, &id, Origin::Client, order.tags.clone(), instance);
    life::begin(cx, &id);
    Ok(id)
}

/// Attaches the interfaces, and gives the ID and the address of the first.
fn connect(cx: &mut Context, order: &Order, holder: &str) -> Option<(String, Ipv4Addr)> {
    let place = cx.place();
    for id in &order.interfaces {
        cx.world.item_mut::<Interface>(&place, id)?.holder = Some(holder.to_owned());
    }
    if let Some(id) = order.interfaces.first() {
        return Some((id.clone(), cx.get::<Interface>(id)?.address));
    }
    let (id, groups) = (derived_id("eni", holder), order.groups.clone());
    let mut interface = Interface::new(cx.world, &place, &order.subnet.id, groups, String::new())?;
    let address = scattered(cx, &order.subnet, holder).unwrap_or(interface.address);
    (interface.address, interface.holder) = (address, Some(holder.to_owned()));
    cx.world.put(&place, &id, Origin::Service, order.interface_tags.clone(), interface);
    Some((id, address))
}

/// EC2 picks addresses at random, so a new node seldom has the name of an old one. Here it never
/// has, while there are others. The lower half is left to what takes the first free address.
fn scattered(cx: &Context, subnet: &Item<Subnet>, seed: &str) -> Option<Ipv4Addr> {
    let held = cx.all::<Interface>().map(|it| it.address);
    let taken: BTreeSet<_> = held.chain(cx.all::<Instance>().map(|it| it.address)).collect();
    let half = subnet.cidr_block.hostmask().to_bits() / 2;
    let (first, start) = (subnet.cidr_block.network().to_bits() + half, entropy::number(seed) / 2);
    let mut addresses = (0..half).map(|step| Ipv4Addr::from_bits(first + (start + step) % half));
    addresses.find(|it| !taken.contains(it))
}
