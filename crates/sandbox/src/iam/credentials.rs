//! A user's access keys and password. They keep it from being deleted, and sign nobody in.

use serde_json::{Value, json};

use super::{already_exists, date, no_such_entity, page, unique_id, user, within_quota};
use crate::context::Context;
use crate::wire::{Answer, ApiError, Input};

pub fn create_key(cx: &mut Context, input: &Input) -> Answer {
    let (id, secret, now) = (unique_id("AKIA", &cx.fresh_hex(32)), cx.fresh_hex(40), cx.now());
    let user = user::edit(cx, input)?;
    user.access_keys.insert(id.clone(), now);
    within_quota("AccessKeysPerUser", user.access_keys.len(), 2)?;
    let mut key = render_key(&user.name, &id, now);
    key["SecretAccessKey"] = secret.into();
    Ok(json!({"AccessKey": key}))
}

pub fn list_keys(cx: &mut Context, input: &Input) -> Answer {
    let user = user::find(cx, input)?;
    let keys = user.access_keys.iter().map(|key| (key.0, key));
    page(input, "AccessKeyMetadata", keys, |(id, created)| render_key(&user.name, id, *created))
}

pub fn delete_key(cx: &mut Context, input: &Input) -> Answer {
    let id = input.required("AccessKeyId")?;
    let missing = || no_such_entity(format!("The Access Key with id {id} cannot be found."));
    user::edit(cx, input)?.access_keys.remove(id).map(|_| json!({})).ok_or_else(missing)
}

fn render_key(user: &str, id: &str, created: jiff::Timestamp) -> Value {
    json!({"UserName": user, "AccessKeyId": id, "Status": "Active", "CreateDate": date(created)})
}

pub fn create_password(cx: &mut Context, input: &Input) -> Answer {
    input.required("Password")?;
    let now = cx.now();
    let user = user::edit(cx, input)?;
    if user.password.replace(now).is_some() {
        return Err(already_exists(format!(
            "Login Profile for user {} already exists.",
            user.name
        )));
    }
    get_password(cx, input)
}

pub fn get_password(cx: &mut Context, input: &Input) -> Answer {
    let user = user::find(cx, input)?;
    let created = user.password.ok_or_else(|| no_password(&user.name))?;
    Ok(json!({"LoginProfile": {"UserName": user.name, "CreateDate": date(created)}}))
}

pub fn delete_password(cx: &mut Context, input: &Input) -> Answer {
    let user = user::edit(cx, input)?;
    user.password.take().map(|_| json!({})).ok_or_else(|| no_password(&user.name))
}

fn no_password(user: &str) -> ApiError {
    no_such_entity(format!("Login Profile for User {user} cannot be found."))
}

/// The list of a sort of credential that no simulated call makes.
pub fn list_none(cx: &mut Context, input: &Input, member: &str) -> Answer {
    user::find(cx, input)?;
    page(input, member, None::<(&str, Value)>, |item| item)
}
