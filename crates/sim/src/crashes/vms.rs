//! The bounds on the VMs of an EKS Anywhere Cluster that has stacked etcd and default rolls.

use kedge_api::Object;
use kedge_sandbox::Sandbox;
use serde_json::Value;

use crate::anywhere::{SERVER, WORKERS};

/// Objects to a group with more than one VM too many. During a roll, it also objects to one with
/// fewer Nodes in service than its count.
pub(super) fn auditor(
    cluster: &Object,
    is_rolling: bool,
) -> impl Fn(&Sandbox) -> Option<String> + Send + Sync + use<> {
    let (name, spec) = (cluster.metadata.name.clone(), cluster.spec());
    let group = |it: &Value| {
        let stem = it["name"].as_str().map(|it| format!("{it}-")).unwrap_or_default();
        (format!("{name}-{stem}"), it["count"].as_u64().unwrap_or(0) as usize)
    };
    // The control plane is last, as the names of all others begin like its own.
    let workers = spec[WORKERS].as_array().into_iter().flatten();
    let groups = Vec::from_iter(workers.chain([&spec["controlPlaneConfiguration"]]).map(group));
    move |sandbox| {
        let vms = sandbox.vcenter(SERVER).vms();
        let mut nodes = if is_rolling { sandbox.inside(&name).nodes() } else { Vec::new() };
        nodes.retain(|it| it.is_ready && !it.is_cordoned);
        groups.iter().find_map(|group @ (stem, count)| {
            let is_in = |vm: &str| groups.iter().find(|it| vm.starts_with(&it.0)) == Some(group);
            let made = vms.iter().filter(|it| is_in(&it.name)).count();
            let serving = nodes.iter().filter(|it| is_in(&it.name)).count();
            (made > count + 1 || (is_rolling && serving < *count))
                .then(|| format!("{stem}* has {made} VMs and {serving} Nodes, for {count}"))
        })
    }
}
