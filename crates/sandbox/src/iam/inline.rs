//! The inline policies of roles, users and groups.

use serde_json::json;

use super::document::{Document, Purpose};
use super::holder::{self, Holder};
use super::{name, no_such_entity, page, within_quota};
use crate::context::Context;
use crate::wire::{Answer, ApiError, Input};

pub fn put<T: Holder>(cx: &mut Context, input: &Input) -> Answer {
    let name = name(input, "PolicyName", 128)?;
    let text = input.required("PolicyDocument")?;
    let document = Document::parse(text, Purpose::Permissions, cx.partition())?;
    let (_, inline) = holder::edit::<T>(cx, input)?.policies_mut()?;
    inline.insert(name.to_owned(), document);
    let size = inline.values().map(Document::size).sum();
    within_quota(&format!("InlinePolicySizePer{}", T::KIND), size, T::INLINE_SIZE)?;
    Ok(json!({}))
}

pub fn get<T: Holder>(cx: &mut Context, input: &Input) -> Answer {
    let name = input.required("PolicyName")?;
    let holder = holder::find::<T>(cx, input)?;
    let document = holder.policies().1.get(name).ok_or_else(|| missing::<T>(name))?;
    Ok(json!({
        format!("{}Name", T::KIND): holder.identity().0,
        "PolicyName": name,
        "PolicyDocument": document.encoded(),
    }))
}

pub fn delete<T: Holder>(cx: &mut Context, input: &Input) -> Answer {
    let name = input.required("PolicyName")?;
    let (_, inline) = holder::edit::<T>(cx, input)?.policies_mut()?;
    inline.remove(name).map(|_| json!({})).ok_or_else(|| missing::<T>(name))
}

pub fn list<T: Holder>(cx: &mut Context, input: &Input) -> Answer {
    let names = holder::find::<T>(cx, input)?.policies().1.keys().map(|name| (name, name));
    page(input, "PolicyNames", names, |name| json!(name))
}

fn missing<T: Holder>(name: &str) -> ApiError {
    let kind = T::KIND.to_lowercase();
    no_such_entity(format!("The {kind} policy with name {name} cannot be found."))
}
