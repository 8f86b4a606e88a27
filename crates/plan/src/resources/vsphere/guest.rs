//! What a guest finds in `guestinfo` when it first boots.

use std::fmt;

use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::{Vm, WantedVm};

/// What cloud-init runs. It holds keys, and shows only as its digest.
#[derive(Clone, PartialEq)]
pub struct UserData(Vec<u8>);

impl UserData {
    /// These bytes.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self(bytes.into())
    }

    /// The bytes, for the driver.
    pub fn reveal(&self) -> &[u8] {
        &self.0
    }

    /// Tells it from other user data.
    pub fn digest(&self) -> String {
        Sha256::digest(&self.0)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl fmt::Debug for UserData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "UserData({})", self.digest())
    }
}

/// All that a VM is given just before it is started.
#[derive(Clone, Debug, PartialEq)]
pub struct Guest {
    /// cloud-init's metadata, as JSON.
    pub metadata: String,
    /// Its user data.
    pub user_data: UserData,
    /// The IDs of its tags in vCenter.
    pub tags: Vec<String>,
}

impl Guest {
    /// The metadata needs the BIOS UUID and the MAC addresses, which only the VM itself has.
    pub(super) fn of(vm: &Vm, name: &str, wanted: &WantedVm, user_data: UserData) -> Self {
        let cards = wanted.hardware.cards.iter().zip(&vm.cards).enumerate();
        let ethernets = Map::from_iter(cards.map(|(index, (wanted, card))| {
            let mut ethernet = wanted.netplan.clone();
            ethernet.insert("match".into(), json!({ "macaddress": card.mac }));
            (format!("id{index}"), ethernet.into())
        }));
        let expects = |dhcp: &str, separator: char| {
            ethernets.values().any(|ethernet| {
                let fixed = ethernet["addresses"].as_array().into_iter().flatten();
                let mut fixed = fixed.filter_map(Value::as_str);
                ethernet[dhcp] == true || fixed.any(|address| address.contains(separator))
            })
        };
        let metadata = json!({
            "instance-id": name,
            "local-hostname": name,
            "provider_id": vm.provider_id(),
            "wait-on-network": { "ipv4": expects("dhcp4", '.'), "ipv6": expects("dhcp6", ':') },
            "network": { "version": 2, "ethernets": ethernets },
        });
        Self { metadata: metadata.to_string(), user_data, tags: wanted.placement.tags.clone() }
    }
}
