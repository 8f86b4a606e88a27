//! Telling an add-on that is ill from one whose nodes are still to come.

use jiff::SignedDuration;

use super::Addon;
use crate::resources::eks::{Nodegroup, Status};
use crate::{Cause, Code, Observed, Phase, ResourceId, View};

/// How long after a change of its nodes an add-on may take to start its pods, and EKS to notice.
const STARTING: SignedDuration = SignedDuration::from_mins(5);

impl Addon {
    /// The wait of an add-on that lacks only pods, while a declared node group is coming up.
    pub(super) fn awaiting_nodes(&self, id: &ResourceId, view: &View) -> Option<Cause> {
        let issues = &self.life.issues;
        let lacks_only_pods = self.life.status.is(Status::DEGRADED)
            && !issues.is_empty()
            && issues.iter().all(|issue| issue.code == "InsufficientNumberOfReplicas");
        let cluster = id.parent().filter(|_| lacks_only_pods)?;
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
