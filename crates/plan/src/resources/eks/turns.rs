//! Whose turn it is in a cluster.
//!
//! A cluster takes one update at a time, and none while one of its parts is changing. Parts
//! change side by side, each one update at a time, and only while the cluster is `ACTIVE`.

use jiff::SignedDuration;

use super::{Addon, Cluster, Life, Nodegroup, Status};
use crate::resources::Retag;
use crate::{
    Arn, Cause, Code, Field, Lock, Minor, Pending, Phase, Planner, Resource, ResourceId, Step, Tags,
};

/// How long the parts of a cluster that has just become active have to begin. One that needs more
/// is waiting for something else.
const HEAD_START: SignedDuration = SignedDuration::from_secs(30);

impl<'a, R: Resource> Planner<'a, R> {
    /// The cluster that this is, or is a part of.
    pub(super) fn cluster_id(&self) -> &'a ResourceId {
        self.id.parent().unwrap_or(self.id)
    }

    /// The cluster, once it is up. It need not be as its object wants it: an upgrade waits for
    /// its node groups.
    pub(super) fn cluster(&self) -> Pending<&'a Cluster> {
        let (id, view) = (self.cluster_id(), self.view);
        let declared = view.declared(id);
        if let Some(declared) = declared.filter(|it| it.is_deleting() || !it.is_held()) {
            return Err(view.waiting_for(declared));
        }
        match (view.observe::<Cluster>(id).known()?, declared) {
            (Some(cluster), _) if cluster.life.phase() == Phase::Live => Ok(cluster),
            (_, Some(declared)) => Err(view.waiting_for(declared)),
            (cluster, None) => {
                let life = cluster.map(|cluster| &cluster.life);
                let missing = || Code::ResourceMissing.because(format!("{id} does not exist"));
                Err(life.and_then(|it| it.activity(id).or(it.trouble(id))).unwrap_or_else(missing))
            }
        }
    }

    /// The cluster, once it takes a change to one of its parts.
    pub(super) fn active_cluster(&self) -> Pending<&'a Cluster> {
        let cluster = self.cluster()?;
        cluster.life.activity(self.cluster_id()).map_or(Ok(cluster), Err)
    }

    /// Lets new node groups and add-ons begin before a long update of the cluster. EKS then works
    /// on all at once, but would take no part while the update runs.
    pub(super) fn give_way_to_new_parts(&mut self) -> Pending<()> {
        let (id, view) = (self.cluster_id(), self.view);
        let end = view.model.observations.changed_at(id).map(|time| time + HEAD_START);
        let Some(end) = end.filter(|end| view.now() < *end && !view.is_prediction()) else {
            return Ok(());
        };
        let mut parts = view.declared_parts::<Nodegroup>(id);
        parts.extend(view.declared_parts::<Addon>(id));
        let is_coming = |part: &&ResourceId| {
            view.declared(part)
                .is_some_and(|it| !it.is_held() && !it.is_blocked() && !it.is_deleting())
        };
        let Some(part) = parts.into_iter().find(is_coming) else { return Ok(()) };
        self.wake_at(end);
        Err(Code::Queued.because(format!("{part} is to begin first")))
    }

    /// The version that the cluster's object asks for.
    pub(super) fn cluster_goal(&self) -> Option<Minor> {
        let declared = self.view.declared(self.cluster_id())?;
        let version = &declared.wanted::<Cluster>()?.version;
        version.value.filter(|_| !declared.terms().ignores(version.path))
    }

    /// The wait of a part that needs a newer control plane.
    pub(super) fn awaiting_cluster(&self, needed: Minor) -> Cause {
        let id = self.cluster_id();
        match self.view.declared(id).filter(|_| self.cluster_goal() >= Some(needed)) {
            Some(cluster) => {
                let message = format!("waiting for {id} to reach {needed}");
                self.view.behind(cluster, Code::ClusterUpgrading, &message)
            }
            None => Code::InvalidSpec
                .because(format!("{} cannot be at {needed} before {id} is", self.id))
                .fix(format!("upgrade the cluster to {needed}, or ask for its version")),
        }
    }

    /// Gives a step the locks of this cluster or part.
    pub(super) fn in_turn(&self, step: Step<R::Action>) -> Step<R::Action> {
        let step = step.locking(Lock::Exclusive(self.id.clone()));
        match self.id.parent() {
            Some(cluster) => step.locking(Lock::Shared(cluster.clone())),
            None => step,
        }
    }

    /// Begins every update: reports what EKS is doing, and brings tags into line, which needs no
    /// turn.
    pub(super) fn tend(
        &mut self,
        life: &Life,
        tags: &Field<Tags>,
        action: fn(Arn, Retag) -> R::Action,
    ) {
        // An update of our own is already reported, and in better words.
        if !self.waits.iter().any(|cause| cause.code() == Code::Updating) {
            self.waits.extend(life.activity(self.id));
        }
        self.retag(tags, &life.tags, |retag| action(life.arn.clone(), retag));
    }

    /// Proposes an update, unless EKS would turn it down for being busy.
    pub(super) fn update_in_turn(&mut self, life: &Life, step: Step<R::Action>) {
        if life.status.is(Status::UPDATING) {
            return;
        }
        if self.id.parent().is_none() || self.or_wait(self.active_cluster()).is_some() {
            self.step(self.in_turn(step));
        }
    }

    /// The step that deletes this cluster or part.
    pub(super) fn delete_in_turn(&mut self, life: &Life, action: R::Action) -> Step<R::Action> {
        if life.status.is("DELETE_FAILED") {
            self.waits.extend(life.trouble(self.id));
        }
        self.in_turn(Step::new(format!("delete {}", self.id), action, Vec::new()))
    }
}
