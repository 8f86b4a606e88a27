//! `Cluster` and `AWSManagedCluster`, which hold no resource, and report on the control plane.

use kedge_api::capi::{
    ClusterDeprecated, ClusterInitialization, ClusterLegacyStatus, ClusterSpec, ClusterStatus,
    Condition, FailureDomain, MachineDeploymentSpec, MachinePoolSpec, MachineSetSpec,
    ManagedClusterSpec, ManagedClusterStatus, NamedFailureDomain, ReplicaCounts, UpgradeHop,
    labels,
};
use kedge_api::summary::State;
use kedge_api::{Object, ObjectKey, Spec};
use kedge_plan::{Claim, Inquiry, Pending, Recipe, Report, Want};

use super::facts::{Census, Echo, Headcount, Outlook};
use super::{CapiKind, Lowering, Reporting};

const WORKERS: &str = "workers";
const CONTROL_PLANE: &str = "control-plane";

/// Stands as the control plane does. Pools hold up neither: a later wave may bring them.
#[derive(Debug, PartialEq)]
struct Following(ObjectKey, Echo);

impl Recipe for Following {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let settled = cx.await_object(&self.0);
        cx.or_wait(settled);
        let outlook = cx.claim_in(&self.0, Outlook::SLOT).and_then(|it| it.known::<Outlook>());
        self.1.compare(outlook.and_then(|it| it.endpoint.as_ref()), cx);
        Ok(Want::known(outlook.cloned().unwrap_or_default()))
    }
}

/// Counts the machines of these pools, deployments and sets.
#[derive(Debug, PartialEq)]
struct Counting(Vec<ObjectKey>);

impl Recipe for Counting {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let claims = Vec::from_iter(self.0.iter().filter_map(|it| cx.claim_in(it, Census::SLOT)));
        if let Some(undecided) = claims.iter().find(|it| !it.is_decided() && !it.is_deleting()) {
            return Err(cx.waiting_for(*undecided));
        }
        let counts = claims.iter().filter_map(|it| {
            it.known::<Headcount>().cloned().or(it.known::<Census>().map(Census::headcount))
        });
        let sum = |count: fn(Headcount) -> i32| Some(counts.clone().map(count).sum());
        Ok(Want::known(ReplicaCounts {
            desired_replicas: sum(|it| it.desired.unwrap_or(0)),
            replicas: sum(|it| it.replicas),
            ready_replicas: sum(|it| it.ready),
            available_replicas: sum(|it| it.available),
            up_to_date_replicas: sum(|it| it.up_to_date),
            ..ReplicaCounts::default()
        }))
    }
}

fn following(cx: &Lowering) -> Pending<Claim> {
    let control_plane = cx.family.control_plane()?.key();
    Ok(Claim::nameless(Claim::MAIN, Want::derived(Following(control_plane, Echo::of(cx.object)))))
}

/// What is known of the control plane, once it is up.
fn outlook(report: &Report) -> Option<&Outlook> {
    report.known::<Outlook>(Claim::MAIN).filter(|it| it.endpoint.is_some())
}

fn fill_endpoint(object: &mut Object, report: &Report) {
    outlook(report).into_iter().for_each(|outlook| outlook.fill(object));
}

impl CapiKind for ClusterSpec {
    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        let main = following(cx)?;
        cx.family.infrastructure()?;
        let pools = cx.family.members(MachinePoolSpec::KIND).into_iter();
        let pools = pools.filter_map(|it| Some(cx.family.of_other(it).pool().ok()?.key()));
        let mut groups = cx.family.members(MachineSetSpec::KIND);
        groups.retain(|it| !it.metadata.labels.contains_key(labels::DEPLOYMENT_NAME));
        groups.extend(cx.family.members(MachineDeploymentSpec::KIND));
        let counting = Counting(pools.chain(groups.into_iter().map(Object::key)).collect());
        let mut claims = vec![main, Claim::nameless(WORKERS, Want::derived(counting))];
        if cx.family.is_kubeadm() {
            let counting = Counting(vec![cx.family.control_plane()?.key()]);
            claims.push(Claim::nameless(CONTROL_PLANE, Want::derived(counting)));
        }
        Ok(claims)
    }

    fn status(cx: &Reporting, earlier: ClusterStatus) -> ClusterStatus {
        let outlook = outlook(cx.report);
        let is_up = outlook.is_some();
        let was_up = earlier.initialization.and_then(|it| it.control_plane_initialized);
        let has_come_up = is_up || was_up == Some(true);
        let phase = match cx.report.known::<Outlook>(Claim::MAIN) {
            _ if cx.is(State::Deleting) => "Deleting",
            _ if has_come_up => "Provisioned",
            Some(_) => "Provisioning",
            None => "Pending",
        };
        let workers = cx.report.known::<ReplicaCounts>(WORKERS).cloned();
        let hops = outlook.iter().flat_map(|it| &it.hops);
        let hops = Vec::from_iter(hops.map(|it| UpgradeHop { version: format!("v{it}.0") }));
        let zone = |name: &String| NamedFailureDomain {
            name: name.clone(),
            control_plane: Some(true),
            attributes: None,
        };
        let legacy = vec![
            cx.legacy_ready(),
            cx.legacy("ControlPlaneInitialized", has_come_up, cx.wait()),
            cx.legacy("ControlPlaneReady", is_up, cx.wait()),
            cx.legacy("InfrastructureReady", has_come_up, cx.wait()),
        ];
        ClusterStatus {
            conditions: Some(conditions(cx, has_come_up, earlier.conditions.unwrap_or_default())),
            control_plane: match cx.report.known::<ReplicaCounts>(CONTROL_PLANE).cloned() {
                counts if hops.is_empty() => counts,
                counts => {
                    Some(ReplicaCounts { upgrade_plan: Some(hops), ..counts.unwrap_or_default() })
                }
            },
            deprecated: Some(ClusterDeprecated {
                v1beta1: Some(ClusterLegacyStatus {
                    conditions: Some(legacy),
                    ..Default::default()
                }),
            }),
            failure_domains: (outlook.map(|it| it.zones.iter().map(zone).collect()))
                .or(earlier.failure_domains),
            initialization: Some(ClusterInitialization {
                control_plane_initialized: Some(has_come_up),
                infrastructure_provisioned: Some(has_come_up),
            }),
            observed_generation: cx.object.metadata.generation,
            phase: Some(phase.into()),
            workers,
        }
    }

    fn amend(object: &mut Object, report: &Report) {
        fill_endpoint(object, report);
    }
}

/// Ours, and those of other controllers' that `availabilityGates` names.
fn conditions(cx: &Reporting, has_come_up: bool, earlier: Vec<Condition>) -> Vec<Condition> {
    let outlook = outlook(cx.report);
    let workers = cx.report.known::<ReplicaCounts>(WORKERS).cloned().unwrap_or_default();
    let (desired, existing) = (workers.desired_replicas, workers.replicas);
    let is_staffed = workers.available_replicas >= desired;
    let is_current = workers.up_to_date_replicas >= existing;
    let is_upgrading = outlook.is_some_and(|it| !it.hops.is_empty());
    let mut conditions = vec![
        cx.unless("InfrastructureReady", has_come_up),
        cx.unless("ControlPlaneInitialized", has_come_up),
        cx.unless("ControlPlaneAvailable", outlook.is_some()),
        cx.condition("WorkersAvailable", is_staffed, None),
        cx.condition("WorkerMachinesUpToDate", is_current, None),
        cx.condition("RollingOut", is_upgrading || !is_current, None),
        cx.condition("ScalingUp", existing < desired, None),
        cx.condition("ScalingDown", existing > desired, None),
    ];
    conditions.extend(cx.common_conditions());

    let gates = ClusterSpec::of(cx.object).ok().and_then(|spec| spec.availability_gates);
    let mut is_available = outlook.is_some() && is_staffed && !cx.is(State::Deleting);
    for gate in gates.unwrap_or_default() {
        let is_gate = |it: &&Condition| it.r#type == gate.condition_type;
        if !conditions.iter().any(|it| is_gate(&it)) && gate.condition_type != "Available" {
            conditions.extend(earlier.iter().find(is_gate).cloned());
        }
        is_available &=
            conditions.iter().find(is_gate).is_some_and(|it| it.status == gate.open_status());
    }
    conditions.insert(0, cx.unless("Available", is_available));
    conditions
}

impl CapiKind for ManagedClusterSpec {
    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        Ok(vec![following(cx)?])
    }

    fn status(cx: &Reporting, earlier: ManagedClusterStatus) -> ManagedClusterStatus {
        let outlook = outlook(cx.report);
        let domain = FailureDomain { control_plane: Some(true), attributes: None };
        let zones =
            |it: &Outlook| it.zones.iter().map(|zone| (zone.clone(), domain.clone())).collect();
        ManagedClusterStatus {
            conditions: Some(vec![cx.legacy_ready()]),
            failure_domains: outlook.map(zones).or(earlier.failure_domains),
            ready: earlier.ready || outlook.is_some(),
        }
    }

    fn amend(object: &mut Object, report: &Report) {
        fill_endpoint(object, report);
    }
}
