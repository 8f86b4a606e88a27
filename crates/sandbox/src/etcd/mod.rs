//! etcd's membership: voters and learners, the leader, and quorum. It holds no data.

mod gateway;
mod membership;
mod view;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use self::gateway::{PORT, is_write};
pub use self::membership::{Refusal, add, promote};
pub use self::view::{Etcd, EtcdMember};
use crate::entropy;
use crate::state::{Row, World};

/// The service that calls to a member are logged under, and that faults select them by.
pub const SERVICE: &str = "etcd";

/// One etcd cluster.
#[derive(Clone, Serialize, Deserialize)]
pub struct Cluster {
    pub id: u64,
    /// The certificate authority of its members and clients, in PEM.
    pub authority: String,
    pub members: Vec<Member>,
    pub leader: Option<u64>,
    pub term: u64,
}

impl Row for Cluster {}

#[derive(Clone, Serialize, Deserialize)]
pub struct Member {
    pub id: u64,
    pub peer_url: String,
    pub is_learner: bool,
    /// Set once it has started.
    pub process: Option<Process>,
}

/// A member as it runs on a machine.
#[derive(Clone, Serialize, Deserialize)]
pub struct Process {
    pub name: String,
    pub guest: String,
    /// The address that it listens on, and that its certificates name.
    pub address: String,
    pub since: Timestamp,
}

pub fn peer_url(address: &str) -> String {
    format!("https://{address}:2380")
}

impl Process {
    pub fn client_url(&self) -> String {
        format!("https://{}:{PORT}", self.address)
    }
}

impl Member {
    pub fn is_running(&self, world: &World) -> bool {
        let is_up =
            |it: &Process| world.guests.get(&it.guest).is_some_and(|g| g.is_at(&it.address));
        self.process.as_ref().is_some_and(is_up)
    }

    pub fn is_on(&self, guest: &str) -> bool {
        self.process.as_ref().is_some_and(|it| it.guest == guest)
    }
}

impl Cluster {
    pub fn key(&self) -> String {
        self.id.to_string()
    }

    pub fn member(&self, id: u64) -> Option<&Member> {
        self.members.iter().find(|it| it.id == id)
    }

    pub fn voters(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|it| !it.is_learner)
    }

    pub fn has_quorum(&self, world: &World) -> bool {
        self.voters().filter(|it| it.is_running(world)).count() * 2 > self.voters().count()
    }

    /// Whether a client that knows these URLs finds a voter at one of them.
    pub fn answers_at(&self, urls: &[String], world: &World) -> bool {
        let is_known = |it: &Process| urls.contains(&it.client_url());
        self.voters().any(|it| it.process.as_ref().is_some_and(is_known) && it.is_running(world))
    }
}

/// An ID that uses all 64 bits, as etcd's do.
fn fresh_id(world: &mut World) -> u64 {
    let digits = entropy::hex(&format!("etcd/{}", world.next_serial()), 16);
    u64::from_str_radix(&digits, 16).unwrap_or(u64::MAX)
}

/// Starts a new cluster of one member, and gives its key.
pub fn found(world: &mut World, authority: &str, process: Process) -> String {
    let (id, peer_url) = (fresh_id(world), peer_url(&process.address));
    let members = vec![Member { id, peer_url, is_learner: false, process: Some(process) }];
    let (leader, authority) = (Some(id), authority.to_owned());
    let cluster = Cluster { id: fresh_id(world), authority, members, leader, term: 2 };
    let key = cluster.key();
    world.etcds.insert(key.clone(), cluster);
    key
}

/// Starts the member that was added for a process's address. False if there is none.
pub fn start(world: &mut World, key: &str, process: Process) -> bool {
    let url = peer_url(&process.address);
    let mut members = world.etcds.get_mut(key).into_iter().flat_map(|it| &mut it.members);
    let member = members.find(|it| it.peer_url == url && it.process.is_none());
    let is_started = member.map(|it| it.process = Some(process)).is_some();
    elect(world);
    is_started
}

/// The cluster and the member that answer clients at an address.
pub fn at<'a>(world: &'a World, address: &str) -> Option<(&'a Cluster, &'a Member)> {
    let is_there = |it: &&Member| {
        it.process.as_ref().is_some_and(|it| it.address == address) && it.is_running(world)
    };
    world.etcds.under("").find_map(|it| Some((it, it.members.iter().find(is_there)?)))
}

/// Gives a leader to each cluster that has quorum, and takes it from the others.
pub fn elect(world: &mut World) {
    let change = |cluster: &Cluster| {
        let running = || cluster.voters().filter(|it| it.is_running(world)).map(|it| it.id);
        let leader = running().find(|id| Some(*id) == cluster.leader).or_else(|| running().next());
        let leader = leader.filter(|_| cluster.has_quorum(world));
        (leader != cluster.leader).then(|| (cluster.key(), leader))
    };
    for (key, leader) in Vec::from_iter(world.etcds.under("").filter_map(change)) {
        if let Some(cluster) = world.etcds.get_mut(&key) {
            (cluster.leader, cluster.term) = (leader, cluster.term + 1);
        }
    }
}
