//! The settings that a create and an update of a group share.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::Fleet;
use crate::context::Context;
use crate::ec2::Subnet;
use crate::wire::{Input, Result};

const MOST: usize = i32::MAX as usize;
const WARM_UP: &str = "DefaultInstanceWarmup";
const GRACE: &str = "HealthCheckGracePeriod";
const OPTIONS: [&str; 8] = [
    "CapacityRebalance",
    "DefaultCooldown",
    WARM_UP,
    GRACE,
    "HealthCheckType",
    "InstanceMaintenancePolicy",
    "ServiceLinkedRoleARN",
    "TerminationPolicies",
];

impl Fleet {
    pub(super) fn new() -> Self {
        let options = [("DefaultCooldown", "300"), (GRACE, "0"), ("HealthCheckType", "EC2")];
        let options = Map::from_iter(options.map(|(name, value)| (name.to_owned(), json!(value))));
        Self { options, ..Self::default() }
    }

    /// Takes what a call gives. What it leaves out stays.
    pub(super) fn set(&mut self, cx: &mut Context, input: &Input) -> Result<()> {
        self.resize(input)?;
        for name in OPTIONS.into_iter().filter(|name| input.has(name)) {
            self.options.insert(name.to_owned(), input.value(name).clone());
        }
        if input.text(WARM_UP) == Some("-1") {
            self.options.remove(WARM_UP);
        } else {
            input.number(WARM_UP, 0..=MOST)?;
        }
        input.number("DefaultCooldown", 0..=MOST)?;
        input.number(GRACE, 0..=MOST)?;
        if let Some(list) = input.text("VPCZoneIdentifier") {
            self.subnets = subnets(cx, input, list)?;
        }
        let source = self.source.changed(cx, input)?;
        if source.is_some() && self.refresh().is_some_and(|it| it.desired.is_some()) {
            return Err(input.invalid(
                "An active instance refresh with a desired configuration exists. What it sets \
                 cannot be updated.",
            ));
        }
        let Some(subnet) = self.subnets.first() else {
            return Err(input.invalid("At least one VPC Subnet is required."));
        };
        if source.is_some() || input.has("VPCZoneIdentifier") {
            source.as_ref().unwrap_or(&self.source).check(cx, input, subnet)?;
        }
        if let Some(source) = source {
            self.source = source;
        }
        Ok(())
    }

    /// New bounds take the desired capacity with them, unless it is given too.
    pub(super) fn resize(&mut self, input: &Input) -> Result<()> {
        let size = |name| input.number(name, 0..=MOST);
        let (min, max) =
            (size("MinSize")?.unwrap_or(self.min), size("MaxSize")?.unwrap_or(self.max));
        if max < min {
            let message =
                format!("Max bound, {max}, must be greater than or equal to min bound, {min}");
            return Err(input.invalid(message));
        }
        let desired = size("DesiredCapacity")?.unwrap_or(self.desired.clamp(min, max));
        if !(min..=max).contains(&desired) {
            return Err(input.invalid(format!(
                "Desired capacity:{desired} must be between the specified min size:{min} and max size:{max}"
            )));
        }
        (self.min, self.desired, self.max) = (min, desired, max);
        Ok(())
    }

    /// The seconds that an instance takes to warm up, if a refresh does not say.
    pub(super) fn warm_up(&self) -> usize {
        let given = self.options.get(WARM_UP).or(self.options.get(GRACE));
        given.and_then(Value::as_str).and_then(|it| it.parse().ok()).unwrap_or_default()
    }
}

fn subnets(cx: &mut Context, input: &Input, list: &str) -> Result<BTreeSet<String>> {
    let (mut ids, mut vpcs) = (BTreeSet::new(), BTreeSet::new());
    for id in list.split(',').map(str::trim).filter(|it| !it.is_empty()) {
        let absent = || input.invalid(format!("The subnet ID '{id}' does not exist"));
        vpcs.insert(cx.seek::<Subnet>(id, None).ok_or_else(absent)?.vpc.clone());
        ids.insert(id.to_owned());
    }
    if vpcs.len() > 1 {
        return Err(input.invalid("The subnets must all belong to one VPC."));
    }
    Ok(ids)
}
