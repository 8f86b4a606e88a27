//! The check `node-never-joined`.

use std::collections::BTreeSet;

use jiff::Timestamp;
use kedge_api::{Object, ObjectKey, Severity, capi};

use super::node_missing_provider_id::{is_waiting, pairs};
use super::support::{
    Fleet, MACHINE, MINUTE, POOL, age, is_upstreams, items, kubectl, listing, references, since,
    span, text, time, trace,
};
use super::{expired_kubeconfig, left_paused, shared_bootstrap_config};
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "node-never-joined",
    meaning: "A Machine or a pool has had its instances for too long, and no Node has come of them. \
              A node on EKS that boots before the control plane is ready waits twenty minutes, \
              gives up, and never tries again. Others cannot reach the API server, or are not let in.",
    fix: "Replace the instances once the control plane is ready. If new ones fail too, read \
          /var/log/cloud-init-output.log on one.",
    run,
};

/// The bootstrap script of EKS has given up by then.
const DEADLINE: i64 = 20 * MINUTE;

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let fleet = Fleet::of(snapshot);
    let unrecognised: BTreeSet<_> = pairs(snapshot).iter().map(|it| it.machine.key()).collect();
    let nodes = snapshot.nodes.values().flatten().chain(&snapshot.loose_nodes);
    let joined: BTreeSet<_> = nodes.map(|it| text(it.spec(), "/providerID")).collect();
    let machines = snapshot.of(MACHINE).filter(|it| !unrecognised.contains(&it.key()));
    let waiting = machines.filter_map(of_machine).chain(snapshot.of(POOL).filter_map(of_pool));
    let mut found = Vec::new();
    for (object, started, instances) in waiting {
        let Some(waited) = age(snapshot, Some(started)).filter(|it| *it >= DEADLINE) else {
            continue;
        };
        let key = object.key();
        let admits = fleet.cluster(&key).and_then(|it| ready_since(snapshot, &it));
        let admits = admits.filter(|it| *it > started);
        let mut evidence = vec![format!("no Node since {started} for {}", listing(&instances))];
        evidence.extend(admits.map(|it| format!("the control plane became ready only at {it}")));
        let (cause, fix) = if instances.iter().all(|it| joined.contains(it)) {
            evidence.push("the workload cluster has a Node with each of these IDs".into());
            let fix = "see why Cluster API cannot read the cluster: kubectl -n capi-system logs \
                       deployment/capi-controller-manager";
            ("Cluster API does not see Nodes that have joined", fix.into())
        } else if admits.is_some() {
            ("nodes booted before the control plane could admit them, and gave up", replace(object))
        } else {
            let read = "read /var/log/cloud-init-output.log on the instance, and fix what it shows";
            (
                "instances are running, but do not join as Nodes",
                format!("{read}; then {}", replace(object)),
            )
        };
        found.push(Symptom {
            severity: Severity::Error,
            object: key,
            cause: cause.into(),
            message: match instances.len() {
                1 => format!("its instance has had no Node for {}", span(waited)),
                count => format!("{count} of its instances have had no Node for {}", span(waited)),
            },
            evidence,
            fix,
            follows_from: vec![],
        });
    }
    let causes = [&expired_kubeconfig::CHECK, &shared_bootstrap_config::CHECK, &left_paused::CHECK];
    trace(snapshot, found, &causes)
}

/// An object, since when it has waited, and the provider IDs that lack a Node.
type Waiting<'o> = (&'o Object, Timestamp, Vec<&'o str>);

fn of_machine(machine: &Object) -> Option<Waiting<'_>> {
    let is_pools = machine.metadata.labels.contains_key(capi::labels::POOL_NAME);
    if !is_waiting(machine) || is_pools || text(machine.status(), "/phase") != "Provisioned" {
        return None;
    }
    let started = time(machine.status(), "/lastUpdated").or(machine.created())?;
    Some((machine, started, vec![text(machine.spec(), "/providerID")]))
}

fn of_pool(pool: &Object) -> Option<Waiting<'_>> {
    let instances = items(pool.spec(), "/providerIDList");
    let nodes = items(pool.status(), "/nodeRefs").len();
    let phase = text(pool.status(), "/phase");
    let is_unsettled = phase == "Provisioned" || phase.starts_with("Scaling");
    if !is_upstreams(pool) || !is_unsettled || nodes >= instances.len() {
        return None;
    }
    let provisioned = since(pool, "InfrastructureReady", "True").or(pool.created());
    let started = match since(pool, "ReplicasReady", "False") {
        Some(short) => provisioned.max(Some(short)),
        // A pool that has some nodes may have been scaled up a moment ago.
        None => provisioned.filter(|_| nodes == 0),
    };
    // Nothing says which instances have a Node, but new ones are added at the end.
    Some((pool, started?, instances[nodes..].iter().map(|it| text(it, "")).collect()))
}

/// Since when the EKS control plane of a cluster has been ready.
fn ready_since(snapshot: &Snapshot, cluster: &ObjectKey) -> Option<Timestamp> {
    let references = references(snapshot.objects.get(cluster)?);
    let plane = references.iter().find(|it| it.pointer == "/spec/controlPlaneRef")?;
    since(snapshot.objects.get(&plane.to)?, "EKSControlPlaneReady", "True")
}

fn replace(object: &Object) -> String {
    let key = object.key();
    if key.is(MACHINE) {
        let is_replaced =
            object.metadata.owner_references.iter().any(|it| it.controller == Some(true));
        let then = if is_replaced { "" } else { ", and apply it again" };
        return format!("replace it: {}{then}", kubectl("delete", &key));
    }
    if !items(object.status(), "/nodeRefs").is_empty() {
        return "terminate the instances that have no Node, so that the pool replaces them".into();
    }
    let (scale, replicas) =
        (kubectl("scale", &key), object.spec()["replicas"].as_u64().unwrap_or(1));
    format!(
        "replace them: `{scale} --replicas 0` (its minimum size must allow that), and once they \
         are gone `{scale} --replicas {replicas}`"
    )
}

#[cfg(test)]
mod tests {
    use super::super::testing::assert_finds;
    use super::*;

    #[test]
    fn the_wait_counts_from_provisioning_and_etcd_needs_no_node() {
        let expected = [
            "error Machine live/late",
            "error Machine live/unseen",
            "error MachinePool live/empty",
        ];
        let found = assert_finds(&CHECK, &expected);
        assert!(found[1].cause.contains("does not see Nodes"));
        assert!(found[2].fix.ends_with("--replicas 2`"));
    }
}
