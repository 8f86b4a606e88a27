//! A deployment's MachineSets, which show what its planner has chosen.

use kedge_api::capi::{MachineDeploymentSpec, labels};
use kedge_api::{Object, ObjectKey, Spec};

use super::{Member, Staffing, create, delete, update};
use crate::resources::machine::{BLUEPRINT, Blueprint, Group, Write};
use crate::{Change, Step};

/// The fields of a template that a plan shows as the reason for a new set.
const REASONS: [&str; 5] = [
    "version",
    "failureDomain",
    "infrastructureRef/name",
    "bootstrap/configRef/name",
    "bootstrap/dataSecretName",
];

impl Staffing<'_, '_> {
    /// The MachineSet of a deployment that new machines go into, whether or not it exists.
    pub(super) fn set_for(&self, blueprint: &Blueprint) -> Option<Object> {
        let fits =
            |it: &&Object| !it.is_deleting() && it.annotation(BLUEPRINT) == Some(&blueprint.digest);
        let found = || self.group.sets.iter().find(fits).cloned();
        (self.shop.group.is(MachineDeploymentSpec::KIND))
            .then(|| found().unwrap_or_else(|| self.shop.set(blueprint, &self.group.sets)))
    }

    /// Has each set show the machines that it keeps, and deletes the old ones that are empty.
    /// `made` more are about to be made in the target.
    pub(super) fn mirror(&mut self, target: Option<Object>, made: usize) {
        let others =
            self.group.sets.iter().filter(|it| !it.is_deleting() && Some(*it) != target.as_ref());
        let newest = others.clone().max_by_key(|it| Group::revision(it));
        if let Some(set) = &target {
            let revision = Group::revision(set).max(newest.map_or(0, Group::revision) + 1);
            let mirrored = self.shop.mirrored(set, count(&self.staying, set) + made, revision);
            let step = if self.group.sets.contains(set) {
                resize(set, &mirrored)
            } else {
                Some(succeed(newest, mirrored, self.shop.group.clone()))
            };
            step.into_iter().for_each(|step| self.cx.step(step));
        }
        // The empty sets that another tool kept for rollbacks go with the first roll.
        let is_as_adopted = target.as_ref().is_some_and(|it| {
            it.metadata.labels.get(labels::TEMPLATE_HASH).map(String::as_str)
                != it.annotation(BLUEPRINT)
                && self.group.sets.contains(it)
        });
        for set in others.filter(|it| !is_as_adopted || it.annotation(BLUEPRINT).is_some()) {
            let step = match count(&self.staying, set) {
                0 if target.is_some() && count(&self.leaving, set) == 0 => Some(delete(set)),
                staying => resize(set, &self.shop.mirrored(set, staying, Group::revision(set))),
            };
            step.into_iter().for_each(|step| self.cx.step(step));
        }
    }
}

fn count(members: &[Member], set: &Object) -> usize {
    let is_in =
        |it: &&Member| it.object.metadata.labels.get(labels::SET_NAME) == Some(&set.metadata.name);
    members.iter().filter(is_in).count()
}

/// Its fields only repeat what a plan shows of its machines.
fn resize(before: &Object, after: &Object) -> Option<Step<Vec<Write>>> {
    let (mut step, replicas) = (update(before, after)?, &after.spec()["replicas"]);
    if before.spec()["replicas"] != *replicas {
        step.what = format!("scale {} to {replicas}", after.key());
    }
    Some(Step { changes: Vec::new(), ..step })
}

/// Creates a set, and says how it differs from the last.
fn succeed(last: Option<&Object>, set: Object, deployment: ObjectKey) -> Step<Vec<Write>> {
    let Some(last) = last else { return create(vec![set], deployment, "") };
    let change = |path: &str| {
        let [from, to] =
            [last, &set].map(|it| it.spec().pointer(&format!("/template/spec/{path}")));
        (from != to).then(|| {
            Change::new(format!("spec.template.spec.{}", path.replace('/', ".")), from, to)
        })
    };
    let changes = Vec::from_iter(REASONS.into_iter().filter_map(change));
    let remark =
        if changes.is_empty() { ", since a template that it names was edited" } else { "" };
    Step { changes, ..create(vec![set], deployment, remark) }
}
