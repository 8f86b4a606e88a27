//! An instance, from EC2's words.

use aws_sdk_ec2::Client;
use aws_sdk_ec2::types::{
    Filter, Instance, InstanceLifecycleType, InstanceMetadataOptionsResponse,
    InstanceNetworkInterface,
};
use kedge_plan::Fault;
use kedge_plan::resources::ec2::Vm;
use kedge_plan::resources::ec2::launch_template::MetadataService;
use kedge_plan::resources::machine::Address;

use crate::calls::{Answer, PAGE, required, timestamp};
use crate::ec2::{filter, tags_of};

const DESCRIBE: &str = "ec2:DescribeInstances";

pub(super) fn unterminated() -> Filter {
    filter("instance-state-name", ["pending", "running", "stopping", "stopped", "shutting-down"])
}

/// The instances that match all of these filters.
pub(super) async fn describe(ec2: &Client, filters: Vec<Filter>) -> Result<Vec<Vm>, Fault> {
    let call = ec2.describe_instances().set_filters(Some(filters));
    let found =
        call.into_paginator().page_size(PAGE).items().send().try_collect().await.of(DESCRIBE)?;
    found.iter().flat_map(|it| it.instances()).map(|it| required(vm(it), DESCRIBE)).collect()
}

fn vm(found: &Instance) -> Option<Vm> {
    let is_first = |it: &&InstanceNetworkInterface| {
        it.attachment().is_some_and(|at| {
            at.device_index() == Some(0) && at.network_card_index().is_none_or(|card| card == 0)
        })
    };
    let interface = found.network_interfaces().iter().find(is_first);
    let groups = interface.map_or(found.security_groups(), |it| it.groups());
    let volumes = found.block_device_mappings().iter().filter_map(|it| it.ebs());
    let volumes = volumes.filter(|it| it.delete_on_termination() == Some(true));
    let profile = found.iam_instance_profile().and_then(|it| it.arn()?.rsplit('/').next());
    Some(Vm {
        id: found.instance_id()?.into(),
        state: found.state()?.name()?.as_str().into(),
        state_reason: found
            .state_reason()
            .and_then(|it| it.message().or(it.code()))
            .map(Into::into),
        started_at: timestamp(found.launch_time()?)?,
        instance_type: found.instance_type()?.as_str().into(),
        image: found.image_id.clone().unwrap_or_default(),
        zone: found.placement()?.availability_zone()?.into(),
        subnet: found.subnet_id.clone(),
        profile: profile.map(Into::into),
        interface: interface.and_then(|it| it.network_interface_id.clone()),
        security_groups: groups.iter().filter_map(|it| it.group_id.clone()).collect(),
        volumes: volumes.filter_map(|it| it.volume_id.clone()).collect(),
        metadata: found.metadata_options().map(metadata),
        addresses: addresses(found),
        is_spot: found.instance_lifecycle() == Some(&InstanceLifecycleType::Spot),
        tags: tags_of(found.tags()),
    })
}

/// Those of its first interface. The others belong to pods, and come and go with them.
fn addresses(found: &Instance) -> Vec<Address> {
    let all = [
        ("InternalIP", found.private_ip_address()),
        ("InternalIP", found.ipv6_address()),
        ("InternalDNS", found.private_dns_name()),
        ("ExternalIP", found.public_ip_address()),
        ("ExternalDNS", found.public_dns_name()),
    ];
    let address = |(kind, value): (&str, Option<&str>)| {
        Some(Address { kind: kind.into(), value: value.filter(|it| !it.is_empty())?.into() })
    };
    all.into_iter().filter_map(address).collect()
}

fn metadata(options: &InstanceMetadataOptionsResponse) -> MetadataService {
    MetadataService {
        enabled: options.http_endpoint().is_none_or(|it| it.as_str() == "enabled"),
        ipv6: options.http_protocol_ipv6().is_some_and(|it| it.as_str() == "enabled"),
        needs_token: options.http_tokens().is_some_and(|it| it.as_str() == "required"),
        hop_limit: options.http_put_response_hop_limit().unwrap_or(1),
        shows_tags: options.instance_metadata_tags().is_some_and(|it| it.as_str() == "enabled"),
    }
}
