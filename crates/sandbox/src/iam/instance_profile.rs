//! Instance profiles. Clients make them, and EKS makes one for each managed node group.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::holder::{self, named};
use super::{Role, date, delete_conflict, no_such_entity, page, path, role};
use super::{tags, unique_id, within_quota};
use crate::arn::Arn;
use crate::context::Context;
use crate::state::{Listing, Row, Tags};
use crate::wire::{Answer, Input, Result};

const PROFILES_PER_ACCOUNT: usize = 1000;

#[derive(Clone, Serialize, Deserialize)]
pub struct InstanceProfile {
    pub name: String,
    pub role_arn: Option<String>,
    pub created: Timestamp,
    /// The ARN and the unique ID of one that a client made. Those of EKS's follow from the name.
    #[serde(default)]
    pub made: Option<(String, String)>,
    #[serde(default)]
    pub tags: Tags,
}

impl Row for InstanceProfile {
    fn listing(&self) -> Option<Listing> {
        let (arn, _) = self.made.as_ref()?;
        Some(Listing::new(arn, &self.tags, json!({"arn": arn, "role": self.role_arn})))
    }
}

named!(InstanceProfile, instance_profiles, 128);

impl InstanceProfile {
    /// One that EKS makes for a node group, or that is taken to exist.
    pub fn for_nodes(name: String, role_arn: String, created: Timestamp) -> Self {
        Self { name, role_arn: Some(role_arn), created, made: None, tags: Tags::new() }
    }

    /// Its ARN and its unique ID.
    pub fn identity(&self, cx: &Context) -> (String, String) {
        self.made.clone().unwrap_or_else(|| {
            let (partition, account, name) = (cx.partition(), &cx.call.account, &self.name);
            (
                format!("arn:{partition}:iam::{account}:instance-profile/{name}"),
                unique_id("AIPA", name),
            )
        })
    }

    /// What lists show of it, which is all but its tags.
    pub(super) fn render(&self, cx: &Context) -> Value {
        let (arn, id) = self.identity(cx);
        let role = self.role_arn.as_deref().and_then(Arn::parse);
        let role = role.and_then(|arn| cx.world.roles.get(&arn.iam_key()));
        json!({
            "InstanceProfileName": self.name,
            "InstanceProfileId": id,
            "Arn": arn,
            "Path": self.path(),
            "CreateDate": date(self.created),
            "Roles": Vec::from_iter(role.map(Role::outline)),
        })
    }

    fn path(&self) -> &str {
        self.made.as_ref().and_then(|(arn, _)| Arn::parse(arn)).map_or("/", |arn| arn.path())
    }
}

/// The profiles that hold `role`, with their keys.
pub fn holding<'a>(
    cx: &'a Context,
    role: &'a Role,
) -> impl Iterator<Item = (&'a String, &'a InstanceProfile)> {
    holder::all::<InstanceProfile>(cx).filter(|(_, it)| it.role_arn.as_ref() == Some(&role.arn))
}

pub fn find<'a>(cx: &'a Context, input: &Input) -> Result<&'a InstanceProfile> {
    holder::find(cx, input)
}

pub fn edit<'a>(cx: &'a mut Context, input: &Input) -> Result<&'a mut InstanceProfile> {
    holder::edit(cx, input)
}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    let (name, path) = (holder::name_of::<InstanceProfile>(input)?, path(input, "Path")?);
    let arn = cx.arn(&format!("instance-profile{path}{name}"));
    let mut profile = InstanceProfile {
        name: name.to_owned(),
        role_arn: None,
        created: cx.now(),
        made: Some((arn, unique_id("AIPA", &cx.fresh_hex(32)))),
        tags: Tags::new(),
    };
    tags::add(&mut profile.tags, input)?;
    holder::insert(cx, name, profile, PROFILES_PER_ACCOUNT)?;
    get(cx, input)
}

pub fn get(cx: &mut Context, input: &Input) -> Answer {
    cx.assume_instance_profile(holder::name_of::<InstanceProfile>(input)?);
    let profile = find(cx, input)?;
    let mut view = profile.render(cx);
    view["Tags"] = tags::render(&profile.tags);
    Ok(json!({"InstanceProfile": view}))
}

pub fn list(cx: &mut Context, input: &Input) -> Answer {
    let prefix = input.text("PathPrefix").unwrap_or("/");
    let all = holder::all::<InstanceProfile>(cx).filter(|(_, it)| it.path().starts_with(prefix));
    page(input, "InstanceProfiles", all, |profile| profile.render(cx))
}

pub fn list_for_role(cx: &mut Context, input: &Input) -> Answer {
    let profiles = holding(cx, role::find(cx, input)?);
    page(input, "InstanceProfiles", profiles, |profile| profile.render(cx))
}

pub fn add_role(cx: &mut Context, input: &Input) -> Answer {
    let role = role::find(cx, input)?;
    role.ensure_modifiable()?;
    let arn = role.arn.clone();
    let held = edit(cx, input)?.role_arn.replace(arn);
    within_quota("InstanceSessionsPerInstanceProfile", 1 + held.iter().count(), 1)?;
    Ok(json!({}))
}

pub fn remove_role(cx: &mut Context, input: &Input) -> Answer {
    let arn = role::find(cx, input)?.arn.clone();
    let removed = edit(cx, input)?.role_arn.take_if(|held| *held == arn);
    removed.map(|_| json!({})).ok_or_else(|| no_such_entity("The profile does not hold the role."))
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let profile = find(cx, input)?;
    if profile.role_arn.is_some() {
        let message = "Cannot delete entity, must remove roles from instance profile first.";
        return Err(delete_conflict(message));
    }
    let key = cx.iam_key(&profile.name);
    cx.world.instance_profiles.remove(&key);
    Ok(json!({}))
}
