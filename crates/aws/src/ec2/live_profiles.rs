//! The instance profiles that a cluster's instances have.

use async_trait::async_trait;
use kedge_plan::driver::{Observer, Sighting};
use kedge_plan::resources::eks::node_access::LiveProfiles;
use kedge_plan::{Access, Arn, ResourceId};

use super::filter;
use crate::Aws;
use crate::calls::{Answer, PAGE};

#[async_trait]
impl Observer<LiveProfiles> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<LiveProfiles> {
        let call = (self.ec2(access).await?.describe_instances())
            .filters(filter("tag-key", [format!("kubernetes.io/cluster/{}", id.name)]))
            .filters(filter("instance-state-name", ["pending", "running", "stopping", "stopped"]));
        let found = call.into_paginator().page_size(PAGE).items().send().try_collect().await;
        let found = found.of("ec2:DescribeInstances")?;
        let instances = found.iter().flat_map(|reservation| reservation.instances());
        let arns = instances.filter_map(|it| Arn::parse(it.iam_instance_profile()?.arn()?));
        Ok(Some(LiveProfiles(arns.map(|arn| arn.name().to_owned()).collect())))
    }
}
