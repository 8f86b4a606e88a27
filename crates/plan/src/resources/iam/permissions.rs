//! The attached and inline policies of an IAM identity.

use std::collections::{BTreeMap, BTreeSet};

use kedge_api::summary::Actor;

use super::{Document, Policy};
use crate::{Arn, Change, Field, Link, Pending, Planner, Resource, ResourceId, Step};

/// In the record of a new identity, until it has been given the policies that it starts with.
const OWED: &str = "first policies";

/// The policies that an identity has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Permissions {
    /// Managed policies.
    pub attached: BTreeSet<Arn>,
    /// Inline policies, by name.
    pub inline: BTreeMap<String, Document>,
}

/// The policies that an identity should have. Each list is the whole list: a policy that
/// someone adds by hand grants access that the manifest does not, and is taken off.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WantedPermissions {
    /// Managed policies, each with the field that names it.
    pub attached: Field<Vec<Field<Pending<Link>>>>,
    /// Inline policies, by name.
    pub inline: Field<BTreeMap<String, Document>>,
}

/// A change to an identity's policies.
#[derive(Clone, Debug, PartialEq)]
pub enum Grant {
    /// Attaches a managed policy.
    Attach(Arn),
    /// Detaches one.
    Detach(Arn),
    /// Adds or replaces an inline policy.
    Put(String, Document),
    /// Deletes one.
    Remove(String),
}

impl WantedPermissions {
    /// For an identity that is about to be made. IAM makes it bare, so policies that others are
    /// to manage afterwards are still ours to give once.
    pub fn owe<R: Resource>(&self, cx: &mut Planner<R>) {
        if !cx.terms.ignored.is_empty() {
            cx.memory.set.insert(OWED.into());
        }
    }

    /// The managed policies that it names.
    pub fn needs(&self) -> impl Iterator<Item = ResourceId> {
        self.attached.value.iter().filter_map(|link| Policy::customers(link.value.as_ref().ok()?))
    }
}

impl Grant {
    fn is_removal(&self) -> bool {
        matches!(self, Self::Detach(_) | Self::Remove(_))
    }
}

impl Permissions {
    /// The managed policies that are attached.
    pub fn uses(&self) -> impl Iterator<Item = ResourceId> {
        self.attached.iter().filter_map(|arn| Policy::customers(&Policy::link(arn)))
    }

    /// Proposes a step for each policy that differs. Grants come before removals, so that a
    /// workload is never left without a permission that both the old and the new list give.
    pub fn update<R: Resource>(
        &self,
        wanted: &WantedPermissions,
        cx: &mut Planner<R>,
        action: fn(Grant) -> R::Action,
    ) {
        let waits = cx.waits.len();
        let mut grants = self.attachments(&wanted.attached, cx);
        grants.extend(self.inline_changes(&wanted.inline));
        grants.sort_by_key(|(grant, _)| grant.is_removal());
        if cx.waits.len() == waits && grants.iter().all(|(grant, _)| grant.is_removal()) {
            cx.memory.set.remove(OWED);
        }
        for (grant, change) in grants {
            let id = cx.id;
            let what = match &grant {
                Grant::Attach(arn) => format!("attach the policy {} to {id}", arn.name()),
                Grant::Detach(arn) => format!("detach the policy {} from {id}", arn.name()),
                Grant::Put(name, _) => format!("write the inline policy {name} of {id}"),
                Grant::Remove(name) => format!("delete the inline policy {name} of {id}"),
            };
            let is_owed = cx.memory.set.contains(OWED) && !grant.is_removal();
            if is_owed || !cx.terms.ignores(&change.path) {
                cx.step(Step::new(what, action(grant), vec![change]));
            }
        }
    }

    fn attachments<R: Resource>(
        &self,
        wanted: &Field<Vec<Field<Pending<Link>>>>,
        cx: &mut Planner<R>,
    ) -> Vec<(Grant, Change)> {
        let mut grants = Vec::new();
        let (mut keep, mut is_complete) = (BTreeSet::new(), true);
        for link in &wanted.value {
            let arn = link.value.as_ref().ok().and_then(|link| link.arn.as_ref());
            let attached = arn.filter(|arn| self.attached.contains(arn)).cloned();
            match attached.map_or_else(|| cx.view.resolve::<Policy>(link), Ok) {
                Ok(arn) if keep.insert(arn.clone()) && !self.attached.contains(&arn) => {
                    grants.push((Grant::Attach(arn.clone()), Change::new(link.path, (), arn)));
                }
                Ok(_) => {}
                Err(cause) => {
                    // Without its ARN, any attached policy may be the one that is meant. One
                    // that is on its way may be the successor of one that is to go.
                    is_complete &= arn.is_some() && cause.actor() == Actor::User;
                    cx.wait(cause);
                }
            }
        }
        for arn in self.attached.difference(&keep).filter(|_| is_complete) {
            grants.push((Grant::Detach(arn.clone()), Change::new(wanted.path, arn, ())));
        }
        grants
    }

    fn inline_changes(&self, wanted: &Field<BTreeMap<String, Document>>) -> Vec<(Grant, Change)> {
        let names: BTreeSet<_> = wanted.value.keys().chain(self.inline.keys()).collect();
        let differing = names.into_iter().filter_map(|name| {
            let (from, to) = (self.inline.get(name), wanted.value.get(name));
            let grant = match to.filter(|_| from != to) {
                Some(document) => Grant::Put(name.clone(), document.clone()),
                None if to.is_none() => Grant::Remove(name.clone()),
                None => return None,
            };
            Some((grant, Change::new(format!("{}.{name}", wanted.path), from, to)))
        });
        differing.collect()
    }

    /// The changes that take every policy off, as IAM demands before a deletion.
    pub fn removals(&self) -> impl Iterator<Item = Grant> {
        let attached = self.attached.iter().cloned().map(Grant::Detach);
        attached.chain(self.inline.keys().cloned().map(Grant::Remove))
    }

    /// Makes a change to a predicted identity.
    pub fn apply(&mut self, grant: Grant) {
        match grant {
            Grant::Attach(arn) => drop(self.attached.insert(arn)),
            Grant::Detach(arn) => drop(self.attached.remove(&arn)),
            Grant::Put(name, document) => drop(self.inline.insert(name, document)),
            Grant::Remove(name) => drop(self.inline.remove(&name)),
        }
    }
}
