//! The launch of an instance, in EC2's words.

use aws_sdk_ec2::Client;
use aws_sdk_ec2::operation::run_instances::builders::RunInstancesFluentBuilder;
use aws_sdk_ec2::types::{
    BlockDeviceMapping, CapacityReservationSpecification, CapacityReservationTarget,
    CpuOptionsRequest, EbsBlockDevice, IamInstanceProfileSpecification,
    InstanceMarketOptionsRequest, InstanceMetadataOptionsRequest,
    InstanceNetworkInterfaceSpecification as Interface, MarketType, Placement,
    PrivateDnsNameOptionsRequest, ResourceType, SpotMarketOptions,
};
use aws_smithy_types::error::metadata::ProvideErrorMetadata;
use base64::prelude::{BASE64_STANDARD, Engine};
use kedge_plan::resources::ec2::instance::{Hardware, NewInstance};
use kedge_plan::resources::ec2::launch_template::{HostName, Launch, MetadataService, Volume};
use kedge_plan::{Fault, FaultKind};

use super::read::describe;
use crate::calls::{Answer, required};
use crate::ec2::{filter, tagged};

const RUN: &str = "ec2:RunInstances";

/// Gives the ID of the instance that this try has launched, or an earlier one with the same token.
pub(super) async fn launch(ec2: &Client, new: &NewInstance) -> Result<String, Fault> {
    let answer = request(ec2, new).send().await;
    let is_taken =
        answer.as_ref().is_err_and(|it| it.code() == Some("IdempotentParameterMismatch"));
    match answer.of(RUN) {
        Err(_) if is_taken => {
            let earlier = describe(ec2, vec![filter("client-token", [&new.token])]).await?.pop();
            let message = "an earlier try has launched it, and EC2 does not show it yet";
            earlier.map(|vm| vm.id).ok_or_else(|| Fault::new(FaultKind::Unanswered, RUN, message))
        }
        answer => required(answer?.instances().first().and_then(|it| it.instance_id.clone()), RUN),
    }
}

fn request(ec2: &Client, new: &NewInstance) -> RunInstancesFluentBuilder {
    let NewInstance { token, image, root_device, settings, hardware, .. } = new;
    let volumes = root_device.iter().zip(&settings.root_volume).chain(&settings.volumes);
    let volumes = Vec::from_iter(volumes.map(|(device, volume)| mapping(device, volume)));
    let profile = |name| IamInstanceProfileSpecification::builder().name(name).build();
    // EC2 refuses tags for a type of which the launch makes none.
    let interface = hardware.interfaces.is_empty().then_some(ResourceType::NetworkInterface);
    let types = [ResourceType::Instance, ResourceType::Volume].into_iter().chain(interface);
    ec2.run_instances()
        .client_token(token)
        .min_count(1)
        .max_count(1)
        .image_id(image)
        .set_instance_type(settings.instance_type.as_deref().map(Into::into))
        .set_key_name(settings.key_pair.clone())
        .set_iam_instance_profile(settings.profile.as_ref().map(profile))
        .set_network_interfaces(Some(interfaces(new)))
        .set_block_device_mappings((!volumes.is_empty()).then_some(volumes))
        .set_metadata_options(settings.metadata.as_ref().map(metadata))
        .set_private_dns_name_options(settings.host_name.as_ref().map(host_name))
        .set_capacity_reservation_specification(reservation(settings))
        .set_instance_market_options(market(settings))
        .set_placement(placement(hardware))
        .set_cpu_options(cpu(hardware))
        .set_tag_specifications(Some(types.map(|it| tagged(it, &settings.tags)).collect()))
        .set_user_data(settings.user_data.as_ref().map(|it| BASE64_STANDARD.encode(it.reveal())))
}

fn interfaces(NewInstance { site, settings, hardware, .. }: &NewInstance) -> Vec<Interface> {
    let Some(site) = site else {
        let existing =
            |(index, id)| Interface::builder().device_index(index).network_interface_id(id);
        return (0..).zip(&hardware.interfaces).map(|it| existing(it).build()).collect();
    };
    let new = Interface::builder()
        .device_index(0)
        .delete_on_termination(true)
        .subnet_id(&site.subnet)
        .set_groups(Some(settings.security_groups.iter().cloned().collect()))
        .set_associate_public_ip_address(hardware.public_ip)
        .set_interface_type(hardware.interface_type.clone())
        .set_primary_ipv6(hardware.primary_ipv6.then_some(true))
        .set_ipv6_address_count(hardware.primary_ipv6.then_some(1));
    vec![new.build()]
}

fn mapping(device: &str, volume: &Volume) -> BlockDeviceMapping {
    let ebs = EbsBlockDevice::builder()
        .delete_on_termination(true)
        .volume_size(volume.size)
        .set_volume_type(volume.kind.as_deref().map(Into::into))
        .set_iops(volume.iops)
        .set_throughput(volume.throughput)
        .set_encrypted(volume.encrypted.then_some(true))
        .set_kms_key_id(volume.key.clone());
    BlockDeviceMapping::builder().device_name(device).ebs(ebs.build()).build()
}

fn switch(is_on: bool) -> &'static str {
    if is_on { "enabled" } else { "disabled" }
}

pub(super) fn metadata(service: &MetadataService) -> InstanceMetadataOptionsRequest {
    InstanceMetadataOptionsRequest::builder()
        .http_endpoint(switch(service.enabled).into())
        .http_protocol_ipv6(switch(service.ipv6).into())
        .http_tokens(if service.needs_token { "required" } else { "optional" }.into())
        .http_put_response_hop_limit(service.hop_limit)
        .instance_metadata_tags(switch(service.shows_tags).into())
        .build()
}

fn host_name(name: &HostName) -> PrivateDnsNameOptionsRequest {
    PrivateDnsNameOptionsRequest::builder()
        .set_hostname_type(name.kind.as_deref().map(Into::into))
        .set_enable_resource_name_dns_a_record(name.a_record)
        .set_enable_resource_name_dns_aaaa_record(name.aaaa_record)
        .build()
}

fn reservation(settings: &Launch) -> Option<CapacityReservationSpecification> {
    let target = |id| CapacityReservationTarget::builder().capacity_reservation_id(id).build();
    let preference = settings.reservation_preference.as_deref();
    let reservation = CapacityReservationSpecification::builder()
        .set_capacity_reservation_target(settings.reservation.as_ref().map(target))
        .set_capacity_reservation_preference(preference.map(Into::into));
    (settings.reservation.is_some() || preference.is_some()).then(|| reservation.build())
}

/// By default a spot request is for one instance, which is terminated when it is interrupted.
fn market(settings: &Launch) -> Option<InstanceMarketOptionsRequest> {
    let market = InstanceMarketOptionsRequest::builder();
    let Some(spot) = &settings.spot else {
        return settings
            .capacity_block
            .then(|| market.market_type(MarketType::CapacityBlock).build());
    };
    let price =
        spot.max_price.as_ref().map(|it| SpotMarketOptions::builder().max_price(it).build());
    Some(market.market_type(MarketType::Spot).set_spot_options(price).build())
}

fn placement(hardware: &Hardware) -> Option<Placement> {
    let placement = Placement::builder()
        .set_group_name(hardware.placement_group.clone())
        .set_partition_number(hardware.partition)
        .set_tenancy(hardware.tenancy.as_deref().map(Into::into))
        .set_host_id(hardware.host.clone())
        .set_affinity(hardware.keeps_host.then(|| "host".into()));
    Some(placement.build()).filter(|it| *it != Placement::builder().build())
}

fn cpu(
    Hardware { confidential, nested_virtualization, .. }: &Hardware,
) -> Option<CpuOptionsRequest> {
    let options = CpuOptionsRequest::builder()
        .set_amd_sev_snp(confidential.map(|it| switch(it).into()))
        .set_nested_virtualization(nested_virtualization.map(|it| switch(it).into()));
    confidential.or(*nested_virtualization).map(|_| options.build())
}
