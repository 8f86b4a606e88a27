//! An IAM role.

use jiff::Timestamp;
use kedge_api::summary::Actor;

use super::{Document, Grant, InstanceProfile, Permissions, Policy, ServiceLinkedRole};
use super::{WantedBoundary, WantedPermissions, arn_under, boundary};
use crate::resources::{Retag, eks};
use crate::{
    Arn, Cause, Change, Code, Field, Link, Observable, Pending, Planner, Resource, ResourceId,
    Scope, Step, Tags, View, owner,
};

/// A role, as IAM has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Role {
    /// Its ARN.
    pub arn: Arn,
    /// IAM's unique ID.
    pub role_id: String,
    /// Its path, with both slashes.
    pub path: String,
    /// Who may assume it.
    pub trust: Document,
    /// Its description; never empty.
    pub description: Option<String>,
    /// The longest session, in seconds.
    pub max_session: i64,
    /// The policy that caps its permissions.
    pub boundary: Option<Arn>,
    /// Its policies.
    pub permissions: Permissions,
    /// Its tags.
    pub tags: Tags,
    /// When it was made.
    pub created: Option<Timestamp>,
    /// When and in which region it was last used.
    pub last_used: Option<(Timestamp, Option<String>)>,
}

/// A role, as it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedRole {
    /// Its path.
    pub path: Field<Option<String>>,
    /// Who may assume it.
    pub trust: Field<Document>,
    /// Its description; never empty.
    pub description: Field<Option<String>>,
    /// The longest session, in seconds.
    pub max_session: Field<Option<i64>>,
    /// The policy that caps its permissions.
    pub boundary: WantedBoundary,
    /// Its policies.
    pub permissions: WantedPermissions,
    /// Its tags.
    pub tags: Field<Tags>,
}

/// What the driver can do to a role.
#[derive(Clone, Debug, PartialEq)]
pub enum RoleAction {
    /// Makes it, without policies.
    Create(Box<NewRole>),
    /// Replaces the trust policy.
    Trust(Document),
    /// Changes its description and longest session.
    Configure {
        /// The description; empty to remove it, and none to keep it.
        description: Option<String>,
        /// The longest session, in seconds. IAM's docs say that a call without it resets it.
        max_session: i64,
    },
    /// Sets or removes the permissions boundary.
    Boundary(Option<Arn>),
    /// Changes one policy.
    Grant(Grant),
    /// Changes tags.
    Retag(Retag),
    /// Takes these policies off, and deletes it.
    Delete(Vec<Grant>),
}

/// What a role is made with.
#[derive(Clone, Debug, PartialEq)]
pub struct NewRole {
    /// Its path.
    pub path: Option<String>,
    /// Who may assume it.
    pub trust: Document,
    /// Its description.
    pub description: Option<String>,
    /// The longest session, in seconds.
    pub max_session: Option<i64>,
    /// The policy that caps its permissions.
    pub boundary: Option<Arn>,
    /// Its tags.
    pub tags: Tags,
}

/// The names of the instance profiles that hold a role. Its ID is a part of the role's.
#[derive(Clone, Debug, PartialEq)]
pub struct ProfilesOfRole(pub Vec<String>);

impl Observable for ProfilesOfRole {
    const KIND: &'static str = "iam-profiles-of-role";
}

impl Role {
    /// IAM's default for [`max_session`](Self::max_session).
    pub const DEFAULT_MAX_SESSION: i64 = 3600;

    /// The role of this name in an account.
    pub fn id(scope: &Scope, name: &str) -> ResourceId {
        ResourceId::new::<Self>(scope.global(), name)
    }

    /// The role with this ARN.
    pub fn link(arn: &Arn) -> Link {
        Link { id: Self::id(&arn.scope(), arn.name()), arn: Some(arn.clone()) }
    }

    /// The role's ARN, if its path is `/`.
    pub fn arn_of(id: &ResourceId) -> Arn {
        Arn::new(&id.scope, "iam", &format!("role/{}", id.name))
    }

    /// The names of the instance profiles that hold the role.
    fn profiles<'a>(id: &ResourceId, view: &View<'a>) -> Pending<&'a [String]> {
        let profiles = view.observe::<ProfilesOfRole>(&id.part::<ProfilesOfRole>("")).known()?;
        Ok(profiles.map_or(&[], |profiles| &profiles.0))
    }
}

/// EKS makes an instance profile for each managed node group, and takes it away again. People
/// begin their own with `eks-` too, but do not end them with a generated ID.
fn is_of_eks(profile: &str) -> bool {
    let id = profile.strip_prefix("eks-").and_then(|rest| rest.rsplit('-').next());
    id.is_some_and(|id| id.len() >= 12 && id.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

impl Observable for Role {
    const KIND: &'static str = "iam-role";
}

impl Resource for Role {
    const NOUN: &'static str = "IAM role";
    const READ_TOGETHER: bool = true;
    type Wanted = WantedRole;
    type Action = RoleAction;

    fn owner(&self) -> Option<&str> {
        self.tags.get(owner::TAG).map(String::as_str)
    }

    fn managed_elsewhere(&self, id: &ResourceId) -> Option<Cause> {
        self.path.starts_with(ServiceLinkedRole::PATHS).then(|| {
            let cause = Code::NotOurs.because(format!("{id} is linked to an AWS service"));
            cause.fix("declare it as a ServiceLinkedRole, or make the object read-only")
        })
    }

    fn incarnation(&self) -> String {
        self.role_id.clone()
    }

    fn arn(&self) -> Option<&Arn> {
        Some(&self.arn)
    }

    fn uses(&self) -> Vec<ResourceId> {
        let boundary = boundary::uses(self.boundary.as_ref());
        self.permissions.uses().chain(boundary).chain(self.trust.trusted_providers()).collect()
    }

    fn needs(wanted: &WantedRole) -> Vec<ResourceId> {
        let boundary = boundary::needs(&wanted.boundary);
        let providers = wanted.trust.value.trusted_providers();
        wanted.permissions.needs().chain(boundary).chain(providers).collect()
    }

    fn create(wanted: &WantedRole, cx: &mut Planner<Self>) -> Pending<Step<RoleAction>> {
        // A role never exists without its boundary, not even for a moment.
        let boundary = cx.view.resolve_optional::<Policy>(&wanted.boundary)?;
        wanted.permissions.owe(cx);
        let mut changes = vec![Change::new(wanted.trust.path, (), &wanted.trust.value)];
        let new = NewRole {
            path: cx.initial(&wanted.path, &mut changes),
            trust: wanted.trust.value.clone(),
            description: cx.initial_droppable(&wanted.description, &mut changes),
            max_session: cx.initial_droppable(&wanted.max_session, &mut changes),
            boundary: cx.initial_droppable(&boundary, &mut changes),
            tags: cx.initial_tags(&wanted.tags, &mut changes),
        };
        Ok(Step::new(format!("create {}", cx.id), RoleAction::Create(Box::new(new)), changes))
    }

    fn adopt(&self, owner: &str) -> RoleAction {
        RoleAction::Retag(Retag::owner(owner))
    }

    fn unmark(&self, cx: &mut Planner<Self>) -> Pending<()> {
        cx.untag(&self.tags, RoleAction::Retag);
        Ok(())
    }

    fn update(&self, wanted: &WantedRole, cx: &mut Planner<Self>) -> Pending<()> {
        cx.immutable(&wanted.path, Some(&self.path));

        let mut changes = Vec::new();
        if let Some(trust) = cx.changed(&wanted.trust.some(), Some(&self.trust), &mut changes) {
            let what = format!("change the trust policy of {}", cx.id);
            cx.step(Step::new(what, RoleAction::Trust(trust), changes));
        }

        let mut changes = Vec::new();
        let description =
            cx.changed_or_dropped(&wanted.description, self.description.as_ref(), &mut changes);
        let max_session = cx.changed_or_reset(
            &wanted.max_session,
            &self.max_session,
            Self::DEFAULT_MAX_SESSION,
            &mut changes,
        );
        if !changes.is_empty() {
            let description = description.map(Option::unwrap_or_default);
            let max_session = max_session.unwrap_or(self.max_session);
            let action = RoleAction::Configure { description, max_session };
            cx.step(Step::new(format!("update {}", cx.id), action, changes));
        }

        let boundary =
            boundary::update(self.boundary.as_ref(), &wanted.boundary, cx, RoleAction::Boundary);
        self.permissions.update(&wanted.permissions, cx, RoleAction::Grant);
        cx.retag(&wanted.tags, &self.tags, RoleAction::Retag);
        boundary
    }

    fn possible_users(&self, id: &ResourceId, view: &View) -> Pending<Vec<ResourceId>> {
        let (in_eks, profiles) = (eks::possible_users(self, view), Self::profiles(id, view));
        let profiles = profiles?.iter().filter(|name| !is_of_eks(name));
        let profiles = profiles.map(|name| InstanceProfile::id(&id.scope, name));
        Ok(in_eks?.into_iter().chain(profiles).collect())
    }

    fn delete(&self, _: Option<&WantedRole>, cx: &mut Planner<Self>) -> Pending<Step<RoleAction>> {
        // IAM refuses to delete a role that instances use, but only after its policies are off.
        // A prediction has no list that follows its steps, but has waited for each profile.
        if let Some(name) = Self::profiles(cx.id, cx.view)?.first()
            && !cx.view.is_prediction()
        {
            let message = format!("{} is still used by the instance profile {name}", cx.id);
            let actor = if is_of_eks(name) { Actor::Cloud } else { Actor::User };
            return Err(Code::InUse.because(message).on(actor));
        }
        let action = RoleAction::Delete(self.permissions.removals().collect());
        Ok(Step::new(format!("delete {}", cx.id), action, Vec::new()))
    }

    fn predict(id: &ResourceId, before: Option<Self>, action: &RoleAction) -> Option<Self> {
        if let RoleAction::Create(new) = action {
            let NewRole { path, trust, description, max_session, boundary, tags } = (**new).clone();
            let path = path.unwrap_or_else(|| "/".into());
            return Some(Self {
                arn: arn_under(id, "role", &path),
                max_session: max_session.unwrap_or(Self::DEFAULT_MAX_SESSION),
                permissions: Permissions::default(),
                role_id: String::new(),
                created: None,
                last_used: None,
                path,
                trust,
                description,
                boundary,
                tags,
            });
        }
        let mut role = before?;
        match action.clone() {
            RoleAction::Create(_) | RoleAction::Delete(_) => return None,
            RoleAction::Trust(trust) => role.trust = trust,
            RoleAction::Configure { description, max_session } => {
                role.description = description.or(role.description).filter(|it| !it.is_empty());
                role.max_session = max_session;
            }
            RoleAction::Boundary(boundary) => role.boundary = boundary,
            RoleAction::Grant(grant) => role.permissions.apply(grant),
            RoleAction::Retag(retag) => retag.apply(&mut role.tags),
        }
        Some(role)
    }
}
