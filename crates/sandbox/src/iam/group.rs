//! Groups, and who is in them. They take no tags.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::holder::{self, Attached, Holder, Inline, Movable, named, own_policies};
use super::{User, date, no_such_entity, page, path, unique_id, user, within_quota};
use crate::context::Context;
use crate::state::{Listing, Row, Tags};
use crate::wire::{Answer, Input};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub path: String,
    pub arn: String,
    pub id: String,
    pub created: Timestamp,
    pub attached: Attached,
    pub inline: Inline,
}

impl Row for Group {
    fn listing(&self) -> Option<Listing> {
        let settings = json!({
            "arn": self.arn,
            "attachedPolicies": self.attached,
            "inlinePolicies": self.inline,
        });
        Some(Listing::new(&self.arn, &Tags::new(), settings))
    }
}

named!(Group, groups, 128);

impl Holder for Group {
    const INLINE_SIZE: usize = 5120;

    own_policies!();
}

impl Movable for Group {
    const QUOTA: usize = 300;

    fn place_mut(&mut self) -> [&mut String; 3] {
        [&mut self.name, &mut self.path, &mut self.arn]
    }
}

impl Group {
    pub(super) fn render(&self) -> Value {
        json!({
            "GroupName": self.name,
            "GroupId": self.id,
            "Arn": self.arn,
            "Path": self.path,
            "CreateDate": date(self.created),
        })
    }

    fn members<'a>(&'a self, cx: &'a Context) -> impl Iterator<Item = (&'a String, &'a User)> {
        holder::all::<User>(cx).filter(|(_, user)| user.groups.contains(&self.id))
    }
}

/// The groups that a user is in, with their keys.
pub fn of<'a>(cx: &'a Context, user: &'a User) -> impl Iterator<Item = (&'a String, &'a Group)> {
    holder::all::<Group>(cx).filter(|(_, group)| user.groups.contains(&group.id))
}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    let (name, path) = (holder::name_of::<Group>(input)?, path(input, "Path")?);
    let group = Group {
        name: name.to_owned(),
        path: path.to_owned(),
        arn: cx.arn(&format!("group{path}{name}")),
        id: unique_id("AGPA", &cx.fresh_hex(32)),
        created: cx.now(),
        ..Group::default()
    };
    let output = json!({"Group": group.render()});
    holder::insert(cx, name, group, Group::QUOTA)?;
    Ok(output)
}

pub fn get(cx: &mut Context, input: &Input) -> Answer {
    let group = holder::find::<Group>(cx, input)?;
    let mut output = page(input, "Users", group.members(cx), User::outline)?;
    output["Group"] = group.render();
    Ok(output)
}

pub fn list(cx: &mut Context, input: &Input) -> Answer {
    let prefix = input.text("PathPrefix").unwrap_or("/");
    let groups = holder::all::<Group>(cx).filter(|(_, group)| group.path.starts_with(prefix));
    page(input, "Groups", groups, Group::render)
}

pub fn list_for_user(cx: &mut Context, input: &Input) -> Answer {
    page(input, "Groups", of(cx, user::find(cx, input)?), Group::render)
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let member = holder::find::<Group>(cx, input)?.members(cx).next();
    let first = member.map(|_| "remove users from group");
    holder::remove::<Group>(cx, input, first)?;
    Ok(json!({}))
}

pub fn add_user(cx: &mut Context, input: &Input) -> Answer {
    let id = holder::find::<Group>(cx, input)?.id.clone();
    let user = user::edit(cx, input)?;
    user.groups.insert(id);
    within_quota("GroupsPerUser", user.groups.len(), 10)?;
    Ok(json!({}))
}

pub fn remove_user(cx: &mut Context, input: &Input) -> Answer {
    let id = holder::find::<Group>(cx, input)?.id.clone();
    if !user::edit(cx, input)?.groups.remove(&id) {
        return Err(no_such_entity("The user is not in the group."));
    }
    Ok(json!({}))
}
