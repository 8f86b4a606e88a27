//! The engine's copy of the store, kept declared in the model.

mod lowering;
mod shelf;
mod start;
#[cfg(test)]
mod tests;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use kedge_api::{GroupKind, Metadata, Object, ObjectKey, Packed, annotations, kinds};
use kedge_dialects::{Defaults, references};
use kedge_plan::{Access, Pending, Scope};
use kedge_store::{Change, Store};

use self::lowering::Question;
use self::shelf::Shelf;
use self::start::Start;
use crate::unlisted::Unlisted;

/// The objects, and which of them were lowered from which others.
pub(crate) struct Catalog {
    objects: Shelf,
    start: Start,
    home: Pending<Scope>,
    defaults: Defaults,
    /// The accounts of identities' keys; `None` while the first answer is awaited.
    accounts: BTreeMap<Access, Option<Pending<Scope>>>,
    /// The keys whose account was asked for, and that nobody is looking up yet.
    untraced: Vec<Access>,
    /// The Secrets that were asked for since the store was last asked whether it hides them.
    asked_secrets: BTreeSet<ObjectKey>,
    /// Those that it hides, and that are fetched one by one.
    hidden: BTreeSet<ObjectKey>,
    unlisted: Unlisted,
    /// For each question, the objects whose lowering asked it. One that has since stopped asking
    /// is lowered once more than it needs.
    readers: BTreeMap<Question, BTreeSet<ObjectKey>>,
    /// For each object, present or not, those that refer to it.
    referrers: BTreeMap<ObjectKey, BTreeSet<ObjectKey>>,
    /// For each object that goes with another, that other.
    doomed: BTreeMap<ObjectKey, ObjectKey>,
    /// The objects that must be lowered again.
    stale: BTreeSet<ObjectKey>,
    /// The objects that differ in any way from when they were last taken.
    changed: BTreeSet<ObjectKey>,
    /// While the store is being listed: the objects that have changed meanwhile, each with the UID
    /// that it had before, if it was there. The list may be older than that.
    meanwhile: Option<BTreeMap<ObjectKey, Option<String>>>,
    /// The objects that were made meanwhile, and that the list lacks. They are newer than the list,
    /// or they went again before it, and then no watch will say so.
    doubted: Vec<Object>,
}

impl Catalog {
    pub fn new(home: Pending<Scope>, defaults: Defaults) -> Self {
        let (objects, readers, referrers, stale, changed) = Default::default();
        let (accounts, untraced, asked_secrets, hidden, unlisted, doomed) = Default::default();
        Self {
            objects,
            start: Start::Over,
            home,
            defaults,
            accounts,
            untraced,
            asked_secrets,
            hidden,
            unlisted,
            readers,
            referrers,
            doomed,
            stale,
            changed,
            meanwhile: None,
            doubted: Vec::new(),
        }
    }

    /// Lets what is ready in the first list rest, if that has more objects than this.
    pub fn resting_above(self, size: Option<usize>) -> Self {
        Self { start: size.map_or(Start::Over, Start::Awaited), ..self }
    }

    /// Frees the memory of most objects that were looked at.
    pub fn tidy(&mut self) {
        self.objects.tidy();
    }

    pub fn get(&self, key: &ObjectKey) -> Option<&Object> {
        self.objects.get(key)
    }

    /// Whether such an object has changed since the last were [declared](Self::declare).
    pub fn has_changed(&mut self, is_such: impl Fn(&Object) -> bool) -> bool {
        self.changed.iter().any(|key| {
            self.objects.tidy();
            self.objects.get(key).is_some_and(&is_such)
        })
    }

    /// Whether it has listed a large fleet, and declared none of it.
    pub fn is_first_round(&self) -> bool {
        self.start.is_first_round()
    }

    /// Whether an object was not ready at the start, or has been edited since.
    pub fn stirs(&self, key: &ObjectKey) -> bool {
        self.start.stirs(key)
    }

    /// The object whose deletion takes this one along.
    pub fn goes_with(&self, key: &ObjectKey) -> Option<&ObjectKey> {
        self.doomed.get(key)
    }

    pub fn home(&self) -> &Pending<Scope> {
        &self.home
    }

    pub fn set_home(&mut self, home: Pending<Scope>) {
        if home != self.home {
            self.home = home;
            self.stale.extend(self.objects.keys().cloned());
        }
    }

    pub fn take_untraced(&mut self) -> Vec<Access> {
        std::mem::take(&mut self.untraced)
    }

    pub fn set_account(&mut self, keys: &Access, account: Pending<Scope>) {
        self.accounts.insert(keys.clone(), Some(account));
        let readers = self.readers.remove(&Question::Account(keys.clone().into()));
        self.stale.extend(readers.into_iter().flatten());
    }

    /// Whether an object may still need the account of these keys. If not, they are forgotten.
    pub fn asks_about(&mut self, keys: &Access) -> bool {
        let is_asked = self.readers.contains_key(&Question::Account(keys.clone().into()));
        if !is_asked {
            self.accounts.remove(keys);
        }
        is_asked
    }

    /// The Secrets that lowering has come to need, and that no watch will bring.
    pub fn take_hidden(&mut self, store: &dyn Store) -> Vec<ObjectKey> {
        let asked = std::mem::take(&mut self.asked_secrets).into_iter();
        asked.filter(|key| store.hides(key) && self.hidden.insert(key.clone())).collect()
    }

    pub fn set_secret(&mut self, key: ObjectKey, secret: Option<Object>) {
        let is_first_sight = self.get(&key).is_none();
        self.set(key.clone(), secret);
        if is_first_sight {
            self.start.excuse(&key);
        }
    }

    /// Whether an object may still need a hidden Secret. If not, it is forgotten.
    pub fn needs_secret(&mut self, key: &ObjectKey) -> bool {
        let questions = [Question::Whole(key.clone()), Question::Manifest(key.clone())];
        let is_asked = questions.iter().any(|it| self.readers.contains_key(it));
        if !is_asked {
            self.hidden.remove(key);
            self.set(key.clone(), None);
        }
        is_asked
    }

    /// Says that the store is being listed from now on.
    pub fn expect_list(&mut self) {
        self.meanwhile = Some(BTreeMap::new());
    }

    /// The objects that only the store can vouch for. Its answers are to be [learnt](Self::learn).
    pub fn take_doubted(&mut self) -> Vec<Object> {
        std::mem::take(&mut self.doubted)
    }

    /// Follows the store's watch.
    pub fn follow(&mut self, change: Change) {
        match change {
            Change::Put(object) if self.is_behind(&object) => {}
            Change::Put(object) => self.set(object.key(), Some(*object)),
            Change::Removed(key) => self.set(key, None),
            Change::Reset(objects) => self.reset(objects, BTreeMap::new()),
            Change::Partial(objects, unlisted) => self.reset(objects, unlisted),
        }
        self.tidy();
    }

    /// But for what has changed meanwhile, it is taken as it is: a store that was restored from a
    /// backup counts from lower.
    fn reset(&mut self, objects: Vec<Packed>, unlisted: BTreeMap<GroupKind, String>) {
        if unlisted != self.unlisted.0 {
            self.unlisted = Unlisted(unlisted);
            self.stale.extend(self.objects.keys().cloned());
        }
        let meanwhile = self.meanwhile.take().unwrap_or_default();
        let mut gone: BTreeSet<_> = self.objects.keys().cloned().collect();
        gone.retain(|key| !self.unlisted.has(key) && !self.hidden.contains(key));
        self.start.list(objects.len());
        for packed in objects {
            gone.remove(packed.key());
            if self.objects.has(&packed) {
                continue;
            }
            let object = packed.unpack();
            let is_outdated = |earlier| match self.get(packed.key()) {
                Some(_) => self.is_behind(&object),
                None => earlier == &object.metadata.uid,
            };
            if !meanwhile.get(packed.key()).is_some_and(is_outdated) {
                self.set(packed.key().clone(), Some(object));
                self.objects.label(packed);
                self.tidy();
            }
        }
        for key in gone {
            let is_new = |it: &&Object| meanwhile.get(&key).is_some_and(|u| *u != it.metadata.uid);
            match self.get(&key).filter(is_new).cloned() {
                Some(new) => self.doubted.push(new),
                None => self.set(key, None),
            }
        }
    }

    /// Takes what the store returned for `before`, which may be ahead of the watch or behind it.
    pub fn learn(&mut self, before: &Object, after: Option<Object>) {
        let key = before.key();
        let is_same = |object: &Object| object.metadata.uid == before.metadata.uid;
        if self.get(&key).is_some_and(is_same) {
            // A successor of the same name is left to the watch, which gives the events in order.
            match after.filter(is_same) {
                Some(after) if self.get(&key) != Some(before) && self.is_behind(&after) => {}
                after => self.set(key, after),
            }
        }
    }

    /// Takes an object to be as a step would leave it. `None` is a step that deletes it.
    pub fn predict(&mut self, key: ObjectKey, object: Option<&Object>, now: Timestamp) {
        let going = self.get(&key).cloned().map(|mut going| {
            going.metadata.deletion_timestamp.get_or_insert(now);
            going
        });
        self.set(key, object.cloned().or(going));
    }

    fn is_behind(&self, object: &Object) -> bool {
        let version = |it: &Object| it.metadata.resource_version.as_deref()?.parse::<u128>().ok();
        let held = self.get(&object.key()).and_then(version);
        version(object).zip(held).is_some_and(|(offered, held)| offered < held)
    }

    fn set(&mut self, key: ObjectKey, object: Option<Object>) {
        let before = self.objects.get(&key);
        if before == object.as_ref() {
            return;
        }
        if let Some(meanwhile) = &mut self.meanwhile {
            meanwhile.entry(key.clone()).or_insert_with(|| before?.metadata.uid.clone());
        }
        let mut answered = vec![Question::Whole(key.clone())];
        let is_edit = before.map(request) != object.as_ref().map(request);
        // A Secret or a ConfigMap says what it has to say outside any spec.
        if is_edit || before.is_some_and(|it| !kinds::is_managed(it)) {
            self.start.note(&key, before.is_none(), object.as_ref());
        }
        if is_edit {
            self.stale.insert(key.clone());
            answered.push(Question::Manifest(key.clone()));
            let kinds = [None, kinds::of(&key).map(|kind| kind.group_kind)];
            let about = |target: ObjectKey| kinds.map(|it| Question::Referrers(target.clone(), it));
            for target in before.into_iter().flat_map(references) {
                if let Entry::Occupied(mut referrers) = self.referrers.entry(target.clone()) {
                    referrers.get_mut().remove(&key);
                    if referrers.get().is_empty() {
                        referrers.remove();
                    }
                }
                answered.extend(about(target));
            }
            for target in object.iter().flat_map(references) {
                self.referrers.entry(target.clone()).or_default().insert(key.clone());
                answered.extend(about(target));
            }
        }
        self.stale.extend(answered.iter().filter_map(|it| self.readers.remove(it)).flatten());
        self.changed.insert(key.clone());
        self.objects.set(key, object);
    }
}

/// The finalizer that holds an object of a managed kind.
pub(crate) fn finalizer(object: &Object) -> Option<String> {
    kinds::of(&object.key())?.finalizer()
}

/// An object less what the engine's own writes change.
fn request(object: &Object) -> (Metadata, &serde_json::Value) {
    let mut metadata = Metadata { resource_version: None, ..object.metadata.clone() };
    metadata.annotations.remove(annotations::RECORD);
    (metadata, object.spec())
}
