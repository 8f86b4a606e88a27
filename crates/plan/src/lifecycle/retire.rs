//! Letting go of a resource: deleting it in the right order, or leaving it in place.

use super::ownership::Ownership;
use super::{SETTLING, Tenure};
use crate::model::Standing;
use crate::{Code, Declared, Pending, Phase, Planner, Resource, ResourceId, Verb, Want, owner};

impl<R: Resource> Planner<'_, R> {
    pub(super) fn retire(
        &mut self,
        want: &Want,
        deleting: bool,
        tenure: &mut Tenure,
    ) -> Pending<()> {
        self.memory.held.clear();
        if let Some(nothing) = R::vacated() {
            return self.vacate(&nothing, deleting, tenure);
        }
        if self.terms.read_only || (R::BORROWED && self.terms.goes_with_parent) {
            *tenure = Tenure::Released;
            return Ok(());
        }
        if R::BORROWED {
            self.check_protection()?;
            return self.keep("for whoever reads it", tenure);
        }
        let wanted = if let Want::Spec(wanted) = want { wanted.get() } else { None };
        if self.is_retained() {
            self.check_protection()?;
            R::leave(wanted, self)?;
            if !self.steps.is_empty() {
                *tenure = Tenure::Held;
                return Ok(());
            }
            return self.keep("as its deletion policy says", tenure);
        }

        let is_ours =
            |cx: &Self, it: &R| matches!(cx.ownership(it), Ownership::Ours | Ownership::Unmarked);
        let Some(observed) = self.look()?.filter(|it| is_ours(self, it)) else {
            self.settle_claim()?;
            *tenure = Tenure::Released;
            return Ok(());
        };
        *tenure = Tenure::Held;
        if observed.phase() == Phase::Deleting {
            return Err(Code::Deleting.because(format!("{} is being deleted", self.id)));
        }
        self.check_protection()?;
        self.await_parent()?;
        if observed.is_protected() {
            return observed.unprotect(wanted, self);
        }
        if let Some(keeper) = self.keeper(observed)? {
            // It may only seem to be there still, and keeping is for good.
            let since = *self.scratch.kept_since.get_or_insert(self.view.now());
            self.settle(since, || format!("making sure that {keeper} stays"))?;
            self.view.refresh_all(since + SETTLING)?;
            return self.keep(&format!("with {keeper}, which stays"), tenure);
        }
        self.scratch.kept_since = None;

        let step = observed.delete(wanted, self)?;
        self.propose(Verb::Delete, step);
        Ok(())
    }

    /// An edit takes back what we set in a borrowed place. A deletion only lets go, and so never
    /// waits for a place that cannot be reached.
    fn vacate(&mut self, nothing: &R::Wanted, deleting: bool, tenure: &mut Tenure) -> Pending<()> {
        if !deleting
            && !self.memory.set.is_empty()
            && let Some(observed) = self.look()?
        {
            *tenure = Tenure::Held;
            let parent = self.id.parent().and_then(|id| self.view.declared(id));
            if let Some(parent) = parent.filter(|it| !it.is_held()) {
                return Err(self.view.waiting_for(parent));
            }
            observed.update(nothing, self)?;
            if !self.memory.set.is_empty() {
                return Ok(());
            }
        }
        *tenure = Tenure::Released;
        Ok(())
    }

    /// A part that the cloud deletes with its parent keeps working until then.
    fn await_parent(&self) -> Pending<()> {
        let Some(id) = self.id.parent().filter(|_| self.terms.goes_with_parent) else {
            return Ok(());
        };
        let parent = self.view.declared(id).filter(|it| it.is_deleting());
        // One that waits for its dependents has not looked at its resource.
        let may_be_there = |it: &Declared| {
            let Standing { held, decided, blocker, waits_for, .. } = &it.entry.standing;
            *held || !decided || blocker.is_some() || waits_for.is_some()
        };
        parent.filter(may_be_there).map_or(Ok(()), |parent| {
            let message = format!("{} goes with {id}", self.id);
            Err(self.view.behind(parent, Code::DependentsFirst, &message))
        })
    }

    fn keep(&mut self, why: &str, tenure: &mut Tenure) -> Pending<()> {
        self.warn(format!("{} is left in place, {why}", self.id));
        *tenure = Tenure::Released;
        Ok(())
    }

    fn is_retained(&self) -> bool {
        let parent = self.id.parent().and_then(|parent| self.view.declared(parent));
        let with_parent = parent.is_some_and(|parent| {
            let terms = parent.terms();
            terms.retain.unwrap_or(terms.retain_alone && parent.is_deleting())
        });
        self.terms.retain.unwrap_or(self.terms.retain_alone || with_parent)
    }

    pub(super) fn check_protection(&self) -> Pending<()> {
        let protected = |by: String| Err(Code::DeletionProtected.because(by));
        let parent = self.id.parent().and_then(|id| Some((id, self.view.declared(id)?)));
        match (self.terms.protected, parent) {
            (Some(true), _) => protected(format!("{} is protected from deletion", self.id)),
            (None, Some((id, parent))) => {
                // The cloud's own switch covers the parts only while all are being deleted.
                let by_cloud = parent.is_deleting()
                    && !self.is_retained()
                    && self.view.facts(id)?.is_some_and(|it| it.protected);
                if by_cloud || parent.terms().protected == Some(true) {
                    return protected(format!("{} is a part of {id}, which is protected", self.id));
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Waits for whatever uses the resource. If that was retained, the resource stays with it.
    fn keeper(&self, observed: &R) -> Pending<Option<ResourceId>> {
        let (id, view) = (self.id, self.view);
        let may_keep = self.terms.retain.is_none();
        let is_ours = |owner: &Option<String>| {
            owner.as_deref().map(owner::instance) == Some(owner::instance(self.owner))
        };

        let names = [observed.aliases(), vec![id.clone()]].concat();
        let users =
            names.iter().flat_map(|id| view.users_of(id)).filter(|user| user.key != view.claim);
        if let Some(user) = users.min_by_key(|user| user.is_deleting()) {
            if self.terms.stays_if_shared && !user.is_deleting() && user.is_decided() {
                return Ok(user.entry.id.clone());
            }
            let object = view.name_of(user);
            return Err(if user.is_deleting() {
                view.behind(user, Code::DependentsFirst, &format!("{object} must go first"))
            } else if user.entry.standing.decided {
                Code::InUse.because(format!("{id} is still used by {object}"))
            } else {
                Code::Observing.because(format!("reading {object}"))
            });
        }

        if let Some(parent) = id.parent().filter(|it| may_keep && view.declared(it).is_none())
            && view.facts(parent)?.is_some_and(|it| is_ours(&it.owner) && it.phase == Phase::Live)
        {
            return Ok(Some(parent.clone()));
        }

        for other in observed.possible_users(id, view)? {
            let is_part = other.parent() == Some(id);
            if view.declared(&other).is_some_and(|it| it.is_held() && !it.is_deleting()) {
                continue;
            }
            let uses_it = |uses: &[ResourceId]| names.iter().any(|name| uses.contains(name));
            let Some(facts) = view.facts(&other)?.filter(|it| is_part || uses_it(&it.uses)) else {
                continue;
            };
            return match facts.phase {
                Phase::Deleting => Err(Code::Deleting.because(format!("{other} must go first"))),
                _ if may_keep && !is_part && is_ours(&facts.owner) => Ok(Some(other)),
                _ if self.terms.stays_if_shared && !is_part => Ok(Some(other)),
                _ => Err(Code::InUse.because(format!("{id} is still used by {other}"))),
            };
        }
        Ok(None)
    }
}
