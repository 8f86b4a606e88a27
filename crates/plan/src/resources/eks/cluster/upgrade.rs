//! Upgrading a control plane, hop by hop.

use std::collections::BTreeSet;

use kedge_api::summary::Actor;

use super::{Cluster, ClusterAction, WantedCluster};
use crate::lookups::Listing;
use crate::resources::eks::{Nodegroup, Status};
use crate::{
    Cause, Change, Code, Declared, Lock, Minor, Observable, Pending, Planner, ResourceId, Step,
};

/// The newest version of Kubernetes that EKS offers in a region.
#[derive(Clone, Debug, PartialEq)]
pub struct NewestVersion(pub Minor);

impl Observable for NewestVersion {
    const KIND: &'static str = "eks-newest-version";
}

impl Cluster {
    /// EKS moves one minor version at a time, and only once every node group has caught up.
    pub(super) fn upgrade(&self, wanted: &WantedCluster, cx: &mut Planner<Self>) -> Pending<()> {
        let Some(running) = self.version else { return Ok(()) };
        let (id, path) = (cx.id, wanted.version.path);
        let goal = wanted.version.value.filter(|_| !cx.terms.ignores(path)).unwrap_or(running);
        if goal <= running {
            if cx.holds(&Lock::Upgrade) && !are_nodes_following(running, cx)? {
                cx.release(&Lock::Upgrade);
            }
            let message = format!("{id} runs {running}, which is newer than {goal}");
            let downgrade = Code::VersionDowngrade.because(message).at(path);
            return if goal < running { Err(downgrade) } else { Ok(()) };
        }

        // Either of these is a wait of its own.
        if self.life.activity(id).or(self.life.trouble(id)).is_some() {
            return Ok(());
        }
        if goal > running.next() {
            check_offered(goal, cx).map_err(|cause| cause.at(path))?;
        }
        let obstacles = obstacles(running, cx)?;
        if obstacles.is_empty() {
            let to = running.next();
            let action = ClusterAction::Upgrade { to, force: wanted.force };
            let changes = vec![Change::new(path, running, to)];
            let step = Step::new(format!("upgrade {id} to {to}"), action, changes);
            cx.update_in_turn(&self.life, step.locking(Lock::Upgrade));
        }
        obstacles.into_iter().for_each(|cause| cx.wait(cause.at(path)));
        Ok(())
    }
}

/// No hop can be taken back, so none is taken towards a version that may be a typing error.
fn check_offered(goal: Minor, cx: &Planner<Cluster>) -> Pending<()> {
    let id = ResourceId::new::<NewestVersion>(cx.id.scope.clone(), "kubernetes");
    match cx.view.observe::<NewestVersion>(&id).if_permitted()? {
        Some(NewestVersion(newest)) if goal > *newest => Err(Code::InvalidSpec
            .because(format!("EKS does not offer {goal}; its newest version is {newest}"))
            .fix(format!("ask for {newest} or earlier"))),
        _ => Ok(()),
    }
}

/// A wait for each node group, declared or not, that is behind, busy or unhealthy.
fn obstacles(running: Minor, cx: &Planner<Cluster>) -> Pending<Vec<Cause>> {
    // A node group that was only just made may be missing from the list.
    let mut ids = BTreeSet::from_iter(cx.view.declared_parts::<Nodegroup>(cx.id));
    ids.extend(cx.view.listed(&Listing::within::<Nodegroup>(cx.id))?);
    let obstacle = |id| match cx.view.observe::<Nodegroup>(id).known() {
        Ok(group) => obstacle(id, group?, running, cx),
        Err(unknown) => Some(unknown),
    };
    Ok(ids.into_iter().filter_map(obstacle).collect())
}

fn obstacle(
    id: &ResourceId,
    group: &Nodegroup,
    running: Minor,
    cx: &Planner<Cluster>,
) -> Option<Cause> {
    let activity = group.life.activity(id);
    let Some(version) = group.version.filter(|version| *version < running) else {
        let is_degraded = group.life.status.is(Status::DEGRADED);
        return activity.or(group.life.trouble(id).filter(|_| is_degraded));
    };
    let message = format!("{id} must go from {version} to {running} first");
    let declared = cx.view.declared(id);
    let fix = match declared {
        Some(it) if it.is_deleting() || follows(it, group, running) => {
            return Some(cx.view.behind(it, Code::NodeGroupBehind, &message));
        }
        _ if activity.is_some() => return Some(Code::NodeGroupBehind.because(message)),
        _ if group.has_custom_image() => {
            format!("give it a launch template version whose image runs {running}")
        }
        Some(declared) => format!("set the version of {} to {running} or later", declared.object()),
        None => "upgrade it, or declare and adopt it".into(),
    };
    Some(Code::NodeGroupBehind.because(message).on(Actor::User).fix(fix))
}

/// An upgrade keeps its place until the last node group has followed.
fn are_nodes_following(running: Minor, cx: &Planner<Cluster>) -> Pending<bool> {
    for id in cx.view.declared_parts::<Nodegroup>(cx.id) {
        let group = cx.view.observe::<Nodegroup>(id).known()?;
        if let Some((group, declared)) = group.zip(cx.view.declared(id))
            && group.version < Some(running)
            && follows(declared, group, running)
            && !declared.terms().paused
        {
            return Ok(true);
        }
    }
    Ok(false)
}

fn follows(declared: Declared, group: &Nodegroup, to: Minor) -> bool {
    let wanted = declared.wanted::<Nodegroup>();
    wanted.is_some_and(|wanted| group.will_reach(to, &wanted.image, declared.terms()))
}
