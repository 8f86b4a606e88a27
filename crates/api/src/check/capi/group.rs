//! The rules of a MachineDeployment and a MachineSet.

use super::machine::{self, OF_GROUP, REPLICATED};
use super::reference::as_written;
use super::rule::Rule::{self, Amount, Annotations, Fields, OneOf, Text};
use super::{CapiSpec, selector};
use crate::FindingCode::{ConflictingFields, InvalidValue};
use crate::Object;
use crate::capi::annotations::{AUTOSCALER_MAX_SIZE, AUTOSCALER_MIN_SIZE};
use crate::capi::{
    IntOrPercent, LabelSelector, MachineDeploymentSpec, MachineSetSpec, MachineTemplate,
    RolloutStrategy, labels, naming,
};
use crate::check::field::Field;
use crate::check::metadata;

/// The name of a group is the value of a label on each of its machines.
pub(super) const LONGEST_NAME: usize = 63;

const GROUP: &[(&str, Rule)] = &[
    ("", Fields(REPLICATED)),
    ("deletion.order", OneOf("Random Newest Oldest")),
    ("machineNaming.template", Text(name_template)),
    ("template.metadata.annotations", Annotations),
];

impl CapiSpec for MachineDeploymentSpec {
    const RULES: &[(&str, Rule)] = &[
        ("", Fields(GROUP)),
        ("remediation.maxInFlight rollout.strategy.rollingUpdate.maxUnavailable", Amount(100)),
        ("rollout.strategy.rollingUpdate.maxSurge", Amount(i32::MAX)),
        ("rollout.strategy.type", OneOf("RollingUpdate OnDelete")),
    ];

    fn check(&self, root: &Field, object: &Object) {
        let Self { cluster_name, selector, template, .. } = self;
        group(root, cluster_name, selector, template, labels::DEPLOYMENT_NAME, object);
        let (spec, written) = (root.at("spec"), as_written(object));
        if let Some(strategy) = self.rollout.as_ref().and_then(|it| it.strategy.as_ref()) {
            pace(&spec.at("rollout").at("strategy").at("rollingUpdate"), strategy);
        }
        for key in ["progressDeadlineSeconds", "revisionHistoryLimit"] {
            if written.get(key).is_some() {
                spec.at(key).warn(InvalidValue, "has no effect, as upstream", "remove it");
            }
        }
    }
}

impl CapiSpec for MachineSetSpec {
    const RULES: &[(&str, Rule)] = GROUP;

    fn check(&self, root: &Field, object: &Object) {
        let Self { cluster_name, selector, template, .. } = self;
        group(root, cluster_name, selector, template, labels::SET_NAME, object);
        if object.spec().get("template").is_none() {
            root.at("spec").at("template").missing("say what the machines look like");
        }
    }
}

/// `name_label` is the label in which each machine has the object's name.
fn group(
    root: &Field,
    cluster: &str,
    selector: &LabelSelector,
    template: &MachineTemplate,
    name_label: &str,
    object: &Object,
) {
    root.at("metadata").at("name").at_most(&object.metadata.name, LONGEST_NAME);
    machine::template(root, template, cluster, &OF_GROUP, object);
    autoscaler_bounds(root, object);

    let spec = root.at("spec");
    if !spec.passes(|spec| selector::check(&spec.at("selector"), selector)) {
        return;
    }
    let mut labels = template.metadata.clone().and_then(|it| it.labels).unwrap_or_default();
    labels.insert(labels::CLUSTER_NAME.into(), cluster.into());
    labels.entry(name_label.into()).or_insert_with(|| object.metadata.name.clone());
    if !selector.matches(&labels) {
        let predicate = "does not match the labels that the machines get";
        let fix = "put the same labels in spec.template.metadata.labels, or empty the selector";
        spec.between("selector", "template").error(ConflictingFields, predicate, fix);
    }
}

fn autoscaler_bounds(root: &Field, object: &Object) {
    let bound = |name| object.annotation(name)?.parse::<u32>().ok();
    if let (Some(least), Some(most)) = (bound(AUTOSCALER_MIN_SIZE), bound(AUTOSCALER_MAX_SIZE))
        && least > most
    {
        let field = root.at("metadata").at("annotations").at(AUTOSCALER_MIN_SIZE);
        let predicate = format!("is {least}, above the max-size {most}");
        field.error(ConflictingFields, predicate, "keep min-size <= max-size");
    }
}

fn pace(field: &Field, strategy: &RolloutStrategy) {
    let Some(pace) = &strategy.rolling_update else { return };
    let is_zero = |amount: &IntOrPercent| amount.number() == Some(0);
    if strategy.r#type.as_deref() != Some("OnDelete")
        && pace.max_surge.as_ref().is_some_and(is_zero)
        && pace.max_unavailable.as_ref().is_none_or(is_zero)
    {
        let predicate = "is 0, and so is maxUnavailable: no machine could ever be replaced";
        let field = field.between("maxSurge", "maxUnavailable");
        field.error(ConflictingFields, predicate, "set one of the two to 1 or more");
    }
}

fn name_template(field: &Field, template: &str) {
    match naming::render(template, "cluster", "set", "x7k2p") {
        Ok(example) => metadata::name(field, &example),
        Err(predicate) => {
            let fix = "use only {{ .cluster.name }}, {{ .machineSet.name }} and {{ .random }}, \
                       which is required";
            field.error(InvalidValue, predicate, fix);
        }
    }
}
