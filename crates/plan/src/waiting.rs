//! How one claim waits for another, and what it then says.

use kedge_api::ObjectKey;

use crate::model::{Standing, Topic};
use crate::{Cause, ClaimKey, Code, Declared, Pending, View};

impl<'a> View<'a> {
    /// Waits until all that an object wants is so.
    pub fn await_object(&self, object: &ObjectKey) -> Pending<()> {
        let Some(other) = self.most_pressing([object]) else { return Ok(()) };
        Err(if other.entry.deleting { self.waiting_for(other) } else { self.following(other) })
    }

    /// Of the claims of these objects that are not as wanted, the one that says the most.
    pub fn most_pressing<'o>(
        &self,
        objects: impl IntoIterator<Item = &'o ObjectKey>,
    ) -> Option<Declared<'a>> {
        let claims = objects.into_iter().flat_map(|object| self.claims_of(object));
        let claims = claims.filter(|it| it.entry.counts());
        let unsettled = claims.filter(|it| !it.is_settled() || it.entry.deleting);
        unsettled.min_by_key(|it| {
            let Standing { decided, released, blocker, waits_for, .. } = &it.entry.standing;
            (*decided, *released, blocker.is_none(), waits_for.is_some())
        })
    }

    /// The wait for a claim that must come first.
    pub fn waiting_for(&self, other: Declared) -> Cause {
        if other.is_deleting() {
            let message = format!("it needs {}, which is being deleted", self.name_of(other));
            return Code::ReferenceMissing.because(message);
        }
        self.following(other)
    }

    fn following(&self, other: Declared) -> Cause {
        self.behind(
            other,
            Code::DependencyNotReady,
            &format!("waiting for {}", self.name_of(other)),
        )
    }

    /// What a message calls another claim: its object, unless that is the one being planned.
    pub(crate) fn name_of(&self, other: Declared) -> String {
        match &other.entry.id {
            Some(id) if *other.object() == self.claim.object => id.to_string(),
            _ => other.object().to_string(),
        }
    }

    /// A wait that ends when another claim moves on. It is the user's if that claim's is.
    pub fn behind(&self, other: Declared, code: Code, message: &str) -> Cause {
        let standing = &other.entry.standing;
        if self.is_reading(other) {
            return Code::Observing.because(message).behind(other.key);
        }
        let cause = match (self.cycle_through(other, |it| &it.waits_for), &standing.blocker) {
            (Some(cycle), _) => Code::DependencyCycle.because(cycle),
            (None, Some(blocker)) => {
                code.because(message).rooted_in(blocker).fix(format!("see {}", other.object()))
            }
            (None, None) => code.because(message),
        };
        cause.behind(other.key)
    }

    /// Whether another claim has yet to make up its mind, and not for want of this one's word:
    /// claims that each wait for the next would do so for ever.
    pub(crate) fn is_reading(&self, other: Declared) -> bool {
        !other.is_decided() && self.cycle_through(other, |it| &it.undecided_for).is_none()
    }

    fn cycle_through(
        &self,
        first: Declared,
        link: fn(&Standing) -> &Option<ClaimKey>,
    ) -> Option<String> {
        let mut chain = vec![self.claim];
        let mut next = first.key;
        while !chain.contains(&next) {
            chain.push(next);
            let entry = self.model.claims.get(next)?;
            self.note(entry.id.clone().map_or_else(|| Topic::Slot(next.clone()), Topic::Claims));
            next = link(&entry.standing).as_ref()?;
        }
        let names: Vec<_> = chain.iter().map(|claim| claim.object.to_string()).collect();
        (next == self.claim).then(|| format!("{} wait for each other", names.join(" and ")))
    }
}
