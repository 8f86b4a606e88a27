//! Telling an add-on that is ill from one whose nodes are still to come.

use jiff::{SignedDuration, Timestamp};

use super::{Addon, WantedAddon};
use crate::resources::eks::{Nodegroup, Status, node_access, room};
use crate::resources::workload::Nodes;
use crate::{Cause, Code, Observed, Pending, Phase, ResourceId, View};

/// How long after a change of its nodes an add-on may take to start its pods, and EKS to notice.
const STARTING: SignedDuration = SignedDuration::from_mins(5);

/// An add-on that needs no nodes is installed by then. EKS leaves one whose pods have nowhere to
/// run `CREATING` for a quarter of an hour, and gives no reason meanwhile.
const INSTALLING: SignedDuration = SignedDuration::from_mins(2);

impl Addon {
    fn lacks_only_pods(&self) -> bool {
        let issues = &self.life.issues;
        self.life.status.is(Status::DEGRADED)
            && !issues.is_empty()
            && issues.iter().all(|issue| issue.code == "InsufficientNumberOfReplicas")
    }

    fn is_slow_to_start(&self, now: Timestamp) -> bool {
        self.life.phase() == Phase::Creating
            && self.life.created.is_some_and(|created| now >= created + INSTALLING)
    }

    /// Whether it only lacks pods, in a cluster without nodes that is ready all the same.
    pub(in crate::resources::eks) fn is_idle(
        &self,
        wanted: &WantedAddon,
        id: &ResourceId,
        view: &View,
    ) -> Pending<bool> {
        let lacks_pods = self.lacks_only_pods() || self.is_slow_to_start(view.now());
        let Some(cluster) = id.parent().filter(|_| lacks_pods && wanted.is_part_of_cluster) else {
            return Ok(false);
        };
        for group in room::parts::<Nodegroup>(cluster, view)? {
            let group = view.observe::<Nodegroup>(group).if_permitted()?;
            let group = group.filter(|it| it.life.phase() == Phase::Live);
            if group.is_some_and(|it| it.config.sizes.desired != Some(0)) {
                return Ok(false);
            }
        }
        Ok(!has_self_managed_nodes(cluster, view)?)
    }

    /// The wait of an add-on that lacks only pods, while a declared node group is coming up.
    pub(super) fn awaiting_nodes(&self, id: &ResourceId, view: &View) -> Option<Cause> {
        let cluster = id.parent().filter(|_| self.lacks_only_pods())?;
        view.declared_parts::<Nodegroup>(cluster).into_iter().find_map(|group| {
            let declared = view.declared(group).filter(|it| !it.is_deleting())?;
            let message = format!("waiting for its pods to start on {group}");
            match view.observe::<Nodegroup>(group) {
                Observed::Present(Nodegroup { life, .. }) if life.phase() == Phase::Live => {
                    let is_new = life.modified.is_none_or(|time| view.now() < time + STARTING);
                    is_new.then(|| Code::AwaitingNodes.because(message))
                }
                _ => Some(view.behind(declared, Code::AwaitingNodes, &message)),
            }
        })
    }
}

/// Whether such a node has been there for long enough to run pods. One that is yet to come may be
/// waiting for the control plane, and so is not waited for.
fn has_self_managed_nodes(cluster: &ResourceId, view: &View) -> Pending<bool> {
    if !node_access::is_claimed(cluster, view) {
        return Ok(false);
    }
    match Nodes::of(cluster, view) {
        Ok(nodes) => Ok(nodes.iter().any(|it| it.ready && it.created_at + STARTING <= view.now())),
        Err(cause) if cause.code() == Code::Observing => Err(cause),
        Err(_) => Ok(false),
    }
}
