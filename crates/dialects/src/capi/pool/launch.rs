//! The fields of `awsLaunchTemplate` that a managed node group takes in its own way, or not at all.

use kedge_api::capi::{LaunchTemplate, ManagedPoolSpec};
use kedge_plan::Field;

use crate::spec::text;

/// EKS takes no spot request in a launch template, so the node group asks in its place.
pub(super) fn capacity_type(spec: &ManagedPoolSpec) -> Field<Option<String>> {
    let template = spec.aws_launch_template.clone().unwrap_or_default();
    let (path, capacity) = match (template.market_type.as_deref(), spec.capacity_type.as_deref()) {
        (Some("CapacityBlock"), _) => ("spec.awsLaunchTemplate.marketType", Some("CAPACITY_BLOCK")),
        (Some("Spot"), _) => ("spec.awsLaunchTemplate.marketType", Some("SPOT")),
        (None, _) if template.spot_market_options.is_some() => {
            ("spec.awsLaunchTemplate.spotMarketOptions", Some("SPOT"))
        }
        (_, Some("spot")) => ("spec.capacityType", Some("SPOT")),
        (_, asked) => ("spec.capacityType", asked.map(|_| "ON_DEMAND")),
    };
    Field::new(path, capacity.map(Into::into))
}

/// A warning for each field that means nothing in the launch template of a managed pool.
pub(super) fn idle_fields(
    spec: &ManagedPoolSpec,
    template: &LaunchTemplate,
) -> impl Iterator<Item = String> {
    let price = template.spot_market_options.as_ref().and_then(|it| text(&it.max_price));
    let device = template.root_volume.as_ref().and_then(|it| text(&it.device_name));
    let fields = [
        (text(&spec.ami_version).is_some(), "amiVersion", "the launch template names the image"),
        (
            text(&template.name).is_some(),
            "awsLaunchTemplate.name",
            "the template is named after the control plane and the pool",
        ),
        (template.version_number.is_some(), "awsLaunchTemplate.versionNumber", "EC2 numbers them"),
        (
            price.is_some(),
            "awsLaunchTemplate.spotMarketOptions.maxPrice",
            "a managed node group pays up to the on-demand price",
        ),
        (device.is_some(), "awsLaunchTemplate.rootVolume.deviceName", "the image names it"),
    ];
    let set = fields.into_iter().filter(|(is_set, ..)| *is_set);
    set.map(|(_, path, why)| format!("spec.{path} has no effect: {why}"))
}
