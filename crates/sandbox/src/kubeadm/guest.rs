//! The operating system of a virtual machine, and its life.

use std::net::Ipv4Addr;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Step, boot, controllers};
use crate::etcd;
use crate::state::{Row, World};

/// From the power button to an address.
const START_UP: SignedDuration = SignedDuration::from_secs(15);

/// Where DHCP's addresses begin: a range that is set aside for tests of networks.
const LEASES: Ipv4Addr = Ipv4Addr::new(198, 18, 0, 10);

/// What is on a machine's disk.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Image {
    /// That of kubeadm and the kubelet. Without one, they are of whichever version is asked for.
    pub version: Option<String>,
    /// Whether its kernel panics.
    pub is_broken: bool,
}

/// A machine that has been powered on, under the key of its VM.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Guest {
    /// The VM's.
    pub name: String,
    pub bios_uuid: String,
    pub image: Image,
    /// Set when cloud-init has run, which it does once.
    pub hostname: Option<String>,
    pub address: Option<String>,
    pub is_on: bool,
    pub is_up: bool,
    /// When it last went down.
    pub down_since: Option<Timestamp>,
    pub log: Vec<String>,
    /// The key of the cluster that its kubelet belongs to.
    pub cluster: Option<String>,
    pub api_server: Option<ApiServer>,
}

impl Row for Guest {}

/// The static pods of a control-plane machine.
#[derive(Clone, Serialize, Deserialize)]
pub struct ApiServer {
    pub version: String,
    /// The address that it advertises, and that its certificate names.
    pub address: String,
    pub port: u64,
    /// Empty if it uses the member on its own machine.
    pub external_etcd: Vec<String>,
    /// Whether the cluster's endpoint can lead to it.
    pub takes_endpoint: bool,
    pub has_kube_vip: bool,
    /// When its certificates end.
    pub expires: Timestamp,
}

impl Guest {
    pub fn is_alive(&self) -> bool {
        self.is_on && self.is_up
    }

    pub fn is_at(&self, address: &str) -> bool {
        self.is_alive() && self.address.as_deref() == Some(address)
    }

    /// The etcd that holds its cluster.
    pub fn etcd<'a>(&self, world: &'a World) -> Option<&'a etcd::Cluster> {
        world.etcds.get(&world.kubeadm_clusters.get(self.cluster.as_ref()?)?.etcd)
    }

    /// Its API server, if that can answer.
    pub fn serving(&self, world: &World, now: Timestamp) -> Option<&ApiServer> {
        let server =
            self.api_server.as_ref().filter(|it| self.is_at(&it.address) && now < it.expires)?;
        let etcd = self.etcd(world).filter(|it| it.leader.is_some())?;
        let local = [format!("https://{}:{}", server.address, etcd::PORT)];
        let urls = if server.external_etcd.is_empty() { &local[..] } else { &server.external_etcd };
        etcd.answers_at(urls, world).then_some(server)
    }
}

/// Powers a machine on. `new` is what it is the first time.
pub fn start(world: &mut World, key: &str, new: Guest, now: Timestamp) {
    let guest = world.guests.get(key).cloned().unwrap_or(new);
    world.guests.insert(key.to_owned(), Guest { is_on: true, ..guest });
    world.schedule(now + START_UP, Step::Start(key.to_owned()).into());
}

pub(super) fn come_up(world: &mut World, key: &str, now: Timestamp) {
    let Some(mut guest) = world.guests.get(key).filter(|it| it.is_on).cloned() else { return };
    if guest.image.is_broken {
        return log(world, key, "Kernel panic - not syncing: unable to mount the root file system");
    }
    if guest.hostname.is_none() {
        let [metadata, user_data] = ["metadata", "userdata"].map(|it| world.guestinfo(key, it));
        let metadata: Value = serde_saphyr::from_str(&metadata).unwrap_or_default();
        let hostname = metadata["local-hostname"].as_str().unwrap_or("localhost");
        guest.hostname = Some(hostname.to_owned());
        guest.address = match address(&metadata, &world.macs(key)) {
            Addressing::Static(address) => Some(address),
            Addressing::Dhcp => Some(lease(world)),
            Addressing::None => None,
        };
        world.guests.insert(key.to_owned(), guest);
        boot::begin(world, key, &metadata, &user_data, now);
    }
    change(world, key, now, |it| (it.is_up, it.down_since) = (true, None));
}

enum Addressing {
    Static(String),
    Dhcp,
    None,
}

/// What the metadata's netplan does for the first of these cards that it matches.
fn address(metadata: &Value, macs: &[String]) -> Addressing {
    let Some(cards) = metadata["network"]["ethernets"].as_object() else { return Addressing::Dhcp };
    let is_there = |card: &&Value| {
        let mac = card["match"]["macaddress"].as_str();
        mac.is_none_or(|mac| macs.iter().any(|it| it.eq_ignore_ascii_case(mac)))
    };
    let configured = |card: &Value| match card["addresses"][0].as_str() {
        Some(it) => Some(Addressing::Static(it.split('/').next()?.to_owned())),
        None => (card["dhcp4"] == true).then_some(Addressing::Dhcp),
    };
    cards.values().filter(is_there).find_map(configured).unwrap_or(Addressing::None)
}

fn lease(world: &mut World) -> String {
    let count = world.serials.get("leases").copied().unwrap_or_default();
    world.serials.insert("leases".to_owned(), count + 1);
    Ipv4Addr::from_bits(LEASES.to_bits() + (count % 130_000) as u32).to_string()
}

/// What VMware Tools reports of a machine's first card: also the endpoint of its cluster, while it
/// holds that, and a link-local address.
pub fn reported_addresses(world: &World, key: &str, now: Timestamp) -> Vec<String> {
    let guest = world.guests.get(key).filter(|it| it.is_alive());
    let Some((guest, own)) = guest.and_then(|it| Some((it, it.address.clone()?))) else {
        return Vec::new();
    };
    let endpoint = || {
        guest.api_server.as_ref().filter(|it| it.has_kube_vip)?;
        let endpoint = &world.kubeadm_clusters.get(guest.cluster.as_ref()?)?.endpoint;
        super::cluster::at(world, endpoint, now).filter(|it| it.2.address == own)?;
        endpoint.rsplit_once(':')?.0.parse::<Ipv4Addr>().ok().map(|it| it.to_string())
    };
    endpoint().into_iter().chain([own, "fe80::250:56ff:fe80:1".into()]).collect()
}

/// Gives a machine a new address, as a DHCP server that has lost its leases does.
pub fn readdress(world: &mut World, key: &str, now: Timestamp) {
    let address = lease(world);
    change(world, key, now, |it| it.address = Some(address));
}

/// Stops a machine. It comes back only when it is powered on.
pub fn halt(world: &mut World, key: &str, now: Timestamp) {
    change(world, key, now, |guest| {
        (guest.is_on, guest.is_up) = (false, false);
        guest.down_since.get_or_insert(now);
    });
}

/// Forgets a machine whose disk is gone, and any cluster that was left only there.
pub fn discard(world: &mut World, key: &str, now: Timestamp) {
    halt(world, key, now);
    world.guests.remove(key);
    let has_a_disk = |it: &etcd::Member| {
        it.process.as_ref().is_some_and(|it| world.guests.get(&it.guest).is_some())
    };
    let lost = world.etcds.under("").filter(|it| !it.members.iter().any(has_a_disk));
    for key in Vec::from_iter(lost.map(etcd::Cluster::key)) {
        world.etcds.remove(&key);
        super::cluster::forget(world, &key);
    }
}

fn change(world: &mut World, key: &str, now: Timestamp, change: impl FnOnce(&mut Guest)) {
    if let Some(guest) = world.guests.get_mut(key) {
        change(guest);
    }
    etcd::elect(world);
    let clusters = Vec::from_iter(world.kubeadm_clusters.entries("").map(|it| it.0.clone()));
    for cluster in clusters {
        world.schedule(now + controllers::MONITOR_GRACE, Step::Tend(cluster).into());
    }
}

/// Adds a line to a machine's log, unless that is its last.
pub(super) fn log(world: &mut World, key: &str, line: &str) {
    if world.guests.get(key).is_some_and(|it| it.log.last().is_none_or(|last| last != line)) {
        world.guests.get_mut(key).into_iter().for_each(|it| it.log.push(line.to_owned()));
    }
}
