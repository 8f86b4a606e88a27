//! What a launch template is made from: images, instance types and security groups.

use async_trait::async_trait;
use aws_sdk_ec2::Client;
use aws_sdk_ec2::types::{Image, InstanceTypeInfo};
use kedge_plan::driver::{Observer, Sighting};
use kedge_plan::resources::ec2::group_search::MatchingGroups;
use kedge_plan::resources::ec2::image::{Architecture, MachineImage, NewestImage};
use kedge_plan::{Access, ResourceId};

use super::filter;
use crate::Aws;
use crate::calls::{Answer, PAGE, first};

const IMAGES: &str = "ec2:DescribeImages";
pub(super) const TYPES: &str = "ec2:DescribeInstanceTypes";

pub(super) async fn instance_type(ec2: &Client, name: &str) -> Sighting<InstanceTypeInfo> {
    let pages = ec2.describe_instance_types().instance_types(name.into()).into_paginator();
    first(pages.items().send(), |_| true).await.of(TYPES)
}

pub(super) fn architecture(found: &InstanceTypeInfo) -> Option<String> {
    let mut all = found.processor_info()?.supported_architectures().iter().map(|it| it.as_str());
    all.find(|it| ["x86_64", "arm64"].contains(it)).map(Into::into)
}

fn image(found: Image) -> MachineImage {
    MachineImage {
        id: found.image_id.unwrap_or_default(),
        name: found.name.unwrap_or_default(),
        description: found.description.unwrap_or_default(),
        root_device: found.root_device_name,
    }
}

#[async_trait]
impl Observer<MachineImage> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<MachineImage> {
        let call = self.ec2(access).await?.describe_images().include_deprecated(true);
        let pages = call.filters(filter("image-id", [&id.name])).into_paginator();
        Ok(first(pages.items().send(), |_| true).await.of(IMAGES)?.map(image))
    }
}

#[async_trait]
impl Observer<NewestImage> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<NewestImage> {
        let mut parts = id.name.splitn(3, '/');
        let [owner, architecture, name] = [(); 3].map(|()| parts.next().unwrap_or_default());
        let call = self.ec2(access).await?.describe_images().owners(owner);
        let call = call
            .filters(filter("name", [name]))
            .filters(filter("architecture", [architecture]))
            .filters(filter("state", ["available"]));
        let found =
            call.into_paginator().page_size(PAGE).items().send().try_collect().await.of(IMAGES)?;
        // The dates are all in UTC and of one length, so they sort as text.
        let newest = found.into_iter().max_by_key(|it| it.creation_date.clone());
        Ok(newest.map(image).map(NewestImage))
    }
}

#[async_trait]
impl Observer<Architecture> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Architecture> {
        let found = instance_type(&self.ec2(access).await?, &id.name).await?;
        Ok(found.as_ref().and_then(architecture).map(Architecture))
    }
}

#[async_trait]
impl Observer<MatchingGroups> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<MatchingGroups> {
        let Some(filters) = MatchingGroups::filters(id) else { return Ok(None) };
        let filters = filters.into_iter().map(|(name, values)| filter(&name, values)).collect();
        let call = self.ec2(access).await?.describe_security_groups().set_filters(Some(filters));
        let found = call.into_paginator().items().send().try_collect().await;
        let found = found.of("ec2:DescribeSecurityGroups")?;
        Ok(Some(MatchingGroups(found.into_iter().filter_map(|it| it.group_id).collect())))
    }
}
