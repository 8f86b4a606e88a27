//! Keeping our own fields of an object, among those that others fill in.
//!
//! A map is shared key by key. Anything else, a list too, is ours as a whole or not at all.

use serde_json::{Map, Value};

/// The fields of an object, or of a map in it.
pub(super) type Fields = Map<String, Value>;

/// One value that differs.
#[derive(Debug, PartialEq)]
pub(super) struct Difference {
    pub path: String,
    pub from: Value,
    pub to: Value,
}

/// The keys of some fields, with no values: all that is needed to take them away again.
pub(super) fn outline(fields: &Fields) -> Fields {
    let inner = |value: &Value| value.as_object().map(outline).unwrap_or_default().into();
    let set = fields.iter().filter(|(_, value)| !value.is_null());
    set.map(|(key, value)| (key.clone(), inner(value))).collect()
}

/// Sets what is `wanted`, and removes what is in the outline of what was wanted `earlier` alone.
pub(super) fn merge(fields: &mut Fields, earlier: &Fields, wanted: &Fields) {
    let nothing = Fields::new();
    for (key, ours) in earlier {
        let ours = ours.as_object().unwrap_or(&nothing);
        let is_spent = match fields.get_mut(key) {
            _ if wanted.get(key).is_some_and(|it| !it.is_null()) => false,
            Some(Value::Object(inner)) => {
                merge(inner, ours, &nothing);
                inner.is_empty()
            }
            _ => true,
        };
        if is_spent {
            fields.remove(key);
        }
    }
    for (key, value) in wanted {
        match (value, fields.entry(key).or_insert(Value::Null)) {
            (Value::Null, _) => {}
            (Value::Object(wanted), place) => {
                let mut inner = place.as_object_mut().map(std::mem::take).unwrap_or_default();
                let earlier = earlier.get(key).and_then(Value::as_object);
                merge(&mut inner, earlier.unwrap_or(&nothing), wanted);
                *place = inner.into();
            }
            (value, place) => value.clone_into(place),
        }
    }
    fields.retain(|_, value| !value.is_null());
}

/// The innermost values that differ. A map that is empty is as good as none.
pub(super) fn differences(prefix: &str, before: &Fields, after: &Fields) -> Vec<Difference> {
    let dropped = before.keys().filter(|key| !after.contains_key(*key));
    let (nothing, mut found) = (Fields::new(), Vec::new());
    for key in after.keys().chain(dropped) {
        let path = format!("{prefix}{key}");
        let [from, to] = [before, after].map(|it| it.get(key).unwrap_or(&Value::Null));
        let maps = [from, to].map(|it| it.as_object().or(it.is_null().then_some(&nothing)));
        match maps {
            [Some(from), Some(to)] => found.extend(differences(&format!("{path}."), from, to)),
            _ if from == to => {}
            _ => found.push(Difference { path, from: from.clone(), to: to.clone() }),
        }
    }
    found
}

/// Some fields, less those whose paths are `left` to others.
pub(super) fn without(prefix: &str, fields: &Fields, left: &dyn Fn(&str) -> bool) -> Fields {
    let kept = fields.iter().filter(|(key, _)| !left(&format!("{prefix}{key}")));
    let inner = |key: &str, value: &Value| match value {
        Value::Object(inner) => without(&format!("{prefix}{key}."), inner, left).into(),
        other => other.clone(),
    };
    kept.map(|(key, value)| (key.clone(), inner(key, value))).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn fields(value: Value) -> Fields {
        value.as_object().unwrap().clone()
    }

    fn merged(stored: Value, earlier: Value, wanted: Value) -> Value {
        let mut stored = fields(stored);
        merge(&mut stored, &outline(&fields(earlier)), &fields(wanted));
        stored.into()
    }

    #[test]
    fn what_others_fill_in_stays_and_what_we_drop_goes() {
        let earlier = json!({"spec": {"a": 1, "map": {"x.y": "z"}, "gone": {"deep": [1]}}});
        let stored = json!({"spec": {
            "a": 1, "theirs": 2, "map": {"x.y": "z", "theirs": "t"}, "gone": {"deep": [1]},
        }});
        let after = merged(stored, earlier, json!({"spec": {"a": 3, "unset": null}}));
        assert_eq!(after, json!({"spec": {"a": 3, "theirs": 2, "map": {"theirs": "t"}}}));
    }

    #[test]
    fn a_list_is_replaced_whole() {
        let after = merged(json!({"l": [1, 2]}), json!({"l": [1]}), json!({"l": [3]}));
        assert_eq!(after, json!({"l": [3]}));
    }

    #[test]
    fn only_the_innermost_values_differ() {
        let before = fields(json!({"spec": {"a": 1, "b": {"c": [1]}, "empty": {}}}));
        let after = fields(json!({"spec": {"a": 1, "d": {"e": "f"}}}));
        let found = differences("", &before, &after);
        let paths = Vec::from_iter(found.iter().map(|it| it.path.as_str()));
        assert_eq!(paths, ["spec.d.e", "spec.b.c"]);
    }
}
