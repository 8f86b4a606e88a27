//! The versions of a managed policy.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::document::{Document, Purpose};
use super::{Policy, date, delete_conflict, no_such_entity, page, policy, within_quota};
use crate::context::Context;
use crate::wire::{Answer, Input, Result};

#[derive(Clone, Serialize, Deserialize)]
pub struct Version {
    pub document: Document,
    pub created: Timestamp,
}

impl Version {
    pub fn parse(cx: &Context, input: &Input) -> Result<Self> {
        let text = input.required("PolicyDocument")?;
        let document = Document::parse(text, Purpose::Permissions, cx.partition())?;
        within_quota("PolicySize", document.size(), 6144)?;
        Ok(Self { document, created: cx.now() })
    }
}

pub fn render(policy: &Policy, number: u32, with_document: bool) -> Value {
    let version = policy.versions.get(&number);
    json!({
        "VersionId": format!("v{number}"),
        "IsDefaultVersion": number == policy.default_version,
        "CreateDate": version.map(|it| date(it.created)),
        "Document": version.filter(|_| with_document).map(|it| it.document.encoded()),
    })
}

/// The number of the version that the call names.
fn named(policy: &Policy, input: &Input) -> Result<u32> {
    let id = input.required("VersionId")?;
    let number = id.strip_prefix('v').and_then(|digits| digits.parse().ok());
    number.filter(|number| policy.versions.contains_key(number)).ok_or_else(|| {
        no_such_entity(format!("Policy {} version {id} does not exist.", policy.arn))
    })
}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    let version = Version::parse(cx, input)?;
    let policy = policy::edit(cx, input)?;
    within_quota("VersionsPerPolicy", policy.versions.len() + 1, 5)?;
    policy.last_version += 1;
    policy.versions.insert(policy.last_version, version);
    if input.flag("SetAsDefault") {
        policy.default_version = policy.last_version;
    }
    Ok(json!({"PolicyVersion": render(policy, policy.last_version, false)}))
}

pub fn get(cx: &mut Context, input: &Input) -> Answer {
    let policy = policy::find(cx, input)?;
    Ok(json!({"PolicyVersion": render(&policy, named(&policy, input)?, true)}))
}

pub fn list(cx: &mut Context, input: &Input) -> Answer {
    let policy = policy::find(cx, input)?;
    let newest_first = policy.versions.keys().rev().map(|&it| ((u32::MAX - it).to_string(), it));
    page(input, "Versions", newest_first, |number| render(&policy, number, false))
}

pub fn set_default(cx: &mut Context, input: &Input) -> Answer {
    let policy = policy::edit(cx, input)?;
    policy.default_version = named(policy, input)?;
    Ok(json!({}))
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let policy = policy::edit(cx, input)?;
    let number = named(policy, input)?;
    if number == policy.default_version {
        return Err(delete_conflict("Cannot delete the default version of a policy."));
    }
    policy.versions.remove(&number);
    Ok(json!({}))
}
