//! The fields that Kedge has a schema for and does not honour. Each is refused by name.

use serde_json::Value;

use super::rule::visit;
use crate::FindingCode::RefusedField;
use crate::capi;
use crate::check::field::Field;
use crate::{GroupKind, Spec};

const CLUSTER: GroupKind = capi::ClusterSpec::KIND;
const CONTROL_PLANE: GroupKind = capi::ControlPlaneSpec::KIND;
const DEPLOYMENT: GroupKind = capi::MachineDeploymentSpec::KIND;
const SET: GroupKind = capi::MachineSetSpec::KIND;
const HEALTH_CHECK: GroupKind = capi::HealthCheckSpec::KIND;
const AWS_MACHINE: GroupKind = capi::AwsMachineSpec::KIND;
const AWS_POOL: GroupKind = capi::AwsMachinePoolSpec::KIND;
const KUBEADM: GroupKind = capi::KubeadmConfigSpec::KIND;
const WORKERS: GroupKind = capi::KubeadmConfigTemplateSpec::KIND;
const ETCD: GroupKind = capi::EtcdClusterSpec::KIND;
const VSPHERE_CLUSTER: GroupKind = capi::VsphereClusterSpec::KIND;
const VM: GroupKind = capi::VsphereMachineSpec::KIND;

pub(super) const OWN_VPC: &str = "remove it; or make the VPC yourself, and give its id instead";
const PLAIN_ZONES: &str = "remove it, and use only availability zones";
const CLOUD_INIT: &str =
    "remove it, and use an image that an EKSConfig or a NodeadmConfig can boot";
const CLOUD_CONFIG: &str = "remove it, and use a template with cloud-init, such as Ubuntu or RHEL";
const OWN_TOKEN: &str = "remove it; each machine gets a short-lived token of its own";
const ZONES: &str = "remove it, and give each zone a MachineDeployment with a template of its own";
pub(super) const DRS_RULE: &str = "remove it, and keep machines apart with a DRS rule";
const IN_TEMPLATE: &str = "remove it, and set it in the template that is cloned";
pub(super) const ONE_MACHINE: &str = "remove it; each machine gets its own";

/// The kind, the field, and what to do instead.
///
/// A field is a path below `spec`, with `[]` for each item of a list. `path=value` refuses that one
/// value, and `path!=value` every other. A kind's rows hold for its template too.
const REFUSED: &[(GroupKind, &str, &str)] = &[
    (CLUSTER, "topology", "write out the control plane and the pools, without a ClusterClass"),
    (CONTROL_PLANE, "bastion.enabled", "remove it, and reach nodes through Systems Manager"),
    (CONTROL_PLANE, "network.vpc.ipamPool", OWN_VPC),
    (CONTROL_PLANE, "network.vpc.ipv6.ipamPool", OWN_VPC),
    (CONTROL_PLANE, "network.vpc.elasticIpPool", OWN_VPC),
    (CONTROL_PLANE, "network.vpc.carrierGatewayId", PLAIN_ZONES),
    (CONTROL_PLANE, "network.subnets[].parentZoneName", PLAIN_ZONES),
    (CONTROL_PLANE, "network.subnets[].zoneType!=availability-zone", PLAIN_ZONES),
    (DEPLOYMENT, "template.spec.providerID", ONE_MACHINE),
    (SET, "template.spec.providerID", ONE_MACHINE),
    (HEALTH_CHECK, "remediation.templateRef", "remove it, and unhealthy machines are replaced"),
    (AWS_MACHINE, "ignition", CLOUD_INIT),
    (AWS_MACHINE, "elasticIpPool", "remove it; publicIP alone gives one of Amazon's addresses"),
    (AWS_MACHINE, "dynamicHostAllocation", "allocate the host yourself, and give its hostID"),
    (AWS_POOL, "ignition", CLOUD_INIT),
    (KUBEADM, "format=ignition", CLOUD_CONFIG),
    (KUBEADM, "ignition", CLOUD_CONFIG),
    (KUBEADM, "files[].contentFormat!=Raw", "remove it, and write the content out"),
    (KUBEADM, "diskSetup.filesystems[].replaceFS", "remove it, and set overwrite"),
    (KUBEADM, "diskSetup.partitions[].diskLayout", "set layout, or partition in bootCommands"),
    (KUBEADM, "initConfiguration.bootstrapTokens", OWN_TOKEN),
    (KUBEADM, "joinConfiguration.discovery.bootstrapToken.token", OWN_TOKEN),
    (KUBEADM, "joinConfiguration.discovery.file", OWN_TOKEN),
    (KUBEADM, "joinConfiguration.discovery.tlsBootstrapToken", OWN_TOKEN),
    (WORKERS, "template.spec.joinConfiguration.controlPlane", "remove it; these are workers"),
    (ETCD, "kubeadmConfigSpec.clusterConfiguration.etcd.external", "remove it; this is that etcd"),
    (VSPHERE_CLUSTER, "clusterModules", DRS_RULE),
    (VSPHERE_CLUSTER, "failureDomainSelector", ZONES),
    (VSPHERE_CLUSTER, "identityRef.kind=VSphereClusterIdentity", "name a Secret in this namespace"),
    (VM, "cryptoKeyID", IN_TEMPLATE),
    (VM, "cryptoProfile", IN_TEMPLATE),
    (VM, "failureDomain", ZONES),
    (VM, "ftEncryptionMode", IN_TEMPLATE),
    (VM, "migrateEncryption", IN_TEMPLATE),
    (VM, "namingStrategy.template", "remove it; a virtual machine has the name of its Machine"),
    (VM, "network.devices[].addressesFromPools", "remove it, and set dhcp4: true"),
    (VM, "network.preferredAPIServerCidr", "remove it, and list that network's device first"),
    (VM, "os!=Linux", CLOUD_CONFIG),
    (VM, "pciDevices", IN_TEMPLATE),
    (VM, "resources", "remove it, and set reservations, limits and shares on the resource pool"),
];

pub(super) fn check(kind: GroupKind, spec: &Field, value: &Value) {
    for (_, entry, fix) in REFUSED.iter().filter(|(its_kind, ..)| *its_kind == kind) {
        let (path, condition) = entry.split_at(entry.find(['!', '=']).unwrap_or(entry.len()));
        visit(spec, value, path, &|field, value| {
            let is_refused = match condition.split_once('=') {
                Some((negation, word)) => (*value == word) == negation.is_empty(),
                None => true,
            };
            if is_refused && asks_for_something(value) {
                refuse(field, fix);
            }
        });
    }
}

/// Also for a field that is refused only together with another, which the table cannot say.
pub(in crate::check) fn refuse(field: &Field, fix: &str) {
    field.error(RefusedField, "asks for something that Kedge does not do", fix);
}

/// Exports are full of `false`, `0`, `""` and `[]`, which mean the same as nothing.
pub(super) fn asks_for_something(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(is_on) => *is_on,
        Value::Number(number) => number.as_i64() != Some(0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(_) => true,
    }
}
