//! Building a VM step by step, and keeping it running.

use std::collections::{BTreeMap, BTreeSet};

use super::{VirtualMachine, VmAction, proof};
use crate::resources::vsphere::{
    BORN, CLONE, CLONED, Cloning, FITTED, Guest, LINKED, NewVm, STAGE, Settings, USER_DATA,
    UserData, Vm, WantedVm,
};
use crate::{Code, Pending, Planner, Step, digest};

type Cx<'a, 'b> = &'a mut Planner<'b, VirtualMachine>;

/// The note of the fields that it was made with. vCenter does not report all of them.
const FIXED: &str = "fixed";

const REPLACE: &str = "put the old value back, or replace the Machine: a group does so when its \
                       template changes";

/// No VM is made before its user data is there, so one that exists shows that its keys once did.
pub(super) fn clone(wanted: &WantedVm, cx: Cx) -> Pending<Step<VmAction>> {
    user_data(wanted, cx)?;
    cx.note(FIXED, digests(wanted));
    let mut settings = wanted.settings.clone();
    settings.extend(wanted.marks.clone().into_iter().chain(proof(cx.id, cx.owner)));
    settings.insert(STAGE.into(), CLONED.into());
    let new = NewVm {
        instance_uuid: VirtualMachine::instance_uuid(cx.id, cx.owner),
        placement: wanted.placement.clone(),
        cloning: wanted.cloning.clone(),
        disks_gib: wanted.hardware.disks_gib.clone(),
        settings,
    };
    let what = format!("clone {} as {}", wanted.placement.template, cx.id);
    Ok(Step::new(what, VmAction::Clone(Box::new(new)), Vec::new()))
}

/// Proposes one step at a time, since vCenter runs one task at a time on a VM.
pub(super) fn go_on(vm: &Vm, wanted: &WantedVm, cx: Cx) -> Pending<()> {
    check_fixed(vm, wanted, cx);
    warn_of_cloning(vm, wanted, cx);
    if let Some((what, action)) = next(vm, wanted, cx)? {
        cx.step(Step::new(format!("{what} {}", cx.id), action, Vec::new()));
    } else if vm.addresses(wanted.endpoint.as_deref()).next().is_none() {
        return Err(Code::Joining.because(format!("{} has yet to report an address", cx.id)));
    }
    Ok(())
}

fn next(vm: &Vm, wanted: &WantedVm, cx: Cx) -> Pending<Option<(&'static str, VmAction)>> {
    let it = vm.reference.clone();
    // Somebody has started it early, and its guest has found nothing to do.
    if !vm.is_built() && (vm.is_on || vm.is_suspended) {
        return Ok(Some(("power off the unfinished", VmAction::PowerOff(it))));
    }
    if vm.mark(STAGE) == Some(CLONED) {
        let fitting = || Box::new((wanted.hardware.clone(), wanted.placement.clone()));
        return Ok(Some(match wanted.hardware.version.filter(|it| *it > vm.hardware_version) {
            Some(version) => ("upgrade the hardware of", VmAction::Upgrade(it, version)),
            None => ("set the hardware of", VmAction::Fit(it, fitting())),
        }));
    }
    let fresh = match &wanted.user_data {
        _ if vm.mark(STAGE) == Some(FITTED) => Some(user_data(wanted, cx)?),
        // Its join token may have been replaced while it could not be started.
        Some(Ok(data)) if !vm.is_on && vm.user_data.as_ref() != Some(&data.digest()) => {
            Some(data.clone())
        }
        _ => None,
    };
    if let Some(data) = fresh {
        let guest = Guest::of(vm, VirtualMachine::name(cx.id), wanted, data);
        return Ok(Some(("give user data to", VmAction::Prime(it, Box::new(guest)))));
    }
    if !vm.is_on {
        return Ok(Some(("power on", VmAction::PowerOn(it))));
    }
    if wanted.has_joined && vm.user_data.is_some() {
        let mut spent = Settings::from([(USER_DATA.into(), String::new())]);
        spent.extend(vm.booted_at.map(|time| (BORN.into(), time.to_string())));
        return Ok(Some(("take the user data out of", VmAction::Set(it, spent))));
    }
    let mut missing = wanted.marks.clone();
    missing.retain(|key, _| vm.mark(key).is_none());
    Ok((!missing.is_empty()).then_some(("note the group of", VmAction::Set(it, missing))))
}

fn user_data(wanted: &WantedVm, cx: Cx) -> Pending<UserData> {
    let unread = || Err(Code::Observing.because(format!("reading {}", cx.id)));
    wanted.user_data.clone().unwrap_or_else(unread)
}

fn digests(wanted: &WantedVm) -> BTreeMap<String, String> {
    wanted.fixed.iter().map(|(path, text)| (path.clone(), digest(text)[..8].into())).collect()
}

fn check_fixed(vm: &Vm, wanted: &WantedVm, cx: Cx) {
    let now = digests(wanted);
    let Some(mut then) = cx.recall::<BTreeMap<String, String>>(FIXED) else {
        return cx.note(FIXED, now);
    };
    // The hardware that it could not be given can still be corrected.
    if vm.mark(STAGE) == Some(CLONED) {
        then.retain(|path, _| is_of_clone(path));
        then.extend(now.clone().into_iter().filter(|(path, _)| !is_of_clone(path)));
        cx.note(FIXED, &then);
    }
    for path in BTreeSet::from_iter(then.keys().chain(now.keys())) {
        if then.get(path) != now.get(path) {
            let message = format!("{path} cannot be changed once {} is made", cx.id);
            cx.wait(Code::ImmutableField.because(message).fix(REPLACE).at(path));
        }
    }
}

fn is_of_clone(path: &str) -> bool {
    let fields = "cloneMode customVMXKeys datacenter datastore folder resourcePool snapshot \
                  storagePolicyName template";
    fields.split(' ').any(|field| path.strip_prefix("spec.") == Some(field))
}

fn warn_of_cloning(vm: &Vm, wanted: &WantedVm, cx: Cx) {
    let mut sizes = wanted.hardware.disks_gib.iter().zip(&vm.disks_gib);
    match vm.mark(CLONE) {
        Some(LINKED) if sizes.any(|(wanted, has)| *wanted != 0 && wanted != has) => {
            cx.warn("a linked clone keeps its template's disk sizes; set cloneMode: fullClone");
        }
        Some(mode) if mode != LINKED && wanted.cloning == Cloning::Linked => {
            cx.warn("it is a full clone, since its template had no snapshot to link to");
        }
        _ => {}
    }
}
