//! An IAM group. It takes no tags, so only the record shows whose it is.

use jiff::Timestamp;

use super::{Grant, Permissions, WantedPermissions, arn_under, move_to, some_of};
use crate::{Arn, Code, Field, Observable, Pending, Planner, Resource, ResourceId, Scope, Step};

/// A group, as IAM has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// Its ARN.
    pub arn: Arn,
    /// IAM's unique ID.
    pub group_id: String,
    /// Its path, with both slashes.
    pub path: String,
    /// Its policies.
    pub permissions: Permissions,
    /// The names of its users.
    pub members: Vec<String>,
    /// When it was made.
    pub created: Option<Timestamp>,
}

/// A group, as it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedGroup {
    /// Its path.
    pub path: Field<Option<String>>,
    /// Its policies.
    pub permissions: WantedPermissions,
}

/// What the driver can do to a group.
#[derive(Clone, Debug, PartialEq)]
pub enum GroupAction {
    /// Makes it under this path, without policies.
    Create(Option<String>),
    /// Has the record name the group of this unique ID. It changes nothing in IAM.
    Claim(String),
    /// Gives it another path, and so another ARN.
    Move(String),
    /// Changes one policy.
    Grant(Grant),
    /// Takes these policies off, and deletes it.
    Delete(Vec<Grant>),
}

impl Group {
    /// The group of this name in an account.
    pub fn id(scope: &Scope, name: &str) -> ResourceId {
        ResourceId::new::<Self>(scope.global(), name)
    }
}

impl Observable for Group {
    const KIND: &'static str = "iam-group";
}

impl Resource for Group {
    const NOUN: &'static str = "IAM group";
    const TAKES_TAGS: bool = false;
    type Wanted = WantedGroup;
    type Action = GroupAction;

    fn owner(&self) -> Option<&str> {
        None
    }

    fn incarnation(&self) -> String {
        self.group_id.clone()
    }

    fn born_untagged(&self) -> Option<Timestamp> {
        self.created
    }

    /// IAM also finds it by its name in another case.
    fn aliases(&self) -> Vec<ResourceId> {
        vec![Self::id(&self.arn.scope(), self.arn.name())]
    }

    fn arn(&self) -> Option<&Arn> {
        Some(&self.arn)
    }

    fn uses(&self) -> Vec<ResourceId> {
        self.permissions.uses().collect()
    }

    fn needs(wanted: &WantedGroup) -> Vec<ResourceId> {
        wanted.permissions.needs().collect()
    }

    fn create(wanted: &WantedGroup, cx: &mut Planner<Self>) -> Pending<Step<GroupAction>> {
        wanted.permissions.owe(cx);
        let mut changes = Vec::new();
        let action = GroupAction::Create(cx.initial(&wanted.path, &mut changes));
        Ok(Step::new(format!("create {}", cx.id), action, changes))
    }

    fn adopt(&self, _: &str) -> GroupAction {
        GroupAction::Claim(self.group_id.clone())
    }

    fn update(&self, wanted: &WantedGroup, cx: &mut Planner<Self>) -> Pending<()> {
        move_to(&wanted.path, &self.path, cx, GroupAction::Move);
        self.permissions.update(&wanted.permissions, cx, GroupAction::Grant);
        Ok(())
    }

    fn delete(
        &self,
        _: Option<&WantedGroup>,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<GroupAction>> {
        // IAM would refuse too, but only after the members have lost the group's policies.
        if !self.members.is_empty() {
            let message = format!("{} still has members: {}", cx.id, some_of(&self.members));
            let fix = "remove them from it, or keep it with kedge/deletion-policy: retain";
            return Err(Code::InUse.because(message).fix(fix));
        }
        let action = GroupAction::Delete(self.permissions.removals().collect());
        Ok(Step::new(format!("delete {}", cx.id), action, Vec::new()))
    }

    fn predict(id: &ResourceId, before: Option<Self>, action: &GroupAction) -> Option<Self> {
        match action.clone() {
            GroupAction::Create(path) => {
                let path = path.unwrap_or_else(|| "/".into());
                Some(Self {
                    arn: arn_under(id, "group", &path),
                    group_id: String::new(),
                    permissions: Permissions::default(),
                    members: Vec::new(),
                    created: None,
                    path,
                })
            }
            GroupAction::Claim(_) => before,
            GroupAction::Move(path) => {
                Some(Self { arn: arn_under(id, "group", &path), path, ..before? })
            }
            GroupAction::Grant(grant) => {
                let mut group = before?;
                group.permissions.apply(grant);
                Some(group)
            }
            GroupAction::Delete(_) => None,
        }
    }
}
