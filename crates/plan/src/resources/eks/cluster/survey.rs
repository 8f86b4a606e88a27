//! Looking at the whole of an upgrade before each hop, since no hop can be taken back.

use kedge_api::summary::Actor;

use super::{Cluster, WantedCluster};
use crate::resources::eks::addon::AddonVersions;
use crate::resources::eks::nodegroup::Ceiling;
use crate::resources::eks::{Addon, Nodegroup, room};
use crate::{Cause, Code, Declared, Lock, Minor, Pending, Phase, Planner, Resource, ResourceId};

/// A part that will not come along to the goal.
struct Straggler {
    message: String,
    fix: String,
    /// The field that holds it back, and the object if that is not the cluster's.
    place: Option<(&'static str, Option<String>)>,
    /// Whether the upgrade would stop halfway for it, or leave it unsupported.
    strands: bool,
}

/// One look at the way from one version to another, which may be the same.
struct Survey<'p, 'a> {
    running: Minor,
    goal: Minor,
    /// Whether to go on only when all that is declared is known.
    is_strict: bool,
    cx: &'p Planner<'a, Cluster>,
}

/// Names all that cannot follow to the goal. Says whether the next hop may be considered.
pub(super) fn is_clear(
    running: Minor,
    goal: Minor,
    wanted: &WantedCluster,
    cx: &mut Planner<Cluster>,
) -> bool {
    let is_strict = wanted.moves_as_one && goal > running;
    let survey = Survey { running, goal, is_strict, cx };
    let mut findings = survey.each(Survey::node_group);
    if survey.is_under_way() {
        findings.extend(survey.each(Survey::addon));
    }

    let mut is_clear = true;
    for finding in findings {
        let cause = match finding {
            Ok(straggler) if is_strict && straggler.strands => straggler.wait(wanted.version.path),
            Ok(straggler) => {
                cx.warn(format!("{}; {}", straggler.described(), straggler.fix));
                continue;
            }
            Err(cause) if is_strict || cause.code() == Code::Observing => cause,
            Err(_) => continue,
        };
        cx.wait(cause);
        is_clear = false;
    }
    is_clear
}

impl Straggler {
    fn described(&self) -> String {
        match &self.place {
            Some((path, Some(object))) => format!("{} ({path}, for {object})", self.message),
            Some((path, None)) => format!("{} ({path})", self.message),
            None => self.message.clone(),
        }
    }

    fn wait(self, version: &'static str) -> Cause {
        let (message, path) = match self.place {
            Some((path, None)) => (self.message, path),
            _ => (self.described(), version),
        };
        Code::UpgradeBlocked.because(message).fix(self.fix).at(path)
    }
}

impl<'a> Survey<'_, 'a> {
    /// At rest, nothing is read that is not read anyway.
    fn is_under_way(&self) -> bool {
        self.goal > self.running || self.cx.holds(&Lock::Upgrade)
    }

    fn each<R: Resource>(
        &self,
        examine: fn(&Self, &ResourceId, &'a R) -> Pending<Option<Straggler>>,
    ) -> Vec<Pending<Straggler>> {
        let (cluster, view) = (self.cx.id, self.cx.view);
        let ids = match self.is_under_way() {
            true => room::parts::<R>(cluster, view).map(Vec::from_iter),
            false => Ok(view.declared_parts::<R>(cluster)),
        };
        let finding = |id| match view.observe::<R>(id).if_permitted()? {
            Some(part) if part.phase() != Phase::Deleting => examine(self, id, part),
            _ => Ok(None),
        };
        match ids {
            Ok(ids) => ids.into_iter().filter_map(|id| finding(id).transpose()).collect(),
            Err(cause) => vec![Err(cause)],
        }
    }

    /// What a claim wants, once it has read all that this follows from.
    fn wanted<R: Resource>(&self, declared: Declared<'a>) -> Pending<Option<&'a R::Wanted>> {
        let (wanted, view) = (declared.wanted::<R>(), self.cx.view);
        if view.is_reading(declared) || (self.is_strict && wanted.is_none()) {
            return Err(view.waiting_for(declared));
        }
        Ok(wanted)
    }

    fn node_group(&self, id: &ResourceId, group: &'a Nodegroup) -> Pending<Option<Straggler>> {
        let Self { running, goal, cx, .. } = *self;
        let Some(version) = group.version.filter(|version| *version < goal) else {
            return Ok(None);
        };
        let (ceiling, place) = match cx.view.declared(id).filter(|it| !it.terms().read_only) {
            Some(declared) if declared.is_deleting() => return Ok(None),
            Some(declared) => {
                let wanted = self.wanted::<Nodegroup>(declared)?;
                let ceiling =
                    wanted.and_then(|it| group.ceiling(running, goal, &it.image, declared.terms()));
                let Some(ceiling) = ceiling else { return Ok(None) };
                let place = (ceiling.path, Some(declared.object().to_string()));
                (ceiling, Some(place))
            }
            None => {
                let why = format!("runs {version}, and no object manages it");
                let fix = "upgrade it, or declare and adopt it".into();
                (Ceiling { version, why, fix, path: "", is_chosen: true }, None)
            }
        };
        let strands = !ceiling.is_chosen || ceiling.version.next() < goal;
        let outcome = if strands { "cannot follow to" } else { "stays one version behind" };
        let message = format!("{id} {}, so it {outcome} {goal}", ceiling.why);
        let Ceiling { version, mut fix, is_chosen, .. } = ceiling;
        if !is_chosen && version.next() == goal && goal > running {
            fix = format!("{fix}, or pin it to {version}");
        }
        Ok(Some(Straggler { message, fix, place, strands }))
    }

    fn addon(&self, id: &ResourceId, addon: &'a Addon) -> Pending<Option<Straggler>> {
        let Self { goal, cx, .. } = *self;
        let offered = cx.view.observe::<AddonVersions>(&AddonVersions::id(id));
        let declared = cx.view.declared(id).filter(|it| !it.terms().read_only);
        let pin = match declared {
            Some(declared) if declared.is_deleting() => return Ok(None),
            Some(declared) => self.wanted::<Addon>(declared)?.map(|it| &it.version),
            None => None,
        };
        let pinned = pin.and_then(|it| it.value.as_ref());
        let Some((version, offered)) =
            pinned.or(addon.version.as_ref()).zip(offered.if_permitted()?)
        else {
            return Ok(None);
        };
        if offered.fits(version, goal) || offered.versions.is_empty() {
            return Ok(None);
        }
        let other = declared.map(|it| it.object()).filter(|it| *it != cx.view.object());
        Ok(Some(Straggler {
            message: format!("{id} is at {version}, which is not offered for {goal}"),
            fix: offered.advice(goal).unwrap_or_else(|| "remove it: no version is".into()),
            place: pin.map(|pin| (pin.path, other.map(ToString::to_string))),
            strands: pinned.is_some(),
        }))
    }
}

/// A wait for each declared add-on that has yet to finish the last hop.
///
/// Before the first hop, one that only the user can mend holds nothing up: it may be this very
/// upgrade that it needs. Nor does one that never came up, or that lacks only nodes which are not
/// to come, or not before the upgrade is over.
pub(super) fn unfinished_addons(running: Minor, goal: Minor, cx: &Planner<Cluster>) -> Vec<Cause> {
    let view = cx.view;
    let unfinished = |id: &ResourceId| -> Pending<()> {
        let Some(declared) = view.declared(id).filter(|it| !it.is_settled()) else { return Ok(()) };
        let (addon, wanted) = (view.observe::<Addon>(id).known()?, declared.wanted::<Addon>());
        let addon = addon.filter(|it| matches!(it.phase(), Phase::Live | Phase::Creating));
        let Some((addon, wanted)) = addon.zip(wanted) else { return Ok(()) };
        if addon.version_for(running, goal, wanted, id, view)? != addon.version {
            let message = format!("{id} must be updated for {running} first");
            return Err(view.behind(declared, Code::DependencyNotReady, &message));
        }
        let trouble = if addon.is_idle(wanted, id, view)? { None } else { addon.trouble(id, view) };
        let trouble = trouble.filter(|cause| cause.code() != Code::DependencyCycle);
        addon.life.activity(id).or(trouble).map_or(Ok(()), Err)
    };
    let waits =
        view.declared_parts::<Addon>(cx.id).into_iter().filter_map(|it| unfinished(it).err());
    waits.filter(|cause| cx.holds(&Lock::Upgrade) || cause.actor() != Actor::User).collect()
}
