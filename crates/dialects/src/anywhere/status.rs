//! A Cluster's status, which follows that of its parts.

use jiff::{SignedDuration, Timestamp};
use kedge_api::anywhere::{
    CertificateInfo, ClusterSpec, ClusterStatus, ReleaseRef, SYSTEM_NAMESPACE,
};
use kedge_api::capi::{
    self, EtcdClusterSpec, KubeadmControlPlaneSpec, MachineDeploymentSpec, MachineSpec,
    VsphereClusterSpec, labels,
};
use kedge_api::summary::{Actor, State, Summary, Wait};
use kedge_api::{Object, ObjectKey, Spec};
use kedge_plan::{Claim, Inquiry, Minor, Pending, Recipe, Report, Want};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::addons::{CILIUM, release};
use super::children::await_written;
use super::config::{named, part_key};
use crate::capi::Reporting;
use crate::{Objects, fields};

const CONTROL_PLANE: &str = "control-plane";
const WORKERS: &str = "workers";

/// Above this many days, the days that certificates have left are told in tens, so that a status
/// at rest is rarely written.
const EXACT_DAYS: i64 = 30;

/// The claims that the status is made from. `parts` are those that are wanted or there.
pub(super) fn claims(cluster: &Object, parts: &[ObjectKey], objects: &dyn Objects) -> [Claim; 3] {
    let of = |kinds: &[kedge_api::GroupKind]| {
        let parts = kinds.iter().flat_map(|kind| parts.iter().filter(|it| it.is(*kind)));
        Vec::from_iter(parts.cloned())
    };
    let plane = Following {
        parts: of(&[EtcdClusterSpec::KIND, KubeadmControlPlaneSpec::KIND]),
        besides: of(&[VsphereClusterSpec::KIND, capi::ClusterSpec::KIND]),
    };
    let workers = Following { parts: of(&[MachineDeploymentSpec::KIND]), besides: Vec::new() };
    [
        Claim::nameless(Claim::MAIN, Want::derived(Noting::of(cluster, objects))),
        Claim::nameless(CONTROL_PLANE, Want::derived(plane)),
        Claim::nameless(WORKERS, Want::derived(workers)),
    ]
}

/// Waits for what each of some parts waits for.
#[derive(Debug, PartialEq)]
struct Following {
    parts: Vec<ObjectKey>,
    /// Those that mostly echo the others, and so are heard only when the others are ready.
    besides: Vec<ObjectKey>,
}

impl Recipe for Following {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        await_written(&self.besides, cx)?;
        await_written(&self.parts, cx)?;
        let waits = |parts: &[ObjectKey], cx: &Inquiry| {
            let pressing = parts.iter().filter_map(|part| Some((part, cx.most_pressing([part])?)));
            let waits = pressing.filter_map(|(part, claim)| match claim.is_deleting() {
                true => {
                    let message = format!("{part} is being deleted");
                    Some(cx.behind(claim, kedge_plan::Code::DependentsFirst, &message))
                }
                false => cx.await_object(part).err(),
            });
            Vec::from_iter(waits)
        };
        let first = waits(&self.parts, cx);
        let all = if first.is_empty() { waits(&self.besides, cx) } else { first };
        all.into_iter().for_each(|cause| cx.wait(cause));
        Ok(Want::known(()))
    }
}

/// Gathers the [`Facts`].
#[derive(Debug, PartialEq)]
struct Noting {
    minor: Option<Minor>,
    /// When each machine's certificates end.
    expiries: Vec<(String, Timestamp)>,
    facts: Facts,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Facts {
    is_initialized: bool,
    /// The sum of the generations of the Cluster's configs.
    generations: i64,
    distro: Option<String>,
    certificates: Vec<CertificateInfo>,
}

impl Noting {
    fn of(cluster: &Object, objects: &dyn Objects) -> Self {
        let name = &cluster.metadata.name;
        let plane = objects.get(&part_key::<KubeadmControlPlaneSpec>(name));
        let machines =
            objects.referrers(&part_key::<capi::ClusterSpec>(name), Some(MachineSpec::KIND));
        let members =
            machines.iter().filter(|it| !it.metadata.labels.contains_key(labels::SET_NAME));
        let expiries = members.filter_map(|machine| {
            let date = objects.get(&machine.key())?.status()["certificatesExpiryDate"].as_str()?;
            Some((machine.metadata.name.clone(), date.parse().ok()?))
        });
        let configs = named(cluster).into_iter().filter_map(|key| objects.manifest(&key));
        Self {
            minor: ClusterSpec::of(cluster)
                .ok()
                .and_then(|it| Minor::parse(&it.kubernetes_version)),
            expiries: expiries.collect(),
            facts: Facts {
                is_initialized: plane.is_some_and(|it| {
                    it.status()["initialization"]["controlPlaneInitialized"] == true
                }),
                generations: configs.filter_map(|it| it.metadata.generation).sum(),
                ..Facts::default()
            },
        }
    }
}

impl Recipe for Noting {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let release = self.minor.and_then(|minor| release::of(cx, cx.object(), minor).ok());
        let certificates = self.expiries.iter().map(|(machine, end)| {
            let days = cx.now().duration_until(*end).as_hours() / 24;
            let days = if days > EXACT_DAYS { days - days % 10 } else { days };
            CertificateInfo {
                machine: machine.clone(),
                expires_in_days: days.try_into().unwrap_or(0),
            }
        });
        let (distro, certificates) = (release.map(|it| it.name.clone()), certificates.collect());
        if !self.expiries.is_empty() {
            cx.poll(SignedDuration::from_hours(6));
        }
        Ok(Want::known(Facts { distro, certificates, ..self.facts.clone() }))
    }
}

pub(super) fn of_cluster(object: &Object, report: &Report, now: Timestamp) -> Map<String, Value> {
    let cx = Reporting { object, report, now: Timestamp::from_second(now.as_second()).ok() };
    let earlier = ClusterStatus::deserialize(object.status()).unwrap_or_default();
    let before = earlier.conditions.unwrap_or_default();
    let facts = report.known::<Facts>(Claim::MAIN).cloned().unwrap_or_default();

    let following = |r#type, slot| {
        let is_known = report.known::<()>(slot).is_some() && !cx.is(State::Deleting);
        let wait = report.wait_in(slot);
        cx.legacy(r#type, is_known && wait.is_none(), wait.or(cx.wait()))
    };
    let was_up =
        before.iter().any(|it| it.r#type == "ControlPlaneInitialized" && it.status == "True");
    let (is_up, cni) = (was_up || facts.is_initialized, report.wait_in(CILIUM));
    let mut conditions = vec![
        cx.legacy_ready(),
        cx.legacy("ControlPlaneInitialized", is_up, report.wait_in(CONTROL_PLANE).or(cx.wait())),
        following("ControlPlaneReady", CONTROL_PLANE),
        cx.legacy("DefaultCNIConfigured", is_up && cni.is_none(), cni.or(cx.wait())),
        following("WorkersReady", WORKERS),
    ];
    for condition in &mut conditions {
        let same = before
            .iter()
            .find(|it| (&it.r#type, &it.status) == (&condition.r#type, &condition.status));
        if let Some(same) = same {
            condition.last_transition_time = same.last_transition_time;
        }
    }

    let failure = cx.wait().filter(|it: &&Wait| it.actor == Actor::User && !cx.is(State::Paused));
    let generation = object.metadata.generation;
    let distro = facts.distro.map(|name| ReleaseRef {
        api_version: "distro.eks.amazonaws.com/v1alpha1".into(),
        kind: "Release".into(),
        namespace: SYSTEM_NAMESPACE.into(),
        name,
    });
    let mut status = fields(ClusterStatus {
        children_reconciled_generation: (report.settled.then_some(facts.generations))
            .or(earlier.children_reconciled_generation),
        cluster_certificate_info: Some(facts.certificates).filter(|it| !it.is_empty()),
        eksd_release_ref: distro.or(earlier.eksd_release_ref),
        failure_message: failure.map(|it| it.message.clone()),
        failure_reason: failure.and_then(|_| conditions[0].reason.clone()),
        observed_generation: generation,
        reconciled_generation: generation
            .filter(|_| report.settled)
            .or(earlier.reconciled_generation),
        conditions: Some(conditions),
    });
    let mut summary = report.summary.clone();
    summary.uses.extend(named(object));
    status.insert(Summary::FIELD.into(), fields(summary).into());
    status
}
