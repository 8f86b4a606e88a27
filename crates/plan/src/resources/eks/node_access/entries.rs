//! Letting nodes in by access entries.

use std::collections::BTreeSet;

use super::{NodeMappings, NodeRoles, forget, granted, path};
use crate::resources::Retag;
use crate::resources::eks::access_entry::{AccessEntryAction, NewAccessEntry, Subject};
use crate::resources::eks::{AccessEntry, Names, roles};
use crate::resources::workload::{place, presuming};
use crate::{
    Arn, Cause, Change, Code, Fault, Observable, Pending, Planner, Resource, ResourceId, Step,
    View, owner,
};

/// The type of entry for self-managed nodes that run Linux.
const LINUX: &str = "EC2_LINUX";

/// Tells our entries for nodes from those that the same object's spec lists.
const MARK: &str = "kedge/for-nodes";

/// The principals that have an access entry in a cluster.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeEntries(pub BTreeSet<Arn>);

/// What the driver is to do to the entry of one role.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeEntryAction {
    /// The entry.
    pub entry: ResourceId,
    /// Its creation, its deletion, or the removal of our tags.
    pub action: AccessEntryAction,
}

/// Whether an entry was made for self-managed nodes, unasked.
pub(in crate::resources::eks) fn is_granted(entry: &AccessEntry) -> bool {
    entry.life.tags.contains_key(MARK)
}

impl NodeEntries {
    /// Those of a cluster.
    pub fn id(cluster: &ResourceId) -> ResourceId {
        cluster.part::<Self>("nodes")
    }

    /// Whether nodes can sign in with a role. An error if they never will, as things are.
    pub fn admits(role: &Arn, cluster: &ResourceId, view: &View) -> Pending<bool> {
        let listed = view.observe::<Self>(&Self::id(cluster)).known()?;
        if !listed.is_some_and(|it| it.0.contains(role)) {
            return Ok(false);
        }
        let id = cluster.part::<AccessEntry>(role.as_str());
        match view.observe::<AccessEntry>(&id).if_permitted()? {
            Some(entry) if !entry.is_for_nodes() => Err(Code::RoleNotReady
                .because(format!("{id} is of the type {}, which admits no node", entry.r#type))
                .fix("delete that entry, or give the nodes a role of their own")),
            _ => Ok(true),
        }
    }

    fn grant(&self, role: &Arn, cx: &mut Planner<Self>) -> Pending<()> {
        let entry = cx.cluster_id().part::<AccessEntry>(role.as_str());
        if cx.view.declared(&entry).is_some_and(|it| !it.terms().read_only) {
            cx.disown(&path(role));
            return Ok(());
        }
        if self.0.contains(role) {
            return Self::is_ours(role, &entry, cx).map(drop);
        }
        let mut tags = cx.terms.birth_tags.clone();
        tags.extend([(owner::TAG.into(), cx.owner.into()), (MARK.into(), "true".into())]);
        let action = AccessEntryAction::Create(Box::new(NewAccessEntry {
            principal: role.clone(),
            r#type: Some(LINUX.into()),
            subject: Subject { username: None, groups: Names::new() },
            tags,
        }));
        cx.memory.set.insert(path(role));
        let (what, changes) = (format!("create {entry}"), vec![Change::new(path(role), (), LINUX)]);
        cx.step(Step::new(what, NodeEntryAction { entry, action }, changes));
        Ok(())
    }

    /// Whether the tags of an entry show it to be ours. The record follows them.
    fn is_ours(role: &Arn, id: &ResourceId, cx: &mut Planner<Self>) -> Pending<bool> {
        let Some(entry) = cx.view.observe::<AccessEntry>(id).known()? else { return Ok(false) };
        let is_ours = is_granted(entry) && entry.owner() == Some(cx.owner);
        match is_ours {
            true => cx.memory.set.insert(path(role)),
            false => cx.memory.set.remove(&path(role)),
        };
        Ok(is_ours)
    }

    fn revoke(&self, role: &Arn, wanted: &NodeRoles, cx: &mut Planner<Self>) -> Pending<()> {
        let entry = cx.cluster_id().part::<AccessEntry>(role.as_str());
        if cx.view.declared(&entry).is_some_and(|it| !it.terms().read_only) {
            cx.disown(&path(role));
        } else if !self.0.contains(role) {
            forget(role, cx);
        } else if Self::is_ours(role, &entry, cx)? && wanted.can_spare(role, cx)? {
            let (what, action) = (format!("delete {entry}"), AccessEntryAction::Delete);
            let changes = vec![Change::new(path(role), LINUX, ())];
            cx.step(Step::new(what, NodeEntryAction { entry, action }, changes));
        }
        Ok(())
    }
}

impl Observable for NodeEntries {
    const KIND: &'static str = "eks-node-entries";
}

impl Resource for NodeEntries {
    const NOUN: &'static str = "access entries";
    type Wanted = NodeRoles;
    type Action = NodeEntryAction;

    place!();

    fn vacated() -> Option<NodeRoles> {
        Some(NodeRoles::default())
    }

    fn create(wanted: &NodeRoles, cx: &mut Planner<Self>) -> Pending<Step<NodeEntryAction>> {
        presuming(&Self::default(), wanted, cx)
    }

    fn update(&self, wanted: &NodeRoles, cx: &mut Planner<Self>) -> Pending<()> {
        // Whoever we let in through aws-auth needs an entry before that ceases to count.
        let mapped = cx.view.declared(&NodeMappings::id(cx.cluster_id()));
        let mut roles = mapped.map(|it| granted(&it.entry.memory)).unwrap_or_default();
        roles.extend(wanted.roles.iter().cloned());
        for role in granted(&cx.memory).union(&roles) {
            let outcome = match roles.contains(role) {
                true => self.grant(role, cx),
                false => self.revoke(role, wanted, cx),
            };
            cx.or_wait(outcome);
        }
        wanted.unsure.clone().map_or(Ok(()), Err)
    }

    fn leave(_: Option<&NodeRoles>, cx: &mut Planner<Self>) -> Pending<()> {
        for role in granted(&cx.memory) {
            let entry = cx.cluster_id().part::<AccessEntry>(role.as_str());
            let found = cx.view.observe::<AccessEntry>(&entry).known()?;
            if let Some(found) = found.filter(|it| is_granted(it) && it.owner() == Some(cx.owner)) {
                let tags = Retag::Remove(vec![owner::TAG.into(), MARK.into()]);
                let action = AccessEntryAction::Retag(found.life.arn.clone(), tags);
                let what = format!("remove Kedge's tags from {entry}");
                let changes = vec![Change::new(path(&role), MARK, ())];
                cx.step(Step::new(what, NodeEntryAction { entry, action }, changes));
            }
        }
        Ok(())
    }

    fn diagnose(action: &NodeEntryAction, fault: &Fault, view: &View) -> Option<Cause> {
        let AccessEntryAction::Create(new) = &action.action else { return None };
        roles::diagnose([(&new.principal, &roles::Duty::PRINCIPAL)], fault, view)
    }

    fn predict(_: &ResourceId, before: Option<Self>, action: &NodeEntryAction) -> Option<Self> {
        let mut after = before.unwrap_or_default();
        match &action.action {
            AccessEntryAction::Create(new) => after.0.extend([new.principal.clone()]),
            AccessEntryAction::Retag(..) => {}
            _ => after.0.retain(|role| role.as_str() != action.entry.name),
        }
        Some(after)
    }
}
