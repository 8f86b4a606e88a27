//! A role's inline policies.

use serde_json::json;

use super::document::{Document, Purpose};
use super::{name, no_such_entity, page, role, within_quota};
use crate::context::Context;
use crate::wire::{Answer, ApiError, Input};

pub fn put(cx: &mut Context, input: &Input) -> Answer {
    let name = name(input, "PolicyName", 128)?;
    let text = input.required("PolicyDocument")?;
    let document = Document::parse(text, Purpose::Permissions, cx.partition())?;
    let role = role::edit(cx, input)?;
    role.inline.insert(name.to_owned(), document);
    let size = role.inline.values().map(Document::size).sum();
    within_quota("InlinePolicySizePerRole", size, 10_240)?;
    Ok(json!({}))
}

pub fn get(cx: &mut Context, input: &Input) -> Answer {
    let name = input.required("PolicyName")?;
    let role = role::find(cx, input)?;
    let document = role.inline.get(name).ok_or_else(|| missing(name))?;
    Ok(json!({"RoleName": role.name, "PolicyName": name, "PolicyDocument": document.encoded()}))
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let name = input.required("PolicyName")?;
    role::edit(cx, input)?.inline.remove(name).map(|_| json!({})).ok_or_else(|| missing(name))
}

pub fn list(cx: &mut Context, input: &Input) -> Answer {
    let names = role::find(cx, input)?.inline.keys().map(|name| (name, name));
    page(input, "PolicyNames", names, |name| json!(name))
}

fn missing(name: &str) -> ApiError {
    no_such_entity(format!("The role policy with name {name} cannot be found."))
}
