//! `MachinePool`, which holds no resource, and reports on its AWSManagedMachinePool or AWSMachinePool.

use kedge_api::capi::{
    MachinePoolDeprecated, MachinePoolInitialization, MachinePoolLegacyStatus, MachinePoolSpec,
    MachinePoolStatus, MachineSpec, ManagedPoolSpec, TemplateMetadata, VersionCount,
};
use kedge_api::summary::State;
use kedge_api::{Object, ObjectKey, Spec};
use kedge_plan::{Claim, Inquiry, Pending, Recipe, Report, Want};

use super::facts::Census;
use super::pool::for_nodes;
use super::{CapiKind, Lowering, Reporting};
use crate::spec::text;

/// Stands as the pool does.
#[derive(Debug, PartialEq)]
struct Following {
    pool: ObjectKey,
    /// The fields that are set, and are about Machines: a pool has none.
    idle: Vec<String>,
}

impl Recipe for Following {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        for path in &self.idle {
            cx.warn(format!("spec.template.{path} has no effect: a pool has no Machines"));
        }
        let settled = cx.await_object(&self.pool);
        let census = cx.claim_in(&self.pool, Census::SLOT).and_then(|it| it.known::<Census>());
        cx.or_wait(settled);
        Ok(Want::known(census.cloned()))
    }
}

/// Kedge marks and drains the Nodes of a pool unless it `is_managed` by EKS.
fn idle_fields(spec: &MachinePoolSpec, is_managed: bool) -> Vec<String> {
    let TemplateMetadata { labels, annotations } =
        spec.template.metadata.clone().unwrap_or_default();
    let machine: MachineSpec = spec.template.spec.clone().unwrap_or_default();
    let deletion = machine.deletion.unwrap_or_default();
    let fields = [
        ("metadata", is_managed && labels.iter().chain(&annotations).any(|it| !it.is_empty())),
        (
            "spec.deletion.nodeDeletionTimeoutSeconds",
            deletion.node_deletion_timeout_seconds.is_some(),
        ),
        (
            "spec.deletion.nodeDrainTimeoutSeconds",
            is_managed && deletion.node_drain_timeout_seconds.is_some(),
        ),
        (
            "spec.deletion.nodeVolumeDetachTimeoutSeconds",
            deletion.node_volume_detach_timeout_seconds.is_some(),
        ),
        ("spec.failureDomain", text(&machine.failure_domain).is_some()),
        ("spec.minReadySeconds", machine.min_ready_seconds.is_some_and(|it| it > 0)),
        ("spec.providerID", text(&machine.provider_id).is_some()),
        ("spec.readinessGates", machine.readiness_gates.is_some_and(|it| !it.is_empty())),
        ("spec.taints", is_managed && machine.taints.is_some_and(|it| !it.is_empty())),
    ];
    let mut idle = Vec::from_iter(fields.iter().filter(|it| it.1).map(|it| it.0.to_owned()));
    let marks = for_nodes(spec);
    for (path, all, used) in
        [("labels", labels, marks.labels), ("annotations", annotations, marks.annotations)]
    {
        let unused =
            all.iter().flatten().filter(|(key, _)| !is_managed && !used.contains_key(*key));
        idle.extend(unused.map(|(key, _)| format!("metadata.{path}.{key}")));
    }
    idle
}

fn census(report: &Report) -> Option<&Census> {
    report.known::<Option<Census>>(Claim::MAIN)?.as_ref()
}

fn phase(cx: &Reporting, census: &Census) -> &'static str {
    match census.version {
        _ if cx.is(State::Deleting) => "Deleting",
        None if cx.wait().is_some_and(|it| it.code == "reference-missing") => "Pending",
        None => "Provisioning",
        Some(_) if census.ready < census.desired => "ScalingUp",
        Some(_) if census.replicas() > census.desired => "ScalingDown",
        Some(_) => "Running",
    }
}

impl CapiKind for MachinePoolSpec {
    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        let pool = cx.family.pool()?.key();
        let following = Following { idle: idle_fields(self, pool.is(ManagedPoolSpec::KIND)), pool };
        cx.family.bootstrap_config().transpose()?;
        Ok(vec![Claim::nameless(Claim::MAIN, Want::derived(following))])
    }

    fn status(cx: &Reporting, earlier: MachinePoolStatus) -> MachinePoolStatus {
        let none = Census::default();
        let counted = census(cx.report);
        let census = counted.unwrap_or(&none);
        let was_up = earlier.initialization.as_ref().and_then(|it| it.infrastructure_provisioned);
        let (is_up, replicas) = (census.version.is_some(), census.replicas());
        let has_come_up = is_up || was_up == Some(true);
        let is_staffed = is_up && census.ready >= census.desired;

        let unless =
            |r#type, holds: bool| cx.condition(r#type, holds, cx.wait().filter(|_| !holds));
        let mut conditions = vec![
            unless("Available", is_staffed && !cx.is(State::Deleting)),
            unless("BootstrapConfigReady", has_come_up),
            unless("InfrastructureReady", cx.report.settled),
            unless("MachinesUpToDate", census.up_to_date >= replicas),
            cx.condition("MachinesReady", census.ready >= replicas, None),
            cx.condition("ScalingUp", replicas < census.desired, None),
            cx.condition("ScalingDown", replicas > census.desired, None),
        ];
        conditions.extend(cx.common_conditions());
        let legacy = MachinePoolLegacyStatus {
            conditions: Some(vec![
                cx.legacy_ready(),
                cx.legacy("BootstrapReady", has_come_up, cx.wait()),
                cx.legacy("InfrastructureReady", is_up, cx.wait()),
                cx.legacy("ReplicasReady", is_staffed, cx.wait()),
            ]),
            available_replicas: Some(census.ready),
            ready_replicas: Some(census.ready),
            unavailable_replicas: Some((census.desired - census.ready).max(0)),
            ..Default::default()
        };
        let status = MachinePoolStatus {
            conditions: Some(conditions),
            deprecated: Some(MachinePoolDeprecated { v1beta1: Some(legacy) }),
            initialization: Some(MachinePoolInitialization {
                bootstrap_data_secret_created: Some(has_come_up),
                infrastructure_provisioned: Some(has_come_up),
            }),
            observed_generation: cx.object.metadata.generation,
            phase: Some(phase(cx, census).into()),
            ..earlier
        };
        if counted.is_none() {
            return status;
        }
        let version = |it| VersionCount { version: format!("v{it}.0"), replicas: Some(replicas) };
        MachinePoolStatus {
            available_replicas: Some(census.ready),
            ready_replicas: Some(census.ready),
            replicas: Some(replicas),
            up_to_date_replicas: Some(census.up_to_date),
            node_refs: census.nodes.clone().or(status.node_refs.clone().filter(|_| is_up)),
            versions: census.version.map(|it| vec![version(it)]),
            ..status
        }
    }

    fn amend(object: &mut Object, report: &Report) {
        census(report).into_iter().for_each(|census| census.fill(object));
    }
}
