//! The calls that change a group.

use aws_sdk_autoscaling::Client;
use aws_sdk_autoscaling::types::{
    InstancesDistribution, LaunchTemplate, LaunchTemplateOverrides, LaunchTemplateSpecification,
    LifecycleHookSpecification, MixedInstancesPolicy, RefreshPreferences, RefreshStrategy,
};
use kedge_plan::resources::autoscaling::LifecycleHook;
use kedge_plan::resources::autoscaling::group::{
    DRAIN_HOOK, NewGroup, Pace, PoolAction, Settings, Source,
};
use kedge_plan::{Fault, FaultKind, owner};

use crate::autoscaling::{MOST_TAGS, put_tags, retag, tag_list, unless_missing};
use crate::calls::Answer;

/// Gives [`Settings`] to the call that makes a group or to the one that changes it, which have the
/// same setters and no trait for them.
macro_rules! with_settings {
    ($call:expr, $name:expr, $settings:expr) => {{
        let Settings { source, subnets, min, max, desired, cooldown, warmup, rebalance } =
            $settings.clone();
        $call
            .auto_scaling_group_name($name)
            .set_launch_template(source.as_ref().filter(|it| it.mix.is_none()).map(template))
            .set_mixed_instances_policy(source.as_ref().and_then(policy))
            .set_vpc_zone_identifier(subnets.map(|it| Vec::from_iter(it).join(",")))
            .set_min_size(min)
            .set_max_size(max)
            .set_desired_capacity(desired)
            .set_default_cooldown(cooldown)
            .set_default_instance_warmup(warmup)
            .set_capacity_rebalance(rebalance)
    }};
}

pub(super) async fn execute(client: &Client, name: &str, action: &PoolAction) -> Result<(), Fault> {
    match action {
        PoolAction::Create(new) => create(client, name, new).await?,
        PoolAction::Update(settings) => {
            let call =
                with_settings!(client.update_auto_scaling_group(), name, Settings::clone(settings));
            call.send().await.of("autoscaling:UpdateAutoScalingGroup")?;
        }
        // Instances get their tags from the template, and must not get the proof of ownership.
        PoolAction::Retag(change) => retag(client, name, change, false).await?,
        PoolAction::Suspend(processes, _) => {
            let call = client.suspend_processes().auto_scaling_group_name(name);
            let call = call.set_scaling_processes(Some(processes.iter().cloned().collect()));
            call.send().await.of("autoscaling:SuspendProcesses")?;
        }
        PoolAction::Resume(processes) => {
            let call = client.resume_processes().auto_scaling_group_name(name);
            let call = call.set_scaling_processes(Some(processes.keys().cloned().collect()));
            call.send().await.of("autoscaling:ResumeProcesses")?;
        }
        PoolAction::Terminate(instance) => {
            let call = client.terminate_instance_in_auto_scaling_group().instance_id(instance);
            let answer = call.should_decrement_desired_capacity(false).send().await;
            unless_missing(answer.of("autoscaling:TerminateInstanceInAutoScalingGroup"))?;
        }
        PoolAction::StartRefresh(pace, _) => {
            let call = client.start_instance_refresh().auto_scaling_group_name(name);
            let call = call.strategy(RefreshStrategy::Rolling).preferences(preferences(pace));
            call.send().await.of("autoscaling:StartInstanceRefresh")?;
        }
        PoolAction::CancelRefresh(_) => {
            let call = client.cancel_instance_refresh().auto_scaling_group_name(name);
            let answer = call.wait_for_transitioning_instances(false).send().await;
            answer.if_found("autoscaling:CancelInstanceRefresh")?;
        }
        PoolAction::Release { hook, instance } => {
            let call = client.complete_lifecycle_action().auto_scaling_group_name(name);
            let call = call.lifecycle_hook_name(*hook).instance_id(instance);
            let answer = call.lifecycle_action_result("CONTINUE").send().await;
            unless_past(answer.of("autoscaling:CompleteLifecycleAction"))?;
        }
        PoolAction::Hold(instance, _) => {
            let call = client.record_lifecycle_action_heartbeat().auto_scaling_group_name(name);
            let answer = call.lifecycle_hook_name(DRAIN_HOOK).instance_id(instance).send().await;
            unless_past(answer.of("autoscaling:RecordLifecycleActionHeartbeat"))?;
        }
        PoolAction::Delete => {
            let call = client.delete_auto_scaling_group().auto_scaling_group_name(name);
            let answer = call.force_delete(true).send().await;
            unless_missing(answer.of("autoscaling:DeleteAutoScalingGroup"))?;
        }
    }
    Ok(())
}

async fn create(client: &Client, name: &str, new: &NewGroup) -> Result<(), Fault> {
    let hooks = Vec::from_iter(new.hooks.iter().map(|(name, it)| hook(name, it.clone())));
    // The proof of ownership must be among the tags that come with the create.
    let mut tags = tag_list(name, &new.tags, false);
    tags.sort_by_key(|tag| tag.key() != Some(owner::TAG));
    let rest = tags.split_off(tags.len().min(MOST_TAGS));
    let call = with_settings!(client.create_auto_scaling_group(), name, new.settings)
        .set_lifecycle_hook_specification_list(Some(hooks).filter(|it| !it.is_empty()))
        .set_tags(Some(tags));
    call.send().await.of("autoscaling:CreateAutoScalingGroup")?;
    put_tags(client, &rest).await
}

/// It is no fault that a hook no longer holds an instance.
fn unless_past<T>(answer: Result<T, Fault>) -> Result<(), Fault> {
    let is_past = |fault: &Fault| fault.message.contains("No active Lifecycle Action");
    match answer {
        Err(fault) if fault.kind == FaultKind::Invalid && is_past(&fault) => Ok(()),
        answer => answer.map(drop),
    }
}

fn template(source: &Source) -> LaunchTemplateSpecification {
    let template = LaunchTemplateSpecification::builder().launch_template_id(&source.template.id);
    template.version(&source.template.number).build()
}

fn policy(source: &Source) -> Option<MixedInstancesPolicy> {
    let mix = source.mix.as_ref()?;
    let of_type = |name| LaunchTemplateOverrides::builder().instance_type(name).build();
    let template = LaunchTemplate::builder()
        .launch_template_specification(template(source))
        .set_overrides(Some(mix.types.iter().map(of_type).collect()));
    let shares = InstancesDistribution::builder()
        .on_demand_allocation_strategy(&mix.on_demand_strategy)
        .on_demand_base_capacity(mix.on_demand_base)
        .on_demand_percentage_above_base_capacity(mix.on_demand_percentage)
        .spot_allocation_strategy(&mix.spot_strategy);
    let policy = MixedInstancesPolicy::builder().launch_template(template.build());
    Some(policy.instances_distribution(shares.build()).build())
}

fn hook(name: &str, hook: LifecycleHook) -> LifecycleHookSpecification {
    LifecycleHookSpecification::builder()
        .lifecycle_hook_name(name)
        .lifecycle_transition(hook.transition)
        .heartbeat_timeout(hook.timeout)
        .default_result(hook.default_result)
        .set_notification_target_arn(hook.target)
        .set_role_arn(hook.role)
        .set_notification_metadata(hook.metadata)
        .build()
}

/// What already runs the group's version is skipped, so a refresh can be taken up again.
fn preferences(pace: &Pace) -> RefreshPreferences {
    RefreshPreferences::builder()
        .min_healthy_percentage(pace.min_healthy)
        .max_healthy_percentage(pace.max_healthy)
        .set_instance_warmup(pace.warmup)
        .skip_matching(true)
        .build()
}
