//! What comes before a Machine's computer is deleted, in upstream's order: the pre-drain hooks, the
//! drain, the volumes, the pre-terminate hooks, and its place in a control plane or in etcd.

use jiff::{SignedDuration, Timestamp};
use kedge_api::capi::annotations::{
    EXCLUDE_DRAINING, EXCLUDE_VOLUME_DETACH, PRE_DRAIN_HOOK, PRE_TERMINATE_HOOK,
};
use kedge_api::capi::{MachineDeletionStatus, MachineSpec, labels};
use kedge_api::summary::{Actor, State};
use kedge_api::{Object, ObjectKey};
use kedge_plan::resources::etcd::{Duty, Membership};
use kedge_plan::resources::machine::{DRAIN, DRAIN_POLL, Drain, HOOKS, Host, MEMBER};
use kedge_plan::resources::workload::Nodes;
use kedge_plan::{
    Cause, Claim, ClaimKey, Code, Field, Inquiry, Pending, Recipe, ResourceId, Terms, View, Want,
};

use super::is_nodeless;
use super::node::{is_cluster_deleted, linked, no_node, timeout};
use crate::capi::{Lowering, Reporting};

/// The notes of when the removal, and each stage of it, began.
const BEGAN: &str = "began";
const HOOKED: &str = "hooked";
const EVICTING: &str = "evicting";
const DETACHING: &str = "detaching";

/// The note that it is over. What happens to the Node after that holds nothing up.
const DONE: &str = "done";

pub(super) fn claims(
    spec: &MachineSpec,
    cx: &Lowering,
    cluster: &ResourceId,
    infrastructure: &ObjectKey,
) -> Vec<Claim> {
    let (machine, limits) = (cx.object, spec.deletion.clone().unwrap_or_default());
    let stage = |exclusion, seconds| {
        (machine.annotation(exclusion).is_none() && !is_nodeless(cx))
            .then(|| Stage { timeout: timeout(seconds) })
    };
    let terminating = Want::derived(Hooks::of(machine, PRE_TERMINATE_HOOK));
    let (drain, hooks) = if cx.terms.protected == Some(true) {
        // Were the tasks done with, lifting the protection would delete the computer undrained.
        (Want::Broken(protection()), terminating)
    } else if cx.terms.retain == Some(true) {
        (Want::Nothing, Want::Nothing)
    } else if let Some(group) = cx.family.group.filter(|it| it.is_deleting() && has_cluster(cx)) {
        let cause = Code::InUse
            .because(format!("{} is being deleted, and its cluster is not", group.key()));
        (Want::Broken(cause.fix("delete the Cluster, which cannot run without it")), terminating)
    } else if is_cluster_deleted(cx) || cx.context.objects.manifest(infrastructure).is_none() {
        (Want::Nothing, terminating)
    } else {
        let emptying = Emptying {
            cluster: cluster.clone(),
            infrastructure: infrastructure.clone(),
            hooks: Hooks::of(machine, PRE_DRAIN_HOOK),
            pods: stage(EXCLUDE_DRAINING, limits.node_drain_timeout_seconds),
            volumes: stage(EXCLUDE_VOLUME_DETACH, limits.node_volume_detach_timeout_seconds),
        };
        (Want::derived(emptying), terminating)
    };
    let task = |slot, want, after| {
        Claim::nameless(slot, want).on(Terms { is_last_task: true, after, ..cx.terms.clone() })
    };
    let own = |slot: &str| ClaimKey::new(machine.key(), slot);
    let mut tasks = vec![task(DRAIN, drain, Vec::new()), task(HOOKS, hooks, vec![own(DRAIN)])];
    // The claim stays when there comes to be nothing to leave: one that is dropped is no last task.
    if is_nodeless(cx) || machine.metadata.labels.contains_key(labels::CONTROL_PLANE_NAME) {
        let group = cx.family.group.filter(|_| has_cluster(cx) && cx.terms.retain != Some(true));
        let want = Want::derived(Leaving(group.map(Object::key)));
        let id = Field::new("", Ok(Membership::id(cluster, &machine.key())));
        tasks.push(Claim { id, ..task(MEMBER, want, vec![own(DRAIN), own(HOOKS)]) });
    }
    tasks
}

/// Whether the cluster stays, and so needs its quorum.
fn has_cluster(cx: &Lowering) -> bool {
    cx.family.cluster.is_some_and(|it| !it.is_deleting()) && !cx.is_namespace_going()
}

/// Leaving a control plane or an etcd. Being a recipe, it does so whatever is wrong with the spec.
#[derive(Debug, PartialEq)]
struct Leaving(Option<ObjectKey>);

impl Recipe for Leaving {
    fn want(&self, _: &mut Inquiry) -> Pending<Want> {
        let leave = |group| Want::spec::<Membership>(Some(Duty::Leave(group)));
        Ok(self.0.clone().map_or(Want::Nothing, leave))
    }
}

fn protection() -> Cause {
    Code::DeletionProtected.because("it is protected from deletion")
}

/// `status.deletion`.
pub(super) fn status(
    cx: &Reporting,
    earlier: Option<MachineDeletionStatus>,
) -> Option<MachineDeletionStatus> {
    let noted = |slot, key| cx.report.recall(slot, key);
    let status = MachineDeletionStatus {
        wait_for_pre_drain_hook_start_time: noted(DRAIN, HOOKED),
        node_drain_start_time: noted(DRAIN, EVICTING),
        wait_for_node_volume_detach_start_time: noted(DRAIN, DETACHING),
        wait_for_pre_terminate_hook_start_time: noted(HOOKS, HOOKED),
    };
    let earlier = earlier.filter(|_| cx.is(State::Deleting));
    Some(status).filter(|it| *it != MachineDeletionStatus::default()).or(earlier)
}

/// The annotations with which other controllers hold a Machine at one point of its removal.
#[derive(Debug, PartialEq)]
struct Hooks(Vec<String>);

impl Hooks {
    fn of(machine: &Object, prefix: &str) -> Self {
        let keys = machine.metadata.annotations.keys();
        Self(keys.filter(|key| key.starts_with(prefix)).cloned().collect())
    }

    fn wait(&self, cx: &mut Inquiry) -> Pending<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        cx.since(HOOKED);
        let message = format!("held by the hook {}", self.0.join(" and "));
        unless_predicting(Code::DeletionHook.because(message), cx)
    }
}

impl Recipe for Hooks {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        if cx.claim_in(cx.object(), DRAIN).is_some_and(|it| !it.is_released()) {
            return Err(Code::DependentsFirst.because("the Node is drained first"));
        }
        self.wait(cx).map(|()| Want::Nothing)
    }
}

/// A plan shows the whole route, and warns of what may hold it up.
fn unless_predicting(cause: Cause, cx: &mut Inquiry) -> Pending<()> {
    if !cx.is_prediction() || cause.code() == Code::Observing {
        return Err(cause);
    }
    cx.warn(format!("its removal will wait: {}", cause.message()));
    Ok(())
}

/// A stage that is not excluded.
#[derive(Debug, PartialEq)]
struct Stage {
    timeout: Option<SignedDuration>,
}

impl Stage {
    /// Begins it, if it has not begun, and says whether it has time left.
    fn goes_on(&self, note: &str, what: &str, cx: &mut Inquiry) -> bool {
        let began = cx.since(note);
        let Some(timeout) = self.timeout else { return true };
        cx.wake_at(began + timeout);
        if cx.now() >= began + timeout {
            cx.warn(format!("gave up waiting for {what} after {timeout:#}"));
        }
        cx.now() < began + timeout
    }
}

/// Getting a Node ready to lose its computer.
#[derive(Debug, PartialEq)]
struct Emptying {
    cluster: ResourceId,
    infrastructure: ObjectKey,
    hooks: Hooks,
    pods: Option<Stage>,
    volumes: Option<Stage>,
}

impl Emptying {
    /// The Node with what is on it; `None` if nothing can be running there.
    fn look<'a>(&self, cx: &mut Inquiry<'a>) -> Pending<Option<&'a Drain>> {
        if Nodes::are_going(&self.cluster, cx)
            || Host::of(&self.infrastructure, cx)?.computer().is_none()
        {
            return Ok(None);
        }
        // It may have joined since the last list.
        Nodes::since(&self.cluster, cx.since(BEGAN), cx)?;
        let Some((_, node)) = linked(&self.cluster, &self.infrastructure, cx)? else {
            return Ok(None);
        };
        let drain = cx.observe::<Drain>(&self.cluster.part::<Drain>(&node.name)).known()?;
        Ok(drain.filter(|it| it.node.uid == node.uid))
    }

    /// What is to be done now; `None` once nothing is.
    fn next(&self, cx: &mut Inquiry) -> Pending<Option<Want>> {
        let Some(drain) = self.look(cx).transpose() else { return Ok(None) };
        self.hooks.wait(cx)?;
        let drain = drain.map_err(with_way_out);

        let is_drained = cx.recall::<Timestamp>(DETACHING).is_some();
        if !is_drained && self.pods.as_ref().is_some_and(|it| it.goes_on(EVICTING, "the pods", cx))
        {
            match &drain {
                Ok(drain) if drain.is_done() => {}
                Ok(_) => return Ok(Some(Want::spec::<Drain>(true))),
                Err(cause) => return unless_predicting(cause.clone(), cx).map(|()| None),
            }
        }
        // Nothing unmounts the volumes of an unreachable Node.
        if self.volumes.as_ref().is_some_and(|it| it.goes_on(DETACHING, "the volumes", cx)) {
            cx.poll(DRAIN_POLL);
            let cause = match drain {
                Ok(drain) if drain.volumes.is_empty() || drain.node.is_unreachable() => {
                    return Ok(None);
                }
                Ok(Drain { node, volumes, .. }) => Code::Draining.because(format!(
                    "waiting for volumes to detach from Node {}: {}",
                    node.name,
                    volumes.join(", ")
                )),
                Err(cause) => cause,
            };
            unless_predicting(cause, cx)?;
        }
        Ok(None)
    }
}

impl Recipe for Emptying {
    fn id(&self, view: &View) -> Option<Pending<ResourceId>> {
        let linked = linked(&self.cluster, &self.infrastructure, view).ok().flatten();
        Some(linked.map(|(_, node)| self.cluster.part::<Drain>(&node.name)).ok_or_else(no_node))
    }

    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        // The computer's record keeps the word of an owner that has gone.
        let guards = cx.claim_in(&self.infrastructure, Claim::MAIN).map(|it| it.terms());
        if guards.is_some_and(|it| it.protected == Some(true)) {
            return Err(protection());
        } else if guards.is_some_and(|it| it.retain == Some(true)) {
            return Ok(Want::Nothing);
        }
        if cx.recall(DONE) != Some(true)
            && let Some(want) = self.next(cx)?
        {
            return Ok(want);
        }
        cx.note(DONE, true);
        Ok(Want::Nothing)
    }
}

fn with_way_out(cause: Cause) -> Cause {
    if cause.actor() != Actor::User {
        return cause;
    }
    let usual = cause.code().fix();
    cause.fix(format!(
        "{usual}; or, to go on without a drain, annotate the Machine {EXCLUDE_DRAINING} and \
         {EXCLUDE_VOLUME_DETACH}"
    ))
}
