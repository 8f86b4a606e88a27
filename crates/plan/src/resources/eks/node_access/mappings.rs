//! Letting nodes in through `aws-auth`, in a cluster that takes no access entries.

use jiff::SignedDuration;

use super::{NodeEntries, NodeRoles, forget, granted, path};
use crate::resources::eks::AccessEntry;
use crate::resources::workload::{AuthEdit, AwsAuth, Mapping, place, presuming};
use crate::{Arn, Change, Code, Observable, Pending, Planner, Resource, ResourceId, Step, View};

const NODES: &str = "system:nodes";

/// How long a new access entry is given to take effect everywhere.
const SPREADING: SignedDuration = SignedDuration::from_mins(1);

/// The `aws-auth` ConfigMap, for the sake of nodes. It has a claim apart from that for the user's
/// own entries, so that neither waits for the other.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeMappings(pub AwsAuth);

/// The entry for nodes with this role. `aws-auth` matches no ARN that has a path.
fn mapping(role: &Arn) -> Mapping {
    Mapping {
        arn: Arn::new(&role.scope(), "iam", &format!("role/{}", role.name())).to_string(),
        username: "system:node:{{EC2PrivateDNSName}}".into(),
        groups: ["system:bootstrappers".into(), NODES.into()].into(),
    }
}

fn key(role: &Arn) -> String {
    mapping(role).arn.to_ascii_lowercase()
}

impl NodeMappings {
    /// Those of a cluster.
    pub fn id(cluster: &ResourceId) -> ResourceId {
        cluster.part::<Self>(AwsAuth::NAME)
    }

    /// Whether nodes can sign in with a role. An error if they never will, as things are.
    pub fn admits(role: &Arn, cluster: &ResourceId, view: &View) -> Pending<bool> {
        let id = Self::id(cluster);
        let found = view.observe::<Self>(&id).known()?;
        match found.and_then(|it| it.0.roles.get(&key(role))) {
            Some(entry) if !entry.groups.contains(NODES) => Err(Code::RoleNotReady
                .because(format!("the entry of {role} in {id} admits no node"))
                .fix(format!("add {NODES} to its groups, or give the nodes a role of their own"))),
            entry => Ok(entry.is_some()),
        }
    }

    /// Whether the role's entry is the user's, or another's, and so none of our business.
    fn is_anothers(&self, role: &Arn, cx: &Planner<Self>) -> bool {
        let users = cx.view.declared(&cx.cluster_id().part::<AwsAuth>(AwsAuth::NAME));
        users.and_then(|it| it.wanted::<AwsAuth>()).is_some_and(|it| it.maps(&key(role)))
            || self.0.roles.get(&key(role)).is_some_and(|found| *found != mapping(role))
    }

    /// Whether the entry of a role that is no longer wanted here can go.
    fn is_spare(role: &Arn, wanted: &NodeRoles, cx: &mut Planner<Self>) -> Pending<bool> {
        let cluster = cx.cluster_id();
        if !cx.view.declared(&NodeEntries::id(cluster)).is_some_and(|it| it.is_held()) {
            return wanted.can_spare(role, cx);
        }
        if !NodeEntries::admits(role, cluster, cx.view)? {
            return Ok(false);
        }
        let entry = cx.view.observe::<AccessEntry>(&cluster.part::<AccessEntry>(role.as_str()));
        let spread = entry.known()?.and_then(|it| it.life.created).map(|at| at + SPREADING);
        spread.into_iter().for_each(|at| cx.wake_at(at));
        Ok(spread.is_some_and(|at| at <= cx.view.now()))
    }
}

impl Observable for NodeMappings {
    const KIND: &'static str = "workload-node-mappings";
}

impl Resource for NodeMappings {
    const NOUN: &'static str = AwsAuth::NOUN;
    type Wanted = NodeRoles;
    type Action = AuthEdit;

    place!();

    fn vacated() -> Option<NodeRoles> {
        Some(NodeRoles::default())
    }

    fn create(wanted: &NodeRoles, cx: &mut Planner<Self>) -> Pending<Step<AuthEdit>> {
        presuming(&Self::default(), wanted, cx)
    }

    fn update(&self, wanted: &NodeRoles, cx: &mut Planner<Self>) -> Pending<()> {
        self.0.check(cx.id)?;
        let (mut edit, mut changes) = (AuthEdit::default(), Vec::new());
        for role in granted(&cx.memory).union(&wanted.roles) {
            let found = self.0.roles.get(&key(role));
            let after = wanted.roles.contains(role).then(|| mapping(role));
            match (found, &after) {
                _ if self.is_anothers(role, cx) => cx.disown(&path(role)),
                (Some(_), Some(_)) => {}
                (None, None) => forget(role, cx),
                (None, Some(_)) => {
                    cx.memory.set.insert(path(role));
                    changes.push(Change::new(path(role), (), &after));
                    edit.roles.insert(key(role), after);
                }
                (Some(_), None) => {
                    let is_spare = Self::is_spare(role, wanted, cx);
                    if cx.or_wait(is_spare) == Some(true) {
                        changes.push(Change::new(path(role), found, ()));
                        edit.roles.insert(key(role), None);
                    }
                }
            }
        }
        if !changes.is_empty() {
            cx.step(Step::new(format!("update the roles of nodes in {}", cx.id), edit, changes));
        }
        Ok(())
    }

    fn predict(id: &ResourceId, before: Option<Self>, edit: &AuthEdit) -> Option<Self> {
        AwsAuth::predict(id, before.map(|it| it.0), edit).map(Self)
    }
}
