//! `User`.

use kedge_api::ack::iam::{UserSpec, UserStatus};
use kedge_plan::resources::iam::User;
use kedge_plan::resources::iam::user::WantedUser;
use kedge_plan::{Field, Pending, ResourceId};

use super::{described_permissions, described_tags, tags};
use crate::ack::AckKind;
use crate::ack::lowering::{Lowering, text};

impl AckKind for UserSpec {
    type Resource = User;
    const STAND_INS: &[(&str, &str)] = &[("permissionsBoundary", "permissionsBoundaryRef")];
    const TICKING: &[&str] = &["passwordLastUsed"];

    fn id(&self, cx: &Lowering) -> Pending<ResourceId> {
        Ok(User::id(cx.scope, &cx.name(&self.name, "name")?))
    }

    fn wanted(&self, cx: &Lowering) -> Pending<WantedUser> {
        Ok(WantedUser {
            path: Field::new("spec.path", text(&self.path)),
            boundary: cx.boundary(&self.permissions_boundary, &self.permissions_boundary_ref),
            permissions: cx.permissions(
                &self.policies,
                &self.policy_refs,
                &self.inline_policies,
            )?,
            tags: tags(&self.tags),
        })
    }

    fn status(user: &User) -> UserStatus {
        UserStatus {
            create_date: user.created,
            password_last_used: user.password_last_used,
            user_id: Some(user.user_id.clone()),
        }
    }

    fn describe(id: &ResourceId, user: &User) -> Self {
        let (policies, inline_policies) = described_permissions(&user.permissions);
        Self {
            name: id.name.clone(),
            path: Some(user.path.clone()),
            permissions_boundary: user.boundary.as_ref().map(ToString::to_string),
            tags: described_tags(&user.tags),
            policies,
            inline_policies,
            ..Self::default()
        }
    }
}
