//! Managed policies on roles: attached, or as a permissions boundary.

use serde_json::{Value, json};

use super::{Role, no_such_entity, page, policy, role, within_quota};
use crate::arn::Arn;
use crate::context::Context;
use crate::wire::{Answer, Input, Result};

/// The ARN of a policy that a role can be given.
pub fn attachable(cx: &mut Context, arn: &str) -> Result<String> {
    let policy = policy::lookup(cx, arn)?;
    policy
        .map(|policy| policy.arn)
        .ok_or_else(|| no_such_entity(format!("Policy {arn} does not exist or is not attachable.")))
}

pub fn attach(cx: &mut Context, input: &Input) -> Answer {
    let quota = cx.config.quotas.attached_policies;
    let arn = attachable(cx, input.required("PolicyArn")?)?;
    let role = role::edit(cx, input)?;
    role.attached.insert(arn);
    within_quota("PoliciesPerRole", role.attached.len(), quota)?;
    Ok(json!({}))
}

pub fn detach(cx: &mut Context, input: &Input) -> Answer {
    let arn = input.required("PolicyArn")?;
    if !role::edit(cx, input)?.attached.remove(arn) {
        return Err(no_such_entity(format!("Policy {arn} was not found.")));
    }
    Ok(json!({}))
}

pub fn list(cx: &mut Context, input: &Input) -> Answer {
    let prefix = input.text("PathPrefix").unwrap_or("/");
    let attached = role::find(cx, input)?.attached.iter().map(|arn| (arn, arn.as_str()));
    let under = |arn| Arn::parse(arn).is_some_and(|arn| arn.path().starts_with(prefix));
    page(input, "AttachedPolicies", attached.filter(|(_, arn)| under(arn)), render)
}

pub fn render(arn: &str) -> Value {
    json!({"PolicyArn": arn, "PolicyName": arn.rsplit('/').next()})
}

pub fn put_boundary(cx: &mut Context, input: &Input) -> Answer {
    role::edit(cx, input)?.boundary = Some(attachable(cx, input.required("PermissionsBoundary")?)?);
    Ok(json!({}))
}

pub fn delete_boundary(cx: &mut Context, input: &Input) -> Answer {
    let removed = role::edit(cx, input)?.boundary.take();
    removed.map(|_| json!({})).ok_or_else(|| no_such_entity("The role has no boundary."))
}

pub fn list_entities(cx: &mut Context, input: &Input) -> Answer {
    let arn = policy::find(cx, input)?.arn;
    let usage = input.text("PolicyUsageFilter");
    let uses = |role: &Role| {
        (usage != Some("PermissionsBoundary") && role.attached.contains(&arn))
            || (usage != Some("PermissionsPolicy") && role.boundary.as_ref() == Some(&arn))
    };
    let wanted = input.text("EntityFilter").is_none_or(|kind| kind == "Role");
    let roles = cx.world.roles.entries(&cx.iam_key("")).filter(|(_, role)| wanted && uses(role));
    let render = |role: &Role| json!({"RoleName": role.name, "RoleId": role.id});
    let mut output = page(input, "PolicyRoles", roles, render)?;
    output["PolicyUsers"] = json!([]);
    output["PolicyGroups"] = json!([]);
    Ok(output)
}
