//! The rules of security groups. A permission in a call stands for one rule for each peer.

use std::collections::BTreeSet;

use ipnet::{Ipv4Net, Ipv6Net};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{SecurityGroup, check_text};
use crate::context::Context;
use crate::ec2::describe::{PageSizes, page};
use crate::ec2::filter::{Filters, Paths};
use crate::ec2::{block, derived_id, done, ensure, error, missing, required};
use crate::wire::{Answer, ApiError, Input, Result};

/// For each direction.
const MOST: usize = 60;
const ALL_PROTOCOLS: &str = "-1";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Direction {
    Ingress,
    Egress,
}

impl Direction {
    fn of(cx: &Context) -> Self {
        if cx.call.operation.ends_with("Egress") { Self::Egress } else { Self::Ingress }
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Peer {
    Ipv4(String),
    Ipv6(String),
    Group(String),
    PrefixList(String),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Rule {
    direction: Direction,
    protocol: String,
    ports: Option<(i32, i32)>,
    pub peer: Peer,
    description: Option<String>,
}

impl Rule {
    pub fn all_traffic(direction: Direction, peer: Peer) -> Self {
        Self { direction, protocol: ALL_PROTOCOLS.to_owned(), ports: None, peer, description: None }
    }

    /// Whether it lets its peer in on a TCP port.
    pub fn opens(&self, port: i32) -> bool {
        let has_port = self.ports.is_some_and(|(from, to)| (from..=to).contains(&port));
        self.direction == Direction::Ingress
            && (self.protocol == ALL_PROTOCOLS || (self.protocol == "tcp" && has_port))
    }

    /// What tells it from other rules, which its description does not.
    fn identity(&self) -> (Direction, &str, Option<(i32, i32)>, &Peer) {
        (self.direction, &self.protocol, self.ports, &self.peer)
    }

    fn id(&self, group: &str) -> String {
        derived_id("sgr", &json!([group, self.identity()]).to_string())
    }

    fn render(&self, group: &str, cx: &Context) -> Value {
        let (from, to) = self.ports.unwrap_or((-1, -1));
        let mut view = json!({
            "description": self.description,
            "fromPort": from,
            "groupId": group,
            "groupOwnerId": cx.call.account,
            "ipProtocol": self.protocol,
            "isEgress": self.direction == Direction::Egress,
            "securityGroupRuleId": self.id(group),
            "toPort": to,
        });
        match &self.peer {
            Peer::Ipv4(block) => view["cidrIpv4"] = json!(block),
            Peer::Ipv6(block) => view["cidrIpv6"] = json!(block),
            Peer::Group(id) => view["referencedGroupInfo"] = json!({"groupId": id}),
            Peer::PrefixList(id) => view["prefixListId"] = json!(id),
        }
        view
    }
}

/// The rules of one direction, gathered by protocol and ports.
pub fn permissions(rules: &BTreeSet<Rule>, direction: Direction, cx: &Context) -> Value {
    let rules: Vec<_> = rules.iter().filter(|rule| rule.direction == direction).collect();
    let alike = rules.chunk_by(|a, b| (&a.protocol, a.ports) == (&b.protocol, b.ports));
    let permission = |rules: &[&Rule]| {
        let (from, to) = rules[0].ports.unzip();
        let mut view = json!({"ipProtocol": rules[0].protocol, "fromPort": from, "toPort": to});
        for rule in rules {
            let (list, mut peer) = match &rule.peer {
                Peer::Ipv4(block) => ("ipRanges", json!({"cidrIp": block})),
                Peer::Ipv6(block) => ("ipv6Ranges", json!({"cidrIpv6": block})),
                Peer::Group(id) => ("groups", json!({"groupId": id, "userId": cx.call.account})),
                Peer::PrefixList(id) => ("prefixListIds", json!({"prefixListId": id})),
            };
            peer["description"] = json!(rule.description);
            match &mut view[list] {
                Value::Array(peers) => peers.push(peer),
                empty => *empty = json!([peer]),
            }
        }
        view
    };
    alike.map(permission).collect()
}

/// EC2 gives the common protocols their names, and drops the ports of those that have none.
fn traffic(permission: &Input) -> Result<(String, Option<(i32, i32)>)> {
    let asked = required(permission, "IpProtocol")?.to_ascii_lowercase();
    let protocol = match asked.as_str() {
        "6" | "tcp" => "tcp",
        "17" | "udp" => "udp",
        "1" | "icmp" => "icmp",
        "58" | "icmpv6" => "icmpv6",
        other if other == ALL_PROTOCOLS || other.parse::<u8>().is_ok() => return Ok((asked, None)),
        _ => return Err(permission.invalid(format!("Invalid value '{asked}' for IP protocol."))),
    };
    let port = |name| permission.text(name).and_then(|text| text.parse::<i32>().ok());
    let ports = port("FromPort").zip(port("ToPort"));
    let valid = match (protocol, ports) {
        ("tcp" | "udp", Some((from, to))) => 0 <= from && from <= to && to <= 65535,
        (_, Some((kind, code))) => (-1..=255).contains(&kind) && (-1..=255).contains(&code),
        (_, None) => protocol == "icmpv6",
    };
    ensure(valid, "InvalidParameterValue", format!("Invalid port range for {protocol}."))?;
    Ok((protocol.to_owned(), ports.or(Some((-1, -1)))))
}

fn peer(list: &str, entry: &Input) -> Result<Peer> {
    let peer = match list {
        "IpRanges" => block(entry, "CidrIp")?.map(|it: Ipv4Net| Peer::Ipv4(it.trunc().to_string())),
        "Ipv6Ranges" => {
            block(entry, "CidrIpv6")?.map(|it: Ipv6Net| Peer::Ipv6(it.trunc().to_string()))
        }
        "Groups" => entry.text("GroupId").map(|id| Peer::Group(id.to_owned())),
        _ => entry.text("PrefixListId").map(|id| Peer::PrefixList(id.to_owned())),
    };
    peer.ok_or_else(|| missing(list))
}

/// The rules that a call's permissions stand for.
fn asked(input: &Input, direction: Direction) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    for permission in input.each("IpPermissions") {
        let (protocol, ports) = traffic(&permission)?;
        for list in ["IpRanges", "Ipv6Ranges", "Groups", "PrefixListIds"] {
            for entry in permission.each(list) {
                let description = entry.text("Description").filter(|text| !text.is_empty());
                check_text("rule description", description.unwrap_or_default())?;
                let (peer, description) = (peer(list, &entry)?, description.map(str::to_owned));
                rules.push(Rule {
                    direction,
                    protocol: protocol.clone(),
                    ports,
                    peer,
                    description,
                });
            }
        }
    }
    if rules.is_empty() { Err(missing("IpPermissions")) } else { Ok(rules) }
}

fn no_such_rule() -> ApiError {
    error("InvalidPermission.NotFound", "The specified rule does not exist in this security group.")
}

pub fn authorize(cx: &mut Context, input: &Input) -> Answer {
    let (mut group, direction) = (cx.subject::<SecurityGroup>(input)?, Direction::of(cx));
    let mut added = Vec::new();
    for rule in asked(input, direction)? {
        if let Peer::Group(id) = &rule.peer {
            let near = cx.seek::<SecurityGroup>(id, Some(&group.vpc));
            let message = format!("The security group '{id}' does not exist in {}", group.vpc);
            ensure(near.is_some_and(|it| it.vpc == group.vpc), "InvalidGroup.NotFound", message)?;
        }
        ensure(
            !group.rules.iter().any(|other| other.identity() == rule.identity()),
            "InvalidPermission.Duplicate",
            format!("the specified rule {} already exists", json!(rule.identity())),
        )?;
        added.push(rule.render(&group.id, cx));
        group.rules.insert(rule);
    }
    ensure(
        group.rules.iter().filter(|rule| rule.direction == direction).count() <= MOST,
        "RulesPerSecurityGroupLimitExceeded",
        "The maximum number of rules per security group has been reached.",
    )?;
    cx.edit::<SecurityGroup>(&group.id)?.rules = group.rules.clone();
    Ok(json!({"return": true, "securityGroupRuleSet": added}))
}

/// Takes the one rule that `named` picks out of a group.
fn take(group: &mut SecurityGroup, named: impl Fn(&Rule) -> bool) -> Result<()> {
    let count = group.rules.len();
    group.rules.retain(|rule| !named(rule));
    if group.rules.len() < count { Ok(()) } else { Err(no_such_rule()) }
}

pub fn revoke(cx: &mut Context, input: &Input) -> Answer {
    let (id, direction) = (required(input, "GroupId")?, Direction::of(cx));
    let group = cx.edit::<SecurityGroup>(id)?;
    if let Some(ids) = input.get::<Vec<String>>("SecurityGroupRuleId")? {
        for old in ids {
            take(group, |rule| rule.direction == direction && rule.id(id) == old)?;
        }
    } else {
        for old in asked(input, direction)? {
            take(group, |rule| rule.identity() == old.identity())?;
        }
    }
    done()
}

pub fn update_descriptions(cx: &mut Context, input: &Input) -> Answer {
    let rules = asked(input, Direction::of(cx))?;
    let group = cx.edit::<SecurityGroup>(required(input, "GroupId")?)?;
    for new in rules {
        take(group, |rule| rule.identity() == new.identity())?;
        group.rules.insert(new);
    }
    done()
}

pub fn describe(cx: &mut Context, input: &Input) -> Answer {
    const FILTERS: Paths =
        &[("group-id", "groupId"), ("security-group-rule-id", "securityGroupRuleId")];
    let (cx, filters) = (&*cx, Filters::parse(input, FILTERS)?);
    let ids: Vec<String> = input.list("SecurityGroupRuleId")?;
    let groups = cx.all::<SecurityGroup>().filter(|group| filters.admit("group-id", &group.id));
    let mut rules: Vec<_> = groups
        .flat_map(|group| group.rules.iter().map(|it| (it.id(&group.id), it.render(&group.id, cx))))
        .filter(|(id, view)| (ids.is_empty() || ids.contains(id)) && filters.admit_view(view))
        .collect();
    rules.sort_by(|a, b| a.0.cmp(&b.0));
    page(input, "securityGroupRuleSet", PageSizes::up_to(1000), rules)
}
