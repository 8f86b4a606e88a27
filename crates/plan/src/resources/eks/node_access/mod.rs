//! Letting the roles of self-managed nodes into a cluster, which EKS does only for its own.
//!
//! There are two ways in, by the cluster's authentication mode. In both, access that is there
//! already stays its maker's, and ours outlasts the last node that signs in with it.

mod entries;
mod mappings;
mod users;

use std::collections::BTreeSet;

pub(super) use self::entries::is_granted;
pub use self::entries::{NodeEntries, NodeEntryAction};
pub use self::mappings::NodeMappings;
pub use self::users::LiveProfiles;
use crate::record::Memory;
use crate::{Arn, Cause, Pending, Planner, Resource, ResourceId, View};

/// How the record and a plan begin the name of a role that we let in.
const PREFIX: &str = "nodeRoles.";

/// The roles that nodes are launched with.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeRoles {
    /// Those that are known.
    pub roles: BTreeSet<Arn>,
    /// Why there may be more. No role then loses its access.
    pub unsure: Option<Cause>,
}

/// Whether a cluster has self-managed nodes that some object declares.
pub(super) fn is_claimed(cluster: &ResourceId, view: &View) -> bool {
    let ways = [NodeEntries::id(cluster), NodeMappings::id(cluster)];
    ways.iter().any(|id| view.declared(id).is_some())
}

fn path(role: &Arn) -> String {
    format!("{PREFIX}{role}")
}

/// The roles that a record shows us to have let in.
fn granted(memory: &Memory) -> BTreeSet<Arn> {
    memory.set.iter().filter_map(|path| Arn::parse(path.strip_prefix(PREFIX)?)).collect()
}

impl NodeRoles {
    /// Whether a role that is no longer wanted can lose its access. It warns of one that cannot.
    fn can_spare<R: Resource>(&self, role: &Arn, cx: &mut Planner<R>) -> Pending<bool> {
        self.unsure.clone().map_or(Ok(()), Err)?;
        let Some(user) = users::of(role, cx.cluster_id(), cx.view)? else { return Ok(true) };
        cx.warn(format!("{role} keeps its access for as long as there is {user}"));
        Ok(false)
    }
}

/// Forgets a role whose access is gone, once a read can no longer lag behind our granting it.
fn forget<R: Resource>(role: &Arn, cx: &mut Planner<R>) {
    if cx.has_settled_since_acting() {
        cx.disown(&path(role));
    }
}
