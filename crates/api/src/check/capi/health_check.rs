//! The rules of a MachineHealthCheck.

use serde_json::Value;

use super::machine::IN_CLUSTER;
use super::reference::as_written;
use super::rule::Rule::{self, Amount, Fields, Filled, OneOf, Range, Text};
use super::rule::{self, LARGEST};
use super::{CapiSpec, selector};
use crate::FindingCode::{ConflictingFields, InvalidValue};
use crate::Object;
use crate::capi::{HealthCheckSpec, UnhealthyRange, labels};
use crate::check::field::Field;
use crate::text::quoted;

/// No machine starts faster, so a shorter timeout would replace each new one in turn.
const SHORTEST_STARTUP_SECONDS: i32 = 30;

/// The conditions of a Machine that follow from its health checks.
const OUTCOMES: [&str; 5] =
    ["Ready", "Available", "HealthCheckSucceeded", "OwnerRemediated", "ExternallyRemediated"];

const CONDITION: &[(&str, Rule)] = &[
    ("status type", Filled),
    ("status", OneOf("True False Unknown")),
    ("timeoutSeconds", Range(0, LARGEST)),
];

impl CapiSpec for HealthCheckSpec {
    const RULES: &[(&str, Rule)] = &[
        ("", Fields(IN_CLUSTER)),
        ("checks.nodeStartupTimeoutSeconds", Range(0, LARGEST)),
        ("checks.unhealthyMachineConditions[] checks.unhealthyNodeConditions[]", Fields(CONDITION)),
        ("checks.unhealthyMachineConditions[].type", Text(machine_condition)),
        ("remediation.triggerIf.unhealthyInRange", Text(range)),
        ("remediation.triggerIf.unhealthyLessThanOrEqualTo", Amount(100)),
    ];

    fn check(&self, root: &Field, object: &Object) {
        let spec = root.at("spec");
        if object.spec().get("selector").is_some() {
            targets(&spec.at("selector"), self);
        }
        let startup = self.checks.as_ref().and_then(|it| it.node_startup_timeout_seconds);
        if let Some(seconds @ 1..SHORTEST_STARTUP_SECONDS) = startup {
            let predicate = format!("is {seconds} seconds, in which no machine starts");
            let fix = format!("allow {SHORTEST_STARTUP_SECONDS} or more, or write 0 for no limit");
            spec.at("checks").at("nodeStartupTimeoutSeconds").error(InvalidValue, predicate, fix);
        }
        durations(&spec.at("checks"), &as_written(object));
    }
}

fn targets(field: &Field, check: &HealthCheckSpec) {
    selector::check(field, &check.selector);
    if check.selector.is_empty() {
        let fix =
            format!("pick the machines, for example by the label {}", labels::DEPLOYMENT_NAME);
        field.at("matchLabels").missing(fix);
    }
    let cluster = check.selector.match_labels.as_ref().and_then(|it| it.get(labels::CLUSTER_NAME));
    if cluster.is_some_and(|it| *it != check.cluster_name && !check.cluster_name.is_empty()) {
        let field = field.at("matchLabels").at(labels::CLUSTER_NAME);
        let fix = format!("write {}", quoted(&check.cluster_name));
        field.error(ConflictingFields, "differs from spec.clusterName", fix);
    }
}

fn durations(checks: &Field, written: &Value) {
    if let Some(text) = written["nodeStartupTimeout"].as_str() {
        rule::length_of_time(&checks.at("nodeStartupTimeoutSeconds"), text);
    }
    for (stored, older) in [
        ("unhealthyMachineConditions", "unhealthyMachineConditions"),
        ("unhealthyNodeConditions", "unhealthyConditions"),
    ] {
        for (index, condition) in written[older].as_array().into_iter().flatten().enumerate() {
            let field = checks.at(stored).item(index).at("timeoutSeconds");
            match condition["timeout"].as_str() {
                Some(text) => rule::length_of_time(&field, text),
                None => field.missing("say how long the condition must last"),
            }
        }
    }
}

fn machine_condition(field: &Field, text: &str) {
    if OUTCOMES.contains(&text) {
        let fix = "for the Node's Ready, use the list of the Node's conditions";
        field.invalid(text, "independent of the health check itself", fix);
    }
}

fn range(field: &Field, text: &str) {
    if UnhealthyRange::parse(text).is_none() {
        field.invalid(text, "a range", "write one like \"[1-3]\", with the smaller number first");
    }
}
