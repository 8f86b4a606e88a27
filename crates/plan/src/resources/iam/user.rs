//! An IAM user.

use jiff::Timestamp;

use super::{Grant, Permissions, Policy, WantedBoundary, WantedPermissions};
use super::{arn_under, boundary, move_to, some_of};
use crate::resources::{Retag, eks};
use crate::{
    Arn, Code, Field, Observable, Pending, Planner, Resource, ResourceId, Scope, Step, Tags, View,
    owner,
};

/// A user, as IAM has it.
#[derive(Clone, Debug, PartialEq)]
pub struct User {
    /// Its ARN.
    pub arn: Arn,
    /// IAM's unique ID.
    pub user_id: String,
    /// Its path, with both slashes.
    pub path: String,
    /// The policy that caps its permissions.
    pub boundary: Option<Arn>,
    /// Its policies.
    pub permissions: Permissions,
    /// Its tags.
    pub tags: Tags,
    /// When it was made.
    pub created: Option<Timestamp>,
    /// When it last signed in with a password.
    pub password_last_used: Option<Timestamp>,
}

/// A user, as it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedUser {
    /// Its path.
    pub path: Field<Option<String>>,
    /// The policy that caps its permissions.
    pub boundary: WantedBoundary,
    /// Its policies.
    pub permissions: WantedPermissions,
    /// Its tags.
    pub tags: Field<Tags>,
}

/// What the driver can do to a user. Nothing here touches a credential or a membership.
#[derive(Clone, Debug, PartialEq)]
pub enum UserAction {
    /// Makes it, without policies.
    Create {
        /// Its path.
        path: Option<String>,
        /// The policy that caps its permissions.
        boundary: Option<Arn>,
        /// Its tags.
        tags: Tags,
    },
    /// Gives it another path, and so another ARN.
    Move(String),
    /// Sets or removes the permissions boundary.
    Boundary(Option<Arn>),
    /// Changes one policy.
    Grant(Grant),
    /// Changes tags.
    Retag(Retag),
    /// Takes these policies off, and deletes it.
    Delete(Vec<Grant>),
}

/// A user's credentials and memberships, in words: `a console password`. Kedge makes none of
/// them. Its ID is a part of the user's.
#[derive(Clone, Debug, PartialEq)]
pub struct BelongingsOfUser(pub Vec<String>);

impl Observable for BelongingsOfUser {
    const KIND: &'static str = "iam-belongings-of-user";
}

impl User {
    /// The user of this name in an account.
    pub fn id(scope: &Scope, name: &str) -> ResourceId {
        ResourceId::new::<Self>(scope.global(), name)
    }
}

impl Observable for User {
    const KIND: &'static str = "iam-user";
}

impl Resource for User {
    const NOUN: &'static str = "IAM user";
    type Wanted = WantedUser;
    type Action = UserAction;

    fn owner(&self) -> Option<&str> {
        self.tags.get(owner::TAG).map(String::as_str)
    }

    fn incarnation(&self) -> String {
        self.user_id.clone()
    }

    fn arn(&self) -> Option<&Arn> {
        Some(&self.arn)
    }

    fn uses(&self) -> Vec<ResourceId> {
        self.permissions.uses().chain(boundary::uses(self.boundary.as_ref())).collect()
    }

    fn needs(wanted: &WantedUser) -> Vec<ResourceId> {
        wanted.permissions.needs().chain(boundary::needs(&wanted.boundary)).collect()
    }

    fn create(wanted: &WantedUser, cx: &mut Planner<Self>) -> Pending<Step<UserAction>> {
        // A user never exists without its boundary, not even for a moment.
        let boundary = cx.view.resolve_optional::<Policy>(&wanted.boundary)?;
        wanted.permissions.owe(cx);
        let mut changes = Vec::new();
        let action = UserAction::Create {
            path: cx.initial(&wanted.path, &mut changes),
            boundary: cx.initial_droppable(&boundary, &mut changes),
            tags: cx.initial_tags(&wanted.tags, &mut changes),
        };
        Ok(Step::new(format!("create {}", cx.id), action, changes))
    }

    fn adopt(&self, owner: &str) -> UserAction {
        UserAction::Retag(Retag::owner(owner))
    }

    fn unmark(&self, cx: &mut Planner<Self>) -> Pending<()> {
        cx.untag(&self.tags, UserAction::Retag);
        Ok(())
    }

    fn update(&self, wanted: &WantedUser, cx: &mut Planner<Self>) -> Pending<()> {
        move_to(&wanted.path, &self.path, cx, UserAction::Move);
        let boundary =
            boundary::update(self.boundary.as_ref(), &wanted.boundary, cx, UserAction::Boundary);
        self.permissions.update(&wanted.permissions, cx, UserAction::Grant);
        cx.retag(&wanted.tags, &self.tags, UserAction::Retag);
        boundary
    }

    fn possible_users(&self, _: &ResourceId, view: &View) -> Pending<Vec<ResourceId>> {
        eks::entries_of(&self.arn, view)
    }

    fn delete(&self, _: Option<&WantedUser>, cx: &mut Planner<Self>) -> Pending<Step<UserAction>> {
        // IAM would refuse too, but only after whoever holds a key has lost the user's policies.
        let lookup = cx.id.part::<BelongingsOfUser>("");
        let belongings = cx.view.observe::<BelongingsOfUser>(&lookup).known()?;
        if let Some(BelongingsOfUser(all)) = belongings.filter(|it| !it.0.is_empty()) {
            let message = format!("{} still has {}", cx.id, some_of(all));
            let fix = "remove them in IAM, as Kedge made none of them; or keep the user with \
                       kedge/deletion-policy: retain";
            return Err(Code::InUse.because(message).fix(fix));
        }
        let action = UserAction::Delete(self.permissions.removals().collect());
        Ok(Step::new(format!("delete {}", cx.id), action, Vec::new()))
    }

    fn predict(id: &ResourceId, before: Option<Self>, action: &UserAction) -> Option<Self> {
        if let UserAction::Create { path, boundary, tags } = action.clone() {
            let path = path.unwrap_or_else(|| "/".into());
            return Some(Self {
                arn: arn_under(id, "user", &path),
                user_id: String::new(),
                permissions: Permissions::default(),
                created: None,
                password_last_used: None,
                path,
                boundary,
                tags,
            });
        }
        let mut user = before?;
        match action.clone() {
            UserAction::Create { .. } | UserAction::Delete(_) => return None,
            UserAction::Move(path) => (user.arn, user.path) = (arn_under(id, "user", &path), path),
            UserAction::Boundary(boundary) => user.boundary = boundary,
            UserAction::Grant(grant) => user.permissions.apply(grant),
            UserAction::Retag(retag) => retag.apply(&mut user.tags),
        }
        Some(user)
    }
}
