//! All that was read, from a cluster or from files.

use std::collections::BTreeMap;

use jiff::Timestamp;
use kedge_api::{GroupKind, Object, ObjectKey};

/// A management cluster at one moment, as far as it could be seen.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// When it was taken. For files that do not say, the latest time that anything in them bears.
    pub now: Timestamp,
    /// Its objects, of any kind and version, as they were given. Events, CRDs, Deployments, webhook
    /// configurations, EndpointSlices and Secrets are among them.
    pub objects: BTreeMap<ObjectKey, Object>,
    /// Where in a file an object is, as `file:line:column`.
    pub locations: BTreeMap<ObjectKey, String>,
    /// The Nodes of each workload cluster that was seen, by the key of its Cluster API Cluster.
    pub nodes: BTreeMap<ObjectKey, Vec<Object>>,
    /// Nodes from files that do not say which cluster they are in.
    pub loose_nodes: Vec<Object>,
    /// What controllers have logged.
    pub logs: Vec<Log>,
    /// The kinds, as `(group, kind)`, of which every object was read. Only then does the lack of
    /// one show that it does not exist.
    pub listed: Vec<(String, String)>,
    /// What could not be read.
    pub unseen: Vec<Unseen>,
}

/// The log of one controller.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Log {
    /// A file, or `namespace/pod`.
    pub source: String,
    /// Its lines.
    pub text: String,
}

/// Something that could not be read.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Unseen {
    /// Such as `Secrets`.
    pub what: String,
    /// Why, and what could therefore not be checked.
    pub why: String,
}

impl Snapshot {
    /// The objects of one kind, in the order of their keys.
    pub fn of(&self, kind: GroupKind) -> impl Iterator<Item = &Object> {
        let from = self.objects.range(kind.key("", "")..);
        from.take_while(move |(key, _)| key.is(kind)).map(|(_, object)| object)
    }

    /// Whether an object is known not to exist.
    pub fn lacks(&self, key: &ObjectKey) -> bool {
        let is_listed = self.listed.iter().any(|it| (&it.0, &it.1) == (&key.group, &key.kind));
        is_listed && !self.objects.contains_key(key)
    }
}
