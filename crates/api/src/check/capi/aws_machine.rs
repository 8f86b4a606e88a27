//! The rules of an AWSMachine and its template.

use serde::Deserialize;
use serde_json::json;

use super::launch::{self, LAUNCH_TEMPLATE};
use super::refused::{ONE_MACHINE, refuse};
use super::rule::Rule::{self, Annotations, Fields, Filled, Id, Labels, OneOf, Range, Tags};
use super::{CapiSpec, check_template};
use crate::FindingCode::{ConflictingFields, InvalidValue};
use crate::Object;
use crate::capi::{AwsMachineSpec, AwsMachineTemplateSpec, LaunchTemplate};
use crate::check::field::{Field, has_items, is_set};

const MOST_NETWORK_INTERFACES: usize = 2;

impl CapiSpec for AwsMachineSpec {
    const RULES: &[(&str, Rule)] = &[
        ("", Fields(LAUNCH_TEMPLATE)),
        ("additionalTags", Tags),
        ("assignPrimaryIPv6 cpuOptions.nestedVirtualization", OneOf("enabled disabled")),
        ("cloudInit.secureSecretsBackend", OneOf("secrets-manager ssm-parameter-store")),
        (
            "cpuOptions.confidentialCompute",
            OneOf("Disabled AMDEncryptedVirtualizationNestedPaging"),
        ),
        ("hostAffinity", OneOf("default host")),
        ("hostID", Id("h")),
        ("instanceID", Id("i")),
        ("instanceType", Filled),
        ("networkInterfaceType", OneOf("interface efa")),
        ("networkInterfaces[]", Id("eni")),
        ("placementGroupPartition", Range(1, 7)),
        ("subnet.id", Id("subnet")),
        ("tenancy", OneOf("default dedicated host")),
    ];

    fn check(&self, root: &Field, _: &Object) {
        let spec = root.at("spec");
        // A machine has a launch template's fields, under the same names.
        if let Ok(template) = LaunchTemplate::deserialize(json!(self)) {
            launch::check(&spec, &template);
        }
        if self.placement_group_partition.is_some() && !is_set(&self.placement_group_name) {
            let field = spec.between("placementGroupName", "placementGroupPartition");
            field.missing("name the group that has the partition");
        }
        if self.tenancy.as_deref() != Some("host") {
            if is_set(&self.host_id) {
                let field = spec.between("hostID", "tenancy");
                field.error(ConflictingFields, "needs a dedicated host", "set tenancy: host");
            } else if self.host_affinity.as_deref() == Some("host") {
                // One release of upstream's provider wrote this into every machine, as its default.
                let field = spec.at("hostAffinity");
                field.warn(ConflictingFields, "has no effect without tenancy: host", "remove it");
            }
        }
        let interfaces = self.network_interfaces.as_ref().map_or(0, Vec::len);
        if interfaces > MOST_NETWORK_INTERFACES {
            let fix = format!("list at most {MOST_NETWORK_INTERFACES}");
            spec.at("networkInterfaces").error(
                InvalidValue,
                format!("has {interfaces} items"),
                fix,
            );
        }
    }
}

impl CapiSpec for AwsMachineTemplateSpec {
    const RULES: &[(&str, Rule)] =
        &[("template.metadata.annotations", Annotations), ("template.metadata.labels", Labels)];

    fn check(&self, root: &Field, object: &Object) {
        let (field, machine) = (root.at("spec").at("template").at("spec"), &self.template.spec);
        check_template(machine, root, object);
        for (key, id) in
            [("instanceID", &machine.instance_id), ("providerID", &machine.provider_id)]
        {
            if is_set(id) {
                refuse(&field.at(key), ONE_MACHINE);
            }
        }
        if has_items(&machine.network_interfaces) {
            let (predicate, fix) =
                ("can serve only one machine at a time", "name a subnet instead");
            field.at("networkInterfaces").warn(ConflictingFields, predicate, fix);
        }
    }
}
