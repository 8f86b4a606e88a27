//! The rules of an AWSMachinePool.

use super::CapiSpec;
use super::launch::{self, LAUNCH_TEMPLATE, LIFECYCLE_HOOK};
use super::pool::sizes;
use super::rule::Rule::{self, Fields, Filled, Id, OneOf, Range, Tags, Text, UniqueBy};
use super::rule::{self, LARGEST, excluded};
use crate::FindingCode::ConflictingFields;
use crate::Object;
use crate::capi::{AwsMachinePoolSpec, RefreshPreferences};
use crate::check::field::{Field, has_items, is_set};

const DISTRIBUTION: &[(&str, Rule)] = &[
    ("onDemandAllocationStrategy", OneOf("prioritized lowest-price")),
    ("onDemandBaseCapacity", Range(0, LARGEST)),
    ("onDemandPercentageAboveBaseCapacity", Range(0, 100)),
    (
        "spotAllocationStrategy",
        OneOf(
            "lowest-price capacity-optimized capacity-optimized-prioritized \
             price-capacity-optimized",
        ),
    ),
];

impl CapiSpec for AwsMachinePoolSpec {
    const RULES: &[(&str, Rule)] = &[
        ("additionalTags", Tags),
        ("availabilityZoneSubnetType", OneOf("public private all")),
        ("awsLaunchTemplate", Fields(LAUNCH_TEMPLATE)),
        ("defaultCoolDown defaultInstanceWarmup", Text(rule::length_of_time)),
        ("lifecycleHooks", UniqueBy("name")),
        ("lifecycleHooks[]", Fields(LIFECYCLE_HOOK)),
        ("maxSize", Range(1, LARGEST)),
        ("minSize refreshPreferences.instanceWarmup", Range(0, LARGEST)),
        ("mixedInstancesPolicy.instancesDistribution", Fields(DISTRIBUTION)),
        ("mixedInstancesPolicy.overrides", UniqueBy("instanceType")),
        ("mixedInstancesPolicy.overrides[].instanceType", Filled),
        ("refreshPreferences.maxHealthyPercentage", Range(100, 200)),
        ("refreshPreferences.minHealthyPercentage", Range(0, 100)),
        ("refreshPreferences.strategy", OneOf("Rolling")),
        ("subnets[].id", Id("subnet")),
    ];

    fn check(&self, root: &Field, object: &Object) {
        let spec = root.at("spec");
        if let most @ 1.. = self.max_size.unwrap_or(1) {
            sizes(&spec, self.min_size.unwrap_or(1), most);
        }
        spec.at("subnets").each(&self.subnets, launch::id_or_filters);
        if let Some(preferences) = &self.refresh_preferences {
            refresh(&spec.at("refreshPreferences"), preferences);
        }

        let (field, template) = (spec.at("awsLaunchTemplate"), &self.aws_launch_template);
        launch::check(&field, template);
        let mix = self.mixed_instances_policy.as_ref();
        let is_typed =
            is_set(&template.instance_type) || mix.is_some_and(|it| has_items(&it.overrides));
        if !is_typed && object.spec().get("awsLaunchTemplate").is_some() {
            field.at("instanceType").missing("set it, or list mixedInstancesPolicy.overrides");
        }
        if mix.is_some() {
            let fix = "ask for spot instances in mixedInstancesPolicy.instancesDistribution";
            for (key, is_spot) in [
                ("spotMarketOptions", template.spot_market_options.is_some()),
                ("marketType", template.market_type.as_deref() == Some("Spot")),
            ] {
                excluded(&field.at(key), is_spot, "mixedInstancesPolicy", fix);
            }
        }
    }
}

/// Auto Scaling takes the most only together with the least, and at most 100 apart.
fn refresh(field: &Field, preferences: &RefreshPreferences) {
    let field = field.between("minHealthyPercentage", "maxHealthyPercentage");
    match (preferences.min_healthy_percentage, preferences.max_healthy_percentage) {
        (None, Some(_)) => field.missing("set it along with maxHealthyPercentage"),
        (Some(least @ 0..), Some(most @ ..=200)) if most > least.saturating_add(100) => {
            let predicate = format!("is {least}, far below maxHealthyPercentage {most}");
            field.error(ConflictingFields, predicate, "keep the two at most 100 apart");
        }
        _ => {}
    }
}
