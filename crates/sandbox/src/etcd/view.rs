//! What a test sees of etcd.

use crate::Sandbox;

/// An etcd cluster.
#[derive(Clone, Debug)]
pub struct Etcd {
    /// Its members, oldest first.
    pub members: Vec<EtcdMember>,
    /// Whether most of its voters are running.
    pub has_quorum: bool,
}

/// A member of an [`Etcd`].
#[derive(Clone, Debug)]
pub struct EtcdMember {
    /// Its name; empty if it has never started.
    pub name: String,
    /// The address in its peer URL.
    pub address: String,
    /// Whether it has no vote.
    pub is_learner: bool,
    /// Whether it has started, and its machine is up at that address.
    pub is_running: bool,
    /// Whether it leads.
    pub is_leader: bool,
}

impl Sandbox {
    /// Every etcd that has a member on some machine.
    pub fn etcds(&self) -> Vec<Etcd> {
        let world = &self.current().world;
        let view = |cluster: &super::Cluster| {
            let members = cluster.members.iter().map(|it| EtcdMember {
                name: it.process.iter().map(|it| it.name.as_str()).collect(),
                address: it
                    .peer_url
                    .trim_start_matches("https://")
                    .trim_end_matches(":2380")
                    .into(),
                is_learner: it.is_learner,
                is_running: it.is_running(world),
                is_leader: cluster.leader == Some(it.id),
            });
            Etcd { members: members.collect(), has_quorum: cluster.has_quorum(world) }
        };
        world.etcds.under("").map(view).collect()
    }

    /// Each time that a client cost an etcd its quorum, left an API server with no live endpoint
    /// of its external etcd, or had a cluster founded twice. Deleting a cluster does the first two.
    pub fn hazards(&self) -> Vec<String> {
        self.current().world.hazards.under("").map(|it| it.0.clone()).collect()
    }
}
