//! Tasks. A call only starts one; its work is done, or refused, when its time has passed.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::machine::{self, Machine};
use super::soap::{Fault, fault, not_found};
use super::xml::{Element, leaf, reference, wrap};
use super::{id_of, inventory, key, reconfigure, server_of};
use crate::context::Context;
use crate::kubeadm::{self, Guest, Image, hazard};
use crate::state::{Event, Row, World};
use crate::{Effect, entropy};

/// How long a task can be read after it has ended.
const REMEMBERED: SignedDuration = SignedDuration::from_mins(10);

const SHUTDOWN: SignedDuration = SignedDuration::from_secs(10);

#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    /// The key of the machine that it works on, or makes.
    machine: String,
    is_clone: bool,
    outcome: Option<Result<(), Fault>>,
}

impl Row for Task {}

#[derive(Clone, Serialize, Deserialize)]
pub enum Step {
    /// The task with this key does what its call asked for, or fails as a fault has decided.
    Work(String, Element, Option<Fault>),
    Forget(String),
    /// The guest of the machine with this key has shut down.
    Off(String),
}

impl From<Step> for Event {
    fn from(step: Step) -> Self {
        Self::Vsphere(step)
    }
}

impl Task {
    /// The content of its `TaskInfo`.
    pub fn info(&self, id: &str) -> String {
        let state = match &self.outcome {
            None => leaf("state", "running"),
            Some(Ok(())) if self.is_clone => {
                leaf("state", "success")
                    + &reference("result", "VirtualMachine", id_of(&self.machine))
            }
            Some(Ok(())) => leaf("state", "success"),
            Some(Err(fault)) => {
                let error = fault.element("fault") + &leaf("localizedMessage", &fault.words);
                leaf("state", "error") + &wrap("error", &error)
            }
        };
        leaf("key", id) + &reference("task", "Task", id) + &state
    }
}

pub fn wrong_state(vm: &Machine) -> Fault {
    let state = if vm.booted.is_some() { "Powered on" } else { "Powered off" };
    fault(
        "InvalidPowerState",
        format!("The attempted operation cannot be performed in the current state ({state})."),
    )
}

/// Starts the task that a call asks for, and gives a reference to it.
pub fn start(cx: &mut Context, call: &Element) -> Result<String, Fault> {
    let server = &cx.call.account;
    let mut machine = key(server, call.text("_this"));
    let vm = cx.world.machines.get(&machine).ok_or_else(|| not_found(call.get("_this")))?.clone();
    let is_clone = call.name == "CloneVM_Task";
    let seconds = match call.name.as_str() {
        _ if is_clone && is_linked(call) => 5,
        _ if is_clone => 40,
        "ReconfigVM_Task" => 1,
        _ => 3,
    };
    let begun = if is_clone {
        reserve(cx, &vm, call)?.map(|new| machine = new)
    } else if vm.is_template {
        Err(fault("NotSupported", "The operation is not supported on the object."))
    } else if vm.is_busy {
        Err(fault("TaskInProgress", "Another task is already in progress."))
    } else {
        cx.world.machines.insert(machine.clone(), Machine { is_busy: true, ..vm });
        Ok(())
    };
    let id = format!("task-{}", cx.world.next_serial());
    let task = key(server, &id);
    if begun.is_ok() {
        let doom = cx.faults.strike(cx.call, |effect| match effect {
            Effect::CreateFails { code } if is_clone => {
                Some(fault(code, format!("The clone failed: {code}.")))
            }
            Effect::NoCapacity if call.name == "PowerOnVM_Task" => {
                Some(fault("InsufficientResourcesFault", "Insufficient resources."))
            }
            _ => None,
        });
        cx.after(SignedDuration::from_secs(seconds), Step::Work(task.clone(), call.clone(), doom));
    }
    cx.after(REMEMBERED, Step::Forget(task.clone()));
    cx.world.vcenter_tasks.insert(task, Task { machine, is_clone, outcome: begun.err().map(Err) });
    Ok(reference("returnval", "Task", &id))
}

fn is_linked(call: &Element) -> bool {
    call.get("spec").get("location").text("diskMoveType") == "createNewChildDiskBacking"
}

/// Takes the name for a clone, which is in the inventory from now on and has no configuration yet.
/// The outer fault is the call's, and the inner one the task's.
fn reserve(
    cx: &mut Context,
    source: &Machine,
    call: &Element,
) -> Result<Result<String, Fault>, Fault> {
    let (server, spec, name) = (&cx.call.account, call.get("spec"), call.text("name"));
    let location = spec.get("location");
    for it in [call.find("folder"), location.find("datastore"), location.find("pool")]
        .into_iter()
        .flatten()
    {
        cx.world
            .entities
            .get(&key(server, &it.text))
            .filter(|found| found.is_a(&it.kind))
            .ok_or_else(|| not_found(it))?;
    }
    let invalid = |what| {
        Ok(Err(fault("InvalidArgument", format!("A specified parameter was not correct: {what}"))))
    };
    let parent = call.text("folder");
    if name.is_empty() || name.len() > 80 || parent.is_empty() {
        return invalid("name");
    } else if source.is_template && location.find("pool").is_none() {
        return invalid("spec.location.pool");
    } else if is_linked(call) && !(source.has_snapshot && spec.find("snapshot").is_some()) {
        return invalid("spec.snapshot");
    } else if inventory::child(cx.world, server, parent, name).is_some() {
        return Ok(Err(fault("DuplicateName", format!("The name '{name}' already exists."))));
    }
    let mut clone = Machine {
        name: name.to_owned(),
        parent: parent.to_owned(),
        folder: inventory::path(cx.world, server, parent),
        is_template: false,
        source: Some(source.name.clone()),
        has_snapshot: false,
        is_linked: is_linked(call),
        bios_uuid: format!("42{}", &cx.fresh_uuid()[2..]),
        instance_uuid: cx.fresh_uuid(),
        changes: 0,
        tags: Default::default(),
        booted: None,
        is_busy: true,
        ..source.clone()
    };
    clone.cards.iter_mut().for_each(|it| it.mac = machine::mac(cx.world));
    let new = key(server, &format!("vm-{}", cx.world.next_serial()));
    cx.world.machines.insert(new.clone(), clone);
    Ok(Ok(new))
}

/// Asks a guest to shut down, which is no task.
pub fn shut_down(cx: &mut Context, call: &Element) -> Result<String, Fault> {
    let key = key(&cx.call.account, call.text("_this"));
    let vm = cx.world.machines.get(&key).ok_or_else(|| not_found(call.get("_this")))?;
    if vm.booted.is_none() {
        return Err(wrong_state(vm));
    } else if !cx.world.guests.get(&key).is_some_and(Guest::is_alive) {
        return Err(fault(
            "ToolsUnavailable",
            "Cannot complete operation because VMware Tools is not running.",
        ));
    }
    cx.after(SHUTDOWN, Step::Off(key));
    Ok(String::new())
}

impl Step {
    pub fn happen(self, world: &mut World, now: Timestamp) {
        match self {
            Self::Forget(task) => drop(world.vcenter_tasks.remove(&task)),
            Self::Off(key) => power_off_for_a_client(world, &key, now),
            Self::Work(task, call, doom) => {
                let Some(mut done) = world.vcenter_tasks.get(&task).cloned() else { return };
                let outcome = doom.map_or_else(|| work(world, &done.machine, &call, now), Err);
                if done.is_clone && outcome.is_err() {
                    world.machines.remove(&done.machine);
                } else if let Some(vm) = world.machines.get_mut(&done.machine) {
                    vm.is_busy = false;
                }
                done.outcome = Some(outcome);
                world.vcenter_tasks.insert(task, done);
            }
        }
    }
}

fn work(world: &mut World, key: &str, call: &Element, now: Timestamp) -> Result<(), Fault> {
    let mut vm = world.machines.get(key).ok_or_else(|| not_found(call.get("_this")))?.clone();
    match (call.name.as_str(), vm.booted.is_some()) {
        ("CloneVM_Task", _) => {
            reconfigure::apply(world, key, &mut vm, call.get("spec").get("config"))?;
            world.vcenters.get_mut(server_of(key)).into_iter().for_each(|it| it.clones += 1);
            if call.get("spec").text("powerOn") == "true" {
                power_on(world, key, &mut vm, now);
            }
        }
        ("ReconfigVM_Task", _) => reconfigure::apply(world, key, &mut vm, call.get("spec"))?,
        ("UpgradeVM_Task", false) if *call.text("version") <= *vm.hardware => {
            return Err(fault(
                "AlreadyUpgraded",
                "Virtual machine compatibility is already up to date.",
            ));
        }
        ("UpgradeVM_Task", false) => {
            (vm.hardware, vm.changes) = (call.text("version").into(), vm.changes + 1)
        }
        ("PowerOnVM_Task", false) => power_on(world, key, &mut vm, now),
        ("PowerOffVM_Task", true) => {
            power_off_for_a_client(world, key, now);
            return Ok(());
        }
        ("Destroy_Task", false) => {
            destroy(world, key, now);
            return Ok(());
        }
        _ => return Err(wrong_state(&vm)),
    }
    world.machines.insert(key.to_owned(), vm);
    Ok(())
}

fn power_on(world: &mut World, key: &str, vm: &mut Machine, now: Timestamp) {
    vm.booted = Some(now);
    // A kubelet tells its version without the suffix of the distribution's tag.
    let marked =
        vm.version_mark().and_then(|it| it.split('-').next()).map(|it| match vm.version_mark() {
            Some(mark) if mark.contains("-eks-") => format!("{it}-eks-{}", entropy::hex(mark, 7)),
            _ => it.to_owned(),
        });
    let image = Image { version: vm.image.version.clone().or(marked), ..vm.image };
    let guest =
        Guest { name: vm.name.clone(), bios_uuid: vm.bios_uuid.clone(), image, ..Guest::default() };
    kubeadm::start(world, key, guest, now);
}

fn power_off_for_a_client(world: &mut World, key: &str, now: Timestamp) {
    let deed = format!("powering off {}", world.machines.get(key).map_or("", |it| &it.name));
    hazard::watch(world, now, &deed, |world| power_off(world, key, now));
}

pub fn power_off(world: &mut World, key: &str, now: Timestamp) {
    world.machines.get_mut(key).into_iter().for_each(|it| it.booted = None);
    kubeadm::halt(world, key, now);
}

pub fn destroy(world: &mut World, key: &str, now: Timestamp) {
    world.machines.remove(key);
    kubeadm::discard(world, key, now);
}
