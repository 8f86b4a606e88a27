//! What EC2 checks before it launches an instance.

use std::collections::BTreeSet;

use serde_json::Value;

use super::each;
use crate::arn::Arn;
use crate::context::Context;
use crate::ec2::given::{self, DEFAULT_VPC};
use crate::ec2::item::{Item, Kind, not_found};
use crate::ec2::{Image, Interface, KeyPair, SecurityGroup, Subnet, Volume};
use crate::ec2::{derived_id, ensure, error, image, instance_type, missing, tags};
use crate::state::Tags;
use crate::wire::Result;

const INVALID: &str = "InvalidParameterValue";
const COMBINATION: &str = "InvalidParameterCombination";
const BAD_DISK: &str = "InvalidBlockDeviceMapping";

/// The members that take one of a few words.
const CHOICES: [(&str, &str); 13] = [
    ("/metadataOptions/httpTokens", "optional required"),
    ("/metadataOptions/httpEndpoint", "enabled disabled"),
    ("/metadataOptions/httpProtocolIpv6", "enabled disabled"),
    ("/metadataOptions/instanceMetadataTags", "enabled disabled"),
    ("/placement/tenancy", "default dedicated host"),
    ("/placement/affinity", "default host"),
    ("/instanceMarketOptions/marketType", "spot capacity-block"),
    ("/instanceMarketOptions/spotOptions/spotInstanceType", "one-time persistent"),
    ("/instanceMarketOptions/spotOptions/instanceInterruptionBehavior", "hibernate stop terminate"),
    (
        "/capacityReservationSpecification/capacityReservationPreference",
        "open none capacity-reservations-only",
    ),
    ("/privateDnsNameOptions/hostnameType", "ip-name resource-name"),
    ("/cpuOptions/amdSevSnp", "enabled disabled"),
    ("/cpuOptions/nestedVirtualization", "enabled disabled"),
];

/// A launch that has passed every check.
pub struct Order {
    pub(super) data: Value,
    pub(super) image: Item<Image>,
    pub(super) kind: String,
    pub(super) subnet: Item<Subnet>,
    pub(super) groups: BTreeSet<String>,
    /// Interfaces that exist already, by device index.
    pub(super) interfaces: Vec<String>,
    pub(super) profile: Option<String>,
    pub(super) volumes: Vec<Volume>,
    pub tags: Tags,
    pub(super) volume_tags: Tags,
    pub(super) interface_tags: Tags,
}

impl Order {
    /// Checks `data`, which is spelt as that of a launch template.
    pub fn check(cx: &mut Context, data: Value) -> Result<Self> {
        check_options(&data)?;
        let image = find_image(cx, data["imageId"].as_str().ok_or_else(|| missing("ImageId"))?)?;
        let kind = data["instanceType"].as_str().unwrap_or("m1.small").to_owned();
        let unknown = || error(INVALID, format!("Invalid value '{kind}' for InstanceType."));
        let (has, needs) =
            (instance_type::architecture(&kind).ok_or_else(unknown)?, &image.architecture);
        let message = format!(
            "The architecture '{has}' of the specified instance type does not match the \
             architecture '{needs}' of the specified AMI."
        );
        // Nothing is known of an image that is assumed by its ID.
        ensure(has == needs || image.name == image.id, INVALID, message)?;
        if let Some(name) = data["keyName"].as_str() {
            let message = format!("The key pair '{name}' does not exist");
            let exists = cx.seek_named::<KeyPair>(name, None).is_some();
            ensure(exists, "InvalidKeyPair.NotFound", message)?;
        }
        let interfaces = free_interfaces(cx, &data)?;
        let (subnet, groups) = network(cx, &data, interfaces.first())?;
        let [tags, volume_tags, interface_tags] = tags::at_launch(&data)?;
        if data["metadataOptions"]["instanceMetadataTags"] == "enabled"
            && let Some(key) = tags.keys().find(|key| key.contains(['/', ' ']))
        {
            let rule = "Tag keys must match pattern ([0-9a-zA-Z\\-_+=,.@:]{1,255})";
            return Err(error(INVALID, format!("'{key}' is not a valid tag key. {rule}")));
        }
        Ok(Self {
            profile: profile(cx, &data["iamInstanceProfile"])?,
            volumes: volumes(&data, &image, &subnet.zone)?,
            interfaces: interfaces.into_iter().map(|it| it.id).collect(),
            data,
            image,
            kind,
            subnet,
            groups,
            tags,
            volume_tags,
            interface_tags,
        })
    }
}

/// Checks what needs no look at other resources.
pub(super) fn check_options(data: &Value) -> Result<()> {
    let text = |path: &str| data.pointer(path).and_then(Value::as_str);
    for (path, allowed) in CHOICES {
        if let Some(value) = text(path).filter(|it| !allowed.split(' ').any(|word| word == *it)) {
            let name = path.rsplit('/').next().unwrap_or_default();
            return Err(error(INVALID, format!("Invalid value '{value}' for {name}.")));
        }
    }
    let hops = text("/metadataOptions/httpPutResponseHopLimit");
    let fits = hops.is_none_or(|it| it.parse().is_ok_and(|it: u8| (1..=64).contains(&it)));
    ensure(fits, INVALID, "HttpPutResponseHopLimit must be from 1 to 64.")?;
    let price = text("/instanceMarketOptions/spotOptions/maxPrice");
    let fits = price.is_none_or(|it| it.parse().is_ok_and(|it: f64| it > 0.001));
    ensure(fits, INVALID, "The maximum price must be more than 0.001.")?;

    let market = text("/instanceMarketOptions/marketType");
    let reservation = &data["capacityReservationSpecification"];
    let is_targeted = !reservation["capacityReservationTarget"].is_null();
    let preference = reservation["capacityReservationPreference"].as_str();
    let clashes = [
        (
            market == Some("spot") && is_targeted,
            "Spot Instances cannot use a Capacity Reservation.",
        ),
        (market == Some("capacity-block") && !is_targeted, "A Capacity Block needs its ID."),
        (
            is_targeted && matches!(preference, Some("open" | "none")),
            "Give a Capacity Reservation preference or a target, not both.",
        ),
        (
            market == Some("spot") && text("/placement/tenancy") == Some("host"),
            "Spot Instances cannot run on Dedicated Hosts.",
        ),
        (
            text("/placement/partitionNumber").is_some()
                && text("/placement/groupName").or(text("/placement/groupId")).is_none(),
            "A partition number needs a placement group.",
        ),
    ];
    clashes.into_iter().try_for_each(|(clash, message)| ensure(!clash, COMBINATION, message))
}

fn find_image(cx: &mut Context, id: &str) -> Result<Item<Image>> {
    ensure(id.starts_with("ami-"), "InvalidAMIID.Malformed", format!("Invalid id: \"{id}\""))?;
    image::publish(cx);
    cx.find(id)
}

fn free_interfaces(cx: &mut Context, data: &Value) -> Result<Vec<Item<Interface>>> {
    let ids = each(&data["networkInterfaceSet"]).filter_map(|it| it["networkInterfaceId"].as_str());
    let free = |id: &str| {
        let interface = cx.find::<Interface>(id)?;
        let message = format!("Interface: [{id}] in use.");
        ensure(interface.holder.is_none(), "InvalidNetworkInterface.InUse", message)?;
        Ok(interface)
    };
    ids.map(free).collect()
}

/// The subnet and the security groups of the first interface.
fn network(
    cx: &mut Context,
    data: &Value,
    existing: Option<&Item<Interface>>,
) -> Result<(Item<Subnet>, BTreeSet<String>)> {
    let first = &data["networkInterfaceSet"][0];
    for (member, what) in [("subnetId", "subnet ID"), ("securityGroupIdSet", "security groups")] {
        let message = format!(
            "Network interfaces and an instance-level {what} may not be specified on the same request"
        );
        ensure(first.is_null() || data[member].is_null(), COMBINATION, message)?;
    }
    let is_simple = existing.is_none() && data["networkInterfaceSet"][1].is_null();
    let message = "A public address can be asked for only with a single, new network interface.";
    ensure(is_simple || first["associatePublicIpAddress"] != "true", COMBINATION, message)?;
    if let Some(interface) = existing {
        return Ok((cx.find(&interface.subnet)?, interface.groups.clone()));
    }
    let zone = data["placement"]["availabilityZone"].as_str();
    let is_in_zone = |subnet: &Item<Subnet>| zone.is_none_or(|it| it == subnet.zone);
    let subnet = match data["subnetId"].as_str().or(first["subnetId"].as_str()) {
        Some(id) => cx.find::<Subnet>(id)?,
        None => {
            if cx.config.assume_existing {
                given::populate(cx, DEFAULT_VPC);
            }
            let found = cx.all_in::<Subnet>(DEFAULT_VPC).find(|it| is_in_zone(it)).cloned();
            found.ok_or_else(|| error("MissingInput", "No subnets found for the default VPC."))?
        }
    };
    let message = format!("Subnet '{}' is in the availability zone {}", subnet.id, subnet.zone);
    ensure(is_in_zone(&subnet), INVALID, message)?;
    let ids = each(&data["securityGroupIdSet"]).chain(each(&first["groupSet"]));
    let mut groups: BTreeSet<_> = ids.filter_map(Value::as_str).map(str::to_owned).collect();
    check_groups(cx, &groups, &subnet)?;
    if groups.is_empty() {
        groups.insert(derived_id("sg", &subnet.vpc));
    }
    Ok((subnet, groups))
}

pub(super) fn check_groups(
    cx: &mut Context,
    groups: &BTreeSet<String>,
    subnet: &Item<Subnet>,
) -> Result<()> {
    let message = "The maximum number of security groups per interface has been reached.";
    ensure(groups.len() <= 5, "SecurityGroupsPerInterfaceLimitExceeded", message)?;
    for id in groups {
        let group = cx.seek::<SecurityGroup>(id, Some(&subnet.vpc));
        let near = group.ok_or_else(|| not_found::<SecurityGroup>(id))?.vpc() == subnet.vpc();
        let message =
            format!("Security group {id} and subnet {} belong to different networks.", subnet.id);
        ensure(near, "InvalidParameter", message)?;
    }
    Ok(())
}

/// The ARN of the instance profile. EC2 sees IAM ten seconds late.
fn profile(cx: &mut Context, asked: &Value) -> Result<Option<String>> {
    let (text, member, label) = match (asked["name"].as_str(), asked["arn"].as_str()) {
        (None, None) => return Ok(None),
        (Some(name), None) => (name, "name", "name"),
        (None, Some(arn)) => (arn, "arn", "ARN"),
        _ => return Err(error(COMBINATION, "Give the instance profile's name or its ARN.")),
    };
    let name = match member {
        "arn" => Arn::iam(text, "instance-profile").map(|it| it.name()),
        _ => Some(text).filter(|it| !it.contains([':', '/'])),
    };
    let seen = name.and_then(|name| {
        cx.assume_instance_profile(name);
        let (profiles, key) = (&cx.world.instance_profiles, cx.iam_key(name));
        let given = profiles.get(&key).filter(|it| it.made.is_none());
        Some(given.or(profiles.get_lagging(&key, cx.now()))?.identity(cx).0)
    });
    let message = format!(
        "Value ({text}) for parameter iamInstanceProfile.{member} is invalid. \
         Invalid IAM Instance Profile {label}"
    );
    seen.map(Some).ok_or_else(|| error(INVALID, message))
}

/// The image's root volume as the mappings change it, and the others that they add.
fn volumes(data: &Value, image: &Item<Image>, zone: &str) -> Result<Vec<Volume>> {
    let volume = |device: &str, ebs: &Value| {
        let is_root = device == image.root_device;
        let size = ebs["volumeSize"].as_str().and_then(|it| it.parse().ok());
        let size = size.or(is_root.then_some(image::ROOT_SIZE));
        let size = size.ok_or_else(|| missing("size or snapshotId"))?;
        let message = format!(
            "Volume of size {size}GB is smaller than snapshot '{}', expect size >= {}GB",
            derived_id("snap", &image.id),
            image::ROOT_SIZE
        );
        // Nothing is known of an image that is assumed by its ID.
        let is_known = image.name != image.id;
        ensure(!(is_root && is_known) || size >= image::ROOT_SIZE, BAD_DISK, message)?;
        let kind = ebs["volumeType"].as_str().unwrap_or("gp3");
        let is_provisioned = matches!(kind, "io1" | "io2");
        let fits =
            if ebs["iops"].is_null() { !is_provisioned } else { is_provisioned || kind == "gp3" };
        ensure(fits, COMBINATION, format!("The parameter iops does not suit {kind} volumes."))?;
        let message = format!("The throughput parameter is not supported for {kind} volumes.");
        ensure(ebs["throughput"].is_null() || kind == "gp3", COMBINATION, message)?;
        let encrypted = ebs["encrypted"] == "true";
        let message = "The parameter [KmsKeyId] requires the parameter Encrypted to be set.";
        ensure(ebs["kmsKeyId"].is_null() || encrypted, "InvalidParameterDependency", message)?;
        Ok(Volume {
            instance: None,
            zone: zone.to_owned(),
            device: device.to_owned(),
            size,
            kind: kind.to_owned(),
            encrypted,
            outlives_instance: ebs["deleteOnTermination"] == "false",
        })
    };
    let mut volumes: Vec<Volume> = Vec::new();
    for mapping in each(&data["blockDeviceMappingSet"]).filter(|it| it["ebs"].is_object()) {
        let device = mapping["deviceName"].as_str().filter(|it| !it.is_empty());
        let device = device.ok_or_else(|| error(BAD_DISK, "Missing device name"))?;
        let message = format!("The device '{device}' is used in more than one mapping");
        ensure(volumes.iter().all(|it| it.device != device), BAD_DISK, message)?;
        volumes.push(volume(device, &mapping["ebs"])?);
    }
    if volumes.iter().all(|it| it.device != image.root_device) {
        volumes.insert(0, volume(&image.root_device, &Value::Null)?);
    }
    Ok(volumes)
}
