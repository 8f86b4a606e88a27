//! Every claim, and all that the model knows of it.

use std::sync::Arc;

use jiff::Timestamp;
use kedge_api::ObjectKey;
use kedge_api::summary::Wait;

use super::{Table, Topic};
use crate::lifecycle::{Proposal, Scratch, Tenure};
use crate::record::Memory;
use crate::{Access, Cause, Claim, ClaimKey, Dynamic, Pending, ResourceId, Terms, Want};

/// One claim, and all that the model knows of it. A thousand clusters have
/// some 70,000, so they share what they can.
#[derive(Clone)]
pub(crate) struct Entry {
    /// The claim as the dialect made it.
    pub(super) declared: Claim,
    /// The same, with its recipe followed.
    pub claim: Claim,
    /// The last value that it [knew](Want::Known).
    pub known: Option<Dynamic>,
    /// What only its recipe reads, and is not read again with each poll of the resource.
    pub(super) inputs: Box<[Topic]>,
    pub owner: Arc<str>,
    pub terms: Arc<Terms>,
    pub memory: Arc<Memory>,
    pub scratch: Scratch,
    pub standing: Standing,
    /// The resource: the one in the record, or else the one that is named.
    pub id: Option<ResourceId>,
    pub access: Pending<Arc<Access>>,
    pub uid: Arc<str>,
    pub(super) revision: Arc<str>,
    pub deleting: bool,
    /// Set if the stored record must be neither acted on nor overwritten.
    pub(super) unreadable: Option<Cause>,
    pub(super) tenure: Tenure,
    pub(super) paused: bool,
    pub(super) steps: Vec<Proposal>,
    pub(super) planned_at: Timestamp,
    pub(super) running: bool,
    pub(super) waits: Vec<Wait>,
    pub(super) warnings: Vec<String>,
}

/// What other planners may know of a claim's progress. When it changes, they are planned again.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Standing {
    /// Whether it has seen all that it needs to say where it stands.
    pub decided: bool,
    /// The claim whose decision it needs for its own, if that is what it waits for first.
    pub undecided_for: Option<ClaimKey>,
    pub held: bool,
    pub settled: bool,
    /// Whether it is done with its resource.
    pub released: bool,
    /// What the user must see to, if anything.
    pub blocker: Option<String>,
    pub waits_for: Option<ClaimKey>,
}

impl Entry {
    pub fn memory_mut(&mut self) -> &mut Memory {
        Arc::make_mut(&mut self.memory)
    }

    pub fn is_leaving(&self) -> bool {
        self.deleting || self.claim.want == Want::Nothing
    }

    /// Whether its object is done with it once it has let go of its resource.
    pub(super) fn is_ending(&self) -> bool {
        self.deleting || self.terms.releasing
    }

    /// Whether its standing is part of its object's.
    pub fn counts(&self) -> bool {
        self.is_ending() || !self.terms.is_aside
    }

    pub(super) fn is_derived(&self) -> bool {
        matches!(self.declared.want, Want::Derived(_))
    }

    /// The resource in the record, or else the one that is named and wanted.
    pub(super) fn resource(&self) -> Option<ResourceId> {
        let named = self.claim.id.value.as_ref().ok().filter(|_| self.claim.want != Want::Nothing);
        self.memory.id.as_ref().or(named).cloned()
    }
}

/// The claims, by their key and by their object.
#[derive(Clone, Default)]
pub(crate) struct Claims {
    entries: Table<ClaimKey, Box<Entry>>,
    /// In the order of their slots.
    keys: Table<ObjectKey, Vec<ClaimKey>>,
}

impl Claims {
    pub fn get(&self, key: &ClaimKey) -> Option<&Entry> {
        self.entries.get(key).map(|entry| &**entry)
    }

    pub fn get_mut(&mut self, key: &ClaimKey) -> Option<&mut Entry> {
        self.entries.get_mut(key).map(|entry| &mut **entry)
    }

    /// The key, if there is such a claim.
    pub fn find(&self, key: &ClaimKey) -> Option<&ClaimKey> {
        self.entries.get_key_value(key).map(|(key, _)| key)
    }

    pub fn keys_of(&self, object: &ObjectKey) -> &[ClaimKey] {
        self.keys.get(object).map_or(&[], Vec::as_slice)
    }

    pub fn of(&self, object: &ObjectKey) -> impl Iterator<Item = (&ClaimKey, &Entry)> + Clone {
        self.keys_of(object).iter().filter_map(|key| Some((key, self.get(key)?)))
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// In no order.
    pub fn all(&self) -> impl Iterator<Item = (&ClaimKey, &Entry)> {
        self.entries.iter().map(|(key, entry)| (key, &**entry))
    }

    pub fn change_each(&mut self, change: impl Fn(&mut Entry)) {
        self.entries.values_mut().for_each(|entry| change(entry));
    }

    pub fn get_or_add(&mut self, key: &ClaimKey, new: impl FnOnce() -> Entry) -> &mut Entry {
        self.entries.entry(key.clone()).or_insert_with(|| {
            let keys = self.keys.entry(key.object.clone()).or_default();
            keys.insert(keys.partition_point(|it| it < key), key.clone());
            Box::new(new())
        })
    }

    pub fn remove(&mut self, key: &ClaimKey) {
        self.entries.remove(key);
        let Some(keys) = self.keys.get_mut(&key.object) else { return };
        keys.retain(|it| it != key);
        if keys.is_empty() {
            self.keys.remove(&key.object);
        }
    }
}
