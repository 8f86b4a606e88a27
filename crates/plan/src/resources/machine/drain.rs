//! Emptying a Node: the cordon, the evictions, and what holds them up.
//!
//! A pod that a budget holds is asked for once, since some operators move their pods on that cue.
//! After that its budget is only read, which costs no write to the store.

use jiff::{SignedDuration, Timestamp};

use crate::record::Progress;
use crate::resources::workload::{Node, place};
use crate::{
    Cause, Code, Fault, FaultKind, Field, Observable, Pending, Planner, Resource, ResourceId, Step,
    View,
};

/// How often a Node that is being emptied is read.
pub const DRAIN_POLL: SignedDuration = SignedDuration::from_secs(20);

/// How long a replacement pod may take to become ready, before its budget is the user's matter.
const RECOVERY: SignedDuration = SignedDuration::from_mins(5);

const CORDON: &str = "unschedulable";

/// The note that an eviction has been refused.
const REFUSED: &str = "refused";

/// The note of how many pods had yet to be evicted, and since when.
const LEFT: &str = "left";

/// A Node with what runs on it. It has the Node's name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drain {
    /// The Node.
    pub node: Node,
    /// Its pods, in order.
    pub pods: Vec<Pod>,
    /// The volumes that are attached to it, and that no pod which stays may be using.
    pub volumes: Vec<String>,
}

/// A pod on a Node that is being emptied.
#[derive(Clone, Debug, PartialEq)]
pub struct Pod {
    /// Which it is.
    pub id: PodId,
    /// What a drain does about it.
    pub fate: Fate,
    /// Whether it has been told to stop.
    pub is_terminating: bool,
    /// The budget that does not allow its eviction now.
    pub held_by: Option<Budget>,
}

/// Names a pod.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PodId {
    /// Its namespace.
    pub namespace: String,
    /// Its name.
    pub name: String,
    /// Tells it from its replacement, which in a StatefulSet has the same name.
    pub uid: String,
}

/// What a drain does about a pod.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// Evicts it.
    Evicted,
    /// Waits for it to complete.
    Awaited,
    /// Leaves it.
    Stays,
}

/// A PodDisruptionBudget that allows no eviction.
#[derive(Clone, Debug, PartialEq)]
pub struct Budget {
    /// Its name, in the pod's namespace.
    pub name: String,
    /// Whether some of its pods are not healthy, so that it may come to allow one by itself.
    pub is_recovering: bool,
}

/// One step of a drain.
#[derive(Clone, Debug, PartialEq)]
pub enum DrainAction {
    /// Closes the Node with this UID to new pods, or opens it again.
    Cordon(String, bool),
    /// Asks for the eviction of each. It is [busy](FaultKind::Busy) if one is refused for now.
    Evict(Vec<PodId>),
}

impl std::fmt::Display for PodId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "pod {}/{}", self.namespace, self.name)
    }
}

impl Drain {
    /// Whether it is cordoned, and no pod is left to wait for.
    pub fn is_done(&self) -> bool {
        self.node.is_cordoned && self.leaving().next().is_none()
    }

    /// No kubelet reports that a pod on an unreachable Node has stopped, or completed.
    fn leaving(&self) -> impl Iterator<Item = &Pod> {
        let is_reachable = !self.node.is_unreachable();
        self.pods.iter().filter(move |pod| match pod.fate {
            Fate::Evicted => is_reachable || !pod.is_terminating,
            Fate::Awaited => is_reachable,
            Fate::Stays => false,
        })
    }

    /// Whether the drain has gone so long without progress that it will not end by itself.
    fn is_stalled(&self, cx: &mut Planner<Self>) -> bool {
        let (left, now) = (self.leaving().filter(|it| !it.is_terminating).count(), cx.view.now());
        let earlier = cx.recall::<(usize, Timestamp)>(LEFT).filter(|(before, _)| *before == left);
        let since = earlier.map_or(now, |(_, since)| since);
        cx.note(LEFT, (left, since));
        now >= since + RECOVERY
    }

    fn holdup(&self, id: &ResourceId, is_stalled: bool) -> Option<Cause> {
        let held = self.leaving().filter_map(|pod| Some((&pod.id, pod.held_by.as_ref()?)));
        if let Some((pod, budget)) = held.min_by_key(|(_, budget)| budget.is_recovering) {
            let message = format!(
                "cannot evict {pod} from {id}: PodDisruptionBudget {}/{} allows no disruption",
                pod.namespace, budget.name
            );
            return Some(match budget.is_recovering && !is_stalled {
                true => Code::Draining.because(format!("{message} until more pods are ready")),
                false => Code::DisruptionBudget.because(message),
            });
        }
        let pod = self.leaving().next()?;
        let end = if pod.fate == Fate::Awaited { "complete" } else { "stop" };
        let message = format!("draining {id}: waiting for {} to {end}", pod.id);
        Some(Code::Draining.because(message).fix("if it lasts, look at the pod, or delete it"))
    }
}

impl Observable for Drain {
    const KIND: &'static str = "workload-drain";
}

impl Resource for Drain {
    const NOUN: &'static str = "Node";
    const IS_CONSISTENT: bool = true;
    /// Whether it is to be emptied.
    type Wanted = bool;
    type Action = DrainAction;

    place!();

    fn vacated() -> Option<bool> {
        Some(false)
    }

    fn create(_: &bool, cx: &mut Planner<Self>) -> Pending<Step<DrainAction>> {
        Err(Code::Draining.because(format!("{} has gone", cx.id)))
    }

    fn update(&self, is_wanted: &bool, cx: &mut Planner<Self>) -> Pending<()> {
        let cordon = |to| DrainAction::Cordon(self.node.uid.clone(), to);
        let mut changes = Vec::new();
        if !is_wanted {
            let observed = self.node.is_cordoned.then_some(&true);
            if cx.changed_or_dropped(&Field::new(CORDON, None), observed, &mut changes).is_some() {
                cx.step(Step::new(format!("uncordon {}", cx.id), cordon(false), changes));
            }
            return Ok(());
        }
        if !self.node.is_cordoned {
            // A deletion can be taken back, and its cordon is then lifted. Any other drain is
            // dropped only because it is over.
            let field = Field::new(CORDON, cx.terms.is_last_task.then_some(true));
            cx.initial_droppable(&field, &mut changes);
            cx.step(Step::new(format!("cordon {}", cx.id), cordon(true), changes));
            return Ok(());
        }
        let mut tries = cx.memory.attempts.values().map(|it| &it.progress);
        if tries.any(|it| matches!(it, Progress::Failed(Fault { kind: FaultKind::Busy, .. }))) {
            cx.note(REFUSED, true);
        }
        let asks_for_all = cx.view.is_prediction() || cx.recall::<bool>(REFUSED).is_none();
        let pods = self.leaving().filter(|it| it.fate == Fate::Evicted && !it.is_terminating);
        let pods = pods.filter(|it| asks_for_all || it.held_by.is_none());
        let pods = Vec::from_iter(pods.map(|it| it.id.clone()));
        let what = match &pods[..] {
            [only] => format!("evict {only} from {}", cx.id),
            all => format!("evict {} pods from {}", all.len(), cx.id),
        };
        if !pods.is_empty() {
            cx.step(Step::new(what, DrainAction::Evict(pods), Vec::new()));
        }

        let is_stalled = self.is_stalled(cx);
        let Some(holdup) = self.holdup(cx.id, is_stalled) else { return Ok(()) };
        cx.wake_at(cx.view.now() + DRAIN_POLL);
        Err(holdup)
    }

    fn diagnose(action: &DrainAction, fault: &Fault, _: &View) -> Option<Cause> {
        let is_refusal = matches!(action, DrainAction::Evict(_)) && fault.kind == FaultKind::Busy;
        is_refusal.then(|| Code::Draining.because(&fault.message))
    }

    fn predict(_: &ResourceId, before: Option<Self>, action: &DrainAction) -> Option<Self> {
        let mut drain = before?;
        match action {
            DrainAction::Cordon(_, to) => drain.node.is_cordoned = *to,
            DrainAction::Evict(pods) => drain.pods.retain(|it| !pods.contains(&it.id)),
        }
        Some(drain)
    }

    fn at_rest(mut self) -> Option<Self> {
        self.pods.retain(|pod| !pod.is_terminating && pod.fate != Fate::Awaited);
        self.volumes.clear();
        Some(self)
    }
}
