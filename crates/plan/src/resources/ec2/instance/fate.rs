//! What has become of an instance that was launched.

use jiff::SignedDuration;

use super::{Instance, TAG, marking};
use crate::record::Memory;
use crate::resources::ec2::Vm;
use crate::resources::machine::Host;
use crate::{Cause, Change, Claim, Code, Pending, Planner, ResourceId, Step, Verb, View, owner};

/// EC2 shows even a terminated instance for an hour. So one that it does not show this soon after
/// its launch is yet to appear, which by EC2's own account can take a few minutes.
const APPEARS_WITHIN: SignedDuration = SignedDuration::from_mins(5);

enum Fate<'a> {
    Live(&'a Vm),
    Gone(String),
}

/// Looks up by its ID an instance that its tags do not lead to.
fn trace<'a>(
    instance_id: &str,
    id: &ResourceId,
    memory: &Memory,
    view: &View<'a>,
) -> Pending<Fate<'a>> {
    let lookup = Vm::id(&id.scope, instance_id);
    match view.observe::<Vm>(&lookup).known()? {
        Some(vm) if vm.is_ending() => Ok(Fate::Gone(vm.end())),
        Some(vm) => Ok(Fate::Live(vm)),
        None => {
            if let Some(due) = memory.claimed_at.map(|at| at + APPEARS_WITHIN) {
                if view.now() < due {
                    return Err(showing(id));
                }
                view.refresh([&lookup], due)?;
            }
            Ok(Fate::Gone(format!("instance {instance_id} no longer exists")))
        }
    }
}

fn showing(id: &ResourceId) -> Cause {
    Code::Settling.because(format!("waiting for {id} to show"))
}

pub(super) fn lost(reason: String) -> Cause {
    Code::MachineLost.because(reason)
}

/// The wait for an instance that is not found by its tags. If it lives, and is ours or may be
/// adopted, it gets them.
pub(super) fn seek(instance_id: &str, cx: &mut Planner<Instance>) -> Cause {
    let vm = match trace(instance_id, cx.id, &cx.memory, cx.view) {
        Ok(Fate::Live(vm)) => vm,
        Ok(Fate::Gone(reason)) => return lost(reason),
        Err(cause) => return cause,
    };
    let is_on_record = cx.memory.incarnation.as_ref() == Some(&vm.id);
    let what = match vm.owner() {
        Some(owner) if owner != cx.owner => {
            let is_ours = owner::instance(owner) == owner::instance(cx.owner);
            let code = if is_ours { Code::ClaimedTwice } else { Code::OtherInstance };
            return code.because(format!("instance {instance_id} belongs to {owner}"));
        }
        Some(_) if vm.tags.get(TAG) == Some(&cx.id.name) => return showing(cx.id),
        Some(_) => format!("restore the tags of {}", cx.id),
        None if is_on_record => format!("restore the tags of {}", cx.id),
        None if cx.terms.adopt => format!("adopt {instance_id} as {}", cx.id),
        None => {
            let message =
                format!("instance {instance_id} exists, and was not made for this object");
            return Code::NotOurs.because(message);
        }
    };
    let changes = vec![Change::new(owner::TAG, vm.owner(), cx.owner)];
    cx.step(Step { verb: Verb::Adopt, ..Step::new(what, marking(vm, cx.id, cx.owner), changes) });
    showing(cx.id)
}

impl Instance {
    /// The computer of the object that is being planned, whose main claim is on an instance.
    /// `named` is the instance's ID in its spec.
    pub fn host(named: Option<&str>, view: &View) -> Pending<Host> {
        let unread = || Code::Observing.because(format!("reading {}", view.object()));
        let claim = view.claim_in(view.object(), Claim::MAIN).ok_or_else(unread)?;
        let Some(id) = &claim.entry.id else {
            return if named.is_some() { Err(view.waiting_for(claim)) } else { Ok(Host::Unborn) };
        };
        let memory = &claim.entry.memory;
        let host = |vm: &Vm| {
            let is_on_record = || memory.incarnation.as_ref() == Some(&vm.id);
            match vm.owner().map_or_else(is_on_record, |owner| owner == view.owner()) {
                false => Host::Unborn,
                true if vm.is_ending() => Host::Gone(vm.end()),
                true => Host::Live(vm.computer()),
            }
        };
        let found = view.observe::<Self>(id).known()?;
        if let Some(vm) = found.and_then(|it| it.in_use(named)) {
            return Ok(host(vm));
        }
        let Some(instance_id) = named.or(memory.incarnation.as_deref()) else {
            return Ok(Host::Unborn);
        };
        if view.is_prediction() && claim.is_deleting() {
            return Ok(Host::Gone(format!("instance {instance_id} was terminated")));
        }
        let is_new = named.is_none() && memory.birth.is_some();
        if is_new && memory.claimed_at.is_some_and(|at| !view.seen_since(id, at)) {
            return Ok(Host::Unborn);
        }
        match trace(instance_id, id, memory, view) {
            Ok(Fate::Live(vm)) => Ok(host(vm)),
            Ok(Fate::Gone(reason)) => Ok(Host::Gone(reason)),
            Err(cause) if is_new && cause.code() == Code::Settling => Ok(Host::Unborn),
            Err(cause) => Err(cause),
        }
    }
}
