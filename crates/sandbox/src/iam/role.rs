//! Roles.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::attachment::{self, Bounded};
use super::document::{Document, Purpose};
use super::holder::{self, Attached, Holder, Inline, named};
use super::{date, description, instance_profile, invalid_input, page, path, service_linked};
use super::{tags, unique_id, within_quota};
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
    pub attached: Attached,
    pub inline: Inline,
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

named!(Role, roles, 64);

impl Holder for Role {
    const INLINE_SIZE: usize = 10_240;

    fn identity(&self) -> (&str, &str) {
        (&self.name, &self.id)
    }

    fn policies(&self) -> (&Attached, &Inline) {
        (&self.attached, &self.inline)
    }

    fn policies_mut(&mut self) -> Result<(&mut Attached, &mut Inline)> {
        self.ensure_modifiable().map(|()| (&mut self.attached, &mut self.inline))
    }

    fn boundary(&self) -> Option<&String> {
        self.boundary.as_ref()
    }
}

impl Bounded for Role {
    fn boundary_mut(&mut self) -> Result<&mut Option<String>> {
        self.ensure_modifiable().map(|()| &mut self.boundary)
    }
}

impl Role {
    pub(super) fn new(
        name: &str,
        path: &str,
        arn: String,
        trust: Document,
        now: Timestamp,
    ) -> Self {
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
            attached: Attached::new(),
            inline: Inline::new(),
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

    /// Of a service-linked role, only the description and the tags are the caller's to change.
    pub(super) fn ensure_modifiable(&self) -> Result<()> {
        if self.path.starts_with(service_linked::PATHS) {
            let message = format!("The protected role {} is only modifiable by AWS.", self.name);
            return Err(ApiError::new(400, "UnmodifiableEntity", message));
        }
        Ok(())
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
        view["PermissionsBoundary"] = attachment::render_boundary(self.boundary());
        view
    }
}

pub fn find<'a>(cx: &'a Context, input: &Input) -> Result<&'a Role> {
    holder::find(cx, input)
}

pub fn edit<'a>(cx: &'a mut Context, input: &Input) -> Result<&'a mut Role> {
    holder::edit(cx, input)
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
    let (name, path) = (holder::name_of::<Role>(input)?, path(input, "Path")?);
    if path.starts_with(service_linked::PATHS) {
        return Err(invalid_input("This path is reserved for service-linked roles."));
    }
    let trust = trust(cx, input.required("AssumeRolePolicyDocument")?)?;
    let mut role = Role {
        id: unique_id("AROA", &cx.fresh_hex(32)),
        description: description(input)?,
        max_session: max_session(input)?.unwrap_or(DEFAULT_SESSION_SECONDS),
        boundary: attachment::first_boundary(cx, input)?,
        ..Role::new(name, path, cx.arn(&format!("role{path}{name}")), trust, cx.now())
    };
    tags::add(&mut role.tags, input)?;
    let output = json!({"Role": role.with_tags_and_boundary(role.outline())});
    holder::insert(cx, name, role, cx.config.quotas.roles)?;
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
    if let Some(seconds) = max_session(input)?.filter(|it| *it != role.max_session) {
        role.ensure_modifiable()?;
        role.max_session = seconds;
    }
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
    find(cx, input)?.ensure_modifiable()?;
    edit(cx, input)?.trust = trust(cx, input.required("PolicyDocument")?)?;
    Ok(json!({}))
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let profile = instance_profile::holding(cx, find(cx, input)?).next();
    let first = profile.map(|_| "remove roles from instance profile");
    holder::remove::<Role>(cx, input, first)?;
    Ok(json!({}))
}
