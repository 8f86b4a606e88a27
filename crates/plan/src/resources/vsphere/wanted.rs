//! What a dialect asks of a VM.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use serde_json::{Map, Value};

use super::{Placement, UserData};
use crate::Pending;

/// Advanced settings, which the API calls `extraConfig`. An empty value removes its key.
pub type Settings = BTreeMap<String, String>;

/// A VM, as it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedVm {
    /// The BIOS UUID that the spec gives it. Such a VM has been made already.
    pub named: Option<String>,
    /// Where it goes, and what it is made from.
    pub placement: Placement,
    /// How it is cloned.
    pub cloning: Cloning,
    /// Its hardware.
    pub hardware: Hardware,
    /// The user's own advanced settings.
    pub settings: Settings,
    /// The advanced settings by which its group finds it again.
    pub marks: Settings,
    /// Its user data. That is worked out only for a VM that may be yet to boot.
    pub user_data: Option<Pending<UserData>>,
    /// Whether it has joined its cluster, and so is done with its user data.
    pub has_joined: bool,
    /// An address that it may hold for the cluster, and that is not its own.
    pub endpoint: Option<String>,
    /// How it is stopped before it is deleted.
    pub power_off: PowerOff,
    /// The fields that cannot change once it is made: the text of each, by its path.
    pub fixed: BTreeMap<String, String>,
}

/// How a VM is cloned.
#[derive(Clone, Debug, PartialEq)]
pub enum Cloning {
    /// With disks of its own.
    Full,
    /// Linked to the template's current snapshot, or else in full.
    Either,
    /// The same, but that a full clone is worth a warning.
    Linked,
    /// Linked to the snapshot of this name.
    Snapshot(String),
}

/// What a VM has in place of its template's hardware.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hardware {
    /// The least version of the virtual hardware: 19 for `vmx-19`.
    pub version: Option<u32>,
    /// Its processors.
    pub cpus: i32,
    /// How many of them share a socket.
    pub cores_per_socket: Option<i32>,
    /// Its memory.
    pub memory_mib: i64,
    /// Whether it can run virtual machines.
    pub nested: Option<bool>,
    /// The sizes of the template's disks, in order; 0 leaves one as it is, and so does a linked
    /// clone.
    pub disks_gib: Vec<i32>,
    /// Empty disks to add.
    pub data_disks: Vec<DataDisk>,
    /// One card for each network of its [`Placement`].
    pub cards: Vec<NewCard>,
}

/// An empty disk.
#[derive(Clone, Debug, PartialEq)]
pub struct DataDisk {
    /// Its size.
    pub gib: i32,
    /// Whether it takes room only as it fills; as its datastore likes if unset.
    pub is_thin: Option<bool>,
    /// Whether it is zeroed when it is made.
    pub is_zeroed: bool,
}

/// A network card.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NewCard {
    /// Its MAC address; vCenter's choice if unset.
    pub mac: Option<String>,
    /// Its entry under netplan's `ethernets`, but for `match`.
    pub netplan: Map<String, Value>,
}

/// How a VM is stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PowerOff {
    /// At once.
    Hard,
    /// By its guest, however long that takes.
    Soft,
    /// By its guest, or else at once after this long.
    SoftWithin(SignedDuration),
}

/// What a VM is cloned with.
#[derive(Clone, Debug, PartialEq)]
pub struct NewVm {
    /// Its [instance UUID](super::VirtualMachine::instance_uuid).
    pub instance_uuid: String,
    /// Where it goes, and what it is made from.
    pub placement: Placement,
    /// How it is cloned.
    pub cloning: Cloning,
    /// The sizes that its disks will be given, which cannot be less than the template's.
    pub disks_gib: Vec<i32>,
    /// Its advanced settings, with its proof of ownership.
    pub settings: Settings,
}
