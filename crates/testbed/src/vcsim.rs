//! vcsim, the vCenter simulator of govmomi.

use std::collections::BTreeMap;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::Port;
use crate::daemon::Daemon;

/// A vCenter on loopback, over TLS, until it is dropped.
///
/// It has the datacenter `DC0`, with `/DC0/network/VM Network`, `/DC0/datastore/LocalDS_0`,
/// `/DC0/host/DC0_C0/Resources` and the folder `/DC0/vm`, and no VM. Tests look at it through
/// its [`Inventory`].
pub struct Vcsim {
    _daemon: Daemon,
    /// What it holds.
    pub inventory: Inventory,
    port: Port,
    _folder: TempDir,
}

impl Vcsim {
    /// Its only user.
    pub const USERNAME: &str = "operator@vsphere.local";
    /// That user's password.
    pub const PASSWORD: &str = "s3cret<&>'pass";

    /// Starts one, and waits until it answers.
    pub fn start() -> Self {
        let (folder, port) = (TempDir::new().unwrap(), Port::reserve());
        let flags = flags(&format!("127.0.0.1:{}", port.number));
        let mut daemon = Daemon::start("vcsim", folder.path(), &flags);
        let inventory = Inventory::of(folder.path());
        daemon.await_ready(|| inventory.is_open());
        Self { _daemon: daemon, inventory, port, _folder: folder }
    }

    /// Its address and port.
    pub fn server(&self) -> String {
        format!("127.0.0.1:{}", self.port.number)
    }
}

/// The flags of a vcsim that listens at `address`.
pub(crate) fn flags(address: &str) -> String {
    format!("-listen {address} -username {} -password {}", Vcsim::USERNAME, Vcsim::PASSWORD)
}

/// A VM, as govmomi's client reads it.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub struct Vm {
    /// Its managed object's ID, such as `vm-57`.
    pub id: String,
    /// Its name.
    pub name: String,
    /// The UUID that its guest sees.
    pub bios_uuid: String,
    /// Whether it is powered on.
    pub is_on: bool,
    /// Its CPUs.
    pub cpus: u32,
    /// Its memory.
    pub memory_mib: u32,
    /// The size of its disks together.
    pub disk_gib: u32,
    /// The addresses of its network cards.
    pub macs: Vec<String>,
    /// Its advanced settings, with guestinfo.
    pub extra_config: BTreeMap<String, String>,
}

/// What a vcsim holds, read and changed through its side door, which is a Unix socket.
#[derive(Clone)]
pub struct Inventory {
    door: PathBuf,
}

impl Inventory {
    /// That of the vcsim that runs in `folder`.
    pub(crate) fn of(folder: &Path) -> Self {
        Self { door: folder.join("door") }
    }

    pub(crate) fn is_open(&self) -> bool {
        UnixStream::connect(&self.door).is_ok()
    }

    /// The thumbprint of its certificate by `sha1` or `sha256`, in hex with colons.
    pub fn thumbprint(&self, digest: &str) -> String {
        self.ask(json!({"do": "thumbprints"})).unwrap()[digest].as_str().unwrap().into()
    }

    /// Makes a folder such as `/DC0/vm/quay`.
    pub fn add_folder(&self, path: &str) {
        self.ask(json!({"do": "folder", "name": path})).unwrap();
    }

    /// Makes a template such as `/DC0/vm/ubuntu`, with a disk of 20 GiB, a network card, a
    /// snapshot, and tags such as `os:ubuntu`.
    pub fn add_template(&self, path: &str, tags: &[&str]) {
        self.ask(json!({"do": "template", "name": path, "tags": tags})).unwrap();
    }

    /// Every VM but the templates.
    pub fn vms(&self) -> Vec<Vm> {
        serde_json::from_value(self.ask(json!({"do": "vms"})).unwrap()["vms"].take()).unwrap()
    }

    /// The name of the template that a VM was cloned from.
    pub fn template_of(&self, vm: &Vm) -> String {
        self.ask(json!({"do": "source", "id": vm.id})).unwrap()["name"].as_str().unwrap().into()
    }

    /// How many sessions of the SOAP API are open.
    pub fn sessions(&self) -> u64 {
        self.ask(json!({"do": "sessions"})).unwrap()["count"].as_u64().unwrap()
    }

    /// Reports a guest's address, as VMware Tools would. It fails if the VM has gone.
    pub fn report_address(&self, vm: &Vm, address: &str) -> Result<(), String> {
        let report = json!({"SET.guest.ipAddress": address});
        self.ask(json!({"do": "configure", "id": vm.id, "extraConfig": report})).map(drop)
    }

    fn ask(&self, request: Value) -> Result<Value, String> {
        let door = UnixStream::connect(&self.door).expect("vcsim has ended");
        serde_json::to_writer(&door, &request).unwrap();
        let answer: Value = serde_json::from_reader(std::io::BufReader::new(door)).unwrap();
        answer["error"].as_str().map(str::to_owned).map_or(Ok(answer), Err)
    }
}
