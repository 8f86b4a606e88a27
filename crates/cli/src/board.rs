//! Where each managed object stands, as far as its status says.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use kedge_api::summary::{Actor, State, Summary, Wait};
use kedge_api::{Object, ObjectKey, Packed, Spec, anywhere, kinds};
use kedge_plan::Code;
use kedge_store::Change;

/// No part lies that deep in a cluster.
const DEEPEST: usize = 10;

/// Whether an object may be one that [`Board::chosen`] adds.
pub fn may_be_brought(key: &ObjectKey) -> bool {
    key.namespace == anywhere::SYSTEM_NAMESPACE
}

/// Whether this is where the user must act. In a cycle, every object is.
pub fn is_root_cause(wait: &Wait) -> bool {
    wait.actor == Actor::User
        && (wait.waits_for.is_none() || wait.code == Code::DependencyCycle.as_str())
}

/// Where one object stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    /// Its `group/version`.
    pub api_version: String,
    /// The engine's report, or a stand-in while there is none about the object as it is now.
    pub summary: Summary,
}

impl Standing {
    /// Reads an object's status.
    pub fn of(object: &Object, now: Timestamp) -> Self {
        let summary = Summary::current(object).unwrap_or_else(|| {
            let code = Code::Observing;
            let wait = Wait {
                code: code.as_str().into(),
                message: "waiting for the engine to look at it".into(),
                fix: code.fix().into(),
                actor: code.actor(),
                field: None,
                waits_for: None,
                since: now,
                pace: code.pace(),
            };
            // An older report still knows best where the object belongs.
            let (resource, part_of, uses) = Summary::of(object)
                .map(|it| (it.resource, it.part_of, it.uses))
                .unwrap_or_default();
            Summary {
                revision: String::new(),
                state: if object.is_deleting() { State::Deleting } else { State::Progressing },
                resource,
                waits: vec![wait],
                warnings: Vec::new(),
                part_of,
                uses,
            }
        });
        Self { api_version: object.api_version.clone(), summary }
    }

    /// Whether the cloud matches the manifest.
    pub fn is_ready(&self) -> bool {
        self.summary.state == State::Ready
    }

    /// The most pressing wait.
    pub fn cause(&self) -> Option<&Wait> {
        self.summary.waits.first()
    }

    /// Whether the engine was told to leave it alone, also if it is being deleted.
    pub fn is_paused(&self) -> bool {
        self.summary.state == State::Paused
            || self.cause().is_some_and(|wait| wait.code == Code::Paused.as_str())
    }

    /// Since when it has waited on the user, with nothing else under way.
    pub fn stuck_since(&self) -> Option<Timestamp> {
        let is_busy = |it: &Wait| it.actor == Actor::Cloud || it.code == Code::Changing.as_str();
        let cause = self.cause().filter(|wait| wait.actor == Actor::User)?;
        (!self.summary.waits.iter().any(is_busy)).then_some(cause.since)
    }
}

/// Some managed objects.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Board(pub BTreeMap<ObjectKey, Standing>);

impl Board {
    /// The managed ones among some objects.
    pub fn of<'o>(objects: impl IntoIterator<Item = &'o Object>, now: Timestamp) -> Self {
        let managed = objects.into_iter().filter(|object| kinds::is_managed(object));
        Self(managed.map(|object| (object.key(), Standing::of(object, now))).collect())
    }

    /// Takes in a change to the store, if it concerns a `wanted` object.
    pub fn absorb(&mut self, change: Change, now: Timestamp, wanted: impl Fn(&ObjectKey) -> bool) {
        let is_wanted = |object: &&Object| wanted(&object.key());
        let of_all = |objects: Vec<Packed>| {
            let objects = objects.iter().filter(|it| wanted(it.key())).map(Packed::unpack);
            objects.flat_map(|object| Self::of([&object], now).0).collect()
        };
        match change {
            Change::Reset(objects) => self.0 = of_all(objects),
            Change::Partial(objects, unlisted) => {
                self.0.retain(|key, _| unlisted.keys().any(|kind| key.is(*kind)));
                self.0.append(&mut of_all(objects));
            }
            Change::Put(it) if !kinds::is_managed(&it) => drop(self.0.remove(&it.key())),
            Change::Put(it) => self.0.extend(Self::of(Some(&*it).filter(is_wanted), now).0),
            Change::Removed(key) => drop(self.0.remove(&key)),
        }
    }

    /// Whether every object is ready.
    pub fn is_ready(&self) -> bool {
        self.0.values().all(Standing::is_ready)
    }

    /// An object, what it is part of, what that is part of, and so on.
    fn lineage<'a>(&'a self, key: &'a ObjectKey) -> impl Iterator<Item = &'a ObjectKey> {
        let whole = |key: &&'a ObjectKey| self.0.get(*key)?.summary.part_of.as_ref();
        // Reports of different ages can form a ring.
        std::iter::successors(Some(key), whole).take(DEEPEST)
    }

    /// The `chosen` objects. An EKS Anywhere Cluster brings its parts from their own namespace.
    pub fn chosen(&self, is_chosen: impl Fn(&ObjectKey) -> bool) -> Self {
        let brings = |it: &ObjectKey| it.is(anywhere::ClusterSpec::KIND) && is_chosen(it);
        let is_brought = |key| self.lineage(key).any(|it| brings(it) && self.0.contains_key(it));
        let brought: BTreeSet<_> = self.0.keys().filter(|key| is_brought(key)).collect();
        let used: BTreeSet<_> = brought.iter().flat_map(|it| &self.0[*it].summary.uses).collect();
        let kept = self.0.iter().filter(|(key, _)| {
            is_chosen(key) || brought.contains(key) || (used.contains(key) && may_be_brought(key))
        });
        Self(kept.map(|(key, standing)| (key.clone(), standing.clone())).collect())
    }

    /// The objects of this name, their parts, and all that those use.
    pub fn around(&self, name: &str) -> Self {
        let is_named = |key: &ObjectKey| key.name == name;
        let mut pending: Vec<_> =
            self.0.keys().filter(|it| self.lineage(it).any(is_named)).collect();
        let mut found = BTreeSet::new();
        while let Some(key) = pending.pop() {
            if let Some(standing) = self.0.get(key).filter(|_| found.insert(key)) {
                pending.extend(&standing.summary.uses);
            }
        }
        Self(found.into_iter().map(|key| (key.clone(), self.0[key].clone())).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::samples::{self, at, key};

    #[test]
    fn a_ready_report_about_an_earlier_spec_is_not_believed() {
        let mut object = Object {
            api_version: "iam.services.k8s.aws/v1alpha1".into(),
            kind: "Role".into(),
            ..Object::default()
        };
        let revision = kedge_api::summary::revision(&object);
        let status = serde_json::json!({"kedge": {"revision": revision, "state": "Ready"}});
        object.body.insert("status".into(), status);
        assert!(Standing::of(&object, at(0)).is_ready());

        object.metadata.generation = Some(2);
        let standing = Standing::of(&object, at(0));
        assert_eq!(standing.summary.state, State::Progressing);
        assert_eq!(standing.cause().unwrap().code, "observing");
    }

    #[test]
    fn a_name_selects_a_cluster_with_its_parts_and_their_roles() {
        let found = samples::fleet().around("tern");
        assert!(found.0.contains_key(&key("Role", "tern-nodes")));
        assert!(!found.0.contains_key(&key("Cluster", "auk")));
    }
}
