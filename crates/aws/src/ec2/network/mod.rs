//! A network: one call for each sort of part reads all the networks of a region.

mod read;
mod write;

use async_trait::async_trait;
use aws_sdk_ec2::Client;
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::ec2::network::{NetworkAction, Survey};
use kedge_plan::resources::ec2::{Network, Part, Topology, Vpc, Zones};
use kedge_plan::{Access, Fault, FaultKind, ResourceId, Scope};

use super::{MOST_VALUES, each, filter, security_group};
use crate::Aws;
use crate::calls::Answer;

#[async_trait]
impl Observer<Network> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Network> {
        let ec2 = self.ec2(access).await?;
        with_dns(&ec2, networks(&ec2, std::slice::from_ref(id)).await?.pop().flatten()).await
    }

    async fn observe_all(
        &self,
        access: &Access,
        ids: &[ResourceId],
    ) -> Option<Vec<Sighting<Network>>> {
        let ec2 = match self.ec2(access).await {
            Ok(ec2) => ec2,
            Err(fault) => return Some(each(ids, Err(fault))),
        };
        let mut sightings = Vec::new();
        let mut general = None;
        for found in each(ids, networks(&ec2, ids).await) {
            let sighting = match general.clone().map_or(found, Err) {
                Ok(network) => with_dns(&ec2, network).await,
                Err(fault) => Err(fault),
            };
            // A VPC that has just gone is no reason to doubt the others. Being throttled is one to stop.
            general = sighting.as_ref().err().filter(|it| it.kind == FaultKind::Throttled).cloned();
            sightings.push(sighting);
        }
        Some(sightings)
    }
}

#[async_trait]
impl Driver<Network> for Aws {
    async fn execute(&self, order: Order<'_>, action: &NetworkAction) -> Result<Receipt, Fault> {
        write::execute(&self.ec2(order.access).await?, action, order.token).await?;
        Ok(Receipt::Done)
    }

    async fn list(
        &self,
        access: &Access,
        scope: &Scope,
        _: Option<&ResourceId>,
    ) -> Result<Vec<ResourceId>, Fault> {
        let names = outermost(&self.ec2(access).await?).await?.names();
        Ok(names.iter().map(|name| Network::named(scope, name)).collect())
    }
}

/// The parts that can exist outside a VPC. Quotas keep them few, so all are read.
async fn outermost(ec2: &Client) -> Result<Survey, Fault> {
    Ok(Survey {
        vpcs: read::vpcs(ec2, None).await?,
        gateways: read::gateways(ec2).await?,
        addresses: read::addresses(ec2).await?,
        ..Survey::default()
    })
}

async fn networks(ec2: &Client, ids: &[ResourceId]) -> Result<Vec<Option<Network>>, Fault> {
    let mut survey = outermost(ec2).await?;
    let candidates = Vec::from_iter(ids.iter().flat_map(|id| survey.candidates(id)));
    let has_ipv6 = candidates.iter().any(|vpc| vpc.ipv6.is_some());
    let mut vpcs = Vec::from_iter(candidates.iter().map(|vpc| vpc.id.clone()));
    vpcs.sort();
    vpcs.dedup();
    if has_ipv6 {
        survey.egress_gateways = read::egress_gateways(ec2).await?;
    }
    for vpcs in vpcs.chunks(MOST_VALUES) {
        survey.topologies.extend(read::topologies(ec2, vpcs, &[]).await?);
        survey.groups.extend(security_group::matching(ec2, vec![filter("vpc-id", vpcs)]).await?);
    }
    Ok(ids.iter().map(|id| survey.network(id)).collect())
}

/// Adds what EC2 tells only of one VPC at a time.
async fn with_dns(ec2: &Client, network: Option<Network>) -> Sighting<Network> {
    let Some(mut network) = network else { return Ok(None) };
    if let Some(vpc) = &network.vpc {
        network.has_dns = read::has_dns(ec2, &vpc.id).await?;
    }
    Ok(Some(network))
}

#[async_trait]
impl Observer<Part<Vpc>> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Part<Vpc>> {
        Ok(read::vpcs(&self.ec2(access).await?, Some(&id.name)).await?.pop())
    }
}

#[async_trait]
impl Observer<Topology> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Topology> {
        let (vpc, subnets) = Topology::asked(id);
        let found = read::topologies(&self.ec2(access).await?, &[vpc], &subnets).await?;
        Ok(found.into_values().next())
    }
}

#[async_trait]
impl Observer<Zones> for Aws {
    async fn observe(&self, access: &Access, _: &ResourceId) -> Sighting<Zones> {
        let call = self.ec2(access).await?.describe_availability_zones();
        let call = call.filters(filter("state", ["available"]));
        let call = call.filters(filter("zone-type", ["availability-zone"]));
        let found = call.send().await.of("ec2:DescribeAvailabilityZones")?;
        let names = found.availability_zones().iter().filter_map(|it| it.zone_name.clone());
        Ok(Some(Zones(names.collect())))
    }
}
