//! An object that Kedge makes in its own store, such as a Secret.
//!
//! It goes through the same lifecycle as a cloud resource. So its name is on record before it is
//! made, and it is deleted with its parent on any store and in any namespace.

mod merge;

use std::collections::BTreeSet;
use std::fmt;

use kedge_api::{GroupKind, Object, ObjectKey};
use serde::Serialize;
use serde_json::{Map, Value, json};

use self::merge::{Difference, Fields};
use crate::{
    Arn, Change, Field, Observable, Pending, Phase, Planner, Resource, ResourceId, Scope, Step,
    Tags, owner,
};

/// Stands for a Secret's value wherever that would show.
pub(super) const SECRET: &str = "(secret)";

/// The annotation that outlines the fields which we set. It is written with them, so it is right
/// after any crash, and when the parent's record is lost.
const FIELDS: &str = kedge_api::annotations::FIELDS;

/// A stored object.
#[derive(Clone, PartialEq)]
pub struct Child(pub Object);

/// It may be a Secret.
impl fmt::Debug for Child {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Child({})", self.0.key())
    }
}

/// A stored object, as it should be. Whatever others add to it stays, and a path that the claim's
/// [terms](crate::Terms::ignored) leave to them is set only at first.
#[derive(Clone, Default, PartialEq)]
pub struct WantedChild {
    /// Its `apiVersion`.
    pub api_version: String,
    /// Its labels.
    pub labels: Field<Tags>,
    /// Its annotations.
    pub annotations: Field<Tags>,
    /// Its top-level fields, such as `spec`. They show in plans, unless it is a Secret.
    pub fields: Field<Map<String, Value>>,
    /// Keys of a Secret's `data` that each hold a random token, made once and then kept.
    pub tokens: Field<BTreeSet<String>>,
}

impl fmt::Debug for WantedChild {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WantedChild").field("labels", &self.labels).finish_non_exhaustive()
    }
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
#[derive(Clone, Default, PartialEq)]
pub struct ChildEdit {
    owner: Option<String>,
    /// All that is to be ours, with the labels and annotations under `metadata`.
    fields: Option<Fields>,
    /// The paths that others manage now.
    left: Vec<String>,
    tokens: Vec<String>,
    /// What may be shown of it.
    changes: Vec<Change>,
}

impl fmt::Debug for ChildEdit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ChildEdit").field("changes", &self.changes).finish_non_exhaustive()
    }
}

impl ChildEdit {
    /// Makes the change. `token` gives a new token, as a Secret's `data` holds it.
    pub fn apply(&self, object: &mut Object, mut token: impl FnMut() -> String) {
        if let Some(wanted) = &self.fields {
            let is_left = |path: &str| self.left.iter().any(|it| it == path);
            let earlier = object.annotation(FIELDS).and_then(|it| serde_json::from_str(it).ok());
            let earlier = merge::without("", &earlier.unwrap_or_default(), &is_left);
            let wanted = merge::without("", wanted, &is_left);
            let mut fields = editable(object);
            merge::merge(&mut fields, &earlier, &wanted);

            let mut metadata = fields.remove("metadata").unwrap_or_default();
            let mut texts = |key| serde_json::from_value(metadata[key].take()).unwrap_or_default();
            object.metadata.labels = texts("labels");
            object.metadata.annotations = texts("annotations");
            object.body = fields;
            let outline = Value::from(merge::outline(&wanted)).to_string();
            object.metadata.annotations.insert(FIELDS.into(), outline);
        }
        let owner = self.owner.clone().map(|owner| (owner::TAG.into(), owner));
        object.metadata.annotations.extend(owner);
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
        ResourceId::new::<Self>(Scope::default(), &key.fields().join("/"))
    }

    /// The object that a resource is.
    pub fn key(id: &ResourceId) -> ObjectKey {
        let mut parts = id.name.splitn(4, '/');
        let [group, kind, namespace, name] = [(); 4].map(|()| parts.next().unwrap_or_default());
        ObjectKey::new(group, kind, namespace, name)
    }
}

fn with_metadata<M: Serialize>(fields: &Fields, labels: &M, annotations: &M) -> Fields {
    let metadata = json!({"labels": labels, "annotations": annotations});
    fields.clone().into_iter().chain([("metadata".into(), metadata)]).collect()
}

fn editable(object: &Object) -> Fields {
    with_metadata(&object.body, &object.metadata.labels, &object.metadata.annotations)
}

fn difference(object: &Object, wanted: &WantedChild, left: &[String]) -> ChildEdit {
    let WantedChild { labels, annotations, fields, tokens, .. } = wanted;
    let has = |key: &String| object.body.get("data").is_some_and(|data| data.get(key).is_some());
    let mut edit = ChildEdit {
        fields: Some(with_metadata(&fields.value, &labels.value, &annotations.value)),
        left: left.into(),
        tokens: tokens.value.iter().filter(|key| !has(key)).cloned().collect(),
        ..ChildEdit::default()
    };
    let mut after = object.clone();
    edit.apply(&mut after, String::new);

    let is_secret = object.key().is(GroupKind::SECRET);
    let mut differences = merge::differences("", &editable(object), &editable(&after));
    differences.retain(|it| it.path.strip_prefix("metadata.annotations.") != Some(FIELDS));
    let changes = differences.into_iter().map(|Difference { path, from, to }| {
        let is_hidden = is_secret && !path.starts_with("metadata.") && path != "type";
        let shown = |it: Value| if is_hidden && !it.is_null() { SECRET.into() } else { it };
        Change::new(path, shown(from), shown(to))
    });
    edit.changes = changes.collect();
    edit
}

impl Observable for Child {
    const KIND: &'static str = "store-object";
}

impl Resource for Child {
    const NOUN: &'static str = "object";
    const IS_CONSISTENT: bool = true;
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
        let edit = difference(&Object::named(&Self::key(cx.id), &wanted.api_version), wanted, &[]);
        let mut changes = edit.changes.clone();
        // What the object will do shows in steps of its own.
        changes.retain(|it| it.path.matches('.').count() <= 1);
        let edit = ChildEdit { owner: Some(cx.owner.into()), ..edit };
        let action = ChildAction::Create(wanted.api_version.clone(), edit);
        Ok(Step::new(format!("create {}", Self::key(cx.id)), action, changes))
    }

    fn adopt(&self, owner: &str) -> ChildAction {
        ChildAction::Edit(ChildEdit { owner: Some(owner.into()), ..ChildEdit::default() })
    }

    fn update(&self, wanted: &WantedChild, cx: &mut Planner<Self>) -> Pending<()> {
        let edit = difference(&self.0, wanted, &cx.terms.ignored);
        let changes = edit.changes.clone();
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
            ChildAction::Create(api_version, edit) => {
                (Object::named(&Self::key(id), api_version), edit)
            }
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
