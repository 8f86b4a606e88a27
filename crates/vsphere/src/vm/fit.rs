//! Giving a clone its own hardware.

use kedge_plan::driver::Receipt;
use kedge_plan::resources::vsphere::{
    CLONE, CLONED, DataDisk, FITTED, Hardware, LINKED, NewCard, Placement, STAGE,
};
use kedge_plan::{Fault, FaultKind};

use super::options;
use super::read::{DEVICES, SETTINGS, cards, disks, settings};
use crate::placement::misplaced;
use crate::properties::Object;
use crate::session::Client;
use crate::soap::{fault, garbled};
use crate::tree::Entry;
use crate::xml::{Element, Reference, leaf, node};

const METHOD: &str = "ReconfigVM_Task";

/// The unit of a SCSI bus that its controller has.
const CONTROLLERS_UNIT: i64 = 7;

impl Client {
    /// Adding devices twice would give twice as many. So it is done only to a VM that is still as
    /// it was cloned, and vCenter refuses it if the VM has changed since that was read.
    pub(super) async fn fit(
        &self,
        vm: &Reference,
        hardware: &Hardware,
        placement: &Placement,
    ) -> Result<Receipt, Fault> {
        let networks = self.networks(placement).await?;
        let found = self.object(vm, &["config.changeVersion", SETTINGS, DEVICES]).await?;
        let found = found.ok_or_else(|| fault(FaultKind::NotFound, METHOD, "the VM has gone"))?;
        let settings = settings(&found);
        if settings.get(STAGE) != Some(&CLONED) {
            return Ok(Receipt::Done);
        }

        let mut devices = Vec::from_iter(cards(&found).map(|card| {
            let device = node("device", [card.at("key").clone()]);
            change("remove", device.typed(card.class.as_deref().unwrap_or("VirtualDevice")))
        }));
        // A new device has a key below zero until vCenter gives it one.
        for (key, (card, network)) in (100..).zip(hardware.cards.iter().zip(&networks)) {
            devices.push(change("add", new_card(-key, card, self.backing(network).await?)));
        }
        if settings.get(CLONE) != Some(&LINKED) {
            let sizes = disks(&found).zip(&hardware.disks_gib);
            devices.extend(sizes.filter_map(|(disk, gib)| grown(disk, *gib)));
        }
        devices.extend(new_disks(&found, &hardware.data_disks)?);

        let version = found.text("config.changeVersion");
        let mut changes =
            Vec::from_iter((!version.is_empty()).then(|| leaf("changeVersion", version)));
        changes.push(leaf("numCPUs", hardware.cpus));
        changes.extend(hardware.cores_per_socket.map(|it| leaf("numCoresPerSocket", it)));
        changes.push(leaf("memoryMB", hardware.memory_mib));
        changes.extend(devices);
        changes.extend(options(&[(STAGE.into(), FITTED.into())].into()));
        changes.extend(hardware.nested.map(|it| leaf("nestedHVEnabled", it)));
        self.reconfigure(vm, changes).await
    }

    /// What plugs a card into a network. Each sort of network has its own way.
    async fn backing(&self, network: &Entry) -> Result<Element, Fault> {
        let read = async |object: &Reference, paths: &[&str]| {
            self.object(object, paths).await?.ok_or_else(|| garbled(METHOD))
        };
        let reference = &network.reference;
        let (class, fields) = match reference.kind.as_str() {
            "DistributedVirtualPortgroup" => {
                const SWITCH: &str = "config.distributedVirtualSwitch";
                let group = read(reference, &["key", SWITCH]).await?;
                let switch = group.get(SWITCH).reference().ok_or_else(|| {
                    misplaced(format!(
                        "the vSphere user may not see the switch of {}",
                        network.path
                    ))
                })?;
                let switch = leaf("switchUuid", read(&switch, &["uuid"]).await?.text("uuid"));
                let port = node("port", [switch, leaf("portgroupKey", group.text("key"))]);
                ("DistributedVirtualPort", vec![port])
            }
            "OpaqueNetwork" => {
                let found = read(reference, &["summary"]).await?;
                let field = |name| leaf(name, &found.get("summary").at(name).text);
                ("OpaqueNetwork", vec![field("opaqueNetworkId"), field("opaqueNetworkType")])
            }
            _ => ("Network", vec![leaf("deviceName", network.name()), reference.named("network")]),
        };
        Ok(node("backing", fields).typed(&format!("VirtualEthernetCard{class}BackingInfo")))
    }
}

fn change(operation: &str, device: Element) -> Element {
    node("deviceChange", [leaf("operation", operation), device]).typed("VirtualDeviceConfigSpec")
}

fn new_card(key: i32, card: &NewCard, backing: Element) -> Element {
    let plug = ["startConnected", "allowGuestControl", "connected"].map(|name| leaf(name, true));
    let address_type = leaf("addressType", if card.mac.is_some() { "manual" } else { "generated" });
    node("device", [leaf("key", key), backing, node("connectable", plug), address_type])
        .and(card.mac.iter().map(|mac| leaf("macAddress", mac)))
        .typed("VirtualVmxnet3")
}

/// An edit replaces a device whole, so all else of the disk is sent back as it came.
fn grown(disk: &Element, gib: i32) -> Option<Element> {
    let kib = i64::from(gib) << 20;
    if disk.at("capacityInKB").number()? >= kib {
        return None;
    }
    let fields = disk.children.iter().map(|field| match field.name.as_str() {
        "capacityInKB" => leaf("capacityInKB", kib),
        "capacityInBytes" => leaf("capacityInBytes", kib << 10),
        _ => field.clone(),
    });
    Some(change("edit", node("device", fields).typed("VirtualDisk")))
}

/// They go on the controller of the first disk.
fn new_disks(vm: &Object, wanted: &[DataDisk]) -> Result<Vec<Element>, Fault> {
    let controller = disks(vm).next().and_then(|disk| disk.at("controllerKey").number());
    let neighbours = vm.get(DEVICES).children.iter();
    let neighbours = neighbours.filter(|it| it.at("controllerKey").number() == controller);
    let taken = Vec::from_iter(neighbours.filter_map(|it| it.at("unitNumber").number()));
    let mut free = (0..30).filter(|unit| *unit != CONTROLLERS_UNIT && !taken.contains(unit));
    let new = |(key, disk): (i32, &DataDisk)| {
        let (controller, unit) = controller
            .zip(free.next())
            .ok_or_else(|| misplaced("the template's controller has no room for another disk"))?;
        let backing = node("backing", [leaf("fileName", ""), leaf("diskMode", "persistent")])
            .and(disk.is_thin.map(|it| leaf("thinProvisioned", it)))
            .and(disk.is_zeroed.then(|| leaf("eagerlyScrub", true)))
            .typed("VirtualDiskFlatVer2BackingInfo");
        let device =
            node("device", [leaf("key", -key), backing, leaf("controllerKey", controller)])
                .and([leaf("unitNumber", unit), leaf("capacityInKB", i64::from(disk.gib) << 20)])
                .typed("VirtualDisk");
        let mut addition = change("add", device);
        addition.children.insert(1, leaf("fileOperation", "create"));
        Ok(addition)
    };
    (200..).zip(wanted).map(new).collect()
}
