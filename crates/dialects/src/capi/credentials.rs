//! Which credentials and region a control plane is for. In doubt there are none: never Kedge's own.

use std::collections::BTreeMap;
use std::time::Duration;

use kedge_api::capi::{
    AllowedNamespaces, ControllerIdentitySpec, IdentityRef, LabelRequirement, LabelSelector,
    RoleIdentitySpec, StaticIdentitySpec,
};
use kedge_api::{GroupKind, Object, ObjectKey, Spec, is_region};
use kedge_plan::{Access, Assumption, Cause, Code, Keys, Pending, Scope};
use serde::Deserialize;

use crate::Context;
use crate::spec::{arn, checked, spec_of, text};

/// How the names of regions begin, outside the partition `aws`.
const PARTITIONS: [(&str, &str); 7] = [
    ("cn-", "aws-cn"),
    ("eu-isoe-", "aws-iso-e"),
    ("eusc-", "aws-eusc"),
    ("us-gov-", "aws-us-gov"),
    ("us-iso-", "aws-iso"),
    ("us-isob-", "aws-iso-b"),
    ("us-isof-", "aws-iso-f"),
];

pub(super) fn access(control_plane: &Object, context: &Context) -> Pending<Access> {
    let field = |name| control_plane.spec()[name].as_str().filter(|text| !text.is_empty());
    let region = match field("region") {
        Some(region) if is_region(region) => region.into(),
        // It becomes part of a host name, and nothing has checked what came through kubectl.
        Some(other) => {
            let cause = Code::InvalidSpec.because(format!("{other:?} is no region"));
            return Err(cause.fix("write a region, like eu-west-1").at("spec.region"));
        }
        None => context.home.clone()?.region,
    };
    let mut access = chain(control_plane, context)?;
    access.scope.region = region;
    let Scope { partition, account, .. } = match (access.role(), &access.keys) {
        (Some(role), _) => role.scope(),
        (None, Some(_)) => context.objects.account(&access).ok_or_else(|| {
            Code::Observing.because("finding out which account the identity's keys belong to")
        })??,
        (None, None) => context.home.clone()?,
    };
    let usual = PARTITIONS.iter().find(|(prefix, _)| access.scope.region.starts_with(prefix));
    let wanted = field("partition").unwrap_or(usual.map_or("aws", |(_, partition)| partition));
    if partition != wanted {
        return Err(Code::NoCredentials
            .because(format!(
                "the cluster is in the partition {wanted}, its identity in {partition}"
            ))
            .fix("correct spec.region or spec.partition, or name an identity of that partition"));
    }
    (access.scope.partition, access.scope.account) = (partition, account);
    Ok(access)
}

/// Follows the identities down to the one that needs no other. Each must allow the namespace.
fn chain(control_plane: &Object, context: &Context) -> Pending<Access> {
    let permit = |identity: &ObjectKey, allowed: Option<AllowedNamespaces>| {
        let namespace = &control_plane.metadata.namespace;
        allows(allowed, control_plane, context)?.then_some(()).ok_or_else(|| {
            Code::NoCredentials
                .because(format!("{identity} does not allow the namespace {namespace}"))
                .fix(format!("add {namespace} to spec.allowedNamespaces of {identity}"))
        })
    };
    let (mut access, mut seen) = (Access::default(), Vec::new());
    let mut key = named(control_plane, "identityRef")?;
    loop {
        let Some(identity) = context.objects.manifest(&key) else {
            return if key == implied() { Ok(access) } else { Err(missing(&key)) };
        };
        let faulty = |cause: Cause| {
            Code::NoCredentials
                .because(format!("{key} cannot be used: {}", cause.message()))
                .fix(format!("correct {key}"))
        };
        checked(identity).map_err(faulty)?;
        if key == implied() {
            let spec: ControllerIdentitySpec = spec_of(identity).map_err(faulty)?;
            return permit(&key, spec.allowed_namespaces).map(|()| access);
        }
        if key.is(StaticIdentitySpec::KIND) {
            let spec: StaticIdentitySpec = spec_of(identity).map_err(faulty)?;
            permit(&key, spec.allowed_namespaces.clone())?;
            return Ok(Access { keys: Some(keys(&spec, context)?), ..access });
        }
        let spec: RoleIdentitySpec = spec_of(identity).map_err(faulty)?;
        permit(&key, spec.allowed_namespaces.clone())?;
        access.roles.insert(0, assumption(spec).map_err(faulty)?);
        let source = named(identity, "sourceIdentityRef").map_err(faulty)?;
        seen.push(std::mem::replace(&mut key, source));
        if let Some(start) = seen.iter().position(|it| *it == key) {
            let names = Vec::from_iter(seen[start..].iter().chain([&key]).map(|it| &*it.name));
            let message = format!("identities are each other's source: {}", names.join(" > "));
            return Err(Code::DependencyCycle.because(message));
        }
    }
}

/// The identity that stands for Kedge's own credentials, whether or not it exists.
fn implied() -> ObjectKey {
    ControllerIdentitySpec::KIND.key("", ControllerIdentitySpec::NAME)
}

/// The identity that a field names. One that cannot be read does not count as left out.
fn named(holder: &Object, field: &str) -> Pending<ObjectKey> {
    let reference = Option::<IdentityRef>::deserialize(&holder.spec()[field]).ok();
    let key = reference.map(|it| it.map_or_else(implied, |it| it.key()));
    let is_identity = |key: &ObjectKey| {
        *key == implied() || key.is(RoleIdentitySpec::KIND) || key.is(StaticIdentitySpec::KIND)
    };
    key.filter(is_identity).ok_or_else(|| {
        Code::InvalidSpec
            .because(format!("spec.{field} of {} names no identity", holder.key()))
            .fix(
                "name an AWSClusterRoleIdentity, an AWSClusterStaticIdentity, or the \
             AWSClusterControllerIdentity called default",
            )
    })
}

fn missing(key: &ObjectKey) -> Cause {
    Code::ReferenceMissing.because(format!("{key} does not exist"))
}

fn assumption(spec: RoleIdentitySpec) -> Pending<Assumption> {
    let usual = Assumption::of(arn(&spec.role_arn)?);
    let seconds = spec.duration_seconds.and_then(|it| u64::try_from(it).ok()).filter(|it| *it > 0);
    Ok(Assumption {
        role: usual.role,
        session_name: text(&spec.session_name).unwrap_or(usual.session_name),
        lifetime: seconds.map_or(usual.lifetime, Duration::from_secs),
        external_id: text(&spec.external_id),
        policy: text(&spec.inline_policy),
        policy_arns: spec.policy_arns.unwrap_or_default(),
    })
}

/// Where a static identity's keys are: out of the tenants' reach.
pub(super) fn secret_of(spec: &StaticIdentitySpec, context: &Context) -> ObjectKey {
    GroupKind::SECRET.key(&context.defaults.system_namespace, &spec.secret_ref)
}

pub(super) fn keys(spec: &StaticIdentitySpec, context: &Context) -> Pending<Keys> {
    let key = secret_of(spec, context);
    let secret = context.objects.get(&key).ok_or_else(|| missing(&key))?;
    let value = |name: &str| {
        // A file, or `echo`, leaves a line break at the end. No header can carry one.
        let text = secret.secret_text(name)?.trim().to_owned();
        (!text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic())).then_some(text)
    };
    let required = |name| {
        value(name).ok_or_else(|| {
            Code::NoCredentials
                .because(format!("{key} has no usable {name}"))
                .fix("give the Secret the keys AccessKeyID and SecretAccessKey")
        })
    };
    let (id, secret) = (required("AccessKeyID")?, required("SecretAccessKey")?);
    Ok(Keys { id, secret, token: value("SessionToken") })
}

/// Nobody if it is unset, and everybody if it is `{}`. An empty list is not `{}`, and names nobody.
fn allows(allowed: Option<AllowedNamespaces>, user: &Object, context: &Context) -> Pending<bool> {
    let Some(AllowedNamespaces { list, selector }) = allowed else { return Ok(false) };
    let LabelSelector { match_expressions, match_labels } = selector.unwrap_or_default();
    let name = &user.metadata.namespace;
    let is_open = list.is_none() && match_expressions.is_none() && match_labels.is_none();
    if is_open || list.is_some_and(|list| list.contains(name)) {
        return Ok(true);
    }
    let (required, exact) =
        (match_expressions.unwrap_or_default(), match_labels.unwrap_or_default());
    if required.is_empty() && exact.is_empty() {
        return Ok(false);
    }
    let mut labels = match context.namespace_of(user) {
        Some(namespace) => namespace.metadata.labels.clone(),
        None if context.defaults.namespaces_are_objects => {
            return Err(Code::Observing.because(format!("reading Namespace {name}")));
        }
        None => BTreeMap::new(),
    };
    // An API server gives every namespace this label.
    labels.insert("kubernetes.io/metadata.name".into(), name.clone());
    Ok(exact.iter().all(|(key, value)| labels.get(key) == Some(value))
        && required.iter().all(|requirement| meets(&labels, requirement)))
}

/// A requirement that Kubernetes would call malformed is not met.
fn meets(labels: &BTreeMap<String, String>, requirement: &LabelRequirement) -> bool {
    let value = labels.get(&requirement.key);
    let values = requirement.values.as_deref().unwrap_or_default();
    let is_listed = value.is_some_and(|value| values.contains(value));
    match (requirement.operator.as_str(), values) {
        ("In", _) => is_listed,
        ("NotIn", [_, ..]) => !is_listed,
        ("Exists", []) => value.is_some(),
        ("DoesNotExist", []) => value.is_none(),
        _ => false,
    }
}
