//! `InstanceProfile`.

use kedge_api::ack::iam::{InstanceProfileSpec, InstanceProfileStatus, RoleSpec};
use kedge_plan::resources::iam::instance_profile::WantedProfile;
use kedge_plan::resources::iam::{InstanceProfile, Role};
use kedge_plan::{Field, Link, Pending, ResourceId};

use super::{described_tags, tags};
use crate::ack::AckKind;
use crate::ack::lowering::{Lowering, text};

impl AckKind for InstanceProfileSpec {
    type Resource = InstanceProfile;
    const STAND_INS: &[(&str, &str)] = &[("role", "roleRef")];

    fn id(&self, cx: &Lowering) -> Pending<ResourceId> {
        Ok(InstanceProfile::id(cx.scope, &cx.name(&self.name, "name")?))
    }

    fn wanted(&self, cx: &Lowering) -> Pending<WantedProfile> {
        let referred = self.role_ref.as_ref().map(|it| cx.referred::<RoleSpec>(it));
        let role = referred.or_else(|| Some(Ok(Role::id(cx.scope, &text(&self.role)?))));
        Ok(WantedProfile {
            path: Field::new("spec.path", text(&self.path)),
            // One path for both fields, since the record knows by it that the role was ours.
            role: Field::new("spec.role", role.map(|id| Ok(Link { id: id?, arn: None }))),
            tags: tags(&self.tags),
        })
    }

    fn status(profile: &InstanceProfile) -> InstanceProfileStatus {
        InstanceProfileStatus {
            create_date: profile.created,
            instance_profile_id: Some(profile.profile_id.clone()),
        }
    }

    fn describe(id: &ResourceId, profile: &InstanceProfile) -> Self {
        Self {
            name: id.name.clone(),
            path: Some(profile.path.clone()),
            role: profile.role.clone(),
            role_ref: None,
            tags: described_tags(&profile.tags),
        }
    }
}
