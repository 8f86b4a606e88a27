//! A security group, and the rules that Kedge gives it.

use std::collections::BTreeMap;
use std::fmt;

use super::{Network, network, used};
use crate::resources::Retag;
use crate::resources::eks::Cluster;
use crate::{
    Arn, Change, Code, Field, Observable, Pending, Planner, Resource, ResourceId, Scope, Step,
    Tags, owner,
};

/// Rules, each with its description.
pub type Rules = BTreeMap<Rule, String>;

/// Traffic with one peer.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rule {
    /// The protocol, as EC2 reports it.
    pub protocol: String,
    /// The first and last port, or the ICMP type and code.
    pub ports: Option<(i32, i32)>,
    /// An address range, or the ID of a group or a prefix list.
    pub peer: String,
}

impl Rule {
    /// A rule in the one form in which it can be compared: EC2 knows four protocols by name, and
    /// ignores the ports of any other.
    pub fn new(protocol: &str, ports: (i32, i32), peer: &str) -> Self {
        let known = [("1", "icmp"), ("6", "tcp"), ("17", "udp"), ("58", "icmpv6")];
        let is_it = |(number, name): &(&str, &str)| [*number, *name].contains(&protocol);
        let name = known.into_iter().find(is_it).map(|(_, name)| name);
        let protocol = name.unwrap_or(protocol).into();
        Self { protocol, ports: name.map(|_| ports), peer: peer.into() }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ports {
            Some((from, to)) => write!(f, "{}:{from}-{to}:{}", self.protocol, self.peer),
            None => write!(f, "{}:{}", self.protocol, self.peer),
        }
    }
}

/// A security group, as EC2 has it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SecurityGroup {
    /// Such as `sg-0123`.
    pub id: String,
    /// The ID of its VPC.
    pub vpc: String,
    /// Its name, which no other group in the VPC has.
    pub name: String,
    /// What it lets in.
    pub ingress: Rules,
    /// What it lets out.
    pub egress: Rules,
    /// Its tags.
    pub tags: Tags,
}

/// A security group, as it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedGroup {
    /// The EKS cluster that it is for.
    pub cluster: ResourceId,
    /// The description that it is made with.
    pub description: String,
    /// What it lets in, beside what others add.
    pub ingress: Field<Rules>,
    /// Its tags.
    pub tags: Field<Tags>,
}

/// What the driver can do to a security group. The first value is the ID of what is changed.
#[derive(Clone, Debug, PartialEq)]
pub enum GroupAction {
    /// Makes it, with this description.
    Create(String, Tags),
    /// Lets in more.
    Authorize(String, Rules),
    /// Changes the descriptions of rules.
    Describe(String, Rules),
    /// Lets in less.
    Revoke(String, Rules),
    /// Changes tags.
    Retag(String, Retag),
    /// Deletes an interface that holds it.
    DeleteInterface(String),
    /// Deletes it.
    Delete(String),
}

impl SecurityGroup {
    /// The group of this name in a VPC.
    pub fn id(scope: &Scope, vpc: &str, name: &str) -> ResourceId {
        ResourceId::new::<Self>(scope.clone(), &format!("{vpc}/{name}"))
    }

    /// The VPC and the name in an [ID](Self::id).
    pub fn place(id: &ResourceId) -> (&str, &str) {
        id.name.split_once('/').unwrap_or_default()
    }
}

impl Observable for SecurityGroup {
    const KIND: &'static str = "ec2-security-group";
}

impl Resource for SecurityGroup {
    const NOUN: &'static str = "security group";
    const READ_TOGETHER: bool = true;
    type Wanted = WantedGroup;
    type Action = GroupAction;

    fn owner(&self) -> Option<&str> {
        self.tags.get(owner::TAG).map(String::as_str)
    }

    fn incarnation(&self) -> String {
        self.id.clone()
    }

    fn aliases(&self) -> Vec<ResourceId> {
        vec![used(&self.id)]
    }

    fn arn(&self) -> Option<&Arn> {
        None
    }

    fn uses(&self) -> Vec<ResourceId> {
        vec![used(&self.vpc)]
    }

    fn create(wanted: &WantedGroup, cx: &mut Planner<Self>) -> Pending<Step<GroupAction>> {
        let mut changes = Vec::new();
        let tags = cx.initial_tags(&wanted.tags, &mut changes);
        let action = GroupAction::Create(wanted.description.clone(), tags);
        Ok(Step::new(format!("create {}", cx.id), action, changes))
    }

    fn adopt(&self, owner: &str) -> GroupAction {
        GroupAction::Retag(self.id.clone(), Retag::owner(owner))
    }

    fn unmark(&self, cx: &mut Planner<Self>) -> Pending<()> {
        cx.untag(&self.tags, |retag| GroupAction::Retag(self.id.clone(), retag));
        Ok(())
    }

    fn update(&self, wanted: &WantedGroup, cx: &mut Planner<Self>) -> Pending<()> {
        cx.retag(&wanted.tags, &self.tags, |retag| GroupAction::Retag(self.id.clone(), retag));

        let by_key = |rules: &Rules| {
            Tags::from_iter(rules.iter().map(|(rule, text)| (rule.to_string(), text.clone())))
        };
        let field = wanted.ingress.with(by_key(&wanted.ingress.value));
        let edit = cx.changed_keys(&field, &by_key(&self.ingress));
        let (mut set, mut dropped) = (wanted.ingress.value.clone(), self.ingress.clone());
        set.retain(|rule, _| edit.set.contains_key(&rule.to_string()));
        dropped.retain(|rule, _| edit.remove.contains(&rule.to_string()));
        let (reworded, new) = set.into_iter().partition(|it| self.ingress.contains_key(&it.0));
        let (additions, rewordings) = edit.setting.into_iter().partition(|it| it.from.is_null());

        let mut propose = |verb, action: fn(_, _) -> _, rules: Rules, changes: Vec<Change>| {
            if !rules.is_empty() {
                let what = format!("{verb} {}", cx.id);
                cx.step(Step::new(what, action(self.id.clone(), rules), changes));
            }
        };
        propose("add rules to", GroupAction::Authorize, new, additions);
        propose("describe rules of", GroupAction::Describe, reworded, rewordings);
        propose("remove rules from", GroupAction::Revoke, dropped, edit.removing);
        Ok(())
    }

    fn delete(
        &self,
        wanted: Option<&WantedGroup>,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<GroupAction>> {
        let by_tag = self.tags.get(network::TAG).map(|name| Network::named(&cx.id.scope, name));
        let cluster = wanted.map(|it| it.cluster.clone()).or(by_tag.as_ref().map(Network::cluster));
        if let Some(id) = &cluster
            && let Some(cluster) = cx.view.observe::<Cluster>(id).known()?
            && cluster.uses().contains(&used(&self.id))
        {
            return Err(Code::InUse.because(format!("{} is still used by {id}", cx.id)));
        }
        let cluster = cluster.as_ref().map(|id| id.name.as_str());
        cx.clear_interfaces(&self.id, cluster, GroupAction::DeleteInterface)?;
        Ok(Step::new(format!("delete {}", cx.id), GroupAction::Delete(self.id.clone()), Vec::new()))
    }

    fn predict(id: &ResourceId, before: Option<Self>, action: &GroupAction) -> Option<Self> {
        if let GroupAction::Create(_, tags) = action {
            let (vpc, name) = Self::place(id);
            let (id, tags) = (format!("sg-(new {name})"), tags.clone());
            return Some(Self { id, vpc: vpc.into(), name: name.into(), tags, ..Self::default() });
        }
        let mut group = before?;
        match action {
            GroupAction::Create(..) | GroupAction::Delete(_) => return None,
            GroupAction::Authorize(_, rules) | GroupAction::Describe(_, rules) => {
                group.ingress.extend(rules.clone());
            }
            GroupAction::Revoke(_, rules) => group.ingress.retain(|it, _| !rules.contains_key(it)),
            GroupAction::Retag(_, retag) => retag.apply(&mut group.tags),
            GroupAction::DeleteInterface(_) => {}
        }
        Some(group)
    }
}
