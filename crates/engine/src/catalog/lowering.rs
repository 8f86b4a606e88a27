//! Lowering the objects that are stale, and noting what each asks about the others.

use std::cell::RefCell;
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
    Account(Access),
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
        for key in std::mem::take(&mut self.stale) {
            self.doomed.remove(&key);
            let objects = Noting { catalog: self, asked: RefCell::default() };
            let context = Context { objects: &objects, home: &self.home, defaults: &self.defaults };
            let object = self.objects.get(&key).filter(|object| !is_let_go(object));
            let declaration = object.and_then(|object| kedge_dialects::declare(object, &context));
            let asked = objects.asked.into_inner();
            match declaration {
                Some(declaration) => {
                    let read = Vec::from_iter(asked.iter().filter_map(Question::object));
                    let declaration = self.unlisted.guard(declaration, &read);
                    model.declare(&declaration, now);
                    self.doomed.extend(declaration.goes_with.map(|other| (key.clone(), other)));
                }
                None => model.forget(&key),
            }
            for asked in asked {
                if let Question::Account(keys) = &asked
                    && !self.accounts.contains_key(keys)
                {
                    self.accounts.insert(keys.clone(), None);
                    self.untraced.push(keys.clone());
                }
                self.asked_secrets
                    .extend(asked.object().filter(|it| it.is(GroupKind::SECRET)).cloned());
                self.readers.entry(asked).or_default().insert(key.clone());
            }
        }
        std::mem::take(&mut self.changed)
    }

    /// Every account and region that an object is for, and the default ones.
    pub fn accesses(&self) -> BTreeSet<Access> {
        let Self { objects, home, defaults, .. } = self;
        let noting = Noting { catalog: self, asked: RefCell::default() };
        let context = Context { objects: &noting, home, defaults };
        let declared = objects.values().filter_map(|it| kedge_dialects::declare(it, &context));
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
}

impl Objects for Noting<'_> {
    fn get(&self, key: &ObjectKey) -> Option<&Object> {
        self.asked.borrow_mut().insert(Question::Whole(key.clone()));
        self.catalog.get(key)
    }

    fn manifest(&self, key: &ObjectKey) -> Option<&Object> {
        self.asked.borrow_mut().insert(Question::Manifest(key.clone()));
        self.catalog.get(key)
    }

    fn referrers(&self, key: &ObjectKey, kind: Option<GroupKind>) -> Vec<&Object> {
        self.asked.borrow_mut().insert(Question::Referrers(key.clone(), kind));
        let referrers = self.catalog.referrers.get(key).into_iter().flatten();
        let referrers = referrers.filter(|key| kind.is_none_or(|kind| key.is(kind)));
        referrers.filter_map(|key| self.catalog.get(key)).collect()
    }

    fn account(&self, keys: &Access) -> Option<Pending<Scope>> {
        self.asked.borrow_mut().insert(Question::Account(keys.clone()));
        self.catalog.accounts.get(keys)?.clone()
    }
}
