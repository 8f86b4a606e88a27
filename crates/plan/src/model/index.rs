//! Which claims read, and which make up, each topic.

use std::collections::{BTreeMap, BTreeSet};

use kedge_api::ObjectKey;

use crate::{ClaimKey, Lock, ResourceId};

/// Something that a planner can ask about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    /// What the cloud has.
    Observation(ResourceId),
    /// The claims of an object.
    Object(ObjectKey),
    /// One of them.
    Slot(ClaimKey),
    /// Who claims the resource.
    Claims(ResourceId),
    /// Who claims its parts.
    Parts(ResourceId),
    /// Whose spec names it.
    Needs(ResourceId),
    /// Who uses it, or may.
    Users(ResourceId),
    /// Who holds the lock.
    Lock(Lock),
}

/// A many-to-many relation between claims and topics.
#[derive(Clone, Default)]
pub(crate) struct Index {
    claims: BTreeMap<Topic, BTreeSet<ClaimKey>>,
    topics: BTreeMap<ClaimKey, BTreeSet<Topic>>,
}

impl Index {
    pub fn get(&self, topic: &Topic) -> impl Iterator<Item = &ClaimKey> + use<'_> {
        self.claims.get(topic).into_iter().flatten()
    }

    pub fn topics(&self, claim: &ClaimKey) -> impl Iterator<Item = &Topic> + use<'_> {
        self.topics.get(claim).into_iter().flatten()
    }

    /// Gives a claim these topics, and returns those that it gained or lost.
    pub fn set(&mut self, claim: &ClaimKey, topics: BTreeSet<Topic>) -> Vec<Topic> {
        // Most passes read what the last one did.
        if self.topics.get(claim) == Some(&topics) {
            return Vec::new();
        }
        let before = self.topics.remove(claim).unwrap_or_default();
        let changed: Vec<_> = before.symmetric_difference(&topics).cloned().collect();
        for topic in &changed {
            let claims = self.claims.entry(topic.clone()).or_default();
            if !claims.remove(claim) {
                claims.insert(claim.clone());
            } else if claims.is_empty() {
                self.claims.remove(topic);
            }
        }
        if !topics.is_empty() {
            self.topics.insert(claim.clone(), topics);
        }
        changed
    }
}
