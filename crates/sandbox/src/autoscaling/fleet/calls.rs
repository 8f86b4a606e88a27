//! The operations that change a client's group.

use jiff::Timestamp;
use serde_json::json;

use super::tend::REACTION;
use super::{Fleet, edit, find};
use crate::autoscaling::{GROUP, Group, Owner, hook, tags};
use crate::context::Context;
use crate::ec2::instance::{GROUP_TAG, Instance};
use crate::wire::{Answer, ApiError, Input, Result};

const PROCESSES: [&str; 9] = [
    "AZRebalance",
    "AddToLoadBalancer",
    "AlarmNotification",
    "HealthCheck",
    "InstanceRefresh",
    "Launch",
    "ReplaceUnhealthy",
    "ScheduledActions",
    "Terminate",
];

/// Changes the group that a call names, and has Auto Scaling look at it soon.
pub(super) fn change(
    cx: &mut Context,
    input: &Input,
    deed: impl FnOnce(&mut Context, &Group, &mut Fleet) -> Answer,
) -> Answer {
    let name = input.required(GROUP)?;
    if find(cx, input)?.is_deleting {
        return Err(input.invalid(format!("AutoScalingGroup {name} is pending delete.")));
    }
    change_named(cx, input, name, deed)
}

fn change_named(
    cx: &mut Context,
    input: &Input,
    name: &str,
    deed: impl FnOnce(&mut Context, &Group, &mut Fleet) -> Answer,
) -> Answer {
    let answer = edit(cx, name, |cx, group, fleet| {
        fleet.look_in(cx, group, REACTION);
        deed(cx, group, fleet)
    });
    answer
        .unwrap_or_else(|| Err(input.invalid(format!("AutoScalingGroup name not found - {name}"))))
}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    let name = input.required(GROUP)?;
    if name.len() > 255 || !name.chars().all(|it| it.is_ascii_graphic() && it != ':') {
        return Err(
            input.invalid("A name has at most 255 ASCII characters, and no colon or space.")
        );
    }
    if cx.world.auto_scaling_groups.get(&cx.key(name)).is_some() {
        let message = format!("AutoScalingGroup by this name already exists - {name}");
        return Err(ApiError::new(400, "AlreadyExists", message));
    }
    input.required("MinSize").and(input.required("MaxSize"))?;
    if !input.has("LaunchTemplate") && !input.has("MixedInstancesPolicy") {
        return Err(input.invalid(
            "Valid requests must contain either LaunchTemplate or MixedInstancesPolicy.",
        ));
    }
    let owner = Owner::Client { fleet: Box::new(Fleet::new()) };
    let mut group = Group::owned_by(owner, &cx.place(), name, cx.now());
    tags::listed(input)?.iter().try_for_each(|tag| tags::add(&mut group, tag))?;
    input.each("LifecycleHookSpecificationList").try_for_each(|it| hook::add(&mut group, &it))?;
    cx.world.auto_scaling_groups.insert(cx.key(name), group);
    update(cx, input)
}

pub fn update(cx: &mut Context, input: &Input) -> Answer {
    change(cx, input, |cx, _, fleet| fleet.set(cx, input).map(|()| json!({})))
}

pub fn set_desired_capacity(cx: &mut Context, input: &Input) -> Answer {
    input.required("DesiredCapacity")?;
    change(cx, input, |_, _, fleet| fleet.resize(input).map(|()| json!({})))
}

/// A forced deletion waits for no hook.
pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    if !find(cx, input)?.members.is_empty() && !input.flag("ForceDelete") {
        let message =
            "You cannot delete an AutoScalingGroup while there are instances still in the group.";
        return Err(ApiError::new(400, "ResourceInUse", message));
    }
    change_named(cx, input, input.required(GROUP)?, |cx, _, fleet| {
        (fleet.is_deleting, fleet.min, fleet.desired, fleet.max) = (true, 0, 0, 0);
        fleet.members.iter_mut().for_each(|member| member.end(cx));
        Ok(json!({}))
    })
}

/// Those that a call lists, or else all.
fn processes(input: &Input) -> Result<Vec<String>> {
    let listed: Vec<String> = input.list("ScalingProcesses")?;
    if let Some(unknown) = listed.iter().find(|it| !PROCESSES.contains(&it.as_str())) {
        return Err(input.invalid(format!("{unknown} is not a scaling process.")));
    }
    Ok(if listed.is_empty() { PROCESSES.map(str::to_owned).into() } else { listed })
}

pub fn suspend(cx: &mut Context, input: &Input) -> Answer {
    change(cx, input, |_, _, fleet| {
        fleet.suspended.extend(processes(input)?);
        Ok(json!({}))
    })
}

pub fn resume(cx: &mut Context, input: &Input) -> Answer {
    change(cx, input, |_, _, fleet| {
        let resumed = processes(input)?;
        fleet.suspended.retain(|it| !resumed.contains(it));
        Ok(json!({}))
    })
}

pub fn terminate(cx: &mut Context, input: &Input) -> Answer {
    const DECREMENT: &str = "ShouldDecrementDesiredCapacity";
    let (id, _) = (input.required("InstanceId")?, input.required(DECREMENT)?);
    let unmanaged = || {
        input.invalid(format!(
            "Instance Id not found - No managed instance found for instance ID: {id}"
        ))
    };
    let name = cx.get::<Instance>(id).and_then(|it| it.tags.get(GROUP_TAG)).cloned();
    change_named(cx, input, &name.ok_or_else(unmanaged)?, |cx, group, fleet| {
        let index = fleet.members.iter().position(|it| it.id == id).ok_or_else(unmanaged)?;
        if fleet.members[index].is_leaving() {
            let message = format!("The instance {id} is already terminating.");
            return Err(ApiError::new(400, "ScalingActivityInProgress", message));
        }
        if input.flag(DECREMENT) {
            if fleet.desired == fleet.min {
                return Err(input.invalid(
                    "Terminating instance without replacement will violate group's min size constraint.",
                ));
            }
            fleet.desired -= 1;
        }
        let cause = "a user asked for an instance to be taken out of service";
        Ok(json!({"Activity": fleet.dismiss(cx, group, index, cause)}))
    })
}

/// The action ends as if it had timed out now, with the result that the call gives.
pub fn complete_action(cx: &mut Context, input: &Input) -> Answer {
    let abandons = match input.required("LifecycleActionResult")? {
        "ABANDON" => true,
        "CONTINUE" => false,
        _ => return Err(input.invalid("LifecycleActionResult must be ABANDON or CONTINUE.")),
    };
    let now = cx.now();
    change_action(cx, input, |_, _| (now, abandons))
}

/// The hook's time begins again, but ends no later than its global timeout.
pub fn record_heartbeat(cx: &mut Context, input: &Input) -> Answer {
    let now = cx.now();
    change_action(cx, input, |hook, since| hook.wait(since, now))
}

/// Gives the action that a call names another end, from its hook and the time that it began.
fn change_action(
    cx: &mut Context,
    input: &Input,
    end: impl FnOnce(&hook::Hook, Timestamp) -> (Timestamp, bool),
) -> Answer {
    let (id, name) = (input.required("InstanceId")?, input.required("LifecycleHookName")?);
    change_named(cx, input, input.required(GROUP)?, |cx, group, fleet| {
        let none =
            || input.invalid(format!("No active Lifecycle Action found with instance ID {id}"));
        let member = fleet.members.iter_mut().find(|it| it.id == id).ok_or_else(none)?;
        let wait = member.waits.get_mut(name).filter(|(at, _)| *at > cx.now());
        let (wait, hook) = wait.zip(group.hooks.get(name)).ok_or_else(none)?;
        *wait = end(hook, member.since);
        Ok(json!({}))
    })
}
