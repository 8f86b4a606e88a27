//! The tags of Auto Scaling groups.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Group, find};
use crate::context::Context;
use crate::state::Tags;
use crate::tag;
use crate::wire::{Answer, ApiError, Input, Result};

const RESOURCE_TYPE: &str = "auto-scaling-group";
const MOST_IN_A_CALL: usize = 25;

pub fn render(group: &Group) -> Value {
    let tag = |(key, value): (&String, &String)| {
        json!({
            "Key": key,
            "PropagateAtLaunch": !group.unpropagated.contains(key),
            "ResourceId": group.name,
            "ResourceType": RESOURCE_TYPE,
            "Value": value,
        })
    };
    group.tags.iter().map(tag).collect()
}

/// The group that one of a call's tags is for, and the tag's key.
fn target<'a, 'b>(cx: &'a mut Context, tag: &Input<'b>) -> Result<(&'a mut Group, &'b str)> {
    if tag.required("ResourceType")? != RESOURCE_TYPE {
        return Err(tag.invalid(format!("ResourceType must be {RESOURCE_TYPE}.")));
    }
    Ok((find(cx, tag, "ResourceId")?, tag.required("Key")?))
}

pub fn add(group: &mut Group, tag: &Input) -> Result<()> {
    let (key, value) = (tag.required("Key")?, tag.text("Value").unwrap_or_default());
    if let Some(problem) = tag::problem_but_for_characters(key, value) {
        return Err(tag.invalid(problem));
    }
    group.tags.insert(key.to_owned(), value.to_owned());
    if tag.flag("PropagateAtLaunch") || !tag.has("PropagateAtLaunch") {
        group.unpropagated.remove(key);
    } else {
        group.unpropagated.insert(key.to_owned());
    }
    if group.tags.len() > tag::MOST {
        let message = format!("A group can have at most {} tags.", tag::MOST);
        return Err(ApiError::new(400, "LimitExceeded", message));
    }
    Ok(())
}

/// The tags of a call.
pub fn listed<'a>(input: &Input<'a>) -> Result<Vec<Input<'a>>> {
    let tags = Vec::from_iter(input.each("Tags"));
    if tags.len() > MOST_IN_A_CALL {
        return Err(input.invalid(format!("A call takes at most {MOST_IN_A_CALL} tags.")));
    }
    Ok(tags)
}

pub fn put(cx: &mut Context, input: &Input) -> Answer {
    for tag in listed(input)? {
        tag.required("PropagateAtLaunch")?;
        add(target(cx, &tag)?.0, &tag)?;
    }
    Ok(json!({}))
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    for tag in listed(input)? {
        let (group, key) = target(cx, &tag)?;
        group.tags.remove(key);
        group.unpropagated.remove(key);
    }
    Ok(json!({}))
}

/// Groups are filtered by their tags alone, and without wildcards.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Filter {
    name: String,
    values: Vec<String>,
}

impl Filter {
    pub fn admits(&self, tags: &Tags) -> bool {
        tags.iter().any(|(key, value)| match self.name.as_str() {
            "tag-key" => self.values.contains(key),
            "tag-value" => self.values.contains(value),
            name => name.strip_prefix("tag:") == Some(key) && self.values.contains(value),
        })
    }
}

pub fn filters(input: &Input) -> Result<Vec<Filter>> {
    let filters: Vec<Filter> = input.list("Filters")?;
    let known = |name: &str| matches!(name, "tag-key" | "tag-value") || name.starts_with("tag:");
    match filters.iter().find(|filter| !known(&filter.name)) {
        Some(unknown) => Err(input.invalid(format!("The filter {} is not valid.", unknown.name))),
        None => Ok(filters),
    }
}
