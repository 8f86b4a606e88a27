//! An EKS access entry. Its name is the ARN of its principal.

mod lockout;
mod policies;

pub use self::lockout::Caller;
pub use self::policies::{Policies, Reach};
use super::life::from_life;
use super::node_access::is_granted;
use super::roles::{self, Duty};
use super::{Cluster, Life, Names};
use crate::resources::Retag;
use crate::resources::iam::{Role, User};
use crate::{
    Arn, Cause, Change, Code, Fault, Field, Link, Observable, Observed, Pending, Planner, Resource,
    ResourceId, Step, Tags, View,
};

/// An access entry, as EKS has it.
#[derive(Clone, Debug, PartialEq)]
pub struct AccessEntry {
    /// Its ARN and tags. It is `ACTIVE` from the start.
    pub life: Life,
    /// The role or user that it lets in.
    pub principal: Arn,
    /// [`STANDARD`](Self::STANDARD), or a type for nodes.
    pub r#type: String,
    /// Who the principal is in the cluster.
    pub subject: Subject,
    /// Its access policies.
    pub policies: Policies,
}

/// Who a principal is in a cluster's RBAC.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    /// Its name; in a request, none for the one that EKS derives.
    pub username: Option<String>,
    /// Its groups.
    pub groups: Names,
}

/// An access entry, as it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedAccessEntry {
    /// The role or user, which is also the name in the entry's ID.
    pub principal: Field<Arn>,
    /// Its type.
    pub r#type: Field<Option<String>>,
    /// The principal's name in the cluster.
    pub username: Field<Option<String>>,
    /// Its groups there.
    pub groups: Field<Option<Names>>,
    /// Its access policies. Others that it has are left alone.
    pub policies: Field<Policies>,
    /// Its tags.
    pub tags: Field<Tags>,
}

/// What the driver can do to an access entry.
#[derive(Clone, Debug, PartialEq)]
pub enum AccessEntryAction {
    /// Makes it, without policies.
    Create(Box<NewAccessEntry>),
    /// Replaces the name and the groups together: EKS resets whichever a call leaves out.
    Identify(Subject),
    /// Gives it this policy, or changes where that holds.
    Associate(String, Reach),
    /// Takes this policy away.
    Disassociate(String),
    /// Changes tags.
    Retag(Arn, Retag),
    /// Deletes it, and its policies with it.
    Delete,
}

/// What an access entry is made with.
#[derive(Clone, Debug, PartialEq)]
pub struct NewAccessEntry {
    /// The role or user.
    pub principal: Arn,
    /// Its type.
    pub r#type: Option<String>,
    /// Who the principal is in the cluster.
    pub subject: Subject,
    /// Its tags.
    pub tags: Tags,
}

/// The principal, if it is a role.
fn as_role(principal: &Arn) -> Option<&Arn> {
    principal.resource().starts_with("role/").then_some(principal)
}

/// The principal, if it is a user.
fn as_user(principal: &Arn) -> Option<ResourceId> {
    let is_user = principal.resource().starts_with("user/");
    is_user.then(|| User::id(&principal.scope(), principal.name()))
}

/// The principal, unless it is a whole account.
fn in_iam(principal: &Arn) -> Option<ResourceId> {
    as_role(principal).map(roles::used).or_else(|| as_user(principal))
}

/// Why EKS does not know a user.
fn diagnose_user(principal: &Arn, fault: &Fault, view: &View) -> Option<Cause> {
    let user = as_user(principal)?;
    match fault.message.contains(roles::UNKNOWN_PRINCIPAL).then(|| view.observe::<User>(&user))? {
        Observed::Present(found) if found.arn != *principal => {
            let cause = Code::ResourceMissing.because(format!("{user} has the ARN {}", found.arn));
            Some(cause.fix("give that ARN as the principal"))
        }
        Observed::Present(_) => {
            Some(Code::IamPropagating.because(format!("waiting for EKS to see {user}")))
        }
        Observed::Absent => Some(Code::ResourceMissing.because(format!("{user} does not exist"))),
        Observed::Unknown(cause) => (cause.code() == Code::Observing).then_some(cause),
    }
}

impl AccessEntry {
    /// The type for anything but nodes.
    pub const STANDARD: &str = "STANDARD";

    /// Whether it is for nodes, whose name and groups are EKS's to choose.
    pub fn is_for_nodes(&self) -> bool {
        self.r#type != Self::STANDARD
    }

    fn identify(&self, wanted: &WantedAccessEntry, cx: &mut Planner<Self>) -> Pending<()> {
        let Subject { username, groups } = &self.subject;
        if self.is_for_nodes() {
            let given = wanted.groups.value.clone().filter(|groups| !groups.is_empty());
            cx.immutable(&wanted.username, username.as_ref());
            cx.immutable(&wanted.groups.with(given), Some(groups));
            return Ok(());
        }
        let mut changes = Vec::new();
        let to_name = cx.changed_or_dropped(&wanted.username, username.as_ref(), &mut changes);
        let to_groups = cx.changed_or_reset(&wanted.groups, groups, Names::new(), &mut changes);
        if changes.is_empty() {
            return Ok(());
        }
        // The policies may be on their way out as well, so only those that are wanted count.
        if to_groups.as_ref().is_some_and(Names::is_empty)
            && !self.policies.keys().any(|policy| wanted.policies.value.contains_key(policy))
        {
            self.unless_ours(wanted, cx).map_err(|it| it.at(wanted.groups.path))?;
        }
        let action = AccessEntryAction::Identify(Subject {
            username: to_name.unwrap_or_else(|| username.clone()),
            groups: to_groups.unwrap_or_else(|| groups.clone()),
        });
        cx.step(Step::new(format!("update {}", cx.id), action, changes));
        Ok(())
    }
}

impl Observable for AccessEntry {
    const KIND: &'static str = "eks-access-entry";
}

impl Resource for AccessEntry {
    const NOUN: &'static str = "access entry";
    const PART_OF: Option<&'static str> = Some(Cluster::KIND);
    type Wanted = WantedAccessEntry;
    type Action = AccessEntryAction;

    from_life!(AccessEntryAction);

    fn uses(&self) -> Vec<ResourceId> {
        // An entry for nodes that nobody declared can outlast them, and holds nothing back.
        let counts = !self.is_for_nodes() || (self.owner().is_some() && !is_granted(self));
        Vec::from_iter(in_iam(&self.principal).filter(|_| counts))
    }

    fn needs(wanted: &WantedAccessEntry) -> Vec<ResourceId> {
        Vec::from_iter(in_iam(&wanted.principal.value))
    }

    fn create(
        wanted: &WantedAccessEntry,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<AccessEntryAction>> {
        let principal = wanted.principal.value.clone();
        if let Some(role) = as_role(&principal) {
            cx.role(&wanted.principal.with(Ok(Role::link(role))), None)?;
        } else if let Some(id) = as_user(&principal) {
            let link = Link { id, arn: Some(principal.clone()) };
            cx.view.resolve::<User>(&wanted.principal.with(Ok(link)))?;
        }
        cx.await_access_entries(cx.cluster()?)?;
        policies::owe(cx);
        let mut changes = vec![Change::new(wanted.principal.path, (), &principal)];
        let new = NewAccessEntry {
            r#type: cx.initial(&wanted.r#type, &mut changes),
            subject: Subject {
                username: cx.initial_droppable(&wanted.username, &mut changes),
                groups: cx.initial_droppable(&wanted.groups, &mut changes).unwrap_or_default(),
            },
            tags: cx.initial_tags(&wanted.tags, &mut changes),
            principal,
        };
        let action = AccessEntryAction::Create(Box::new(new));
        Ok(Step::new(format!("create {}", cx.id), action, changes))
    }

    fn update(&self, wanted: &WantedAccessEntry, cx: &mut Planner<Self>) -> Pending<()> {
        cx.tend(&self.life, &wanted.tags, AccessEntryAction::Retag);
        cx.immutable(&wanted.r#type, Some(&self.r#type));
        let associated = self.associate(wanted, cx);
        cx.or_wait(associated);
        self.identify(wanted, cx)
    }

    fn delete(
        &self,
        _: Option<&WantedAccessEntry>,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<AccessEntryAction>> {
        self.check_deletion(cx)?;
        Ok(Step::new(format!("delete {}", cx.id), AccessEntryAction::Delete, Vec::new()))
    }

    fn diagnose(action: &AccessEntryAction, fault: &Fault, view: &View) -> Option<Cause> {
        let AccessEntryAction::Create(new) = action else { return None };
        match as_role(&new.principal) {
            Some(role) => roles::diagnose([(role, &Duty::PRINCIPAL)], fault, view),
            None => diagnose_user(&new.principal, fault, view),
        }
    }

    fn predict(id: &ResourceId, before: Option<Self>, action: &AccessEntryAction) -> Option<Self> {
        if let AccessEntryAction::Create(new) = action {
            let NewAccessEntry { principal, r#type, subject, tags } = (**new).clone();
            return Some(Self {
                life: Life::predicted(id, "access-entry", tags),
                r#type: r#type.unwrap_or_else(|| Self::STANDARD.into()),
                policies: Policies::new(),
                principal,
                subject,
            });
        }
        let mut entry = before?;
        match action.clone() {
            AccessEntryAction::Create(_) | AccessEntryAction::Delete => return None,
            AccessEntryAction::Identify(subject) => entry.subject = subject,
            AccessEntryAction::Associate(arn, reach) => drop(entry.policies.insert(arn, reach)),
            AccessEntryAction::Disassociate(arn) => drop(entry.policies.remove(&arn)),
            AccessEntryAction::Retag(_, retag) => retag.apply(&mut entry.life.tags),
        }
        Some(entry)
    }
}
