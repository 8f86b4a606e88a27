//! The annotation in which an object keeps what only its other version can say.
//!
//! It holds a sparse object of that version: its `apiVersion`, and the parts of its spec that would
//! not come back as they were. Upstream's annotation holds a whole object, so it reads the same way.

use serde_json::{Map, Value};

use crate::capi::annotations::CONVERSION_DATA;

/// Removes the annotation, and returns what it holds if that is about `api_version`.
pub(super) fn take(object: &mut Value, api_version: &str) -> Option<Value> {
    let metadata = object.get_mut("metadata")?.as_object_mut()?;
    let annotations = metadata.get_mut("annotations")?.as_object_mut()?;
    let text = annotations.remove(CONVERSION_DATA)?;
    if annotations.is_empty() {
        metadata.remove("annotations");
    }
    let remembered: Value = serde_json::from_str(text.as_str()?).ok()?;
    (remembered["apiVersion"] == api_version).then_some(remembered)
}

/// Annotates an object with what `written` has and `returned`, its round trip, has lost.
pub(super) fn keep(object: &mut Value, api_version: &str, written: &Value, returned: &Value) {
    let Some(mut lost) = lost(written, returned) else { return };
    lost["apiVersion"] = api_version.into();
    lost.sort_all_objects();
    let annotations = ["metadata", "annotations"].into_iter().try_fold(object, |parent, key| {
        Some(parent.as_object_mut()?.entry(key).or_insert(Map::new().into()))
    });
    if let Some(Value::Object(annotations)) = annotations {
        annotations.insert(CONVERSION_DATA.into(), lost.to_string().into());
    }
}

fn lost(written: &Value, returned: &Value) -> Option<Value> {
    let mut fields = Map::new();
    for (key, value) in written.as_object()? {
        let part = match returned.get(key) {
            _ if value.is_null() => None,
            Some(same) if same == value => None,
            Some(other) if is_divisible(key, value) => lost(value, other),
            _ => Some(value.clone()),
        };
        fields.extend(part.map(|part| (key.clone(), part)));
    }
    (!fields.is_empty()).then(|| fields.into())
}

/// Lists and references are kept whole. After an edit, a part of one might belong to another item,
/// or to another object.
fn is_divisible(key: &str, value: &Value) -> bool {
    value.is_object() && !key.ends_with("Ref")
}

/// Puts back each remembered part that leaves the `meaning` of the object, which is its form in the
/// version that it comes from, as it is. So an edit that was made there wins.
pub(super) fn restore(object: &mut Value, remembered: &Value, meaning: &dyn Fn(&Value) -> Value) {
    let meant = meaning(object);
    let mut pending = vec![(Vec::new(), remembered)];
    while let Some((path, fields)) = pending.pop() {
        for (key, part) in fields.as_object().into_iter().flatten() {
            let mut candidate = object.clone();
            let parent = path.iter().fold(&mut candidate, |parent, key: &&str| &mut parent[*key]);
            if is_divisible(key, part) && parent.get(key).is_some_and(Value::is_object) {
                pending.push(([&path[..], &[key.as_str()]].concat(), part));
                continue;
            }
            parent[key] = part.clone();
            if meaning(&candidate) == meant {
                *object = candidate;
            }
        }
    }
}
