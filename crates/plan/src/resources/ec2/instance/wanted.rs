//! What a dialect asks of an instance, and what the driver launches it with.

use std::collections::BTreeMap;

use crate::resources::ec2::Vm;
use crate::resources::ec2::launch_template::{Launch, MetadataService};
use crate::resources::eks::Names;
use crate::{Field, Pending, ResourceId, Tags};

/// An instance, as it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedInstance {
    /// The ID that the spec gives it. Such an instance has been launched already.
    pub named: Option<String>,
    /// How it is launched. It is worked out only for one that does not exist.
    pub launch: Option<Pending<WantedLaunch>>,
    /// Its type.
    pub instance_type: Field<Option<String>>,
    /// The ID of its image, if the spec names one.
    pub image: Field<Option<String>>,
    /// The other fields that only a launch can set: the text of each, by its path.
    pub fixed: BTreeMap<String, String>,
    /// Its security groups, beside those that others add.
    pub security_groups: Field<Pending<Names>>,
    /// Its metadata service, if the spec says anything of that.
    pub metadata: Field<Option<MetadataService>>,
    /// The metadata service that it has otherwise.
    pub usual_metadata: Option<MetadataService>,
    /// Its tags.
    pub tags: Field<Tags>,
    /// What it has in common with the instances that it is spread over zones with.
    pub peers: Option<String>,
    /// What the manifests name for it to use.
    pub needs: Vec<ResourceId>,
}

/// How an instance should be launched.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedLaunch {
    /// What a launch template could say as well. Its tags and security groups are left out.
    pub settings: Launch,
    /// The rest.
    pub hardware: Hardware,
    /// Where it may go. There is none if it has network interfaces of the user's.
    pub sites: Vec<Site>,
}

/// A subnet.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    /// Its zone.
    pub zone: String,
    /// Its ID.
    pub subnet: String,
}

/// An instance's network interfaces, and the machine that it runs on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hardware {
    /// Whether it gets a public address, if that is not as its subnet says.
    pub public_ip: Option<bool>,
    /// Whether its first IPv6 address stays for life.
    pub primary_ipv6: bool,
    /// `interface` or `efa`.
    pub interface_type: Option<String>,
    /// The IDs of existing network interfaces, in place of a new one.
    pub interfaces: Vec<String>,
    /// Its placement group.
    pub placement_group: Option<String>,
    /// Its partition in that group.
    pub partition: Option<i32>,
    /// `default`, `dedicated` or `host`.
    pub tenancy: Option<String>,
    /// The ID of its dedicated host.
    pub host: Option<String>,
    /// Whether it returns to the same host after a stop.
    pub keeps_host: bool,
    /// Whether its memory is encrypted with AMD SEV-SNP.
    pub confidential: Option<bool>,
    /// Whether it can run virtual machines.
    pub nested_virtualization: Option<bool>,
}

/// What an instance is launched with.
#[derive(Clone, Debug, PartialEq)]
pub struct NewInstance {
    /// The idempotency token, which is the same for every try, whatever else has changed.
    pub token: String,
    /// The ID of the image that was picked.
    pub image: String,
    /// That image's root device, where there is a root volume to set.
    pub root_device: Option<String>,
    /// Where it goes.
    pub site: Option<Site>,
    /// Its settings, with its tags and security groups.
    pub settings: Launch,
    /// The rest.
    pub hardware: Hardware,
}

impl NewInstance {
    pub(super) fn predicted(&self, id: &ResourceId) -> Vm {
        let Self { image, site, settings, .. } = self;
        let name = super::Instance::names(id).1;
        Vm {
            id: format!("i-(new {name})"),
            state: "running".into(),
            instance_type: settings.instance_type.clone().unwrap_or_default(),
            image: image.clone(),
            zone: site.as_ref().map(|it| it.zone.clone()).unwrap_or_default(),
            subnet: site.as_ref().map(|it| it.subnet.clone()),
            profile: settings.profile.clone(),
            interface: Some(format!("eni-(new {name})")),
            security_groups: settings.security_groups.clone(),
            metadata: settings.metadata.clone(),
            is_spot: settings.spot.is_some(),
            tags: settings.tags.clone(),
            ..Vm::default()
        }
    }
}
