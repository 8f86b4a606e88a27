//! Comparing a wanted field with the cloud's value.
//!
//! A field that is not set, or that others manage, never differs. What is wanted is remembered
//! before it is sent, so that it can be removed when the spec drops it.

use std::borrow::Borrow;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::lifecycle::SETTLING;
use crate::{Change, Code, Field, Planner, Resource, Tags, owner};

/// How to bring a map into line without touching other people's keys.
#[derive(Clone, Debug, PartialEq)]
pub struct MapEdit<V> {
    /// Keys to add or change.
    pub set: BTreeMap<String, V>,
    /// The changes that `set` makes.
    pub setting: Vec<Change>,
    /// Keys that we set and the spec has dropped.
    pub remove: Vec<String>,
    /// The changes that `remove` makes.
    pub removing: Vec<Change>,
}

impl<V> MapEdit<V> {
    /// Each key that changes, with its new value unless it is removed.
    pub fn each(self) -> Vec<(String, Option<V>, Change)> {
        let set = self.set.into_iter().zip(self.setting);
        let removed = self.remove.into_iter().zip(self.removing);
        let set = set.map(|((key, value), change)| (key, Some(value), change));
        set.chain(removed.map(|(key, change)| (key, None, change))).collect()
    }
}

impl<R: Resource> Planner<'_, R> {
    /// The wanted value, if it differs from the observed one. Adds the difference to `changes`.
    pub fn changed<T: Clone + PartialEq + Serialize>(
        &self,
        field: &Field<Option<T>>,
        observed: Option<&T>,
        changes: &mut Vec<Change>,
    ) -> Option<T> {
        let wanted = field.value.as_ref().filter(|_| !self.terms.ignores(field.path))?;
        (Some(wanted) != observed).then(|| {
            changes.push(Change::new(field.path, observed, wanted));
            wanted.clone()
        })
    }

    /// As [`changed`](Self::changed), for a field that can be taken away again: `Some(None)`
    /// when we set it and the spec has dropped it.
    pub fn changed_or_dropped<T: Clone + PartialEq + Serialize>(
        &mut self,
        field: &Field<Option<T>>,
        observed: Option<&T>,
        changes: &mut Vec<Change>,
    ) -> Option<Option<T>> {
        if field.value.is_some() {
            self.remember(field.path);
            return self.changed(field, observed, changes).map(Some);
        }
        let lingers = self.may_linger(field.path) && observed.is_some();
        (self.is_dropped(field.path, observed.is_some()) || lingers).then(|| {
            changes.push(Change::new(field.path, observed, ()));
            None
        })
    }

    /// As [`changed`](Self::changed), for a field that goes back to the cloud's default when we
    /// set it and the spec has dropped it.
    pub fn changed_or_reset<T: Clone + PartialEq + Serialize>(
        &mut self,
        field: &Field<Option<T>>,
        observed: &T,
        default: T,
        changes: &mut Vec<Change>,
    ) -> Option<T> {
        let observed = Some(observed).filter(|it| field.value.is_some() || **it != default);
        self.changed_or_dropped(field, observed, changes).map(|to| to.unwrap_or(default))
    }

    /// Reports a wait if a field that the cloud cannot change differs.
    pub fn immutable<T: Clone + PartialEq + Serialize>(
        &mut self,
        field: &Field<Option<T>>,
        observed: Option<&T>,
    ) {
        let mut changes = Vec::new();
        self.changed(field, observed, &mut changes);
        for Change { path, from, to } in changes {
            let message = format!("{} has {from}, which cannot be changed to {to}", self.id);
            self.wait(Code::ImmutableField.because(message).at(&path));
        }
    }

    /// Compares a map key by key.
    pub fn changed_keys<V: Clone + PartialEq + Serialize>(
        &mut self,
        field: &Field<impl Borrow<BTreeMap<String, V>>>,
        observed: &BTreeMap<String, V>,
    ) -> MapEdit<V> {
        let field = field.with(field.value.borrow());
        let mut edit =
            MapEdit { set: [].into(), setting: vec![], remove: vec![], removing: vec![] };
        let prefix = format!("{}.", field.path);
        for (key, wanted) in field.value {
            let path = format!("{prefix}{key}");
            self.remember(&path);
            if observed.get(key) != Some(wanted) && !self.terms.ignores(&path) {
                edit.set.insert(key.clone(), wanted.clone());
                edit.setting.push(Change::new(path, observed.get(key), wanted));
            }
        }
        let ours = self.memory.set.iter().filter_map(|path| path.strip_prefix(&prefix));
        let unwanted: Vec<_> =
            ours.filter(|key| !field.value.contains_key(*key)).map(str::to_owned).collect();
        for key in unwanted {
            let path = format!("{prefix}{key}");
            if self.is_dropped(&path, observed.contains_key(&key)) {
                edit.removing.push(Change::new(path, observed.get(&key), ()));
                edit.remove.push(key);
            }
        }
        let extra = observed.keys().filter(|key| !field.value.contains_key(*key));
        self.warn_of_unexplained(&prefix, extra);
        edit
    }

    /// The value that a new resource gets. Adds it to `changes`.
    pub fn initial<T: Clone + Serialize>(
        &self,
        field: &Field<Option<T>>,
        changes: &mut Vec<Change>,
    ) -> Option<T> {
        changes.extend(field.value.iter().map(|value| Change::new(field.path, (), value)));
        field.value.clone()
    }

    /// As [`initial`](Self::initial), for a field that can be taken away again.
    pub fn initial_droppable<T: Clone + Serialize>(
        &mut self,
        field: &Field<Option<T>>,
        changes: &mut Vec<Change>,
    ) -> Option<T> {
        if field.value.is_some() {
            self.remember(field.path);
        }
        self.initial(field, changes)
    }

    /// The keys that a new resource gets. Adds them to `changes`.
    pub fn initial_keys<
        V: Clone + PartialEq + Serialize,
        M: Borrow<BTreeMap<String, V>> + Clone,
    >(
        &mut self,
        field: &Field<M>,
        changes: &mut Vec<Change>,
    ) -> M {
        changes.extend(self.changed_keys(field, &BTreeMap::new()).setting);
        field.value.clone()
    }

    /// The tags that a new resource gets: the dialect's, the user's and the proof of ownership.
    pub fn initial_tags(&mut self, field: &Field<Tags>, changes: &mut Vec<Change>) -> Tags {
        let mut tags = self.terms.birth_tags.clone();
        tags.extend(self.initial_keys(field, changes));
        tags.insert(owner::TAG.into(), self.owner.into());
        tags
    }

    /// Leaves something that we set to another, who has come to set it too.
    pub fn disown(&mut self, path: &str) {
        self.memory.set.remove(path);
    }

    fn remember(&mut self, path: &str) {
        if !self.memory.set.contains(path) {
            self.memory.set.insert(path.into());
        }
    }

    /// Whether something that the spec no longer has is ours to remove.
    fn is_dropped(&mut self, path: &str, present: bool) -> bool {
        // A read that lags could hide a key that was only just set, and an operation may be about
        // to set it, so it is not forgotten yet.
        let may_yet_show = || {
            self.memory.is_following()
                || self.memory.attempts.values().any(|it| it.progress.is_in_doubt())
                || !self.has_settled_since_acting()
        };
        if self.terms.ignores(path) || !(present || may_yet_show()) {
            self.memory.set.remove(path);
        }
        present && self.memory.set.contains(path)
    }

    /// Whether we took a field away so lately that a read may still show it. A call that has to
    /// repeat every field would bring it back.
    fn may_linger(&mut self, path: &str) -> bool {
        if R::IS_CONSISTENT || self.terms.ignores(path) {
            return false;
        }
        let removed = &mut self.scratch.removed_at;
        removed.extend(self.memory.removed_at(path).map(|at| (path.into(), at)));
        removed.retain(|_, at| !self.view.seen_since(self.id, *at + SETTLING));
        removed.contains_key(path)
    }

    fn warn_of_unexplained<'k>(&mut self, prefix: &str, extra: impl Iterator<Item = &'k String>) {
        let is_users = |key: &&String| {
            *key != owner::TAG
                && !key.starts_with("aws:")
                && !self.terms.birth_tags.contains_key(*key)
        };
        let extra: Vec<_> = extra.filter(is_users).map(|key| format!("{prefix}{key}")).collect();
        let unexplained = &mut self.memory.unexplained;
        unexplained.retain(|path| !path.starts_with(prefix) || extra.contains(path));
        if self.memory.found {
            unexplained.extend(extra);
        }
        let left = unexplained.iter().filter(|path| path.starts_with(prefix));
        self.warnings.extend(left.map(|path| {
            format!("{path} is not in the spec, and stays: no record shows whether Kedge set it")
        }));
    }
}
