//! What a `VirtualMachineConfigSpec` does to a machine.

use super::machine::{self, Card, Disk, KIB_PER_GIB, Machine};
use super::soap::{Fault, fault};
use super::xml::Element;
use super::{key, server_of};
use crate::state::World;

/// The unit that a SCSI controller takes itself.
const CONTROLLER_UNIT: u64 = 7;

fn invalid(property: &str) -> Fault {
    fault("InvalidArgument", format!("A specified parameter was not correct: {property}"))
}

/// Changes a copy of the machine with this key.
pub fn apply(world: &mut World, key: &str, vm: &mut Machine, spec: &Element) -> Result<(), Fault> {
    if spec.find("changeVersion").is_some_and(|it| it.text != vm.changes.to_string()) {
        let words =
            "Cannot complete operation due to concurrent modification by another operation.";
        return Err(fault("ConcurrentAccess", words));
    }
    let cpus = spec.number("numCPUs").filter(|it| *it > 0).unwrap_or(vm.cpus);
    let memory = spec.number("memoryMB").filter(|it| *it > 0).unwrap_or(vm.memory_mib);
    if vm.booted.is_some() && (cpus, memory) != (vm.cpus, vm.memory_mib) {
        return Err(super::task::wrong_state(vm));
    } else if spec.number("numCoresPerSocket").is_some_and(|it| it > 0 && !cpus.is_multiple_of(it))
    {
        return Err(invalid("configSpec.numCoresPerSocket"));
    } else if !memory.is_multiple_of(4) {
        return Err(invalid("configSpec.memoryMB"));
    }
    (vm.cpus, vm.memory_mib) = (cpus, memory);
    if let Some(uuid) = spec.find("instanceUuid") {
        vm.instance_uuid.clone_from(&uuid.text);
    }
    for option in spec.all("extraConfig") {
        match option.text("value") {
            "" => vm.extra_config.remove(option.text("key")),
            value => vm.extra_config.insert(option.text("key").into(), value.into()),
        };
    }
    for change in spec.all("deviceChange") {
        change_device(world, server_of(key), vm, change)?;
    }
    vm.changes += 1;
    Ok(())
}

fn change_device(
    world: &mut World,
    server: &str,
    vm: &mut Machine,
    change: &Element,
) -> Result<(), Fault> {
    let device = change.get("device");
    let refused =
        |why: &str| fault("InvalidDeviceSpec", format!("Invalid configuration for device: {why}"));
    let bytes = device.number("capacityInBytes").map(|it| it / 1024);
    let kib = bytes.or(device.number("capacityInKB")).unwrap_or_default();
    match (change.text("operation"), device.kind.as_str()) {
        ("remove", _) => {
            let (key, before) = (device.number("key"), vm.cards.len() + vm.disks.len());
            vm.cards.retain(|it| Some(it.key) != key);
            vm.disks.retain(|it| Some(it.key) != key);
            if vm.cards.len() + vm.disks.len() == before {
                return Err(refused("there is none with that key"));
            }
        }
        ("edit", "VirtualDisk") => {
            let is_linked = vm.is_linked;
            let disk = vm.disks.iter_mut().find(|it| Some(it.key) == device.number("key"));
            let disk = disk.ok_or_else(|| refused("there is no disk with that key"))?;
            if kib < disk.kib {
                return Err(refused(&format!(
                    "a disk of {} GiB cannot shrink",
                    disk.kib / KIB_PER_GIB
                )));
            } else if kib > disk.kib && is_linked && disk.unit == 0 {
                return Err(refused("a disk with a parent cannot grow"));
            }
            disk.kib = kib;
        }
        ("add", "VirtualDisk") => {
            let is_free =
                |unit: &u64| *unit != CONTROLLER_UNIT && vm.disks.iter().all(|it| it.unit != *unit);
            let unit = device.number("unitNumber").filter(is_free);
            let unit = unit.filter(|_| change.text("fileOperation") == "create");
            let unit = unit.ok_or_else(|| refused("a new disk needs a file and a free unit"))?;
            vm.disks.push(Disk { key: 2000 + unit, unit, kib });
        }
        ("add", "VirtualVmxnet3" | "VirtualE1000" | "VirtualE1000e") => {
            let network = device.get("backing").text("deviceName");
            if !world
                .entities
                .under(&key(server, ""))
                .any(|it| it.kind == "Network" && it.name == network)
            {
                return Err(refused(&format!("there is no network {network:?}")));
            }
            let given = device.find("macAddress").map(|it| it.text.clone());
            let mac = given.unwrap_or_else(|| machine::mac(world));
            let key =
                (4000..).find(|key| vm.cards.iter().all(|it| it.key != *key)).unwrap_or_default();
            vm.cards.push(Card { key, mac, network: network.into() });
        }
        (operation, kind) => {
            return Err(refused(&format!("the sandbox cannot {operation} a {kind}")));
        }
    }
    Ok(())
}
