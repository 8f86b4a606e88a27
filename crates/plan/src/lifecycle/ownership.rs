//! Whose a resource is.

use jiff::SignedDuration;

use super::SETTLING;
use crate::{Cause, Change, Code, Pending, Planner, Resource, ResourceId, Step, Verb, owner};

/// How far the cloud's clock can be from ours: beyond this, AWS refuses a signature.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_mins(5);

/// Whose a resource is.
pub(super) enum Ownership {
    /// Its proof names this object.
    Ours,
    /// It lacks the proof, but the record shows this very resource to be ours.
    Unmarked,
    /// It has no proof, or one of an object of this store that no longer declares it.
    Adoptable,
    /// It is another's, for this reason.
    Taken(Cause),
}

impl<R: Resource> Planner<'_, R> {
    pub(super) fn ownership(&self, observed: &R) -> Ownership {
        let id = self.id;
        if R::BORROWED {
            return self.rival(None, &[]).map_or(Ownership::Ours, Ownership::Taken);
        }
        if let Some(cause) = observed.managed_elsewhere(id) {
            return Ownership::Taken(cause);
        }
        let Some(owner) = observed.owner() else {
            let recorded = self.memory.incarnation.as_ref() == Some(&observed.incarnation());
            return match (recorded, R::TAKES_TAGS) {
                (true, false) => Ownership::Ours,
                _ if recorded || self.came_of_unanswered_create(observed) => Ownership::Unmarked,
                _ => self.unless_claimed(observed),
            };
        };
        match owner::instance(owner) {
            _ if owner == self.owner => Ownership::Ours,
            instance if instance == owner::instance(self.owner) => self.unless_claimed(observed),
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

    /// The name was free just before we asked for it, and this was made at that very time.
    fn came_of_unanswered_create(&self, observed: &R) -> bool {
        let times = observed.born_untagged().zip(self.memory.unanswered_at);
        times.is_some_and(|(born, asked)| born.duration_since(asked).abs() <= CLOCK_SKEW)
    }

    fn unless_claimed(&self, observed: &R) -> Ownership {
        // The object in the proof may hold it under another ID: IAM's names ignore case.
        let named = observed.owner().and_then(owner::object);
        let mut claims = named.iter().flat_map(|it| self.view.claims_of(it)).map(|it| it.entry);
        let holder = claims.find(|it| it.memory.incarnation == Some(observed.incarnation()));
        let mut aliases = observed.aliases();
        aliases.extend(holder.and_then(|it| it.id.clone()));
        let rival = self.rival(observed.owner(), &aliases);
        rival.map_or(Ownership::Adoptable, Ownership::Taken)
    }

    /// Another object of this store with a better claim: the one that the proof names, else one
    /// that has already acted, else the first by name.
    pub(super) fn rival(&self, owner: Option<&str>, aliases: &[ResourceId]) -> Option<Cause> {
        let claims = aliases.iter().chain([self.id]).flat_map(|id| self.view.claims_on(id));
        let writers = claims.filter(|it| !it.terms().read_only);
        let best = writers.min_by_key(|it| {
            (Some(&*it.entry.owner) != owner, it.entry.memory.id.is_none(), it.key)
        })?;
        let message = format!("{} is already declared by {}", self.id, best.object());
        (best.key != self.view.claim).then(|| Code::ClaimedTwice.because(message))
    }

    /// Whether the resource bears our proof. If it does not and may, proposes to give it one.
    pub(super) fn take_ownership(&mut self, observed: &R) -> Pending<bool> {
        let (verb, what) = match self.ownership(observed) {
            Ownership::Ours => {
                // Its tag may be a lagging view of its predecessor, whose ID must not replace the
                // only proof that a new, untagged one is ours.
                let recorded = self.memory.incarnation.as_ref();
                if observed.born_untagged().is_some()
                    && recorded.is_some_and(|it| *it != observed.incarnation())
                {
                    self.settle_claim()?;
                }
                self.bind(observed);
                return Ok(true);
            }
            Ownership::Unmarked if self.memory.birth.is_some() => {
                (Verb::Update, format!("mark {} as ours", self.id))
            }
            Ownership::Unmarked => {
                (Verb::Adopt, format!("restore the ownership tag of {}", self.id))
            }
            Ownership::Adoptable if self.terms.adopt => (Verb::Adopt, format!("adopt {}", self.id)),
            Ownership::Adoptable => {
                self.settle_claim()?;
                self.unbind();
                let why = match R::TAKES_TAGS {
                    true => "was not made for this object",
                    false => "neither a tag nor this object's record shows whose it is",
                };
                return Err(Code::NotOurs.because(format!("{} exists, and {why}", self.id)));
            }
            Ownership::Taken(cause) => {
                self.settle_claim()?;
                self.unbind();
                return Err(cause);
            }
        };
        let change = R::TAKES_TAGS.then(|| Change::new(owner::TAG, observed.owner(), self.owner));
        self.propose(verb, Step::new(what, observed.adopt(self.owner), Vec::from_iter(change)));
        Ok(false)
    }

    fn bind(&mut self, observed: &R) {
        if self.memory.id.is_none() {
            self.memory.id = Some(self.id.clone());
            // Other people's keys in a place of theirs are no mystery.
            self.memory.found = !R::BORROWED;
            // With no record, a deletion just before cannot be ruled out: it is read once more.
            self.scratch.acted_at.get_or_insert(self.scratch.edited_at);
        }
        self.memory.incarnation = Some(observed.incarnation());
        // A read that lags may be of the last resource of this name, and not of the new one.
        let settled = self.memory.unanswered_at.and(self.memory.claimed_at).map(|at| at + SETTLING);
        match settled.filter(|_| observed.born_untagged().is_some()) {
            Some(settled) if !self.view.seen_since(self.id, settled) => self.wake_at(settled),
            _ => self.memory.unanswered_at = None,
        }
    }

    /// Forgets the resource, so that the object is free to name another.
    pub(super) fn unbind(&mut self) {
        self.memory = Default::default();
    }
}
