//! Bringing a resource into being, and keeping it as it is wanted.

use jiff::SignedDuration;

use super::{Tenure, backoff};
use crate::record::Birth;
use crate::{
    Cause, Claim, Code, Pending, Phase, Planner, Resource, ResourceId, Verb, Want, digest,
};

/// The first pause before a resource that failed to come up is made again, unchanged.
const REBUILD_AFTER: SignedDuration = SignedDuration::from_secs(150);

impl<R: Resource> Planner<'_, R> {
    pub(super) fn converge(&mut self, claim: &Claim, tenure: &mut Tenure) -> Pending<()> {
        if let Some(named) = claim.id.value.as_ref().ok().filter(|it| R::BORROWED && *it != self.id)
        {
            self.unbind();
            return Err(Code::Observing.because(format!("reading {named}")));
        }
        // The resource is read even for a broken spec, since others must know what it uses.
        let observed = self.look();
        let wanted = match &claim.want {
            Want::Broken(cause) => return Err(cause.clone()),
            Want::Spec(wanted) if !self.terms.read_only => wanted.get::<R::Wanted>(),
            _ => None,
        };
        let named = claim.id.value.as_ref().map_err(Cause::clone)?;

        let Some(observed) = observed? else {
            self.settle_claim()?;
            *tenure = Tenure::Absent;
            if named != self.id {
                self.unbind();
                return Err(Code::Observing.because(format!("reading {named}")));
            }
            return self.bring_about(wanted);
        };

        *tenure = Tenure::Foreign;
        if !self.terms.read_only && !self.take_ownership(observed)? {
            return Ok(());
        }
        *tenure = Tenure::Held;
        if named != self.id && !observed.aliases().contains(named) {
            return Err(renamed(observed, self.id, named, claim));
        }
        let excuse = wanted.map_or(Ok(None), |wanted| observed.excuse(wanted, self))?;
        self.warnings.extend(excuse.clone());
        match observed.phase() {
            Phase::Creating if excuse.is_some() => Ok(()),
            Phase::Creating => Err(Code::Creating.because(format!("{} is being created", self.id))),
            Phase::Deleting => Err(Code::Deleting.because(format!("{} is being deleted", self.id))),
            Phase::Stillborn(reason) => self.rebuild(observed, wanted, &reason),
            Phase::Live => {
                self.memory.birth = None;
                let updated = wanted.map_or(Ok(()), |wanted| observed.update(wanted, self));
                self.memory.found &= updated.is_err();
                if excuse.is_none() {
                    self.waits.extend(observed.trouble(self.id, self.view));
                }
                updated
            }
        }
    }

    /// Works on a [last task](crate::Terms::is_last_task) until nothing of it is left to do.
    pub(super) fn see_through(&mut self, claim: &Claim, tenure: &mut Tenure) -> Pending<()> {
        if claim.want != Want::Nothing {
            self.converge(claim, tenure)?;
        }
        if self.steps.is_empty() && self.waits.is_empty() {
            *tenure = Tenure::Released;
        }
        Ok(())
    }

    fn bring_about(&mut self, wanted: Option<&R::Wanted>) -> Pending<()> {
        // Nothing that was under way for the last resource of this name concerns the next.
        self.memory.attempts.retain(|_, attempt| attempt.verb == Verb::Create);
        self.memory.held.clear();
        self.memory.found = false;
        let Some(wanted) = wanted.filter(|_| !self.terms.must_exist) else {
            let why = if self.terms.read_only { "read-only" } else { "for adoption" };
            let message = format!("{} does not exist, and the object is {why}", self.id);
            return Err(Code::ResourceMissing.because(message));
        };
        if let Some(rival) = self.rival(None, &[]) {
            return Err(rival);
        }
        let step = R::create(wanted, self)?;
        let birth = self.memory.birth.get_or_insert_default();
        birth.failures += u32::from(birth.failed_at.take().is_some());
        birth.spec = spec_digest(wanted);
        self.propose(Verb::Create, step);
        Ok(())
    }

    /// A resource that never worked holds nothing of value, and the cloud cannot repair it.
    fn rebuild(&mut self, observed: &R, wanted: Option<&R::Wanted>, reason: &str) -> Pending<()> {
        let failed = Code::CreateFailed.because(format!("{} failed to come up: {reason}", self.id));
        let Some(wanted) = wanted.filter(|_| !self.terms.must_exist) else { return Err(failed) };
        self.wait(failed);
        // Some of a failed node group's nodes may be running.
        self.check_protection().map_err(|cause| {
            cause.fix(
                "to have it made again, set kedge/deletion-protection: \"false\" on the object",
            )
        })?;

        let spec = spec_digest(wanted);
        let birth =
            self.memory.birth.get_or_insert(Birth { spec: spec.clone(), ..Birth::default() });
        let failed_at = *birth.failed_at.get_or_insert(self.view.now());
        let due = failed_at + backoff(REBUILD_AFTER, birth.failures + 1);
        if birth.spec == spec && self.view.now() < due && !self.view.is_prediction() {
            self.wake_at(due);
            return Ok(());
        }
        let step = observed.delete(Some(wanted), self)?;
        self.propose(Verb::Replace, step);
        Ok(())
    }
}

fn spec_digest(wanted: &impl std::fmt::Debug) -> String {
    digest(&format!("{wanted:?}"))[..16].into()
}

/// The wait of an object that has come to name another resource, at the field that was edited.
fn renamed(
    observed: &impl Resource,
    ours: &ResourceId,
    named: &ResourceId,
    claim: &Claim,
) -> Cause {
    let cause = Code::ImmutableField.because(if ours.scope == named.scope {
        format!("the object manages {ours}, which cannot become {named}")
    } else {
        format!("{ours} is in {}, and cannot move to {}", ours.scope.region, named.scope.region)
    });
    let field = if ours.parent().map(|it| &it.name) != named.parent().map(|it| &it.name) {
        claim.naming.parent
    } else if observed.is_requalified(named) {
        claim.naming.qualifier
    } else {
        (ours.name != named.name).then_some(claim.id.path)
    };
    field.into_iter().fold(cause, Cause::at)
}
