//! The JSON merge patch (RFC 7386) from one object to another.

use kedge_api::Object;
use serde_json::{Map, Value, json};

use super::address::Part;

/// The patch that makes a part of `live` that of `next`, and fails if `live` is out of date.
/// `None` if they do not differ.
pub(super) fn guarded(live: &Object, next: &Object, part: Part) -> Option<Value> {
    let mut patch = between(&view(live, part), &view(next, part))?;
    patch["metadata"]["resourceVersion"] = json!(live.metadata.resource_version);
    Some(patch)
}

/// Empty maps are spelt out, so that removing the last key names that key.
fn view(object: &Object, part: Part) -> Value {
    if part == Part::Status {
        return json!({"status": object.status()});
    }
    let (mut fields, metadata) = (object.body.clone(), &object.metadata);
    fields.remove("status");
    let metadata = json!({
        "labels": metadata.labels,
        "annotations": metadata.annotations,
        "finalizers": metadata.finalizers,
        "ownerReferences": metadata.owner_references,
    });
    fields.insert("metadata".into(), metadata);
    fields.into()
}

fn between(old: &Value, new: &Value) -> Option<Value> {
    let (Value::Object(old), Value::Object(new)) = (old, new) else {
        return (old != new).then(|| new.clone());
    };
    let changed = |name: &String| {
        let [old, new] = [old, new].map(|fields| fields.get(name).unwrap_or(&Value::Null));
        Some((name.clone(), between(old, new)?))
    };
    let added = new.keys().filter(|name| !old.contains_key(*name));
    let patch: Map<_, _> = old.keys().chain(added).filter_map(changed).collect();
    (!patch.is_empty()).then(|| patch.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_names_only_what_was_added_changed_or_removed() {
        let old = json!({"same": [1], "gone": 1, "list": [1, 2], "map": {"same": 1, "other": 1}});
        let new = json!({"same": [1], "new": {}, "list": [1], "map": {"same": 1, "other": 2}});
        let patch = json!({"gone": null, "new": {}, "list": [1], "map": {"other": 2}});
        assert_eq!(between(&old, &new), Some(patch));
        assert_eq!(between(&old, &old), None);
    }
}
