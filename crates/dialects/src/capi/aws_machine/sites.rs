//! The subnets that a machine may go into.

use kedge_api::capi::{AwsMachineSpec, ResourceRef};
use kedge_plan::resources::ec2::MatchingSubnets;
use kedge_plan::resources::ec2::instance::Site;
use kedge_plan::{Code, Pending, View};

use crate::capi::network::Layout;
use crate::spec::text;

const SUBNET: &str = "spec.subnet";

/// Those that the spec picks, or else the cluster's private ones, or its public ones for a machine
/// with a public address. All are in its Machine's failure domain, if that has one.
pub(super) fn sites(
    spec: &AwsMachineSpec,
    zone: Option<&str>,
    layout: &Layout,
    view: &View,
) -> Pending<Vec<Site>> {
    if spec.network_interfaces.iter().flatten().next().is_some() {
        return Ok(Vec::new());
    }
    let is_public = spec.public_ip == Some(true);
    let is_set = |it: &&ResourceRef| text(&it.id).is_some() || it.filters.is_some();
    let (mut sites, lack) = match spec.subnet.as_ref().filter(is_set) {
        Some(subnet) => {
            let mut sites = picked(subnet, layout, view)?;
            let unfit =
                layout.subnets.iter().filter(|it| it.is_for_pods || (is_public && !it.is_public));
            sites.retain(|site| !unfit.clone().any(|it| it.id == site.subnet));
            let kind = if is_public { "public " } else { "" };
            (sites, format!("{SUBNET} picks no {kind}subnet for nodes of {}", layout.vpc))
        }
        None => {
            let fit = layout.node_subnets().filter(|it| it.is_public == is_public);
            let sites = fit.map(|it| Site { zone: it.zone.clone(), subnet: it.id.clone() });
            let kind = if is_public { "public" } else { "private" };
            (sites.collect(), format!("the cluster has no {kind} subnet"))
        }
    };
    sites.retain(|site| zone.is_none_or(|zone| site.zone == zone));
    sites.sort();
    if sites.is_empty() {
        let place = zone.map(|zone| format!(" in the failure domain {zone}")).unwrap_or_default();
        return Err(Code::InvalidSpec
            .because(format!("{lack}{place}"))
            .fix(format!(
                "name a subnet of the cluster's VPC in {SUBNET}, or another failure domain"
            ))
            .at(SUBNET));
    }
    Ok(sites)
}

fn picked(subnet: &ResourceRef, layout: &Layout, view: &View) -> Pending<Vec<Site>> {
    let by_id = text(&subnet.id).map(|id| ("subnet-id".into(), vec![id]));
    let others = subnet.filters.iter().flatten().map(|it| (it.name.clone(), it.values.clone()));
    let in_vpc = ("vpc-id".into(), vec![layout.vpc.clone()]);
    let filters = Vec::from_iter(by_id.into_iter().chain(others).chain([in_vpc]));
    let search = MatchingSubnets::id(&view.access().scope, &filters);
    let found = view.observe::<MatchingSubnets>(&search).known()?;
    Ok(found.map(|it| it.0.clone()).unwrap_or_default())
}
