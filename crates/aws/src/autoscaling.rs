//! The Auto Scaling groups of node groups, lifecycle hooks, and what all groups share.

use async_trait::async_trait;
use aws_sdk_autoscaling::Client;
use aws_sdk_autoscaling::types::builders::TagBuilder;
use aws_sdk_autoscaling::types::{AutoScalingGroup, Instance, LifecycleState, Tag};
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::Retag;
use kedge_plan::resources::autoscaling::hook::HookAction;
use kedge_plan::resources::autoscaling::scaling_group::Member;
use kedge_plan::resources::autoscaling::{LifecycleHook, ScalingGroup};
use kedge_plan::{Access, Fault, FaultKind, ResourceId, Tags};

use crate::Aws;
use crate::calls::Answer;

/// The most names that one call takes.
pub(crate) const MOST_NAMES: usize = 50;

/// The most tags that one call sets or removes.
pub(crate) const MOST_TAGS: usize = 25;

/// The groups of these names, or all.
pub(crate) async fn describe(
    client: &Client,
    ids: Option<&[ResourceId]>,
) -> Result<Vec<AutoScalingGroup>, Fault> {
    let names = ids.map(|ids| ids.iter().map(|id| id.name.clone()).collect());
    let call = client.describe_auto_scaling_groups().set_auto_scaling_group_names(names);
    let found = call.into_paginator().items().send().try_collect().await;
    found.of("autoscaling:DescribeAutoScalingGroups")
}

pub(crate) fn tags_of(group: &AutoScalingGroup) -> Tags {
    let tags = group.tags().iter();
    tags.filter_map(|it| Some((it.key.clone()?, it.value.clone().unwrap_or_default()))).collect()
}

fn tag(group: &str, key: &str) -> TagBuilder {
    Tag::builder().resource_type("auto-scaling-group").resource_id(group).key(key)
}

/// Tags for a group, which `pass_on` to the instances that it launches or not.
pub(crate) fn tag_list(group: &str, tags: &Tags, pass_on: bool) -> Vec<Tag> {
    let tags = tags.iter().map(|(key, value)| tag(group, key).value(value));
    tags.map(|tag| tag.propagate_at_launch(pass_on).build()).collect()
}

pub(crate) async fn retag(
    client: &Client,
    group: &str,
    change: &Retag,
    pass_on: bool,
) -> Result<(), Fault> {
    match change {
        Retag::Set(tags) => put_tags(client, &tag_list(group, tags, pass_on)).await,
        Retag::Remove(keys) => {
            for keys in keys.chunks(MOST_TAGS) {
                let tags = keys.iter().map(|key| tag(group, key).build()).collect();
                let call = client.delete_tags().set_tags(Some(tags));
                call.send().await.of("autoscaling:DeleteTags")?;
            }
            Ok(())
        }
    }
}

pub(crate) async fn put_tags(client: &Client, tags: &[Tag]) -> Result<(), Fault> {
    for tags in tags.chunks(MOST_TAGS) {
        let call = client.create_or_update_tags().set_tags(Some(tags.to_vec()));
        call.send().await.of("autoscaling:CreateOrUpdateTags")?;
    }
    Ok(())
}

impl Aws {
    async fn scaling_groups(
        &self,
        access: &Access,
        ids: &[ResourceId],
    ) -> Result<Vec<Option<ScalingGroup>>, Fault> {
        let found = describe(&self.autoscaling(access).await?, Some(ids)).await?;
        let named = |name: &str| found.iter().find(|it| it.auto_scaling_group_name() == Some(name));
        Ok(ids.iter().map(|id| named(&id.name).map(scaling_group)).collect())
    }
}

fn scaling_group(found: &AutoScalingGroup) -> ScalingGroup {
    let mut instances = Vec::from_iter(found.instances().iter().filter_map(member));
    instances.sort();
    ScalingGroup { instances, tags: tags_of(found) }
}

fn member(found: &Instance) -> Option<Member> {
    let state = found.lifecycle_state().filter(|it| **it != LifecycleState::Terminated)?;
    Some(Member {
        id: found.instance_id.clone()?,
        zone: found.availability_zone.clone()?,
        in_service: *state == LifecycleState::InService,
    })
}

#[async_trait]
impl Observer<ScalingGroup> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<ScalingGroup> {
        let access = access.in_region_of(id);
        Ok(self.scaling_groups(&access, std::slice::from_ref(id)).await?.pop().flatten())
    }

    async fn observe_all(
        &self,
        access: &Access,
        ids: &[ResourceId],
    ) -> Option<Vec<Sighting<ScalingGroup>>> {
        ids.iter().all(|id| id.scope == access.scope).then_some(())?;
        let mut sightings = Vec::new();
        for ids in ids.chunks(MOST_NAMES) {
            match self.scaling_groups(access, ids).await {
                Ok(groups) => sightings.extend(groups.into_iter().map(Ok)),
                Err(fault) => sightings.extend(vec![Err(fault); ids.len()]),
            }
        }
        Some(sightings)
    }
}

#[async_trait]
impl Driver<ScalingGroup> for Aws {
    async fn execute(&self, order: Order<'_>, change: &Retag) -> Result<Receipt, Fault> {
        let client = self.autoscaling(&order.access.in_region_of(order.id)).await?;
        retag(&client, &order.id.name, change, true).await.map(|()| Receipt::Done)
    }
}

/// Auto Scaling has no code for what does not exist, only words.
pub(crate) fn unless_missing<T>(answer: Result<T, Fault>) -> Sighting<T> {
    let says_so = |words: &str| words.contains("not found") || words.contains("No Lifecycle Hook");
    match answer {
        Err(fault) if fault.kind == FaultKind::Invalid && says_so(&fault.message) => Ok(None),
        answer => answer.map(Some),
    }
}

#[async_trait]
impl Observer<LifecycleHook> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<LifecycleHook> {
        let (group, name) = LifecycleHook::names(id);
        let call = self.autoscaling(&access.in_region_of(id)).await?.describe_lifecycle_hooks();
        let call = call.auto_scaling_group_name(group).lifecycle_hook_names(name);
        let answer = unless_missing(call.send().await.of("autoscaling:DescribeLifecycleHooks"))?;
        let text = |value: Option<String>| value.filter(|it| !it.is_empty());
        Ok(answer.and_then(|it| it.lifecycle_hooks?.pop()).map(|found| LifecycleHook {
            transition: found.lifecycle_transition.unwrap_or_default(),
            timeout: found.heartbeat_timeout.unwrap_or_default(),
            default_result: found.default_result.unwrap_or_default(),
            target: text(found.notification_target_arn),
            role: text(found.role_arn),
            metadata: text(found.notification_metadata),
        }))
    }
}

#[async_trait]
impl Driver<LifecycleHook> for Aws {
    async fn execute(&self, order: Order<'_>, action: &HookAction) -> Result<Receipt, Fault> {
        let (group, name) = LifecycleHook::names(order.id);
        let client = self.autoscaling(&order.access.in_region_of(order.id)).await?;
        match action.clone() {
            HookAction::Put(hook) => {
                let call = client
                    .put_lifecycle_hook()
                    .auto_scaling_group_name(group)
                    .lifecycle_hook_name(name)
                    .lifecycle_transition(hook.transition)
                    .heartbeat_timeout(hook.timeout)
                    .default_result(hook.default_result)
                    .set_notification_target_arn(hook.target)
                    .set_role_arn(hook.role)
                    .set_notification_metadata(hook.metadata);
                call.send().await.of("autoscaling:PutLifecycleHook")?;
            }
            HookAction::Claim => {}
            HookAction::Delete => {
                let call = client.delete_lifecycle_hook().auto_scaling_group_name(group);
                let answer = call.lifecycle_hook_name(name).send().await;
                unless_missing(answer.of("autoscaling:DeleteLifecycleHook"))?;
                return Ok(Receipt::Done);
            }
        }
        Ok(Receipt::Claimed(LifecycleHook::INCARNATION.into()))
    }
}
