//! Replacing the machines that ail.

use kedge_api::capi::annotations;

use super::{Fitness, Member, Staffing};
use crate::Pending;
use crate::resources::machine::{Blueprint, DISMISSED, Group, Setbacks, Tally};

impl Staffing<'_, '_> {
    /// Dismisses the machines that ail, as far as that is allowed, and counts their failure.
    pub(super) fn heal(&mut self, blueprint: &Blueprint) -> Pending<Setbacks> {
        let (view, spec) = (self.cx.view, format!("{}{}", blueprint.digest, self.wanted.recheck));
        let mut setbacks = Setbacks::of(self.cx.recall(Setbacks::NOTE), &spec);
        let has_recovered = self.is_proven(&setbacks);
        for member in std::mem::take(&mut self.staying) {
            let Some(ailment) = self.condemn(&member)? else {
                self.staying.push(member);
                continue;
            };
            if member.seat.is_current {
                setbacks.count(
                    member.made_at,
                    &format!("{} {ailment}", member.key),
                    has_recovered,
                    view.now(),
                );
            }
            self.dismiss(member, Group::UNHEALTHY, &ailment);
        }
        self.cx.note(Setbacks::NOTE, setbacks.to_note());
        Ok(setbacks)
    }

    /// Why a machine is to be replaced now, if it is.
    pub(super) fn condemn(&mut self, member: &Member) -> Pending<Option<String>> {
        let is_exempt = member.seat.is_pinned
            || member.object.annotation(annotations::SKIP_REMEDIATION).is_some();
        let ailing = member.vitals.and_then(|it| Some((it, it.ailment.as_ref()?)));
        let Some((vitals, ailment)) = ailing.filter(|_| !is_exempt) else { return Ok(None) };
        let ailment = ailment.describe(self.cx.view)?;
        // One that this pass has dismissed has no mark yet, and still has its vitals.
        let is_in_flight = |it: &&Member| {
            it.object
                .annotation(DISMISSED)
                .map_or(it.vitals.is_some(), |why| why == Group::UNHEALTHY)
        };
        let has_room = self.leaving.iter().filter(is_in_flight).count() < self.wanted.max_in_flight;
        let allowed = Tally::allow(vitals, self.cx.view);
        Ok(self.cx.or_wait(allowed).filter(|()| has_room).map(|()| ailment))
    }

    /// Whether a machine that was made since the last failure is working.
    pub(super) fn is_proven(&self, setbacks: &Setbacks) -> bool {
        let works = |it: &Member| it.seat.is_current && it.seat.fitness == Fitness::Available;
        self.staying.iter().any(|it| works(it) && setbacks.is_tested_by(it.made_at))
    }
}
