//! What has become of a VM, and its end.

use jiff::Timestamp;

use super::{VirtualMachine, VmAction};
use crate::resources::machine::Host;
use crate::resources::vsphere::{PowerOff, Trace, Vm, WantedVm};
use crate::{Claim, Code, Inquiry, Pending, Planner, ResourceId, Step, Verb};

/// The note of when its guest was first to be shut down.
const STOPPING: &str = "stopping";

/// The note that stands in for its time of booting, which vCenter tells only while it is on.
const STARTED: &str = "started";

pub(super) fn lost(id: &ResourceId) -> String {
    format!("{id} no longer exists in vCenter")
}

pub(super) fn check_reach(vm: &Vm, id: &ResourceId) -> Pending<()> {
    vm.cut_off.as_ref().map_or(Ok(()), |state| {
        let cause = Code::Unhealthy.because(format!("vCenter shows {id} as {state}"));
        Err(cause.fix("restore its host or its datastore, or remove it from the inventory"))
    })
}

pub(super) fn stop_or_destroy(
    vm: &Vm,
    wanted: Option<&WantedVm>,
    cx: &mut Planner<VirtualMachine>,
) -> Pending<Step<VmAction>> {
    let (id, it) = (cx.id, vm.reference.clone());
    check_reach(vm, id)?;
    let step = |what: &str, action| Ok(Step::new(format!("{what} {id}"), action, Vec::new()));
    if !vm.is_on {
        return step("destroy", VmAction::Destroy(it));
    }
    match wanted.map_or(PowerOff::Hard, |wanted| wanted.power_off) {
        PowerOff::Hard => return step("power off", VmAction::PowerOff(it)),
        PowerOff::SoftWithin(patience) => {
            let since = cx.recall::<Timestamp>(STOPPING).unwrap_or(cx.view.now());
            cx.note(STOPPING, since);
            cx.wake_at(since + patience);
            if cx.view.now() >= since + patience {
                return step("power off", VmAction::PowerOff(it));
            }
        }
        PowerOff::Soft => {}
    }
    step("shut down", VmAction::ShutDown(it))
}

impl VirtualMachine {
    pub(super) fn remove_twins(&self, used: &Vm, cx: &mut Planner<Self>) {
        let owner = cx.owner;
        for twin in self.all().filter(|it| *it != used && it.owner() == Some(owner)) {
            let (verb, action) = match twin.is_on {
                true => ("power off", VmAction::PowerOff(twin.reference.clone())),
                false => ("destroy", VmAction::Destroy(twin.reference.clone())),
            };
            let what = format!("{verb} {}, a twin of {}", twin.reference, cx.id);
            cx.step(Step { verb: Verb::Delete, ..Step::new(what, action, Vec::new()) });
        }
    }

    /// The computer of the object that is being planned, whose main claim is on a VM. `named` is
    /// the BIOS UUID in its spec, and `endpoint` the address of its cluster.
    pub fn host(named: Option<&str>, endpoint: Option<&str>, cx: &mut Inquiry) -> Pending<Host> {
        let unread = || Code::Observing.because(format!("reading {}", cx.object()));
        let claim = cx.claim_in(cx.object(), Claim::MAIN).ok_or_else(unread)?;
        let Some(id) = &claim.entry.id else {
            return if named.is_some() { Err(cx.waiting_for(claim)) } else { Ok(Host::Unborn) };
        };
        let recorded = claim.entry.memory.incarnation.as_deref();
        let found = cx.observe::<Self>(id).known()?.and_then(|it| it.in_use(named));
        let Some(vm) = found.filter(|vm| !vm.is_copy) else {
            Trace::none_of(id, claim.recall(Trace::NOTE), cx)?;
            let was_made = named.or(recorded).is_some();
            return Ok(if was_made { Host::Gone(lost(id)) } else { Host::Unborn });
        };
        let is_ours = vm.owner().map_or(recorded == Some(&vm.bios_uuid), |it| it == cx.owner());
        let has_run = vm.is_on || named.is_some();
        if !(is_ours && vm.is_built() && has_run) {
            return Ok(Host::Unborn);
        }
        let started_at = vm.booted_at.unwrap_or_else(|| cx.since(STARTED));
        Ok(Host::Live(vm.computer(Self::name(id), endpoint, started_at)))
    }
}
