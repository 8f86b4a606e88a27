//! An IAM instance profile.

use jiff::Timestamp;

use super::{Role, arn_under};
use crate::resources::Retag;
use crate::{
    Arn, Change, Field, Link, Observable, Pending, Planner, Resource, ResourceId, Scope, Step,
    Tags, owner,
};

/// In the record of a new profile, until it has been given the role that it starts with.
const OWED: &str = "first role";

/// An instance profile, as IAM has it.
#[derive(Clone, Debug, PartialEq)]
pub struct InstanceProfile {
    /// Its ARN.
    pub arn: Arn,
    /// IAM's unique ID.
    pub profile_id: String,
    /// Its path, with both slashes.
    pub path: String,
    /// The name of the role that it holds.
    pub role: Option<String>,
    /// Its tags.
    pub tags: Tags,
    /// When it was made.
    pub created: Option<Timestamp>,
}

/// An instance profile, as it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedProfile {
    /// Its path.
    pub path: Field<Option<String>>,
    /// The role that it holds.
    pub role: Field<Option<Pending<Link>>>,
    /// Its tags.
    pub tags: Field<Tags>,
}

/// What the driver can do to an instance profile.
#[derive(Clone, Debug, PartialEq)]
pub enum ProfileAction {
    /// Makes it, without a role.
    Create {
        /// Its path.
        path: Option<String>,
        /// Its tags.
        tags: Tags,
    },
    /// Takes one role out and puts another in, since there is room for only one.
    Swap {
        /// The name of the role that it holds.
        from: Option<String>,
        /// The name of the role that it is to hold.
        to: Option<String>,
    },
    /// Changes tags.
    Retag(Retag),
    /// Takes the role of this name out, and deletes it.
    Delete(Option<String>),
}

impl InstanceProfile {
    /// The profile of this name in an account.
    pub fn id(scope: &Scope, name: &str) -> ResourceId {
        ResourceId::new::<Self>(scope.global(), name)
    }

    /// The name of the role to hold. Instances keep the old role until the new one is complete.
    fn role_to_hold(&self, wanted: &WantedProfile, cx: &Planner<Self>) -> Pending<Option<String>> {
        let Some(link) = wanted.role.value.clone() else { return Ok(None) };
        let is_named = |name: &&String| {
            link.as_ref().is_ok_and(|Link { id, .. }| {
                id.scope == cx.id.scope && id.name.eq_ignore_ascii_case(name)
            })
        };
        match self.role.as_ref().filter(is_named) {
            Some(held) => Ok(Some(held.clone())),
            None => Ok(Some(cx.view.resolve::<Role>(&wanted.role.with(link))?.name().into())),
        }
    }

    fn update_role(&self, wanted: &WantedProfile, cx: &mut Planner<Self>) -> Pending<()> {
        if self.role.is_some() || wanted.role.value.is_none() {
            cx.memory.set.remove(OWED);
        }
        let is_owed = cx.memory.set.contains(OWED);
        if !is_owed && cx.terms.ignores(wanted.role.path) {
            return Ok(());
        }
        let role = wanted.role.with(self.role_to_hold(wanted, cx)?);
        let mut changes = Vec::new();
        let mut to = cx.changed_or_dropped(&role, self.role.as_ref(), &mut changes);
        if is_owed && to.is_none() {
            changes.push(Change::new(role.path, (), &role.value));
            to = Some(role.value);
        }
        if let Some(to) = to {
            let what = match &to {
                Some(name) => format!("put the role {name} into {}", cx.id),
                None => format!("take the role out of {}", cx.id),
            };
            cx.step(Step::new(what, ProfileAction::Swap { from: self.role.clone(), to }, changes));
        }
        Ok(())
    }
}

impl Observable for InstanceProfile {
    const KIND: &'static str = "iam-instance-profile";
}

impl Resource for InstanceProfile {
    const NOUN: &'static str = "instance profile";
    type Wanted = WantedProfile;
    type Action = ProfileAction;

    fn owner(&self) -> Option<&str> {
        self.tags.get(owner::TAG).map(String::as_str)
    }

    fn incarnation(&self) -> String {
        self.profile_id.clone()
    }

    fn arn(&self) -> Option<&Arn> {
        Some(&self.arn)
    }

    fn uses(&self) -> Vec<ResourceId> {
        self.role.iter().map(|name| Role::id(&self.arn.scope(), name)).collect()
    }

    fn needs(wanted: &WantedProfile) -> Vec<ResourceId> {
        wanted.role.value.iter().flatten().map(|link| link.id.clone()).collect()
    }

    fn create(wanted: &WantedProfile, cx: &mut Planner<Self>) -> Pending<Step<ProfileAction>> {
        // IAM makes it empty, so a role that others are to manage is still ours to give once.
        if cx.terms.ignores(wanted.role.path) {
            cx.memory.set.insert(OWED.into());
        }
        let mut changes = Vec::new();
        let action = ProfileAction::Create {
            path: cx.initial(&wanted.path, &mut changes),
            tags: cx.initial_tags(&wanted.tags, &mut changes),
        };
        Ok(Step::new(format!("create {}", cx.id), action, changes))
    }

    fn adopt(&self, owner: &str) -> ProfileAction {
        ProfileAction::Retag(Retag::owner(owner))
    }

    fn unmark(&self, cx: &mut Planner<Self>) -> Pending<()> {
        cx.untag(&self.tags, ProfileAction::Retag);
        Ok(())
    }

    fn update(&self, wanted: &WantedProfile, cx: &mut Planner<Self>) -> Pending<()> {
        cx.immutable(&wanted.path, Some(&self.path));
        cx.retag(&wanted.tags, &self.tags, ProfileAction::Retag);
        self.update_role(wanted, cx)
    }

    fn delete(
        &self,
        _: Option<&WantedProfile>,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<ProfileAction>> {
        let action = ProfileAction::Delete(self.role.clone());
        Ok(Step::new(format!("delete {}", cx.id), action, Vec::new()))
    }

    fn predict(id: &ResourceId, before: Option<Self>, action: &ProfileAction) -> Option<Self> {
        match action.clone() {
            ProfileAction::Create { path, tags } => {
                let path = path.unwrap_or_else(|| "/".into());
                let arn = arn_under(id, "instance-profile", &path);
                Some(Self { arn, profile_id: String::new(), path, role: None, tags, created: None })
            }
            ProfileAction::Swap { to, .. } => Some(Self { role: to, ..before? }),
            ProfileAction::Retag(retag) => {
                let mut profile = before?;
                retag.apply(&mut profile.tags);
                Some(profile)
            }
            ProfileAction::Delete(_) => None,
        }
    }
}
