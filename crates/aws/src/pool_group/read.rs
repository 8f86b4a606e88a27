//! A group, in the planner's terms.

use aws_sdk_autoscaling::Client;
use aws_sdk_autoscaling::types::{
    Activity, AutoScalingGroup, Instance, InstanceRefresh, InstanceRefreshStatus,
    LaunchTemplateSpecification, ScalingActivityStatusCode,
};
use kedge_plan::driver::Sighting;
use kedge_plan::resources::autoscaling::group::{
    Mix, PoolGroup, PoolMember, Refresh, RefreshState, Settings, Source, Stage, TemplateVersion,
};
use kedge_plan::{Arn, Fault, ResourceId};

use crate::autoscaling::{tags_of, unless_missing};
use crate::calls::{Answer, first, timestamp};

/// How many of the latest activities are searched for a launch.
const ACTIVITIES: i32 = 20;

/// The group `id`, if it is among those found. One that is not at rest takes two more calls.
pub(super) async fn group(
    client: &Client,
    found: &[AutoScalingGroup],
    id: &ResourceId,
) -> Sighting<PoolGroup> {
    let Some(found) = found.iter().find(|it| it.auto_scaling_group_name() == Some(&id.name)) else {
        return Ok(None);
    };
    let mut members = Vec::from_iter(found.instances().iter().filter_map(member));
    members.sort_by(|a, b| a.id.cmp(&b.id));
    let suspended = found.suspended_processes().iter().filter_map(|it| {
        Some((it.process_name.clone()?, it.suspension_reason.clone().unwrap_or_default()))
    });
    let mut group = PoolGroup {
        arn: found.auto_scaling_group_arn().and_then(Arn::parse),
        created_at: found.created_time().and_then(timestamp),
        status: found.status.clone().filter(|it| !it.is_empty()),
        settings: settings(found),
        suspended: suspended.collect(),
        members,
        refresh: None,
        launch_failure: None,
        tags: tags_of(found),
    };
    if group.status.is_none() && !group.is_uniform() {
        group.refresh = latest_refresh(client, &id.name).await?;
        group.launch_failure = launch_failure(client, &id.name).await?;
    }
    Ok(Some(group))
}

fn settings(found: &AutoScalingGroup) -> Settings {
    let subnets = found.vpc_zone_identifier().unwrap_or_default().split(',').map(str::trim);
    Settings {
        source: source(found),
        subnets: Some(subnets.filter(|it| !it.is_empty()).map(Into::into).collect()),
        min: found.min_size,
        max: found.max_size,
        desired: found.desired_capacity,
        cooldown: found.default_cooldown,
        warmup: found.default_instance_warmup,
        rebalance: Some(found.capacity_rebalance == Some(true)),
    }
}

fn source(found: &AutoScalingGroup) -> Option<Source> {
    let Some(policy) = found.mixed_instances_policy() else {
        return Some(Source { template: version(found.launch_template()?)?, mix: None });
    };
    let (template, usual) = (policy.launch_template()?, Mix::default());
    let shares = policy.instances_distribution();
    let mix = Mix {
        types: template.overrides().iter().filter_map(|it| it.instance_type.clone()).collect(),
        on_demand_strategy: (shares.and_then(|it| it.on_demand_allocation_strategy.clone()))
            .unwrap_or(usual.on_demand_strategy),
        on_demand_base: (shares.and_then(|it| it.on_demand_base_capacity))
            .unwrap_or(usual.on_demand_base),
        on_demand_percentage: (shares.and_then(|it| it.on_demand_percentage_above_base_capacity))
            .unwrap_or(usual.on_demand_percentage),
        spot_strategy: (shares.and_then(|it| it.spot_allocation_strategy.clone()))
            .unwrap_or(usual.spot_strategy),
    };
    Some(Source { template: version(template.launch_template_specification()?)?, mix: Some(mix) })
}

fn version(found: &LaunchTemplateSpecification) -> Option<TemplateVersion> {
    Some(TemplateVersion {
        id: found.launch_template_id.clone()?,
        name: found.launch_template_name.clone().unwrap_or_default(),
        number: found.version.clone().unwrap_or("$Default".into()),
    })
}

fn member(found: &Instance) -> Option<PoolMember> {
    let stage = match found.lifecycle_state()?.as_str() {
        "Terminated" | "Detached" => return None,
        "Pending" | "Pending:Proceed" => Stage::Starting,
        "Pending:Wait" => Stage::Arriving,
        "InService" => Stage::InService,
        "Terminating:Wait" => Stage::Leaving,
        "Terminating" | "Terminating:Proceed" => Stage::Ending,
        _ => Stage::Aside,
    };
    Some(PoolMember {
        id: found.instance_id.clone()?,
        zone: found.availability_zone.clone()?,
        stage,
        template: found.launch_template().and_then(version),
    })
}

/// AWS lists the newest first.
async fn latest_refresh(client: &Client, group: &str) -> Sighting<Refresh> {
    let call = client.describe_instance_refreshes().auto_scaling_group_name(group);
    let pages = call.into_paginator().page_size(1).send();
    let page = first(pages, |page| !page.instance_refreshes().is_empty()).await;
    let page = unless_missing(page.of("autoscaling:DescribeInstanceRefreshes"))?.flatten();
    Ok(page.and_then(|it| refresh(it.instance_refreshes().first()?)))
}

fn refresh(found: &InstanceRefresh) -> Option<Refresh> {
    use InstanceRefreshStatus::*;
    let state = match found.status()? {
        Pending | InProgress | Baking => RefreshState::Running,
        Cancelling | RollbackInProgress => RefreshState::Stopping,
        Failed | RollbackFailed => RefreshState::Failed(
            timestamp(found.end_time().or(found.start_time())?)?,
            found.status_reason().unwrap_or("no reason is given").into(),
        ),
        _ => RefreshState::Ended,
    };
    Some(Refresh { id: found.instance_refresh_id.clone()?, state })
}

async fn launch_failure(client: &Client, group: &str) -> Result<Option<String>, Fault> {
    let call = client.describe_scaling_activities().auto_scaling_group_name(group);
    let activities = call.into_paginator().page_size(ACTIVITIES).items().send();
    let is_launch = |it: &Activity| it.description().is_some_and(|it| it.starts_with("Launch"));
    let mut places = 1..;
    let is_last = |it: &Activity| is_launch(it) || places.next() == Some(ACTIVITIES);
    let last = first(activities, is_last).await.of("autoscaling:DescribeScalingActivities");
    let latest = unless_missing(last)?.flatten().filter(is_launch);
    let failed = latest.filter(|it| it.status_code() == Some(&ScalingActivityStatusCode::Failed));
    let reason = failed.and_then(|it| it.status_message);
    Ok(reason.map(|it| it.trim_end_matches(" Launching EC2 instance failed.").into()))
}
