//! `GetAccountAuthorizationDetails`: many roles and policies in one call.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Policy, Role, attachment, instance_profile, page, policy_version};
use crate::arn::Arn;
use crate::context::Context;
use crate::wire::{Answer, Input};

enum Entity<'a> {
    Role(&'a Role),
    Policy(&'a Policy),
}

pub fn details(cx: &mut Context, input: &Input) -> Answer {
    let filter: Vec<String> = input.list("Filter")?;
    let known = ["User", "Role", "Group", "LocalManagedPolicy", "AWSManagedPolicy"];
    if let Some(unknown) = filter.iter().find(|kind| !known.contains(&kind.as_str())) {
        return Err(input.invalid(format!("Filter {unknown} is not valid.")));
    }
    let wants = |kind: &str| filter.is_empty() || filter.iter().any(|wanted| wanted == kind);
    let account = cx.iam_key("");
    let from_aws = if wants("AWSManagedPolicy") { aws_policies_in_use(cx) } else { Vec::new() };
    let roles = cx.world.roles.under(&account).filter(|_| wants("Role"));
    let local = cx.world.policies.under(&account).filter(|_| wants("LocalManagedPolicy"));

    // One page runs across all the lists, so any of them can be empty while more is to come.
    let entities: BTreeMap<_, _> = roles
        .map(|role| (&role.arn, Entity::Role(role)))
        .chain(local.chain(&from_aws).map(|policy| (&policy.arn, Entity::Policy(policy))))
        .collect();
    let mut output = page(input, "Policies", entities, |entity| match entity {
        Entity::Role(role) => role_detail(cx, role),
        Entity::Policy(policy) => policy_detail(cx, policy),
    })?;
    let mixed = output["Policies"].as_array_mut().map(std::mem::take).unwrap_or_default();
    let (roles, policies): (Vec<_>, _) = mixed.into_iter().partition(|it| it["RoleId"].is_string());
    output["RoleDetailList"] = roles.into();
    output["Policies"] = policies.into();
    output["UserDetailList"] = json!([]);
    output["GroupDetailList"] = json!([]);
    Ok(output)
}

fn aws_policies_in_use(cx: &Context) -> Vec<Policy> {
    let attached = cx.world.roles.under(&cx.iam_key("")).flat_map(|role| &role.attached);
    let from_aws = |text: &String| {
        let arn = Arn::parse(text).filter(|arn| arn.account == "aws")?;
        Some(Policy::assumed(text, arn, super::aws_managed::CREATED))
    };
    attached.filter_map(from_aws).collect()
}

fn role_detail(cx: &Context, role: &Role) -> Value {
    let mut view = role.with_tags_and_boundary(role.outline());
    view["AttachedManagedPolicies"] =
        role.attached.iter().map(|arn| attachment::render(arn)).collect();
    view["RolePolicyList"] = role
        .inline
        .iter()
        .map(|(name, document)| json!({"PolicyName": name, "PolicyDocument": document.encoded()}))
        .collect();
    view["InstanceProfileList"] =
        instance_profile::holding(cx, role).map(|profile| profile.render(cx, role)).collect();
    view
}

fn policy_detail(cx: &Context, policy: &Policy) -> Value {
    let mut view = policy.outline(cx);
    let newest_first = policy.versions.keys().rev();
    view["PolicyVersionList"] =
        newest_first.map(|&number| policy_version::render(policy, number, true)).collect();
    view
}
