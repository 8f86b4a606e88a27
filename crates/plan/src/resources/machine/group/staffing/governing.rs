//! The planner of a group that keeps a quorum: it makes the one move that its council allows.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Fitness, Member, SURPLUS, Staffing};
use crate::resources::machine::council::{Move, Pace};
use crate::resources::machine::group::INHERITED;
use crate::resources::machine::{
    Blueprint, Council, ETCD_ENDPOINTS, FOUNDER, Group, Role, Setbacks,
};
use crate::{Code, Lock, Minor, Pending, Tags};

/// What a group that keeps a quorum is to heed besides.
#[derive(Clone, Debug, PartialEq)]
pub struct Quorum {
    /// Why no machine can be made yet, if none can.
    pub readiness: Pending<()>,
    /// How often in a row a replacement may be replaced for its health.
    pub max_retry: Option<u32>,
    /// The least time between two such replacements.
    pub retry_period: SignedDuration,
    /// A machine that fails later than this after the last is no retry.
    pub min_healthy: SignedDuration,
}

/// The latest replacement of a machine for its health.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remedy {
    /// The Machine that was dismissed.
    pub machine: String,
    /// When.
    pub at: Timestamp,
    /// How many replacements before it had failed in a row.
    pub retries: u32,
}

impl Remedy {
    /// The key of the note that holds it.
    pub const NOTE: &str = "remedy";
}

impl Staffing<'_, '_> {
    pub(super) fn govern(&mut self, quorum: &Quorum, blueprint: &Blueprint) -> Pending<()> {
        let mut council = Council::of(self.shop.group, self.cx.view)?;
        council.has_lived |= self.cx.recall(INHERITED) == Some(true);
        let group = self.shop.group.name.clone();
        if self.reattach(blueprint, &group)? > 0 {
            return Ok(());
        }
        self.complete(blueprint, &group)?;
        // Or the replacement of the latest machine would be taken for that machine.
        self.next_serial(&group)?;
        let ailments = self.consult(&mut council, quorum)?;

        let spec = format!("{}{}", blueprint.digest, self.wanted.recheck);
        let mut setbacks = Setbacks::of(self.cx.recall(Setbacks::NOTE), &spec);
        let goal = blueprint.spec.version.as_deref().and_then(Minor::parse);
        // A control plane and its etcd take turns, and neither keeps a place while it waits.
        let has_turn = match council.role {
            Role::Etcd => council.endpoints().settled.is_none(),
            _ => self.wanted.roll.is_some(),
        };
        let is_upgrade =
            has_turn && council.has_lived && goal.is_some_and(|it| !council.has_reached(it));
        if !is_upgrade {
            self.cx.release(&Lock::Upgrade);
        }
        let pace = match self.wanted.roll {
            None => Pace::Held,
            Some(roll) if roll.surge == 0 => Pace::InPlace,
            Some(_) => Pace::Surge,
        };
        let earlier = self.steps.len();
        match council.next(pace) {
            Move::Dismiss(name) => {
                let ailment = ailments.into_iter().find(|(it, _)| it.machine == name);
                self.let_go(&name, ailment, &mut setbacks);
            }
            made @ (Move::Found | Move::Join)
                if self.cx.or_wait(quorum.readiness.clone()).is_some() =>
            {
                let mut marks =
                    council.etcd.as_ref().map(|it| endpoints(it.best())).unwrap_or_default();
                if made == Move::Found {
                    marks.insert(FOUNDER.into(), "true".into());
                } else if council.role == Role::Etcd {
                    marks = endpoints(&council.endpoints().live);
                }
                self.hire(1, blueprint, &group, &setbacks, &marks)?;
            }
            Move::Wait(cause) => self.cx.wait(cause),
            _ => {}
        }
        if is_upgrade {
            self.steps[earlier..].iter_mut().for_each(|step| step.locks.push(Lock::Upgrade));
        }
        self.cx.note(Setbacks::NOTE, setbacks.to_note());
        Ok(())
    }

    /// Has the council and the members agree, and finds those that may be replaced for their health.
    fn consult(
        &mut self,
        council: &mut Council,
        quorum: &Quorum,
    ) -> Pending<Vec<(Remedy, String)>> {
        let (mut members, mut ailments) = (std::mem::take(&mut self.staying), Vec::new());
        for member in &mut members {
            let Some(seat) = council.seats.iter_mut().find(|it| it.name == member.key.name) else {
                continue;
            };
            member.seat.is_current = seat.is_current;
            if seat.is_serving {
                member.seat.fitness = Fitness::Available;
            }
            if let Some(ailment) = self.condemn(member)?
                && let Some(remedy) = self.remedy(member, quorum)
            {
                seat.is_condemned = true;
                ailments.push((remedy, ailment));
            }
        }
        self.staying = members;
        Ok(ailments)
    }

    /// What replacing a machine now would be, unless the limits on retries forbid it.
    fn remedy(&mut self, member: &Member, quorum: &Quorum) -> Option<Remedy> {
        let (now, machine) = (self.cx.view.now(), member.key.name.clone());
        let first =
            Remedy { machine, at: Timestamp::from_second(now.as_second()).ok()?, retries: 0 };
        let last = match self.cx.recall::<Remedy>(Remedy::NOTE) {
            Some(last) if last.machine == first.machine => return Some(last),
            Some(last) if member.made_at >= last.at && now < last.at + quorum.min_healthy => last,
            _ => return Some(first),
        };
        let is_spent = quorum.max_retry.is_some_and(|most| last.retries >= most);
        let (due, field) = match is_spent {
            true => (last.at + quorum.min_healthy, "spec.remediation.maxRetry"),
            false => (last.at + quorum.retry_period, "spec.remediation.retryPeriodSeconds"),
        };
        if now < due {
            let message = format!(
                "{} is a replacement, and is not replaced before {}",
                member.key,
                due.strftime("%H:%M UTC")
            );
            self.cx.wait(
                Code::BackingOff
                    .because(message)
                    .at(field)
                    .fix("delete the Machine to try again at once"),
            );
            self.cx.wake_at(due);
            return None;
        }
        Some(Remedy { retries: last.retries + 1, ..first })
    }

    fn let_go(&mut self, name: &str, ailment: Option<(Remedy, String)>, setbacks: &mut Setbacks) {
        let has_recovered = self.is_proven(setbacks);
        let Some(place) = self.staying.iter().position(|it| it.key.name == name) else { return };
        let member = self.staying.remove(place);
        match ailment {
            Some((remedy, ailment)) => {
                if member.seat.is_current {
                    let reason = format!("{} {ailment}", member.key);
                    setbacks.count(member.made_at, &reason, has_recovered, self.cx.view.now());
                }
                self.cx.note(Remedy::NOTE, remedy);
                self.dismiss(member, Group::UNHEALTHY, &ailment);
            }
            None if member.seat.is_current => self.dismiss(member, SURPLUS, "is one too many"),
            None => self.dismiss(member, "outdated", "is outdated"),
        }
    }
}

fn endpoints(urls: &[String]) -> Tags {
    [(ETCD_ENDPOINTS.into(), urls.join(","))].into()
}
