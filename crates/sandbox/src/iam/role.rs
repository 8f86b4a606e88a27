//! Roles.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::document::{Document, Purpose};
use super::{already_exists, attachment, date, delete_conflict, description, instance_profile};
use super::{name, no_such_entity, page, path, tags, unique_id, within_quota};
use crate::arn::Arn;
use crate::context::Context;
use crate::state::{Listing, Row, Tags};
use crate::wire::{Answer, ApiError, Input, Result};

const DEFAULT_SESSION_SECONDS: usize = 3600;

#[derive(Clone, Serialize, Deserialize)]
pub struct Role {
    pub name: String,
    pub path: String,
    pub arn: String,
    pub id: String,
    pub created: Timestamp,
    pub trust: Document,
    pub description: Option<String>,
    pub max_session: usize,
    pub boundary: Option<String>,
    /// ARNs of managed policies.
    pub attached: BTreeSet<String>,
    pub inline: BTreeMap<String, Document>,
    pub tags: Tags,
    /// Taken to exist, rather than made by a client.
    pub assumed: bool,
}

impl Row for Role {
    fn listing(&self) -> Option<Listing> {
        let settings = json!({
            "arn": self.arn,
            "assumeRolePolicy": self.trust,
            "description": self.description,
            "maxSessionDuration": self.max_session,
            "permissionsBoundary": self.boundary,
            "attachedPolicies": self.attached,
            "inlinePolicies": self.inline,
        });
        (!self.assumed).then(|| Listing::new(&self.arn, &self.tags, settings))
    }
}

impl Role {
    fn new(name: &str, path: &str, arn: String, trust: Document, now: Timestamp) -> Self {
        Self {
            name: name.to_owned(),
            path: path.to_owned(),
            id: unique_id("AROA", &arn),
            arn,
            created: now,
            trust,
            description: None,
            max_session: DEFAULT_SESSION_SECONDS,
            boundary: None,
            attached: BTreeSet::new(),
            inline: BTreeMap::new(),
            tags: Tags::new(),
            assumed: false,
        }
    }

    /// A role that looks fit for a cluster, for nodes and for pods.
    pub fn assumed(text: &str, arn: Arn, now: Timestamp) -> Self {
        let services = ["pods.eks.amazonaws.com", "eks.amazonaws.com", "ec2.amazonaws.com"];
        let trust = Document(json!({"Version": "2012-10-17", "Statement": [{
            "Effect": "Allow",
            "Principal": {"Service": services},
            "Action": ["sts:TagSession", "sts:AssumeRole"],
        }]}));
        let policies = [
            "AmazonEKSClusterPolicy",
            "AmazonEKSWorkerNodePolicy",
            "AmazonEKS_CNI_Policy",
            "AmazonEC2ContainerRegistryReadOnly",
        ];
        let attached = policies.map(|name| format!("arn:{}:iam::aws:policy/{name}", arn.partition));
        let role = Self::new(arn.name(), arn.path(), text.to_owned(), trust, now);
        Self { attached: attached.into(), assumed: true, ..role }
    }

    /// The members that every view of a role has.
    pub(super) fn outline(&self) -> Value {
        json!({
            "RoleName": self.name,
            "RoleId": self.id,
            "Arn": self.arn,
            "Path": self.path,
            "CreateDate": date(self.created),
            "AssumeRolePolicyDocument": self.trust.encoded(),
        })
    }

    pub(super) fn with_session(&self, mut view: Value) -> Value {
        view["Description"] = json!(self.description);
        view["MaxSessionDuration"] = json!(self.max_session);
        view
    }

    pub(super) fn with_tags_and_boundary(&self, mut view: Value) -> Value {
        view["Tags"] = tags::render(&self.tags);
        if let Some(arn) = &self.boundary {
            view["PermissionsBoundary"] =
                json!({"PermissionsBoundaryType": "Policy", "PermissionsBoundaryArn": arn});
        }
        view
    }
}

pub fn find<'a>(cx: &'a Context, input: &Input) -> Result<&'a Role> {
    let name = name(input, "RoleName", 64)?;
    cx.world.roles.get(&cx.iam_key(name)).ok_or_else(|| missing(name))
}

pub fn edit<'a>(cx: &'a mut Context, input: &Input) -> Result<&'a mut Role> {
    let name = name(input, "RoleName", 64)?;
    let key = cx.iam_key(name);
    cx.world.roles.get_mut(&key).ok_or_else(|| missing(name))
}

fn missing(name: &str) -> ApiError {
    no_such_entity(format!("The role with name {name} cannot be found."))
}

fn trust(cx: &Context, text: &str) -> Result<Document> {
    let document = Document::parse(text, Purpose::Trust, cx.partition())?;
    within_quota("ACLSizePerRole", document.size(), 2048)?;
    Ok(document)
}

fn max_session(input: &Input) -> Result<Option<usize>> {
    input.number("MaxSessionDuration", DEFAULT_SESSION_SECONDS..=43_200)
}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    let (name, path) = (name(input, "RoleName", 64)?, path(input)?);
    let trust = trust(cx, input.required("AssumeRolePolicyDocument")?)?;
    let boundary = input.text("PermissionsBoundary");
    let mut role = Role {
        id: unique_id("AROA", &cx.fresh_hex(32)),
        description: description(input)?,
        max_session: max_session(input)?.unwrap_or(DEFAULT_SESSION_SECONDS),
        boundary: boundary.map(|arn| attachment::attachable(cx, arn)).transpose()?,
        ..Role::new(name, path, cx.arn(&format!("role{path}{name}")), trust, cx.now())
    };
    tags::add(&mut role.tags, input)?;
    let key = cx.iam_key(name);
    if cx.world.roles.get(&key).is_some() {
        return Err(already_exists(format!("Role with name {name} already exists.")));
    }
    let roles = cx.world.roles.under(&cx.iam_key("")).count();
    within_quota("RolesPerAccount", roles + 1, cx.config.quotas.roles)?;
    let output = json!({"Role": role.with_tags_and_boundary(role.outline())});
    cx.world.roles.insert(key, role);
    Ok(output)
}

pub fn get(cx: &mut Context, input: &Input) -> Answer {
    let role = find(cx, input)?;
    let mut view = role.with_session(role.with_tags_and_boundary(role.outline()));
    view["RoleLastUsed"] = json!({});
    Ok(json!({"Role": view}))
}

pub fn list(cx: &mut Context, input: &Input) -> Answer {
    let prefix = input.text("PathPrefix").unwrap_or("/");
    let roles = cx.world.roles.entries(&cx.iam_key(""));
    let roles = roles.filter(|(_, role)| role.path.starts_with(prefix));
    page(input, "Roles", roles, |role| role.with_session(role.outline()))
}

pub fn update(cx: &mut Context, input: &Input) -> Answer {
    let role = edit(cx, input)?;
    if input.has("Description") {
        role.description = description(input)?;
    }
    role.max_session = max_session(input)?.unwrap_or(role.max_session);
    Ok(json!({}))
}

pub fn update_description(cx: &mut Context, input: &Input) -> Answer {
    if !input.has("Description") {
        return Err(input.invalid("Description is required."));
    }
    edit(cx, input)?.description = description(input)?;
    get(cx, input)
}

pub fn update_trust(cx: &mut Context, input: &Input) -> Answer {
    edit(cx, input)?.trust = trust(cx, input.required("PolicyDocument")?)?;
    Ok(json!({}))
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let role = find(cx, input)?;
    let first = if !role.attached.is_empty() {
        "detach all policies"
    } else if !role.inline.is_empty() {
        "delete policies"
    } else if instance_profile::holding(cx, role).next().is_some() {
        "remove roles from instance profile"
    } else {
        let key = cx.iam_key(&role.name);
        cx.world.roles.remove(&key);
        return Ok(json!({}));
    };
    Err(delete_conflict(format!("Cannot delete entity, must {first} first.")))
}
