//! Taking over the MachineSets and Machines that another tool made.

use kedge_api::Object;
use kedge_api::capi::labels;

use super::{MOST_STEPS, update};
use crate::resources::machine::group::{is_leaving, objects::Workshop};
use crate::resources::machine::{BLUEPRINT, Group};
use crate::{Code, Pending, Planner, Step, Verb};

/// Marks each with what it was made from. Says whether there are any: until they are marked they
/// all seem outdated, so nothing else may be done.
pub(super) fn adopt(group: &Group, shop: &Workshop, cx: &mut Planner<Group>) -> Pending<bool> {
    let marked = |object: &Object| {
        let digest = shop.wanted.foreign.get(&object.key())?;
        let mut marked = object.annotation(BLUEPRINT).is_none().then(|| object.clone())?;
        shop.mark(&mut marked, digest);
        Some(marked)
    };
    let size = |set: &Object| {
        let name = Some(&set.metadata.name);
        let own =
            group.machines.iter().filter(|it| it.metadata.labels.get(labels::SET_NAME) == name);
        own.filter(|it| !is_leaving(it)).count()
    };
    let sets = group.sets.iter().filter_map(|set| {
        let after = shop.mirrored(&marked(set)?, size(set), Group::revision(set));
        Some((set, after))
    });
    let machines = group.machines.iter().filter_map(|it| Some((it, shop.kept_up(&marked(it)?))));
    let edits = Vec::from_iter(machines.chain(sets).take(MOST_STEPS));
    if let Some((first, _)) = edits.first().filter(|_| !cx.terms.adopt) {
        return Err(Code::NotOurs.because(format!("{} was not made by Kedge", first.key())));
    }
    for (before, after) in &edits {
        let what = format!("adopt {}", before.key());
        let step = update(before, after).map(|it| Step { verb: Verb::Adopt, what, ..it });
        step.into_iter().for_each(|step| cx.step(step));
    }
    Ok(!edits.is_empty())
}
