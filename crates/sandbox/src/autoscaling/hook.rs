//! Lifecycle hooks. Those of clients' groups hold instances up; nobody is notified.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{GROUP, Group, find};
use crate::context::Context;
use crate::state::Event;
use crate::wire::{Answer, ApiError, Input, Result};

const MOST: usize = 50;
pub const LAUNCHING: &str = "autoscaling:EC2_INSTANCE_LAUNCHING";
pub const TERMINATING: &str = "autoscaling:EC2_INSTANCE_TERMINATING";
const TRANSITIONS: [&str; 2] = [LAUNCHING, TERMINATING];

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Hook {
    lifecycle_transition: String,
    default_result: String,
    heartbeat_timeout: usize,
    notification_metadata: Option<String>,
    #[serde(rename = "NotificationTargetARN")]
    target: Option<String>,
    #[serde(rename = "RoleARN")]
    role: Option<String>,
}

impl Hook {
    fn global_timeout(&self) -> usize {
        (self.heartbeat_timeout * 100).min(48 * 3600)
    }

    /// When an action that began at `since` times out if nothing is heard after `now`, and whether
    /// it then abandons.
    pub(super) fn wait(&self, since: Timestamp, now: Timestamp) -> (Timestamp, bool) {
        let seconds = |count: usize| SignedDuration::from_secs(count as i64);
        let end =
            (now + seconds(self.heartbeat_timeout)).min(since + seconds(self.global_timeout()));
        (end, self.default_result == "ABANDON")
    }
}

impl Group {
    /// The hooks of a transition that begins `now`: when each times out, and if it then abandons.
    pub(super) fn waits(
        &self,
        transition: &str,
        now: Timestamp,
    ) -> BTreeMap<String, (Timestamp, bool)> {
        let hooks = self.hooks.iter().filter(|(_, it)| it.lifecycle_transition == transition);
        hooks.map(|(name, hook)| (name.clone(), hook.wait(now, now))).collect()
    }
}

pub fn put(cx: &mut Context, input: &Input) -> Answer {
    add(find(cx, input, GROUP)?, input).map(|()| json!({}))
}

/// Makes a hook, or changes one. What the call leaves out stays.
pub fn add(group: &mut Group, input: &Input) -> Result<()> {
    let name = input.required("LifecycleHookName")?;
    if name.len() > 255 || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_/".contains(c)) {
        return Err(input.invalid("LifecycleHookName must match [A-Za-z0-9\\-_\\/]{1,255}."));
    }
    let hook = group.hooks.entry(name.to_owned()).or_insert_with(|| Hook {
        default_result: "ABANDON".to_owned(),
        heartbeat_timeout: 3600,
        ..Hook::default()
    });
    input.read_into("LifecycleTransition", &mut hook.lifecycle_transition)?;
    input.read_into("DefaultResult", &mut hook.default_result)?;
    input.read_into("NotificationMetadata", &mut hook.notification_metadata)?;
    input.read_into("NotificationTargetARN", &mut hook.target)?;
    input.read_into("RoleARN", &mut hook.role)?;
    let timeout = input.number("HeartbeatTimeout", 30..=7200)?;
    hook.heartbeat_timeout = timeout.unwrap_or(hook.heartbeat_timeout);
    // An empty target takes the notification away.
    if hook.target.take_if(|target| target.is_empty()).is_some() {
        hook.role = None;
    }
    if !TRANSITIONS.contains(&hook.lifecycle_transition.as_str()) {
        return Err(input.invalid(format!("LifecycleTransition must be one of {TRANSITIONS:?}.")));
    }
    if !matches!(hook.default_result.as_str(), "ABANDON" | "CONTINUE") {
        return Err(input.invalid("DefaultResult must be ABANDON or CONTINUE."));
    }
    if hook.target.is_some() != hook.role.is_some() {
        return Err(input.invalid("NotificationTargetARN and RoleARN must be given together."));
    }
    if group.hooks.len() > MOST {
        let message = format!("A group can have at most {MOST} lifecycle hooks.");
        return Err(ApiError::new(400, "LimitExceeded", message));
    }
    Ok(())
}

pub fn describe(cx: &mut Context, input: &Input) -> Answer {
    let (names, name) = (input.list::<String>("LifecycleHookNames")?, input.required(GROUP)?);
    let group = cx.world.auto_scaling_groups.get(&cx.key(name));
    let group = group.ok_or_else(|| input.invalid(format!("Group {name} not found")))?;
    let hooks = group.hooks.iter().filter(|(name, _)| names.is_empty() || names.contains(name));
    let views = hooks.map(|(name, hook)| {
        let mut view = json!(hook);
        view[GROUP] = json!(group.name);
        view["LifecycleHookName"] = json!(name);
        view["GlobalTimeout"] = json!(hook.global_timeout());
        view
    });
    Ok(json!({"LifecycleHooks": views.collect::<Value>()}))
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let name = input.required("LifecycleHookName")?;
    let removed = find(cx, input, GROUP)?.hooks.remove(name);
    removed.ok_or_else(|| input.invalid(format!("No Lifecycle Hook found with name '{name}'")))?;
    cx.after(SignedDuration::ZERO, Event::HealthCheck(cx.key(input.required(GROUP)?)));
    Ok(json!({}))
}
