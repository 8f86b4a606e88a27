//! The IDs that upstream writes into the spec as notes of what it made. They choose nothing.

use kedge_plan::Inquiry;
use kedge_plan::resources::ec2::Topology;

use super::Blueprint;
use crate::spec::text;

/// Warns of each that the network's routes do not bear out, since somebody expects it to be used.
pub(super) fn warn_of_untrue(blueprint: &Blueprint, topology: &Topology, cx: &mut Inquiry) {
    let ipv6 = blueprint.vpc.ipv6.as_ref();
    let mut notes = vec![
        ("vpc.internetGatewayId", text(&blueprint.vpc.internet_gateway_id)),
        (
            "vpc.ipv6.egressOnlyInternetGatewayId",
            ipv6.and_then(|it| text(&it.egress_only_internet_gateway_id)),
        ),
    ];
    for subnet in blueprint.listed() {
        notes.push(("subnets[].natGatewayId", text(&subnet.nat_gateway_id)));
        notes.push(("subnets[].routeTableId", text(&subnet.route_table_id)));
    }
    let is_used = |id: &String| {
        let mut tables = topology.tables.iter();
        topology.nats.iter().any(|it| it.id == *id)
            || tables.any(|it| it.id == *id || it.routes.values().any(|target| target == id))
    };
    for (path, id) in notes {
        if let Some(id) = id.filter(|id| !is_used(id)) {
            cx.warn(format!("spec.network.{path} has no effect: the network does not use {id}"));
        }
    }
}
