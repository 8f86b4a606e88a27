//! An object that Kedge makes in its own store, such as a Secret.
//!
//! It goes through the same lifecycle as a cloud resource. So its name is on record before it is
//! made, and it is deleted with its parent on any store and in any namespace.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use kedge_api::{GroupKind, Object, ObjectKey};
use serde_json::{Map, Value};

use crate::{
    Arn, Change, Field, Observable, Pending, Phase, Planner, Resource, ResourceId, Scope, Step,
    Tags, owner,
};

/// Stands for a Secret's value wherever that would show.
pub(super) const SECRET: &str = "(secret)";

/// A stored object.
#[derive(Clone, PartialEq)]
pub struct Child(pub Object);

/// It may be a Secret.
impl fmt::Debug for Child {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Child({})", self.0.key())
    }
}

/// A stored object, as it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedChild {
    /// Its `apiVersion`.
    pub api_version: String,
    /// Its labels. Those that others add stay.
    pub labels: Field<Tags>,
    /// Its top-level fields, such as `spec`. Nothing here may be secret: it shows in plans.
    pub fields: Field<Map<String, Value>>,
    /// Keys of a Secret's `data` that each hold a random token, made once and then kept.
    pub tokens: Field<BTreeSet<String>>,
}

/// What the driver can do to a stored object.
#[derive(Clone, Debug, PartialEq)]
pub enum ChildAction {
    /// Makes it, of this `apiVersion`.
    Create(String, ChildEdit),
    /// Changes it.
    Edit(ChildEdit),
    /// Asks for its deletion.
    Delete,
}

/// A change to a stored object.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChildEdit {
    owner: Option<String>,
    labels: BTreeMap<String, Option<String>>,
    fields: Map<String, Value>,
    tokens: Vec<String>,
}

impl ChildEdit {
    /// Makes the change. `token` gives a new token, as a Secret's `data` holds it.
    pub fn apply(&self, object: &mut Object, mut token: impl FnMut() -> String) {
        let metadata = &mut object.metadata;
        metadata.annotations.extend(self.owner.clone().map(|owner| (owner::TAG.into(), owner)));
        for (key, value) in self.labels.clone() {
            match value {
                Some(value) => metadata.labels.insert(key, value),
                None => metadata.labels.remove(&key),
            };
        }
        object.body.extend(self.fields.clone());
        for key in &self.tokens {
            let value = &mut object.body.entry("data").or_insert(Value::Null)[key];
            // One that is there may be in use, although the plan had not seen it.
            if value.is_null() {
                *value = token().into();
            }
        }
    }
}

impl Child {
    /// The resource that an object is.
    pub fn id(key: &ObjectKey) -> ResourceId {
        let ObjectKey { group, kind, namespace, name } = key;
        ResourceId::new::<Self>(Scope::default(), &format!("{group}/{kind}/{namespace}/{name}"))
    }

    /// The object that a resource is.
    pub fn key(id: &ResourceId) -> ObjectKey {
        let mut parts = id.name.splitn(4, '/').map(str::to_owned);
        let [group, kind, namespace, name] = [(); 4].map(|()| parts.next().unwrap_or_default());
        ObjectKey { group, kind, namespace, name }
    }

    /// An object that has only its name.
    pub fn blank(id: &ResourceId, api_version: &str) -> Object {
        let ObjectKey { kind, namespace, name, .. } = Self::key(id);
        let mut object = Object { api_version: api_version.into(), kind, ..Object::default() };
        (object.metadata.namespace, object.metadata.name) = (namespace, name);
        object
    }
}

fn difference(
    object: &Object,
    wanted: &WantedChild,
    cx: &mut Planner<Child>,
) -> (ChildEdit, Vec<Change>) {
    let labels = cx.changed_keys(&wanted.labels, &object.metadata.labels);
    let (mut edit, mut changes) =
        (ChildEdit::default(), [labels.setting, labels.removing].concat());
    edit.labels.extend(labels.set.into_iter().map(|(key, value)| (key, Some(value))));
    edit.labels.extend(labels.remove.into_iter().map(|key| (key, None)));

    for (name, value) in &wanted.fields.value {
        let before = object.body.get(name);
        if before != Some(value) {
            let hidden = Value::from(SECRET);
            let is_secret = object.key().is(GroupKind::SECRET);
            let shown = before.map(|before| if is_secret { &hidden } else { before });
            changes.push(Change::new(name, shown, value));
            edit.fields.insert(name.clone(), value.clone());
        }
    }
    let has = |key: &String| object.body.get("data").is_some_and(|data| data.get(key).is_some());
    for key in wanted.tokens.value.iter().filter(|key| !has(key)) {
        changes.push(Change::new(format!("data.{key}"), (), SECRET));
        edit.tokens.push(key.clone());
    }
    (edit, changes)
}

impl Observable for Child {
    const KIND: &'static str = "store-object";
}

impl Resource for Child {
    const NOUN: &'static str = "object";
    type Wanted = WantedChild;
    type Action = ChildAction;

    fn owner(&self) -> Option<&str> {
        self.0.annotation(owner::TAG)
    }

    fn incarnation(&self) -> String {
        self.0.metadata.uid.clone().unwrap_or_default()
    }

    fn arn(&self) -> Option<&Arn> {
        None
    }

    fn phase(&self) -> Phase {
        if self.0.is_deleting() { Phase::Deleting } else { Phase::Live }
    }

    fn create(wanted: &WantedChild, cx: &mut Planner<Self>) -> Pending<Step<ChildAction>> {
        let (edit, changes) = difference(&Self::blank(cx.id, &wanted.api_version), wanted, cx);
        let edit = ChildEdit { owner: Some(cx.owner.into()), ..edit };
        let action = ChildAction::Create(wanted.api_version.clone(), edit);
        Ok(Step::new(format!("create {}", Self::key(cx.id)), action, changes))
    }

    fn adopt(&self, owner: &str) -> ChildAction {
        ChildAction::Edit(ChildEdit { owner: Some(owner.into()), ..ChildEdit::default() })
    }

    fn update(&self, wanted: &WantedChild, cx: &mut Planner<Self>) -> Pending<()> {
        let (edit, changes) = difference(&self.0, wanted, cx);
        if !changes.is_empty() {
            cx.step(Step::new(
                format!("update {}", self.0.key()),
                ChildAction::Edit(edit),
                changes,
            ));
        }
        Ok(())
    }

    fn delete(&self, _: Option<&WantedChild>, _: &mut Planner<Self>) -> Pending<Step<ChildAction>> {
        Ok(Step::new(format!("delete {}", self.0.key()), ChildAction::Delete, Vec::new()))
    }

    fn predict(id: &ResourceId, before: Option<Self>, action: &ChildAction) -> Option<Self> {
        let (mut object, edit) = match action {
            ChildAction::Create(api_version, edit) => (Self::blank(id, api_version), edit),
            ChildAction::Edit(edit) => (before?.0, edit),
            ChildAction::Delete => return None,
        };
        edit.apply(&mut object, String::new);
        Some(Self(object))
    }

    fn at_rest(self) -> Option<Self> {
        (!self.0.is_deleting()).then_some(self)
    }
}
