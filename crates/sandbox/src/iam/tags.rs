//! Tags on IAM entities. Keys keep their case, and are told apart without it.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{invalid_input, page, within_quota};
use crate::state::Tags;
use crate::wire::{Answer, Input};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Tag {
    key: String,
    value: String,
}

pub fn add(tags: &mut Tags, input: &Input) -> Answer {
    let mut seen = BTreeSet::new();
    for Tag { key, value } in input.list("Tags")? {
        if let Some(problem) = crate::tag::problem(&key, &value) {
            return Err(input.invalid(problem));
        }
        if !seen.insert(key.to_lowercase()) {
            return Err(invalid_input("Duplicate tag keys found. Tag keys are case insensitive."));
        }
        tags.retain(|known, _| !known.eq_ignore_ascii_case(&key));
        tags.insert(key, value);
    }
    within_quota("TagsPerEntity", tags.len(), crate::tag::MOST)?;
    Ok(json!({}))
}

pub fn remove(tags: &mut Tags, input: &Input) -> Answer {
    let keys: Vec<String> = input.list("TagKeys")?;
    tags.retain(|known, _| !keys.iter().any(|key| known.eq_ignore_ascii_case(key)));
    Ok(json!({}))
}

pub fn list(tags: &Tags, input: &Input) -> Answer {
    page(input, "Tags", tags.iter().map(|tag| (tag.0, tag)), render_one)
}

/// The tags as part of an entity, which leaves out an empty list.
pub fn render(tags: &Tags) -> Value {
    if tags.is_empty() { Value::Null } else { tags.iter().map(render_one).collect() }
}

fn render_one((key, value): (&String, &String)) -> Value {
    json!({"Key": key, "Value": value})
}
