//! The fields of a launch template that need nothing looked up.

use kedge_api::capi::{self, LaunchTemplate};
use kedge_plan::resources::ec2::image::ImageChoice;
use kedge_plan::resources::ec2::launch_template::{
    HostName, Launch, MetadataService, Spot, Volume,
};

use crate::spec::text;

/// A token takes two hops to reach a pod outside the host's network. EKS allows as many on its own
/// nodes.
const POD_HOPS: i32 = 2;

/// How an instance is launched, as yet without security groups, tags and user data.
pub(in crate::capi) fn settings(template: &LaunchTemplate, image: ImageChoice) -> Launch {
    let others = template.non_root_volumes.iter().flatten();
    let others = others.map(|it| (it.device_name.clone().unwrap_or_default(), volume(it)));
    let preference = text(&template.capacity_reservation_preference);
    Launch {
        image,
        instance_type: text(&template.instance_type),
        key_pair: text(&template.ssh_key_name),
        root_volume: template.root_volume.as_ref().map(volume),
        volumes: others.collect(),
        metadata: template.instance_metadata_options.as_ref().map(metadata),
        enclaves: template.enclave_options.as_ref().is_some_and(|it| it.enabled == Some(true)),
        host_name: template.private_dns_name.as_ref().map(|it| HostName {
            kind: text(&it.hostname_type),
            a_record: it.enable_resource_name_dns_a_record,
            aaaa_record: it.enable_resource_name_dns_aaaa_record,
        }),
        reservation: text(&template.capacity_reservation_id),
        reservation_preference: preference.map(|it| match it.as_str() {
            "CapacityReservationsOnly" => "capacity-reservations-only".into(),
            other => other.to_lowercase(),
        }),
        capacity_block: template.market_type.as_deref() == Some("CapacityBlock"),
        security_groups: Default::default(),
        tags: Default::default(),
        user_data: None,
        profile: None,
        spot: None,
    }
}

/// The same for a node that EKS does not manage. It has its own instance profile and spot request,
/// and its metadata service wants a token unless the spec says otherwise.
pub(in crate::capi) fn self_managed(template: &LaunchTemplate, image: ImageChoice) -> Launch {
    let mut options = template.instance_metadata_options.clone().unwrap_or_default();
    options.http_tokens = text(&options.http_tokens).or(Some("required".into()));
    options.http_put_response_hop_limit.get_or_insert(POD_HOPS);
    let spot = template.spot_market_options.as_ref();
    let is_spot = template.market_type.as_deref().map_or(spot.is_some(), |it| it == "Spot");
    Launch {
        metadata: Some(metadata(&options)),
        profile: text(&template.iam_instance_profile),
        spot: is_spot.then(|| Spot { max_price: spot.and_then(|it| text(&it.max_price)) }),
        ..settings(template, image)
    }
}

fn volume(volume: &capi::Volume) -> Volume {
    let key = text(&volume.encryption_key);
    Volume {
        size: volume.size,
        kind: text(&volume.r#type),
        iops: volume.iops.filter(|it| *it > 0),
        throughput: volume.throughput.filter(|it| *it > 0),
        encrypted: volume.encrypted == Some(true) || key.is_some(),
        key,
    }
}

fn metadata(options: &capi::InstanceMetadataOptions) -> MetadataService {
    let is = |value: &Option<String>, word: &str| value.as_deref() == Some(word);
    MetadataService {
        enabled: !is(&options.http_endpoint, "disabled"),
        ipv6: is(&options.http_protocol_ipv6, "enabled"),
        needs_token: is(&options.http_tokens, "required"),
        hop_limit: options.http_put_response_hop_limit.unwrap_or(1),
        shows_tags: is(&options.instance_metadata_tags, "enabled"),
    }
}
