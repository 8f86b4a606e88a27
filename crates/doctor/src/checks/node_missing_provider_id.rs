//! The check `node-missing-provider-id`.

use std::collections::{BTreeMap, BTreeSet};

use kedge_api::{GroupKind, Object, ObjectKey, Severity, capi};
use serde_json::json;

use super::support::{Fleet, MACHINE, MINUTE, age, is_upstreams, items, kubectl, quote, text};
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "node-missing-provider-id",
    meaning: "A Node has joined, but lacks the provider ID by which its Machine would find it. The \
              cloud controller sets that ID. Until it does, the Machine stays Provisioned and a \
              rollout waits, although the Node may be Ready.",
    fix: "Copy spec.providerID from the Machine to the Node. It can be set only once, so be sure \
          that they are the same computer. Then see why the cloud controller did not set it.",
    run,
};

/// The cloud controller takes seconds, once it runs.
const GRACE: i64 = 5 * MINUTE;
const UNINITIALIZED: &str = "node.cloudprovider.kubernetes.io/uninitialized";

/// A Machine that waits, and the Node without an ID that seems to be it.
pub(super) struct Pair<'s> {
    pub machine: &'s Object,
    node: &'s Object,
    cluster: Option<ObjectKey>,
    /// What they have in common.
    shared: Vec<Sign>,
}

/// `name`, `UUID` or `address`, and its value.
type Sign = (&'static str, String);

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let is_overdue = |it: &Pair| age(snapshot, it.node.created()).is_none_or(|it| it >= GRACE);
    pairs(snapshot).into_iter().filter(is_overdue).map(describe).collect()
}

/// Whether a Machine that upstream runs has a computer, and should have a Node but has none.
pub(super) fn is_waiting(machine: &Object) -> bool {
    is_upstreams(machine)
        && !machine.metadata.labels.contains_key(capi::labels::ETCD_CLUSTER)
        && !text(machine.spec(), "/providerID").is_empty()
        && text(machine.status(), "/nodeRef/name").is_empty()
}

pub(super) fn pairs(snapshot: &Snapshot) -> Vec<Pair<'_>> {
    let placed =
        snapshot.nodes.iter().flat_map(|(key, all)| all.iter().map(move |it| (Some(key), it)));
    let nodes = placed.chain(snapshot.loose_nodes.iter().map(|it| (None, it)));
    let mut index = BTreeMap::new();
    for (cluster, node) in nodes.filter(|(_, it)| text(it.spec(), "/providerID").is_empty()) {
        // Clusters reuse addresses, so one alone finds no Node whose cluster is unknown.
        let signs = signs(node).into_iter().filter(|it| cluster.is_some() || it.0 != "address");
        index.extend(signs.map(|sign| ((cluster.cloned(), sign), node)));
    }
    let fleet = Fleet::of(snapshot);
    let pair = |machine| {
        let (cluster, own) = (fleet.cluster(&Object::key(machine)), signs(machine));
        let within = |scope: Option<ObjectKey>| {
            own.iter().find_map(|sign| index.get(&(scope.clone(), sign.clone())).copied())
        };
        let node = within(cluster.clone()).or_else(|| within(None))?;
        Some(Pair {
            machine,
            node,
            cluster,
            shared: own.intersection(&signs(node)).cloned().collect(),
        })
    };
    snapshot.of(MACHINE).filter(|it| is_waiting(it)).filter_map(pair).collect()
}

/// What tells a Machine or a Node from others. A UUID sorts first, and is the best of them.
fn signs(object: &Object) -> BTreeSet<Sign> {
    let mut signs = BTreeSet::from([("name", object.metadata.name.to_lowercase())]);
    for address in items(object.status(), "/addresses") {
        let sort = if text(address, "/type").ends_with("IP") { "address" } else { "name" };
        signs.insert((sort, text(address, "/address").to_lowercase()));
    }
    let uuid = uuid(object);
    signs.insert(("UUID", swapped(&uuid).min(uuid)));
    signs.retain(|(_, value)| !value.is_empty());
    signs
}

/// The BIOS UUID of a Machine or a Node; empty if it is not known.
fn uuid(object: &Object) -> String {
    let uuid = text(object.spec(), "/providerID").strip_prefix("vsphere://");
    uuid.unwrap_or(text(object.status(), "/nodeInfo/systemUUID")).to_lowercase()
}

/// A guest may read the first three groups of its BIOS UUID in the other byte order.
fn swapped(uuid: &str) -> String {
    let groups = uuid.split('-').enumerate().map(|(index, group)| match index {
        0..3 => group.as_bytes().rchunks(2).map(String::from_utf8_lossy).collect(),
        _ => group.to_owned(),
    });
    groups.collect::<Vec<String>>().join("-")
}

fn describe(Pair { machine, node, cluster, shared }: Pair) -> Symptom {
    let (id, name) = (text(machine.spec(), "/providerID"), &node.metadata.name);
    let cluster = cluster.map_or_else(|| machine.metadata.name.clone(), |it| it.name.clone());
    let secret =
        GroupKind::SECRET.key(&machine.metadata.namespace, &format!("{cluster}-kubeconfig"));
    let file = quote(&format!("./{cluster}.kubeconfig"));
    let (inside, target) = (format!("kubectl --kubeconfig {file}"), quote(name));
    let mut fix = format!(
        "(umask 077; {} -o 'jsonpath={{.data.value}}' | base64 -d > {file}) && \
         {inside} patch node {target} -p {}",
        kubectl("get", &secret),
        quote(&json!({"spec": {"providerID": id}}).to_string()),
    );
    let mut sorts: Vec<_> = shared.iter().map(|it| it.0).collect();
    sorts.dedup();
    let mut evidence = vec![
        format!("the Machine has the ID {id}, and no nodeRef"),
        format!("it has the same {} as the Node", sorts.join(" and ")),
    ];
    if items(node.spec(), "/taints").iter().any(|it| text(it, "/key") == UNINITIALIZED) {
        evidence.push(format!("the Node still has the taint {UNINITIALIZED}"));
        fix += &format!(" && {inside} taint node {target} {UNINITIALIZED}-");
    }
    let mut cause = "a Node has joined, but the cloud controller has not given it a provider ID";
    let (own, other) = (uuid(machine), uuid(node));
    if !own.is_empty() && !other.is_empty() && !sorts.contains(&"UUID") {
        cause = "a Node without a provider ID resembles a Machine, but has another UUID";
        evidence.push(format!("the Machine has the UUID {own}, but the Node has {other}"));
        fix = format!(
            "do not copy the ID, which is set only once: find the VM with the UUID {other}, and see \
             whether the Node is left from an earlier VM or two VMs share a name or an address"
        );
    } else if sorts.len() < 2 && sorts != ["UUID"] {
        fix = format!(
            "make sure that they are the same computer, as the ID is set only once; then {fix}"
        );
    }
    Symptom {
        severity: Severity::Error,
        object: machine.key(),
        cause: cause.into(),
        message: format!("its Node {name} in the cluster {cluster} has no spec.providerID"),
        evidence,
        fix,
        follows_from: vec![],
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{assert_finds, object, snapshot};
    use super::*;

    #[test]
    fn a_node_is_matched_by_name_or_uuid_and_one_sign_leaves_doubt() {
        let found =
            assert_finds(&CHECK, &["error Machine live/by-name", "error Machine live/by-uuid"]);
        assert!(found[0].fix.starts_with("make sure"));
        assert!(found[1].fix.ends_with(
            r#"patch node other -p '{"spec":{"providerID":"vsphere://42010203-0405-0607-0809-0a0b0c0d0e0f"}}'"#
        ));
    }

    #[test]
    fn another_uuid_withholds_the_patch_but_another_byte_order_does_not() {
        let found = |uuid: &str| {
            let spec = json!({"providerID": "vsphere://01020304-0506-0708-090a-0b"});
            let machine = object("cluster.x-k8s.io/v1beta1/Machine", spec, json!({}));
            let node = object("v1/Node", json!({}), json!({"nodeInfo": {"systemUUID": uuid}}));
            run(&snapshot(&[machine, node])).remove(0)
        };
        assert!(found("04030201-0605-0807-090A-0B").fix.contains("patch node"));
        let other = found("99");
        assert!(
            !other.fix.contains("patch") && other.evidence[2].ends_with("0b, but the Node has 99")
        );
    }
}
