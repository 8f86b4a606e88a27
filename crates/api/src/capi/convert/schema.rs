//! Derives the older version's schema, and fits objects to a schema.

use serde_json::{Map, Value, json};

use super::difference::{Difference, Form};

const ONLY_OLDER: &str = "Kept, but not in the stored version.";

/// What [`super::difference::to_older`] does to an object, done to its schema.
pub(super) fn to_older(schema: &mut Value, differences: &[Difference]) {
    for difference in differences {
        match *difference {
            Difference::Within(path, inner) => {
                let field = field(schema, path);
                let is_list = field["type"] == "array";
                to_older(if is_list { &mut field["items"] } else { field }, inner);
            }
            Difference::Moved(stored, older, form) => {
                let moved = older_form(take(schema, stored), form);
                *field(schema, older) = moved;
            }
            Difference::Added(names) => names.split(' ').for_each(|it| drop(take(schema, it))),
            Difference::Removed(names) => {
                for name in names.split(' ') {
                    *field(schema, name) = text(ONLY_OLDER);
                }
            }
            Difference::RemovedNumbers(names) => {
                for name in names.split(' ') {
                    *field(schema, name) = json!({"type": "integer", "description": ONLY_OLDER});
                }
            }
            Difference::Atomic => schema["x-kubernetes-map-type"] = "atomic".into(),
        }
    }
}

fn older_form(mut stored: Value, form: Form) -> Value {
    match form {
        Form::Same => stored,
        Form::Duration => text("A length of time, such as `90s` or `5m`."),
        Form::Group => text("Its `group/version`. Only the group counts."),
        Form::Named => {
            let mut entry = stored["items"].take();
            take(&mut entry, "name");
            let description = stored["description"].take();
            json!({"type": "object", "description": description, "additionalProperties": entry})
        }
    }
}

fn text(description: &str) -> Value {
    json!({"type": "string", "description": description})
}

/// The schema of a field, which is made an object if there is none.
fn field<'s>(schema: &'s mut Value, path: &str) -> &'s mut Value {
    path.split('.').fold(schema, |parent, key| {
        let field = &mut parent["properties"][key];
        if field.is_null() {
            *field = json!({"type": "object"});
        }
        field
    })
}

/// Removes a field, and the objects on the way that had no other.
fn take(schema: &mut Value, path: &str) -> Value {
    let Some((key, rest)) = path.split_once('.') else {
        if let Some(Value::Array(required)) = schema.get_mut("required") {
            required.retain(|name| name != path);
        }
        let fields = schema["properties"].as_object_mut();
        return fields.and_then(|fields| fields.remove(path)).unwrap_or_default();
    };
    let inner = &mut schema["properties"][key];
    let taken = take(inner, rest);
    if inner["properties"].as_object().is_some_and(Map::is_empty) {
        take(schema, key);
    }
    taken
}

/// Removes what a schema has no place for, and says whether the value itself has the right type.
pub(super) fn prune(value: &mut Value, schema: &Value) -> bool {
    if schema["x-kubernetes-preserve-unknown-fields"] == true {
        return true;
    }
    match (value, schema["type"].as_str()) {
        (Value::Object(fields), Some("object")) => {
            fields.retain(|name, field| {
                let known = schema["properties"].get(name).or(schema.get("additionalProperties"));
                known.is_some_and(|schema| prune(field, schema))
            });
            true
        }
        (Value::Array(items), Some("array")) => {
            items.retain_mut(|item| prune(item, &schema["items"]));
            true
        }
        (Value::String(_), Some("string") | None)
        | (Value::Number(_), Some("integer") | None)
        | (Value::Bool(_), Some("boolean")) => true,
        _ => false,
    }
}
