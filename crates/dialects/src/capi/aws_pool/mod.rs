//! `AWSMachinePool`: an Auto Scaling group of self-managed nodes, with its launch template.

mod census;
mod drains;
mod group;
mod hooks;
mod marks;
mod template;

use std::sync::Arc;

use kedge_api::capi::{AwsMachinePoolSpec, AwsMachinePoolStatus};
use kedge_api::{Object, ObjectKey};
use kedge_plan::resources::autoscaling::PoolGroup;
use kedge_plan::resources::ec2::LaunchTemplate;
use kedge_plan::{Cause, Claim, Field, Pending, Phase, Report, Resource, ResourceId, Tags, View};

use super::facts::Census;
use super::family::Eks;
use super::joining::Joining;
use super::launch::{Picking, node_marks, unshared};
use super::pool::template::SLOT as TEMPLATE_SLOT;
use super::pool::{Machines, machines};
use super::{CapiKind, Lowering, Reporting, network};
use crate::spec::text;

const PROFILE: &str = "spec.awsLaunchTemplate.iamInstanceProfile";
const AMI: &str = "spec.awsLaunchTemplate.ami";

/// All that the manifests say of one pool. Its recipes share it.
#[derive(Debug, PartialEq)]
struct Pool {
    /// Upstream's name for the group and for its template.
    name: String,
    cluster: ResourceId,
    control_plane: ObjectKey,
    /// What the control plane's spec names of its network.
    network: Vec<ResourceId>,
    spec: AwsMachinePoolSpec,
    /// Its MachinePool's.
    machines: Pending<Machines>,
    joining: Joining,
    picking: Pending<Picking>,
    recheck: Option<String>,
    tags: Field<Tags>,
}

impl Pool {
    fn new(spec: &AwsMachinePoolSpec, cx: &Lowering, eks: &Eks) -> Self {
        let template = &spec.aws_launch_template;
        let joining =
            Joining::new(cx, eks, Field::new(PROFILE, text(&template.iam_instance_profile)));
        Self {
            name: cx.object.metadata.name.clone(),
            cluster: eks.id.clone(),
            control_plane: eks.object.key(),
            network: network::needs(eks),
            // Kedge fills these two, which must not count as an edit.
            spec: AwsMachinePoolSpec { provider_id: None, provider_id_list: None, ..spec.clone() },
            machines: machines(cx),
            picking: Picking::of(template, None, &eks.spec, joining.bootstrap(), AMI),
            recheck: cx.recheck(),
            tags: eks.tags(spec.additional_tags.as_ref()),
            joining,
        }
    }

    fn machines(&self) -> Pending<&Machines> {
        self.machines.as_ref().map_err(Cause::clone)
    }

    fn marks(&self) -> Tags {
        node_marks(&self.cluster.name, &self.name)
    }

    fn group_id(&self, view: &View) -> Pending<ResourceId> {
        unshared::<PoolGroup>(&self.name, &self.cluster, |it| &it.tags, view)
    }

    /// The group of its name, whoever's that is, unless it is being deleted.
    fn running<'a>(&self, view: &View<'a>) -> Pending<Option<&'a PoolGroup>> {
        let group = view.observe::<PoolGroup>(&self.group_id(view)?).known()?;
        Ok(group.filter(|it| it.phase() == Phase::Live))
    }

    /// The same, if it is this object's.
    fn own<'a>(&self, view: &View<'a>) -> Pending<Option<&'a PoolGroup>> {
        Ok(self.running(view)?.filter(|it| it.owner() == Some(view.owner())))
    }
}

impl CapiKind for AwsMachinePoolSpec {
    const IN_CLOUD: bool = true;

    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        let pool = Arc::new(Pool::new(self, cx, &cx.eks()?));
        let mut claims = vec![group::claim(&pool, cx), census::claim(&pool), marks::claim(&pool)];
        claims.extend(template::claims(&pool, cx));
        claims.extend(hooks::claims(&pool, cx));
        claims.extend(drains::claims(&pool, cx));
        Ok(claims)
    }

    fn status(cx: &Reporting, earlier: AwsMachinePoolStatus) -> AwsMachinePoolStatus {
        let report = cx.report;
        let group = report.observed::<PoolGroup>(Claim::MAIN);
        let is_up = group.is_some_and(|it| it.phase() == Phase::Live);
        let template = report.observed::<LaunchTemplate>(TEMPLATE_SLOT);
        let latest = template.and_then(|it| it.versions.keys().next_back());
        let mut conditions = vec![
            cx.legacy_ready(),
            cx.legacy("ASGReady", is_up, report.wait_in(Claim::MAIN)),
            cx.legacy_for("LaunchTemplateReady", TEMPLATE_SLOT),
            cx.legacy_for("LifecycleHookReady", hooks::SLOTS),
        ];
        if group.is_some_and(PoolGroup::is_refreshing) {
            conditions.push(cx.legacy("InstanceRefreshStarted", true, None));
        }
        let status = AwsMachinePoolStatus {
            asg_status: group.and_then(|it| it.status.clone()),
            conditions: Some(conditions),
            launch_template_id: template.map(|it| it.template_id.clone()),
            launch_template_version: latest.map(ToString::to_string),
            ..AwsMachinePoolStatus::default()
        };
        let (ready, replicas, instances) = match report.known::<Census>(Census::SLOT) {
            Some(census) => {
                let is_staffed = census.nodes.as_ref().map(|_| census.ready >= census.desired);
                let ready = is_up && is_staffed.unwrap_or(earlier.ready);
                (ready, census.replicas(), Some(census.instances.clone()))
            }
            None => (earlier.ready, earlier.replicas, earlier.instances),
        };
        AwsMachinePoolStatus { ready, replicas, instances, ..status }
    }

    fn amend(object: &mut Object, report: &Report) {
        report.known::<Census>(Census::SLOT).into_iter().for_each(|census| census.fill(object));
        let arn = report.observed::<PoolGroup>(Claim::MAIN).and_then(Resource::arn);
        if let Some((arn, spec)) = arn.zip(object.body.get_mut("spec")) {
            spec["providerID"] = arn.to_string().into();
        }
    }
}
