//! Security groups.

pub mod rule;

use std::collections::BTreeSet;
use std::net::Ipv4Addr;

use ipnet::Ipv4Net;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::filter::Paths;
use super::item::{ByName, Item, Kind, Origin};
use super::route_table::ANYWHERE;
use super::{Interface, Vpc, derived_id, done, ensure, given, required, tags};
use crate::context::Context;
use crate::state::Tags;
use crate::wire::{Answer, Input, Result};
use rule::{Direction, Peer, Rule};

#[derive(Clone, Serialize, Deserialize)]
pub struct SecurityGroup {
    pub vpc: String,
    name: String,
    description: String,
    rules: BTreeSet<Rule>,
}

impl SecurityGroup {
    /// A group that lets everything out, and nothing in.
    pub fn new(vpc: &str, name: &str, description: &str) -> Self {
        Self {
            vpc: vpc.to_owned(),
            name: name.to_owned(),
            description: description.to_owned(),
            rules: [Rule::all_traffic(Direction::Egress, Peer::Ipv4(ANYWHERE.to_owned()))].into(),
        }
    }

    /// A group, to be stored as `id`, that also lets its own members in.
    pub fn open_to_itself(id: &str, vpc: &str, name: &str, description: &str) -> Self {
        let mut group = Self::new(vpc, name, description);
        group.rules.insert(Rule::all_traffic(Direction::Ingress, Peer::Group(id.to_owned())));
        group
    }

    /// Whether it admits TCP to a port from an address that has these groups.
    pub fn lets_in(&self, port: i32, address: Ipv4Addr, groups: &BTreeSet<String>) -> bool {
        self.rules.iter().filter(|rule| rule.opens(port)).any(|rule| match &rule.peer {
            Peer::Group(id) => groups.contains(id),
            Peer::Ipv4(block) => block.parse().is_ok_and(|it: Ipv4Net| it.contains(&address)),
            Peer::Ipv6(_) | Peer::PrefixList(_) => false,
        })
    }

    pub fn is_default(&self) -> bool {
        self.name == "default"
    }
}

fn assume(cx: &mut Context, asked: &str, id: &str, vpc: Option<&str>) {
    if let Some(vpc) = given::home(cx, vpc) {
        cx.assume("security group", asked);
        let name = asked.strip_prefix("sg-").map_or(asked.to_owned(), |it| format!("group-{it}"));
        let group = SecurityGroup::new(&vpc, &name, "Taken to exist");
        cx.world.put(&cx.place(), id, Origin::Assumed, Tags::new(), group);
    }
}

impl Kind for SecurityGroup {
    const FILTERS: Paths = &[
        ("description", "groupDescription"),
        ("egress.ip-permission.group-id", "ipPermissionsEgress.groups.groupId"),
        ("group-id", "groupId"),
        ("group-name", "groupName"),
        ("ip-permission.cidr", "ipPermissions.ipRanges.cidrIp"),
        ("ip-permission.group-id", "ipPermissions.groups.groupId"),
        ("owner-id", "ownerId"),
        ("vpc-id", "vpcId"),
    ];
    const BY_NAME: Option<ByName> =
        Some(ByName("GroupName", "group-name", "InvalidGroup.NotFound"));

    fn render(group: &Item<Self>, cx: &Context) -> Value {
        json!({
            "groupDescription": group.description,
            "groupName": group.name,
            "ipPermissions": rule::permissions(&group.rules, Direction::Ingress, cx),
            "ipPermissionsEgress": rule::permissions(&group.rules, Direction::Egress, cx),
            "ownerId": cx.call.account,
            "securityGroupArn": group.arn,
            "vpcId": group.vpc,
        })
    }

    fn vpc(&self) -> Option<&str> {
        Some(&self.vpc)
    }

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn label(&self) -> String {
        format!("{} in {}", self.name, self.vpc)
    }

    fn assume(cx: &mut Context, id: &str, vpc: Option<&str>) {
        assume(cx, id, id, vpc);
    }

    fn assume_named(cx: &mut Context, name: &str, vpc: Option<&str>) {
        assume(cx, name, &derived_id("sg", name), vpc);
    }
}

/// Checks the name or description of a group, or the description of a rule.
fn check_text(what: &str, text: &str) -> Result<()> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || ". _-:/()#,@[]+=&;{}!$*".contains(c);
    ensure(
        text.len() <= 255 && text.chars().all(allowed),
        "InvalidParameterValue",
        format!("Invalid {what}. Use at most 255 of: a-zA-Z0-9. _-:/()#,@[]+=&;{{}}!$*"),
    )
}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    let (name, description) = (required(input, "GroupName")?, required(input, "GroupDescription")?);
    check_text("security group name", name)?;
    check_text("security group description", description)?;
    if name.starts_with("sg-") {
        return Err(input.invalid("Group names may not be in the format sg-*."));
    }
    let vpc = cx.find::<Vpc>(input.text("VpcId").unwrap_or(given::DEFAULT_VPC))?;
    ensure(
        !cx.all_in::<SecurityGroup>(&vpc.id).any(|other| other.name.eq_ignore_ascii_case(name)),
        "InvalidGroup.Duplicate",
        format!("The security group '{name}' already exists for VPC '{}'", vpc.id),
    )?;
    let mut group = SecurityGroup::new(&vpc.id, name, description);
    if vpc.ipv6 {
        group.rules.insert(Rule::all_traffic(Direction::Egress, Peer::Ipv6("::/0".to_owned())));
    }
    let group = cx.make(input, group)?;
    Ok(
        json!({"groupId": group.id, "securityGroupArn": group.arn, "tagSet": tags::render(&group.tags)}),
    )
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let group = cx.subject::<SecurityGroup>(input)?;
    let (id, peer) = (&group.id, Peer::Group(group.id.clone()));
    let message = format!("the specified group: \"{id}\" name: \"default\" cannot be deleted");
    ensure(!group.is_default(), "CannotDelete", message)?;
    let names_it = |other: &Item<SecurityGroup>| other.rules.iter().any(|rule| rule.peer == peer);
    let held = cx.all::<SecurityGroup>().any(|other| other.id != *id && names_it(other))
        || cx.all::<Interface>().any(|it| it.groups.contains(id));
    ensure(!held, "DependencyViolation", format!("resource {id} has a dependent object"))?;
    cx.discard::<SecurityGroup>(id);
    done()
}
