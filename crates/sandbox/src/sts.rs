//! STS, and whose an access key is.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::arn::{self, Arn, DEFAULT_ACCOUNT};
use crate::context::Context;
use crate::iam::{self, Role};
use crate::state::{Row, World};
use crate::wire::{Action, Answer, ApiError, Input, Result};
use crate::{Call, entropy};

pub const ACTIONS: &[Action] = &[
    Action("GetCallerIdentity", "", get_caller_identity),
    Action("AssumeRole", "RoleArn", assume_role),
];

/// Who is behind an access key.
#[derive(Clone, Serialize, Deserialize)]
pub struct Session {
    account: String,
    arn: String,
    user_id: String,
    role_arn: Option<String>,
}

impl Row for Session {}

pub fn account_of(world: &World, access_key: &str) -> String {
    match world.sessions.get(access_key) {
        Some(session) => session.account.clone(),
        None if arn::is_account(access_key) => access_key.to_owned(),
        None => DEFAULT_ACCOUNT.to_owned(),
    }
}

fn caller(world: &World, call: &Call) -> Session {
    holder(world, &call.access_key, &call.region)
}

fn holder(world: &World, access_key: &str, region: &str) -> Session {
    let account = account_of(world, access_key);
    world.sessions.get(access_key).cloned().unwrap_or_else(|| Session {
        arn: format!("arn:{}:iam::{account}:user/sandbox", arn::partition_of(region)),
        user_id: iam::unique_id("AIDA", &account),
        role_arn: None,
        account,
    })
}

/// The ARN of the user or the role that makes a call.
pub fn principal(world: &World, call: &Call) -> String {
    principal_of(world, &call.access_key, &call.region)
}

/// The ARN of the user or the role that signs with a key.
pub fn principal_of(world: &World, access_key: &str, region: &str) -> String {
    let holder = holder(world, access_key, region);
    holder.role_arn.unwrap_or(holder.arn)
}

/// The message for a call that its caller may not make.
pub fn denial(world: &World, call: &Call) -> String {
    let Call { service, operation, resource, .. } = call;
    let user = caller(world, call).arn;
    let resource = call.parameters["RoleArn"].as_str().unwrap_or(resource);
    let resource = if resource.is_empty() { "*" } else { resource };
    format!(
        "User: {user} is not authorized to perform: {service}:{operation} on resource: {resource}"
    )
}

fn get_caller_identity(cx: &mut Context, _: &Input) -> Answer {
    let caller = caller(cx.world, cx.call);
    Ok(json!({"Account": caller.account, "Arn": caller.arn, "UserId": caller.user_id}))
}

fn assume_role(cx: &mut Context, input: &Input) -> Answer {
    let text = input.required("RoleArn")?;
    let arn = Arn::iam(text, "role").ok_or_else(|| input.invalid(format!("{text} is invalid")))?;
    let name = iam::name(input, "RoleSessionName", 64)?;
    check_limits(input, name)?;
    let caller = caller(cx.world, cx.call);
    // A missing role and one that does not trust the caller look alike from outside.
    let role = cx.world.roles.get(&arn.iam_key());
    let role = role
        .filter(|role| role.assumed || (role.arn == text && trusts(role, &caller, cx.partition())))
        .ok_or_else(|| ApiError::new(403, "AccessDenied", denial(cx.world, cx.call)))?;
    let seconds = input.number("DurationSeconds", 900..=role.max_session)?.unwrap_or(3600);
    if seconds > 3600 && caller.role_arn.is_some() {
        return Err(input.invalid(
            "The requested DurationSeconds exceeds the 1 hour session limit for roles assumed by \
             role chaining.",
        ));
    }
    let expiry = cx.now().checked_add(SignedDuration::from_secs(seconds as i64));

    let Arn { partition, account, .. } = arn;
    let session = Session {
        account: account.to_owned(),
        arn: format!("arn:{partition}:sts::{account}:assumed-role/{}/{name}", role.name),
        user_id: format!("{}:{name}", role.id),
        role_arn: Some(role.arn.clone()),
    };
    // Renewing a session gives the same key, so that the table does not grow.
    let key = format!("ASIA{}", entropy::hex(&session.arn, 16).to_uppercase());
    let output = json!({
        "Credentials": {
            "AccessKeyId": key,
            "SecretAccessKey": "sandbox",
            "SessionToken": "sandbox",
            "Expiration": iam::date(expiry.unwrap_or(Timestamp::MAX)),
        },
        "AssumedRoleUser": {"Arn": session.arn, "AssumedRoleId": session.user_id},
    });
    cx.world.sessions.insert(key, session);
    Ok(output)
}

fn check_limits(input: &Input, session_name: &str) -> Result<()> {
    let is_external_id = |id: &str| {
        (2..=1224).contains(&id.len())
            && id.chars().all(|it| it.is_ascii_alphanumeric() || "_+=,.@:/-".contains(it))
    };
    let problem = if session_name.len() < 2 {
        "RoleSessionName must have at least 2 characters."
    } else if !input.text("ExternalId").is_none_or(is_external_id) {
        "ExternalId must be 2 to 1224 letters, digits or characters from _+=,.@:/-"
    } else if input.each("PolicyArns").count() > 10 {
        "PolicyArns must have at most 10 members."
    } else if input.text("Policy").is_some_and(|it| it.chars().count() > 2048) {
        "Policy must have at most 2048 characters."
    } else {
        return Ok(());
    };
    Err(input.invalid(problem))
}

fn trusts(role: &Role, caller: &Session, partition: &str) -> bool {
    let root = format!("arn:{partition}:iam::{}:root", caller.account);
    let names = ["*", &root, &caller.arn, caller.role_arn.as_deref().unwrap_or(&root)];
    role.trust.lets_assume("AWS", &names)
}
