//! `GetAccountAuthorizationDetails`: many roles, users, groups and policies in one call.

use std::collections::BTreeMap;

use serde_json::Value;

use super::holder::{self, with_policies};
use super::{Group, Policy, Role, User, attachment, group, instance_profile};
use super::{policy_version, split_page};
use crate::arn::Arn;
use crate::context::Context;
use crate::wire::{Answer, Input};

enum Entity<'a> {
    Role(&'a Role),
    User(&'a User),
    Group(&'a Group),
    Policy(&'a Policy),
}

pub fn details(cx: &mut Context, input: &Input) -> Answer {
    let filter: Vec<String> = input.list("Filter")?;
    let known = ["User", "Role", "Group", "LocalManagedPolicy", "AWSManagedPolicy"];
    if let Some(unknown) = filter.iter().find(|kind| !known.contains(&kind.as_str())) {
        return Err(input.invalid(format!("Filter {unknown} is not valid.")));
    }
    let wants = |kind: &str| filter.is_empty() || filter.iter().any(|wanted| wanted == kind);
    let from_aws = if wants("AWSManagedPolicy") { aws_policies_in_use(cx) } else { Vec::new() };
    let roles = holder::all::<Role>(cx).filter(|_| wants("Role"));
    let users = holder::all::<User>(cx).filter(|_| wants("User"));
    let groups = holder::all::<Group>(cx).filter(|_| wants("Group"));
    let local = cx.world.policies.under(&cx.iam_key("")).filter(|_| wants("LocalManagedPolicy"));

    let entities: BTreeMap<_, _> = roles
        .map(|(_, role)| (&role.arn, Entity::Role(role)))
        .chain(users.map(|(_, user)| (&user.arn, Entity::User(user))))
        .chain(groups.map(|(_, group)| (&group.arn, Entity::Group(group))))
        .chain(local.chain(&from_aws).map(|policy| (&policy.arn, Entity::Policy(policy))))
        .collect();
    let lists = ["RoleDetailList", "UserDetailList", "GroupDetailList", "Policies"];
    split_page(input, &lists, entities, |entity| match entity {
        Entity::Role(role) => (lists[0].into(), role_detail(cx, role)),
        Entity::User(user) => (lists[1].into(), user_detail(cx, user)),
        Entity::Group(group) => (lists[2].into(), with_policies(group, group.render())),
        Entity::Policy(policy) => (lists[3].into(), policy_detail(cx, policy)),
    })
}

fn aws_policies_in_use(cx: &Context) -> Vec<Policy> {
    let attached = attachment::uses(cx).filter(|it| !it.is_boundary).map(|it| it.policy);
    let from_aws = |text: &String| {
        let arn = Arn::parse(text).filter(|arn| arn.account == "aws")?;
        Some(Policy::assumed(text, arn, super::aws_managed::CREATED))
    };
    attached.filter_map(from_aws).collect()
}

fn role_detail(cx: &Context, role: &Role) -> Value {
    let mut view = with_policies(role, role.with_tags_and_boundary(role.outline()));
    view["InstanceProfileList"] =
        instance_profile::holding(cx, role).map(|(_, profile)| profile.render(cx)).collect();
    view
}

fn user_detail(cx: &Context, user: &User) -> Value {
    let mut view = with_policies(user, user.render());
    view["GroupList"] = group::of(cx, user).map(|(_, group)| group.name.as_str()).collect();
    view
}

fn policy_detail(cx: &Context, policy: &Policy) -> Value {
    let mut view = policy.outline(cx);
    let newest_first = policy.versions.keys().rev();
    view["PolicyVersionList"] =
        newest_first.map(|&number| policy_version::render(policy, number, true)).collect();
    view
}
