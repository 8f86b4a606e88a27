//! Which claims read, and which make up, each topic.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use kedge_api::ObjectKey;

use super::Table;
use crate::{ClaimKey, Lock, ResourceId};

/// Something that a planner can ask about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

/// A many-to-many relation between claims and topics. Its lists are sorted.
#[derive(Clone, Default)]
pub(crate) struct Index {
    claims: Table<Topic, Vec<ClaimKey>>,
    topics: Table<ClaimKey, Box<[Topic]>>,
}

impl Index {
    pub fn get(&self, topic: &Topic) -> &[ClaimKey] {
        self.claims.get(topic).map_or(&[], Vec::as_slice)
    }

    pub fn topics(&self, claim: &ClaimKey) -> &[Topic] {
        self.topics.get(claim).map_or(&[], |topics| topics)
    }

    /// Gives a claim these topics, and returns those that it gained or lost.
    pub fn set(&mut self, claim: &ClaimKey, topics: BTreeSet<Topic>) -> Vec<Topic> {
        // Most passes read what the last one did.
        if self.topics(claim).iter().eq(&topics) {
            return Vec::new();
        }
        let before = self.topics.remove(claim).unwrap_or_default();
        let mut changed = Vec::from_iter(before.iter().filter(|it| !topics.contains(it)).cloned());
        changed.iter().for_each(|topic| self.leave(claim, topic));
        for topic in topics.iter().filter(|it| before.binary_search(it).is_err()) {
            changed.push(topic.clone());
            self.join(claim, topic);
        }
        if !topics.is_empty() {
            self.topics.insert(claim.clone(), topics.into_iter().collect());
        }
        changed
    }

    fn join(&mut self, claim: &ClaimKey, topic: &Topic) {
        let claims = self.claims.entry(topic.clone()).or_insert_with(|| Vec::with_capacity(1));
        claims.insert(claims.partition_point(|it| it < claim), claim.clone());
    }

    fn leave(&mut self, claim: &ClaimKey, topic: &Topic) {
        if let Entry::Occupied(mut claims) = self.claims.entry(topic.clone())
            && let Ok(place) = claims.get().binary_search(claim)
        {
            claims.get_mut().remove(place);
            if claims.get().is_empty() {
                claims.remove();
            }
        }
    }
}
