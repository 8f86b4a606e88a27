//! What is looked up for instances: single ones, a group's, consoles, subnets and sizes.

use async_trait::async_trait;
use aws_sdk_ec2::types::Subnet;
use base64::prelude::{BASE64_STANDARD, Engine};
use kedge_plan::driver::{Observer, Sighting};
use kedge_plan::resources::ec2::instance::{Site, Survivors};
use kedge_plan::resources::ec2::{Capacity, Console, MatchingSubnets, Vm};
use kedge_plan::resources::machine::GROUP;
use kedge_plan::{Access, FaultKind, ResourceId};

use super::read::describe;
use crate::Aws;
use crate::calls::{Answer, required};
use crate::ec2::filter;
use crate::ec2::launch_lookups::{TYPES, architecture, instance_type};

const CONSOLE: &str = "ec2:GetConsoleOutput";

#[async_trait]
impl Observer<Vm> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Vm> {
        let ec2 = self.ec2(&access.in_region_of(id)).await?;
        Ok(describe(&ec2, vec![filter("instance-id", [&id.name])]).await?.pop())
    }
}

#[async_trait]
impl Observer<Survivors> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Survivors> {
        let ec2 = self.ec2(&access.in_region_of(id)).await?;
        let of_group = filter(&format!("tag:{GROUP}"), [&id.name]);
        Ok(Some(Survivors(super::list(&ec2, &id.scope, of_group).await?)))
    }
}

#[async_trait]
impl Observer<Console> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Console> {
        let ec2 = self.ec2(&access.in_region_of(id)).await?;
        let call = ec2.get_console_output().instance_id(&id.name);
        // Only an instance on Nitro has its latest output. Others have that of their boot.
        let answer = match call.clone().latest(true).send().await.if_found(CONSOLE) {
            Err(fault) if fault.kind == FaultKind::Invalid => call.send().await.if_found(CONSOLE),
            answer => answer,
        };
        let encoded = answer?.and_then(|it| it.output);
        let bytes =
            encoded.and_then(|it| BASE64_STANDARD.decode(it.replace(['\n', '\r'], "")).ok());
        Ok(bytes.map(|it| Console(String::from_utf8_lossy(&it).into())))
    }
}

#[async_trait]
impl Observer<MatchingSubnets> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<MatchingSubnets> {
        let Some(filters) = MatchingSubnets::filters(id) else { return Ok(None) };
        let filters = filters.into_iter().map(|(name, values)| filter(&name, values)).collect();
        let call = self.ec2(access).await?.describe_subnets().set_filters(Some(filters));
        let found = call.into_paginator().items().send().try_collect().await;
        let site = |it: Subnet| Some(Site { zone: it.availability_zone?, subnet: it.subnet_id? });
        let mut sites =
            Vec::from_iter(found.of("ec2:DescribeSubnets")?.into_iter().filter_map(site));
        sites.sort();
        Ok(Some(MatchingSubnets(sites)))
    }
}

#[async_trait]
impl Observer<Capacity> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Capacity> {
        let Some(found) = instance_type(&self.ec2(access).await?, &id.name).await? else {
            return Ok(None);
        };
        let gpus = found.gpu_info().into_iter().flat_map(|it| it.gpus());
        let nvidia = gpus.filter(|it| it.manufacturer() == Some("NVIDIA"));
        Ok(Some(Capacity {
            cpus: required(found.v_cpu_info().and_then(|it| it.default_v_cpus), TYPES)?,
            memory: required(found.memory_info().and_then(|it| it.size_in_mib), TYPES)?,
            nvidia_gpus: nvidia.filter_map(|it| it.count).sum(),
            architecture: architecture(&found),
        }))
    }
}
