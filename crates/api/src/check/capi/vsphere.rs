//! The rules of vSphere's kinds.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::refused::{DRS_RULE, ONE_MACHINE, refuse};
use super::rule::Rule::{self, Annotations, Fields, Filled, Labels, OneOf, Range, Text, UniqueBy};
use super::rule::{LARGEST, length_of_time};
use super::{CapiSpec, check_template};
use crate::FindingCode::{ConflictingFields, InvalidValue};
use crate::Object;
use crate::capi::{
    NetworkDevice, VsphereClusterSpec, VsphereMachineSpec, VsphereMachineTemplateSpec,
};
use crate::check::field::{Field, has_items, is_set};
use crate::check::metadata;
use crate::text::{hex_pairs, is_thumbprint};

/// How the advanced settings begin that Kedge writes itself.
const OWN_SETTINGS: [&str; 3] = ["guestinfo.userdata", "guestinfo.metadata", "kedge."];

const VCENTER: &[(&str, Rule)] = &[("server", Text(server)), ("thumbprint", Text(thumbprint))];

const DEVICE: &[(&str, Rule)] = &[
    ("dhcp4Overrides.useDomains dhcp6Overrides.useDomains", OneOf("true false route")),
    ("dhcp4Overrides.useRoutes dhcp6Overrides.useRoutes", OneOf("true false")),
    ("gateway4", Text(ipv4_address)),
    ("gateway6", Text(ipv6_address)),
    ("ipAddrs[]", Text(address_with_prefix)),
    ("macAddr", Text(mac_address)),
    ("mtu", Range(0, 65535)),
    ("nameservers[] routes[].via", Text(address)),
    ("networkName routes[].to", Filled),
];

impl CapiSpec for VsphereClusterSpec {
    const RULES: &[(&str, Rule)] = &[
        ("", Fields(VCENTER)),
        ("controlPlaneEndpoint.port", Range(0, 65535)),
        ("identityRef.kind", OneOf("Secret VSphereClusterIdentity")),
        ("identityRef.kind identityRef.name", Filled),
        ("identityRef.name", Text(metadata::name)),
    ];

    fn check(&self, root: &Field, _: &Object) {
        if self.disable_cluster_module == Some(false) {
            refuse(&root.at("spec").at("disableClusterModule"), DRS_RULE);
        }
    }
}

impl CapiSpec for VsphereMachineSpec {
    const RULES: &[(&str, Rule)] = &[
        ("", Fields(VCENTER)),
        ("additionalDisksGiB[] dataDisks[].sizeGiB", Range(1, LARGEST)),
        ("cloneMode", OneOf("fullClone linkedClone")),
        ("dataDisks", UniqueBy("name")),
        ("dataDisks[].provisioningMode", OneOf("Thin Thick EagerlyZeroed")),
        ("diskGiB memoryMiB numCPUs numCoresPerSocket", Range(0, LARGEST)),
        ("guestSoftPowerOffTimeout", Text(length_of_time)),
        ("hardwareVersion", Text(hardware_version)),
        ("network.devices[]", Fields(DEVICE)),
        ("network.routes[].via", Text(address)),
        ("powerOffMode", OneOf("hard soft trySoft")),
        ("template", Filled),
    ];

    fn check(&self, root: &Field, _: &Object) {
        let spec = root.at("spec");
        if let (Some(all), Some(each @ 1..)) = (self.num_cpus, self.num_cores_per_socket)
            && all % each != 0
        {
            let predicate = format!("is {each}, which does not divide the {all} of numCPUs");
            let field = spec.between("numCoresPerSocket", "numCPUs");
            field.error(ConflictingFields, predicate, "give every socket as many cores");
        }
        for key in self.custom_vmx_keys.iter().flatten().map(|(key, _)| key) {
            if OWN_SETTINGS.iter().any(|own| key.to_ascii_lowercase().starts_with(own)) {
                let field = spec.at("customVMXKeys").at(key);
                field.error(InvalidValue, "is a setting that Kedge writes", "remove it");
            }
        }
        let devices = spec.at("network").at("devices");
        for (index, device) in self.network.devices.iter().enumerate() {
            if !gets_an_address(device) {
                let fix = "set dhcp4: true, or skipIPAllocation: true if it needs none";
                devices.item(index).warn(ConflictingFields, "gets no address", fix);
            }
        }
    }
}

impl CapiSpec for VsphereMachineTemplateSpec {
    const RULES: &[(&str, Rule)] =
        &[("template.metadata.annotations", Annotations), ("template.metadata.labels", Labels)];

    fn check(&self, root: &Field, object: &Object) {
        let (field, machine) = (root.at("spec").at("template").at("spec"), &self.template.spec);
        check_template(machine, root, object);
        if is_set(&machine.provider_id) {
            refuse(&field.at("providerID"), ONE_MACHINE);
        }
        for (index, device) in machine.network.devices.iter().enumerate() {
            let field = field.at("network").at("devices").item(index);
            for (key, is_given) in
                [("ipAddrs", has_items(&device.ip_addrs)), ("macAddr", is_set(&device.mac_addr))]
            {
                if is_given {
                    refuse(&field.at(key), ONE_MACHINE);
                }
            }
        }
    }
}

fn gets_an_address(device: &NetworkDevice) -> bool {
    [device.dhcp4, device.dhcp6, device.skip_ip_allocation].contains(&Some(true))
        || has_items(&device.ip_addrs)
        || has_items(&device.addresses_from_pools)
}

fn server(field: &Field, text: &str) {
    if text.contains(['/', '@']) || text.contains(char::is_whitespace) {
        // What is there may hold a password, so it is not repeated.
        let fix = "write only the host, and a port if it is not 443, like vcenter.example.com";
        field.error(InvalidValue, "is not a host name or an address", fix);
    }
}

fn thumbprint(field: &Field, text: &str) {
    if !is_thumbprint(text) {
        let fix =
            "write its 20 or 32 bytes in hex with colons, as `govc about.cert -thumbprint` does";
        field.invalid(text, "a certificate's SHA-1 or SHA-256 digest", fix);
    }
}

fn mac_address(field: &Field, text: &str) {
    if hex_pairs(text) != Some(6) {
        field.invalid(text, "a MAC address", "write one like 00:50:56:00:00:01");
    }
}

fn hardware_version(field: &Field, text: &str) {
    if text.strip_prefix("vmx-").is_none_or(|number| number.parse::<u8>().is_err()) {
        field.invalid(text, "a version of virtual hardware", "write one like vmx-19");
    }
}

fn address(field: &Field, text: &str) {
    if text.parse::<IpAddr>().is_err() {
        field.invalid(text, "an IP address", "write one like 192.0.2.1");
    }
}

fn ipv4_address(field: &Field, text: &str) {
    if text.parse::<Ipv4Addr>().is_err() {
        field.invalid(text, "an IPv4 address", "write one like 192.0.2.1");
    }
}

fn ipv6_address(field: &Field, text: &str) {
    if text.parse::<Ipv6Addr>().is_err() {
        field.invalid(text, "an IPv6 address", "write one like 2001:db8::1");
    }
}

fn address_with_prefix(field: &Field, text: &str) {
    let is_valid = text.split_once('/').is_some_and(|(address, length)| {
        match (address.parse(), length.parse::<u8>()) {
            (Ok(IpAddr::V4(_)), Ok(length)) => length <= 32,
            (Ok(IpAddr::V6(_)), Ok(length)) => length <= 128,
            _ => false,
        }
    });
    if !is_valid {
        field.invalid(text, "an address with its prefix length", "write one like 192.0.2.10/24");
    }
}
