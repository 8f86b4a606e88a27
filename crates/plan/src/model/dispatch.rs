//! Handing out steps, and taking back their answers.

use std::sync::Arc;

use jiff::Timestamp;
use kedge_api::ObjectKey;

use super::Model;
use crate::driver::{Order, Receipt};
use crate::lifecycle::{FRESH, Proposal};
use crate::record::Memory;
use crate::{Access, ClaimKey, Dynamic, Fault, ResourceId, Step, Verb, digest};

/// The steps of one resource, to be run in order once the object's record is stored.
#[derive(Debug)]
pub struct Batch {
    /// The claim that they are for.
    pub claim: ClaimKey,
    /// The resource.
    pub id: ResourceId,
    /// The credentials.
    pub access: Access,
    uid: Arc<str>,
    steps: Vec<(Proposal, String)>,
    before: Arc<Memory>,
}

impl Batch {
    /// Each step, with the order for its driver.
    pub fn steps(&self) -> impl Iterator<Item = (Order<'_>, &Step<Dynamic>)> {
        let Self { access, id, .. } = self;
        self.steps
            .iter()
            .map(move |(proposal, token)| (Order { access, id, token }, &proposal.step))
    }
}

impl Model {
    /// The claims of an object that have steps to run, with their resources.
    pub fn ready(&self, object: &ObjectKey) -> Vec<(ClaimKey, ResourceId)> {
        let ready = self.claims.of(object).filter(|(_, entry)| !entry.steps.is_empty());
        ready.filter_map(|(key, entry)| Some((key.clone(), entry.id.clone()?))).collect()
    }

    /// Takes a claim's steps and notes them in its record, if they still stand.
    ///
    /// The batch must come back through [`finish`](Self::finish) or [`abort`](Self::abort).
    pub fn dispatch(&mut self, claim: &ClaimKey, now: Timestamp) -> Option<Batch> {
        self.replan(now);
        let entry = self.claims.get_mut(claim).filter(|entry| !entry.steps.is_empty())?;
        let proposals = std::mem::take(&mut entry.steps);
        entry.scratch.confirming_since = None;
        if now > entry.planned_at + FRESH {
            self.dirty.insert(claim.clone());
            self.replan(now);
            return None;
        }

        let (id, access) = (entry.id.clone()?, entry.access.as_deref().ok()?.clone());
        let before = entry.memory.clone();
        let is_first = before.id.is_none();
        entry.memory_mut().id = Some(id.clone());
        let mut steps = Vec::new();
        for proposal in proposals {
            let own = entry
                .terms
                .token
                .clone()
                .filter(|_| is_first && proposal.step.verb == Verb::Create);
            let token =
                own.unwrap_or_else(|| digest(&format!("{} {} {now}", entry.owner, proposal.key)));
            let token = entry.memory_mut().begin(&proposal, token, now);
            steps.push((proposal, token));
        }
        entry.running = true;
        let uid = entry.uid.clone();
        self.checks.set(claim, None);
        self.publish(claim, false);
        Some(Batch { claim: claim.clone(), id, access, uid, steps, before })
    }

    /// Says that none of a batch was sent.
    pub fn abort(&mut self, batch: Batch) {
        self.take_back(&batch, |entry| entry.memory = batch.before.clone());
    }

    /// Gives the answers to a batch's steps, in order.
    pub fn finish(&mut self, batch: Batch, answers: Vec<Result<Receipt, Fault>>, now: Timestamp) {
        self.observations.outdate(&batch.id);
        self.take_back(&batch, |entry| {
            for ((proposal, _), answer) in batch.steps.iter().zip(answers) {
                entry.memory_mut().conclude(&proposal.key, answer, now);
            }
            entry.scratch.acted_at = Some(now);
        });
    }

    fn take_back(&mut self, batch: &Batch, note: impl FnOnce(&mut super::Entry)) {
        if let Some(entry) = self.claims.get_mut(&batch.claim).filter(|it| it.uid == batch.uid) {
            note(entry);
            entry.running = false;
            self.touched.insert(batch.claim.object.clone());
            self.dirty.insert(batch.claim.clone());
            self.publish(&batch.claim, false);
        }
    }
}
