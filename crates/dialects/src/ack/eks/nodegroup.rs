//! `Nodegroup`.

use kedge_api::ack::annotations::{
    DESIRED_SIZE_MANAGED_BY, EXTERNAL_AUTOSCALER, FORCE_UPDATE_VERSION,
};
use kedge_api::ack::eks::{
    AutoScalingGroup, LaunchTemplate, NodegroupResources, NodegroupSpec, NodegroupStatus,
    RemoteAccess, ScalingConfig, Taint, UpdateConfig,
};
use kedge_plan::resources::eks::Nodegroup;
use kedge_plan::resources::eks::nodegroup::{
    Config, Source, Taints, WantedConfig, WantedImage, WantedNodegroup,
};
use kedge_plan::{Code, Field, Pending, ResourceId, Terms};

use super::{EitherList, Foreign, described_names, described_tags, health, tags, text_at, version};
use crate::ack::AckKind;
use crate::ack::lowering::{Either, Lowering, unless_empty};

const DESIRED_SIZE: &str = "spec.scalingConfig.desiredSize";
const TAINTS: &str = "spec.taints";

impl AckKind for NodegroupSpec {
    type Resource = Nodegroup;
    const STAND_INS: &[(&str, &str)] =
        &[("clusterName", "clusterRef"), ("nodeRole", "nodeRoleRef"), ("subnets", "subnetRefs")];
    // EKS moves this on by itself, whenever it has checked the node group's health.
    const TICKING: &[&str] = &["modifiedAt"];

    fn id(&self, cx: &Lowering) -> Pending<ResourceId> {
        cx.part::<Nodegroup>(&self.cluster_name, &self.cluster_ref, &cx.name(&self.name, "name")?)
    }

    fn wanted(&self, cx: &Lowering) -> Pending<WantedNodegroup> {
        let mut unresolved = Vec::new();
        let ssh = self.remote_access.clone().unwrap_or_default();
        let subnets = EitherList {
            values: ("spec.subnets", &self.subnets),
            references: ("spec.subnetRefs", &self.subnet_refs),
        };
        let groups = ssh.source_security_groups.and_then(unless_empty);
        let group_refs = ssh.source_security_group_refs;
        let sources = EitherList {
            values: ("spec.remoteAccess.sourceSecurityGroups", &groups),
            references: ("spec.remoteAccess.sourceSecurityGroupRefs", &group_refs),
        };
        let instance_types = self.instance_types.clone().and_then(unless_empty);
        Ok(WantedNodegroup {
            role: cx.required_role(Either {
                value: ("spec.nodeRole", &self.node_role),
                reference: ("spec.nodeRoleRef", &self.node_role_ref),
            }),
            subnets: cx.ids(&Foreign::SUBNET, subnets, &mut unresolved),
            instance_types: Field::new("spec.instanceTypes", instance_types),
            capacity_type: text_at("spec.capacityType", &self.capacity_type),
            disk_size: Field::new("spec.diskSize", self.disk_size.filter(|size| *size > 0)),
            ssh_key: text_at("spec.remoteAccess.ec2SshKey", &ssh.ec2_ssh_key),
            ssh_sources: cx.ids(&Foreign::SECURITY_GROUP, sources, &mut unresolved),
            image: image(self, cx),
            own_template: None,
            config: config(self)?,
            tags: tags(&self.tags),
            unresolved,
        })
    }

    fn terms(&self, cx: &Lowering, terms: &mut Terms) {
        if cx.object.annotation(DESIRED_SIZE_MANAGED_BY) == Some(EXTERNAL_AUTOSCALER) {
            terms.ignored.push(DESIRED_SIZE.into());
        }
    }

    fn status(group: &Nodegroup) -> NodegroupStatus {
        let names = group.auto_scaling_groups.iter().cloned();
        let groups = names.map(|name| AutoScalingGroup { name: Some(name) });
        NodegroupStatus {
            created_at: group.life.created,
            desired_size: group.config.sizes.desired,
            health: health(&group.life),
            modified_at: group.life.modified,
            resources: unless_empty(NodegroupResources {
                auto_scaling_groups: unless_empty(groups.collect()),
                remote_access_security_group: group.ssh_security_group.clone(),
            }),
            status: Some(group.life.status.0.clone()),
        }
    }

    /// The release is left out: filled in, it would refuse the next edit of the version.
    fn describe(id: &ResourceId, group: &Nodegroup) -> Self {
        let machines = group.machines.clone();
        let Config { sizes, unavailable, labels, taints, .. } = group.config.clone();
        let taints = taints.iter().map(|(key, value, effect)| Taint {
            key: Some(key.into()),
            value: value.map(Into::into),
            effect: Some(effect.into()),
        });
        Self {
            name: id.name.clone(),
            cluster_name: id.parent().map(|cluster| cluster.name.clone()),
            version: group.version.filter(|_| !group.has_custom_image()).map(|it| it.to_string()),
            ami_type: group.ami_type.clone(),
            launch_template: (group.template.clone()).map(|it| LaunchTemplate {
                id: it.id,
                name: it.name,
                version: it.version,
            }),
            node_role: Some(machines.role.to_string()),
            subnets: described_names(&machines.subnets),
            instance_types: machines.instance_types,
            capacity_type: machines.capacity_type,
            disk_size: machines.disk_size,
            remote_access: unless_empty(RemoteAccess {
                ec2_ssh_key: machines.ssh_key,
                source_security_groups: described_names(&machines.ssh_sources),
                source_security_group_refs: None,
            }),
            scaling_config: unless_empty(ScalingConfig {
                min_size: sizes.min,
                desired_size: sizes.desired,
                max_size: sizes.max,
            }),
            update_config: unless_empty(UpdateConfig {
                max_unavailable: unavailable.count,
                max_unavailable_percentage: unavailable.percentage,
            }),
            labels: unless_empty(labels.into()),
            taints: unless_empty(taints.collect()),
            tags: described_tags(&group.life),
            ..Self::default()
        }
    }
}

fn image(spec: &NodegroupSpec, cx: &Lowering) -> WantedImage {
    let template = spec.launch_template.clone().unwrap_or_default();
    WantedImage {
        version: version(&spec.version),
        ami_type: text_at("spec.amiType", &spec.ami_type),
        release: text_at("spec.releaseVersion", &spec.release_version),
        template_id: text_at("spec.launchTemplate.id", &template.id),
        template_name: text_at("spec.launchTemplate.name", &template.name),
        template_version: text_at("spec.launchTemplate.version", &template.version),
        source: Source::Opaque,
        is_inherited: false,
        force: cx.is_on(FORCE_UPDATE_VERSION),
    }
}

fn config(spec: &NodegroupSpec) -> Pending<WantedConfig> {
    let sizes = spec.scaling_config.clone().unwrap_or_default();
    let pace = spec.update_config.clone().unwrap_or_default();
    let mut taints = Taints::default();
    for Taint { key, value, effect } in spec.taints.iter().flatten() {
        let [key, value, effect] = [key, value, effect].map(|it| it.as_deref().unwrap_or_default());
        if taints.insert(key, value, effect).is_some_and(|earlier| earlier != value) {
            let message = format!("the taint {key} has two values for {effect}");
            return Err(Code::InvalidSpec.because(message).fix("keep one").at(TAINTS));
        }
    }
    Ok(WantedConfig {
        min_size: Field::new("spec.scalingConfig.minSize", sizes.min_size),
        desired_size: Field::new(DESIRED_SIZE, sizes.desired_size),
        max_size: Field::new("spec.scalingConfig.maxSize", sizes.max_size),
        max_unavailable: Field::new("spec.updateConfig.maxUnavailable", pace.max_unavailable),
        max_unavailable_percentage: Field::new(
            "spec.updateConfig.maxUnavailablePercentage",
            pace.max_unavailable_percentage,
        ),
        labels: Field::new("spec.labels", spec.labels.clone().unwrap_or_default().into()),
        taints: Field::new(TAINTS, taints),
        repair: Field::new("spec.nodeRepairConfig", None),
    })
}
