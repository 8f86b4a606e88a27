//! The VM behind one machine. It is cloned once, and never again.

mod build;
mod fate;
mod predict;

use super::{Guest, Hardware, MACHINE, NewVm, OWNER, Placement, Settings, Trace, Vm, WantedVm};
use crate::{
    Arn, Cause, Code, Fault, Observable, Pending, Planner, Resource, ResourceId, Scope, Step, View,
    digest,
};

/// What vCenter has for one machine: the VMs that were made for it, or else those of its name.
#[derive(Clone, Debug, PartialEq)]
pub struct VirtualMachine {
    /// Its ID.
    pub id: ResourceId,
    /// The VM that has come furthest.
    pub first: Vm,
    /// Any others.
    pub twins: Vec<Vm>,
}

/// What the driver can do. All but a clone begin with the [reference](Vm::reference) of a VM.
#[derive(Clone, Debug, PartialEq)]
pub enum VmAction {
    /// Clones the template, powered off.
    Clone(Box<NewVm>),
    /// Upgrades the virtual hardware to this version.
    Upgrade(String, u32),
    /// Gives a VM that was only cloned its own hardware.
    Fit(String, Box<(Hardware, Placement)>),
    /// Gives a VM its tags and `guestinfo`.
    Prime(String, Box<Guest>),
    /// Changes advanced settings.
    Set(String, Settings),
    /// Gives a VM this instance UUID, and these advanced settings.
    Adopt(String, String, Settings),
    /// Powers it on.
    PowerOn(String),
    /// Asks its guest to shut down.
    ShutDown(String),
    /// Powers it off.
    PowerOff(String),
    /// Deletes it, with its disks.
    Destroy(String),
}

impl VirtualMachine {
    /// How the instance UUID of each of Kedge's VMs begins. vCenter's own begin with `5`.
    pub const UUID_PREFIX: &str = "6b65";

    /// The VM of a Machine of the Cluster that is `<namespace>/<name>`.
    pub fn id(scope: &Scope, cluster: &str, machine: &str) -> ResourceId {
        ResourceId::new::<Self>(scope.clone(), &format!("{cluster}/{machine}"))
    }

    /// What the VM of an [ID](Self::id) is called, in vCenter and by its guest.
    pub fn name(id: &ResourceId) -> &str {
        id.name.rsplit('/').next().unwrap_or_default()
    }

    /// How the instance UUID begins for each VM of the Cluster that is `<namespace>/<name>`.
    pub fn uuid_prefix_in(cluster: &str) -> String {
        let digest = digest(cluster);
        format!("{}{}-{}", Self::UUID_PREFIX, &digest[..4], &digest[4..8])
    }

    /// How the instance UUID begins for the VM of an ID, whoever owns it.
    pub fn uuid_prefix_of(id: &ResourceId) -> String {
        let cluster = id.name.rsplit_once('/').unwrap_or_default().0;
        let (cluster, digest) = (Self::uuid_prefix_in(cluster), digest(&id.name));
        format!("{cluster}-{}-{}-{}", &digest[..4], &digest[4..8], &digest[8..12])
    }

    /// A VM is found by its instance UUID, which comes with the clone, outlasts a renaming, and can
    /// be read of all VMs at little cost. It is made of digests of its cluster, ID and owner.
    pub fn instance_uuid(id: &ResourceId, owner: &str) -> String {
        format!("{}{}", Self::uuid_prefix_of(id), &digest(owner)[..8])
    }

    /// The one that these VMs make up.
    pub fn of(id: &ResourceId, mut found: Vec<Vm>) -> Option<Self> {
        found.sort_by_key(|vm| {
            (vm.is_forming, !vm.is_on, !vm.is_built(), vm.reference.len(), vm.reference.clone())
        });
        let mut found = found.into_iter();
        Some(Self { id: id.clone(), first: found.next()?, twins: found.collect() })
    }

    /// The VM that the machine runs on: that with the BIOS UUID in its spec, or else the first.
    pub fn in_use(&self, named: Option<&str>) -> Option<&Vm> {
        self.all().find(|vm| named.is_none_or(|uuid| vm.bios_uuid == uuid))
    }

    fn all(&self) -> impl Iterator<Item = &Vm> {
        [&self.first].into_iter().chain(&self.twins)
    }
}

fn proof(id: &ResourceId, owner: &str) -> Settings {
    [(OWNER.into(), owner.into()), (MACHINE.into(), id.name.clone())].into()
}

impl Observable for VirtualMachine {
    const KIND: &'static str = "vsphere-vm";
}

impl Resource for VirtualMachine {
    const NOUN: &'static str = "VM";
    const READ_TOGETHER: bool = true;
    const IS_CONSISTENT: bool = true;
    type Wanted = WantedVm;
    type Action = VmAction;

    fn owner(&self) -> Option<&str> {
        self.first.owner()
    }

    fn is_forming(&self) -> bool {
        self.first.is_forming
    }

    fn confirm_absence(cx: &Planner<Self>) -> Pending<()> {
        Trace::none_of(cx.id, cx.recall(Trace::NOTE), cx.view)
    }

    fn managed_elsewhere(&self, id: &ResourceId) -> Option<Cause> {
        let name = Self::name(id);
        let message = match self.first.mark(MACHINE) {
            _ if self.first.is_template => format!("{name} is a template in vCenter"),
            Some(other) if other != id.name => format!("the VM {name} was made for {other}"),
            None if !self.twins.is_empty() => format!("vCenter has several VMs named {name}"),
            _ => return None,
        };
        Some(Code::NotOurs.because(message).fix("give the Machine another name"))
    }

    fn incarnation(&self) -> String {
        // A restored backup may keep the BIOS UUID, and the record must not vouch for it.
        let Vm { bios_uuid, is_copy, .. } = &self.first;
        if *is_copy { format!("copy of {bios_uuid}") } else { bios_uuid.clone() }
    }

    fn arn(&self) -> Option<&Arn> {
        None
    }

    fn create(wanted: &WantedVm, cx: &mut Planner<Self>) -> Pending<Step<VmAction>> {
        match wanted.named.is_some() || cx.memory.incarnation.is_some() {
            true => Err(Code::MachineLost.because(fate::lost(cx.id))),
            false => build::clone(wanted, cx),
        }
    }

    fn adopt(&self, owner: &str) -> VmAction {
        let uuid = Self::instance_uuid(&self.id, owner);
        VmAction::Adopt(self.first.reference.clone(), uuid, proof(&self.id, owner))
    }

    fn update(&self, wanted: &WantedVm, cx: &mut Planner<Self>) -> Pending<()> {
        let lost = || Code::MachineLost.because(fate::lost(&self.id));
        let vm = self.in_use(wanted.named.as_deref()).ok_or_else(lost)?;
        cx.note(Trace::NOTE, &vm.reference);
        self.remove_twins(vm, cx);
        fate::check_reach(vm, cx.id)?;
        build::go_on(vm, wanted, cx)
    }

    fn delete(&self, wanted: Option<&WantedVm>, cx: &mut Planner<Self>) -> Pending<Step<VmAction>> {
        fate::stop_or_destroy(&self.first, wanted, cx)
    }

    fn diagnose(_: &VmAction, fault: &Fault, _: &View) -> Option<Cause> {
        (fault.operation == "vsphere:placement").then(|| {
            Code::ResourceMissing.because(&fault.message).fix("correct the manifest, or vCenter")
        })
    }

    fn predict(id: &ResourceId, before: Option<Self>, action: &VmAction) -> Option<Self> {
        Self::of(
            id,
            predict::after(id, before.iter().flat_map(Self::all).cloned().collect(), action),
        )
    }

    fn at_rest(mut self) -> Option<Self> {
        predict::give_address(&mut self.first);
        Some(self)
    }
}
