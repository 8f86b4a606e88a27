//! Giving a pool's Nodes the labels and taints of its MachinePool, one Node at a time.

use std::sync::Arc;

use kedge_plan::resources::machine::WantedNode;
use kedge_plan::resources::workload::{Node, Nodes};
use kedge_plan::{Claim, Code, Inquiry, Pending, Recipe, ResourceId, View, Want};

use super::Pool;

#[derive(Debug, PartialEq)]
struct Marking(Arc<Pool>);

pub(super) fn claim(pool: &Arc<Pool>) -> Claim {
    Claim::nameless("marks", Want::derived(Marking(pool.clone())))
}

impl Marking {
    /// The first Node that lacks something. The group reports a cluster that is out of reach.
    fn next(&self, view: &View) -> Option<(ResourceId, WantedNode)> {
        let pool = &self.0;
        let (marks, group) = (&pool.machines().ok()?.marks, pool.own(view).ok()??);
        let (nodes, is_due) =
            (Nodes::of(&pool.cluster, view).ok()?, |it| marks.are_due(it, view.now()));
        group.live().filter_map(|it| it.node(nodes)).filter(|it| is_due(it)).find_map(|listed| {
            let id = pool.cluster.part::<Node>(&listed.name);
            // The list is older than the last edit.
            let node = view.observe::<Node>(&id).known().unwrap_or(Some(listed))?;
            let wanted = WantedNode { uid: node.uid.clone(), marks: Some(marks.clone()) };
            (node.uid == listed.uid && is_due(node)).then_some((id, wanted))
        })
    }
}

impl Recipe for Marking {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        Ok(self.next(cx).map_or(Want::Nothing, |(_, node)| Want::spec::<Node>(Some(node))))
    }

    fn id(&self, view: &View) -> Option<Pending<ResourceId>> {
        let none = || Code::ResourceMissing.because("no Node lacks anything");
        Some(self.next(view).map(|(id, _)| id).ok_or_else(none))
    }
}
