//! Giving a resource up: Kedge's marks come off, and all else stays as it is.

use super::Tenure;
use super::ownership::Ownership;
use crate::{Declared, Pending, Phase, Planner, Resource, Want};

impl<R: Resource> Planner<'_, R> {
    pub(super) fn give_up(&mut self, want: &Want, tenure: &mut Tenure) -> Pending<()> {
        self.memory.held.clear();
        if !self.terms.read_only {
            *tenure = Tenure::Held;
            R::leave(if let Want::Spec(wanted) = want { wanted.get() } else { None }, self)?;
            // The proof of ownership goes last, since it is what allows the rest.
            if self.steps.is_empty() && !R::BORROWED {
                self.remove_marks()?;
            }
        }
        if self.steps.is_empty() && self.waits.is_empty() {
            *tenure = Tenure::Released;
        }
        Ok(())
    }

    fn remove_marks(&mut self) -> Pending<()> {
        let is_ours =
            |cx: &Self, it: &R| matches!(cx.ownership(it), Ownership::Ours | Ownership::Unmarked);
        let observed = self.look()?.filter(|it| is_ours(self, it) && it.phase() != Phase::Deleting);
        if let Some(observed) = observed {
            match self.sharer(observed)? {
                Some(user) => self.warn(format!("{} keeps its tags: {user} uses it", self.id)),
                None => observed.unmark(self)?,
            }
        }
        if self.steps.is_empty() { self.settle_claim() } else { Ok(()) }
    }

    /// An object of a cluster that stays, and has come to use this cluster's role or network.
    fn sharer(&self, observed: &R) -> Pending<Option<String>> {
        if !self.terms.stays_if_shared && !R::IS_SHARED {
            return Ok(None);
        }
        let (view, names) = (self.view, [observed.aliases(), vec![self.id.clone()]].concat());
        let stays = |user: &Declared| {
            let whole = user.entry.id.as_ref().and_then(|id| view.declared(id.parent()?));
            !user.terms().releasing && whole.is_none_or(|it| !it.terms().releasing)
        };
        match names.iter().flat_map(|id| view.users_of(id)).find(stays) {
            Some(user) => Ok(Some(user.object().to_string())),
            None => view.await_users().map(|()| None),
        }
    }
}
