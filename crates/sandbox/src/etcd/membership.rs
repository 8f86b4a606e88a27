//! Changes of membership and leadership, with the refusals of etcd's strict reconfiguration check.

use jiff::{SignedDuration, Timestamp};

use super::{Cluster, Member, elect, fresh_id};
use crate::state::World;

/// How long a learner takes to catch up, and a voter to count as connected.
const SETTLING: SignedDuration = SignedDuration::from_secs(5);

/// An error of etcd: its gRPC code and its words.
#[derive(Clone, Copy, Debug)]
pub struct Refusal(pub u8, pub &'static str);

pub const TIMED_OUT: Refusal = Refusal(14, "etcdserver: request timed out");
const UNHEALTHY: Refusal = Refusal(14, "etcdserver: unhealthy cluster");
const NOT_FOUND: Refusal = Refusal(5, "etcdserver: member not found");
const TOO_FEW: Refusal =
    Refusal(2, "etcdserver: re-configuration failed due to not enough started members");

fn require(holds: bool, refusal: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(refusal) }
}

fn is_settled(member: &Member, world: &World, now: Timestamp) -> bool {
    member.is_running(world) && member.process.as_ref().is_some_and(|it| it.since + SETTLING <= now)
}

fn quorate<'a>(world: &'a World, key: &str) -> Result<&'a Cluster, Refusal> {
    world.etcds.get(key).filter(|it| it.has_quorum(world)).ok_or(TIMED_OUT)
}

fn change(world: &mut World, key: &str, change: impl FnOnce(&mut Cluster)) {
    if let Some(cluster) = world.etcds.get_mut(key) {
        change(cluster);
    }
    elect(world);
}

/// Adds a member that has yet to start, and gives its ID.
pub fn add(
    world: &mut World,
    key: &str,
    peer_url: &str,
    is_learner: bool,
    now: Timestamp,
) -> Result<u64, Refusal> {
    let cluster = quorate(world, key)?;
    require(cluster.voters().all(|it| is_settled(it, world, now)), UNHEALTHY)?;
    let is_new = cluster.members.iter().all(|it| it.peer_url != peer_url);
    require(is_new, Refusal(9, "etcdserver: Peer URLs already exists"))?;
    let has_room = !is_learner || cluster.members.iter().all(|it| !it.is_learner);
    require(has_room, Refusal(9, "etcdserver: too many learner members in cluster"))?;
    let member =
        Member { id: fresh_id(world), peer_url: peer_url.into(), is_learner, process: None };
    let id = member.id;
    change(world, key, |it| it.members.push(member));
    Ok(id)
}

pub fn promote(world: &mut World, key: &str, id: u64, now: Timestamp) -> Result<(), Refusal> {
    let member = quorate(world, key)?.member(id).ok_or(NOT_FOUND)?;
    require(member.is_learner, Refusal(9, "etcdserver: can only promote a learner member"))?;
    let behind = "etcdserver: can only promote a learner member which is in sync with leader";
    require(is_settled(member, world, now), Refusal(9, behind))?;
    change(world, key, |cluster| {
        cluster.members.iter_mut().filter(|it| it.id == id).for_each(|it| it.is_learner = false);
    });
    Ok(())
}

pub fn remove(world: &mut World, key: &str, id: u64, now: Timestamp) -> Result<(), Refusal> {
    let cluster = quorate(world, key)?;
    let member = cluster.member(id).ok_or(NOT_FOUND)?;
    if !member.is_learner {
        let others = Vec::from_iter(cluster.voters().filter(|it| it.id != id));
        let started = others.iter().filter(|it| it.process.is_some()).count();
        require(started * 2 > others.len(), TOO_FEW)?;
        let connected = others.iter().filter(|it| is_settled(it, world, now)).count();
        require(!member.is_running(world) || connected * 2 > others.len(), UNHEALTHY)?;
    }
    change(world, key, |it| it.members.retain(|it| it.id != id));
    Ok(())
}

/// Hands the leadership from the member that was asked to another.
pub fn move_leader(world: &mut World, key: &str, asked: u64, to: u64) -> Result<(), Refusal> {
    let cluster = quorate(world, key)?;
    require(cluster.leader == Some(asked), Refusal(9, "etcdserver: not leader"))?;
    let heir = cluster.voters().find(|it| it.id == to);
    let heir = heir.ok_or(Refusal(9, "etcdserver: bad leader transferee"))?;
    require(
        heir.is_running(world),
        Refusal(14, "etcdserver: request timed out, leader transfer took too long"),
    )?;
    change(world, key, |it| (it.leader, it.term) = (Some(to), it.term + 1));
    Ok(())
}
