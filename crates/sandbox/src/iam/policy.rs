//! Managed policies.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::document::Document;
use super::policy_version::Version;
use super::{already_exists, aws_managed, date, delete_conflict, description, invalid_input};
use super::{attachment, name, no_such_entity, page, path, tags, unique_id, within_quota};
use crate::arn::Arn;
use crate::context::Context;
use crate::state::{Listing, Row, Tags};
use crate::wire::{Answer, ApiError, Input, Result};

#[derive(Clone, Serialize, Deserialize)]
pub struct Policy {
    pub name: String,
    pub path: String,
    pub arn: String,
    pub id: String,
    pub created: Timestamp,
    pub description: Option<String>,
    pub versions: BTreeMap<u32, Version>,
    pub default_version: u32,
    /// Numbers are not used again, even after their version is deleted.
    pub last_version: u32,
    pub tags: Tags,
    /// Taken to exist, rather than made by a client.
    pub assumed: bool,
}

impl Row for Policy {
    fn listing(&self) -> Option<Listing> {
        let document = self.versions.get(&self.default_version).map(|version| &version.document);
        let settings =
            json!({"arn": self.arn, "description": self.description, "document": document});
        (!self.assumed).then(|| Listing::new(&self.arn, &self.tags, settings))
    }
}

impl Policy {
    fn new(name: &str, path: &str, arn: String, first: Version) -> Self {
        Self {
            name: name.to_owned(),
            path: path.to_owned(),
            id: unique_id("ANPA", &arn),
            arn,
            created: first.created,
            description: None,
            versions: BTreeMap::from([(1, first)]),
            default_version: 1,
            last_version: 1,
            tags: Tags::new(),
            assumed: false,
        }
    }

    /// A policy whose real content is not known.
    pub fn assumed(text: &str, arn: Arn, created: Timestamp) -> Self {
        let document = Document(json!({"Version": "2012-10-17", "Statement": [
            {"Effect": "Allow", "Action": "sts:GetCallerIdentity", "Resource": "*"},
        ]}));
        let first = Version { document, created };
        Self { assumed: true, ..Self::new(arn.name(), arn.path(), text.to_owned(), first) }
    }

    /// How many entities have it attached, and how many have it as their boundary.
    fn uses(&self, cx: &Context) -> (usize, usize) {
        let uses = || attachment::uses(cx).filter(|it| *it.policy == self.arn);
        (uses().filter(|it| !it.is_boundary).count(), uses().filter(|it| it.is_boundary).count())
    }

    /// What lists show of it: neither its description nor its tags.
    pub(super) fn outline(&self, cx: &Context) -> Value {
        let (attached, bounded) = self.uses(cx);
        let updated = self.versions.values().map(|version| version.created).max();
        json!({
            "PolicyName": self.name,
            "PolicyId": self.id,
            "Arn": self.arn,
            "Path": self.path,
            "DefaultVersionId": format!("v{}", self.default_version),
            "AttachmentCount": attached,
            "PermissionsBoundaryUsageCount": bounded,
            "IsAttachable": true,
            "CreateDate": date(self.created),
            "UpdateDate": updated.map(date),
        })
    }
}

fn parse(text: &str) -> Result<Arn<'_>> {
    Arn::iam(text, "policy").ok_or_else(|| invalid_input(format!("ARN {text} is not valid.")))
}

/// The policy with this ARN, if the caller can see one: its own, AWS's, or an assumed one.
pub fn lookup(cx: &mut Context, text: &str) -> Result<Option<Policy>> {
    let arn = parse(text)?;
    if let Some(policy) = cx.world.policies.get(&arn.iam_key()) {
        let own = arn.account == cx.call.account && arn.partition == cx.partition();
        return Ok((policy.arn == text && (own || policy.assumed)).then(|| policy.clone()));
    }
    let exists = arn.account == "aws"
        && arn.partition == cx.partition()
        && (aws_managed::exists(arn) || cx.assume("policy", text));
    Ok(exists.then(|| Policy::assumed(text, arn, aws_managed::CREATED)))
}

pub fn find(cx: &mut Context, input: &Input) -> Result<Policy> {
    let arn = input.required("PolicyArn")?;
    lookup(cx, arn)?.ok_or_else(|| missing(arn))
}

pub fn edit<'a>(cx: &'a mut Context, input: &Input) -> Result<&'a mut Policy> {
    let text = find(cx, input)?.arn;
    let arn = parse(&text)?;
    if arn.account != cx.call.account {
        let message = "Cannot change a policy outside your own account.";
        return Err(ApiError::new(403, "AccessDenied", message));
    }
    cx.world.policies.get_mut(&arn.iam_key()).ok_or_else(|| missing(&text))
}

fn missing(arn: &str) -> ApiError {
    no_such_entity(format!("Policy {arn} was not found."))
}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    let (name, path) = (name(input, "PolicyName", 128)?, path(input, "Path")?);
    // The path of a policy allows fewer characters than that of other entities.
    if !path.chars().all(|it| it.is_ascii_alphanumeric() || "/.,+@=_-".contains(it)) {
        return Err(input.invalid("Path must be letters, digits or characters from /.,+@=_-"));
    }
    let first = Version::parse(cx, input)?;
    let mut policy = Policy {
        id: unique_id("ANPA", &cx.fresh_hex(32)),
        description: description(input)?,
        ..Policy::new(name, path, cx.arn(&format!("policy{path}{name}")), first)
    };
    tags::add(&mut policy.tags, input)?;
    let key = cx.iam_key(name);
    if cx.world.policies.get(&key).is_some() {
        return Err(already_exists(format!("A policy called {name} already exists.")));
    }
    let policies = cx.world.policies.under(&cx.iam_key("")).count();
    within_quota("PoliciesPerAccount", policies + 1, cx.config.quotas.policies)?;
    let mut view = policy.outline(cx);
    view["Tags"] = tags::render(&policy.tags);
    cx.world.policies.insert(key, policy);
    Ok(json!({"Policy": view}))
}

pub fn get(cx: &mut Context, input: &Input) -> Answer {
    let policy = find(cx, input)?;
    let mut view = policy.outline(cx);
    view["Description"] = json!(policy.description);
    view["Tags"] = tags::render(&policy.tags);
    Ok(json!({"Policy": view}))
}

pub fn list(cx: &mut Context, input: &Input) -> Answer {
    let scope = input.text("Scope").unwrap_or("All");
    if !["All", "AWS", "Local"].contains(&scope) {
        return Err(input.invalid("Scope must be All, AWS or Local."));
    }
    let from_aws = if scope == "Local" { Vec::new() } else { aws_managed::all(cx.partition()) };
    let local = cx.world.policies.under(&cx.iam_key("")).filter(|_| scope != "AWS");
    let prefix = input.text("PathPrefix").unwrap_or("/");
    let policies: BTreeMap<_, _> = local
        .chain(&from_aws)
        .filter(|policy| policy.path.starts_with(prefix))
        .filter(|policy| !input.flag("OnlyAttached") || policy.uses(cx) != (0, 0))
        .map(|policy| (&policy.arn, policy))
        .collect();
    page(input, "Policies", policies, |policy| policy.outline(cx))
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let policy = edit(cx, input)?.clone();
    if policy.uses(cx) != (0, 0) {
        return Err(delete_conflict("Cannot delete a policy attached to entities."));
    }
    if policy.versions.len() > 1 {
        return Err(delete_conflict("This policy has more than one version. Delete those first."));
    }
    let key = cx.iam_key(&policy.name);
    cx.world.policies.remove(&key);
    Ok(json!({}))
}
