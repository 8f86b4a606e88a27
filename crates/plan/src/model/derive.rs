//! Following a claim's recipe, before the claim is planned.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use jiff::Timestamp;

use super::{Entry, Model, Topic};
use crate::record::Notes;
use crate::view::Reads;
use crate::{Cause, Claim, ClaimKey, Inquiry, ResourceId, View, Want};

/// What following a recipe gave, besides the claim.
#[derive(Default)]
pub(super) struct Findings {
    pub topics: BTreeSet<Topic>,
    pub stale: BTreeSet<ResourceId>,
    pub wake: Option<Timestamp>,
    pub waits: Vec<Cause>,
    pub warnings: Vec<String>,
    pub notes: Notes,
}

impl Model {
    /// Brings a derived claim up to date, and tells those who read it.
    pub(super) fn derive(&mut self, key: &ClaimKey, now: Timestamp) -> Findings {
        let derived = self.claims.get(key).and_then(|entry| self.follow(key, entry, now));
        let Some(((claim, findings), entry)) = derived.zip(self.claims.get_mut(key)) else {
            return Findings::default();
        };
        if claim != entry.claim {
            entry.take_up(claim);
            self.touched.insert(key.object.clone());
            self.publish(key, true);
        }
        findings
    }

    fn follow(&self, key: &ClaimKey, entry: &Entry, now: Timestamp) -> Option<(Claim, Findings)> {
        let Want::Derived(recipe) = &entry.declared.want else { return None };
        let view = View::new(self, key, entry.access.as_ref().ok()?, now);
        let mut cx = Inquiry::new(&view);
        let followed = catch_unwind(AssertUnwindSafe(|| (recipe.id(&view), recipe.want(&mut cx))));
        let (id, want) =
            followed.unwrap_or_else(|panic| (None, Want::Broken(Cause::from_panic(&*panic))));

        let mut claim = Claim { want, ..entry.claim.clone() };
        match id {
            Some(Ok(id)) if entry.memory.id.as_ref().is_some_and(|ours| *ours != id) => {
                claim.want = Want::Nothing;
            }
            // What it is derived from may well be deleted first.
            Some(Err(_)) if entry.deleting && claim.id.value.is_ok() => {}
            Some(id) => claim.id.value = id,
            None => {}
        }
        let Inquiry { mut waits, warnings, wake, notes, .. } = cx;
        waits.retain(|_| !entry.is_ending());
        let Reads { topics, stale, .. } = view.reads.take();
        Some((claim, Findings { topics, stale, wake, waits, warnings, notes }))
    }
}
