//! Whether the cluster is as its owners want it, told with none of Kedge's code.

use kedge_api::Object;
use kedge_sandbox::Vm;
use serde_json::{Value, json};

use super::draft::{CLUSTER, Draft, GROUPS, TEAM, template};
use crate::Stage;
use crate::anywhere::vcenter;
use crate::verdict::{Verdict, has, same};

const BROKEN: &str = "the cluster is not as the manifests say";
const ETCD: &str = "etcd";

/// What stands for the control plane among the groups.
pub(super) const CONTROL_PLANE: &str = "control plane";

pub(super) fn all(draft: &Draft, stage: &Stage, stored: &[Object]) -> Verdict {
    let (vms, nodes) = (vcenter(stage).vms(), stage.sandbox.inside(CLUSTER).nodes());
    let sizes = [
        (CONTROL_PLANE, draft.api_servers),
        (ETCD, draft.etcd.unwrap_or(0)),
        (GROUPS[0], draft.workers),
        (GROUPS[1], usize::from(draft.has_spare)),
    ];
    for (group, size) in sizes {
        let members = Vec::from_iter(vms.iter().filter(|it| group_of(it) == group));
        same(&format!("{BROKEN} > the size of {group}"), &size.into(), &members.len().into())?;
        for vm in members {
            let node = nodes.iter().find(|it| it.name == vm.name);
            let found = json!({
                "template": format!("/DC0/vm/{}", vm.template),
                "cpus": vm.cpus,
                "hasJoined": vm.is_on && vm.has_joined,
                "isServing": node.map(|it| it.is_ready && !it.is_cordoned),
                "label": node.map(|it| &it.object["metadata"]["labels"][TEAM]),
            });
            has(&format!("{BROKEN} > {}", vm.name), &wanted(draft, group), &found)?;
        }
    }

    let members = Vec::from_iter(stage.sandbox.etcds().into_iter().flat_map(|it| it.members));
    let voters = members.iter().filter(|it| it.is_running && !it.is_learner).count();
    let count = |kind: &str| stored.iter().filter(|it| it.kind == kind).count();
    let counts = [
        ("members", draft.etcd.unwrap_or(draft.api_servers), members.len()),
        ("voters", members.len(), voters),
        ("Nodes", vms.len() - draft.etcd.unwrap_or(0), nodes.len()),
        ("Machines", vms.len(), count("Machine")),
        ("VSphereMachines", vms.len(), count("VSphereMachine")),
        ("KubeadmConfigs", vms.len(), count("KubeadmConfig")),
    ];
    counts.into_iter().try_for_each(|(what, wanted, found)| {
        same(&format!("{BROKEN} > the number of {what}"), &wanted.into(), &found.into())
    })
}

pub(super) fn group_of(vm: &Vm) -> &'static str {
    let is_in = |group: &&str| vm.name.starts_with(&format!("{CLUSTER}-{group}-"));
    GROUPS.into_iter().chain([ETCD]).find(is_in).unwrap_or(CONTROL_PLANE)
}

fn wanted(draft: &Draft, group: &str) -> Value {
    let mut wanted = json!({
        "template": template("ubuntu", draft.minor),
        "hasJoined": true,
        "isServing": (group != ETCD).then_some(true),
        "label": draft.label.filter(|_| group == GROUPS[0]),
    });
    match group {
        ETCD => {}
        CONTROL_PLANE => wanted["cpus"] = draft.control_plane_cpus.into(),
        _ => wanted["cpus"] = draft.worker_cpus.into(),
    }
    wanted
}
