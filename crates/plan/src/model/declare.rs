//! Taking in what objects want.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use kedge_api::{ObjectKey, Pool};

use super::{Entry, Model, Standing, Topic};
use crate::lifecycle::{Scratch, Tenure};
use crate::record::Memory;
use crate::{Access, Claim, ClaimKey, Declaration, Record, Terms, Want, owner};

static ACCESSES: Pool<Access> = Pool::empty();

impl Model {
    /// Says what an object wants now. Saying the same again changes nothing.
    ///
    /// The stored record is read only the first time: from then on the model's own is ahead.
    pub fn declare(&mut self, declaration: &Declaration, now: Timestamp) {
        let Declaration { object, uid, revision, deleting, access, .. } = declaration;
        if self.claims.of(object).any(|(_, entry)| *entry.uid != **uid) {
            self.forget(object);
        }
        let owner = Arc::<str>::from(owner::of(&self.settings.instance, object));
        let (uid, revision) = (Arc::<str>::from(&**uid), Arc::<str>::from(&**revision));
        let access = &access.clone().map(|access| ACCESSES.share(access));
        let mut memories: BTreeMap<_, _> = self
            .claims
            .of(object)
            .map(|(key, it)| (key.slot.clone(), Memory::clone(&it.memory)))
            .collect();
        let mut unreadable = None;
        if memories.is_empty() {
            match Record::read(declaration.record.as_deref(), &owner) {
                Ok(record) => memories = record.resources,
                Err(cause) => unreadable = Some(cause),
            }
            memories.values_mut().for_each(|memory| memory.resume(now));
        }

        let (usual, releasing) = (declaration.terms.clone().shared(), declaration.terms.releasing);
        for mut claim in with_remembered(declaration, &memories) {
            let own =
                claim.terms.map(|it| Terms { releasing, ..Arc::unwrap_or_clone(it) }.shared());
            claim.terms = Some(own.unwrap_or_else(|| usual.clone()));
            let key = ClaimKey::new(object.clone(), &claim.slot);
            if self.claims.get(&key).is_some_and(|it| {
                (&it.declared, &it.access) == (&claim, access)
                    && (&it.revision, &it.deleting) == (&revision, deleting)
            }) {
                continue;
            }
            let entry = self.claims.get_or_add(&key, || Entry {
                declared: claim.clone(),
                claim: claim.clone(),
                known: None,
                inputs: Box::default(),
                owner: owner.clone(),
                terms: usual.clone(),
                memory: memories.remove(&claim.slot).unwrap_or_default().kept(),
                scratch: Scratch::default(),
                standing: Standing::default(),
                id: None,
                access: access.clone(),
                uid: uid.clone(),
                revision: revision.clone(),
                deleting: false,
                unreadable: unreadable.clone(),
                tenure: Tenure::Unknown,
                paused: false,
                steps: Vec::new(),
                planned_at: now,
                running: false,
                waits: declaration.waits.clone(),
                warnings: Vec::new(),
            });
            (entry.revision, entry.deleting) = (revision.clone(), *deleting);
            (entry.declared, entry.access) = (claim.clone(), access.clone());
            entry.take_up(claim);
            (entry.scratch.edited_at, entry.scratch.kept_since) = (now, None);
            (entry.standing.decided, entry.standing.settled) = (false, false);
            (entry.tenure, entry.standing.released) = (Tenure::Unknown, false);
            for topic in self.readers.topics(&key) {
                if let Topic::Observation(id) = topic {
                    self.observations.retry(id, now);
                }
            }
            self.touched.insert(object.clone());
            self.publish(&key, true);
            self.dirty.insert(key);
        }
    }

    /// Says that an object is gone.
    pub fn forget(&mut self, object: &ObjectKey) {
        let keys = self.claims.keys_of(object).to_vec();
        keys.iter().for_each(|key| self.remove(key));
        self.rouse(object);
    }
}

impl Entry {
    /// Plans for this claim from now on.
    pub(super) fn take_up(&mut self, claim: Claim) {
        if let Want::Known(value) = &claim.want {
            self.known = Some(value.clone());
        }
        let terms = claim.terms.clone().unwrap_or_default();
        let (protected, retain) = match claim.want {
            // Protection and retention are about deleting the object. This is an edit of it.
            Want::Nothing if !self.deleting => (Some(false), Some(false)),
            _ => self.memory.guards(&terms),
        };
        self.terms = match (protected, retain) == (terms.protected, terms.retain) {
            true => terms,
            false => Terms { protected, retain, ..Terms::clone(&terms) }.shared(),
        };
        self.claim = claim;
    }
}

/// The claims of an object, and one for each remembered resource that it does not ask for.
fn with_remembered(declaration: &Declaration, memories: &BTreeMap<String, Memory>) -> Vec<Claim> {
    let mut claims = declaration.claims.clone();
    for (slot, memory) in memories {
        if !claims.iter().any(|claim| claim.slot == *slot) {
            let want = declaration.unsure.clone().map_or(Want::Nothing, Want::Broken);
            claims.push(match memory.id.clone() {
                Some(id) => Claim::new(slot, id, want),
                None => Claim::nameless(slot, Want::Nothing),
            });
        }
    }
    claims
}
