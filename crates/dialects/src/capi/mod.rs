//! Cluster API with its AWS provider: a few objects together describe one cluster.
//!
//! The control plane, and the infrastructure of each pool, machine and Fargate profile, claim the
//! cloud's resources. The other kinds are inputs to those, make them, or report on them.

mod aws_machine;
mod aws_pool;
mod bootstrap_config;
mod cluster;
mod control_plane;
mod credentials;
mod etcd_cluster;
mod facts;
mod family;
mod fargate_profile;
mod identity;
mod joining;
mod kin;
mod kubeadm;
mod kubeadm_control_plane;
mod launch;
mod machine;
mod machine_pool;
mod names;
mod network;
mod pool;
mod role;
mod spent;
mod status;
mod tenancy;
mod terms;
mod user_data;
pub(crate) mod vsphere;
mod workload;

use kedge_api::{Object, Spec};
use kedge_plan::resources::machine::Survivor;
use kedge_plan::{Access, Claim, Guardians, Pending, Report, ResourceId, Terms, View, Want};

pub use self::family::references;
use self::family::{Eks, Family};
use self::kin::Kin;
pub(crate) use self::status::Reporting;
use crate::spec::{checked, spec_of};
use crate::{Context, Lowered, Translator};

/// The registry.
pub(crate) static KINDS: &[Translator] = &[
    translator::<kedge_api::capi::ClusterSpec>(),
    translator::<kedge_api::capi::ManagedClusterSpec>(),
    translator::<kedge_api::capi::ControlPlaneSpec>(),
    translator::<kedge_api::capi::KubeadmControlPlaneSpec>(),
    translator::<kedge_api::capi::EtcdClusterSpec>(),
    translator::<kedge_api::capi::MachineDeploymentSpec>(),
    translator::<kedge_api::capi::MachineSetSpec>(),
    translator::<kedge_api::capi::MachineSpec>(),
    translator::<kedge_api::capi::HealthCheckSpec>(),
    translator::<kedge_api::capi::MachinePoolSpec>(),
    translator::<kedge_api::capi::ManagedPoolSpec>(),
    translator::<kedge_api::capi::AwsMachinePoolSpec>(),
    translator::<kedge_api::capi::FargateProfileSpec>(),
    translator::<kedge_api::capi::AwsMachineSpec>(),
    translator::<kedge_api::capi::AwsMachineTemplateSpec>(),
    translator::<kedge_api::capi::VsphereClusterSpec>(),
    translator::<kedge_api::capi::VsphereMachineSpec>(),
    translator::<kedge_api::capi::VsphereMachineTemplateSpec>(),
    translator::<kedge_api::capi::EksConfigSpec>(),
    translator::<kedge_api::capi::EksConfigTemplateSpec>(),
    translator::<kedge_api::capi::NodeadmConfigSpec>(),
    translator::<kedge_api::capi::NodeadmConfigTemplateSpec>(),
    translator::<kedge_api::capi::KubeadmConfigSpec>(),
    translator::<kedge_api::capi::KubeadmConfigTemplateSpec>(),
    translator::<kedge_api::capi::ControllerIdentitySpec>(),
    translator::<kedge_api::capi::RoleIdentitySpec>(),
    translator::<kedge_api::capi::StaticIdentitySpec>(),
];

/// How a kind maps to resources. It is implemented by the kind's spec.
trait CapiKind: Spec {
    /// Whether its claims need the cluster's credentials.
    const IN_CLOUD: bool = false;

    /// The slots, by their beginning, that are kept up while the spec has an error.
    const VITAL: &'static [&'static str] = &[];

    /// Whether this object's claims need them.
    fn is_in_cloud(_family: &Family) -> bool {
        Self::IN_CLOUD
    }

    /// What the object wants, with one claim in [`Claim::MAIN`]. The spec may not have passed
    /// [`kedge_api::check`]: its resources are then only named, so that they can be deleted.
    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>>;

    /// What it reports even if its spec cannot be read.
    fn lasting_claims(_cx: &Lowering) -> Vec<Claim> {
        Vec::new()
    }

    /// The status, from the report and from the one before.
    fn status(cx: &Reporting, earlier: Self::Status) -> Self::Status;

    /// Fills in what the contract has the controller write into the spec.
    fn amend(_object: &mut Object, _report: &Report) {}
}

/// One object being lowered.
struct Lowering<'a> {
    object: &'a Object,
    context: &'a Context<'a>,
    family: Family<'a>,
    /// The cluster's credentials, for a kind that is [`IN_CLOUD`](CapiKind::IN_CLOUD).
    access: Pending<Access>,
    /// The terms of each claim that has none of its own.
    terms: Terms,
    /// Whether the object is being deleted, or goes with one that is.
    is_deleting: bool,
}

impl<'a> Lowering<'a> {
    /// Whether the object's namespace is being deleted.
    fn is_namespace_going(&self) -> bool {
        self.context.namespace_of(self.object).is_some_and(Object::is_deleting)
    }

    /// The annotation of which any new value ends a back-off.
    fn recheck(&self) -> Option<String> {
        self.object.annotation(kedge_api::annotations::RECHECK).map(Into::into)
    }

    /// The EKS cluster that the object belongs to.
    fn eks(&self) -> Pending<Eks<'a>> {
        self.family.eks(&self.access.clone()?.scope)
    }

    /// The cluster that its machines join, whatever provides that.
    fn workload_cluster(&self) -> Pending<ResourceId> {
        match self.family.cluster_key.as_ref().filter(|_| self.family.is_kubeadm()) {
            Some(key) => Ok(kedge_plan::resources::kubeadm::Cluster::id(&key.namespace, &key.name)),
            None => Ok(self.eks()?.id),
        }
    }
}

/// The computers that were made for a group of a cluster, whatever provides them.
fn survivors(cluster: &ResourceId, group: &str, view: &View) -> Pending<Vec<Survivor>> {
    match cluster.is::<kedge_plan::resources::kubeadm::Cluster>() {
        true => vsphere::survivors(cluster, group, view),
        false => aws_machine::survivors(cluster, group, view),
    }
}

const fn translator<K: CapiKind>() -> Translator {
    Translator { kind: K::KIND, lower: lower::<K>, status: status::status::<K>, amend: amend::<K> }
}

fn lower<K: CapiKind>(object: &Object, context: &Context) -> Lowered {
    let family = Family::of(object, context.objects);
    let access = match K::is_in_cloud(&family) {
        true if family.is_kubeadm() => {
            family.vsphere_cluster().and_then(|it| vsphere::access(it, context))
        }
        true => family.control_plane().and_then(|it| credentials::access(it, context)),
        false => Ok(Access::default()),
    };
    let mut terms = terms::of(&family, context);
    if K::IN_CLOUD {
        terms.guardians = if family.has_owners() { Guardians::Present } else { Guardians::Missing };
    }
    let goes_with = terms::goes_with(&family, &terms, context);
    let deleting = goes_with.is_some() || object.is_deleting();
    if deleting {
        terms.outlasts = family.dependents();
        terms.after = terms::after(&family);
    }
    let cx = Lowering { object, context, family, access, terms, is_deleting: deleting };

    let claims = spec_of::<K>(object).and_then(|spec| spec.claims(&cx));
    let fault = checked(object).and_then(|()| cx.family.check());
    let unsure = fault.err().or(claims.as_ref().err().cloned());
    let mut claims = claims.unwrap_or_else(|_| vec![Claim::nameless(Claim::MAIN, Want::Nothing)]);
    if let Some(cause) = &unsure {
        // A deletion needs nothing of the spec but the names, which some recipes work out.
        let is_spared = |claim: &Claim| match claim.want {
            Want::Derived(_) if deleting => true,
            _ => K::VITAL.iter().any(|slot| claim.slot.starts_with(slot)),
        };
        for claim in claims.iter_mut().filter(|claim| !is_spared(claim)) {
            claim.want = Want::Broken(cause.clone());
        }
    }
    claims.extend(K::lasting_claims(&cx));
    claims.extend(spent::claim(&cx.family).filter(|_| !deleting));
    claims.push(Kin::of(&cx.family).claim());
    Lowered { access: cx.access, terms: cx.terms, claims, unsure, goes_with }
}

fn amend<K: CapiKind>(object: &mut Object, report: &Report) {
    if !object.is_deleting() && report.summary.state != kedge_api::summary::State::Paused {
        Kin::reported(report).into_iter().for_each(|kin| kin.mark(&mut object.metadata));
        K::amend(object, report);
    }
}

/// The version of a control plane's oldest API server, once one has answered.
pub(crate) fn served_version(
    control_plane: &kedge_api::ObjectKey,
    view: &kedge_plan::View,
) -> Option<kedge_plan::Minor> {
    view.claim_in(control_plane, facts::Outlook::SLOT)?.known::<facts::Outlook>()?.version
}
