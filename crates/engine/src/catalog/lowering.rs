//! Lowering the objects that are stale, and noting what each asks about the others.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use jiff::Timestamp;
use kedge_api::{GroupKind, Object, ObjectKey};
use kedge_dialects::{Context, Objects};
use kedge_plan::{Access, Model, Pending, Scope};

use super::{Catalog, finalizer};

/// What lowering can ask.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Question {
    Whole(ObjectKey),
    Manifest(ObjectKey),
    Referrers(ObjectKey, Option<GroupKind>),
    Account(Box<Access>),
}

impl Question {
    fn object(&self) -> Option<&ObjectKey> {
        match self {
            Self::Whole(key) | Self::Manifest(key) | Self::Referrers(key, _) => Some(key),
            Self::Account(_) => None,
        }
    }
}

impl Catalog {
    /// Tells the model what has changed. Returns the objects that differ in any way.
    pub fn declare(&mut self, model: &mut Model, now: Timestamp) -> BTreeSet<ObjectKey> {
        // Relatives are lowered one after another, while they are unpacked.
        let mut relatives = Vec::new();
        while let Some(key) = relatives.pop().or_else(|| self.stale.pop_first()) {
            for asked in self.lower(&key, model, now) {
                relatives.extend(asked.object().and_then(|other| self.stale.take(other)));
                self.note_reader(asked, &key);
            }
            self.tidy();
        }
        if self.start.end_round() {
            model.rouse_all();
        }
        std::mem::take(&mut self.changed)
    }

    /// Declares one object, and returns what that asked.
    fn lower(&mut self, key: &ObjectKey, model: &mut Model, now: Timestamp) -> BTreeSet<Question> {
        self.doomed.remove(key);
        let objects = Noting::of(self);
        let context = Context { objects: &objects, home: &self.home, defaults: &self.defaults };
        let object = objects.look(key).filter(|object| !is_let_go(object));
        let declaration = object.and_then(|object| kedge_dialects::declare(object, &context));
        let (asked, is_stirred) = (objects.asked.into_inner(), objects.is_stirred.get());
        let Some(declaration) = declaration else {
            model.forget(key);
            return asked;
        };
        let read = Vec::from_iter(asked.iter().filter_map(Question::object));
        let declaration = self.unlisted.guard(declaration, &read);
        model.declare(&declaration, now);
        if is_stirred {
            model.rouse(key);
        } else if self.start.is_first_round() {
            model.let_rest(key, now);
        }
        self.doomed.extend(declaration.goes_with.map(|other| (key.clone(), other)));
        asked
    }

    fn note_reader(&mut self, asked: Question, reader: &ObjectKey) {
        if let Question::Account(keys) = &asked
            && !self.accounts.contains_key(keys)
        {
            self.accounts.insert(Access::clone(keys), None);
            self.untraced.push(Access::clone(keys));
        }
        self.asked_secrets.extend(asked.object().filter(|it| it.is(GroupKind::SECRET)).cloned());
        self.readers.entry(asked).or_default().insert(reader.clone());
    }

    /// Every account and region that an object is for, and the default ones.
    pub fn accesses(&self) -> BTreeSet<Access> {
        let Self { objects, home, defaults, .. } = self;
        let noting = Noting::of(self);
        let context = Context { objects: &noting, home, defaults };
        let declare = |key| kedge_dialects::declare(objects.get(key)?, &context);
        let declared = objects.keys().filter_map(declare);
        let home = home.iter().map(|scope| Access { scope: scope.clone(), ..Access::default() });
        let accesses = declared.filter_map(|declaration| declaration.access.ok());
        accesses.filter(|access| !access.scope.account.is_empty()).chain(home).collect()
    }
}

/// Whether only others' finalizers hold it: we are done, or the user has taken ours off.
fn is_let_go(object: &Object) -> bool {
    let held_by = &object.metadata.finalizers;
    let is_ours = finalizer(object).is_some_and(|ours| held_by.contains(&ours));
    object.is_deleting() && !held_by.is_empty() && !is_ours
}

struct Noting<'a> {
    catalog: &'a Catalog,
    asked: RefCell<BTreeSet<Question>>,
    /// Whether it has looked at an object that keeps others from resting.
    is_stirred: Cell<bool>,
}

impl<'a> Noting<'a> {
    fn of(catalog: &'a Catalog) -> Self {
        Self { catalog, asked: RefCell::default(), is_stirred: Cell::default() }
    }

    fn look(&self, key: &ObjectKey) -> Option<&'a Object> {
        self.is_stirred.update(|is_stirred| is_stirred || self.catalog.start.stirs(key));
        self.catalog.get(key)
    }

    fn note(&self, question: Question) {
        self.asked.borrow_mut().insert(question);
    }
}

impl Objects for Noting<'_> {
    fn get(&self, key: &ObjectKey) -> Option<&Object> {
        self.note(Question::Whole(key.clone()));
        self.look(key)
    }

    fn manifest(&self, key: &ObjectKey) -> Option<&Object> {
        self.note(Question::Manifest(key.clone()));
        self.look(key)
    }

    fn referrers(&self, key: &ObjectKey, kind: Option<GroupKind>) -> Vec<&Object> {
        self.note(Question::Referrers(key.clone(), kind));
        let referrers = self.catalog.referrers.get(key).into_iter().flatten();
        let referrers = referrers.filter(|key| kind.is_none_or(|kind| key.is(kind)));
        referrers.filter_map(|key| self.look(key)).collect()
    }

    fn account(&self, keys: &Access) -> Option<Pending<Scope>> {
        self.note(Question::Account(keys.clone().into()));
        self.catalog.accounts.get(keys)?.clone()
    }
}
