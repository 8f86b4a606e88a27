//! The rules of a Machine, and of the template that pools, sets and deployments hold.

use std::collections::BTreeSet;

use serde_json::Value;

use super::CapiSpec;
use super::reference::{as_written, reference};
use super::rule::Rule::{self, Fields, Filled, Labels, OneOf, Range, Text};
use super::rule::{self, LARGEST};
use crate::FindingCode::ConflictingFields;
use crate::capi::{
    AwsMachinePoolSpec, AwsMachineSpec, AwsMachineTemplateSpec, EksConfigSpec,
    EksConfigTemplateSpec, KubeadmConfigSpec, KubeadmConfigTemplateSpec, MachinePoolSpec,
    MachineSpec, MachineTaint, MachineTemplate, ManagedPoolSpec, NodeadmConfigSpec,
    NodeadmConfigTemplateSpec, VsphereMachineSpec, VsphereMachineTemplateSpec,
};
use crate::check::field::{Field, is_set};
use crate::check::metadata;
use crate::text::{alternatives, quoted};
use crate::{GroupKind, Object, Spec};

pub(super) const IN_CLUSTER: &[(&str, Rule)] =
    &[("clusterName", Filled), ("clusterName", Text(metadata::name))];

pub(super) const MACHINE: &[(&str, Rule)] = &[
    ("version", Text(rule::version)),
    ("bootstrap.dataSecretName", Text(metadata::name)),
    (
        "minReadySeconds deletion.nodeDeletionTimeoutSeconds deletion.nodeDrainTimeoutSeconds \
         deletion.nodeVolumeDetachTimeoutSeconds",
        Range(0, LARGEST),
    ),
    ("readinessGates[].polarity", OneOf("Positive Negative")),
    ("taints[].key taints[].effect taints[].propagation", Filled),
    ("taints[].key", Text(metadata::qualified_name)),
    ("taints[].value", Text(metadata::label_value)),
    ("taints[].effect", OneOf("NoSchedule PreferNoSchedule NoExecute")),
    ("taints[].propagation", OneOf("Always OnInitialization")),
];

/// The rules of every kind that has `replicas` and a `template`.
pub(super) const REPLICATED: &[(&str, Rule)] = &[
    ("", Fields(IN_CLUSTER)),
    ("replicas", Range(0, LARGEST)),
    ("template.metadata.labels", Labels),
    ("template.spec", Fields(MACHINE)),
];

/// What a machine's references may name, which depends on what holds its spec.
pub(super) struct Parts {
    infrastructure: &'static [GroupKind],
    configs: &'static [GroupKind],
    /// EKS joins the nodes of a managed node group by itself.
    needs_bootstrap: bool,
}

const OF_MACHINE: Parts = Parts {
    infrastructure: &[AwsMachineSpec::KIND, VsphereMachineSpec::KIND],
    configs: &[EksConfigSpec::KIND, NodeadmConfigSpec::KIND, KubeadmConfigSpec::KIND],
    needs_bootstrap: true,
};

const ON_VSPHERE: [GroupKind; 2] = [VsphereMachineSpec::KIND, VsphereMachineTemplateSpec::KIND];
const WITH_KUBEADM: [GroupKind; 2] = [KubeadmConfigSpec::KIND, KubeadmConfigTemplateSpec::KIND];

const OF_POOL: Parts = Parts {
    infrastructure: &[ManagedPoolSpec::KIND, AwsMachinePoolSpec::KIND],
    configs: &[EksConfigSpec::KIND, NodeadmConfigSpec::KIND],
    needs_bootstrap: false,
};

/// Those of a deployment or set.
pub(super) const OF_GROUP: Parts = Parts {
    infrastructure: &[AwsMachineTemplateSpec::KIND, VsphereMachineTemplateSpec::KIND],
    configs: &[
        EksConfigTemplateSpec::KIND,
        NodeadmConfigTemplateSpec::KIND,
        KubeadmConfigTemplateSpec::KIND,
    ],
    needs_bootstrap: true,
};

impl CapiSpec for MachineSpec {
    const RULES: &[(&str, Rule)] = &[("", Fields(IN_CLUSTER)), ("", Fields(MACHINE))];

    fn check(&self, root: &Field, object: &Object) {
        machine(&root.at("spec"), self, &OF_MACHINE, &as_written(object), object);
    }
}

impl CapiSpec for MachinePoolSpec {
    const RULES: &[(&str, Rule)] = REPLICATED;

    fn check(&self, root: &Field, object: &Object) {
        template(root, &self.template, &self.cluster_name, &OF_POOL, object);
    }
}

/// Checks the `spec.template` of an object that belongs to `cluster`.
pub(super) fn template(
    root: &Field,
    template: &MachineTemplate,
    cluster: &str,
    parts: &Parts,
    object: &Object,
) {
    let field = root.at("spec").at("template").at("spec");
    let Some(spec) = &template.spec else {
        if object.spec().get("template").is_some() {
            field.missing(format!("say which {} makes the machines", names(parts.infrastructure)));
        }
        return;
    };
    if spec.cluster_name != cluster && !spec.cluster_name.is_empty() && !cluster.is_empty() {
        let fix = format!("write {}", quoted(cluster));
        field.at("clusterName").error(ConflictingFields, "differs from spec.clusterName", fix);
    }
    machine(&field, spec, parts, &as_written(object)["template"]["spec"], object);
}

fn machine(field: &Field, spec: &MachineSpec, parts: &Parts, written: &Value, object: &Object) {
    let infrastructure = &written["infrastructureRef"];
    if !infrastructure.is_null() {
        let (field, to) = (field.at("infrastructureRef"), &spec.infrastructure_ref);
        reference(&field, to, parts.infrastructure, infrastructure, object);
    }

    let (config, bootstrap) = (field.at("bootstrap").at("configRef"), &written["bootstrap"]);
    let is_given = is_set(&spec.bootstrap.data_secret_name);
    // Machines on vSphere join with kubeadm, and those on AWS join EKS.
    let is_on_vsphere = ON_VSPHERE.iter().any(|kind| spec.infrastructure_ref.kind == kind.kind);
    let is_known = parts.infrastructure.iter().any(|it| spec.infrastructure_ref.kind == it.kind);
    let fits = |config: &GroupKind| !is_known || WITH_KUBEADM.contains(config) == is_on_vsphere;
    let configs: Vec<_> = parts.configs.iter().copied().filter(fits).collect();
    match &spec.bootstrap.config_ref {
        Some(to) => reference(&config, to, &configs, &bootstrap["configRef"], object),
        None if parts.needs_bootstrap && !is_given && !bootstrap.is_null() => {
            config.missing(format!("name its {}, or set dataSecretName", names(&configs)));
        }
        None => {}
    }

    for key in ["nodeDeletionTimeout", "nodeDrainTimeout", "nodeVolumeDetachTimeout"] {
        if let Some(text) = written[key].as_str() {
            rule::length_of_time(&field.at("deletion").at(&format!("{key}Seconds")), text);
        }
    }
    taints(field, &spec.taints);
}

pub(super) fn taints(machine: &Field, taints: &Option<Vec<MachineTaint>>) {
    let mut seen = BTreeSet::new();
    machine.at("taints").each(taints, |field, taint| {
        if !seen.insert((&taint.key, &taint.effect)) {
            let predicate = format!("repeats {} with the same effect", quoted(&taint.key));
            field.at("key").error(ConflictingFields, predicate, "list it once");
        }
    });
}

fn names(kinds: &[GroupKind]) -> String {
    alternatives(&kinds.iter().map(|it| it.kind).collect::<Vec<_>>())
}
