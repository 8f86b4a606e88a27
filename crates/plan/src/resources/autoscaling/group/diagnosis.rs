//! Why an instance has no ready Node.

use super::{PoolGroup, PoolMember, WantedPoolGroup};
use crate::resources::ec2::{Console, Vm};
use crate::resources::machine::{JOIN_DEADLINE, link};
use crate::resources::workload::Node;
use crate::{Cause, Code, Pending, Planner};

/// Why it may have joined after all, as a Node that lacks its provider ID.
pub(super) fn doubt(
    member: &PoolMember,
    nodes: &[Node],
    wanted: &WantedPoolGroup,
    cx: &Planner<PoolGroup>,
) -> Pending<Option<Cause>> {
    if member.node(nodes).is_some() || nodes.iter().all(|node| node.provider_id.is_some()) {
        return Ok(None);
    }
    let Some(vm) = cx.view.observe::<Vm>(&Vm::id(&cx.id.scope, &member.id)).known()? else {
        return Ok(None);
    };
    let unmarked = |Node { name, .. }: &Node| {
        let patch = format!(r#"{{"spec":{{"providerID":"{}"}}}}"#, member.provider_id());
        Code::NodeInDoubt
            .because(format!("the Node {name} of the instance {} lacks a provider ID", member.id))
            .fix(format!("kubectl patch node {name} -p '{patch}'"))
    };
    let found = link::find(&vm.computer(), &wanted.cluster.name, nodes);
    Ok(found.map_or_else(Some, |node| node.map(unmarked)))
}

/// Names one that has missed its deadline, with the likely cause.
pub(super) fn failure(
    member: &PoolMember,
    nodes: &[Node],
    wanted: &WantedPoolGroup,
    cx: &Planner<PoolGroup>,
) -> Pending<String> {
    let (id, minutes) = (&member.id, JOIN_DEADLINE.as_mins());
    if let Some(Node { name, .. }) = member.node(nodes) {
        return Ok(format!(
            "the Node {name} of the instance {id} was not ready in {minutes} minutes"
        ));
    }
    let clue = Console::clue(&cx.id.scope, id, &wanted.secrets, cx.view)?;
    let clue = clue.map(|clue| format!(": {clue}")).unwrap_or_default();
    Ok(format!("the instance {id} did not join in {minutes} minutes{clue}"))
}
