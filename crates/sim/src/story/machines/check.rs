//! Whether the machines are as their owners want them, told with none of Kedge's code.

use kedge_api::Object;
use kedge_sandbox::{Instance, Node};
use serde_json::{Value, json};

use super::draft::{CLUSTER, DEPLOYMENT, Draft, FIRST, LONE, POOL, SET, TEAM};
use crate::Stage;
use crate::bounds::is_in;
use crate::verdict::{Verdict, has, same};

const BROKEN: &str = "the machines are not as the manifests say";

pub(super) fn all(draft: &Draft, stage: &Stage, stored: &[Object]) -> Verdict {
    let live = Vec::from_iter(stage.sandbox.instances().into_iter().filter(Instance::is_live));
    let nodes = stage.sandbox.inside(CLUSTER).nodes();
    let sizes = [
        (DEPLOYMENT, draft.replicas),
        (SET, draft.spares.unwrap_or(0)),
        (POOL, draft.pool.unwrap_or(0)),
        (LONE, usize::from(draft.has_lone_machine)),
    ];
    for (group, size) in sizes {
        let members = Vec::from_iter(live.iter().filter(|it| group_of(it) == Some(group)));
        same(&format!("{BROKEN} > the size of {group}"), &size.into(), &members.len().into())?;
        for instance in members {
            let node = nodes.iter().find(|it| Some(&it.name) == instance.node.as_ref());
            let node = node.ok_or_else(|| format!("{BROKEN} > {} has no Node", instance.id))?;
            has(&format!("{BROKEN} > {group}"), &wanted(draft, group), &found(instance, node))?;
        }
    }

    let all: usize = sizes.iter().map(|(_, size)| size).sum();
    let machines = all - draft.pool.unwrap_or(0);
    let count = |kind: &str| stored.iter().filter(|it| it.kind == kind).count();
    let counts = [
        ("instances", all, live.len()),
        ("Nodes", all, nodes.len()),
        ("Machines", machines, count("Machine")),
        ("AWSMachines", machines, count("AWSMachine")),
        ("configs", all.min(machines + 1), count("EKSConfig") + count("NodeadmConfig")),
        ("MachineSets", 1 + usize::from(draft.spares.is_some()), count("MachineSet")),
    ];
    counts.into_iter().try_for_each(|(what, wanted, found)| {
        same(&format!("{BROKEN} > the number of {what}"), &wanted.into(), &found.into())
    })
}

pub(super) fn group_of(instance: &Instance) -> Option<&'static str> {
    let name = instance.tags.get("aws:autoscaling:groupName").or(instance.tags.get("Name"))?;
    [DEPLOYMENT, SET, POOL, LONE].into_iter().find(|group| name == group || is_in(name, group))
}

fn wanted(draft: &Draft, group: &str) -> Value {
    let mut wanted = json!({"isServing": true, "minor": FIRST.to_string(), "taints": []});
    if [DEPLOYMENT, POOL].contains(&group) {
        wanted["minor"] = draft.minor.to_string().into();
        wanted["type"] = draft.instance_type.into();
        wanted["command"] = draft.command.as_str().into();
    }
    if [DEPLOYMENT, SET].contains(&group) {
        wanted["label"] = draft.label.into();
        wanted["taints"] = draft.taint.iter().map(|it| json!([TEAM, it])).collect();
    }
    wanted
}

fn found(instance: &Instance, Node { is_ready, is_cordoned, object, .. }: &Node) -> Value {
    let user_data = String::from_utf8_lossy(&instance.user_data);
    let command = user_data.lines().find_map(|line| Some(&line[line.find("echo story-")?..]));
    let version = object["status"]["nodeInfo"]["kubeletVersion"].as_str();
    let taints = object["spec"]["taints"].as_array().into_iter().flatten();
    json!({
        "isServing": *is_ready && !is_cordoned,
        "minor": version.and_then(|it| it.split('.').nth(1)),
        "type": instance.instance_type,
        "command": command.map(|it| it.trim_end_matches(['"', '\''])),
        "label": object["metadata"]["labels"][TEAM],
        "taints": Vec::from_iter(taints.map(|it| [&it["key"], &it["value"]])),
    })
}
