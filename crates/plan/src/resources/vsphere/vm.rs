//! One VM, as vCenter describes it.

use jiff::Timestamp;

use super::{CLONED, FITTED, OWNER, STAGE, Settings};
use crate::resources::machine::{Address, Computer};

/// A VM in any state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vm {
    /// The ID of its managed object, such as `vm-57`.
    pub reference: String,
    /// Its name in vCenter.
    pub name: String,
    /// The UUID that its guest sees.
    pub bios_uuid: String,
    /// Whether vCenter is still cloning it, and does not show its settings yet.
    pub is_forming: bool,
    /// Whether it is a template.
    pub is_template: bool,
    /// Whether it has a proof of ownership without the instance UUID that goes with that. A clone
    /// or a restored backup has the settings of its original, and a UUID of its own.
    pub is_copy: bool,
    /// Why vCenter cannot reach it: `disconnected`, `orphaned`, `inaccessible` or `invalid`.
    pub cut_off: Option<String>,
    /// Whether it is powered on.
    pub is_on: bool,
    /// Whether it is suspended.
    pub is_suspended: bool,
    /// When it was powered on, while it is.
    pub booted_at: Option<Timestamp>,
    /// The version of its virtual hardware: 19 for `vmx-19`.
    pub hardware_version: u32,
    /// The size of each disk, rounded up.
    pub disks_gib: Vec<i32>,
    /// Its network cards, in order.
    pub cards: Vec<Card>,
    /// Its advanced settings that begin with `kedge.`.
    pub marks: Settings,
    /// The [digest](super::UserData::digest) of the user data in its `guestinfo`.
    pub user_data: Option<String>,
}

/// A network card.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Card {
    /// Its MAC address.
    pub mac: String,
    /// Whether it is plugged in.
    pub is_connected: bool,
    /// The addresses that the guest reports for it, IPv4 first, but for the link-local ones.
    pub addresses: Vec<String>,
}

impl Vm {
    /// One of Kedge's advanced settings.
    pub fn mark(&self, key: &str) -> Option<&str> {
        self.marks.get(key).map(String::as_str)
    }

    /// Its proof of ownership.
    pub fn owner(&self) -> Option<&str> {
        self.mark(OWNER).filter(|_| !self.is_copy)
    }

    /// Whether it has all that it needs to be started.
    pub fn is_built(&self) -> bool {
        !self.is_forming && !matches!(self.mark(STAGE), Some(CLONED | FITTED))
    }

    /// What its Node's `spec.providerID` should be.
    pub fn provider_id(&self) -> String {
        format!("vsphere://{}", self.bios_uuid)
    }

    /// The BIOS UUID in a provider ID.
    pub fn named_by(provider_id: &str) -> Option<String> {
        provider_id.strip_prefix("vsphere://").map(str::to_ascii_lowercase)
    }

    /// Its own addresses. kube-vip puts the cluster's `endpoint` beside them on one machine.
    pub fn addresses<'a>(&'a self, endpoint: Option<&'a str>) -> impl Iterator<Item = &'a str> {
        let all = self.cards.iter().flat_map(|card| &card.addresses).map(String::as_str);
        let has_another = all.clone().any(|address| Some(address) != endpoint);
        all.filter(move |address| !has_another || Some(*address) != endpoint)
    }

    /// What the machine layer knows of it.
    pub fn computer(&self, name: &str, endpoint: Option<&str>, started_at: Timestamp) -> Computer {
        let addresses = self.addresses(endpoint).map(|address| ("InternalIP", address));
        let addresses = addresses.chain([("Hostname", name), ("InternalDNS", name)]);
        let address =
            |(kind, value): (&str, &str)| Address { kind: kind.into(), value: value.into() };
        Computer {
            provider_id: self.provider_id(),
            started_at,
            born_at: self.mark(super::BORN).and_then(|it| it.parse().ok()),
            zone: None,
            addresses: addresses.map(address).collect(),
            uuid: Some(self.bios_uuid.clone()),
            is_interruptible: false,
        }
    }
}
