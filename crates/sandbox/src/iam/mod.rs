//! IAM.

mod attachment;
mod authorization;
mod aws_managed;
mod document;
mod inline;
mod instance_profile;
mod policy;
mod policy_version;
mod role;
mod tags;

use jiff::Timestamp;
use serde_json::{Value, json};

pub use instance_profile::InstanceProfile;
pub use policy::Policy;
pub use role::Role;

use crate::entropy;
use crate::wire::{Action, Answer, ApiError, Input, Result};

#[rustfmt::skip]
pub const ACTIONS: &[Action] = &[
    Action("CreateRole", "RoleName", role::create),
    Action("GetRole", "RoleName", role::get),
    Action("UpdateRole", "RoleName", role::update),
    Action("UpdateRoleDescription", "RoleName", role::update_description),
    Action("UpdateAssumeRolePolicy", "RoleName", role::update_trust),
    Action("DeleteRole", "RoleName", role::delete),
    Action("ListRoles", "", role::list),
    Action("PutRolePermissionsBoundary", "RoleName", attachment::put_boundary),
    Action("DeleteRolePermissionsBoundary", "RoleName", attachment::delete_boundary),
    Action("AttachRolePolicy", "RoleName", attachment::attach),
    Action("DetachRolePolicy", "RoleName", attachment::detach),
    Action("ListAttachedRolePolicies", "RoleName", attachment::list),
    Action("ListEntitiesForPolicy", "PolicyArn", attachment::list_entities),
    Action("PutRolePolicy", "RoleName", inline::put),
    Action("GetRolePolicy", "RoleName", inline::get),
    Action("DeleteRolePolicy", "RoleName", inline::delete),
    Action("ListRolePolicies", "RoleName", inline::list),
    Action("TagRole", "RoleName", |cx, it| tags::add(&mut role::edit(cx, it)?.tags, it)),
    Action("UntagRole", "RoleName", |cx, it| tags::remove(&mut role::edit(cx, it)?.tags, it)),
    Action("ListRoleTags", "RoleName", |cx, it| tags::list(&role::find(cx, it)?.tags, it)),
    Action("ListInstanceProfilesForRole", "RoleName", instance_profile::list_for_role),
    Action("CreatePolicy", "PolicyName", policy::create),
    Action("GetPolicy", "PolicyArn", policy::get),
    Action("DeletePolicy", "PolicyArn", policy::delete),
    Action("ListPolicies", "", policy::list),
    Action("CreatePolicyVersion", "PolicyArn", policy_version::create),
    Action("GetPolicyVersion", "PolicyArn", policy_version::get),
    Action("DeletePolicyVersion", "PolicyArn", policy_version::delete),
    Action("ListPolicyVersions", "PolicyArn", policy_version::list),
    Action("SetDefaultPolicyVersion", "PolicyArn", policy_version::set_default),
    Action("TagPolicy", "PolicyArn", |cx, it| tags::add(&mut policy::edit(cx, it)?.tags, it)),
    Action("UntagPolicy", "PolicyArn", |cx, it| tags::remove(&mut policy::edit(cx, it)?.tags, it)),
    Action("ListPolicyTags", "PolicyArn", |cx, it| tags::list(&policy::find(cx, it)?.tags, it)),
    Action("GetAccountAuthorizationDetails", "", authorization::details),
];

fn no_such_entity(message: impl Into<String>) -> ApiError {
    ApiError::new(404, "NoSuchEntity", message)
}

fn already_exists(message: impl Into<String>) -> ApiError {
    ApiError::new(409, "EntityAlreadyExists", message)
}

fn delete_conflict(message: impl Into<String>) -> ApiError {
    ApiError::new(409, "DeleteConflict", message)
}

fn invalid_input(message: impl Into<String>) -> ApiError {
    ApiError::new(400, "InvalidInput", message)
}

/// Refuses an `amount` that is over the quota.
fn within_quota(quota: &str, amount: usize, limit: usize) -> Result<()> {
    if amount > limit {
        let message = format!("Cannot exceed quota for {quota}: {limit}");
        return Err(ApiError::new(409, "LimitExceeded", message));
    }
    Ok(())
}

/// A parameter that is the name of an entity.
pub fn name<'a>(input: &Input<'a>, parameter: &str, longest: usize) -> Result<&'a str> {
    let name = input.required(parameter)?;
    let allowed = |c: char| c.is_ascii_alphanumeric() || "+=,.@_-".contains(c);
    if name.len() > longest || !name.chars().all(allowed) {
        return Err(input.invalid(format!(
            "{parameter} must be at most {longest} letters, digits or characters from +=,.@_-"
        )));
    }
    Ok(name)
}

fn path<'a>(input: &Input<'a>) -> Result<&'a str> {
    let path = input.text("Path").unwrap_or("/");
    let printable = path.len() <= 512 && path.chars().all(|c| c.is_ascii_graphic());
    if !(printable && path.starts_with('/') && path.ends_with('/')) {
        return Err(input.invalid("Path must be printable ASCII that begins and ends with /."));
    }
    Ok(path)
}

/// The description that was given, unless it is empty.
fn description(input: &Input) -> Result<Option<String>> {
    let text = input.text("Description").unwrap_or_default();
    let allowed = |c| matches!(c, '\t' | '\n' | '\r' | ' '..='~' | '\u{a1}'..='\u{ff}');
    if text.chars().count() > 1000 || !text.chars().all(allowed) {
        return Err(input.invalid("Description must be at most 1000 Latin-1 characters."));
    }
    Ok((!text.is_empty()).then(|| text.to_owned()))
}

/// An entity's ID: four letters for its kind, and the rest drawn from `source`.
pub fn unique_id(prefix: &str, source: &str) -> String {
    format!("{prefix}{}", entropy::hex(source, 17).to_uppercase())
}

pub fn date(time: Timestamp) -> String {
    format!("{time:.0}")
}

/// One page of `items` under `member`. Each item comes with a key, and the keys ascend.
fn page<K: AsRef<str>, T>(
    input: &Input,
    member: &str,
    items: impl IntoIterator<Item = (K, T)>,
    render: impl Fn(T) -> Value,
) -> Answer {
    let size = input.number("MaxItems", 1..=1000)?.unwrap_or(100);
    let marker = input.text("Marker").unwrap_or_default();
    let mut rest = items.into_iter().skip_while(|(key, _)| key.as_ref() < marker);
    let items: Vec<_> = rest.by_ref().take(size).map(|(_, item)| render(item)).collect();
    let next = rest.next().map(|(key, _)| key.as_ref().to_owned());
    Ok(json!({member: items, "IsTruncated": next.is_some(), "Marker": next}))
}
