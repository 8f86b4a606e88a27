//! `Group`.

use kedge_api::ack::iam::{GroupSpec, GroupStatus};
use kedge_plan::resources::iam::Group;
use kedge_plan::resources::iam::group::WantedGroup;
use kedge_plan::{Field, Pending, ResourceId};

use super::described_permissions;
use crate::ack::AckKind;
use crate::ack::lowering::{Lowering, text};

impl AckKind for GroupSpec {
    type Resource = Group;

    fn id(&self, cx: &Lowering) -> Pending<ResourceId> {
        Ok(Group::id(cx.scope, &cx.name(&self.name, "name")?))
    }

    fn wanted(&self, cx: &Lowering) -> Pending<WantedGroup> {
        Ok(WantedGroup {
            path: Field::new("spec.path", text(&self.path)),
            permissions: cx.permissions(
                &self.policies,
                &self.policy_refs,
                &self.inline_policies,
            )?,
        })
    }

    fn status(group: &Group) -> GroupStatus {
        GroupStatus { create_date: group.created, group_id: Some(group.group_id.clone()) }
    }

    fn describe(id: &ResourceId, group: &Group) -> Self {
        let (policies, inline_policies) = described_permissions(&group.permissions);
        let (name, path) = (id.name.clone(), Some(group.path.clone()));
        Self { name, path, policies, inline_policies, policy_refs: None }
    }
}
