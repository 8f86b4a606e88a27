//! IAM.

mod actions;
mod attachment;
mod authorization;
mod aws_managed;
mod credentials;
mod document;
mod group;
mod holder;
mod inline;
mod instance_profile;
mod oidc_provider;
mod policy;
mod policy_version;
mod role;
mod service_linked;
mod tags;
mod user;

use jiff::Timestamp;
use serde_json::{Value, json};

pub use actions::ACTIONS;
pub use group::Group;
pub use instance_profile::InstanceProfile;
pub use oidc_provider::OidcProvider;
pub use policy::Policy;
pub use role::Role;
pub use service_linked::{DeletionTask, finish_deletion};
pub use user::User;

use crate::entropy;
use crate::wire::{Answer, ApiError, Input, Paging, Result};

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

fn path<'a>(input: &Input<'a>, parameter: &str) -> Result<&'a str> {
    let path = input.text(parameter).unwrap_or("/");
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
    let paging = Paging {
        size: "MaxItems",
        sizes: 1..=1000,
        usual: 100,
        token: "Marker",
        bad_token: "ValidationError",
    };
    let (items, next) = paging.cut(input, items)?;
    let items = Vec::from_iter(items.into_iter().map(render));
    Ok(json!({member: items, "IsTruncated": next.is_some(), "Marker": next}))
}

/// One page that runs across several lists, so any of them can be empty while more is to come.
/// `render` also says which list an item belongs in.
fn split_page<K: AsRef<str>, T>(
    input: &Input,
    lists: &[&str],
    items: impl IntoIterator<Item = (K, T)>,
    render: impl Fn(T) -> (String, Value),
) -> Answer {
    let mut output = page(input, lists[0], items, |item| json!(render(item)))?;
    let mixed = output[lists[0]].as_array_mut().map(std::mem::take).unwrap_or_default();
    for list in lists {
        output[list] = mixed.iter().filter(|it| it[0] == *list).map(|it| it[1].clone()).collect();
    }
    Ok(output)
}
