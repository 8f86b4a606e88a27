//! EKS Anywhere on vSphere: a Cluster expands into Cluster API objects in `eksa-system`.
//!
//! Those make and heal the machines by themselves. So whatever is wrong with a Cluster, or with the
//! configs that it names, only keeps them as they are.

mod addons;
mod checks;
mod children;
mod config;
pub(crate) mod endpoint;
mod expansion;
mod installed;
mod status;

use jiff::Timestamp;
use kedge_api::anywhere::{
    BundlesSpec, ClusterSpec, DatacenterConfigSpec, DatacenterConfigStatus, MachineConfigSpec,
    OidcConfigSpec, annotations,
};
use kedge_api::summary::Summary;
use kedge_api::{Object, ObjectKey, Spec, capi};
use kedge_plan::resources::child::Child;
use kedge_plan::{Access, Cause, Claim, ClaimKey, Code, Pending, Report, Terms, Want};
use serde_json::{Map, Value};

use self::children::slot;
use self::config::{Config, errors, part_key};
use self::installed::Installed;
pub(crate) use self::installed::source;
use crate::capi::vsphere::access_to;
use crate::spec::checked;
use crate::terms::shared;
use crate::{Context, Lowered, Translator, fields};

/// The registry.
pub(crate) static KINDS: &[Translator] = &[
    Translator { kind: ClusterSpec::KIND, lower, status: status::of_cluster, amend: |_, _| {} },
    Translator { status: datacenter_status, ..input::<DatacenterConfigSpec>() },
    input::<MachineConfigSpec>(),
    input::<OidcConfigSpec>(),
    input::<BundlesSpec>(),
];

fn lower(cluster: &Object, context: &Context) -> Lowered {
    let mut terms = shared(cluster, context.namespace_of(cluster));
    terms.paused |= cluster.annotation(annotations::PAUSED) == Some("true");
    terms.retain = terms.retain.or(context.defaults.retain.then_some(true));
    let root = part_key::<capi::ClusterSpec>(&cluster.metadata.name);
    let installed = Installed::of(&cluster.key(), context.objects);
    if cluster.is_deleting() {
        return deletion(cluster, &root, &installed, terms);
    }
    if let Err(cause) = has_name(cluster, &root, &terms, context) {
        let claims = vec![Claim::nameless(Claim::MAIN, Want::Broken(cause.clone()))];
        return Lowered {
            access: Ok(Access::default()),
            terms,
            claims,
            unsure: Some(cause),
            goes_with: None,
        };
    }

    let config = Config::read(cluster, context.objects).and_then(|config| {
        let access = access_to(&config.datacenter, context);
        Ok((access.map_err(|cause| vec![cause])?, config))
    });
    let mut parts = Vec::from_iter(installed.parts.keys().cloned());
    let (access, mut claims, unsure) = match config {
        Ok((access, config)) => {
            let mut claims = children::claims(&config, &installed, &terms);
            parts =
                claims.iter().filter_map(|it| it.id.value.as_ref().ok()).map(Child::key).collect();
            claims.push(addons::release::claim(cluster, &config.spec, context));
            // They must not hold up a cluster that is being deleted, and is to be made again.
            let inside = Terms { goes_with_parent: true, ..terms.clone() };
            let addons = addons(cluster, &config, &installed, context).into_iter();
            claims.extend(addons.map(|claim| claim.on(inside.clone())));
            (access, claims, None)
        }
        Err(faults) => (Access::default(), broken(&faults), faults.into_iter().next()),
    };
    claims.extend(status::claims(cluster, &parts, context.objects));
    Lowered { access: Ok(access), terms, claims, unsure, goes_with: None }
}

/// Add-ons are told of the cluster's addresses and its vCenter, and must not hear of an edit of
/// those that is refused.
fn addons(
    cluster: &Object,
    config: &Config,
    installed: &Installed,
    context: &Context,
) -> Vec<Claim> {
    let mut claims = addons::claims(cluster, &config.spec, &config.datacenter, context);
    let root = expansion::cluster(config);
    if !root.changed(installed.parts.get(&root.key)).is_empty() {
        let message = "add-ons stay as they are while the cluster differs from its manifest";
        let want = Want::Broken(Code::DependencyNotReady.because(message));
        claims.iter_mut().for_each(|claim| claim.want = want.clone());
    }
    claims
}

/// A claim for each fault, so that all are reported together. The first is in the slot of the
/// bundle, which would otherwise be dropped, and forget what it has pinned.
fn broken(faults: &[Cause]) -> Vec<Claim> {
    let others = (1..).map(|index| format!("fault/{index}"));
    let slots = [addons::release::SLOT.into()].into_iter().chain(others);
    slots
        .zip(faults)
        .map(|(slot, cause)| Claim::nameless(slot, Want::Broken(cause.clone())))
        .collect()
}

/// All namespaces share `eksa-system`, so the first Cluster of a name keeps it.
fn has_name(cluster: &Object, root: &ObjectKey, terms: &Terms, context: &Context) -> Pending<()> {
    let Some(found) = context.objects.manifest(root) else { return Ok(()) };
    match installed::source(found) {
        Some(source) if source == cluster.key() => Ok(()),
        Some(source) if context.objects.manifest(&source).is_some() => Err(Code::ClaimedTwice
            .because(format!(
                "{source} has the same name, and so the objects in {}",
                root.namespace
            ))
            .fix("give this cluster another name")
            .at("metadata.name")),
        _ if terms.adopt => Ok(()),
        _ => Err(Code::NotOurs.because(format!("{root} exists, and was not made for this object"))),
    }
}

/// The Cluster API Cluster takes its own along, in their order. What is left then goes too. None of
/// that needs a config, a bundle or a password.
fn deletion(cluster: &Object, root: &ObjectKey, installed: &Installed, terms: Terms) -> Lowered {
    let is_going = installed.parts.get(root).is_some_and(|it| it.is_deleting);
    let outlasts = Vec::from_iter(is_going.then(|| root.clone()));
    let gone = |part: &ObjectKey| Claim::new(slot(part), Child::id(part), Want::Nothing);
    let mut claims = Vec::from_iter(installed.parts.keys().filter(|it| *it != root).map(gone));
    claims.push(gone(root).on(Terms { outlasts, ..terms.clone() }));
    claims.push(Claim::nameless(Claim::MAIN, Want::Nothing));
    let after = vec![ClaimKey::new(cluster.key(), &slot(root))];
    let terms = Terms { after, goes_with_parent: true, ..terms };
    Lowered { access: Ok(Access::default()), terms, claims, unsure: None, goes_with: None }
}

/// The vCenter of a part's Cluster, if that is being deleted. It then writes no part any more, and
/// a new certificate must not hold up the deletion.
pub(crate) fn parting_datacenter(part: &Object, context: &Context) -> Option<DatacenterConfigSpec> {
    let cluster = context.objects.manifest(&source(part)?).filter(|it| it.is_deleting())?;
    let name = ClusterSpec::of(cluster).ok()?.datacenter_ref.name;
    let key = DatacenterConfigSpec::KIND.key(&cluster.metadata.namespace, &name);
    DatacenterConfigSpec::of(context.objects.manifest(&key)?).ok()
}

/// A kind that only Clusters read.
const fn input<S: Spec>() -> Translator {
    Translator { kind: S::KIND, lower: lower_input, status: input_status, amend: |_, _| {} }
}

fn lower_input(object: &Object, _: &Context) -> Lowered {
    let want = checked(object).map_or_else(Want::Broken, Want::known);
    Lowered::single(Ok(Access::default()), Terms::default(), Claim::nameless(Claim::MAIN, want))
}

fn input_status(_: &Object, report: &Report, _: Timestamp) -> Map<String, Value> {
    Map::from_iter([(Summary::FIELD.into(), fields(&report.summary).into())])
}

fn datacenter_status(object: &Object, report: &Report, now: Timestamp) -> Map<String, Value> {
    let fault = errors(object).into_iter().next();
    let mut status = fields(DatacenterConfigStatus {
        spec_valid: Some(fault.is_none()),
        failure_message: fault.map(|it| it.message().into()),
        observed_generation: object.metadata.generation,
    });
    status.extend(input_status(object, report, now));
    status
}
