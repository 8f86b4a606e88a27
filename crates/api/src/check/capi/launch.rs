//! The rules of how instances are launched, which pools and machines share.

use super::refused::refuse;
use super::rule::Rule::{self, Fields, Filled, Id, OneOf, Range, Text, UniqueBy};
use super::rule::{self, excluded};
use crate::capi::{LaunchTemplate, ResourceRef};
use crate::check::ack::one_of;
use crate::check::aws;
use crate::check::field::{Field, has_items, is_set};

pub(super) const LAUNCH_TEMPLATE: &[(&str, Rule)] = &[
    ("additionalSecurityGroups[].id", Id("sg")),
    ("ami.id", Id("ami")),
    ("ami.eksLookupType", OneOf("AmazonLinux AmazonLinuxGPU AmazonLinux2023 AmazonLinux2023GPU")),
    ("capacityReservationPreference", OneOf("Open None CapacityReservationsOnly")),
    ("instanceMetadataOptions", Fields(METADATA_OPTIONS)),
    ("marketType", OneOf("OnDemand Spot CapacityBlock")),
    ("nonRootVolumes", UniqueBy("deviceName")),
    ("nonRootVolumes[].size rootVolume.size", Range(8, 65536)),
    ("privateDnsName.hostnameType", OneOf("ip-name resource-name")),
];

const METADATA_OPTIONS: &[(&str, Rule)] = &[
    ("httpEndpoint httpProtocolIpv6 instanceMetadataTags", OneOf("enabled disabled")),
    ("httpPutResponseHopLimit", Range(1, 64)),
    ("httpTokens", OneOf("optional required")),
];

pub(super) const LIFECYCLE_HOOK: &[(&str, Rule)] = &[
    ("name", Filled),
    ("defaultResult", OneOf("CONTINUE ABANDON")),
    ("heartbeatTimeout", Text(rule::length_of_time)),
    (
        "lifecycleTransition",
        OneOf("autoscaling:EC2_INSTANCE_LAUNCHING autoscaling:EC2_INSTANCE_TERMINATING"),
    ),
    ("roleARN", Text(aws::role_arn)),
];

/// The rules between the fields of a launch template.
pub(super) fn check(field: &Field, template: &LaunchTemplate) {
    field.at("additionalSecurityGroups").each(&template.additional_security_groups, id_or_filters);
    field.at("nonRootVolumes").each(&template.non_root_volumes, |field, volume| {
        if !is_set(&volume.device_name) {
            field.at("deviceName").missing("name the device, like /dev/sdb");
        }
    });
    market(field, template);
    let metadata = template.instance_metadata_options.as_ref();
    if metadata.is_some_and(|it| it.instance_metadata_tags.as_deref() == Some("enabled")) {
        let fix =
            "remove it; EC2 then allows no slash in a tag's key, and every node has such tags";
        refuse(&field.at("instanceMetadataOptions").at("instanceMetadataTags"), fix);
    }
}

pub(super) fn id_or_filters(field: &Field, it: &ResourceRef) {
    one_of(field, true, ("id", is_set(&it.id)), ("filters", has_items(&it.filters)));
}

fn market(field: &Field, template: &LaunchTemplate) {
    let (has_terms, market) =
        (template.spot_market_options.is_some(), template.market_type.as_deref());
    let is_reserved = is_set(&template.capacity_reservation_id);
    let reservation = field.between("capacityReservationId", "marketType");
    let preference = field.at("capacityReservationPreference");
    let preferred = template.capacity_reservation_preference.as_deref();
    let is_at_odds = is_reserved && matches!(preferred, Some("Open" | "None"));
    excluded(&preference, is_at_odds, "capacityReservationId", "remove one of the two");
    if let Some(market @ ("OnDemand" | "CapacityBlock")) = market {
        let (terms, other) = (field.at("spotMarketOptions"), format!("marketType {market}"));
        excluded(&terms, has_terms, &other, "remove one of the two");
    } else if has_terms || market == Some("Spot") {
        excluded(&reservation, is_reserved, "spot instances", "remove one of the two");
        let needs_one = preferred == Some("CapacityReservationsOnly");
        excluded(&preference, needs_one, "spot instances", "remove one of the two");
    }
    if market == Some("CapacityBlock") && !is_reserved {
        reservation.missing("name the capacity block");
    }
}
