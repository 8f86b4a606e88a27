//! The rules by which machines come and go where a quorum is at stake.

use super::{Council, Role, Seat};
use crate::{Cause, Code, Pending};

/// How outdated machines are replaced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::resources::machine) enum Pace {
    /// Only those that do not work.
    Held,
    /// The new one comes first.
    Surge,
    /// The old one goes first, where the quorum allows that.
    InPlace,
}

/// The one thing that a group does next.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::resources::machine) enum Move {
    /// It makes the machine that starts the cluster.
    Found,
    /// It makes one that joins.
    Join,
    /// It lets the machine of this name go.
    Dismiss(String),
    /// A rule is in its way.
    Wait(Cause),
    /// It is done, or a machine has yet to come or go, and says so itself.
    Rest,
}

impl Council {
    /// What the group does next.
    pub(in crate::resources::machine) fn next(&self, pace: Pace) -> Move {
        if self.has_lived { self.govern(pace).unwrap_or_else(Move::Wait) } else { self.found() }
    }

    /// A first machine that never came up holds nothing, and may make way for another. One that
    /// has booted may come up at any moment, and gets its time.
    fn found(&self) -> Move {
        match self.seats.first() {
            None => Move::Found,
            Some(it) if it.is_leaving || it.is_pinned => Move::Rest,
            Some(it) if it.is_settling && it.address.is_some() && !it.is_condemned => Move::Rest,
            Some(it) if it.is_condemned || !it.is_current => Move::Dismiss(it.name.clone()),
            Some(_) => Move::Rest,
        }
    }

    fn govern(&self, pace: Pace) -> Pending<Move> {
        self.quorum()?;
        if self.is_vacant() {
            let message = "none of its machines is left, and a cluster is founded only once";
            return Err(Code::QuorumLost.because(message));
        }
        let is_going = |it: &Seat| it.is_leaving && self.may_leave(it).is_ok();
        if self.seats.iter().any(is_going) || self.staying().any(|it| it.is_unknown) {
            return Ok(Move::Rest);
        }

        // What does not work goes first: that never waits for the rest to be healthy.
        let (staying, keepers) = (self.staying().count(), self.keepers().count());
        let is_unwanted = |it: &Seat| !it.is_pinned && (it.is_condemned || !it.is_current);
        let is_surplus = |it: &Seat| !it.is_pinned && keepers > self.replicas;
        let is_in_turn = |seat: &Seat| {
            !self.is_about_to_vote(seat)
                && self.staying().all(|it| it.name == seat.name || !it.is_settling)
        };
        let is_unfit = |it: &&Seat| {
            (it.is_condemned || !it.is_serving)
                && (is_unwanted(it) || is_surplus(it))
                && is_in_turn(it)
        };
        if let Some(seat) = self.staying().filter(is_unfit).find(|it| self.may_leave(it).is_ok()) {
            return Ok(Move::Dismiss(seat.name.clone()));
        }
        // One that cannot be spared does not hold up its own replacement.
        let is_in_the_way =
            |it: &Seat| it.is_settling || !(it.is_serving || it.is_leaving || is_unwanted(it));
        if self.seats.iter().any(is_in_the_way) || !self.is_whole() {
            return Ok(Move::Rest);
        }

        let is_due = |it: &Seat| is_unwanted(it) && (it.is_condemned || pace != Pace::Held);
        let has_too_many = staying > self.replicas
            || (staying == self.replicas && pace == Pace::InPlace && self.staying().any(is_due));
        let outdated = self.staying().filter(|it| is_unwanted(it));
        let surplus =
            self.keepers().filter(|it| is_surplus(it)).take(keepers.saturating_sub(self.replicas));
        let mut candidates = Vec::from_iter(outdated.chain(surplus).filter(|_| has_too_many));
        candidates.sort_by_key(|it| !it.is_marked);
        if let Some(seat) = candidates.iter().find(|it| self.may_leave(it).is_ok()) {
            // Its pods need somewhere to go, and readiness gates have their say.
            let is_covered = !seat.is_available || self.keepers().all(|it| it.is_available);
            return Ok(if is_covered { Move::Dismiss(seat.name.clone()) } else { Move::Rest });
        }

        let wanted = self.staying().filter(|it| !is_due(it)).count();
        // An API server may answer though its Node is lost. A join waits for that by itself.
        let is_deserted = self.roster.is_some() && !self.seats.iter().any(|it| it.is_pillar);
        match candidates.first() {
            _ if wanted < self.replicas && is_deserted => Ok(Move::Rest),
            _ if wanted < self.replicas => Ok(Move::Join),
            Some(seat) => self.may_leave(seat).map(|()| Move::Rest),
            None => Ok(Move::Rest),
        }
    }

    /// Whether every member is a machine's, and a healthy voter. etcd takes a new one only then.
    fn is_whole(&self) -> bool {
        let mut members = self.roster.iter().flat_map(|it| &it.members);
        members.all(|it| it.votes()) && self.strays().next().is_none()
    }

    /// Waits until the group can do without a machine.
    pub(crate) fn may_leave(&self, seat: &Seat) -> Pending<()> {
        // With its computer gone, it costs nothing more. Its member is removed when that can be.
        if !self.has_lived || (seat.is_vacant && !seat.is_pillar) {
            return Ok(());
        }
        let name = &seat.name;
        let held =
            |why: String| Err(Code::QuorumAtStake.because(format!("Machine {name} stays {why}")));
        if let Some(roster) = self.quorum()? {
            if seat.member.as_ref().is_some_and(|it| !roster.can_spare(it)) {
                return held("while etcd would have no quorum without it".into());
            }
            if self.is_about_to_vote(seat) {
                return held("until it has joined etcd, or its time to join is up".into());
            }
        }

        // Those that are leaving do not count, so two that are deleted at once are both held.
        let floor = self.replicas / 2 + 1;
        let others = self.staying().filter(|it| it.name != *name);
        let is_needed =
            |test: fn(&Seat) -> bool| others.clone().filter(|it| test(it)).count() < floor;
        let may_be_pillar = seat.is_pillar || (seat.is_unknown && self.roster.is_none());
        if (may_be_pillar && is_needed(|it| it.is_pillar))
            || (seat.is_serving && is_needed(|it| it.is_serving))
        {
            return held(format!("until {floor} of the machines that remain can stand in for it"));
        }

        if self.may_answer(seat) && !others.clone().any(|it| it.is_pillar) {
            return held("until another API server works, since machines join through one".into());
        }

        // A member that is down may come back, and one that was removed cannot.
        let others = Vec::from_iter(others.filter(|it| it.is_pillar).filter_map(Seat::url));
        let depends = |known: &[String]| {
            seat.url().is_some_and(|url| known.contains(&url))
                && !others.iter().any(|it| known.contains(it))
        };
        match self.clients.clone()?.iter().find(|(_, known)| depends(known)) {
            Some((client, _)) => held(format!(
                "until Machine {client} is replaced, whose API server knows no other member"
            )),
            None => Ok(()),
        }
    }

    /// Whether an API server may be running on a machine, whatever has become of its Node. The
    /// first of a cluster can have answered without ever being well.
    fn may_answer(&self, seat: &Seat) -> bool {
        let eldest = self.seats.iter().filter(|it| !it.is_vacant).min_by_key(|it| it.made_at);
        self.roster.is_none() && (seat.has_served || eldest.is_some_and(|it| it.name == seat.name))
    }

    /// `kubeadm join` may give a machine a vote at any moment. Were its computer deleted just
    /// then, a lone member would be left as one of two.
    fn is_about_to_vote(&self, seat: &Seat) -> bool {
        self.role == Role::Stacked
            && seat.is_settling
            && !seat.is_pillar
            && self.roster.as_ref().is_some_and(|it| !it.can_carry_another())
    }
}
