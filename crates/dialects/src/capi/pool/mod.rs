//! `AWSManagedMachinePool`: a node group, with its role, its launch template and what goes on its
//! Auto Scaling group.

pub(super) mod census;
mod group;
mod image;
mod launch;
mod scaling_group;
pub(super) mod template;

use std::sync::Arc;

use kedge_api::capi::annotations::REPLICAS_MANAGED_BY;
use kedge_api::capi::{MachinePoolSpec, ManagedPoolSpec, ManagedPoolStatus};
use kedge_api::{Object, ObjectKey};
use kedge_plan::resources::ec2::LaunchTemplate;
use kedge_plan::resources::eks::{Names, Nodegroup};
use kedge_plan::resources::machine::Marks;
use kedge_plan::{
    Cause, Claim, Code, Field, Pending, Phase, Report, Resource, ResourceId, Tags, View,
};

use super::facts::Census;
use super::family::Eks;
use super::launch::{Picking, Placement};
use super::machine::passed_on;
use super::role::{self, Duty, RoleChoice, RoleFields};
use super::user_data::Bootstrap;
use super::{CapiKind, Lowering, Reporting, names, network};
use crate::spec::{checked, faulty, spec_of, text};

const NODES: Duty = Duty {
    service: "ec2.amazonaws.com",
    policies: &[
        "AmazonEKSWorkerNodePolicy",
        "AmazonEKS_CNI_Policy",
        "AmazonEC2ContainerRegistryReadOnly",
    ],
    actions: &[],
};

/// AWS's policy for the CNI covers only IPv4, and a node whose CNI gets no addresses is never ready.
const IPV6_NODES: Duty = Duty { actions: &["ec2:AssignIpv6Addresses"], ..NODES };

/// All that the manifests say of one pool. Its recipes share it.
#[derive(Debug, PartialEq)]
struct Pool {
    /// The node group.
    id: ResourceId,
    cluster: ResourceId,
    control_plane: ObjectKey,
    /// The version that the control plane's spec names.
    cluster_version: Option<String>,
    /// The control plane's key pair.
    ssh_key: Option<String>,
    /// What the control plane's spec names of its network.
    network: Vec<ResourceId>,
    spec: ManagedPoolSpec,
    /// Its MachinePool's.
    machines: Pending<Machines>,
    bootstrap: Pending<Option<Bootstrap>>,
    /// How the image of its launch template is picked, if it has one.
    picking: Option<Pending<Picking>>,
    role: RoleChoice<Nodegroup>,
    tags: Field<Tags>,
}

/// What a MachinePool says of its pool.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Machines {
    pub replicas: Option<i32>,
    pub is_autoscaled: bool,
    pub zones: Vec<String>,
    pub version: Option<String>,
    /// How long a drain may take.
    pub drain_seconds: Option<i32>,
    /// What its Nodes get, unless EKS manages them.
    pub marks: Marks,
}

impl Pool {
    fn new(spec: &ManagedPoolSpec, cx: &Lowering, eks: &Eks) -> Self {
        let name =
            text(&spec.eks_nodegroup_name).unwrap_or_else(|| names::of(cx.object, names::SHORT));
        let id = eks.id.part::<Nodegroup>(&name);
        let stem = format!("{}-{name}", eks.id.name);
        let role_name = names::joined(&stem, "nodegroup-iam-service-role", names::SHORT);
        let bootstrap = bootstrap(cx);
        Self {
            cluster: eks.id.clone(),
            control_plane: eks.object.key(),
            cluster_version: text(&eks.spec.version),
            ssh_key: text(&eks.spec.ssh_key_name),
            network: network::needs(eks),
            // Kedge fills that list, which must not count as an edit.
            spec: ManagedPoolSpec { provider_id_list: None, ..spec.clone() },
            machines: machines(cx),
            picking: spec.aws_launch_template.as_ref().map(|template| {
                Picking::of(template, text(&spec.ami_type), &eks.spec, &bootstrap, image::AMI)
            }),
            role: RoleChoice::new(cx, &id, &role_fields(spec), &role_name),
            tags: eks.tags(spec.additional_tags.as_ref()),
            bootstrap,
            id,
        }
    }

    fn machines(&self) -> Pending<&Machines> {
        self.machines.as_ref().map_err(Cause::clone)
    }

    fn subnets(&self, running: Option<&Nodegroup>, view: &View) -> Pending<Field<Option<Names>>> {
        let placement = Placement {
            path: "spec.subnetIDs",
            ids: self.spec.subnet_ids.as_deref().unwrap_or_default(),
            zones: self.spec.availability_zones.as_deref().unwrap_or_default(),
            failure_domains: &self.machines()?.zones,
            kind: self.spec.availability_zone_subnet_type.as_deref(),
        };
        let has = running.map(|it| it.machines.subnets.clone().unwrap_or_default());
        placement.subnets(has.as_ref(), &self.control_plane, view)
    }

    /// The node group, if it is up. Defaults are only for one that is yet to be made.
    fn running<'a>(&self, view: &View<'a>) -> Pending<Option<&'a Nodegroup>> {
        let group = view.observe::<Nodegroup>(&self.id).known()?;
        Ok(group.filter(|it| it.phase() == Phase::Live))
    }

    /// The node group, if it is this object's and has come up.
    fn own<'a>(&self, view: &View<'a>) -> Pending<Option<&'a Nodegroup>> {
        let group = view.observe::<Nodegroup>(&self.id).known()?;
        let has_come_up = |it: &Nodegroup| matches!(it.phase(), Phase::Live | Phase::Deleting);
        Ok(group.filter(|it| it.owner() == Some(view.owner()) && has_come_up(it)))
    }
}

fn role_fields(spec: &ManagedPoolSpec) -> RoleFields<'_> {
    RoleFields {
        name: &spec.role_name,
        path: &spec.role_path,
        boundary: &spec.role_permissions_boundary,
        additional_policies: spec.role_additional_policies.as_deref().unwrap_or_default(),
    }
}

pub(super) fn machines(cx: &Lowering) -> Pending<Machines> {
    let unowned = || Code::ReferenceMissing.because("no MachinePool refers to it");
    let object = cx.family.machine_pool.ok_or_else(unowned)?;
    let spec = checked(object).and_then(|()| spec_of::<MachinePoolSpec>(object));
    let spec = spec.map_err(|cause| faulty(object, &cause))?;
    let marks = for_nodes(&spec);
    let machine = spec.template.spec.unwrap_or_default();
    Ok(Machines {
        replicas: spec.replicas,
        is_autoscaled: object.annotation(REPLICAS_MANAGED_BY).is_some_and(|it| it != "false"),
        zones: spec.failure_domains.unwrap_or_default(),
        version: text(&machine.version),
        drain_seconds: machine.deletion.and_then(|it| it.node_drain_timeout_seconds),
        marks,
    })
}

/// What a MachinePool's template passes on to Nodes, as a Machine would.
pub(super) fn for_nodes(spec: &MachinePoolSpec) -> Marks {
    let metadata = spec.template.metadata.clone().unwrap_or_default();
    let machine = spec.template.spec.clone().unwrap_or_default();
    passed_on(
        &machine,
        &metadata.labels.unwrap_or_default(),
        &metadata.annotations.unwrap_or_default(),
    )
}

fn bootstrap(cx: &Lowering) -> Pending<Option<Bootstrap>> {
    if let Some(config) = cx.family.bootstrap_config().transpose()? {
        return Bootstrap::of(config).map(Some).map_err(|cause| faulty(config, &cause));
    }
    let spec = cx.family.machine_pool.map(Object::spec);
    let name = spec.and_then(|it| it["template"]["spec"]["bootstrap"]["dataSecretName"].as_str());
    Ok(name.filter(|it| !it.is_empty()).map(|name| Bootstrap::Secret(name.into())))
}

impl CapiKind for ManagedPoolSpec {
    const IN_CLOUD: bool = true;

    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        let eks = cx.eks()?;
        let ipv6 = eks.spec.network.as_ref().and_then(|it| it.vpc.as_ref()?.ipv6.as_ref());
        let duty = if ipv6.is_some() { &IPV6_NODES } else { &NODES };
        let pool = Arc::new(Pool::new(self, cx, &eks));
        let template = template::Choice::new(&pool, cx);
        let mut claims = vec![
            group::claim(&pool, template.clone(), cx),
            pool.role.claim(cx, &role_fields(self), duty, pool.tags.clone())?,
            census::claim(&pool),
        ];
        claims.extend(template.iter().flat_map(|it| it.claims(cx)));
        claims.extend(scaling_group::claims(&pool, cx));
        Ok(claims)
    }

    fn status(cx: &Reporting, earlier: ManagedPoolStatus) -> ManagedPoolStatus {
        let report = cx.report;
        let phase = report.observed::<Nodegroup>(Claim::MAIN).map(Resource::phase);
        let ready =
            if report.has_seen(Claim::MAIN) { phase == Some(Phase::Live) } else { earlier.ready };
        let mut conditions = vec![
            cx.legacy_ready(),
            cx.legacy_for("EKSNodegroupReady", Claim::MAIN),
            cx.legacy_for("IAMNodegroupRolesReady", role::SLOT),
        ];
        if cx.object.spec()["awsLaunchTemplate"].is_object() {
            conditions.push(cx.legacy_for("LaunchTemplateReady", template::SLOT));
        }
        let template = report.observed::<LaunchTemplate>(template::SLOT);
        let latest = template.and_then(|it| it.versions.keys().next_back());
        ManagedPoolStatus {
            conditions: Some(conditions),
            failure_message: match phase {
                Some(Phase::Stillborn(reason)) => Some(reason),
                _ => None,
            },
            failure_reason: None,
            launch_template_id: template.map(|it| it.template_id.clone()),
            launch_template_version: latest.map(ToString::to_string),
            ready,
            replicas: report.known(Census::SLOT).map_or(earlier.replicas, Census::replicas),
        }
    }

    fn amend(object: &mut Object, report: &Report) {
        report.known::<Census>(Census::SLOT).into_iter().for_each(|census| census.fill(object));
    }
}
