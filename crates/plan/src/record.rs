//! What Kedge writes down about an object before it acts.
//!
//! This is a stored format. A new field needs a default; any other change needs a new `format`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Code, Fault, FaultKind, Guardians, Lock, Pending, ResourceId, Terms, Verb};

const FORMAT: u32 = 1;

/// An object's record. Losing it is safe: resources are found again by their names and tags, and
/// one that takes no tags waits to be adopted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    format: u32,
    /// Whose record it is, so that a copy of the object does not inherit it.
    owner: String,
    pub(crate) resources: BTreeMap<String, Memory>,
}

impl Record {
    pub(crate) fn new(owner: &str, resources: BTreeMap<String, Memory>) -> Self {
        Self { format: FORMAT, owner: owner.into(), resources }
    }

    /// Reads a stored record. One that is damaged, or another object's, counts as none.
    pub(crate) fn read(stored: Option<&str>, owner: &str) -> Pending<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let stored = stored.unwrap_or_default();
        if let Ok(Header { format }) = serde_json::from_str(stored)
            && format > FORMAT
        {
            let message = format!("its record has format {format}; this release reads {FORMAT}");
            return Err(Code::Internal.because(message).fix("upgrade Kedge"));
        }
        let record = serde_json::from_str::<Self>(stored).ok();
        Ok(record.filter(|it| it.owner == owner).unwrap_or_else(|| Self::new(owner, [].into())))
    }

    /// The text to store; `None` when there is nothing to remember.
    pub fn encode(&self) -> Option<String> {
        serde_json::to_string(self).ok().filter(|_| !self.resources.is_empty())
    }
}

/// What is remembered about one resource.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Memory {
    /// The resource that is ours, or may be. It pins the account, region and name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<ResourceId>,
    /// Tells that resource from a later one of the same name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incarnation: Option<String>,
    /// When a create or an adoption may last have taken effect.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claimed_at: Option<Timestamp>,
    /// When a create was sent whose answer never came.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unanswered_at: Option<Timestamp>,
    /// The creation that has not yet given a working resource.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub birth: Option<Birth>,
    /// The fields and keys that we set, and so may remove.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub set: BTreeSet<String>,
    /// Keys that were there when the resource was found without a record.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub unexplained: BTreeSet<String>,
    /// Whether the resource was found without a record, and has not been compared since.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub found: bool,
    /// Whether it was protected or paused when its [guardians](crate::Guardians) were last seen.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub protected: bool,
    /// Whether it was to be retained then.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub retained: bool,
    /// Locks that outlast their step.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub held: BTreeSet<Lock>,
    /// Steps that were tried and are still wanted, by the digest of their action.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub attempts: BTreeMap<String, Attempt>,
    /// What its planner has [noted](crate::Planner::note).
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub notes: Notes,
}

pub(crate) type Notes = BTreeMap<String, serde_json::Value>;

/// A note; `None` if there is none, or it cannot be read.
pub(crate) fn recall<T: DeserializeOwned>(notes: &Notes, key: &str) -> Option<T> {
    T::deserialize(notes.get(key)?).ok()
}

impl Memory {
    /// As the model keeps it. Half of all claims have nothing to remember, and share one.
    pub fn kept(self) -> Arc<Self> {
        static BLANK: LazyLock<Arc<Memory>> = LazyLock::new(Arc::default);
        if self == **BLANK { BLANK.clone() } else { self.into() }
    }

    /// Notes what guards the resource, for when its guardians have gone.
    pub fn note_guards(&mut self, terms: &Terms) {
        if terms.guardians == Guardians::Present && self.id.is_some() {
            self.protected = terms.protected == Some(true) || terms.paused;
            self.retained = terms.retain == Some(true);
        }
    }

    /// Whether the resource is protected, and whether it is retained. The record fills in for
    /// guardians that have gone, where nobody else has a word.
    pub fn guards(&self, terms: &Terms) -> (Option<bool>, Option<bool>) {
        let recalled = |was: bool| (was && terms.guardians == Guardians::Missing).then_some(true);
        (terms.protected.or(recalled(self.protected)), terms.retain.or(recalled(self.retained)))
    }

    /// Every lock that is held, whether for a step or beyond it.
    pub fn locks(&self) -> BTreeSet<Lock> {
        let for_steps = self.attempts.values().flat_map(|attempt| &attempt.locks);
        self.held.iter().chain(for_steps).cloned().collect()
    }
}

/// A creation that has not yet given a working resource.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Birth {
    /// How many in a row were made and failed.
    pub failures: u32,
    /// The digest of the spec that the last one was made from.
    pub spec: String,
    /// When the last one was first seen to have failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed_at: Option<Timestamp>,
}

/// The tries of one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Attempt {
    pub verb: Verb,
    pub what: String,
    /// The idempotency token. It stays the same until the cloud has given a clear answer.
    pub token: String,
    pub progress: Progress,
    /// When `progress` last changed.
    pub at: Timestamp,
    /// Failures since the last success.
    #[serde(default)]
    pub failures: u32,
    /// Successes that left the difference in place.
    #[serde(default)]
    pub successes: u32,
    /// The locks held while the cloud may be working on it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub locks: Vec<Lock>,
    /// What leaves [`Memory::set`] when it succeeds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub removes: Vec<String>,
}

/// How far the latest try of a step has come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Progress {
    /// About to be sent, or sent.
    Started,
    /// Accepted, and followed by this ID.
    Running(String),
    Failed(Fault),
    Done,
}

impl Progress {
    /// Whether the cloud may have acted without our knowing.
    pub fn is_in_doubt(&self) -> bool {
        matches!(self, Self::Started | Self::Failed(Fault { kind: FaultKind::Unanswered, .. }))
    }
}
