//! Tags. Unlike other services, EC2 allows any character in them.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{done, ensure, error, kinds, missing};
use crate::context::Context;
use crate::state::Tags;
use crate::tag;
use crate::wire::{Answer, Input, Result};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Tag {
    key: String,
    value: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Specification {
    resource_type: String,
    #[serde(default)]
    tag: Vec<Tag>,
}

pub fn render(tags: &Tags) -> Value {
    tags.iter().map(|(key, value)| json!({"key": key, "value": value})).collect()
}

fn add(tags: &mut Tags, new: &[Tag]) -> Result<()> {
    for (index, Tag { key, value }) in new.iter().enumerate() {
        let value = value.clone().unwrap_or_default();
        if let Some(problem) = tag::problem_but_for_characters(key, &value) {
            return Err(error("InvalidParameterValue", problem));
        }
        let repeated = new[..index].iter().any(|earlier| earlier.key == *key);
        ensure(
            !repeated,
            "InvalidParameterValue",
            format!("Duplicate tag key '{key}' specified."),
        )?;
        tags.insert(key.clone(), value);
    }
    let count = tags.keys().filter(|key| !key.starts_with("aws:")).count();
    let message = format!("A resource can have at most {} tags.", tag::MOST);
    ensure(count <= tag::MOST, "TagLimitExceeded", message)
}

/// The tags that a create gives to its resource, whose type is `kind`.
pub fn specified(input: &Input, kind: &str) -> Result<Tags> {
    let mut tags = Tags::new();
    for Specification { resource_type, tag } in input.list("TagSpecification")? {
        if resource_type != kind {
            return Err(input.invalid(format!(
                "'{resource_type}' is not a valid taggable resource type for this operation."
            )));
        }
        if tag.is_empty() {
            return Err(input.invalid("Tag specification must have at least one tag"));
        }
        add(&mut tags, &tag)?;
    }
    Ok(tags)
}

/// The tags that the data of a launch gives to its instance, its volumes and its interfaces.
pub fn at_launch(data: &Value) -> Result<[Tags; 3]> {
    const KINDS: [&str; 4] = ["instance", "volume", "network-interface", "spot-instances-request"];
    let mut all = KINDS.map(|_| Tags::new());
    for specification in data["tagSpecificationSet"].as_array().into_iter().flatten() {
        let kind = &specification["resourceType"];
        let message = format!("{kind} is not a valid taggable resource type for this operation.");
        let index = KINDS.iter().position(|it| kind == it);
        let index = index.ok_or_else(|| error("InvalidParameterValue", message))?;
        let tags = specification["tagSet"].as_array().into_iter().flatten().map(|it| Tag {
            key: it["key"].as_str().unwrap_or_default().to_owned(),
            value: it["value"].as_str().map(str::to_owned),
        });
        let tags: Vec<_> = tags.collect();
        let message = "Tag specification must have at least one tag";
        ensure(!tags.is_empty(), "InvalidParameterValue", message)?;
        add(&mut all[index], &tags)?;
    }
    let [instance, volumes, interfaces, _] = all;
    Ok([instance, volumes, interfaces])
}

fn resources(input: &Input) -> Result<Vec<String>> {
    input.get("ResourceId")?.ok_or_else(|| missing("ResourceId"))
}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    let new: Vec<Tag> = input.get("Tag")?.ok_or_else(|| missing("Tag"))?;
    for id in resources(input)? {
        add(kinds::tags_of(cx, &id)?, &new)?;
    }
    done()
}

/// A tag that comes with a value goes only if it has that value. With no tags given, all go.
pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let old: Vec<Tag> = input.list("Tag")?;
    let named = |key: &String, value: &String| {
        old.iter().any(|it| it.key == *key && it.value.as_ref().is_none_or(|it| it == value))
    };
    for id in resources(input)? {
        kinds::tags_of(cx, &id)?
            .retain(|key, value| key.starts_with("aws:") || !(old.is_empty() || named(key, value)));
    }
    done()
}
