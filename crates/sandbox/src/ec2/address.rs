//! Elastic IP addresses.

use std::net::Ipv4Addr;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::describe::PageSizes;
use super::filter::Paths;
use super::item::{Item, Kind};
use super::{NatGateway, derived_id, done, ensure};
use crate::context::Context;
use crate::entropy;
use crate::wire::{Answer, Input};

#[derive(Clone, Serialize, Deserialize)]
pub struct Address {
    pool: String,
}

/// The address of an allocation, from the range that is set aside for benchmarks.
pub fn public_ip(allocation: &str) -> Ipv4Addr {
    let [third, fourth, ..] = entropy::number(allocation).to_be_bytes();
    Ipv4Addr::new(198, 18, third, fourth)
}

/// The ID of the NAT gateway that holds an allocation.
pub fn holder<'a>(cx: &'a Context, allocation: &str) -> Option<&'a str> {
    let found = cx.all::<NatGateway>().find(|it| it.held_address() == Some(allocation));
    found.map(|gateway| gateway.id.as_str())
}

impl Kind for Address {
    const FILTERS: Paths = &[
        ("allocation-id", "allocationId"),
        ("association-id", "associationId"),
        ("domain", "domain"),
        ("network-interface-id", "networkInterfaceId"),
        ("public-ip", "publicIp"),
    ];

    const PAGE_SIZES: Option<PageSizes> = None;

    fn render(address: &Item<Self>, cx: &Context) -> Value {
        let holder = holder(cx, &address.id);
        json!({
            "associationId": holder.map(|gateway| derived_id("eipassoc", gateway)),
            "domain": "vpc",
            "networkBorderGroup": cx.call.region,
            "networkInterfaceId": holder.map(|gateway| derived_id("eni", gateway)),
            "publicIp": public_ip(&address.id),
            "publicIpv4Pool": address.pool,
        })
    }
}

pub fn allocate(cx: &mut Context, input: &Input) -> Answer {
    let room = cx.all::<Address>().count() < cx.config.quotas.addresses;
    ensure(room, "AddressLimitExceeded", "The maximum number of addresses has been reached.")?;
    let pool = input.text("PublicIpv4Pool").unwrap_or("amazon").to_owned();
    Ok(cx.make(input, Address { pool })?.view(cx))
}

pub fn release(cx: &mut Context, input: &Input) -> Answer {
    let id = cx.subject::<Address>(input)?.id;
    let message = format!("Address {} is in use.", public_ip(&id));
    ensure(holder(cx, &id).is_none(), "InvalidIPAddress.InUse", message)?;
    cx.discard::<Address>(&id);
    done()
}
