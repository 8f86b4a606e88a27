//! Calls to drivers. Each ends, with a value or a fault, whatever the driver does.

use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures::FutureExt;
use kedge_plan::driver::{Drivers, Receipt, Sighting};
use kedge_plan::resources::eks::access_entry::Caller;
use kedge_plan::{
    Access, Batch, Cause, Code, Dynamic, Fault, FaultKind, Reading, Renewal, ResourceId, Scope,
};

use crate::Cloud;

/// A driver may make many calls for one read or step, each with a shorter deadline of its own.
const DEADLINE: Duration = Duration::from_mins(5);

/// One thing to read, or many of a kind that may be read together.
pub(crate) struct Read {
    pub access: Access,
    /// Never empty.
    pub ids: Vec<ResourceId>,
    pub urgent: bool,
}

impl Read {
    /// Puts together the readings that one call may answer.
    pub fn group(readings: impl IntoIterator<Item = Reading>) -> Vec<Self> {
        let mut reads = Vec::<Self>::new();
        let mut groups = BTreeMap::new();
        for Reading { id, access, urgent } in readings {
            let mut place = reads.len();
            if id.is_read_together() {
                // An account's roles are one list, in whichever region their objects are.
                let group = (id.kind.clone(), access.in_region_of(&id), urgent);
                place = *groups.entry(group).or_insert(place);
            }
            match reads.get_mut(place) {
                Some(read) => read.ids.push(id),
                None => reads.push(Self { access, ids: vec![id], urgent }),
            }
        }
        reads
    }

    /// One read for each of its resources.
    pub fn split(self) -> impl Iterator<Item = Self> {
        let Self { access, ids, urgent } = self;
        ids.into_iter().map(move |id| Self { access: access.clone(), ids: vec![id], urgent })
    }

    /// A sighting for each resource; `None` if they are better read one by one.
    pub async fn run(&self, drivers: &Drivers) -> Option<Vec<Sighting<Dynamic>>> {
        if let [id] = self.ids.as_slice() {
            return Some(vec![observe(drivers, &self.access, id).await]);
        }
        let all = guarded("read", drivers.observe_all(&self.access, &self.ids).map(Ok));
        all.await.ok().flatten().filter(|sightings| sightings.len() == self.ids.len())
    }
}

pub(crate) async fn observe(
    drivers: &Drivers,
    access: &Access,
    id: &ResourceId,
) -> Sighting<Dynamic> {
    guarded("read", drivers.observe(access, id)).await
}

/// What stands for the account of Kedge's own credentials until that is known.
pub(crate) fn unidentified() -> Cause {
    Code::Observing.because("finding out which account the credentials lead to")
}

pub(crate) async fn identify(cloud: &Cloud) -> Result<Scope, Fault> {
    guarded("identify", cloud.identity.scope()).await
}

/// The account that an identity's keys belong to.
pub(crate) async fn trace(drivers: &Drivers, keys: &Access) -> Result<Scope, Fault> {
    let sighting = observe(drivers, keys, &Caller::id(keys)).await?;
    let caller = sighting.as_ref().and_then(Dynamic::get::<Caller>);
    let nobody = || Fault::new(FaultKind::Credentials, "identify", "they are nobody's");
    caller.map(|it| it.0.scope()).ok_or_else(nobody)
}

/// The wait of the objects whose keys could not be [traced](trace).
pub(crate) fn untraced(fault: &Fault) -> Cause {
    let cause = fault.cause("sign in with the keys of the AWSClusterStaticIdentity");
    if fault.kind.is_transient() { cause } else { cause.fix("put valid keys into its Secret") }
}

/// Runs a batch's steps in order. The failure of one stops no other.
pub(crate) async fn execute(drivers: &Drivers, batch: &Batch) -> Vec<Result<Receipt, Fault>> {
    let mut answers = Vec::new();
    for (order, step) in batch.steps() {
        let answer = guarded(&step.what, drivers.execute(order, &step.action)).await;
        let object = &batch.claim.object;
        match &answer {
            Ok(_) => tracing::info!(%object, step = step.what, "sent a change"),
            Err(error) => tracing::info!(%object, step = step.what, %error, "a change failed"),
        }
        answers.push(answer);
    }
    answers
}

pub(crate) async fn renew(drivers: &Drivers, renewal: &Renewal) -> Result<Receipt, Fault> {
    let (step, object) = (&renewal.step, &renewal.claim.object);
    let answer = guarded(&step.what, drivers.execute(renewal.order(), &step.action)).await;
    match &answer {
        Ok(_) => tracing::debug!(%object, step = step.what, "renewed"),
        Err(error) => tracing::warn!(%object, step = step.what, %error, "a renewal failed"),
    }
    answer
}

async fn guarded<T>(what: &str, call: impl Future<Output = Result<T, Fault>>) -> Result<T, Fault> {
    let unanswered = |why: &str| Err(Fault::new(FaultKind::Unanswered, what, why));
    match tokio::time::timeout(DEADLINE, AssertUnwindSafe(call).catch_unwind()).await {
        Ok(Ok(answer)) => answer,
        Ok(Err(_)) => unanswered("its driver panicked, which is a bug in Kedge"),
        Err(_) => unanswered("there was no answer in time"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_call_that_hangs_or_panics_counts_as_unanswered() {
        let hangs = guarded::<()>("a", std::future::pending()).await;
        let panics = guarded::<()>("b", async { panic!("a bug in a driver") }).await;
        assert_eq!([hangs, panics].map(|it| it.unwrap_err().kind), [FaultKind::Unanswered; 2]);
    }
}
