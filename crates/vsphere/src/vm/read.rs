//! Finding VMs, and reading them.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use base64::prelude::{BASE64_STANDARD, Engine};
use kedge_plan::driver::Sighting;
use kedge_plan::resources::vsphere::{
    CLONED, Card, Fleet, MACHINE, OWNER, STAGE, USER_DATA, UserData, VirtualMachine, Vm,
};
use kedge_plan::{Fault, FaultKind, ResourceId, Scope};

use crate::properties::Object;
use crate::session::Client;
use crate::soap::fault;
use crate::xml::{Element, Reference};

pub(super) const DEVICES: &str = "config.hardware.device";
pub(super) const SETTINGS: &str = "config.extraConfig";
pub(super) const INSTANCE_UUID: &str = "config.instanceUuid";

const DETAILS: &[&str] = &[
    "name",
    "config.uuid",
    INSTANCE_UUID,
    "config.template",
    "config.version",
    SETTINGS,
    DEVICES,
    "runtime.powerState",
    "runtime.connectionState",
    "summary.runtime.bootTime",
    "guest.net",
    "guest.ipAddress",
    "disabledMethod",
];

impl Client {
    /// Every VM and template, with just enough to tell which it is.
    pub async fn census(&self) -> Result<Vec<Object>, Fault> {
        let kind = "VirtualMachine";
        self.everything(kind, &[kind], &["name", "parent", INSTANCE_UUID]).await
    }

    /// The VMs whose instance UUID begins like this, and those that have none yet.
    pub(super) async fn made(&self, scope: &Scope, prefix: &str) -> Result<Fleet, Fault> {
        let census = self.census().await?;
        let made = references(&census, |vm| vm.text(INSTANCE_UUID).starts_with(prefix));
        let made = self.objects(&made, &[SETTINGS]).await?;
        let names = BTreeSet::from_iter(made.iter().filter_map(|vm| settings(vm).remove(MACHINE)));
        let id = |name| ResourceId::new::<VirtualMachine>(scope.clone(), name);
        let forming = census.iter().filter(|vm| vm.text(INSTANCE_UUID).is_empty());
        let forming = forming.map(|vm| vm.text("name").into()).collect();
        Ok(Fleet { made: names.into_iter().map(id).collect(), forming })
    }

    /// A sighting for each ID. It takes one call while all are where they were, and else a census.
    pub(super) async fn machines(
        &self,
        ids: &[ResourceId],
    ) -> Result<Vec<Sighting<VirtualMachine>>, Fault> {
        let known = Vec::from_iter(
            ids.iter().map(|id| Vec::from_iter(self.whereabouts().get(&id.name).cloned())),
        );
        if known.iter().all(|it| !it.is_empty()) {
            let details = self.objects_or_faults(&known.concat(), DETAILS).await?;
            if details.len() == ids.len() {
                return Ok(self.sightings(ids, &known, &details));
            }
        }
        let census = self.census().await?;
        let found = Vec::from_iter(ids.iter().map(|id| {
            let prefix = VirtualMachine::uuid_prefix_of(id);
            let made = references(&census, |vm| vm.text(INSTANCE_UUID).starts_with(&prefix));
            let namesakes =
                || references(&census, |vm| vm.text("name") == VirtualMachine::name(id));
            if made.is_empty() { namesakes() } else { made }
        }));
        let all = Vec::from_iter(BTreeSet::from_iter(found.concat()));
        Ok(self.sightings(ids, &found, &self.objects_or_faults(&all, DETAILS).await?))
    }

    fn sightings(
        &self,
        ids: &[ResourceId],
        found: &[Vec<Reference>],
        details: &[Object],
    ) -> Vec<Sighting<VirtualMachine>> {
        let sighting = |(id, found): (&ResourceId, &Vec<Reference>)| {
            let vms = details.iter().filter(|it| found.contains(&it.reference));
            let vms = vms.map(|vm| describe(vm, id));
            let machine = VirtualMachine::of(id, vms.collect::<Result<_, _>>()?);
            // A twin can only come of a second clone, and shows before either is built.
            let is_settled = |it: &&VirtualMachine| {
                it.twins.is_empty()
                    && it.first.is_built()
                    && !it.first.is_copy
                    && it.first.mark(MACHINE) == Some(&id.name)
            };
            match machine.as_ref().filter(is_settled) {
                Some(it) => {
                    let reference = Reference::new("VirtualMachine", &it.first.reference);
                    self.whereabouts().insert(id.name.clone(), reference)
                }
                None => self.whereabouts().remove(&id.name),
            };
            Ok(machine)
        };
        ids.iter().zip(found).map(sighting).collect()
    }
}

fn references(census: &[Object], is_wanted: impl Fn(&Object) -> bool) -> Vec<Reference> {
    census.iter().filter(|vm| is_wanted(vm)).map(|vm| vm.reference.clone()).collect()
}

/// A VM's advanced settings. Of a key that is there twice, the later value counts.
pub(super) fn settings(vm: &Object) -> BTreeMap<&str, &str> {
    let options = vm.get(SETTINGS).children.iter();
    let options = options.map(|it| (it.at("key").text.as_str(), it.at("value").text.as_str()));
    let mut settings = BTreeMap::new();
    settings.extend(options);
    settings.retain(|_, value| !value.is_empty());
    settings
}

pub(super) fn disks(vm: &Object) -> impl Iterator<Item = &Element> {
    vm.get(DEVICES).children.iter().filter(|device| device.is("VirtualDisk"))
}

/// Cards are of many types, and only they have an address.
pub(super) fn cards(vm: &Object) -> impl Iterator<Item = &Element> {
    let devices = vm.get(DEVICES).children.iter();
    devices.filter(|it| it.at("macAddress").exists() || it.at("addressType").exists())
}

/// The size of each disk, rounded up.
pub(crate) fn disks_gib(vm: &Object) -> Vec<i32> {
    let kib = disks(vm).map(|disk| disk.at("capacityInKB").number().unwrap_or_default());
    kib.map(|kib| i32::try_from(kib.unsigned_abs().div_ceil(1 << 20)).unwrap_or(i32::MAX)).collect()
}

fn describe(vm: &Object, id: &ResourceId) -> Result<Vm, Fault> {
    vm.check()?;
    let (name, bios_uuid) = (vm.text("name"), vm.text("config.uuid"));
    let cut_off =
        Some(vm.text("runtime.connectionState")).filter(|it| !["", "connected"].contains(it));
    if let Some(state) = cut_off.filter(|_| bios_uuid.is_empty()) {
        let message = format!("vCenter shows {name} as {state}, and does not say whose it is");
        return Err(fault(FaultKind::Busy, "RetrievePropertiesEx", message));
    }
    let settings = settings(vm);
    let is_template = vm.get("config.template").is_true();
    // vCenter lists a clone from the start of its task, and allows nothing on it until the end.
    let is_disabled = |method| vm.get("disabledMethod").children.iter().any(|it| it.text == method);
    let is_locked =
        ["Destroy_Task", "PowerOnVM_Task", "PowerOffVM_Task"].into_iter().all(is_disabled);
    let may_be_new = !settings.contains_key(OWNER) || settings.get(STAGE) == Some(&CLONED);
    let marks = settings.iter().filter(|(key, _)| key.starts_with("kedge."));
    let user_data =
        settings.get(USER_DATA).map(|it| BASE64_STANDARD.decode(it).unwrap_or_default());
    Ok(Vm {
        reference: vm.reference.id.clone(),
        name: name.into(),
        bios_uuid: bios_uuid.to_ascii_lowercase(),
        is_forming: bios_uuid.is_empty()
            || (is_locked && may_be_new && cut_off.is_none() && !is_template),
        is_template,
        is_copy: settings.get(OWNER).is_some_and(|owner| {
            vm.text(INSTANCE_UUID) != VirtualMachine::instance_uuid(id, owner)
        }),
        cut_off: cut_off.map(Into::into),
        is_on: vm.text("runtime.powerState") == "poweredOn",
        is_suspended: vm.text("runtime.powerState") == "suspended",
        booted_at: vm.text("summary.runtime.bootTime").parse().ok(),
        hardware_version: vm.text("config.version").trim_start_matches("vmx-").parse().unwrap_or(0),
        disks_gib: disks_gib(vm),
        cards: describe_cards(vm),
        marks: marks.map(|(key, value)| ((*key).into(), (*value).into())).collect(),
        user_data: user_data.map(|bytes| UserData::new(bytes).digest()),
    })
}

/// A guest also reports its bridges and tunnels, which belong to no card.
fn describe_cards(vm: &Object) -> Vec<Card> {
    let mut described = Vec::from_iter(cards(vm).map(|card| {
        let reports = vm.get("guest.net").children.iter();
        let reports = reports.filter(|it| it.at("deviceConfigId").text == card.at("key").text);
        Card {
            mac: card.at("macAddress").text.clone(),
            is_connected: card.at("connectable.connected").is_true(),
            addresses: usable(reports.flat_map(|it| it.all("ipAddress"))),
        }
    }));
    if described.iter().all(|card| card.addresses.is_empty())
        && let Some(first) = described.first_mut()
    {
        first.addresses = usable([vm.get("guest.ipAddress")].into_iter());
    }
    described
}

fn usable<'a>(reported: impl Iterator<Item = &'a Element>) -> Vec<String> {
    let mut addresses = Vec::from_iter(reported.filter_map(|it| it.text.parse::<IpAddr>().ok()));
    addresses.retain(|address| match address {
        IpAddr::V4(it) => !it.is_link_local() && !it.is_unspecified(),
        IpAddr::V6(it) => !it.is_unicast_link_local() && !it.is_unspecified(),
    });
    addresses.sort_by_key(IpAddr::is_ipv6);
    addresses.iter().map(IpAddr::to_string).collect()
}
