//! What a test sees of a vCenter, and does to it as its administrators and its hardware would.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::machine::{KIB_PER_GIB, Machine};
use super::{Server, assume, host, inventory, key, task};
use crate::Sandbox;
use crate::kubeadm::{self, Image};
use crate::state::World;

/// One vCenter, past all faults and the log. What changes a VM says whether there is one of that
/// name. Nothing that is done here counts as a [hazard](Sandbox::hazards).
#[derive(Clone, Debug)]
pub struct VCenter {
    sandbox: Sandbox,
    server: String,
}

/// A virtual machine that a client cloned.
#[derive(Clone, Debug)]
pub struct Vm {
    /// Its name.
    pub name: String,
    /// The path of its folder.
    pub folder: String,
    /// The name of its template.
    pub template: String,
    /// Its number of CPUs.
    pub cpus: u64,
    /// Its memory.
    pub memory_mib: u64,
    /// The size of its first disk.
    pub disk_gib: u64,
    /// Whether it is powered on.
    pub is_on: bool,
    /// The address that its guest has.
    pub address: Option<String>,
    /// Its BIOS UUID.
    pub bios_uuid: String,
    /// Its `extraConfig`.
    pub extra_config: BTreeMap<String, String>,
    /// The names of its tags.
    pub tags: Vec<String>,
    /// The user data that is in its `guestinfo` now, decoded.
    pub user_data: String,
    /// What cloud-init and kubeadm have said, such as why it did not join.
    pub boot_log: Vec<String>,
    /// Whether it has become a Node, or a member of an etcd.
    pub has_joined: bool,
}

impl Sandbox {
    /// The vCenter at this host, which exists from now on.
    pub fn vcenter(&self, server: &str) -> VCenter {
        let vcenter = VCenter { sandbox: self.clone(), server: host(server).to_owned() };
        vcenter.change(|world, _| inventory::found(world, &vcenter.server));
        vcenter
    }
}

impl VCenter {
    /// The VMs that clients cloned, by name.
    pub fn vms(&self) -> Vec<Vm> {
        let world = &self.sandbox.current().world;
        let names = world.vcenters.get(&self.server).map(|it| &it.tags);
        let view = |(key, vm): (&String, &Machine)| {
            let guest = world.guests.get(key);
            let mut members = world.etcds.under("").flat_map(|it| it.voters());
            Some(Vm {
                template: vm.source.clone()?,
                name: vm.name.clone(),
                folder: vm.folder.clone(),
                cpus: vm.cpus,
                memory_mib: vm.memory_mib,
                disk_gib: vm.disks.first().map_or(0, |it| it.kib / KIB_PER_GIB),
                is_on: vm.booted.is_some(),
                address: guest.and_then(|it| it.address.clone()),
                bios_uuid: vm.bios_uuid.clone(),
                extra_config: vm.extra_config.clone(),
                tags: vm.tags.iter().filter_map(|it| names?.get(it)).cloned().collect(),
                user_data: vm.guestinfo("userdata"),
                boot_log: guest.map(|it| it.log.clone()).unwrap_or_default(),
                has_joined: guest.is_some_and(|it| it.cluster.is_some())
                    || members.any(|it| it.is_on(key)),
            })
        };
        let mut vms =
            Vec::from_iter(world.machines.entries(&key(&self.server, "")).filter_map(view));
        vms.sort_by(|one, other| one.name.cmp(&other.name));
        vms
    }

    /// How many clones were ever completed.
    pub fn clones(&self) -> usize {
        self.sandbox.current().world.vcenters.get(&self.server).map_or(0, |it| it.clones)
    }

    /// How many sessions of the SOAP API are open.
    pub fn sessions(&self) -> usize {
        let cloud = self.sandbox.current();
        let sessions = cloud.world.vcenter_sessions.under(&key(&self.server, ""));
        sessions.filter(|it| it.is_soap && it.is_open(cloud.now)).count()
    }

    /// Ends every session.
    pub fn expire_sessions(&self) {
        self.change(|world, _| world.vcenter_sessions.remove_under(&key(&self.server, "")));
    }

    /// Takes only this password from now on. Sessions that are open stay so.
    pub fn set_password(&self, password: &str) {
        self.set(|it| it.password = Some(password.into()));
    }

    /// Gives it a certificate with this thumbprint. A client that pins another gets no answer.
    pub fn set_thumbprint(&self, thumbprint: &str) {
        self.set(|it| it.thumbprint = Some(thumbprint.into()));
    }

    /// Takes a privilege from its user.
    pub fn deny(&self, privilege: &str) {
        self.set(|it| it.denied.extend([privilege.into()]));
    }

    /// Has the next members that are added to an etcd never start.
    pub fn fail_joins(&self, count: u32) {
        self.set(|it| it.failing_joins = count);
    }

    /// From now on kubelets ignore `--provider-id`, and the cloud controller does nothing.
    pub fn withhold_provider_ids(&self) {
        self.set(|it| it.withholds_provider_ids = true);
    }

    /// Puts a template at a path, with these tags and the kubeadm and kubelet of this version.
    pub fn add_template(&self, path: &str, version: &str, tags: &[&str]) {
        self.change(|world, _| {
            let (key, given) = Machine::given(world, &self.server, path);
            let image = Image { version: Some(version.into()), is_broken: false };
            let mut template = Machine { is_template: true, image, ..given };
            assume::tag(world, &self.server, &mut template, tags.iter().map(|it| it.to_string()));
            world.machines.insert(key, template);
        });
    }

    /// Has the later clones of the template at a path run, and never boot.
    pub fn break_template(&self, path: &str) {
        self.change(|world, _| {
            let (key, given) = Machine::given(world, &self.server, path);
            let mut template =
                world.machines.remove(&key).unwrap_or(Machine { is_template: true, ..given });
            template.image.is_broken = true;
            world.machines.insert(key, template);
        });
    }

    /// Puts somebody else's VM at a path.
    pub fn add_foreign_vm(&self, path: &str) {
        self.change(|world, _| {
            let (key, vm) = Machine::given(world, &self.server, path);
            world.machines.insert(key, vm);
        });
    }

    /// Restores a backup of a VM to a path. It has the VM's settings and BIOS UUID, and an instance
    /// UUID of its own.
    pub fn copy(&self, vm: &str, path: &str) -> bool {
        self.change(|world, _| {
            let all = key(&self.server, "");
            let found = world.machines.under(&all).find(|it| it.name == vm).cloned();
            let Some(Machine { extra_config, bios_uuid, .. }) = found else { return false };
            let (key, given) = Machine::given(world, &self.server, path);
            world.machines.insert(key, Machine { extra_config, bios_uuid, ..given });
            true
        })
    }

    /// Takes from its user the right to read any VM that a client cloned, or gives it back.
    pub fn hide_vms(&self, is_hidden: bool) {
        self.change(|world, _| {
            let all = key(&self.server, "");
            let clones = world.machines.entries(&all).filter(|(_, it)| it.source.is_some());
            let clones = Vec::from_iter(clones.map(|(key, it)| (key.clone(), it.clone())));
            for (key, vm) in clones {
                world.machines.insert(key, Machine { is_hidden, ..vm });
            }
        });
    }

    /// Whether there is anything at a path.
    pub fn has(&self, path: &str) -> bool {
        inventory::find(&self.sandbox.current().world, &self.server, path).is_some()
    }

    /// Removes what is at a path, and no longer takes it to exist.
    pub fn take_away(&self, path: &str) {
        self.set(|it| it.missing.extend([path.into()]));
        self.change(|world, now| {
            if let Some(key) =
                inventory::find(world, &self.server, path).map(|id| key(&self.server, &id))
            {
                world.entities.remove(&key);
                task::destroy(world, &key, now);
            }
        });
    }

    /// Has DHCP give a VM a new address.
    pub fn readdress(&self, vm: &str) -> bool {
        self.disturb(vm, kubeadm::readdress)
    }

    /// Freezes a VM, which stays powered on.
    pub fn kill(&self, vm: &str) -> bool {
        self.disturb(vm, kubeadm::halt)
    }

    /// Powers a VM off.
    pub fn power_off(&self, vm: &str) -> bool {
        self.disturb(vm, task::power_off)
    }

    /// Destroys a VM, even one that is on.
    pub fn destroy(&self, vm: &str) -> bool {
        self.disturb(vm, task::destroy)
    }

    fn disturb(&self, name: &str, deed: fn(&mut World, &str, Timestamp)) -> bool {
        self.change(|world, now| {
            let found =
                world.machines.entries(&key(&self.server, "")).find(|(_, it)| it.name == name);
            found.map(|(key, _)| key.clone()).map(|key| deed(world, &key, now)).is_some()
        })
    }

    fn set(&self, change: impl FnOnce(&mut Server)) {
        self.change(|world, _| world.vcenters.get_mut(&self.server).map(change));
    }

    fn change<T>(&self, change: impl FnOnce(&mut World, Timestamp) -> T) -> T {
        let mut cloud = self.sandbox.current();
        let now = cloud.now;
        let result = change(&mut cloud.world, now);
        // What cannot be saved is undone, and the next call reports why.
        cloud.commit(now).ok();
        result
    }
}
