//! Handing out [renewals](crate::Resource::renewal), which stand in no line.

use std::sync::Arc;

use jiff::Timestamp;

use super::Model;
use crate::driver::Order;
use crate::lifecycle::Renewed;
use crate::{Access, ClaimKey, Dynamic, Fault, ResourceId, Step};

/// A step to run at once. It must come back through [`Model::renewed`].
#[derive(Debug)]
pub struct Renewal {
    /// The claim that it is for.
    pub claim: ClaimKey,
    /// The step.
    pub step: Step<Dynamic>,
    id: ResourceId,
    access: Access,
    uid: Arc<str>,
}

impl Renewal {
    /// The order for its driver.
    pub fn order(&self) -> Order<'_> {
        Order { access: &self.access, id: &self.id, token: "" }
    }
}

impl Model {
    /// The renewals that are due. Until one has ended, its claim takes no other step.
    pub fn take_renewals(&mut self) -> Vec<Renewal> {
        let due = std::mem::take(&mut self.renewals).into_iter();
        due.filter_map(|(claim, step)| {
            let entry = self.claims.get_mut(&claim).filter(|entry| !entry.running)?;
            let (id, access) = (entry.id.clone()?, entry.access.as_deref().ok()?.clone());
            entry.steps.clear();
            entry.running = true;
            Some(Renewal { uid: entry.uid.clone(), claim, step, id, access })
        })
        .collect()
    }

    /// Says how a renewal ended.
    pub fn renewed(&mut self, renewal: Renewal, fault: Option<Fault>, now: Timestamp) {
        let Renewal { claim, id, uid, .. } = renewal;
        self.observations.reread(&id, now);
        let Some(entry) = self.claims.get_mut(&claim).filter(|it| it.uid == uid) else { return };
        let earlier = entry.scratch.renewed.take().and_then(|it| it.fault);
        let failures = earlier.map_or(1, |(_, failures)| failures + 1);
        entry.scratch.renewed =
            Some(Renewed { at: now, fault: fault.map(|it| (it.into(), failures)) });
        entry.running = false;
        self.dirty.insert(claim);
    }
}
