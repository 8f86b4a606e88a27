//! A version of a launch template, in EC2's words.

use aws_sdk_ec2::types::{
    CapacityReservationTarget, LaunchTemplateBlockDeviceMappingRequest as Mapping,
    LaunchTemplateCapacityReservationSpecificationRequest as Reservation,
    LaunchTemplateEbsBlockDeviceRequest as Ebs, LaunchTemplateEnclaveOptionsRequest as Enclaves,
    LaunchTemplateIamInstanceProfileSpecificationRequest as Profile,
    LaunchTemplateInstanceMarketOptionsRequest as Market,
    LaunchTemplateInstanceMetadataOptionsRequest as Metadata,
    LaunchTemplatePrivateDnsNameOptionsRequest as DnsName,
    LaunchTemplateSpotMarketOptionsRequest as SpotTerms,
    LaunchTemplateTagSpecificationRequest as Tagging, MarketType, RequestLaunchTemplateData,
    ResourceType,
};
use base64::prelude::{BASE64_STANDARD, Engine};
use kedge_plan::resources::ec2::launch_template::{
    HostName, Launch, MetadataService, NewVersion, Volume,
};

use super::tag_list;

pub(super) fn launch_data(new: &NewVersion) -> RequestLaunchTemplateData {
    let NewVersion { image, root_device, launch, .. } = new;
    let volumes = root_device.iter().zip(&launch.root_volume).chain(&launch.volumes);
    let volumes = Vec::from_iter(volumes.map(|(device, volume)| mapping(device, volume)));
    let tags = [ResourceType::Instance, ResourceType::Volume].map(|r#type| {
        Tagging::builder().resource_type(r#type).set_tags(Some(tag_list(&launch.tags))).build()
    });
    RequestLaunchTemplateData::builder()
        .image_id(image)
        .set_instance_type(launch.instance_type.as_deref().map(Into::into))
        .set_key_name(launch.key_pair.clone())
        .set_security_group_ids(filled(launch.security_groups.iter().cloned().collect()))
        .set_block_device_mappings(filled(volumes))
        .set_metadata_options(launch.metadata.as_ref().map(metadata))
        .set_enclave_options(launch.enclaves.then(|| Enclaves::builder().enabled(true).build()))
        .set_private_dns_name_options(launch.host_name.as_ref().map(host_name))
        .set_capacity_reservation_specification(reservation(launch))
        .set_instance_market_options(market(launch))
        .set_iam_instance_profile(launch.profile.as_deref().map(profile))
        .set_tag_specifications((!launch.tags.is_empty()).then(|| tags.into()))
        .set_user_data(launch.user_data.as_ref().map(|it| BASE64_STANDARD.encode(it.reveal())))
        .build()
}

fn filled<T>(items: Vec<T>) -> Option<Vec<T>> {
    (!items.is_empty()).then_some(items)
}

fn market(launch: &Launch) -> Option<Market> {
    let of = |r#type| Market::builder().market_type(r#type);
    let Some(spot) = &launch.spot else {
        return launch.capacity_block.then(|| of(MarketType::CapacityBlock).build());
    };
    let terms = spot.max_price.as_ref().map(|it| SpotTerms::builder().max_price(it).build());
    Some(of(MarketType::Spot).set_spot_options(terms).build())
}

fn profile(name: &str) -> Profile {
    let profile = Profile::builder();
    if name.starts_with("arn:") { profile.arn(name) } else { profile.name(name) }.build()
}

fn mapping(device: &str, volume: &Volume) -> Mapping {
    let ebs = Ebs::builder()
        .delete_on_termination(true)
        .volume_size(volume.size)
        .set_volume_type(volume.kind.as_deref().map(Into::into))
        .set_iops(volume.iops)
        .set_throughput(volume.throughput)
        .set_encrypted(volume.encrypted.then_some(true))
        .set_kms_key_id(volume.key.clone());
    Mapping::builder().device_name(device).ebs(ebs.build()).build()
}

fn metadata(service: &MetadataService) -> Metadata {
    let switch = |is_on| if is_on { "enabled" } else { "disabled" };
    Metadata::builder()
        .http_endpoint(switch(service.enabled).into())
        .http_protocol_ipv6(switch(service.ipv6).into())
        .http_tokens(if service.needs_token { "required" } else { "optional" }.into())
        .http_put_response_hop_limit(service.hop_limit)
        .instance_metadata_tags(switch(service.shows_tags).into())
        .build()
}

fn host_name(name: &HostName) -> DnsName {
    DnsName::builder()
        .set_hostname_type(name.kind.as_deref().map(Into::into))
        .set_enable_resource_name_dns_a_record(name.a_record)
        .set_enable_resource_name_dns_aaaa_record(name.aaaa_record)
        .build()
}

fn reservation(launch: &Launch) -> Option<Reservation> {
    let target = |id| CapacityReservationTarget::builder().capacity_reservation_id(id).build();
    let preference = launch.reservation_preference.as_deref();
    let reservation = Reservation::builder()
        .set_capacity_reservation_target(launch.reservation.as_ref().map(target))
        .set_capacity_reservation_preference(preference.map(Into::into));
    (launch.reservation.is_some() || preference.is_some()).then(|| reservation.build())
}
