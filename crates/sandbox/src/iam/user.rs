//! Users.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::attachment::{self, Bounded};
use super::holder::{self, Attached, Holder, Inline, Movable, named, own_policies};
use super::{date, page, path, tags, unique_id};
use crate::context::Context;
use crate::state::{Listing, Row, Tags};
use crate::wire::{Answer, Input, Result};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct User {
    pub name: String,
    pub path: String,
    pub arn: String,
    pub id: String,
    pub created: Timestamp,
    pub boundary: Option<String>,
    pub attached: Attached,
    pub inline: Inline,
    pub tags: Tags,
    /// The unique IDs of its groups, which outlast a change of name.
    pub groups: BTreeSet<String>,
    /// When each access key was made, by its ID.
    pub access_keys: BTreeMap<String, Timestamp>,
    /// When it was given a console password.
    pub password: Option<Timestamp>,
}

impl Row for User {
    fn listing(&self) -> Option<Listing> {
        let settings = json!({
            "arn": self.arn,
            "permissionsBoundary": self.boundary,
            "attachedPolicies": self.attached,
            "inlinePolicies": self.inline,
            "groups": self.groups.len(),
            "accessKeys": self.access_keys.len(),
            "hasPassword": self.password.is_some(),
        });
        Some(Listing::new(&self.arn, &self.tags, settings))
    }
}

named!(User, users, 64);

impl Holder for User {
    const INLINE_SIZE: usize = 2048;

    own_policies!();

    fn boundary(&self) -> Option<&String> {
        self.boundary.as_ref()
    }
}

impl Bounded for User {
    fn boundary_mut(&mut self) -> Result<&mut Option<String>> {
        Ok(&mut self.boundary)
    }
}

impl Movable for User {
    const QUOTA: usize = 5000;

    fn place_mut(&mut self) -> [&mut String; 3] {
        [&mut self.name, &mut self.path, &mut self.arn]
    }
}

impl User {
    /// What lists show of it: neither its tags nor its boundary.
    pub(super) fn outline(&self) -> Value {
        json!({
            "UserName": self.name,
            "UserId": self.id,
            "Arn": self.arn,
            "Path": self.path,
            "CreateDate": date(self.created),
        })
    }

    pub(super) fn render(&self) -> Value {
        let mut view = self.outline();
        view["Tags"] = tags::render(&self.tags);
        view["PermissionsBoundary"] = attachment::render_boundary(self.boundary());
        view
    }
}

pub fn find<'a>(cx: &'a Context, input: &Input) -> Result<&'a User> {
    holder::find(cx, input)
}

pub fn edit<'a>(cx: &'a mut Context, input: &Input) -> Result<&'a mut User> {
    holder::edit(cx, input)
}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    let (name, path) = (holder::name_of::<User>(input)?, path(input, "Path")?);
    let mut user = User {
        name: name.to_owned(),
        path: path.to_owned(),
        arn: cx.arn(&format!("user{path}{name}")),
        id: unique_id("AIDA", &cx.fresh_hex(32)),
        created: cx.now(),
        boundary: attachment::first_boundary(cx, input)?,
        ..User::default()
    };
    tags::add(&mut user.tags, input)?;
    holder::insert(cx, name, user, User::QUOTA)?;
    get(cx, input)
}

pub fn get(cx: &mut Context, input: &Input) -> Answer {
    Ok(json!({"User": find(cx, input)?.render()}))
}

pub fn list(cx: &mut Context, input: &Input) -> Answer {
    let prefix = input.text("PathPrefix").unwrap_or("/");
    let users = holder::all::<User>(cx).filter(|(_, user)| user.path.starts_with(prefix));
    page(input, "Users", users, User::outline)
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let user = find(cx, input)?;
    let first = (user.password.map(|_| "delete login profile"))
        .or((!user.access_keys.is_empty()).then_some("delete access keys"))
        .or((!user.groups.is_empty()).then_some("remove users from group"));
    holder::remove::<User>(cx, input, first)?;
    Ok(json!({}))
}
