//! Tags on EKS resources. They can change in any state, and at once.

use serde_json::json;

use super::invalid;
use super::lifecycle::Target;
use crate::arn::Arn;
use crate::context::Context;
use crate::state::Tags;
use crate::tag;
use crate::wire::{Answer, ApiError, Input, Result};

/// The tags that a create asks for.
pub fn initial(input: &Input) -> Result<Tags> {
    let tags = input.get("tags")?.unwrap_or_default();
    problem(&tags).map_or(Ok(tags), |problem| Err(invalid(problem)))
}

fn problem(tags: &Tags) -> Option<String> {
    if tags.len() > tag::MOST {
        return Some(format!("A resource can have at most {} tags.", tag::MOST));
    }
    tags.iter().find_map(|(key, value)| tag::problem(key, value))
}

/// The tagging calls have error codes of their own.
fn bad_request(message: impl Into<String>) -> ApiError {
    ApiError::new(400, "BadRequestException", message)
}

fn find(cx: &Context, input: &Input) -> Result<(Target, Tags)> {
    let text = input.required("resourceArn")?;
    let arn = Arn::parse(text).filter(|arn| arn.service == "eks" && arn.region == cx.call.region);
    let (kind, rest) = arn
        .and_then(|arn| arn.resource.split_once('/'))
        .ok_or_else(|| bad_request(format!("{text} is not an EKS ARN of this region.")))?;
    let cluster = cx.key(rest.split('/').next().unwrap_or_default());
    let found = Target::by_arn(cx.world, kind, &cluster, text).and_then(|target| {
        let tags = target.life(cx.world)?.tags.clone();
        Some((target, tags))
    });
    found.ok_or_else(|| ApiError::new(404, "NotFoundException", format!("{text} was not found.")))
}

fn store(cx: &mut Context, target: &Target, tags: Tags) -> Answer {
    if let Some(problem) = problem(&tags) {
        return Err(bad_request(problem));
    }
    if let Some(life) = target.life_mut(cx.world) {
        life.tags = tags;
    }
    Ok(json!({}))
}

pub fn add(cx: &mut Context, input: &Input) -> Answer {
    let (target, mut tags) = find(cx, input)?;
    let added = input.get::<Tags>("tags")?.filter(|added| !added.is_empty());
    tags.extend(added.ok_or_else(|| bad_request("tags must not be empty."))?);
    store(cx, &target, tags)
}

pub fn remove(cx: &mut Context, input: &Input) -> Answer {
    let (target, mut tags) = find(cx, input)?;
    let keys: Vec<String> = input.list("tagKeys")?;
    if keys.is_empty() {
        return Err(bad_request("tagKeys must not be empty."));
    }
    tags.retain(|key, _| !keys.contains(key));
    store(cx, &target, tags)
}

pub fn list(cx: &mut Context, input: &Input) -> Answer {
    Ok(json!({"tags": find(cx, input)?.1}))
}
