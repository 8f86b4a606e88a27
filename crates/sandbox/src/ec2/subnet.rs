//! Subnets.

use std::collections::BTreeSet;

use ipnet::{Ipv4Net, Ipv6Net};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::filter::{Filters, Paths};
use super::item::{Item, Kind};
use super::{
    Interface, Vpc, block, derived_id, describe, done, ensure, ensure_free, error, given,
    ipv4_block, missing, overlap, required, route_table, zone,
};
use crate::context::Context;
use crate::wire::{Answer, Input, Result};

/// AWS keeps the first four addresses of a subnet, and the last.
const RESERVED: u64 = 5;

const ASSIGN_IPV6: &str = "AssignIpv6AddressOnCreation";
const MAP_PUBLIC_IP: &str = "MapPublicIpOnLaunch";
const DNS_64: &str = "EnableDns64";
const A_RECORD: &str = "EnableResourceNameDnsARecordOnLaunch";
const AAAA_RECORD: &str = "EnableResourceNameDnsAAAARecordOnLaunch";
const HOSTNAME_TYPE: &str = "PrivateDnsHostnameTypeOnLaunch";

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Subnet {
    pub vpc: String,
    pub zone: String,
    pub cidr_block: Ipv4Net,
    ipv6_block: Option<Ipv6Net>,
    /// The attributes that are true.
    enabled: BTreeSet<String>,
    pub hostname_type: String,
}

impl Subnet {
    pub fn new(vpc: &str, zone: &str, cidr_block: Ipv4Net, maps_public_ip: bool) -> Self {
        Self {
            vpc: vpc.to_owned(),
            zone: zone.to_owned(),
            cidr_block,
            ipv6_block: None,
            enabled: maps_public_ip.then(|| MAP_PUBLIC_IP.to_owned()).into_iter().collect(),
            hostname_type: "ip-name".to_owned(),
        }
    }

    pub fn maps_public_ip(&self) -> bool {
        self.enabled.contains(MAP_PUBLIC_IP)
    }
}

fn ipv6_association(subnet: &Item<Subnet>) -> Option<Value> {
    let block = subnet.ipv6_block?;
    Some(json!({
        "associationId": derived_id("subnet-cidr-assoc", &subnet.id),
        "ipv6CidrBlock": block,
        "ipv6CidrBlockState": {"state": "associated"},
    }))
}

impl Kind for Subnet {
    const FILTERS: Paths = &[
        ("availability-zone", "availabilityZone"),
        ("availability-zone-id", "availabilityZoneId"),
        ("cidr", "cidrBlock"),
        ("cidr-block", "cidrBlock"),
        ("default-for-az", "defaultForAz"),
        ("map-public-ip-on-launch", "mapPublicIpOnLaunch"),
        ("owner-id", "ownerId"),
        ("state", "state"),
        ("subnet-arn", "subnetArn"),
        ("subnet-id", "subnetId"),
        ("vpc-id", "vpcId"),
    ];

    fn render(subnet: &Item<Self>, cx: &Context) -> Value {
        let size = 1_u64 << (32 - subnet.cidr_block.prefix_len());
        json!({
            "assignIpv6AddressOnCreation": subnet.enabled.contains(ASSIGN_IPV6),
            "availabilityZone": subnet.zone,
            "availabilityZoneId": zone::id(&cx.call.region, &subnet.zone),
            "availableIpAddressCount": size.saturating_sub(RESERVED),
            "cidrBlock": subnet.cidr_block,
            "defaultForAz": subnet.vpc == given::DEFAULT_VPC && subnet.maps_public_ip(),
            "enableDns64": subnet.enabled.contains(DNS_64),
            "ipv6CidrBlockAssociationSet": ipv6_association(subnet).as_slice(),
            "mapPublicIpOnLaunch": subnet.maps_public_ip(),
            "ownerId": cx.call.account,
            "privateDnsNameOptionsOnLaunch": {
                "hostnameType": subnet.hostname_type,
                "enableResourceNameDnsARecord": subnet.enabled.contains(A_RECORD),
                "enableResourceNameDnsAAAARecord": subnet.enabled.contains(AAAA_RECORD),
            },
            "state": "available",
            "subnetArn": subnet.arn,
            "vpcId": subnet.vpc,
        })
    }

    fn vpc(&self) -> Option<&str> {
        Some(&self.vpc)
    }

    fn label(&self) -> String {
        format!("{} in {}", self.cidr_block, self.vpc)
    }

    fn assume(cx: &mut Context, id: &str, vpc: Option<&str>) {
        if let Some(vpc) = given::home(cx, vpc) {
            cx.assume("subnet", id);
            given::assume_subnet(cx.world, &cx.place(), id, &vpc);
        }
    }
}

pub fn describe(cx: &mut Context, input: &Input) -> Answer {
    if cx.config.assume_existing && !input.has("SubnetId") {
        let filters = Filters::parse(input, Subnet::FILTERS)?;
        if filters.values("subnet-id").is_empty() {
            filters.values("vpc-id").into_iter().for_each(|vpc| given::populate(cx, vpc));
        }
    }
    describe::describe::<Subnet>(cx, input)
}

fn chosen_zone(region: &str, input: &Input) -> Result<String> {
    let (name, id) = (input.text("AvailabilityZone"), input.text("AvailabilityZoneId"));
    let zones = zone::names(region);
    let fits = |zone: &&String| {
        name.is_none_or(|name| name == *zone) && id.is_none_or(|id| id == zone::id(region, zone))
    };
    zones.iter().find(fits).cloned().ok_or_else(|| {
        input.invalid(format!(
            "Value ({}) for parameter availabilityZone is invalid. Subnets can currently only be \
             created in the following availability zones: {}.",
            name.or(id).unwrap_or_default(),
            zones.join(", ")
        ))
    })
}

/// Checks that a block is `inside` the VPC, and that no other subnet has `taken` any of it.
fn ensure_room(block: impl std::fmt::Display, inside: bool, taken: bool) -> Result<()> {
    ensure(inside, "InvalidSubnet.Range", format!("The CIDR '{block}' is invalid."))?;
    let message = format!("The CIDR '{block}' conflicts with another subnet");
    ensure(!taken, "InvalidSubnet.Conflict", message)
}

fn ipv6_block(cx: &Context, input: &Input, vpc: &Item<Vpc>) -> Result<Option<Ipv6Net>> {
    let Some(block) = block::<Ipv6Net>(input, "Ipv6CidrBlock")? else { return Ok(None) };
    let inside = matches!(block.prefix_len(), 56 | 60 | 64)
        && vpc.ipv6_block().is_some_and(|whole| whole.contains(&block));
    let mut others = cx.all_in::<Subnet>(&vpc.id).filter_map(|it| it.ipv6_block);
    ensure_room(block, inside, others.any(|other| overlap(other, block)))?;
    Ok(Some(block.trunc()))
}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    let vpc = cx.subject::<Vpc>(input)?;
    let zone = chosen_zone(&cx.call.region, input)?;
    let block = ipv4_block(input, "InvalidSubnet.Range")?;
    let taken = cx.all_in::<Subnet>(&vpc.id).any(|other| overlap(other.cidr_block, block));
    ensure_room(block, vpc.blocks().any(|whole| whole.contains(&block)), taken)?;
    let ipv6_block = ipv6_block(cx, input, &vpc)?;
    let subnet = Subnet { ipv6_block, ..Subnet::new(&vpc.id, &zone, block, false) };
    Ok(json!({"subnet": cx.make(input, subnet)?.view(cx)}))
}

pub fn associate_block(cx: &mut Context, input: &Input) -> Answer {
    let subnet = cx.subject::<Subnet>(input)?;
    let message = "A subnet can have one IPv6 CIDR block.";
    ensure(subnet.ipv6_block.is_none(), "CidrLimitExceeded", message)?;
    let vpc = cx.find::<Vpc>(&subnet.vpc)?;
    let block = ipv6_block(cx, input, &vpc)?.ok_or_else(|| missing("Ipv6CidrBlock"))?;
    let subnet = cx.edit::<Subnet>(&subnet.id)?;
    subnet.ipv6_block = Some(block);
    Ok(json!({"subnetId": subnet.id, "ipv6CidrBlockAssociation": ipv6_association(subnet)}))
}

pub fn modify_attribute(cx: &mut Context, input: &Input) -> Answer {
    let subnet = cx.edit::<Subnet>(required(input, "SubnetId")?)?;
    let attributes = [ASSIGN_IPV6, MAP_PUBLIC_IP, DNS_64, A_RECORD, AAAA_RECORD, HOSTNAME_TYPE];
    let mut asked = attributes.into_iter().filter(|name| input.has(name));
    let (Some(attribute), None) = (asked.next(), asked.next()) else {
        let message = "Only one subnet attribute can be modified at a time.";
        return Err(error("InvalidParameterCombination", message));
    };
    if attribute == HOSTNAME_TYPE {
        let kind =
            input.text(HOSTNAME_TYPE).filter(|it| matches!(*it, "ip-name" | "resource-name"));
        let unknown = || input.invalid("The hostname type must be ip-name or resource-name.");
        subnet.hostname_type = kind.ok_or_else(unknown)?.to_owned();
    } else if !input.flag(&format!("{attribute}.Value")) {
        subnet.enabled.remove(attribute);
    } else if subnet.ipv6_block.is_none() && matches!(attribute, ASSIGN_IPV6 | AAAA_RECORD) {
        return Err(input.invalid(format!("{attribute} needs a subnet with an IPv6 CIDR block.")));
    } else {
        subnet.enabled.insert(attribute.to_owned());
    }
    done()
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let id = &cx.subject::<Subnet>(input)?.id;
    ensure_free(cx.all::<Interface>().any(|it| it.subnet == *id), "subnet", id)?;
    route_table::release(cx.world, &cx.place(), id);
    cx.discard::<Subnet>(id);
    done()
}
