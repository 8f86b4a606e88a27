//! `MachineHealthCheck`. It replaces nothing itself: Machines ask it when they are unhealthy, and
//! their groups ask it whether they may replace them.

use kedge_api::capi::{
    HealthCheckDeprecated, HealthCheckLegacyStatus, HealthCheckSpec, HealthCheckStatus,
    MachineSpec, UnhealthyRange,
};
use kedge_api::{Object, Spec};
use kedge_plan::resources::machine::{Check, Survey, Tally};
use kedge_plan::{Claim, Pending, Want};

use crate::capi::{CapiKind, Lowering, Reporting};

/// The checks that select the Machine that is being lowered. One with an error still counts, and
/// allows no replacement.
pub(super) fn selecting(cx: &Lowering) -> Vec<Check> {
    let check = |object: &Object| {
        let spec = HealthCheckSpec::of(object).ok().filter(|_| !object.is_deleting())?;
        let is_selected = spec.selector.matches(&cx.object.metadata.labels);
        is_selected.then(|| Check::new(object.key(), spec.checks.unwrap_or_default()))
    };
    cx.family.members(HealthCheckSpec::KIND).into_iter().filter_map(check).collect()
}

impl CapiKind for HealthCheckSpec {
    const IN_CLOUD: bool = true;

    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        let mut targets = cx.family.members(MachineSpec::KIND);
        targets.retain(|it| !it.is_deleting() && self.selector.matches(&it.metadata.labels));
        let trigger =
            self.remediation.as_ref().and_then(|it| it.trigger_if.clone()).unwrap_or_default();
        let count = |number: i32| number.try_into().unwrap_or(0);
        let tolerated = match trigger.unhealthy_in_range.as_deref().and_then(UnhealthyRange::parse)
        {
            Some(range) => count(*range.start())..=count(*range.end()),
            None => {
                0..=trigger
                    .unhealthy_less_than_or_equal_to
                    .map_or(targets.len(), |it| it.of(targets.len(), false))
            }
        };
        let targets = targets.into_iter().map(Object::key).collect();
        let survey = Survey { cluster: cx.workload_cluster()?, targets, tolerated };
        Ok(vec![Claim::nameless(Claim::MAIN, Want::derived(survey))])
    }

    fn status(cx: &Reporting, _: HealthCheckStatus) -> HealthCheckStatus {
        let tally = cx.report.known::<Tally>(Claim::MAIN);
        let count = |number: usize| number.try_into().ok();
        let is_allowed = tally.is_some_and(|it| it.margin.is_some());
        let [paused, _] = cx.common_conditions();
        let legacy = vec![cx.legacy("RemediationAllowed", is_allowed, cx.wait())];
        HealthCheckStatus {
            conditions: Some(vec![cx.unless("RemediationAllowed", is_allowed), paused]),
            current_healthy: tally.and_then(|it| count(it.healthy)),
            deprecated: Some(HealthCheckDeprecated {
                v1beta1: Some(HealthCheckLegacyStatus { conditions: Some(legacy) }),
            }),
            expected_machines: tally.and_then(|it| count(it.targets.len())),
            observed_generation: cx.object.metadata.generation,
            remediations_allowed: tally.and_then(|it| count(it.margin.unwrap_or(0))),
            targets: tally.map(|it| it.targets.clone()),
        }
    }
}
