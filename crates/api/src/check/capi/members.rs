//! The rules of the groups whose machines hold etcd's members: KubeadmControlPlane and EtcdCluster.

use serde_json::Value;

use super::group::LONGEST_NAME;
use super::kubeadm::{self, CERTIFICATE_DAYS};
use super::machine::{MACHINE, taints};
use super::reference::reference;
use super::rule::Rule::{self, Annotations, Fields, Filled, Labels, OneOf, Range, Text};
use super::rule::{self, LARGEST};
use super::{CapiSpec, refused};
use crate::FindingCode::{ConflictingFields, InvalidValue};
use crate::capi::{
    EtcdClusterSpec, IntOrPercent, KubeadmConfigSpec, KubeadmControlPlaneSpec, MemberRollout,
    MemberTemplate, VsphereMachineTemplateSpec, labels, naming,
};
use crate::check::field::Field;
use crate::check::metadata;
use crate::{Object, Spec};

/// With fewer members, etcd has no quorum while one is away.
const FEWEST_WITHOUT_SURGE: i32 = 3;

const MEMBERS: &[(&str, Rule)] = &[
    ("kubeadmConfigSpec", Fields(KubeadmConfigSpec::RULES)),
    ("machineTemplate.metadata.annotations", Annotations),
    ("machineTemplate.metadata.labels", Labels),
    ("machineTemplate.spec", Fields(MACHINE)),
    ("replicas", Range(1, LARGEST)),
    ("rollout.before.certificatesExpiryDays", Range(7, LARGEST)),
    ("rollout.strategy.type", OneOf("RollingUpdate")),
    ("version", Filled),
    ("version", Text(exact_version)),
];

impl CapiSpec for KubeadmControlPlaneSpec {
    const RULES: &[(&str, Rule)] = &[
        ("", Fields(MEMBERS)),
        ("machineNaming.template", Text(name_template)),
        (
            "remediation.maxRetry remediation.minHealthyPeriodSeconds \
             remediation.retryPeriodSeconds",
            Range(0, LARGEST),
        ),
    ];

    // An even count is right with an EtcdCluster, which is another object: the dialect checks that.
    fn check(&self, root: &Field, object: &Object) {
        let config = self.kubeadm_config_spec.as_ref();
        members(root, config, &self.machine_template, object);
        rollout(root, self.rollout.as_ref(), self.replicas, config);
    }
}

impl CapiSpec for EtcdClusterSpec {
    const RULES: &[(&str, Rule)] = MEMBERS;

    fn check(&self, root: &Field, object: &Object) {
        let config = self.kubeadm_config_spec.as_ref();
        members(root, config, &self.machine_template, object);
        rollout(root, self.rollout.as_ref(), self.replicas, config);
        if let Some(count) = self.replicas.filter(|count| *count > 0 && count % 2 == 0) {
            let predicate = format!("is {count}, and survives no more failures than {}", count - 1);
            root.at("spec").at("replicas").error(InvalidValue, predicate, "use an odd number");
        }
        if !object.metadata.labels.contains_key(labels::CLUSTER_NAME) {
            let label = root.at("metadata").at("labels").at(labels::CLUSTER_NAME);
            label.missing("name the Cluster that keeps its data here");
        }
    }
}

fn members(
    root: &Field,
    config: Option<&KubeadmConfigSpec>,
    template: &MemberTemplate,
    object: &Object,
) {
    root.at("metadata").at("name").at_most(&object.metadata.name, LONGEST_NAME);
    let (spec, written) = (root.at("spec"), object.spec());
    if let Some(config) = config {
        let field = spec.at("kubeadmConfigSpec");
        refused::check(KubeadmConfigSpec::KIND, &field, &written["kubeadmConfigSpec"]);
        kubeadm::config(&field, config);
    }
    let machine = spec.at("machineTemplate").at("spec");
    if !written["machineTemplate"]["spec"]["infrastructureRef"].is_null() {
        let (field, to) = (machine.at("infrastructureRef"), &template.spec.infrastructure_ref);
        reference(&field, to, &[VsphereMachineTemplateSpec::KIND], &Value::Null, object);
    }
    taints(&machine, &template.spec.taints);
}

fn rollout(
    root: &Field,
    rollout: Option<&MemberRollout>,
    replicas: Option<i32>,
    config: Option<&KubeadmConfigSpec>,
) {
    let (field, Some(rollout)) = (root.at("spec").at("rollout"), rollout) else { return };
    let surge = field.at("strategy").at("rollingUpdate").at("maxSurge");
    let pace = rollout.strategy.as_ref().and_then(|it| it.rolling_update.as_ref());
    match pace.and_then(|it| it.max_surge.as_ref()) {
        Some(IntOrPercent::Int(0)) if replicas.unwrap_or(1) < FEWEST_WITHOUT_SURGE => {
            let predicate = "is 0, so a rollout would take the cluster down";
            let fix = format!("set it to 1, or have at least {FEWEST_WITHOUT_SURGE} replicas");
            surge.error(ConflictingFields, predicate, fix);
        }
        None | Some(IntOrPercent::Int(0 | 1)) => {}
        Some(other) => surge.invalid(&other.to_string(), "the number 0 or 1", "write 1"),
    }

    let settings = config.and_then(|it| it.cluster_configuration.as_ref());
    let valid = settings.and_then(|it| it.certificate_validity_period_days);
    let valid = valid.unwrap_or(CERTIFICATE_DAYS);
    let ahead = rollout.before.as_ref().and_then(|it| it.certificates_expiry_days);
    if let Some(ahead) = ahead.filter(|ahead| *ahead >= valid) {
        let predicate = format!("is {ahead}, so a machine would be outdated as soon as it is made");
        let fix = format!("use less than {valid}, the days for which its certificates are valid");
        field.at("before").at("certificatesExpiryDays").error(ConflictingFields, predicate, fix);
    }
}

/// kubeadm takes the version as the tag of its images, so it has all three numbers.
fn exact_version(field: &Field, text: &str) {
    let numbers = text.split(['-', '+']).next().unwrap_or_default();
    if field.passes(|field| rule::version(field, text)) && numbers.split('.').count() < 3 {
        field.invalid(text, "an exact version", "add the patch number, as in v1.33.0");
    }
}

fn name_template(field: &Field, template: &str) {
    match naming::render(template, "cluster", "plane", "x7k2p") {
        Ok(example) => metadata::name(field, &example),
        Err(predicate) => {
            let fix = "use only {{ .cluster.name }}, {{ .kubeadmControlPlane.name }} and \
                       {{ .random }}, which is required";
            field.error(InvalidValue, predicate, fix);
        }
    }
}
