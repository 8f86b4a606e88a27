//! Our entries in the `aws-auth` ConfigMap, which EKS and other people write to as well.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{Nodes, place, presuming};
use crate::lookups::Listing;
use crate::resources::eks::access_entry::Caller;
use crate::resources::eks::{AccessEntry, FargateProfile, Nodegroup};
use crate::resources::iam::Role;
use crate::{
    Arn, Change, Code, Field, Observable, Pending, Planner, Resource, ResourceId, Step, View,
};

const NODES: &str = "system:nodes";
const MASTERS: &str = "system:masters";

/// The entries of one list, by ARN in lower case: that is how EKS looks them up.
pub type Mappings = BTreeMap<String, Mapping>;

/// Who an IAM role or user is in Kubernetes.
#[derive(Clone, Debug, Serialize)]
pub struct Mapping {
    /// The role or user, as it was spelled.
    #[serde(skip)]
    pub arn: String,
    /// Its name.
    pub username: String,
    /// Its groups.
    pub groups: BTreeSet<String>,
}

impl PartialEq for Mapping {
    fn eq(&self, other: &Self) -> bool {
        self.arn.eq_ignore_ascii_case(&other.arn)
            && (&self.username, &self.groups) == (&other.username, &other.groups)
    }
}

impl Mapping {
    /// The entries that count. Of several for one ARN, that is the last.
    pub fn index(entries: impl IntoIterator<Item = Self>) -> Mappings {
        entries.into_iter().map(|entry| (entry.arn.to_ascii_lowercase(), entry)).collect()
    }
}

/// The ConfigMap. One that does not exist has no entries.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AwsAuth {
    /// `mapRoles`.
    pub roles: Mappings,
    /// `mapUsers`.
    pub users: Mappings,
    /// What is wrong with it, if it cannot be parsed.
    pub damage: Option<String>,
}

/// The entries that a manifest asks for.
#[derive(Debug, Clone, PartialEq)]
pub struct WantedAwsAuth {
    roles: Field<Mappings>,
    users: Field<Mappings>,
}

/// The new entry, or none, for some ARNs in lower case. All others stay as they are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AuthEdit {
    /// In `mapRoles`.
    pub roles: BTreeMap<String, Option<Mapping>>,
    /// In `mapUsers`.
    pub users: BTreeMap<String, Option<Mapping>>,
}

impl WantedAwsAuth {
    /// These roles and users.
    pub fn new(roles: Mappings, users: Mappings) -> Self {
        Self {
            roles: Field::new("spec.iamAuthenticatorConfig.mapRoles", roles),
            users: Field::new("spec.iamAuthenticatorConfig.mapUsers", users),
        }
    }

    /// Whether it has an entry for the role with this ARN in lower case.
    pub fn maps(&self, role: &str) -> bool {
        self.roles.value.contains_key(role)
    }
}

impl AwsAuth {
    /// The ConfigMap's name.
    pub const NAME: &str = "aws-auth";

    /// A wait if it cannot be parsed, since a write would then lose entries.
    pub(crate) fn check(&self, id: &ResourceId) -> Pending<()> {
        let unreadable =
            |why| Code::Unreadable.because(format!("{id} cannot be understood: {why}"));
        self.damage.as_ref().map(unreadable).map_or(Ok(()), Err)
    }
}

impl Observable for AwsAuth {
    const KIND: &'static str = "workload-aws-auth";
}

impl Resource for AwsAuth {
    const NOUN: &'static str = "ConfigMap";
    type Wanted = WantedAwsAuth;
    type Action = AuthEdit;

    place!();

    fn vacated() -> Option<WantedAwsAuth> {
        Some(WantedAwsAuth::new(Mappings::new(), Mappings::new()))
    }

    fn create(wanted: &WantedAwsAuth, cx: &mut Planner<Self>) -> Pending<Step<AuthEdit>> {
        presuming(&Self::default(), wanted, cx)
    }

    fn update(&self, wanted: &WantedAwsAuth, cx: &mut Planner<Self>) -> Pending<()> {
        self.check(cx.id)?;
        let mut changes = Vec::new();
        let roles = difference(&wanted.roles, &self.roles, &mut changes, cx);
        let users = difference(&wanted.users, &self.users, &mut changes, cx);
        if !changes.is_empty() {
            cx.step(Step::new(format!("update {}", cx.id), AuthEdit { roles, users }, changes));
        }
        Ok(())
    }

    fn predict(_: &ResourceId, before: Option<Self>, edit: &AuthEdit) -> Option<Self> {
        let mut after = before.unwrap_or_default();
        super::overlay(&mut after.roles, &edit.roles);
        super::overlay(&mut after.users, &edit.users);
        Some(after)
    }
}

/// The changes to one list that shut out neither nodes nor Kedge.
fn difference(
    wanted: &Field<Mappings>,
    found: &Mappings,
    changes: &mut Vec<Change>,
    cx: &mut Planner<AwsAuth>,
) -> BTreeMap<String, Option<Mapping>> {
    let mut edit = BTreeMap::new();
    for (key, after, change) in cx.changed_keys(wanted, found).each() {
        let is_safe = match found.get(&key) {
            Some(before) => is_safe(before, after.as_ref(), cx),
            None => after.as_ref().map_or(Ok(()), |new| check_new(new, cx)).map(|()| true),
        };
        if cx.or_wait(is_safe.map_err(|cause| cause.at(wanted.path))) == Some(true) {
            edit.insert(key, after);
            changes.push(change);
        }
    }
    edit
}

/// An entry for the cluster's creator takes the place of the rights that it has without one.
fn check_new(new: &Mapping, cx: &Planner<AwsAuth>) -> Pending<()> {
    let (Some(arn), Some(cluster)) = (Arn::parse(&new.arn), cx.id.parent()) else { return Ok(()) };
    if new.groups.contains(MASTERS) || !is_last_access(&arn, cluster, cx.view)? {
        return Ok(());
    }
    let message = format!("an entry for {arn} would take away Kedge's own rights in {cluster}");
    Err(Code::LastAccess
        .because(message)
        .fix(format!("add {MASTERS} to its groups, or give that principal an access entry")))
}

fn is_safe(before: &Mapping, after: Option<&Mapping>, cx: &mut Planner<AwsAuth>) -> Pending<bool> {
    let (Some(arn), Some(cluster)) = (Arn::parse(&before.arn), cx.id.parent()) else {
        return Ok(true);
    };
    let keeps = |group: &str| after.is_some_and(|it| it.groups.contains(group));
    let keeps_all = after.is_some_and(|it| it.groups.is_superset(&before.groups));
    if !keeps(MASTERS) && !keeps_all && is_last_access(&arn, cluster, cx.view)? {
        let message = format!("the entry of {arn} may be Kedge's only way into {cluster}");
        return Err(Code::LastAccess.because(message).fix(
            "put it back, give that principal an access entry, or change the entry in aws-auth \
             yourself",
        ));
    }
    // A node is known by its name as much as by its group.
    let serves_nodes = keeps(NODES) && after.is_some_and(|it| it.username == before.username);
    if !before.groups.contains(NODES) || serves_nodes {
        return Ok(true);
    }
    match (nodes_of(&arn, cluster, cx.view)?, after) {
        (None, _) => Ok(true),
        (Some(nodes), None) => {
            cx.warn(format!("{arn} stays in aws-auth for as long as there is {nodes}"));
            Ok(false)
        }
        (Some(nodes), Some(_)) => Err(Code::InUse
            .because(format!("the new entry of {arn} would shut out {nodes}"))
            .fix(format!("keep its username, and {NODES} among its groups"))),
    }
}

/// Whoever made the cluster has a way in that no API shows, so it is not counted on.
fn is_last_access(arn: &Arn, cluster: &ResourceId, view: &View) -> Pending<bool> {
    if !Caller::is(arn, view)? {
        return Ok(false);
    }
    let entry = view.observe::<AccessEntry>(&cluster.part::<AccessEntry>(arn.as_str()));
    match entry.known() {
        Err(cause) if cause.code() == Code::Observing => Err(cause),
        entry => Ok(!matches!(entry, Ok(Some(_)))),
    }
}

/// Something whose nodes may sign in with this role.
fn nodes_of(arn: &Arn, cluster: &ResourceId, view: &View) -> Pending<Option<String>> {
    let groups = view.listed(&Listing::within::<Nodegroup>(cluster));
    let profiles = view.listed(&Listing::within::<FargateProfile>(cluster));
    let nodes = Nodes::of(cluster, view);
    let role = Role::link(arn).id;
    for part in groups?.iter().chain(profiles?) {
        if view.facts(part)?.is_some_and(|facts| facts.uses.contains(&role)) {
            return Ok(Some(part.to_string()));
        }
    }
    // Nothing tells which role a node has that EKS does not manage.
    let other =
        nodes?.iter().find(|node| node.node_group.is_none() && !node.name.starts_with("fargate-"));
    Ok(other.map(|_| "a node outside the managed node groups".into()))
}
