//! Changing who is a member: one change at a time, and only to the roster that it was planned for.

use kedge_api::ObjectKey;

use super::{Member, Roster};
use crate::resources::machine::{Council, Group, Role};
use crate::resources::workload::place;
use crate::{Code, Lock, Observable, Pending, Planner, Resource, ResourceId, Step};

/// One object's say in the membership. There is nothing to read: the [`Roster`] is a lookup, since
/// where to ask for it changes with the machines.
#[derive(Clone, Debug, PartialEq)]
pub struct Membership;

/// What an object has to see to.
#[derive(Clone, Debug, PartialEq)]
pub enum Duty {
    /// A group has each member belong to a machine, and lets the machines of an EtcdCluster in.
    Keep,
    /// A Machine that is being deleted leaves this group, once that can do without it.
    Leave(ObjectKey),
}

/// A change to the membership.
#[derive(Clone, Debug, PartialEq)]
pub struct Amendment {
    /// The members, which must still be so.
    pub roster: Roster,
    /// The change.
    pub motion: Motion,
}

/// What an [`Amendment`] does.
#[derive(Clone, Debug, PartialEq)]
pub enum Motion {
    /// Adds a learner at this IP address. It has no vote, so one that never starts costs nothing.
    Admit(String),
    /// Gives the learner with this ID its vote.
    Promote(u64),
    /// Makes the member with this ID the leader.
    Elect(u64),
    /// Removes the member with this ID.
    Remove(u64),
}

impl Observable for Membership {
    const KIND: &'static str = "etcd-membership";
}

impl Membership {
    /// The slot in which a group [keeps](Duty::Keep) its members.
    pub const SLOT: &str = "etcd";

    /// The say of this object.
    pub fn id(cluster: &ResourceId, object: &ObjectKey) -> ResourceId {
        cluster.part::<Self>(&format!("{} {}", object.kind, object.name))
    }
}

impl Resource for Membership {
    const NOUN: &'static str = "etcd membership of";
    const IS_CONSISTENT: bool = true;
    /// `None` leaves it as it is.
    type Wanted = Option<Duty>;
    type Action = Amendment;

    place!();

    fn vacated() -> Option<Self::Wanted> {
        Some(None)
    }

    fn create(_: &Self::Wanted, cx: &mut Planner<Self>) -> Pending<Step<Amendment>> {
        Err(Code::Internal.because(format!("there is no answer about the {}", cx.id)))
    }

    fn update(&self, duty: &Self::Wanted, cx: &mut Planner<Self>) -> Pending<()> {
        // A plan shows the machines that come and go, and their members are implied.
        let Some(duty) = duty.as_ref().filter(|_| !cx.view.is_prediction()) else { return Ok(()) };
        let object = cx.view.object();
        let group = match duty {
            Duty::Keep => object,
            Duty::Leave(group) => group,
        };
        let council = Council::of(group, cx.view)?;
        if let Some((lookup, acted_at)) = council.lookup.as_ref().zip(cx.scratch.acted_at) {
            cx.view.refresh([lookup], acted_at)?;
        }
        match duty {
            Duty::Keep => keep(&council, cx),
            Duty::Leave(_) => leave(&council, &object.name, cx),
        }
    }

    fn predict(_: &ResourceId, before: Option<Self>, _: &Amendment) -> Option<Self> {
        before
    }
}

fn keep(council: &Council, cx: &mut Planner<Membership>) -> Pending<()> {
    // Before its search, the group may not know where its members are. With no computer left, it
    // says itself why, which may be that the store is older than the cluster.
    let has_searched = Group::has_searched(cx.view.object(), cx.view);
    if !council.has_lived || !has_searched || council.is_vacant() {
        return Ok(());
    }
    let Some(roster) = council.quorum()? else { return Ok(()) };

    // Until then, a member may be that of a machine that has yet to be recognised.
    let are_all_placed = council.seats.iter().all(|it| it.is_placed());
    if let Some(stray) = council.strays().find(|it| are_all_placed && !it.is_healthy) {
        propose(
            format!("remove {stray}, which has no machine"),
            roster,
            Motion::Remove(stray.id),
            cx,
        );
        return Ok(());
    }
    if let Some(stray) = council.strays().find(|_| are_all_placed) {
        let Member { address, id, .. } = stray;
        let message = format!("{stray} runs at {address}, and belongs to no Machine");
        return Err(Code::EtcdStranger
            .because(message)
            .fix(format!("stop it, or run `etcdctl member remove {id:x}`")));
    }

    // `kubeadm join` adds and promotes a stacked member by itself.
    let newcomer = council.seats.iter().find(|it| it.is_settling && !it.is_leaving);
    let Some(seat) = newcomer.filter(|_| council.role == Role::Etcd) else { return Ok(()) };
    match (&seat.member, &seat.address) {
        (None, Some(address)) if roster.members.iter().all(Member::votes) => {
            let what = format!("add Machine {} to etcd as a learner", seat.name);
            propose(what, roster, Motion::Admit(address.clone()), cx);
        }
        (Some(learner), _) if learner.is_learner && learner.is_healthy => {
            propose(format!("give {learner} its vote"), roster, Motion::Promote(learner.id), cx);
        }
        _ => {}
    }
    Ok(())
}

fn leave(council: &Council, machine: &str, cx: &mut Planner<Membership>) -> Pending<()> {
    let Some(seat) = council.seat(machine) else { return Ok(()) };
    council.may_leave(seat)?;
    let member = seat.member.as_ref().filter(|_| council.has_lived);
    let Some((member, roster)) = member.zip(council.quorum().ok().flatten()) else { return Ok(()) };
    match council.successor(seat).filter(|_| member.is_leader) {
        Some(next) => {
            propose(format!("make {next} the leader"), roster, Motion::Elect(next.id), cx)
        }
        None => propose(format!("remove {member}"), roster, Motion::Remove(member.id), cx),
    }
    Ok(())
}

fn propose(what: String, roster: &Roster, motion: Motion, cx: &mut Planner<Membership>) {
    let all = cx.id.parent().unwrap_or(cx.id).part::<Membership>("all");
    let step = Step::new(what, Amendment { roster: roster.clone(), motion }, Vec::new());
    cx.step(step.locking(Lock::Exclusive(all)));
}
