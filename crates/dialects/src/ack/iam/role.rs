//! `Role`.

use kedge_api::ack::iam::{RoleLastUsed, RoleSpec, RoleStatus};
use kedge_plan::resources::iam::Role;
use kedge_plan::resources::iam::role::WantedRole;
use kedge_plan::{Field, Link, Pending, ResourceId};

use super::{described_permissions, described_tags, document, tags};
use crate::ack::AckKind;
use crate::ack::lowering::{Either, Lowering, text};

impl AckKind for RoleSpec {
    type Resource = Role;
    const STAND_INS: &[(&str, &str)] = &[("permissionsBoundary", "permissionsBoundaryRef")];
    const TICKING: &[&str] = &["roleLastUsed"];

    fn id(&self, cx: &Lowering) -> Pending<ResourceId> {
        Ok(Role::id(cx.scope, &cx.name(&self.name, "name")?))
    }

    fn wanted(&self, cx: &Lowering) -> Pending<WantedRole> {
        Ok(WantedRole {
            path: Field::new("spec.path", text(&self.path)),
            trust: document("spec.assumeRolePolicyDocument", &self.assume_role_policy_document)?,
            description: Field::new("spec.description", text(&self.description)),
            max_session: Field::new("spec.maxSessionDuration", self.max_session_duration),
            boundary: cx.boundary(&self.permissions_boundary, &self.permissions_boundary_ref),
            permissions: cx.permissions(
                &self.policies,
                &self.policy_refs,
                &self.inline_policies,
            )?,
            tags: tags(&self.tags),
        })
    }

    fn status(role: &Role) -> RoleStatus {
        RoleStatus {
            create_date: role.created,
            role_id: Some(role.role_id.clone()),
            role_last_used: last_used(role),
        }
    }

    fn describe(id: &ResourceId, role: &Role) -> Self {
        let (policies, inline_policies) = described_permissions(&role.permissions);
        Self {
            name: id.name.clone(),
            path: Some(role.path.clone()),
            assume_role_policy_document: role.trust.text(),
            description: role.description.clone(),
            max_session_duration: Some(role.max_session),
            permissions_boundary: role.boundary.as_ref().map(ToString::to_string),
            tags: described_tags(&role.tags),
            policies,
            inline_policies,
            ..Self::default()
        }
    }
}

pub(super) fn last_used(role: &Role) -> Option<RoleLastUsed> {
    let (date, region) = role.last_used.clone()?;
    Some(RoleLastUsed { last_used_date: Some(date), region })
}

impl Lowering<'_> {
    /// The role in whichever of two fields is set. A Role object's ARN is known only once the
    /// role is: an adopted one may have a path that its spec does not give.
    pub(in crate::ack) fn role(&self, fields: Either) -> Field<Option<Pending<Link>>> {
        self.either(fields, Role::link, |it| {
            Ok(Link { id: self.referred::<RoleSpec>(it)?, arn: None })
        })
    }
}
