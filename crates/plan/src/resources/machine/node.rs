//! A Machine's Node: what is kept in place on it, and its deletion.
//!
//! What was set is listed in annotations on the Node, as upstream lists it. So it is still known
//! after a handover, or when the store was lost.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};

use crate::resources::workload::{Node, Taint, overlay, place};
use crate::{Change, Code, Pending, Planner, Resource, ResourceId, Step, Tags, Verb};

const OUR_LABELS: &str = "cluster.x-k8s.io/labels-from-machine";
const OUR_ANNOTATIONS: &str = "cluster.x-k8s.io/annotations-from-machine";
const OUR_TAINTS: &str = "cluster.x-k8s.io/taints-from-machine";

/// Keeps pods away until the Machine's labels are there.
const UNLABELLED: &str = "node.cluster.x-k8s.io/uninitialized";

/// A kubelet that expects a cloud controller registers with this taint.
const UNINITIALISED: &str = "node.cloudprovider.kubernetes.io/uninitialized";

/// A cloud controller that works needs seconds, and skips a Node whose taint has gone. On a
/// cluster's first Node its image has to be pulled first.
const CLOUD_CONTROLLER_GRACE: SignedDuration = SignedDuration::from_mins(3);

/// What is wanted of a Node.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedNode {
    /// The Node that is meant. A later one of the same name is left alone.
    pub uid: String,
    /// What it is to have; `None` to delete it.
    pub marks: Option<Marks>,
}

/// What a Machine puts on its Node.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    /// The provider ID, should it lack one.
    pub provider_id: String,
    /// Labels.
    pub labels: Tags,
    /// The user's annotations.
    pub annotations: Tags,
    /// The annotations that lead to the Machine; `None` for one that does not apply.
    pub pointers: BTreeMap<String, Option<String>>,
    /// Taints that are kept there.
    pub taints: Vec<Taint>,
    /// Taints that are set once, for someone else to remove.
    pub first_taints: Vec<Taint>,
    /// The [names](Taint::name) of the lasting taints that its kubelet may have registered with.
    pub launch_taints: BTreeSet<String>,
    /// The user has said that no cloud controller will initialise it.
    pub lacks_cloud_controller: bool,
}

/// A change to the Node with this UID.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeAction {
    /// The Node's UID.
    pub uid: String,
    /// The change; `None` to delete it.
    pub edit: Option<NodeEdit>,
}

/// Keys to set or remove, in one write.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeEdit {
    /// The provider ID that it lacks.
    pub provider_id: Option<String>,
    /// Labels.
    pub labels: BTreeMap<String, Option<String>>,
    /// Annotations.
    pub annotations: BTreeMap<String, Option<String>>,
    /// Taints, by [name](Taint::name).
    pub taints: BTreeMap<String, Option<Taint>>,
}

impl Resource for Node {
    const NOUN: &'static str = "Node";
    const READ_TOGETHER: bool = true;
    const IS_CONSISTENT: bool = true;
    /// `None` leaves it as it is.
    type Wanted = Option<WantedNode>;
    type Action = NodeAction;

    place!();

    fn vacated() -> Option<Self::Wanted> {
        Some(None)
    }

    fn create(_: &Self::Wanted, cx: &mut Planner<Self>) -> Pending<Step<NodeAction>> {
        Err(Code::Joining.because(format!("waiting for {} to register", cx.id)))
    }

    fn update(&self, wanted: &Self::Wanted, cx: &mut Planner<Self>) -> Pending<()> {
        let Some(wanted) = wanted.as_ref().filter(|it| it.uid == self.uid) else { return Ok(()) };
        let action = |edit| NodeAction { uid: self.uid.clone(), edit };
        let Some(marks) = &wanted.marks else {
            let step = Step::new(format!("delete {}", cx.id), action(None), Vec::new());
            cx.step(Step { verb: Verb::Delete, ..step });
            return Ok(());
        };
        let is_uninitialised = self.taints.iter().any(|it| it.key == UNINITIALISED);
        if is_uninitialised && !marks.is_stranded(self, cx.view.now()) {
            cx.wake_at(self.created_at + CLOUD_CONTROLLER_GRACE);
            let message = format!("waiting for a cloud controller to initialise {}", cx.id);
            cx.wait(Code::Joining.because(message));
        }
        let edit = marks.edit(self, cx.view.now());
        if edit != NodeEdit::default() {
            let what = match &edit.provider_id {
                Some(id) => format!("give {} the provider ID {id}", cx.id),
                None => format!("set the labels, annotations and taints of {}", cx.id),
            };
            let changes = edit.changes(self);
            // Releases of upstream's that know no taints keep the other lists alone.
            let has = |list| self.annotations.contains_key(list);
            let is_handed_over = changes.is_empty() && has(OUR_LABELS) && !has(OUR_TAINTS);
            let verb = if is_handed_over { Verb::Adopt } else { Verb::Update };
            cx.step(Step { verb, ..Step::new(what, action(Some(edit)), changes) });
        }
        Ok(())
    }

    fn predict(_: &ResourceId, before: Option<Self>, action: &NodeAction) -> Option<Self> {
        let (mut node, edit) = before.zip(action.edit.as_ref())?;
        node.provider_id = node.provider_id.or(edit.provider_id.clone());
        overlay(&mut node.labels, &edit.labels);
        overlay(&mut node.annotations, &edit.annotations);
        node.taints.retain(|it| !edit.taints.contains_key(&it.name()));
        node.taints.extend(edit.taints.values().flatten().cloned());
        Some(node)
    }
}

impl Marks {
    /// Whether a Node needs an edit. Where nothing is to be set, the lists alone are not worth one.
    pub fn are_due(&self, node: &Node, now: Timestamp) -> bool {
        match self.edit(node, now) {
            edit if *self == Self::default() => !edit.changes(node).is_empty(),
            edit => edit != NodeEdit::default(),
        }
    }

    /// Whether a cloud controller is no longer to be waited for.
    fn is_stranded(&self, node: &Node, now: Timestamp) -> bool {
        self.lacks_cloud_controller || now >= node.created_at + CLOUD_CONTROLLER_GRACE
    }

    /// What a Node lacks of these, and has left of earlier ones.
    fn edit(&self, node: &Node, now: Timestamp) -> NodeEdit {
        let listed = |list: &str| {
            let keys = node.annotations.get(list).into_iter().flat_map(|it| it.split(','));
            BTreeSet::from_iter(keys.map(str::to_owned))
        };
        let by_name =
            |taints: &[Taint]| BTreeMap::from_iter(taints.iter().map(|it| (it.name(), it.clone())));
        let (lasting, first) = (by_name(&self.taints), by_name(&self.first_taints));

        let mut annotations = replacing(listed(OUR_ANNOTATIONS), &self.annotations);
        annotations.extend(self.pointers.clone());
        annotations.extend([
            (OUR_LABELS.into(), Some(list(&self.labels))),
            (OUR_ANNOTATIONS.into(), Some(list(&self.annotations))),
            (OUR_TAINTS.into(), Some(list(&lasting))),
        ]);

        let is_stranded = self.is_stranded(node, now);
        let is_spent =
            |it: &&Taint| it.key == UNLABELLED || (it.key == UNINITIALISED && is_stranded);
        let is_new = !node.annotations.contains_key(OUR_TAINTS);
        let ours = if is_new { self.launch_taints.clone() } else { listed(OUR_TAINTS) };
        let mut dropped = &ours - &first.keys().cloned().collect();
        dropped.extend(node.taints.iter().filter(is_spent).map(Taint::name));
        let mut taints = replacing(dropped, &lasting);
        if is_new {
            taints.extend(replacing([].into(), &first));
        }

        NodeEdit {
            provider_id: node.provider_id.is_none().then(|| self.provider_id.clone()),
            labels: differing(replacing(listed(OUR_LABELS), &self.labels), &node.labels),
            annotations: differing(annotations, &node.annotations),
            taints: differing(taints, &by_name(&node.taints)),
        }
    }
}

impl NodeEdit {
    fn changes(&self, node: &Node) -> Vec<Change> {
        let mut changes = Vec::new();
        changes.extend(self.provider_id.iter().map(|id| Change::new("spec.providerID", (), id)));
        for (path, edit, before) in [
            ("metadata.labels", &self.labels, &node.labels),
            ("metadata.annotations", &self.annotations, &node.annotations),
        ] {
            let lists = [OUR_LABELS, OUR_ANNOTATIONS, OUR_TAINTS];
            let edit = edit.iter().filter(|(key, _)| !lists.contains(&key.as_str()));
            changes.extend(
                edit.map(|(key, to)| Change::new(format!("{path}.{key}"), before.get(key), to)),
            );
        }
        for (name, to) in &self.taints {
            let from = node.taints.iter().find(|it| it.name() == *name);
            changes.push(Change::new(format!("spec.taints.{name}"), from, to));
        }
        changes
    }
}

fn list<V>(map: &BTreeMap<String, V>) -> String {
    Vec::from_iter(map.keys().map(String::as_str)).join(",")
}

/// Sets these keys, and removes the rest of the earlier ones.
fn replacing<V: Clone>(
    earlier: BTreeSet<String>,
    wanted: &BTreeMap<String, V>,
) -> BTreeMap<String, Option<V>> {
    let mut edit = BTreeMap::from_iter(earlier.into_iter().map(|key| (key, None)));
    edit.extend(wanted.iter().map(|(key, value)| (key.clone(), Some(value.clone()))));
    edit
}

fn differing<V: PartialEq>(
    mut edit: BTreeMap<String, Option<V>>,
    observed: &BTreeMap<String, V>,
) -> BTreeMap<String, Option<V>> {
    edit.retain(|key, value| value.as_ref() != observed.get(key));
    edit
}
