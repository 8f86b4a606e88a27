//! Instances that a refresh or a scale-in takes away. A lifecycle hook keeps each running until
//! its Node is empty, or the hook's time is up.

use super::action::release;
use super::{LifecycleHook, PoolGroup, PoolMember, Stage};
use crate::resources::machine::Drain;
use crate::resources::workload::Nodes;
use crate::{Code, Pending, Planner, ResourceId, View};

/// The name of the hook.
pub const DRAIN_HOOK: &str = "kedge-drain";

/// An instance that is held on its way out.
pub struct Leaver<'a> {
    /// The instance.
    pub member: &'a PoolMember,
    /// Its Node with what is left on it, if it has one.
    pub drain: Option<(ResourceId, &'a Drain)>,
}

impl PoolGroup {
    /// The instances that are held on their way out of `cluster`.
    pub fn leavers<'a>(
        &'a self,
        cluster: &ResourceId,
        view: &View<'a>,
    ) -> Pending<Vec<Leaver<'a>>> {
        let leaver = |member: &'a PoolMember| {
            let Some(node) = member.node(Nodes::of(cluster, view)?) else {
                return Ok(Leaver { member, drain: None });
            };
            let id = cluster.part::<Drain>(&node.name);
            let drain = view.observe::<Drain>(&id).known()?;
            Ok(Leaver { member, drain: drain.map(|drain| (id, drain)) })
        };
        self.members.iter().filter(|member| member.stage == Stage::Leaving).map(leaver).collect()
    }

    /// Lets those go whose Nodes are empty.
    pub(super) fn see_off(&self, cluster: &ResourceId, cx: &mut Planner<Self>) -> Pending<()> {
        let (mut leavers, hook) =
            (self.leavers(cluster, cx.view)?, LifecycleHook::on(cx.id, DRAIN_HOOK));
        if !leavers.is_empty() && cx.view.observe::<LifecycleHook>(&hook).known()?.is_none() {
            leavers.clear();
        }
        let mut free = Vec::new();
        for Leaver { member, drain } in leavers {
            match drain {
                Some((id, drain)) if !drain.is_done() || !drain.volumes.is_empty() => {
                    cx.wait(Code::Draining.because(format!("waiting for {id} to be empty")));
                }
                _ => free.push(&member.id),
            }
        }
        release(DRAIN_HOOK, free.into_iter(), |id| format!("let the instance {id} go"), cx);
        Ok(())
    }
}
