//! Subnets and security groups, and the default VPC that every region has.

use serde::{Deserialize, Serialize};

use super::Place;
use crate::context::Context;
use crate::state::Row;

const DEFAULT_VPC: &str = "vpc-00000000000000000";
const DEFAULT_SECURITY_GROUP: &str = "sg-0000000000000000d";

/// A subnet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subnet {
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// Its ID.
    pub id: String,
    /// Its availability zone.
    pub zone: String,
    /// Its VPC; the default one if left out.
    pub vpc: Option<String>,
}

impl Row for Subnet {}

/// A security group.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SecurityGroup {
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// Its ID.
    pub id: String,
    /// Its VPC; the default one if left out.
    pub vpc: Option<String>,
}

impl Row for SecurityGroup {}

/// The VPC and zone of a subnet.
pub struct Location {
    pub vpc: String,
    pub zone: String,
}

impl Context<'_> {
    /// Finds a subnet. One that is assumed is in the default VPC, in a zone of its own.
    pub fn subnet(&mut self, id: &str) -> Option<Location> {
        if let Some(Subnet { vpc, zone, .. }) = self.world.subnets.get(&self.key(id)) {
            let vpc = vpc.as_deref().unwrap_or(DEFAULT_VPC).to_owned();
            return Some(Location { vpc, zone: zone.clone() });
        }
        let assumed = self.assume("subnet", id);
        let zone = match id.strip_prefix("subnet-0000000000000000") {
            Some(letter @ ("a" | "b" | "c")) => format!("{}{letter}", self.call.region),
            _ if assumed => id.to_owned(),
            _ => return None,
        };
        Some(Location { vpc: DEFAULT_VPC.to_owned(), zone })
    }

    /// Whether `vpc` has this security group.
    pub fn has_security_group(&mut self, vpc: &str, id: &str) -> bool {
        if let Some(group) = self.world.security_groups.get(&self.key(id)) {
            return group.vpc.as_deref().unwrap_or(DEFAULT_VPC) == vpc;
        }
        self.assume("security group", id) || (id, vpc) == (DEFAULT_SECURITY_GROUP, DEFAULT_VPC)
    }
}
