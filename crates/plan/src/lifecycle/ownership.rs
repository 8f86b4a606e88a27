//! Whose a resource is.

use crate::{Cause, Change, Code, Pending, Planner, Resource, Step, Verb, owner};

/// Whose a resource is.
pub(super) enum Ownership {
    /// Its proof names this object.
    Ours,
    /// Someone removed the proof, but the record shows this very resource to be ours.
    Unmarked,
    /// It has no proof, or one of an object of this store that no longer declares it.
    Adoptable,
    /// It is another's, for this reason.
    Taken(Cause),
}

impl<R: Resource> Planner<'_, R> {
    pub(super) fn ownership(&self, observed: &R) -> Ownership {
        let id = self.id;
        let Some(owner) = observed.owner() else {
            let recorded = self.memory.incarnation.as_ref() == Some(&observed.incarnation());
            return if recorded { Ownership::Unmarked } else { self.unless_claimed(None) };
        };
        match owner::instance(owner) {
            _ if owner == self.owner => Ownership::Ours,
            instance if instance == owner::instance(self.owner) => self.unless_claimed(Some(owner)),
            instance => Ownership::Taken(
                Code::OtherInstance
                    .because(format!("{id} belongs to the instance {instance}"))
                    .fix(format!(
                        "manage it from that store; if that is gone, apply to a new one with \
                         --instance {instance}"
                    )),
            ),
        }
    }

    fn unless_claimed(&self, owner: Option<&str>) -> Ownership {
        self.rival(owner).map_or(Ownership::Adoptable, Ownership::Taken)
    }

    /// Another object of this store with a better claim: the one that the proof names, else one
    /// that has already acted, else the first by name.
    pub(super) fn rival(&self, owner: Option<&str>) -> Option<Cause> {
        let writers = self.view.claims_on(self.id).filter(|it| !it.terms().read_only);
        let best = writers.min_by_key(|it| {
            (Some(it.entry.owner.as_str()) != owner, it.entry.memory.id.is_none(), it.key)
        })?;
        let message = format!("{} is already declared by {}", self.id, best.object());
        (best.key != self.view.claim).then(|| Code::ClaimedTwice.because(message))
    }

    /// Whether the resource bears our proof. If it does not and may, proposes to give it one.
    pub(super) fn take_ownership(&mut self, observed: &R) -> Pending<bool> {
        let what = match self.ownership(observed) {
            Ownership::Ours => {
                self.bind(observed);
                return Ok(true);
            }
            Ownership::Unmarked => format!("restore the ownership tag of {}", self.id),
            Ownership::Adoptable if self.terms.adopt => format!("adopt {}", self.id),
            Ownership::Adoptable => {
                self.settle_claim()?;
                self.unbind();
                let message = format!("{} exists, and was not made for this object", self.id);
                return Err(Code::NotOurs.because(message));
            }
            Ownership::Taken(cause) => {
                self.settle_claim()?;
                self.unbind();
                return Err(cause);
            }
        };
        let change = Change::new(owner::TAG, observed.owner(), self.owner);
        self.propose(Verb::Adopt, Step::new(what, observed.adopt(self.owner), vec![change]));
        Ok(false)
    }

    fn bind(&mut self, observed: &R) {
        if self.memory.id.is_none() {
            self.memory.id = Some(self.id.clone());
            self.memory.found = true;
            // With no record, a deletion just before cannot be ruled out: it is read once more.
            self.scratch.acted_at.get_or_insert(self.scratch.edited_at);
        }
        self.memory.incarnation = Some(observed.incarnation());
    }

    /// Forgets the resource, so that the object is free to name another.
    pub(super) fn unbind(&mut self) {
        self.memory = Default::default();
    }
}
