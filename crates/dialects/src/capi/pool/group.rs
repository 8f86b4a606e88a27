//! What a pool wants of its node group.

use std::sync::Arc;

use kedge_api::capi::{Scaling, Taint};
use kedge_plan::resources::eks::nodegroup::{
    CUSTOM, Taints, WantedConfig, WantedImage, WantedNodegroup,
};
use kedge_plan::resources::eks::{Cluster, Names, Nodegroup};
use kedge_plan::{
    Cause, Claim, Code, Field, Inquiry, Minor, Pending, Recipe, ResourceId, Terms, View, Want,
};

use super::image::{AMI_TYPE, VERSION};
use super::{Lowering, Machines, Pool, launch, names, template};
use crate::capi::tenancy::obstacle;
use crate::spec::text;

/// A field of the MachinePool.
const REPLICAS: &str = "spec.replicas";

/// No field of the spec names it, but a plan has to.
const TEMPLATE_VERSION: &str = "status.launchTemplateVersion";

const DEFAULT_AMI_TYPE: &str = "AL2_x86_64";

#[derive(Debug, PartialEq)]
struct Group {
    pool: Arc<Pool>,
    template: Option<template::Choice>,
}

pub(super) fn claim(pool: &Arc<Pool>, template: Option<template::Choice>, cx: &Lowering) -> Claim {
    let is_autoscaled = pool.machines().is_ok_and(|it| it.is_autoscaled);
    let terms = Terms {
        birth_tags: [(names::kubernetes_tag(&pool.cluster.name), "owned".into())].into(),
        ignored: Vec::from_iter(is_autoscaled.then(|| REPLICAS.into())),
        ..cx.terms.clone()
    };
    let id = Field::new("spec.eksNodegroupName", Ok(pool.id.clone()));
    Claim::named(Claim::MAIN, id, Want::derived(Group { pool: pool.clone(), template })).on(terms)
}

impl Recipe for Group {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let (pool, spec) = (&self.pool, &self.pool.spec);
        let (machines, running) = (pool.machines()?, pool.running(cx)?);
        self.warn(cx);
        let mut unresolved = Vec::new();
        let image = self.image(running, cx, &mut unresolved)?;
        let subnets = pool.subnets(running, cx).map_err(|cause| unresolved.push(cause));
        let sources = self.ssh_sources(cx).map_err(|cause| unresolved.push(cause));
        let ssh_key = spec.remote_access.as_ref().and_then(|it| match &it.ssh_key_name {
            None => pool.ssh_key.clone().filter(|_| running.is_none()),
            own => text(own),
        });
        unresolved.extend(obstacle::<Nodegroup>(&pool.id, &pool.control_plane, cx)?);
        Ok(Want::spec::<Nodegroup>(WantedNodegroup {
            role: pool.role.link(cx),
            subnets: subnets.unwrap_or_default(),
            instance_types: Field::new(
                "spec.instanceType",
                text(&spec.instance_type).map(|it| vec![it]),
            ),
            capacity_type: launch::capacity_type(spec),
            disk_size: Field::new("spec.diskSize", spec.disk_size.map(i64::from)),
            ssh_key: Field::new("spec.remoteAccess.sshKeyName", ssh_key),
            ssh_sources: Field::new("spec.remoteAccess", sources.unwrap_or_default()),
            own_template: self.template.as_ref().and_then(|it| it.choose(cx).ok()),
            config: self.config(machines, running)?,
            tags: pool.tags.clone(),
            image,
            unresolved,
        }))
    }

    fn needs(&self) -> Vec<ResourceId> {
        self.pool.role.named().into_iter().chain(self.pool.network.clone()).collect()
    }
}

impl Group {
    fn warn(&self, cx: &mut Inquiry) {
        let (spec, bootstrap) = (&self.pool.spec, &self.pool.bootstrap);
        match &spec.aws_launch_template {
            Some(template) => launch::idle_fields(spec, template).for_each(|it| cx.warn(it)),
            None if bootstrap.iter().flatten().any(|it| !it.is_plain()) => cx.warn(
                "the MachinePool's bootstrap data has no effect: only spec.awsLaunchTemplate \
                 takes it to the nodes",
            ),
            None => {}
        }
    }

    fn image(
        &self,
        running: Option<&Nodegroup>,
        view: &View,
        unresolved: &mut Vec<Cause>,
    ) -> Pending<WantedImage> {
        let (pool, spec) = (&self.pool, &self.pool.spec);
        let image = WantedImage { version: Field::new(VERSION, pool.pin()), ..Default::default() };
        let Some(template) = &self.template else {
            let default = running.is_none().then(|| DEFAULT_AMI_TYPE.to_owned());
            let ami_type = text(&spec.ami_type).or(default);
            if running.is_none() && ami_type.as_ref().is_some_and(|it| it.starts_with("AL2_")) {
                unresolved.extend(pool.version_now(None, view).and_then(check_al2).err());
            }
            return Ok(WantedImage {
                ami_type: Field::new(AMI_TYPE, ami_type),
                release: Field::new("spec.amiVersion", text(&spec.ami_version)),
                ..image
            });
        };
        let current = template.current(view).map_err(|cause| unresolved.push(cause));
        let (id, version) = current.ok().unzip();
        Ok(WantedImage {
            ami_type: Field::new(AMI_TYPE, Some(CUSTOM.into())),
            template_id: Field::new(template::PATH, id),
            template_version: Field::new(TEMPLATE_VERSION, version.map(|it| it.to_string())),
            source: pool.source(running, view)?,
            is_inherited: version.is_some_and(|it| template.is_inherited(it, view)),
            ..image
        })
    }

    /// Unless SSH is open to all, the cluster's own group may use it too, as upstream has it.
    fn ssh_sources(&self, view: &View) -> Pending<Option<Names>> {
        let ssh = self.pool.spec.remote_access.as_ref().filter(|it| it.public != Some(true));
        let Some(ssh) = ssh else { return Ok(None) };
        let own = &view.made::<Cluster>(&self.pool.cluster)?.outputs.security_group;
        Ok(Some(ssh.source_security_groups.iter().flatten().chain(own).cloned().collect()))
    }

    fn config(&self, machines: &Machines, running: Option<&Nodegroup>) -> Pending<WantedConfig> {
        let spec = &self.pool.spec;
        let Scaling { min_size, max_size } = spec.scaling.clone().unwrap_or_default();
        let (min, max) = (min_size.map(i64::from), max_size.map(i64::from));
        let asked = machines.replicas.map_or(1, i64::from);
        let desired = asked.max(min.unwrap_or(0)).min(max.unwrap_or(i64::MAX));
        if desired != asked && machines.replicas.is_some() && !machines.is_autoscaled {
            return Err(Code::InvalidSpec
                .because(format!("the MachinePool's {asked} replicas are outside these bounds"))
                .fix("widen the bounds, or change the MachinePool's spec.replicas")
                .at("spec.scaling"));
        }
        // A bound that the spec leaves out gives way to what the spec does say.
        let has = running.map(|it| it.config.sizes).unwrap_or_default();
        let (least, most) = match machines.is_autoscaled {
            true => (max, min),
            false => (Some(desired), Some(desired)),
        };
        let min = min.or(least.filter(|least| has.min.is_some_and(|min| min > *least)));
        let max = max.or(most.filter(|most| has.max.is_some_and(|max| max < *most)));

        let pace = spec.update_config.clone().unwrap_or_default();
        let share = pace.max_unavailable_percentage.map(i64::from);
        let count = pace.max_unavailable.map(i64::from).or(share.is_none().then_some(1));
        let repair = spec.node_repair_config.as_ref().map(|it| it.enabled == Some(true));
        Ok(WantedConfig {
            min_size: Field::new("spec.scaling.minSize", min),
            desired_size: Field::new(REPLICAS, Some(desired)),
            max_size: Field::new("spec.scaling.maxSize", max),
            max_unavailable: Field::new("spec.updateConfig.maxUnavailable", count),
            max_unavailable_percentage: Field::new(
                "spec.updateConfig.maxUnavailablePercentage",
                share,
            ),
            labels: Field::new("spec.labels", spec.labels.clone().unwrap_or_default().into()),
            taints: taints(spec.taints.as_deref().unwrap_or_default())?,
            repair: Field::new("spec.nodeRepairConfig.enabled", repair),
        })
    }
}

fn check_al2(version: Minor) -> Pending<()> {
    let last = Minor::LAST_WITH_AL2;
    if version <= last {
        return Ok(());
    }
    Err(Code::InvalidSpec
        .because(format!(
            "Amazon Linux 2, the default, ends at {last}: there is none for {version}"
        ))
        .fix("set spec.amiType to AL2023_x86_64_STANDARD, or to another family")
        .at(AMI_TYPE))
}

fn taints(given: &[Taint]) -> Pending<Field<Taints>> {
    let mut taints = Field::new("spec.taints", Taints::default());
    for Taint { key, value, effect } in given {
        let in_eks = effect.to_uppercase().replace('-', "_");
        if taints.value.insert(key, value, &in_eks).is_some_and(|earlier| earlier != *value) {
            let message = format!("the taint {key} has two values for {effect}");
            return Err(Code::InvalidSpec.because(message).fix("keep one").at(taints.path));
        }
    }
    Ok(taints)
}
