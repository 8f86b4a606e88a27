//! What Kedge may do to an object: what its cluster says covers all of the cluster's parts.

use kedge_api::capi::{ClusterSpec, MachineSpec, annotations};
use kedge_api::{Object, ObjectKey, Spec};
use kedge_plan::resources::machine;
use kedge_plan::{ClaimKey, Terms};

use super::family::{Family, Part};
use crate::Context;
use crate::terms::shared;

/// The nearest word on protection and retention counts: that of the object with its machine or
/// pool, then that of its deployment, its cluster and its namespace. Any of them can pause or adopt.
pub(super) fn of(family: &Family, context: &Context) -> Terms {
    let whole = [family.cluster, family.control_plane().ok(), family.source()];
    let whole = Vec::from_iter(whole.into_iter().flatten());
    let group = Vec::from_iter([family.set, family.deployment, family.group].into_iter().flatten());
    let mut own = vec![family.object];
    own.extend(
        family.machine_pool.into_iter().flat_map(|it| [Some(it), family.pool().ok()]).flatten(),
    );
    own.extend(family.machine.into_iter().flat_map(|it| [Some(it), family.host().ok()]).flatten());
    own.retain(|object| !whole.iter().chain(&group).any(|it| it.key() == object.key()));

    let namespace = |object: Option<&Object>| {
        shared(&Object::default(), object.and_then(|it| context.namespace_of(it)))
    };
    let mut levels = [
        of_equals(&own),
        of_equals(&group),
        of_equals(&whole),
        namespace(family.source()),
        namespace(Some(family.object)),
    ];
    // Replacing a machine is no deletion of what it is a part of. But nothing is drained in a
    // cluster that is being deleted, so there its guards hold for every machine.
    let is_dismissed = family.machine.is_some_and(|it| it.annotation(machine::DISMISSED).is_some());
    if is_dismissed && !whole.iter().any(|it| it.is_deleting()) {
        (levels[1].protected, levels[1].retain) = (Some(false), Some(false));
    }
    let retain = levels.iter().find_map(|level| level.retain);
    Terms {
        adopt: levels.iter().any(|level| level.adopt),
        releasing: family.cluster.is_some_and(crate::terms::is_let_go),
        paused: levels.iter().any(|level| level.paused),
        protected: match crate::hosting::would_end_kedge(family.object, context) {
            true => Some(true),
            false => levels.iter().find_map(|level| level.protected),
        },
        retain: retain.or(context.defaults.retain.then_some(true)),
        ..Terms::default()
    }
}

/// Where two objects that stand for one thing disagree, the word that destroys nothing counts.
fn of_equals(objects: &[&Object]) -> Terms {
    objects.iter().fold(Terms::default(), |so_far, object| {
        let terms = shared(object, None);
        // A deployment's `spec.paused` holds back only its rolls.
        let is_paused = object.annotation(annotations::PAUSED).is_some()
            || object.annotation(kedge_api::anywhere::annotations::PAUSED) == Some("true")
            || (object.key().is(ClusterSpec::KIND) && object.spec()["paused"] == true);
        Terms {
            adopt: so_far.adopt || terms.adopt,
            paused: so_far.paused || terms.paused || is_paused,
            protected: so_far.protected.max(terms.protected),
            retain: so_far.retain.max(terms.retain),
            ..so_far
        }
    })
}

/// The object that is being deleted, and takes this one along. A deletion cannot be taken back, so
/// none is passed on while either is protected or paused.
pub(super) fn goes_with(family: &Family, terms: &Terms, context: &Context) -> Option<ObjectKey> {
    let is_free = |terms: &Terms| !terms.paused && terms.protected != Some(true);
    // A Machine goes with its infrastructure too, so that its Node is drained first.
    let host = family.machine.and_then(|_| family.host().ok());
    let mut others = family.lineage().chain(host).filter(|_| is_free(terms));
    others
        .find(|it| it.is_deleting() && is_free(&of(&family.of_other(it), context)))
        .map(Object::key)
        .or_else(|| vanished_machine(family).filter(|_| is_free(terms)))
}

/// The Machine that a part without a computer was made for, if that went before it knew of the part.
fn vanished_machine(family: &Family) -> Option<ObjectKey> {
    let Family { object, part, machine, .. } = family;
    let is_left = matches!(part, Part::Host | Part::OwnConfig)
        && machine.is_none()
        && !object.is_deleting()
        && object.spec()["providerID"].is_null();
    let mut owners = object.metadata.owner_references.iter().filter(|_| is_left);
    let owner = owners.find(|it| it.kind == MachineSpec::KIND.kind)?;
    Some(MachineSpec::KIND.key(&object.metadata.namespace, &owner.name))
        .filter(|key| family.get(key).is_err())
}

/// What must be done before a Machine's infrastructure is deleted.
pub(super) fn after(family: &Family) -> Vec<ClaimKey> {
    let object = family.machine.filter(|_| family.part == Part::Host).map(Object::key);
    let tasks = |object: ObjectKey| {
        [machine::DRAIN, machine::HOOKS, machine::MEMBER]
            .map(|slot| ClaimKey::new(object.clone(), slot))
    };
    object.into_iter().flat_map(tasks).collect()
}
