//! Instance profiles. EKS makes one for each managed node group.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Role, date, page, role, unique_id};
use crate::context::Context;
use crate::state::Row;
use crate::wire::{Answer, Input};

#[derive(Clone, Serialize, Deserialize)]
pub struct InstanceProfile {
    pub name: String,
    pub role_arn: String,
    pub created: Timestamp,
}

impl Row for InstanceProfile {}

impl InstanceProfile {
    pub(super) fn render(&self, cx: &Context, role: &Role) -> Value {
        json!({
            "InstanceProfileName": self.name,
            "InstanceProfileId": unique_id("AIPA", &self.name),
            "Arn": cx.arn(&format!("instance-profile/{}", self.name)),
            "Path": "/",
            "CreateDate": date(self.created),
            "Roles": [role.outline()],
        })
    }
}

/// The profiles that hold `role`.
pub fn holding<'a>(cx: &'a Context, role: &'a Role) -> impl Iterator<Item = &'a InstanceProfile> {
    let profiles = cx.world.instance_profiles.under(&cx.iam_key(""));
    profiles.filter(|profile| profile.role_arn == role.arn)
}

pub fn list_for_role(cx: &mut Context, input: &Input) -> Answer {
    let role = role::find(cx, input)?;
    let profiles = holding(cx, role).map(|profile| (&profile.name, profile));
    page(input, "InstanceProfiles", profiles, |profile| profile.render(cx, role))
}
