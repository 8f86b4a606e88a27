//! The members of a kubeadm cluster's etcd, stacked or on machines of its own.

mod membership;

use std::collections::BTreeSet;
use std::fmt;

pub use self::membership::{Amendment, Duty, Membership, Motion};
use crate::{Observable, ResourceId};

/// Who the members are and how they are, as told at some addresses. That nobody answers is an
/// observation too, and no fault: it is so while the first member boots.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roster {
    /// In the order of their IDs.
    pub members: Vec<Member>,
    /// What is wrong, if no member is healthy.
    pub trouble: Option<String>,
}

/// One member.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Member {
    /// etcd's ID for it.
    pub id: u64,
    /// Its host name, once it has started.
    pub name: String,
    /// The IP address at which its peers look for it.
    pub address: String,
    /// Whether it has no vote yet.
    pub is_learner: bool,
    /// Whether it answers, knows a leader, and has no alarm.
    pub is_healthy: bool,
    /// Whether it is the leader.
    pub is_leader: bool,
}

impl Observable for Roster {
    const KIND: &'static str = "etcd-roster";
}

impl Roster {
    /// The lookup that asks at these IP addresses.
    pub fn id<'a>(cluster: &ResourceId, addresses: impl Iterator<Item = &'a str>) -> ResourceId {
        cluster.part::<Self>(&Vec::from_iter(BTreeSet::from_iter(addresses)).join(","))
    }

    /// The addresses that a lookup asks at.
    pub fn addresses(id: &ResourceId) -> impl Iterator<Item = &str> {
        id.name.split(',').filter(|it| !it.is_empty())
    }

    /// The members that count towards the quorum.
    pub fn voters(&self) -> impl Iterator<Item = &Member> + Clone {
        self.members.iter().filter(|it| !it.is_learner)
    }

    /// Whether a majority of the voters is healthy.
    pub fn has_quorum(&self) -> bool {
        is_majority(self.voters().filter(|it| it.votes()).count(), self.voters().count())
    }

    /// Whether that would still be so without this member.
    pub fn can_spare(&self, member: &Member) -> bool {
        let others = self.voters().filter(|it| it.id != member.id);
        is_majority(others.clone().filter(|it| it.votes()).count(), others.count())
    }

    /// Whether it would still be so with one more voter, which is down.
    pub fn can_carry_another(&self) -> bool {
        is_majority(self.voters().filter(|it| it.votes()).count(), self.voters().count() + 1)
    }
}

fn is_majority(some: usize, all: usize) -> bool {
    some > all / 2
}

impl Member {
    /// Whether it is a healthy voter.
    pub fn votes(&self) -> bool {
        self.is_healthy && !self.is_learner
    }
}

/// `etcd member tern-x7k2p`, or `the etcd learner at 10.0.0.7`.
impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = if self.is_learner { "learner" } else { "member" };
        match self.name.as_str() {
            "" => write!(f, "the etcd {noun} at {}", self.address),
            name => write!(f, "etcd {noun} {name}"),
        }
    }
}

/// Where the member at an IP address answers clients.
pub fn client_url(address: &str) -> String {
    url(address, 2379)
}

/// Where it answers its peers.
pub fn peer_url(address: &str) -> String {
    url(address, 2380)
}

fn url(address: &str, port: u16) -> String {
    match address.contains(':') {
        true => format!("https://[{address}]:{port}"),
        false => format!("https://{address}:{port}"),
    }
}
