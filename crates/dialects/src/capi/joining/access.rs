//! The access of the nodes' roles, which the control plane claims for all of its nodes at once.
//!
//! The claims name only instance profiles, so machines come and go without changing them. They are
//! aside: what holds them up shows on the machines that wait for them.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use kedge_api::ObjectKey;
use kedge_plan::resources::eks::node_access::{NodeEntries, NodeMappings, NodeRoles};
use kedge_plan::resources::eks::{AccessEntry, Cluster, Nodegroup};
use kedge_plan::resources::iam::{InstanceProfile, Role};
use kedge_plan::resources::workload::AwsAuth;
use kedge_plan::{
    Arn, Claim, Code, Inquiry, Pending, Recipe, Resource, ResourceId, Terms, View, Want,
};
use serde::{Deserialize, Serialize};

use super::members;
use crate::capi::tenancy::own_cluster;
use crate::capi::{Eks, Lowering};

/// The note of the roles that profiles hold.
const HOLDINGS: &str = "profiles";

/// How long an instance may go on with the role that was taken out of its profile.
const SWAPPING: SignedDuration = SignedDuration::from_hours(1);

/// A role that a profile holds, or held.
#[derive(Clone, Serialize, Deserialize)]
struct Holding {
    profile: String,
    role: String,
    /// When the last instance will have let go of it, if the profile has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    until: Option<Timestamp>,
}

/// A way into a cluster.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Entries,
    AwsAuth,
}

impl Way {
    /// The one that a cluster's authentication mode calls for.
    fn of(cluster: &Cluster) -> Self {
        match cluster.settings.authentication.as_deref() {
            None | Some("CONFIG_MAP") => Self::AwsAuth,
            Some(_) => Self::Entries,
        }
    }

    fn slot(self) -> &'static str {
        match self {
            Self::Entries => "node-entries",
            Self::AwsAuth => "node-mappings",
        }
    }

    fn id(self, cluster: &ResourceId) -> ResourceId {
        match self {
            Self::Entries => NodeEntries::id(cluster),
            Self::AwsAuth => NodeMappings::id(cluster),
        }
    }
}

#[derive(Debug, PartialEq)]
struct Granting {
    way: Way,
    cluster: ResourceId,
    profiles: BTreeSet<ResourceId>,
}

/// The claims of a control plane. Without self-managed nodes, they read nothing.
pub(in crate::capi) fn claims(cx: &Lowering, eks: &Eks) -> [Claim; 2] {
    let profiles = members::profiles(cx, &eks.id);
    let terms = Terms { is_aside: true, birth_tags: eks.tags(None).value, ..cx.terms.clone() };
    [Way::Entries, Way::AwsAuth].map(|way| {
        let recipe = Granting { way, cluster: eks.id.clone(), profiles: profiles.clone() };
        Claim::nameless(way.slot(), Want::derived(recipe)).on(terms.clone())
    })
}

impl Granting {
    /// Whether there are nodes to let in, or some that are to be moved from `aws-auth`.
    fn has_work(&self, view: &View) -> bool {
        let mappings = || view.claim_in(view.object(), Way::AwsAuth.slot());
        !self.profiles.is_empty()
            || (self.way == Way::Entries && mappings().is_some_and(|it| it.is_held()))
    }

    /// The roles of the profiles, and those that they held until a short while ago.
    fn roles(&self, cx: &mut Inquiry) -> NodeRoles {
        let mut wanted = NodeRoles::default();
        let before: Vec<Holding> = cx.recall(HOLDINGS).unwrap_or_default();
        let mut holdings = Vec::new();
        for profile in &self.profiles {
            let earlier = before.iter().filter(|it| it.profile == profile.name).cloned();
            let role = match role_of(profile, cx) {
                Ok(role) => role.map(|arn| arn.to_string()),
                Err(cause) => {
                    wanted.unsure = Some(cause);
                    holdings.extend(earlier);
                    continue;
                }
            };
            let former = earlier.filter(|it| Some(&it.role) != role.as_ref());
            holdings.extend(
                former.map(|it| Holding { until: it.until.or(Some(cx.now() + SWAPPING)), ..it }),
            );
            holdings.extend(role.map(|role| Holding {
                profile: profile.name.clone(),
                role,
                until: None,
            }));
        }
        holdings.retain(|it| it.until.is_none_or(|until| until > cx.now()));
        holdings.iter().filter_map(|it| it.until).for_each(|until| cx.wake_at(until));
        wanted.roles = holdings.iter().filter_map(|it| Arn::parse(&it.role)).collect();
        cx.note(HOLDINGS, holdings);
        wanted
    }

    /// Has the access read again when something else of ours has changed that may take it along:
    /// EKS removes that of a managed node group's role with the group.
    fn watch_others(&self, cx: &mut Inquiry) -> Pending<()> {
        self.watch::<Nodegroup>(cx)?;
        match self.way {
            Way::Entries => self.watch::<AccessEntry>(cx),
            Way::AwsAuth => self.watch::<AwsAuth>(cx),
        }
    }

    fn watch<R: Resource>(&self, cx: &mut Inquiry) -> Pending<()> {
        let mut parts = cx.declared_parts::<R>(&self.cluster);
        parts.retain(|id| cx.observe::<R>(id).known().is_ok());
        parts.into_iter().try_for_each(|id| cx.read_after(&self.way.id(&self.cluster), id))
    }
}

impl Recipe for Granting {
    fn id(&self, view: &View) -> Option<Pending<ResourceId>> {
        let held = || own_cluster(&self.cluster, view.object(), view);
        self.has_work(view).then(|| held().map(|_| self.way.id(&self.cluster)))
    }

    fn needs(&self) -> Vec<ResourceId> {
        self.profiles.iter().cloned().collect()
    }

    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        if !self.has_work(cx) || Way::of(own_cluster(&self.cluster, cx.object(), cx)?) != self.way {
            return Ok(Want::Nothing);
        }
        let (wanted, fresh) = (self.roles(cx), self.watch_others(cx));
        cx.or_wait(fresh);
        Ok(match self.way {
            Way::Entries => Want::spec::<NodeEntries>(wanted),
            Way::AwsAuth => Want::spec::<NodeMappings>(wanted),
        })
    }
}

/// The role in an instance profile, if that exists and holds one. Only IAM knows its path.
pub(super) fn role_of(profile: &ResourceId, view: &View) -> Pending<Option<Arn>> {
    let found = view.observe::<InstanceProfile>(profile).known()?;
    let Some(name) = found.and_then(|it| it.role.as_ref()) else { return Ok(None) };
    let id = Role::id(&profile.scope, name);
    let role = view.observe::<Role>(&id).if_permitted()?;
    Ok(Some(role.map_or_else(|| Role::arn_of(&id), |it| it.arn.clone())))
}

/// Waits until the cluster lets in the nodes that have this role.
pub(super) fn await_grant(
    role: &Arn,
    id: &ResourceId,
    cluster: &Cluster,
    control_plane: &ObjectKey,
    view: &View,
) -> Pending<()> {
    let way = Way::of(cluster);
    let admits = match way {
        Way::Entries => NodeEntries::admits(role, id, view),
        Way::AwsAuth => NodeMappings::admits(role, id, view),
    };
    let message = format!("waiting for {id} to admit nodes with the role {}", role.name());
    match (admits, view.claim_in(control_plane, way.slot())) {
        (Ok(true), _) => Ok(()),
        (Err(cause), _) if cause.code() == Code::ClusterUnreachable => {
            Err(Code::ClusterUnreachable
                .because(format!(
                    "the nodes' role must be put in aws-auth, but {}",
                    cause.message()
                ))
                .fix(format!(
                    "{}; or set spec.accessConfig.authenticationMode of {control_plane} to \
                 api_and_config_map",
                    Code::ClusterUnreachable.fix()
                )))
        }
        (Err(cause), _) => Err(cause),
        (Ok(false), Some(claim)) => Err(view.behind(claim, Code::DependencyNotReady, &message)),
        (Ok(false), None) => Err(Code::Observing.because(message)),
    }
}

/// Waits until every role of self-managed nodes has an access entry, so that `aws-auth` can cease
/// to count.
pub(in crate::capi) fn await_entries(view: &View) -> Pending<()> {
    let claim = view.claim_in(view.object(), Way::Entries.slot()).filter(|it| !it.is_settled());
    let message = "the roles of self-managed nodes get their access entries first";
    claim.map_or(Ok(()), |claim| Err(view.behind(claim, Code::DependencyNotReady, message)))
}
