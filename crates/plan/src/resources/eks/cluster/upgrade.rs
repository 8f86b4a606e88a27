//! Upgrading a control plane, hop by hop.

use kedge_api::summary::Actor;

use super::{Cluster, ClusterAction, WantedCluster, survey};
use crate::resources::eks::{Nodegroup, Status, room};
use crate::{
    Cause, Change, Code, Declared, Lock, Minor, Observable, Pending, Planner, ResourceId, Step,
    View,
};

/// The versions of Kubernetes that EKS offers in a region.
#[derive(Clone, Debug, PartialEq)]
pub struct ClusterVersions {
    /// The newest.
    pub newest: Minor,
    /// The one that a cluster gets unless it names one.
    pub default: Option<Minor>,
}

impl Observable for ClusterVersions {
    const KIND: &'static str = "eks-cluster-versions";
}

impl ClusterVersions {
    /// Those for the cluster that is being planned, if Kedge may ask.
    pub(super) fn of<'a>(cx: &Planner<'a, Cluster>) -> Pending<Option<&'a Self>> {
        cx.view.observe(&ResourceId::new::<Self>(cx.id.scope.clone(), "kubernetes")).if_permitted()
    }
}

impl Cluster {
    /// EKS moves one minor version at a time, and only once every node group has caught up.
    pub(super) fn upgrade(&self, wanted: &WantedCluster, cx: &mut Planner<Self>) -> Pending<()> {
        let Some(running) = self.version else { return Ok(()) };
        let (id, path) = (cx.id, wanted.version.path);
        let goal = wanted.version.value.filter(|_| !cx.terms.ignores(path)).unwrap_or(running);
        if goal <= running {
            survey::is_clear(running, running, wanted, cx);
            // A plan ends on what is to be said of the upgrade, so there it never counts as over.
            if cx.holds(&Lock::Upgrade)
                && !cx.view.is_prediction()
                && follower(id, running, cx.view)?.is_none()
            {
                cx.release(&Lock::Upgrade);
            }
            let message = format!("{id} runs {running}, which is newer than {goal}");
            let downgrade = Code::VersionDowngrade.because(message).at(path);
            return if goal < running { Err(downgrade) } else { Ok(()) };
        }

        if goal > running.next() || wanted.moves_as_one {
            check_offered(goal, cx).map_err(|cause| cause.at(path))?;
        }
        // Each of these is a wait of its own.
        wanted.hindrances.iter().for_each(|cause| cx.wait(cause.clone().at(path)));
        if !survey::is_clear(running, goal, wanted, cx)
            || !wanted.hindrances.is_empty()
            || self.life.activity(id).or(self.life.trouble(id)).is_some()
        {
            return Ok(());
        }
        let mut obstacles = obstacles(running, cx)?;
        if obstacles.is_empty() && wanted.moves_as_one {
            obstacles = survey::unfinished_addons(running, goal, cx);
        }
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
    match ClusterVersions::of(cx)? {
        Some(ClusterVersions { newest, .. }) if goal > *newest => Err(Code::InvalidSpec
            .because(format!("EKS does not offer {goal}; its newest version is {newest}"))
            .fix(format!("ask for {newest} or earlier"))),
        _ => Ok(()),
    }
}

/// A wait for each node group, declared or not, that is behind, busy or unhealthy.
fn obstacles(running: Minor, cx: &Planner<Cluster>) -> Pending<Vec<Cause>> {
    let ids = room::parts::<Nodegroup>(cx.id, cx.view)?;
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

/// The wait for a node group that is on its way to the version that its cluster runs. Until there
/// is none, an upgrade keeps its place, and add-ons their versions.
pub(in crate::resources::eks) fn follower(
    cluster: &ResourceId,
    running: Minor,
    view: &View,
) -> Pending<Option<Cause>> {
    for id in view.declared_parts::<Nodegroup>(cluster) {
        let group = view.observe::<Nodegroup>(id).known()?;
        if let Some((group, declared)) = group.zip(view.declared(id))
            && group.version < Some(running)
            && (follows(declared, group, running) || view.is_reading(declared))
            && !declared.terms().paused
            && !stays_as_adopted(declared, cluster, running, view)
        {
            let message = format!("{id} must reach {running} first");
            return Ok(Some(view.behind(declared, Code::NodeGroupBehind, &message)));
        }
    }
    Ok(None)
}

/// The record of an adopted group's custom image is corrected only for an upgrade.
fn stays_as_adopted(group: Declared, cluster: &ResourceId, running: Minor, view: &View) -> bool {
    let goal = || view.declared(cluster)?.wanted::<Cluster>()?.version.value;
    group.wanted::<Nodegroup>().is_some_and(|it| it.image.is_inherited) && goal() <= Some(running)
}

fn follows(declared: Declared, group: &Nodegroup, to: Minor) -> bool {
    let wanted = declared.wanted::<Nodegroup>();
    wanted.is_some_and(|wanted| group.will_reach(to, &wanted.image, declared.terms()))
}
