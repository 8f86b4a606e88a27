//! A change to a stored object that leaves alone all that it does not name.

use std::collections::BTreeMap;

use kedge_api::Object;
use kedge_api::annotations::INHERITED;
use serde_json::Value;

use crate::Change;
use crate::resources::workload::overlay;

/// The labels, annotations and top-level fields of the spec to set, or to remove.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edit {
    labels: BTreeMap<String, Option<String>>,
    annotations: BTreeMap<String, Option<String>>,
    spec: BTreeMap<String, Option<Value>>,
}

impl Edit {
    /// What leads from one object to another, and how a plan shows that.
    pub(super) fn between(before: &Object, after: &Object) -> (Self, Vec<Change>) {
        let (old, new, mut changes) = (&before.metadata, &after.metadata, Vec::new());
        let edit = Self {
            labels: differences("metadata.labels", &old.labels, &new.labels, &mut changes),
            annotations: differences(
                "metadata.annotations",
                &old.annotations,
                &new.annotations,
                &mut changes,
            ),
            spec: differences("spec", &fields(before), &fields(after), &mut changes),
        };
        (edit, changes)
    }

    /// Sets one annotation.
    pub(super) fn annotating(key: &str, value: &str) -> Self {
        Self { annotations: [(key.into(), Some(value.into()))].into(), ..Self::default() }
    }

    /// Makes the change.
    pub fn apply(&self, object: &mut Object) {
        overlay(&mut object.metadata.labels, &self.labels);
        overlay(&mut object.metadata.annotations, &self.annotations);
        let mut spec = fields(object);
        overlay(&mut spec, &self.spec);
        object.body.insert("spec".into(), spec.into_iter().collect());
    }
}

fn fields(object: &Object) -> BTreeMap<String, Value> {
    object
        .spec()
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, it)| (key.clone(), it.clone()))
        .collect()
}

fn differences<V: Clone + PartialEq + serde::Serialize>(
    path: &str,
    old: &BTreeMap<String, V>,
    new: &BTreeMap<String, V>,
    changes: &mut Vec<Change>,
) -> BTreeMap<String, Option<V>> {
    let keys = old.keys().chain(new.keys()).filter(|key| old.get(*key) != new.get(*key));
    let edit = BTreeMap::from_iter(keys.map(|key| (key.clone(), new.get(key).cloned())));
    let shown = edit.iter().filter(|(key, _)| *key != INHERITED);
    changes.extend(shown.map(|(key, to)| Change::new(format!("{path}.{key}"), old.get(key), to)));
    edit
}
