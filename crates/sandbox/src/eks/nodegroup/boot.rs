//! Whether the nodes of a node group come up and join their cluster.

use super::Settings;
use crate::context::Context;
use crate::ec2::Subnet;
use crate::eks::Cluster;
use crate::eks::lifecycle::Issue;
use crate::user_data::Orders;

/// What will go wrong with nodes that are launched from `settings`, whose user data this uses up.
pub fn failure(cx: &Context, cluster: &Cluster, settings: &mut Settings) -> Option<Issue> {
    let text = settings.image.launch.user_data.take().unwrap_or_default();
    // With no nodes to launch, EKS has nothing to wait for.
    if settings.config.desired_size == 0 {
        return None;
    }
    let custom = settings.image.is_custom();
    let orders = Orders::read(text.as_bytes());
    let reason = orders
        .failing_command()
        .map(|command| format!("the command `{command}` in the user data failed"))
        .or_else(|| custom.then(|| orders.misdirection(&cluster.joining(cx)))?)
        .or_else(|| isolation(cx, cluster, settings))?;
    Some(Issue {
        code: "NodeCreationFailure".to_owned(),
        message: format!("Instances failed to join the kubernetes cluster: {reason}."),
    })
}

fn isolation(cx: &Context, cluster: &Cluster, settings: &Settings) -> Option<String> {
    let mut subnets = settings.fixed.subnets.iter().filter_map(|id| cx.get::<Subnet>(id));
    let cut_off = subnets.find(|subnet| {
        let public_ip = settings.image.launch.public_ip.unwrap_or(subnet.maps_public_ip());
        cluster.is_out_of_reach(cx, &subnet.id, public_ip)
    })?;
    Some(format!("nodes in {} have no way to the cluster's public endpoint", cut_off.id))
}
