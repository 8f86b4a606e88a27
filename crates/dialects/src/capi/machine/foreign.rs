//! What the MachineSets and Machines that upstream made were made from.

use std::collections::BTreeMap;

use kedge_api::capi::{MachineSpec, ObjectRef, labels};
use kedge_api::{Object, ObjectKey, Spec};
use kedge_plan::Pending;
use kedge_plan::resources::machine::{BLUEPRINT, Blueprint, Group};

use super::blueprint;
use crate::capi::family::Family;

/// Stands for the digest of a blueprint that no longer exists.
const OUTDATED: &str = "outdated";

/// The digest for each member that lacks one: that of its set's templates, unless its own objects
/// show that those were edited since.
pub(super) fn digests(members: &Group, family: &Family) -> Pending<BTreeMap<ObjectKey, String>> {
    let is_foreign = |it: &&Object| it.annotation(BLUEPRINT).is_none() && !it.is_deleting();
    let mut digests = BTreeMap::new();
    if !members.sets.iter().chain(&members.machines).any(|it| is_foreign(&it)) {
        return Ok(digests);
    }
    // A mark is for good, so none is made while a template may be yet to come.
    let goal = match blueprint::of(family.object, family) {
        Err(_) if !members.machines.iter().any(|it| is_foreign(&it)) => return Ok(digests),
        goal => goal?,
    };
    let sets = members.sets.iter().map(|it| (&it.metadata.name, blueprint::of(it, family).ok()));
    let sets = BTreeMap::from_iter(sets);
    let digest = |it: Option<&Blueprint>| it.map_or(OUTDATED.into(), |it| it.digest.clone());
    let set_of = |machine: &Object| machine.metadata.labels.get(labels::SET_NAME).cloned();

    for machine in members.machines.iter().filter(is_foreign) {
        let of_set = set_of(machine).and_then(|name| sets.get(&name));
        let made_from = of_set.map_or(Some(&goal), Option::as_ref);
        digests.insert(machine.key(), digest(made_from.filter(|it| fits(machine, it, family))));
    }
    for set in members.sets.iter().filter(is_foreign) {
        let (name, digest) = (&set.metadata.name, digest(sets[&set.metadata.name].as_ref()));
        let is_used = members.machines.iter().any(|it| set_of(it).as_ref() == Some(name));
        if is_used || digest == goal.digest {
            digests.insert(set.key(), digest);
        }
    }
    Ok(digests)
}

fn fits(machine: &Object, blueprint: &Blueprint, family: &Family) -> bool {
    let Ok(spec) = MachineSpec::of(machine) else { return false };
    let named = |it: &ObjectRef| family.get(&it.key(&machine.metadata.namespace)).ok();
    let version = |it: &MachineSpec| Some(it.version.as_ref()?.trim_start_matches('v').to_owned());
    let config = spec.bootstrap.config_ref.as_ref().and_then(named);
    version(&spec) == version(&blueprint.spec)
        && blueprint.is_borne_out(named(&spec.infrastructure_ref), config)
}
