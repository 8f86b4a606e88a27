//! What each action leaves behind.

use super::{VirtualMachine, VmAction};
use crate::ResourceId;
use crate::resources::vsphere::{Card, FITTED, PRIMED, STAGE, Settings, USER_DATA, Vm};

pub(super) fn after(id: &ResourceId, mut all: Vec<Vm>, action: &VmAction) -> Vec<Vm> {
    let mut change = |reference: &str, edit: &dyn Fn(&mut Vm)| {
        all.iter_mut().filter(|vm| vm.reference == reference).for_each(edit);
    };
    let stage = |vm: &mut Vm, stage: &str| drop(vm.marks.insert(STAGE.into(), stage.into()));
    match action {
        VmAction::Clone(new) => {
            let name = VirtualMachine::name(id);
            let unknown = format!("(new {name})");
            let (reference, bios_uuid) = (unknown.clone(), unknown);
            let mut vm = Vm { reference, bios_uuid, name: name.into(), ..Vm::default() };
            set(&mut vm, &new.settings);
            all.push(vm);
        }
        VmAction::Upgrade(it, version) => change(it, &|vm| vm.hardware_version = *version),
        VmAction::Fit(it, fitting) => change(it, &|vm| {
            vm.cards = vec![Card::default(); fitting.0.cards.len()];
            stage(vm, FITTED);
        }),
        VmAction::Prime(it, guest) => change(it, &|vm| {
            vm.user_data = Some(guest.user_data.digest());
            stage(vm, PRIMED);
        }),
        VmAction::Set(it, settings) => change(it, &|vm| set(vm, settings)),
        VmAction::Adopt(it, _, settings) => change(it, &|vm| {
            vm.is_copy = false;
            set(vm, settings);
        }),
        VmAction::PowerOn(it) => change(it, &|vm| {
            (vm.is_on, vm.is_suspended) = (true, false);
            give_address(vm);
        }),
        VmAction::ShutDown(it) | VmAction::PowerOff(it) => {
            change(it, &|vm| (vm.is_on, vm.is_suspended) = (false, false));
        }
        VmAction::Destroy(it) => all.retain(|vm| vm.reference != *it),
    }
    all
}

/// A guest that is booting will come to report one.
pub(super) fn give_address(vm: &mut Vm) {
    if vm.is_on && vm.addresses(None).next().is_none() {
        let address = format!("(address of {})", vm.name);
        vm.cards.iter_mut().take(1).for_each(|card| card.addresses.push(address.clone()));
    }
}

fn set(vm: &mut Vm, settings: &Settings) {
    vm.marks.extend(settings.clone().into_iter().filter(|(key, _)| key.starts_with("kedge.")));
    if settings.contains_key(USER_DATA) {
        vm.user_data = None;
    }
}
