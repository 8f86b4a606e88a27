//! Route tables, their routes, and the subnets that use them.

use std::collections::{BTreeMap, BTreeSet};

use ipnet::{IpNet, Ipv4Net, Ipv6Net};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::describe::PageSizes;
use super::filter::Paths;
use super::item::{Item, Kind};
use super::{
    EgressGateway, InternetGateway, NatGateway, Subnet, Vpc, block, derived_id, done, ensure,
    ensure_free, error, missing, required,
};
use crate::Place;
use crate::context::Context;
use crate::state::World;
use crate::wire::{Answer, ApiError, Input, Result};

pub const ANYWHERE: &str = "0.0.0.0/0";

#[derive(Clone, Serialize, Deserialize)]
pub struct RouteTable {
    vpc: String,
    pub main: bool,
    /// By destination. The local routes follow from the VPC.
    pub routes: BTreeMap<String, Hop>,
    pub subnets: BTreeSet<String>,
}

/// Where a route leads, under its name in a description.
#[derive(Clone, Serialize, Deserialize)]
pub enum Hop {
    #[serde(rename = "gatewayId")]
    Internet(String),
    #[serde(rename = "egressOnlyInternetGatewayId")]
    EgressOnly(String),
    #[serde(rename = "natGatewayId")]
    Nat(String),
    /// These two are not simulated, and always taken to work.
    #[serde(rename = "transitGatewayId")]
    Transit(String),
    #[serde(rename = "vpcPeeringConnectionId")]
    Peering(String),
}

impl Hop {
    fn parse(cx: &mut Context, input: &Input, vpc: &str) -> Result<Self> {
        let named = |name, hop: fn(String) -> Self| input.text(name).map(|id| hop(id.to_owned()));
        let hops = [
            named("GatewayId", Self::Internet),
            named("EgressOnlyInternetGatewayId", Self::EgressOnly),
            named("NatGatewayId", Self::Nat),
            named("TransitGatewayId", Self::Transit),
            named("VpcPeeringConnectionId", Self::Peering),
        ];
        let mut hops = hops.into_iter().flatten();
        let (Some(hop), None) = (hops.next(), hops.next()) else {
            return Err(error("InvalidParameterCombination", "A route needs exactly one target."));
        };
        let absent = |code, id| error(code, format!("The gateway ID '{id}' does not exist"));
        match &hop {
            Self::Internet(id) if cx.get::<InternetGateway>(id).is_none() => {
                Err(absent("InvalidGatewayID.NotFound", id))
            }
            Self::EgressOnly(id) if cx.get::<EgressGateway>(id).is_none() => {
                Err(absent("InvalidGatewayID.NotFound", id))
            }
            Self::Nat(id) if !cx.get::<NatGateway>(id).is_some_and(|it| it.is_up()) => {
                Err(absent("InvalidNatGatewayID.NotFound", id))
            }
            _ if !hop.works(cx.world, &cx.place(), vpc) => {
                Err(input.invalid("The route table and the gateway belong to different networks"))
            }
            _ => Ok(hop),
        }
    }

    fn works(&self, world: &World, place: &Place, vpc: &str) -> bool {
        let home = match self {
            Self::Internet(id) => world.item::<InternetGateway>(place, id).and_then(|it| it.vpc()),
            Self::EgressOnly(id) => world.item::<EgressGateway>(place, id).and_then(|it| it.vpc()),
            Self::Nat(id) => {
                world.item::<NatGateway>(place, id).filter(|it| it.is_up()).and_then(|it| it.vpc())
            }
            Self::Transit(_) | Self::Peering(_) => return true,
        };
        home == Some(vpc)
    }
}

impl RouteTable {
    pub fn new(vpc: &str, main: bool) -> Self {
        Self { vpc: vpc.to_owned(), main, routes: BTreeMap::new(), subnets: BTreeSet::new() }
    }
}

fn association_id(table: &str, subnet: &str) -> String {
    derived_id("rtbassoc", &format!("{table}/{subnet}"))
}

fn local_blocks(vpc: &Item<Vpc>) -> impl Iterator<Item = IpNet> {
    vpc.blocks().map(IpNet::V4).chain(vpc.ipv6_block().map(IpNet::V6))
}

fn render_route(destination: &str, hop: &Hop, origin: &str, works: bool) -> Value {
    let mut route = json!(hop);
    let ipv6 = destination.contains(':');
    route[if ipv6 { "destinationIpv6CidrBlock" } else { "destinationCidrBlock" }] =
        json!(destination);
    route["origin"] = json!(origin);
    route["state"] = json!(if works { "active" } else { "blackhole" });
    route
}

impl Kind for RouteTable {
    const FILTERS: Paths = &[
        ("association.main", "associationSet.main"),
        ("association.route-table-association-id", "associationSet.routeTableAssociationId"),
        ("association.route-table-id", "associationSet.routeTableId"),
        ("association.subnet-id", "associationSet.subnetId"),
        ("owner-id", "ownerId"),
        ("route-table-id", "routeTableId"),
        ("route.destination-cidr-block", "routeSet.destinationCidrBlock"),
        ("route.gateway-id", "routeSet.gatewayId"),
        ("route.nat-gateway-id", "routeSet.natGatewayId"),
        ("route.state", "routeSet.state"),
        ("vpc-id", "vpcId"),
    ];
    const PAGE_SIZES: Option<PageSizes> = PageSizes::up_to(100);

    fn render(table: &Item<Self>, cx: &Context) -> Value {
        let (local, place) = (Hop::Internet("local".to_owned()), cx.place());
        let blocks = cx.get::<Vpc>(&table.vpc).into_iter().flat_map(local_blocks);
        let own = blocks.map(|it| render_route(&it.to_string(), &local, "CreateRouteTable", true));
        let added = table.routes.iter().map(|(destination, hop)| {
            render_route(destination, hop, "CreateRoute", hop.works(cx.world, &place, &table.vpc))
        });
        let users = table.main.then_some(None).into_iter().chain(table.subnets.iter().map(Some));
        let associations = users.map(|subnet| {
            json!({
                "associationState": {"state": "associated"},
                "main": subnet.is_none(),
                "routeTableAssociationId": association_id(&table.id, subnet.map_or("", |it| it)),
                "routeTableId": table.id,
                "subnetId": subnet,
            })
        });
        json!({
            "associationSet": associations.collect::<Value>(),
            "ownerId": cx.call.account,
            "routeSet": own.chain(added).collect::<Value>(),
            "vpcId": table.vpc,
        })
    }

    fn vpc(&self) -> Option<&str> {
        Some(&self.vpc)
    }

    fn label(&self) -> String {
        let user = self.subnets.first().unwrap_or(&self.vpc);
        if self.main { format!("main of {}", self.vpc) } else { format!("routes of {user}") }
    }
}

/// The working default route of a subnet.
fn way_out<'a>(world: &'a World, place: &Place, subnet: &str) -> Option<&'a Hop> {
    let vpc = &world.item::<Subnet>(place, subnet)?.vpc;
    let own = world.items::<RouteTable>(place).find(|table| table.subnets.contains(subnet));
    let table = own.or_else(|| world.item(place, &derived_id("rtb", vpc)))?;
    table.routes.get(ANYWHERE).filter(|hop| hop.works(world, place, vpc))
}

/// Whether an instance in a subnet, with or without a public address, can reach the internet.
pub fn reaches_internet(world: &World, place: &Place, subnet: &str, public_ip: bool) -> bool {
    match way_out(world, place, subnet) {
        Some(Hop::Internet(_)) => public_ip,
        Some(Hop::Nat(id)) => world.item::<NatGateway>(place, id).is_some_and(|gateway| {
            gateway.held_address().is_some()
                && matches!(way_out(world, place, &gateway.subnet), Some(Hop::Internet(_)))
        }),
        Some(Hop::Transit(_)) => true,
        Some(Hop::EgressOnly(_) | Hop::Peering(_)) | None => false,
    }
}

/// Ends a subnet's association, if it has one.
pub fn release(world: &mut World, place: &Place, subnet: &str) {
    let found = world.items::<RouteTable>(place).find(|table| table.subnets.contains(subnet));
    if let Some(id) = found.map(|table| table.id.clone())
        && let Some(table) = world.item_mut::<RouteTable>(place, &id)
    {
        table.subnets.remove(subnet);
    }
}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    let table = RouteTable::new(&cx.subject::<Vpc>(input)?.id, false);
    let table = cx.make(input, table)?.view(cx);
    Ok(json!({"routeTable": table, "clientToken": input.text("ClientToken")}))
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let table = cx.subject::<RouteTable>(input)?;
    ensure_free(table.main || !table.subnets.is_empty(), "routeTable", &table.id)?;
    cx.discard::<RouteTable>(&table.id);
    done()
}

fn destination(input: &Input) -> Result<IpNet> {
    let ipv4 = block::<Ipv4Net>(input, "DestinationCidrBlock")?.map(IpNet::V4);
    let ipv6 = block::<Ipv6Net>(input, "DestinationIpv6CidrBlock")?.map(IpNet::V6);
    ipv4.xor(ipv6).map(|it| it.trunc()).ok_or_else(|| missing("DestinationCidrBlock"))
}

/// Sets a route, and gives the hop that it had.
fn set_route(cx: &mut Context, input: &Input) -> Result<Option<Hop>> {
    let (table, to) = (cx.subject::<RouteTable>(input)?, destination(input)?);
    let hop = Hop::parse(cx, input, &table.vpc)?;
    if local_blocks(&cx.find(&table.vpc)?).any(|local| local.contains(&to)) {
        return Err(input.invalid(format!("The destination {to} is inside the VPC's own blocks.")));
    }
    if matches!((&hop, to), (Hop::EgressOnly(_), IpNet::V4(_))) {
        return Err(input.invalid("An egress-only internet gateway carries only IPv6."));
    }
    Ok(cx.edit::<RouteTable>(&table.id)?.routes.insert(to.to_string(), hop))
}

fn no_route(input: &Input) -> Result<ApiError> {
    let (to, table) = (destination(input)?, required(input, "RouteTableId")?);
    let message = format!("no route with destination-cidr-block {to} in route table {table}");
    Ok(error("InvalidRoute.NotFound", message))
}

pub fn create_route(cx: &mut Context, input: &Input) -> Answer {
    let message = format!("The route identified by {} already exists.", destination(input)?);
    ensure(set_route(cx, input)?.is_none(), "RouteAlreadyExists", message)?;
    done()
}

pub fn replace_route(cx: &mut Context, input: &Input) -> Answer {
    set_route(cx, input)?.ok_or(no_route(input)?)?;
    done()
}

pub fn delete_route(cx: &mut Context, input: &Input) -> Answer {
    let table = cx.edit::<RouteTable>(required(input, "RouteTableId")?)?;
    table.routes.remove(&destination(input)?.to_string()).ok_or(no_route(input)?)?;
    done()
}

/// Has a subnet use the table that the call names, and gives the association's ID.
fn join(cx: &mut Context, input: &Input, subnet: &str) -> Result<String> {
    let (table, subnet) = (cx.subject::<RouteTable>(input)?, cx.find::<Subnet>(subnet)?);
    if table.vpc != subnet.vpc {
        return Err(input.invalid("The route table and the subnet belong to different networks"));
    }
    ensure(
        !cx.all::<RouteTable>().any(|it| it.id != table.id && it.subnets.contains(&subnet.id)),
        "Resource.AlreadyAssociated",
        format!("the specified association for route table {} conflicts with another", table.id),
    )?;
    cx.edit::<RouteTable>(&table.id)?.subnets.insert(subnet.id.clone());
    Ok(association_id(&table.id, &subnet.id))
}

/// Ends the association that the call names, and gives its subnet.
fn leave(cx: &mut Context, input: &Input) -> Result<String> {
    let id = required(input, "AssociationId")?;
    let found = cx.all::<RouteTable>().find_map(|table| {
        let subnet = table.subnets.iter().find(|it| association_id(&table.id, it) == id)?;
        Some((table.id.clone(), subnet.clone()))
    });
    let message = format!("The association ID '{id}' does not exist");
    let (table, subnet) = found.ok_or_else(|| error("InvalidAssociationID.NotFound", message))?;
    cx.edit::<RouteTable>(&table)?.subnets.remove(&subnet);
    Ok(subnet)
}

pub fn associate(cx: &mut Context, input: &Input) -> Answer {
    let id = join(cx, input, required(input, "SubnetId")?)?;
    Ok(json!({"associationId": id, "associationState": {"state": "associated"}}))
}

pub fn replace_association(cx: &mut Context, input: &Input) -> Answer {
    let subnet = leave(cx, input)?;
    let id = join(cx, input, &subnet)?;
    Ok(json!({"newAssociationId": id, "associationState": {"state": "associated"}}))
}

pub fn disassociate(cx: &mut Context, input: &Input) -> Answer {
    leave(cx, input)?;
    done()
}
