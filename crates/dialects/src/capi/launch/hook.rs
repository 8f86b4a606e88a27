//! A lifecycle hook of a pool.

use jiff::SignedDuration;
use kedge_api::capi;
use kedge_plan::resources::autoscaling::LifecycleHook;
use kedge_plan::{Code, Field, Pending};

use crate::spec::text;

const HOOKS: &str = "spec.lifecycleHooks";

/// AWS's default, in seconds.
const HOOK_TIMEOUT: i32 = 3600;

/// The hook as AWS should have it.
pub(in crate::capi) fn lifecycle_hook(hook: &capi::LifecycleHook) -> Pending<Field<LifecycleHook>> {
    let wanted = LifecycleHook {
        transition: hook.lifecycle_transition.clone(),
        default_result: text(&hook.default_result).unwrap_or("ABANDON".into()),
        target: text(&hook.notification_target_arn),
        role: text(&hook.role_arn),
        metadata: text(&hook.notification_metadata),
        timeout: seconds(&hook.heartbeat_timeout, HOOKS)?.unwrap_or(HOOK_TIMEOUT),
    };
    Ok(Field::new(HOOKS, wanted))
}

/// The length of time at `path`, such as `10m`, if there is one.
pub(in crate::capi) fn seconds(time: &Option<String>, path: &str) -> Pending<Option<i32>> {
    let Some(time) = text(time) else { return Ok(None) };
    let seconds = time.parse::<SignedDuration>().ok().and_then(|it| it.as_secs().try_into().ok());
    seconds.map(Some).ok_or_else(|| {
        let message = format!("{time} is not a length of time");
        Code::InvalidSpec.because(message).fix("write it like 10m").at(path)
    })
}
