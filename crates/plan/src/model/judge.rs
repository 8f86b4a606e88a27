//! Whether a claim can be planned at all, and the verdict on one that has no resource.

use std::panic::{AssertUnwindSafe, catch_unwind};

use jiff::Timestamp;
use kedge_api::summary::Actor;

use super::{Entry, Model};
use crate::lifecycle::{Scene, Tenure, Verdict, idle_pause};
use crate::record::Memory;
use crate::view::Reads;
use crate::{Access, Cause, ClaimKey, Code, Pending, View, Want, resources};

impl Model {
    pub(super) fn judge(&self, key: &ClaimKey, entry: &Entry, now: Timestamp) -> (Verdict, Reads) {
        let nowhere = Access::default();
        let view = View::new(self, key, entry.access.as_deref().unwrap_or(&nowhere), now);
        let verdict = self.verdict(entry, &view).unwrap_or_else(|cause| stopped(entry, cause));
        (verdict, view.reads.into_inner())
    }

    fn verdict<'a>(&self, entry: &'a Entry, view: &'a View<'a>) -> Pending<Verdict> {
        entry.unreadable.clone().map_or(Ok(()), Err)?;
        // Without credentials it deletes nothing, and its turn is not what it waits for.
        let is_deleting = entry.deleting && !entry.terms.releasing;
        if is_deleting && entry.access.is_ok() {
            await_turn(entry, view)?;
        }
        if is_deleting && !entry.terms.is_last_task {
            await_dependents(entry, view)?;
        }
        let Some(id) = &entry.id else { return self.judge_nameless(entry) };
        let access = entry.access.as_ref().map_err(Cause::clone)?;
        if !access.reaches(id) {
            let (there, here) = (&id.scope.account, &access.scope.account);
            let message = format!("{id} is in account {there}, but the credentials lead to {here}");
            return Err(Code::AccountChanged.because(message));
        }
        let kind = resources::kind(&id.kind)
            .ok_or_else(|| Code::Internal.because(format!("{id} is of an unknown kind")))?;
        catch_unwind(AssertUnwindSafe(|| (kind.plan)(Scene { view, id, entry })))
            .map_err(|panic| Cause::from_panic(&*panic))
    }

    /// A claim that names no resource, and has never acted on one.
    fn judge_nameless(&self, entry: &Entry) -> Pending<Verdict> {
        let standing = |tenure| Ok(Verdict { tenure, ..Verdict::default() });
        let cause = match (&entry.claim.want, &entry.access, &entry.claim.id.value) {
            (Want::Nothing, ..) if !entry.is_ending() => return standing(Tenure::Released),
            // With the credentials or the name in doubt, an earlier store may have made one.
            (_, Err(cause), _) if cause.actor() != Actor::User => cause,
            _ if entry.terms.releasing && !entry.terms.paused => return standing(Tenure::Released),
            (.., Err(cause)) if entry.deleting && cause.actor() != Actor::User => cause,
            (Want::Known(_), Ok(_), _) if !entry.deleting && entry.terms.paused => {
                return Ok(Verdict { tenure: Tenure::Held, ..stopped(entry, idle_pause()) });
            }
            _ if entry.terms.paused => &idle_pause(),
            _ if entry.deleting && self.settings.observe_only => {
                &Code::ObserveOnly.because("would let the object go")
            }
            (Want::Broken(cause), ..) if entry.terms.is_last_task => cause,
            _ if entry.deleting => return standing(Tenure::Released),
            (Want::Known(_), Ok(_), _) => return standing(Tenure::Held),
            (Want::Broken(cause), ..) | (_, Err(cause), _) | (.., Err(cause)) => cause,
            _ => &Code::Internal.because("the claim names no resource"),
        };
        Err(cause.clone())
    }
}

/// Waits for the claims that come [before](crate::Terms::after) this one.
fn await_turn(entry: &Entry, view: &View) -> Pending<()> {
    let mut earlier = entry.terms.after.iter().filter_map(|it| view.claim_in(&it.object, &it.slot));
    earlier.find(|it| !it.entry.standing.released).map_or(Ok(()), |first| {
        let message = format!("waiting for {}", view.name_of(first));
        Err(view.behind(first, Code::DependentsFirst, &message))
    })
}

/// Nothing of an object is deleted while another that it [outlasts](crate::Terms::outlasts) is
/// there.
fn await_dependents(entry: &Entry, view: &View) -> Pending<()> {
    let dependents = entry.terms.outlasts.iter().flat_map(|object| view.claims_of(object));
    let first =
        dependents.min_by_key(|it| (it.entry.deleting, it.entry.standing.blocker.is_none()));
    let Some(dependent) = first else { return Ok(()) };
    let object = dependent.object();
    Err(if entry.terms.protected == Some(true) {
        Code::DeletionProtected.because("it is protected from deletion, with all its parts")
    } else if entry.terms.paused {
        idle_pause()
    } else if dependent.entry.deleting {
        view.behind(dependent, Code::DependentsFirst, &format!("{object} must go first"))
    } else {
        Code::InUse.because(format!("it is still used by {object}"))
    })
}

/// The verdict on a claim that cannot be planned at all.
pub(super) fn stopped(entry: &Entry, cause: Cause) -> Verdict {
    let (memory, scratch) = (Memory::clone(&entry.memory), entry.scratch.clone());
    Verdict {
        waits: vec![cause],
        paused: entry.terms.paused,
        memory,
        scratch,
        ..Verdict::default()
    }
}
