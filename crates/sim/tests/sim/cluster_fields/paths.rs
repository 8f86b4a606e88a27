//! The paths of fields: in values, in schemas and in messages.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::{Value, json};

/// The path without its places in lists, whether written `a.0.b` or `a[0].b`.
pub fn plain(path: &str) -> String {
    let steps = path.split(['.', '[', ']']);
    Vec::from_iter(steps.filter(|it| !it.bytes().all(|it| it.is_ascii_digit()))).join(".")
}

/// Sets the value at a path, with all that leads there. Null removes it.
pub fn set(target: &mut Value, path: &str, value: &Value) {
    let (step, rest) = path.split_once('.').unwrap_or((path, ""));
    let place = match step.parse::<usize>() {
        Ok(index) => {
            let mut items = target.as_array().cloned().unwrap_or_default();
            items.resize(items.len().max(index + 1), Value::Null);
            *target = items.into();
            &mut target[index]
        }
        Err(_) => &mut target[step],
    };
    if rest.is_empty() {
        *place = value.clone();
    } else {
        set(place, rest, value);
    }
    if let Some(fields) = target.as_object_mut() {
        fields.retain(|_, it| !it.is_null());
    }
}

pub fn schema_at<'a>(schema: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(schema, |schema, step| match step.parse::<usize>() {
        Ok(_) => &schema["items"],
        Err(_) => &schema["properties"][step],
    })
}

/// The leaves of its schema that a value at this path sets.
pub fn leaves(value: &Value, schema: &Value, path: &str) -> BTreeSet<String> {
    match (value, schema.get("properties")) {
        (Value::Object(all), Some(known)) => {
            let below = |(name, it)| leaves(it, &known[name], &format!("{path}.{name}"));
            all.iter().flat_map(below).collect()
        }
        (Value::Array(items), _) if schema["items"].get("properties").is_some() => {
            items.iter().flat_map(|it| leaves(it, &schema["items"], path)).collect()
        }
        _ => [path.to_owned()].into(),
    }
}

/// A value that has only the leaf at this path.
pub fn sample(schema: &Value, path: &str) -> Value {
    if let Some(item) = schema.get("items") {
        return json!([sample(item, path)]);
    }
    match (path.split_once('.').unwrap_or((path, "")), schema["type"].as_str()) {
        // Text that is a time too.
        (("", _), Some("string")) => json!("2030-01-01T00:00:00Z"),
        (("", _), Some("boolean")) => json!(true),
        (("", _), Some("object")) => match schema.get("additionalProperties") {
            Some(each) if each.is_object() => json!({"key": sample(each, "")}),
            _ => json!({}),
        },
        (("", _), _) => json!(1),
        ((name, rest), _) => json!({name: sample(&schema["properties"][name], rest)}),
    }
}

/// The field that a message names, if that is this leaf, holds it, or is a key of it.
pub fn named(message: &str, leaf: &str) -> Option<String> {
    let words = message.split([' ', ',', ':']).filter_map(|it| it.strip_prefix("spec."));
    let leaf = plain(leaf);
    words.map(plain).find_map(|word| {
        let holds =
            |outer: &str, inner: &str| format!("{inner}.").starts_with(&format!("{outer}."));
        if holds(&leaf, &word) { Some(leaf.clone()) } else { holds(&word, &leaf).then_some(word) }
    })
}

/// Fails unless the page of what is not honoured has the field's name, as code.
pub fn check_listed(field: &str) -> Result<(), String> {
    static NAMES: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/compatibility.md");
        let page = std::fs::read_to_string(path).unwrap();
        let (_, own) = page.split_once("\n## Cluster API").unwrap();
        let code = own.split('`').skip(1).step_by(2);
        code.flat_map(|it| it.split(|it: char| !it.is_alphanumeric())).map(Into::into).collect()
    });
    let name = field.rsplit('.').next().unwrap_or_default();
    NAMES.contains(name).then_some(()).ok_or(format!("docs/compatibility.md lacks `{name}`"))
}
