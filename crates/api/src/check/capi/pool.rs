//! The rules of what runs pods: an AWSManagedMachinePool and an AWSFargateProfile.

use super::CapiSpec;
use super::control_plane::ROLE;
use super::launch::{self, LAUNCH_TEMPLATE, LIFECYCLE_HOOK};
use super::rule::Rule::{self, Fields, Filled, Id, Labels, OneOf, Range, Tags, Text, UniqueBy};
use super::rule::{LARGEST, excluded};
use crate::FindingCode::ConflictingFields;
use crate::Object;
use crate::capi::{FargateProfileSpec, LaunchTemplate, ManagedPoolSpec, Scaling};
use crate::check::ack::one_of;
use crate::check::field::{Field, has_items, is_set};
use crate::check::{eks, metadata};

const AMI_TYPES: &str = "AL2023_x86_64_STANDARD AL2023_ARM_64_STANDARD AL2023_x86_64_NEURON \
    AL2023_x86_64_NVIDIA AL2023_ARM_64_NVIDIA AL2_x86_64 AL2_x86_64_GPU AL2_ARM_64 \
    BOTTLEROCKET_x86_64 BOTTLEROCKET_ARM_64 BOTTLEROCKET_x86_64_FIPS BOTTLEROCKET_ARM_64_FIPS \
    BOTTLEROCKET_x86_64_NVIDIA BOTTLEROCKET_ARM_64_NVIDIA WINDOWS_CORE_2019_x86_64 \
    WINDOWS_FULL_2019_x86_64 WINDOWS_CORE_2022_x86_64 WINDOWS_FULL_2022_x86_64 CUSTOM";

impl CapiSpec for ManagedPoolSpec {
    const RULES: &[(&str, Rule)] = &[
        ("", Fields(ROLE)),
        ("additionalTags", Tags),
        ("amiType", OneOf(AMI_TYPES)),
        ("availabilityZoneSubnetType", OneOf("public private all")),
        ("awsLaunchTemplate", Fields(LAUNCH_TEMPLATE)),
        ("capacityType", OneOf("onDemand spot")),
        ("diskSize scaling.maxSize", Range(1, LARGEST)),
        ("eksNodegroupName", Text(eks::name::<63>)),
        ("labels", Labels),
        ("lifecycleHooks", UniqueBy("name")),
        ("lifecycleHooks[]", Fields(LIFECYCLE_HOOK)),
        ("remoteAccess.sourceSecurityGroups[]", Id("sg")),
        ("scaling.minSize", Range(0, LARGEST)),
        ("taints[].key taints[].effect", Filled),
        ("taints[].effect", OneOf("no-schedule no-execute prefer-no-schedule")),
        ("updateConfig.maxUnavailable updateConfig.maxUnavailablePercentage", Range(1, 100)),
    ];

    fn check(&self, root: &Field, _: &Object) {
        let spec = root.at("spec");
        if let Some(Scaling { min_size: Some(least), max_size: Some(most) }) = self.scaling {
            sizes(&spec.at("scaling"), least, most);
        }
        if let Some(pace) = &self.update_config {
            let count = ("maxUnavailable", pace.max_unavailable.is_some());
            let share = ("maxUnavailablePercentage", pace.max_unavailable_percentage.is_some());
            one_of(&spec.at("updateConfig"), true, count, share);
        }
        if let Some(ssh) = &self.remote_access {
            let groups = ("sourceSecurityGroups", has_items(&ssh.source_security_groups));
            one_of(&spec.at("remoteAccess"), false, ("public", ssh.public == Some(true)), groups);
        }
        match &self.aws_launch_template {
            Some(template) => launch_template(&spec, self, template),
            None if self.ami_type.as_deref() == Some("CUSTOM") => {
                let fix = "name the image of amiType CUSTOM in awsLaunchTemplate.ami";
                spec.between("awsLaunchTemplate", "amiType").missing(fix);
            }
            None => {}
        }
    }
}

/// Checks `minSize` against `maxSize`, which are both fields of `parent`.
pub(super) fn sizes(parent: &Field, least: i32, most: i32) {
    if least > most {
        let (predicate, fix) =
            (format!("is {least}, above maxSize {most}"), "keep minSize <= maxSize");
        parent.between("minSize", "maxSize").error(ConflictingFields, predicate, fix);
    }
}

fn launch_template(spec: &Field, pool: &ManagedPoolSpec, template: &LaunchTemplate) {
    for (key, is_given, instead) in [
        ("instanceType", is_set(&pool.instance_type), "instanceType"),
        ("diskSize", pool.disk_size.is_some(), "rootVolume.size"),
        ("remoteAccess", pool.remote_access.is_some(), "sshKeyName and additionalSecurityGroups"),
    ] {
        let fix = format!("use {instead} in awsLaunchTemplate");
        excluded(&spec.at(key), is_given, "awsLaunchTemplate", &fix);
    }
    let field = spec.at("awsLaunchTemplate");
    if is_set(&template.iam_instance_profile) {
        let (predicate, fix) = ("is not allowed in a managed node group", "use spec.roleName");
        field.at("iamInstanceProfile").error(ConflictingFields, predicate, fix);
    }
    launch::check(&field, template);
}

impl CapiSpec for FargateProfileSpec {
    const RULES: &[(&str, Rule)] = &[
        ("", Fields(ROLE)),
        ("additionalTags", Tags),
        ("clusterName", Filled),
        ("clusterName", Text(metadata::name)),
        ("profileName", Text(eks::name::<100>)),
    ];

    fn check(&self, root: &Field, _: &Object) {
        let field = root.at("spec").at("selectors");
        eks::selector_count(&field, self.selectors.as_ref().map_or(0, Vec::len), true);
        field.each(&self.selectors, |field, selector| {
            if !is_set(&selector.namespace) {
                field.at("namespace").missing("name a namespace, or write \"*\"");
            }
        });
    }
}
