//! A MachineHealthCheck: when Machines are unhealthy, and how many may be replaced.

use std::ops::RangeInclusive;

use super::{CLUSTER_NAME, Condition, GROUP, IntOrPercent, LabelSelector, LegacyCondition, PAUSED};
use crate::GroupKind;
use crate::fields::{manifest, nothing_required};
use crate::kinds::{Column, Spec};

impl Spec for HealthCheckSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "MachineHealthCheck" };
    const PLURAL: &str = "machinehealthchecks";
    const COLUMNS: &[Column] = &[
        CLUSTER_NAME,
        Column::integer("Replicas", ".status.expectedMachines"),
        Column::integer("Healthy", ".status.currentHealthy"),
        PAUSED,
        Column::AGE,
    ];
    type Status = HealthCheckStatus;
}

manifest! {
    /// Has unhealthy Machines replaced.
    pub struct HealthCheckSpec {
        /// What makes a machine unhealthy.
        pub checks: Option<HealthChecks>,
        /// The Cluster object that it belongs to.
        pub cluster_name: String,
        /// When unhealthy machines are replaced.
        pub remediation: Option<HealthRemediation>,
        /// Picks the cluster's machines that it checks.
        pub selector: LabelSelector,
    }

    /// What makes a machine unhealthy. Any one is enough.
    pub struct HealthChecks {
        /// How long it may be without a Node; 600 if unset, and 0 for ever.
        pub node_startup_timeout_seconds: Option<i32>,
        /// Conditions of the Machine.
        pub unhealthy_machine_conditions: Option<Vec<UnhealthyCondition>>,
        /// Conditions of its Node.
        pub unhealthy_node_conditions: Option<Vec<UnhealthyCondition>>,
    }

    /// A condition that is unhealthy once it has lasted.
    // A mistyped duration in v1beta1 leaves no seconds, and must not make later writes fail.
    #[schemars(extend("required" = ["status", "type"]))]
    pub struct UnhealthyCondition {
        /// `True`, `False` or `Unknown`.
        pub status: String,
        /// How long it must last.
        pub timeout_seconds: i32,
        /// The type of the condition, such as `Ready`.
        pub r#type: String,
    }

    /// When unhealthy machines are replaced.
    pub struct HealthRemediation {
        /// A template for another controller to mend them. Kedge refuses it.
        pub template_ref: Option<RemediationTemplateRef>,
        /// How many may be unhealthy for any to be replaced; all if unset.
        pub trigger_if: Option<RemediationTrigger>,
    }

    /// Names another controller's template.
    #[schemars(transform = nothing_required)]
    pub struct RemediationTemplateRef {
        /// Its `group/version`.
        pub api_version: String,
        /// Its kind.
        pub kind: String,
        /// Its `metadata.name`.
        pub name: String,
    }

    /// How many machines may be unhealthy for any to be replaced.
    pub struct RemediationTrigger {
        /// A range, such as `[1-3]`. It wins over the other field.
        pub unhealthy_in_range: Option<String>,
        /// The most, as a number or a percentage.
        pub unhealthy_less_than_or_equal_to: Option<IntOrPercent>,
    }

    /// What a health check finds.
    pub struct HealthCheckStatus {
        /// The state of the object, in the form that other tools read.
        pub conditions: Option<Vec<Condition>>,
        /// How many of its machines are healthy.
        pub current_healthy: Option<i32>,
        /// What only older readers need.
        pub deprecated: Option<HealthCheckDeprecated>,
        /// How many machines it checks.
        pub expected_machines: Option<i32>,
        /// The `metadata.generation` that this status is about.
        pub observed_generation: Option<i64>,
        /// How many more may become unhealthy before replacing stops.
        pub remediations_allowed: Option<i32>,
        /// The names of the machines that it checks.
        pub targets: Option<Vec<String>>,
    }

    /// The parts of a MachineHealthCheck's status that only older readers need.
    pub struct HealthCheckDeprecated {
        /// What v1beta1 shows at the top of the status.
        pub v1beta1: Option<HealthCheckLegacyStatus>,
    }

    /// What only v1beta1 says about a MachineHealthCheck.
    pub struct HealthCheckLegacyStatus {
        /// The state of the object, in the older form.
        pub conditions: Option<Vec<LegacyCondition>>,
    }
}

/// The form of [`RemediationTrigger::unhealthy_in_range`].
#[derive(Debug)]
pub struct UnhealthyRange;

impl UnhealthyRange {
    /// Reads a range such as `[3-5]`; `None` if it is none, or runs backwards.
    pub fn parse(text: &str) -> Option<RangeInclusive<i32>> {
        let (least, most) = text.strip_prefix('[')?.strip_suffix(']')?.split_once('-')?;
        let range = super::amount::digits(least)?..=super::amount::digits(most)?;
        (!range.is_empty()).then_some(range)
    }
}
