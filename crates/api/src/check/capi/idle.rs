//! The fields that are harmless and do nothing, as upstream. Each gives a warning by name.

use serde_json::Value;

use super::refused::asks_for_something;
use super::rule::visit;
use crate::FindingCode::RefusedField;
use crate::check::field::Field;
use crate::{GroupKind, Spec, capi};

const CONTROL_PLANE: GroupKind = capi::ControlPlaneSpec::KIND;
const WORKERS: GroupKind = capi::KubeadmConfigTemplateSpec::KIND;
const ETCD: GroupKind = capi::EtcdClusterSpec::KIND;

const NO_API_SERVER: &str = "on machines that run only etcd";

/// Upstream writes these into every spec, as its default.
const EVERYWHERE: [&str; 2] = ["0.0.0.0/0", "::/0"];

/// The kind, a path below `spec`, the fields there with spaces between them, and where or when
/// they do nothing.
const IDLE: &[(GroupKind, &str, &str, &str)] = &[
    (
        CONTROL_PLANE,
        "bastion",
        "allowedCIDRBlocks[] ami disableIngressRules instanceType",
        "without a bastion",
    ),
    (WORKERS, "template.spec", "clusterConfiguration initConfiguration", "on workers"),
    (ETCD, "machineTemplate.spec", "deletion readinessGates taints", "on machines without a Node"),
    (ETCD, "kubeadmConfigSpec", "joinConfiguration", NO_API_SERVER),
    (
        ETCD,
        "kubeadmConfigSpec.clusterConfiguration",
        "apiServer caCertificateValidityPeriodDays controllerManager dns scheduler",
        NO_API_SERVER,
    ),
    (
        ETCD,
        "kubeadmConfigSpec.initConfiguration",
        "skipPhases nodeRegistration.ignorePreflightErrors nodeRegistration.imagePullPolicy \
         nodeRegistration.imagePullSerial nodeRegistration.taints",
        NO_API_SERVER,
    ),
];

pub(super) fn check(kind: GroupKind, spec: &Field, value: &Value) {
    for (_, holder, names, place) in IDLE.iter().filter(|(its_kind, ..)| *its_kind == kind) {
        for name in names.split(' ') {
            visit(spec, value, &format!("{holder}.{name}"), &|field, value| {
                if says_something(value) {
                    field.warn(RefusedField, format!("has no effect {place}"), "remove it");
                }
            });
        }
    }
}

fn says_something(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.values().any(says_something),
        other => asks_for_something(other) && EVERYWHERE.iter().all(|range| other != range),
    }
}
