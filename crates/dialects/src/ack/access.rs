//! Which account and region an object is for. In doubt there is none: never the default.

use kedge_api::ack::annotations::{
    ACCOUNT_MAP, DEFAULT_REGION, OWNER_ACCOUNT_ID, REGION, TEAM_ID, TEAM_MAP,
};
use kedge_api::{GroupKind, Object, is_region};
use kedge_plan::{Access, Arn, Assumption, Code, Pending, Scope};

use crate::Context;

/// Where upstream's chart keeps the maps of roles.
pub(super) const UPSTREAM_NAMESPACE: &str = "ack-system";

pub(super) fn of(object: &Object, context: &Context) -> Pending<Access> {
    let home = context.home.clone()?;
    let namespace = context.namespace_of(object);
    if namespace.is_none() && context.defaults.namespaces_are_objects {
        let message = format!("reading Namespace {}", object.metadata.namespace);
        return Err(Code::Observing.because(message));
    }
    let of_namespace = |name| namespace?.annotation(name);
    let region = region(object, REGION).or_else(|| region(namespace?, DEFAULT_REGION));
    let region = region.transpose()?.unwrap_or(home.region);

    let role = match (of_namespace(TEAM_ID), of_namespace(OWNER_ACCOUNT_ID)) {
        (Some(team), _) => Some(mapped_role(context, TEAM_MAP, team)?),
        (None, Some(account)) => Some(role_in(account, context)?),
        (None, None) => None,
    };
    let account = role.as_ref().map_or(home.account, |role| role.scope().account);
    let scope = Scope { partition: home.partition, account, region };
    Ok(Access { scope, roles: Vec::from_iter(role.map(Assumption::of)), ..Access::default() })
}

/// It becomes part of a host name, and nothing has checked what came through kubectl.
fn region(holder: &Object, annotation: &str) -> Option<Pending<String>> {
    let region = holder.annotation(annotation)?;
    Some(is_region(region).then(|| region.into()).ok_or_else(|| {
        Code::InvalidSpec
            .because(format!("{annotation} of {} is {region:?}, which is no region", holder.key()))
            .fix("write a region, like eu-west-1")
    }))
}

fn role_in(account: &str, context: &Context) -> Pending<Arn> {
    let role = mapped_role(context, ACCOUNT_MAP, account)?;
    if role.scope().account != account {
        let message = format!("{ACCOUNT_MAP} gives {role} for another account, {account}");
        return Err(Code::NoCredentials.because(message).fix("correct the ConfigMap"));
    }
    Ok(role)
}

fn mapped_role(context: &Context, map: &str, key: &str) -> Pending<Arn> {
    let system = context.defaults.system_namespace.as_str();
    let found = [system, UPSTREAM_NAMESPACE]
        .into_iter()
        .find_map(|namespace| context.objects.get(&GroupKind::CONFIG_MAP.key(namespace, map)));
    let role = found.and_then(|map| map.body.get("data")?.get(key)?.as_str());
    role.and_then(|role| Arn::parse(role.trim())).ok_or_else(|| {
        Code::NoCredentials
            .because(format!("the namespace names {key}, and {map} has no role for that"))
            .fix(format!("add \"{key}\": <role ARN> to the ConfigMap {system}/{map}"))
    })
}
