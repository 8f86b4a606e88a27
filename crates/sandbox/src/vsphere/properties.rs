//! The property collector, and the views that it reads through.

use jiff::Timestamp;

use super::machine::{CONTROLLER, Machine};
use super::soap::{Fault, fault, not_found};
use super::xml::{Element, leaf, reference, typed, wrap};
use super::{Session, id_of, inventory, key};
use crate::kubeadm;
use crate::state::World;

const VM: &str = "VirtualMachine";

/// How many objects an answer holds.
const PAGE: usize = 100;

/// Reads the objects of one vCenter.
pub struct Collector<'a> {
    pub world: &'a World,
    pub server: &'a str,
    pub session: &'a Session,
    pub now: Timestamp,
}

impl Collector<'_> {
    /// The `objects` that a `RetrievePropertiesEx` asks for.
    pub fn retrieve(&self, call: &Element) -> Result<Vec<String>, Fault> {
        let mut objects = Vec::new();
        for spec in call.all("specSet") {
            for start in spec.all("objectSet").map(|it| it.get("obj")) {
                if start.kind == "ContainerView" {
                    let kinds =
                        self.session.views.get(&start.text).ok_or_else(|| not_found(start))?;
                    for (kind, id) in self.in_view(kinds) {
                        objects.extend(self.object(spec, kind, id)?);
                    }
                } else if let Some(kind) = self.kind_of(&start.text) {
                    objects.extend(self.object(spec, kind, &start.text)?);
                } else if spec.text("reportMissingObjectsInResults") == "true" {
                    let missing =
                        leaf("path", "") + &wrap("fault", &not_found(start).element("fault"));
                    let content =
                        reference("obj", &start.kind, &start.text) + &wrap("missingSet", &missing);
                    objects.push(wrap("objects", &content));
                } else {
                    return Err(not_found(start));
                }
            }
        }
        Ok(objects)
    }

    fn in_view(&self, kinds: &[String]) -> Vec<(&str, &str)> {
        let all = key(self.server, "");
        let entities = self.world.entities.entries(&all);
        let entities = entities
            .filter(|(_, it)| !it.parent.is_empty() && kinds.iter().any(|kind| it.is_a(kind)));
        let machines =
            self.world.machines.entries(&all).filter(|_| kinds.iter().any(|it| it == VM));
        let machines = machines.filter(|(_, it)| !it.is_hidden);
        let entities = entities.map(|(key, it)| (it.kind.as_str(), id_of(key)));
        entities.chain(machines.map(|(key, _)| (VM, id_of(key)))).collect()
    }

    fn kind_of(&self, id: &str) -> Option<&str> {
        let (world, key) = (self.world, key(self.server, id));
        let entity = world.entities.get(&key).map(|it| it.kind.as_str());
        entity
            .or(world.machines.get(&key).map(|_| VM))
            .or(world.vcenter_tasks.get(&key).map(|_| "Task"))
    }

    fn object(&self, spec: &Element, kind: &str, id: &str) -> Result<Option<String>, Fault> {
        let key = key(self.server, id);
        let (entity, vm) = (self.world.entities.get(&key), self.world.machines.get(&key));
        let fits = |wanted: &str| {
            wanted == kind
                || entity.is_some_and(|it| it.is_a(wanted))
                || (kind, wanted) == (VM, "ManagedEntity")
        };
        let mut wanted = spec.all("propSet").filter(|it| fits(it.text("type"))).peekable();
        if wanted.peek().is_none() {
            return Ok(None);
        }
        let place = entity.map(|it| (&it.name, &it.parent)).or(vm.map(|it| (&it.name, &it.parent)));
        let mut content = reference("obj", kind, id);
        for path in wanted.flat_map(|it| it.all("pathSet")).map(|it| it.text.as_str()) {
            if vm.is_some_and(|it| it.is_hidden) {
                let denial = fault("NoPermission", "Permission to perform this was denied.");
                let missing = leaf("path", path) + &wrap("fault", &denial.element("fault"));
                content += &wrap("missingSet", &missing);
                continue;
            }
            let value = match (path, place, vm, self.world.vcenter_tasks.get(&key)) {
                ("name", Some((name, _)), ..) => Some(string(name)),
                ("parent", Some((_, parent)), ..) => self.kind_of(parent).map(|kind| {
                    format!(
                        "<val type=\"{kind}\" xsi:type=\"ManagedObjectReference\">{parent}</val>"
                    )
                }),
                ("datastore", ..) if entity.is_some_and(|it| it.is_a("ComputeResource")) => {
                    let all = self.in_view(&["Datastore".into()]).into_iter();
                    let all = all.map(|(kind, id)| reference("ManagedObjectReference", kind, id));
                    Some(typed("val", "ArrayOfManagedObjectReference", &String::from_iter(all)))
                }
                ("info", .., Some(task)) => Some(typed("val", "TaskInfo", &task.info(id))),
                (_, _, Some(vm), _) => self.of_machine(&key, vm, path)?,
                _ => return Err(unknown(path)),
            };
            content.extend(value.map(|value| wrap("propSet", &(leaf("name", path) + &value))));
        }
        Ok(Some(wrap("objects", &content)))
    }

    fn of_machine(&self, key: &str, vm: &Machine, path: &str) -> Result<Option<String>, Fault> {
        let addresses = || kubeadm::reported_addresses(self.world, key, self.now);
        let value = |kind: &str, xml: &str| Some(typed("val", kind, xml));
        Ok(match path {
            _ if path.starts_with("config.") && vm.changes == 0 => None,
            "config.uuid" => Some(string(&vm.bios_uuid)),
            "config.instanceUuid" => Some(string(&vm.instance_uuid)),
            "config.version" => Some(string(&vm.hardware)),
            "config.changeVersion" => Some(string(&vm.changes.to_string())),
            "config.template" => value("xsd:boolean", &vm.is_template.to_string()),
            "config.hardware.numCPU" => value("xsd:int", &vm.cpus.to_string()),
            "config.hardware.memoryMB" => value("xsd:int", &vm.memory_mib.to_string()),
            "config.hardware.device" => value("ArrayOfVirtualDevice", &devices(vm)),
            "config.extraConfig" => {
                let option = |(key, value): (&String, &String)| {
                    let value = typed("value", "xsd:string", &quick_xml::escape::escape(value));
                    typed("OptionValue", "OptionValue", &(leaf("key", key) + &value))
                };
                value("ArrayOfOptionValue", &String::from_iter(vm.extra_config.iter().map(option)))
            }
            "runtime.powerState" => value(
                "VirtualMachinePowerState",
                if vm.booted.is_some() { "poweredOn" } else { "poweredOff" },
            ),
            "runtime.connectionState" => value("VirtualMachineConnectionState", "connected"),
            "runtime.bootTime" | "summary.runtime.bootTime" => {
                vm.booted.and_then(|it| value("xsd:dateTime", &it.to_string()))
            }
            "guest.ipAddress" => addresses().first().map(|it| string(it)),
            "guest.net" => {
                let addresses =
                    String::from_iter(addresses().iter().map(|it| leaf("ipAddress", it)));
                let card = vm.cards.first().filter(|_| !addresses.is_empty()).map(|card| {
                    let content = [
                        leaf("network", &card.network),
                        addresses,
                        leaf("macAddress", &card.mac),
                        leaf("connected", true),
                        leaf("deviceConfigId", card.key),
                    ];
                    typed("GuestNicInfo", "GuestNicInfo", &content.concat())
                });
                value("ArrayOfGuestNicInfo", &card.unwrap_or_default())
            }
            "disabledMethod" => {
                let names = disabled(vm).iter().map(|it| typed("string", "xsd:string", it));
                value("ArrayOfString", &String::from_iter(names))
            }
            "snapshot" if vm.has_snapshot => {
                let snapshot = |name| {
                    reference(name, "VirtualMachineSnapshot", &format!("snapshot-{}", id_of(key)))
                };
                let tree =
                    wrap("rootSnapshotList", &(snapshot("snapshot") + &leaf("name", "root")));
                value("VirtualMachineSnapshotInfo", &(snapshot("currentSnapshot") + &tree))
            }
            "snapshot" => None,
            _ => return Err(unknown(path)),
        })
    }
}

fn unknown(path: &str) -> Fault {
    fault("InvalidProperty", format!("The sandbox does not simulate the property {path}."))
}

fn string(text: &str) -> String {
    typed("val", "xsd:string", &quick_xml::escape::escape(text))
}

fn disabled(vm: &Machine) -> &'static [&'static str] {
    match (vm.is_busy, vm.booted) {
        (true, _) => &[
            "Destroy_Task",
            "PowerOffVM_Task",
            "PowerOnVM_Task",
            "ReconfigVM_Task",
            "ShutdownGuest",
        ],
        (false, Some(_)) => &["Destroy_Task", "PowerOnVM_Task", "UpgradeVM_Task"],
        (false, None) => &["PowerOffVM_Task", "ShutdownGuest"],
    }
}

fn devices(vm: &Machine) -> String {
    let device = |kind, parts: &[String]| typed("VirtualDevice", kind, &parts.concat());
    let controller =
        device("ParaVirtualSCSIController", &[leaf("key", CONTROLLER), leaf("busNumber", 0)]);
    let disks = vm.disks.iter().map(|it| {
        let file = leaf("fileName", format!("[datastore] {0}/{0}_{1}.vmdk", vm.name, it.unit));
        let parts = [
            leaf("key", it.key),
            typed(
                "backing",
                "VirtualDiskFlatVer2BackingInfo",
                &(file + &leaf("diskMode", "persistent")),
            ),
            leaf("controllerKey", CONTROLLER),
            leaf("unitNumber", it.unit),
            leaf("capacityInKB", it.kib),
            leaf("capacityInBytes", it.kib * 1024),
        ];
        device("VirtualDisk", &parts)
    });
    let cards = vm.cards.iter().map(|it| {
        let backing = typed(
            "backing",
            "VirtualEthernetCardNetworkBackingInfo",
            &leaf("deviceName", &it.network),
        );
        let plug = wrap("connectable", &leaf("connected", vm.booted.is_some()));
        device("VirtualVmxnet3", &[leaf("key", it.key), backing, plug, leaf("macAddress", &it.mac)])
    });
    controller + &String::from_iter(disks.chain(cards))
}

/// The answer that holds the first of some objects. The session keeps the rest under the token.
pub fn page(session: &mut Session, mut objects: Vec<String>, token: u64) -> String {
    let mut more = String::new();
    if objects.len() > PAGE {
        session.pages.insert(token.to_string(), objects.split_off(PAGE));
        more = leaf("token", token);
    }
    if objects.is_empty() { more } else { wrap("returnval", &(more + &objects.concat())) }
}

/// Opens a view of the whole inventory.
pub fn open_view(session: &mut Session, call: &Element, serial: u64) -> Result<String, Fault> {
    if call.text("container") != inventory::ROOT || call.text("recursive") != "true" {
        return Err(fault("NotSupported", "The sandbox has only views of the whole inventory."));
    }
    let id = format!("session[view]{serial}");
    session.views.insert(id.clone(), call.all("type").map(|it| it.text.clone()).collect());
    Ok(reference("returnval", "ContainerView", &id))
}
