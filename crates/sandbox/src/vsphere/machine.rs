//! Virtual machines and templates.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::inventory::{self, FOLDER};
use super::key;
use crate::entropy;
use crate::kubeadm::{Image, decode};
use crate::state::{Listing, Row, World};

pub const KIB_PER_GIB: u64 = 1 << 20;
pub const CONTROLLER: u64 = 1000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Machine {
    pub name: String,
    /// The ID of its folder.
    pub parent: String,
    /// The path of its folder.
    pub folder: String,
    pub is_template: bool,
    /// The name of the template that it was cloned from.
    pub source: Option<String>,
    pub image: Image,
    pub has_snapshot: bool,
    /// Whether its first disk is a child of the template's.
    pub is_linked: bool,
    pub bios_uuid: String,
    pub instance_uuid: String,
    pub hardware: String,
    /// Counts the changes to its configuration. It has none until its clone is over.
    pub changes: u64,
    pub cpus: u64,
    pub memory_mib: u64,
    pub disks: Vec<Disk>,
    pub cards: Vec<Card>,
    pub extra_config: BTreeMap<String, String>,
    /// The IDs of its tags.
    pub tags: BTreeSet<String>,
    /// When it was powered on, if it is.
    pub booted: Option<jiff::Timestamp>,
    /// Whether a task is at work on it.
    pub is_busy: bool,
    /// Whether the user may not read it.
    #[serde(default)]
    pub is_hidden: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Disk {
    pub key: u64,
    pub unit: u64,
    pub kib: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Card {
    pub key: u64,
    pub mac: String,
    pub network: String,
}

impl Row for Machine {
    fn listing(&self) -> Option<Listing> {
        let settings = json!({
            "template": self.source.as_ref()?,
            "folder": self.folder,
            "cpus": self.cpus,
            "memoryMiB": self.memory_mib,
            "disksGiB": Vec::from_iter(self.disks.iter().map(|it| it.kib / KIB_PER_GIB)),
            "networks": Vec::from_iter(self.cards.iter().map(|it| &it.network)),
            "isOn": self.booted.is_some(),
        });
        let version = self.version_mark().map(|it| ("version".to_owned(), it.to_owned()));
        let name = format!("vsphere:{}/{}", self.folder, self.name);
        Some(Listing::new(&name, &version.into_iter().collect(), settings))
    }

    fn alias(&self) -> Option<String> {
        self.source.as_ref()?;
        Some(self.extra_config.get("kedge.group").unwrap_or(&self.name).clone())
    }
}

impl Machine {
    /// One that no client made, with a disk of 20 GiB and a card.
    pub fn given(world: &mut World, server: &str, path: &str) -> (String, Self) {
        let (folder, name) = path.rsplit_once('/').unwrap_or_default();
        let id = inventory::find(world, server, path);
        let id = id.unwrap_or_else(|| format!("vm-{}", world.next_serial()));
        let machine = Self {
            name: name.to_owned(),
            parent: inventory::make(world, server, folder, FOLDER),
            folder: folder.to_owned(),
            bios_uuid: entropy::uuid(&format!("bios/{id}")),
            instance_uuid: entropy::uuid(&format!("instance/{id}")),
            hardware: "vmx-15".into(),
            changes: 1,
            cpus: 2,
            memory_mib: 2048,
            disks: vec![Disk { key: 2000, unit: 0, kib: 20 * KIB_PER_GIB }],
            cards: vec![Card { key: 4000, mac: mac(world), network: "VM Network".into() }],
            ..Self::default()
        };
        (key(server, &id), machine)
    }

    pub fn guestinfo(&self, name: &str) -> String {
        let value = |name: &str| self.extra_config.get(&format!("guestinfo.{name}"));
        let text = value(name).map_or("", String::as_str);
        match value(&format!("{name}.encoding")) {
            Some(_) => decode(text).unwrap_or_default(),
            None => text.to_owned(),
        }
    }

    /// The Kubernetes version that its maker has marked it with.
    pub fn version_mark(&self) -> Option<&str> {
        self.extra_config.get("kedge.version").map(String::as_str)
    }
}

/// An address from VMware's range that was not given out before.
pub fn mac(world: &mut World) -> String {
    let [.., high, middle, low] = world.next_serial().to_be_bytes();
    format!("00:50:56:{:02x}:{middle:02x}:{low:02x}", high | 0x80)
}
