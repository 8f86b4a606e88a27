//! The check `node-never-joined`.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use jiff::Timestamp;
use kedge_api::{Object, ObjectKey, Severity, capi};

use super::node_missing_provider_id::{is_waiting, pairs};
use super::support::{
    Fleet, HOUR, MACHINE, MINUTE, POOL, age, control_plane, is_upstreams, items, kubectl, listing,
    since, span, text, time, trace,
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
/// A control plane that turns ready when it is older than this has been ready before.
const ESTABLISHED: i64 = 2 * HOUR;

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let fleet = Fleet::of(snapshot);
    let unrecognised: BTreeSet<_> = pairs(snapshot).iter().map(|it| it.machine.key()).collect();
    let seen = joined(snapshot, &fleet);
    let machines = snapshot.of(MACHINE).filter(|it| !unrecognised.contains(&it.key()));
    let waiting = machines.filter_map(of_machine).chain(snapshot.of(POOL).filter_map(of_pool));
    let mut found = Vec::new();
    for (object, started, instances) in waiting {
        let Some(waited) = age(snapshot, Some(started)).filter(|it| *it >= DEADLINE) else {
            continue;
        };
        let key = object.key();
        let cluster = fleet.cluster(&key);
        let admits = cluster.as_ref().and_then(|it| first_ready(snapshot, it));
        let admits = admits.filter(|it| it.as_second() - started.as_second() >= DEADLINE);
        let joined = cluster.and_then(|it| seen.get(&it));
        let missing = joined.and_then(|joined| {
            let ids: Vec<_> = instances.iter().copied().filter(|it| !joined.contains(it)).collect();
            // A Node without an ID may be any of them.
            (ids.is_empty() || !joined.contains("")).then_some(ids)
        });
        let unmatched = instances.len().saturating_sub(items(object.status(), "/nodeRefs").len());
        let (count, mut evidence) = match &missing {
            None if joined.is_some() => {
                (unmatched, vec!["a Node of its cluster has no spec.providerID".into()])
            }
            None => (unmatched, vec!["the Nodes of its cluster were not seen".into()]),
            Some(ids) if ids.is_empty() => {
                (unmatched, vec![format!("there is a Node for each of {}", listing(&instances))])
            }
            Some(ids) => (ids.len(), vec![format!("no Node has the ID {}", listing(ids))]),
        };
        evidence.push(format!("waiting since {started}"));
        evidence.extend(admits.map(|it| format!("the control plane became ready only at {it}")));
        let (cause, fix) = diagnose(object, missing.as_deref(), admits.is_some());
        found.push(Symptom {
            severity: Severity::Error,
            object: key,
            cause: cause.into(),
            message: match (count, instances.len()) {
                (_, 1) => format!("its instance has had no nodeRef for {}", span(waited)),
                (_, all) => {
                    format!("no nodeRef for {count} of its {all} instances after {}", span(waited))
                }
            },
            evidence,
            fix,
            follows_from: vec![],
        });
    }
    let causes = [&expired_kubeconfig::CHECK, &shared_bootstrap_config::CHECK, &left_paused::CHECK];
    trace(snapshot, found, &causes)
}

/// The cause and its fix. Which instances lack a Node is unknown unless the Nodes were seen.
fn diagnose(object: &Object, missing: Option<&[&str]>, is_early: bool) -> (&'static str, String) {
    match missing {
        Some([]) => (
            "Cluster API does not see Nodes that have joined",
            "see why Cluster API cannot read the cluster: kubectl -n capi-system logs \
             deployment/capi-controller-manager"
                .into(),
        ),
        _ if is_early => {
            ("nodes booted before the control plane could admit them, and gave up", replace(object))
        }
        Some(_) => (
            "instances are running, but do not join as Nodes",
            format!(
                "read /var/log/cloud-init-output.log on the instance, and fix what it shows; then {}",
                replace(object)
            ),
        ),
        None => (
            "instances have no known Node: they did not join, or their Nodes lack spec.providerID",
            "in the workload cluster, see whether each instance is among `kubectl get nodes -o yaml` \
             and has a providerID; doctor reads that output too".into(),
        ),
    }
}

/// The provider IDs of the Nodes that may be a cluster's.
#[derive(Default)]
struct Joined<'s> {
    own: BTreeSet<&'s str>,
    /// Those of the Nodes that name no cluster, which a whole fleet may share.
    loose: Rc<BTreeSet<&'s str>>,
}

impl Joined<'_> {
    fn contains(&self, id: &str) -> bool {
        self.own.contains(id) || self.loose.contains(id)
    }
}

/// Those of each cluster whose Nodes were seen.
fn joined<'s>(snapshot: &'s Snapshot, fleet: &Fleet) -> BTreeMap<ObjectKey, Joined<'s>> {
    let ids = |nodes: &'s [Object]| nodes.iter().map(|it| text(it.spec(), "/providerID"));
    let own = |nodes| Joined { own: ids(nodes).collect(), ..Joined::default() };
    let mut joined = BTreeMap::from_iter(
        snapshot.nodes.iter().map(|(cluster, all)| (cluster.clone(), own(all))),
    );
    // Nodes that name no cluster may be of any, until one is an instance of this one.
    let loose = Rc::new(BTreeSet::from_iter(ids(&snapshot.loose_nodes)));
    for object in snapshot.of(MACHINE).chain(snapshot.of(POOL)) {
        let listed = items(object.spec(), "/providerIDList").iter().map(|it| text(it, ""));
        if listed
            .chain([text(object.spec(), "/providerID")])
            .any(|it| !it.is_empty() && loose.contains(it))
            && let Some(cluster) = fleet.cluster(&object.key())
        {
            joined.entry(cluster).or_default().loose = loose.clone();
        }
    }
    joined
}

/// An object, since when it has waited, and the provider IDs of all its instances.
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
    Some((pool, started?, instances.iter().map(|it| text(it, "")).collect()))
}

/// When the EKS control plane of a cluster first became ready.
fn first_ready(snapshot: &Snapshot, cluster: &ObjectKey) -> Option<Timestamp> {
    let plane = snapshot.objects.get(&control_plane(snapshot, cluster)?)?;
    since(plane, "EKSControlPlaneCreating", "False").or_else(|| {
        // One failed call flips this condition.
        let ready = since(plane, "EKSControlPlaneReady", "True")?;
        (ready.as_second() - plane.created()?.as_second() < ESTABLISHED).then_some(ready)
    })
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
    use serde_json::{Value, json};

    use super::super::testing::{ago, assert_finds, object, snapshot};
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

    fn machine() -> Value {
        let status = json!({"phase": "Provisioned", "lastUpdated": ago(70)});
        object("cluster.x-k8s.io/v1beta1/Machine", json!({"providerID": "i-1"}), status)
    }

    #[test]
    fn nothing_is_deleted_unless_the_nodes_of_that_cluster_were_seen() {
        let foreign = object("v1/Node", json!({"providerID": "i-9"}), json!({}));
        for objects in [vec![machine()], vec![machine(), foreign]] {
            let found = &run(&snapshot(&objects))[0];
            assert!(found.cause.contains("providerID") && found.evidence[0].ends_with("not seen"));
            assert!(found.fix.contains("kubectl get nodes") && !found.fix.contains("delete"));
        }
    }

    #[test]
    fn only_nodes_tell_which_instance_of_a_pool_is_missing() {
        let short =
            json!({"type": "ReplicasReady", "status": "False", "lastTransitionTime": ago(45)});
        let status = json!({"phase": "ScalingUp", "nodeRefs": [{}], "conditions": [short]});
        let spec = json!({"providerIDList": ["i-1", "i-2"]});
        let pool = object("cluster.x-k8s.io/v1beta1/MachinePool", spec, status);
        let objects = [pool, object("v1/Node", json!({"providerID": "i-2"}), json!({}))];
        assert_eq!(run(&snapshot(&objects))[0].evidence[0], "no Node has the ID i-1");
        let unseen = format!("{:?}", run(&snapshot(&objects[..1])));
        assert!(unseen.contains("1 of its 2") && !unseen.contains("i-"), "{unseen}");
        let mut unclear = snapshot(&objects);
        let nameless = object("v1/Node", json!({}), json!({}));
        unclear.loose_nodes.push(serde_json::from_value(nameless).unwrap());
        assert!(run(&unclear)[0].fix.contains("kubectl get nodes"));
    }

    #[test]
    fn a_node_was_early_only_if_it_long_preceded_a_new_control_plane() {
        let is_early = |created, kind: &str, status: &str, minutes| {
            let to = json!({"apiGroup": capi::CONTROL_PLANE_GROUP, "kind": "Plane", "name": "auk"});
            let spec = json!({"controlPlaneRef": to});
            let cluster = object("cluster.x-k8s.io/v1beta2/Cluster", spec, json!({}));
            let kind = format!("EKSControlPlane{kind}");
            let changed =
                json!({"type": kind, "status": status, "lastTransitionTime": ago(minutes)});
            let status = json!({"conditions": [changed]});
            let mut plane = object("controlplane.cluster.x-k8s.io/v1/Plane", json!({}), status);
            plane["metadata"]["creationTimestamp"] = ago(created);
            run(&snapshot(&[cluster, plane, machine()]))[0].cause.contains("booted before")
        };
        assert!(is_early(75, "Ready", "True", 40) && is_early(900, "Creating", "False", 40));
        assert!(!is_early(75, "Ready", "True", 68) && !is_early(900, "Ready", "True", 1));
    }
}
