//! Managed policies on roles, users and groups: attached, or as a permissions boundary.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::holder::{self, Holder};
use super::{Group, Role, User, no_such_entity, page, policy, split_page, within_quota};
use crate::arn::Arn;
use crate::context::Context;
use crate::wire::{Answer, Input, Result};

/// An entity that can have a permissions boundary.
pub trait Bounded: Holder {
    fn boundary_mut(&mut self) -> Result<&mut Option<String>>;
}

/// One entity's use of a policy.
pub struct Use<'a> {
    kind: &'static str,
    name: &'a str,
    id: &'a str,
    pub policy: &'a String,
    pub is_boundary: bool,
}

/// Every use of a managed policy in the caller's account.
pub fn uses<'a>(cx: &'a Context) -> impl Iterator<Item = Use<'a>> {
    fn of<'a, T: Holder>(cx: &'a Context) -> impl Iterator<Item = Use<'a>> {
        holder::all::<T>(cx).flat_map(|(_, holder)| {
            let (kind, (name, id)) = (T::KIND, holder.identity());
            let attached = holder.policies().0.iter().map(|arn| (arn, false));
            let all = attached.chain(holder.boundary().map(|arn| (arn, true)));
            all.map(move |(policy, is_boundary)| Use { kind, name, id, policy, is_boundary })
        })
    }
    of::<Role>(cx).chain(of::<User>(cx)).chain(of::<Group>(cx))
}

/// The ARN of a policy that an entity can be given.
fn attachable(cx: &mut Context, arn: &str) -> Result<String> {
    let policy = policy::lookup(cx, arn)?;
    policy
        .map(|policy| policy.arn)
        .ok_or_else(|| no_such_entity(format!("Policy {arn} does not exist or is not attachable.")))
}

/// The boundary that an entity is created with.
pub fn first_boundary(cx: &mut Context, input: &Input) -> Result<Option<String>> {
    input.text("PermissionsBoundary").map(|arn| attachable(cx, arn)).transpose()
}

pub fn attach<T: Holder>(cx: &mut Context, input: &Input) -> Answer {
    let quota = cx.config.quotas.attached_policies;
    let arn = attachable(cx, input.required("PolicyArn")?)?;
    let (attached, _) = holder::edit::<T>(cx, input)?.policies_mut()?;
    attached.insert(arn);
    within_quota(&format!("PoliciesPer{}", T::KIND), attached.len(), quota)?;
    Ok(json!({}))
}

pub fn detach<T: Holder>(cx: &mut Context, input: &Input) -> Answer {
    let arn = input.required("PolicyArn")?;
    if !holder::edit::<T>(cx, input)?.policies_mut()?.0.remove(arn) {
        return Err(no_such_entity(format!("Policy {arn} was not found.")));
    }
    Ok(json!({}))
}

pub fn list<T: Holder>(cx: &mut Context, input: &Input) -> Answer {
    let prefix = input.text("PathPrefix").unwrap_or("/");
    let attached = holder::find::<T>(cx, input)?.policies().0.iter().map(|arn| (arn, arn.as_str()));
    let under = |arn| Arn::parse(arn).is_some_and(|arn| arn.path().starts_with(prefix));
    page(input, "AttachedPolicies", attached.filter(|(_, arn)| under(arn)), render)
}

pub fn render(arn: &str) -> Value {
    json!({"PolicyArn": arn, "PolicyName": arn.rsplit('/').next()})
}

pub fn render_boundary(boundary: Option<&String>) -> Value {
    json!(
        boundary
            .map(|arn| json!({"PermissionsBoundaryType": "Policy", "PermissionsBoundaryArn": arn}))
    )
}

pub fn put_boundary<T: Bounded>(cx: &mut Context, input: &Input) -> Answer {
    let arn = attachable(cx, input.required("PermissionsBoundary")?)?;
    *holder::edit::<T>(cx, input)?.boundary_mut()? = Some(arn);
    Ok(json!({}))
}

pub fn delete_boundary<T: Bounded>(cx: &mut Context, input: &Input) -> Answer {
    let removed = holder::edit::<T>(cx, input)?.boundary_mut()?.take();
    let missing = || no_such_entity(format!("The {} has no boundary.", T::KIND.to_lowercase()));
    removed.map(|_| json!({})).ok_or_else(missing)
}

pub fn list_entities(cx: &mut Context, input: &Input) -> Answer {
    let arn = policy::find(cx, input)?.arn;
    let is_wanted = |it: &Use| {
        let usage = if it.is_boundary { "PermissionsBoundary" } else { "PermissionsPolicy" };
        *it.policy == arn
            && input.text("PolicyUsageFilter").is_none_or(|wanted| wanted == usage)
            && input.text("EntityFilter").is_none_or(|wanted| wanted == it.kind)
    };
    let entities: BTreeMap<_, _> =
        uses(cx).filter(is_wanted).map(|it| (format!("{}/{}", it.kind, it.name), it)).collect();
    split_page(input, &["PolicyRoles", "PolicyUsers", "PolicyGroups"], entities, |it| {
        let Use { kind, name, id, .. } = it;
        (format!("Policy{kind}s"), json!({format!("{kind}Name"): name, format!("{kind}Id"): id}))
    })
}
