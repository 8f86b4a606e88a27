//! A Machine's Node: it has the Machine's labels and taints, and goes after the computer has.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use kedge_api::annotations::NODE_LABELS;
use kedge_api::anywhere::CLOUD_CONTROLLER;
use kedge_api::capi::{MachineSpec, MachineTaint, labels};
use kedge_api::{Object, ObjectKey};
use kedge_plan::resources::machine::{
    Computer, DRAIN, DRAIN_POLL, Examination, HOOKS, Host, Marks, NODE, WantedNode, link,
};
use kedge_plan::resources::workload::{Node, Nodes, Taint};
use kedge_plan::{
    Cause, Claim, ClaimKey, Code, Inquiry, Pending, Recipe, ResourceId, Tags, Terms, View, Want,
};

use crate::capi::Lowering;
use crate::spec::text;

/// The domain of the labels and annotations that pass from a Machine to its Node.
const DOMAIN: &str = "node.cluster.x-k8s.io";

/// Upstream's default for `nodeDeletionTimeoutSeconds`.
const DELETION_TIMEOUT: i32 = 10;

/// The default in a kubeadm cluster. Its endpoint may move with the very machine that goes, and it
/// may have no cloud controller to remove a Node that is left.
const KUBEADM_DELETION_TIMEOUT: i32 = 600;

/// How long a deletion that has met no trouble may take to get its turn, whatever the timeout.
const FIRST_TRY: SignedDuration = SignedDuration::from_mins(1);

/// The note of the computer's provider ID, which outlasts the infrastructure object.
const PROVIDER_ID: &str = "providerID";

pub(super) fn claim(
    spec: &MachineSpec,
    cx: &Lowering,
    cluster: &ResourceId,
    infrastructure: &ObjectKey,
) -> Claim {
    let (cluster, infrastructure) = (cluster.clone(), infrastructure.clone());
    if !cx.is_deleting {
        let controller = cx.family.cluster.and_then(|it| it.annotation(CLOUD_CONTROLLER));
        let lacks_cloud_controller = controller == Some("none");
        let marks = Marks { lacks_cloud_controller, ..marks(spec, cx) };
        let recipe = Upkeep { cluster, infrastructure, marks };
        return Claim::nameless(NODE, Want::derived(recipe));
    }
    // Behind the Machine's own tasks, its wait is no echo of theirs by way of another object.
    let machine = cx.object.key();
    let after = [(&machine, DRAIN), (&machine, HOOKS), (&infrastructure, Claim::MAIN)];
    let after = after.map(|(it, slot)| ClaimKey::new(it.clone(), slot)).into();
    let seconds = spec.deletion.as_ref().and_then(|it| it.node_deletion_timeout_seconds);
    let usual = if cx.family.is_kubeadm() { KUBEADM_DELETION_TIMEOUT } else { DELETION_TIMEOUT };
    let want = match cx.terms.retain == Some(true) || is_cluster_deleted(cx) {
        true => Want::Nothing,
        false => Want::derived(Deletion {
            cluster,
            infrastructure,
            provider_id: text(&spec.provider_id),
            timeout: timeout(seconds.or(Some(usual))),
        }),
    };
    Claim::nameless(NODE, want).on(Terms { is_last_task: true, after, ..cx.terms.clone() })
}

pub(super) fn is_cluster_deleted(cx: &Lowering) -> bool {
    cx.family.cluster.is_some_and(Object::is_deleting)
}

/// A timeout of 0 is none.
pub(in crate::capi) fn timeout(seconds: Option<i32>) -> Option<SignedDuration> {
    seconds.filter(|it| *it > 0).map(|it| SignedDuration::from_secs(it.into()))
}

/// The computer with its Node, while there are both.
pub(super) fn linked<'a>(
    cluster: &ResourceId,
    infrastructure: &ObjectKey,
    view: &View<'a>,
) -> Pending<Option<(&'a Computer, &'a Node)>> {
    let Some(computer) = Host::of(infrastructure, view)?.computer() else { return Ok(None) };
    let node = link::find(computer, &cluster.name, Nodes::of(cluster, view)?)?;
    Ok(node.map(|node| (computer, node)))
}

/// Why a claim names nothing. It is no wait: the want says whether there is one.
pub(super) fn no_node() -> Cause {
    Code::ResourceMissing.because("the machine has no Node")
}

fn marks(spec: &MachineSpec, cx: &Lowering) -> Marks {
    let metadata = &cx.object.metadata;
    let owner = metadata.owner_references.iter().find(|it| it.controller == Some(true));
    // An export comes without its owner references.
    let set = cx.family.set.map(|it| (&it.kind, &it.metadata.name));
    let (kind, name) = owner.map(|it| (&it.kind, &it.name)).or(set).unzip();
    let pointers = [
        ("cluster-name", Some(&spec.cluster_name)),
        ("cluster-namespace", Some(&metadata.namespace)),
        ("machine", Some(&metadata.name)),
        ("owner-kind", kind),
        ("owner-name", name),
    ];
    Marks {
        pointers: pointers.map(|(key, to)| (format!("cluster.x-k8s.io/{key}"), to.cloned())).into(),
        ..passed_on(spec, &metadata.labels, &metadata.annotations)
    }
}

/// What a Node gets of a machine's taints, labels and annotations.
pub(in crate::capi) fn passed_on(
    spec: &MachineSpec,
    labels: &BTreeMap<String, String>,
    annotations: &BTreeMap<String, String>,
) -> Marks {
    let is_for_node = |prefix: &str| {
        prefix == "node-role.kubernetes.io"
            || is_within(prefix, "node-restriction.kubernetes.io")
            || is_within(prefix, DOMAIN)
    };
    let listed = annotations.get(NODE_LABELS).into_iter().flat_map(|keys| keys.split(','));
    let listed = listed.filter_map(|key| Some((key.to_owned(), labels.get(key)?.clone())));
    Marks {
        labels: with_prefix(labels, is_for_node).into_iter().chain(listed).collect(),
        annotations: with_prefix(annotations, |prefix| is_within(prefix, DOMAIN)),
        taints: taints(spec, true),
        first_taints: taints(spec, false),
        ..Marks::default()
    }
}

/// A machine's taints that are kept on its Node, or else those that are set once.
pub(super) fn taints(spec: &MachineSpec, are_lasting: bool) -> Vec<Taint> {
    let all = spec.taints.iter().flatten();
    all.filter(|it| (it.propagation == "Always") == are_lasting).map(taint).collect()
}

fn taint(MachineTaint { key, value, effect, .. }: &MachineTaint) -> Taint {
    Taint { key: key.clone(), value: value.clone().unwrap_or_default(), effect: effect.clone() }
}

fn is_within(name: &str, domain: &str) -> bool {
    name.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

fn with_prefix(all: &BTreeMap<String, String>, is_wanted: impl Fn(&str) -> bool) -> Tags {
    let mut wanted = all.clone();
    wanted.retain(|key, _| key.split('/').next().is_some_and(&is_wanted));
    wanted.into()
}

/// The Node of a Machine that stays.
#[derive(Debug, PartialEq)]
struct Upkeep {
    cluster: ResourceId,
    infrastructure: ObjectKey,
    marks: Marks,
}

impl Recipe for Upkeep {
    fn id(&self, view: &View) -> Option<Pending<ResourceId>> {
        let linked = linked(&self.cluster, &self.infrastructure, view).ok().flatten();
        Some(linked.map(|(_, node)| self.cluster.part::<Node>(&node.name)).ok_or_else(no_node))
    }

    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let was_linked = cx.claim_in(cx.object(), NODE).is_some_and(|it| it.is_on_record());
        let (computer, node) = match linked(&self.cluster, &self.infrastructure, cx) {
            Ok(Some(both)) => both,
            Err(cause) if was_linked || cause.code() == Code::Observing => return Err(cause),
            // The Machine's own slot says why there is none.
            _ => return Ok(Want::Nothing),
        };
        let id = self.cluster.part::<Node>(&node.name);
        if cx.observe::<Node>(&id).known()?.is_none() {
            return Ok(Want::Nothing);
        }
        let mut marks = Marks {
            provider_id: computer.provider_id.clone(),
            launch_taints: Examination::launch_taints(cx.object(), cx),
            ..self.marks.clone()
        };
        if computer.is_interruptible {
            marks.labels.insert(labels::INTERRUPTIBLE.into(), String::new());
        }
        Ok(Want::spec::<Node>(Some(WantedNode { uid: node.uid.clone(), marks: Some(marks) })))
    }
}

/// The Node of a Machine that goes. While the computer runs, its kubelet could register again.
#[derive(Debug, PartialEq)]
struct Deletion {
    cluster: ResourceId,
    infrastructure: ObjectKey,
    provider_id: Option<String>,
    timeout: Option<SignedDuration>,
}

impl Deletion {
    fn node<'a>(&self, view: &View<'a>) -> Pending<Option<&'a Node>> {
        let noted = view.claim_in(view.object(), NODE).and_then(|it| it.recall(PROVIDER_ID));
        let id = noted.or(self.provider_id.clone());
        let Some(id) = id.filter(|_| !Nodes::are_going(&self.cluster, view)) else {
            return Ok(None);
        };
        let listed = Nodes::of(&self.cluster, view)?.iter().find(|it| link::bears(it, &id));
        let Some(listed) = listed else { return Ok(None) };
        let node = view.observe::<Node>(&self.cluster.part::<Node>(&listed.name)).known()?;
        Ok(node.filter(|it| it.uid == listed.uid))
    }
}

impl Recipe for Deletion {
    fn id(&self, view: &View) -> Option<Pending<ResourceId>> {
        let node = self.node(view).ok().flatten();
        Some(node.map(|it| self.cluster.part::<Node>(&it.name)).ok_or_else(no_node))
    }

    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        if let Ok(Host::Live(computer)) = Host::of(&self.infrastructure, cx) {
            cx.note(PROVIDER_ID, &computer.provider_id);
        }
        if cx.claim_in(&self.infrastructure, Claim::MAIN).is_some_and(|it| !it.is_released()) {
            return Err(Code::DependentsFirst.because("the computer must go before its Node"));
        }
        let Some(node) = self.node(cx).transpose() else { return Ok(Want::Nothing) };
        if let Some(timeout) = self.timeout {
            let is_troubled = node.as_ref().is_err_and(|cause| cause.code() != Code::Observing)
                || cx.claim_in(cx.object(), NODE).is_some_and(|it| it.is_blocked());
            let patience = if is_troubled { timeout } else { timeout.max(FIRST_TRY) };
            let deadline = cx.since("began") + patience;
            if cx.now() >= deadline
                || (is_troubled && cx.is_prediction())
                || cx.recall("left") == Some(true)
            {
                cx.note("left", true);
                cx.warn("the Node could not be deleted in time, and is left to its cluster");
                return Ok(Want::Nothing);
            }
            cx.wake_at(deadline);
            cx.poll(DRAIN_POLL);
        }
        Ok(Want::spec::<Node>(Some(WantedNode { uid: node?.uid.clone(), marks: None })))
    }
}
