//! The things that make up a VPC, as EC2 has them.

use std::collections::BTreeMap;
use std::ops::Deref;

use crate::resources::eks::Names;
use crate::{Observable, ResourceId, Scope, Tags};

/// What has an ID that EC2 chose, and tags.
#[derive(Clone, Debug, PartialEq)]
pub struct Part<T> {
    /// Such as `subnet-0123`.
    pub id: String,
    /// Its tags.
    pub tags: Tags,
    /// What is particular to its sort.
    pub details: T,
}

impl<T> Part<T> {
    /// The value of one of its tags.
    pub fn tag(&self, key: &str) -> Option<&str> {
        self.tags.get(key).map(String::as_str)
    }
}

impl<T> Deref for Part<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.details
    }
}

/// A VPC. As a lookup, it is named by its ID.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vpc {
    /// Whether EC2 is still making it, or giving it its IPv6 range.
    pub is_pending: bool,
    /// Its first IPv4 range.
    pub cidr: String,
    /// All of its IPv4 ranges that are ready for subnets.
    pub ranges: Names,
    /// Its IPv6 range.
    pub ipv6: Option<String>,
}

impl Observable for Part<Vpc> {
    const KIND: &'static str = "ec2-vpc";
}

/// A subnet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Subnet {
    /// Its IPv4 range; empty if it has only an IPv6 one.
    pub cidr: String,
    /// Its IPv6 range.
    pub ipv6: Option<String>,
    /// Its zone.
    pub zone: String,
    /// Whether instances get a public IPv4 address.
    pub gives_public_ip: bool,
    /// Whether they get an IPv6 address.
    pub gives_ipv6: bool,
    /// How they are named.
    pub hostname_type: Option<String>,
}

/// An internet gateway, or an egress-only one.
#[derive(Clone, Debug, PartialEq)]
pub struct Gateway {
    /// The VPC that it is attached to.
    pub vpc: Option<String>,
}

/// An Elastic IP address, whose ID is that of its allocation.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    /// Whether something has it.
    pub is_associated: bool,
}

/// A NAT gateway that has not been deleted.
#[derive(Clone, Debug, PartialEq)]
pub struct Nat {
    /// The subnet that it is in.
    pub subnet: String,
    /// The ID of its [`Address`].
    pub address: Option<String>,
    /// That address itself.
    pub ip: Option<String>,
    /// Where it is in its life.
    pub phase: crate::Phase,
}

/// A route table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RouteTable {
    /// Whether it serves the subnets that have no other.
    pub is_main: bool,
    /// The ID of the target of each destination.
    pub routes: BTreeMap<String, String>,
    /// The ID of the association with each of its subnets.
    pub subnets: BTreeMap<String, String>,
}

/// The subnets of a VPC, and their ways out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Topology {
    /// The subnets.
    pub subnets: Vec<Part<Subnet>>,
    /// The route tables.
    pub tables: Vec<Part<RouteTable>>,
    /// The NAT gateways.
    pub nats: Vec<Part<Nat>>,
}

impl Observable for Topology {
    const KIND: &'static str = "ec2-topology";
}

impl Topology {
    /// The lookup of a VPC with these of its subnets, or with all if none is given.
    pub fn id(scope: &Scope, vpc: &str, subnets: &[String]) -> ResourceId {
        ResourceId::new::<Self>(scope.clone(), &[&[vpc.to_owned()], subnets].concat().join(" "))
    }

    /// The VPC and the subnets in an [ID](Self::id).
    pub fn asked(id: &ResourceId) -> (String, Vec<String>) {
        let mut ids = id.name.split(' ').map(String::from);
        (ids.next().unwrap_or_default(), ids.collect())
    }

    /// The subnet with this IPv4 range, which no other in its VPC can have.
    pub fn subnet(&self, cidr: &str) -> Option<&Part<Subnet>> {
        self.subnets.iter().find(|subnet| subnet.cidr == cidr)
    }

    /// The route table that is associated with a subnet.
    pub fn table_of(&self, subnet: &str) -> Option<&Part<RouteTable>> {
        self.tables.iter().find(|table| table.subnets.contains_key(subnet))
    }

    /// Whether a subnet has a route to an internet gateway.
    pub fn is_public(&self, subnet: &str) -> bool {
        let table = self.table_of(subnet).or_else(|| self.tables.iter().find(|it| it.is_main));
        table.is_some_and(|it| it.routes.values().any(|target| target.starts_with("igw-")))
    }
}

/// The availability zones of a region that are in service, without local and Wavelength zones.
#[derive(Clone, Debug, PartialEq)]
pub struct Zones(pub Names);

impl Observable for Zones {
    const KIND: &'static str = "ec2-zones";
}

impl Zones {
    /// Those of this region.
    pub fn id(scope: &Scope) -> ResourceId {
        ResourceId::new::<Self>(scope.clone(), &scope.region)
    }
}

/// Stands for whatever has this ID in EC2, in what one resource uses and in another's aliases.
/// EC2's IDs are unique across accounts and regions.
pub(crate) fn used(id: impl Into<String>) -> ResourceId {
    ResourceId::of_kind("ec2-id", Scope::default(), &id.into())
}
