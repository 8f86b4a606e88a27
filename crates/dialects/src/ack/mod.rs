//! AWS Controllers for Kubernetes: each object is one resource.

mod access;
mod adoption;
mod eks;
mod export;
mod iam;
pub(crate) mod import;
mod lowering;
mod status;

use kedge_api::ack::annotations;
use kedge_api::{Object, Spec};
use kedge_plan::{Claim, Field, Naming, Pending, Resource, ResourceId, Tags, Terms, Want};

use self::lowering::Lowering;
use crate::spec::{checked, spec_of};
use crate::{Context, Lowered, Translator};

/// The registry.
pub(crate) static KINDS: &[Translator] = &[
    translator::<kedge_api::ack::eks::AddonSpec>(),
    translator::<kedge_api::ack::eks::ClusterSpec>(),
    translator::<kedge_api::ack::eks::NodegroupSpec>(),
    translator::<kedge_api::ack::eks::AccessEntrySpec>(),
    translator::<kedge_api::ack::eks::CapabilitySpec>(),
    translator::<kedge_api::ack::eks::FargateProfileSpec>(),
    translator::<kedge_api::ack::eks::IdentityProviderConfigSpec>(),
    translator::<kedge_api::ack::eks::PodIdentityAssociationSpec>(),
    translator::<kedge_api::ack::iam::GroupSpec>(),
    translator::<kedge_api::ack::iam::InstanceProfileSpec>(),
    translator::<kedge_api::ack::iam::OidcProviderSpec>(),
    translator::<kedge_api::ack::iam::PolicySpec>(),
    translator::<kedge_api::ack::iam::RoleSpec>(),
    translator::<kedge_api::ack::iam::ServiceLinkedRoleSpec>(),
    translator::<kedge_api::ack::iam::UserSpec>(),
    export::TRANSLATOR,
];

/// The slot of an object's one resource.
const SLOT: &str = Claim::MAIN;

type Wanted<K> = <<K as AckKind>::Resource as Resource>::Wanted;

/// How an ACK kind maps to its resource. It is implemented by the kind's spec.
trait AckKind: Spec {
    type Resource: Resource;

    /// The field that names the resource.
    const NAME: &'static str = "spec.name";

    /// The field that tells resources of one name apart, if there is one.
    const QUALIFIER: Option<&'static str> = None;

    /// Each top-level field that another, a reference, can stand in for.
    const STAND_INS: &'static [(&'static str, &'static str)] = &[];

    /// Status fields that change by themselves, and so are written only along with another.
    const TICKING: &'static [&'static str] = &[];

    /// The resource that the object names.
    fn id(&self, cx: &Lowering) -> Pending<ResourceId>;

    /// What the resource should be like. The spec has passed [`kedge_api::check`].
    fn wanted(&self, cx: &Lowering) -> Pending<Wanted<Self>>;

    /// Adds the terms that only this kind has.
    fn terms(&self, _cx: &Lowering, _terms: &mut Terms) {}

    /// The status fields that only this kind has.
    fn status(resource: &Self::Resource) -> Self::Status;

    /// The spec that describes a resource as it is.
    fn describe(id: &ResourceId, resource: &Self::Resource) -> Self;
}

const fn translator<K: AckKind>() -> Translator {
    Translator {
        kind: K::KIND,
        lower: lower::<K>,
        status: status::status::<K>,
        amend: adoption::fill::<K>,
    }
}

fn lower<K: AckKind>(object: &Object, context: &Context) -> Lowered {
    let access = access::of(object, context);
    let mut terms = terms(object, context);
    let (id, want) = match (&access, spec_of::<K>(object)) {
        (Ok(access), Ok(spec)) => {
            let cx = Lowering { object, context, scope: &access.scope };
            spec.terms(&cx, &mut terms);
            (spec.id(&cx), want(&spec, &cx, &terms).unwrap_or_else(Want::Broken))
        }
        (_, Err(cause)) => (Err(cause.clone()), Want::Broken(cause)),
        (Err(cause), _) => (Err(cause.clone()), Want::Broken(cause.clone())),
    };
    let by_reference = !object.spec()["clusterRef"].is_null();
    let cluster = if by_reference { "spec.clusterRef" } else { "spec.clusterName" };
    let naming =
        Naming { parent: K::Resource::PART_OF.and(Some(cluster)), qualifier: K::QUALIFIER };
    let claim = Claim { naming, ..Claim::named(SLOT, Field::new(K::NAME, id), want) };
    Lowered::single(access, terms, claim)
}

fn want<K: AckKind>(spec: &K, cx: &Lowering, terms: &Terms) -> Pending<Want> {
    checked(cx.object)?;
    if terms.read_only || adoption::is_unfilled(cx.object) {
        return Ok(Want::AsFound);
    }
    spec.wanted(cx).map(Want::spec::<K::Resource>)
}

fn terms(object: &Object, context: &Context) -> Terms {
    let namespace = context.namespace_of(object);
    let shared = crate::terms::shared(object, namespace);
    let is_on = |name| object.annotation(name).is_some_and(|value| value != "false");
    let adoption = object.annotation(annotations::ADOPTION_POLICY);
    let deletion_policy = object.annotation(annotations::DELETION_POLICY).or_else(|| {
        namespace?.annotation(&annotations::namespace_deletion_policy(&object.key().group))
    });
    let ignored = object.annotation(annotations::IGNORE_FIELD_DRIFT).unwrap_or_default();
    let ignored = ignored.split(',').map(str::trim).filter(|path| !path.is_empty());
    let token = object.spec()["clientRequestToken"].as_str();
    Terms {
        adopt: shared.adopt
            || matches!(adoption, Some(annotations::ADOPT | annotations::ADOPT_OR_CREATE)),
        must_exist: adoption == Some(annotations::ADOPT) || is_on(annotations::ADOPTED),
        read_only: is_on(annotations::READ_ONLY),
        retain_alone: deletion_policy.map_or(context.defaults.retain, |policy| policy != "delete"),
        ignored: ignored.map(|path| format!("spec.{}", path.trim_start_matches("spec."))).collect(),
        birth_tags: birth_tags(object, &context.defaults.tags),
        token: token.filter(|token| !token.is_empty()).map(str::to_owned),
        ..shared
    }
}

/// Upstream's tags, which people's cost reports and IAM conditions look for.
fn birth_tags(object: &Object, operators: &Tags) -> Tags {
    let namespace = &object.metadata.namespace;
    let version = concat!("kedge-", env!("CARGO_PKG_VERSION"));
    let mut tags = Tags::from([
        ("services.k8s.aws/namespace".into(), namespace.clone()),
        ("services.k8s.aws/controller-version".into(), version.into()),
    ]);
    tags.extend(operators.iter().map(|(key, value)| {
        let value = value.replace("%K8S_NAMESPACE%", namespace);
        (key.clone(), value.replace("%K8S_RESOURCE_NAME%", &object.metadata.name))
    }));
    tags
}
