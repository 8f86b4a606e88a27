//! Nodes stay at their control plane's version, or one behind it.

use kedge_plan::Minor;
use kedge_sandbox::{Call, Sandbox};
use serde_json::Value;

/// Only these calls move a version, and none moves one back. So the rule holds at all times if it
/// holds for what each of them asks, whether or not EKS grants it.
pub(crate) fn objection(sandbox: &Sandbox) -> Option<String> {
    let may_move = |call: &Call| (call.service == "eks").then(|| call.clone());
    let call = sandbox.sift_calls(sandbox.last_seq().saturating_sub(1), may_move).pop()?;
    let minor = |it: &Value| Minor::parse(it["version"].as_str()?);
    let asked = minor(&call.parameters);
    let (cluster, of_cluster, of_nodes) = match call.operation.as_str() {
        "UpdateClusterVersion" => (call.resource.as_str(), asked, None),
        "CreateNodegroup" | "UpdateNodegroupVersion" => {
            (call.parameters["clusterName"].as_str()?, None, asked)
        }
        _ => return None,
    };
    let world = &sandbox.world()[&call.account][&call.region];
    let control_plane = of_cluster.or(minor(&world["clusters"][cluster]))?;
    let groups = world["nodegroups"].as_object().into_iter().flatten();
    let groups = groups.filter(|(name, _)| name.split('/').next() == Some(cluster));
    let mut versions = groups.filter_map(|(_, group)| minor(group)).chain(of_nodes);
    let nodes = versions.find(|it| *it > control_plane || it.next() < control_plane)?;
    Some(format!("{nodes} under {control_plane}, with {} at {}", call.operation, call.time))
}
