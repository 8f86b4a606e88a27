//! Patterns, which say what a part of a value must be.
//!
//! A map has paths for keys, where `*` is any key and a last `#` is the number of matches. Wherever
//! the value is a list, any of its items will do, and a list of patterns needs each of them. Null
//! is absence. Other values are compared as text: `~text` must be contained, and `!text` must not.

use std::borrow::Cow;

use serde_json::{Value, json};

pub fn holds(found: &Value, pattern: &Value) -> bool {
    match pattern {
        Value::Object(all) => items(found)
            .into_iter()
            .any(|item| all.iter().all(|(path, it)| holds_at(item, path, it))),
        Value::Array(all) => all.iter().all(|it| holds(found, it)),
        _ => match text(pattern).strip_prefix('~') {
            Some(part) => items(found).into_iter().any(|it| text(it).contains(part)),
            None => items(found).into_iter().any(|it| text(it) == text(pattern)),
        },
    }
}

fn holds_at(found: &Value, path: &str, pattern: &Value) -> bool {
    if let Some(counted) = path.strip_suffix(".#") {
        return *pattern == reach(found, counted).into_iter().flat_map(items).count();
    }
    let all = reach(found, path);
    match pattern.as_str().and_then(|it| it.strip_prefix('!')) {
        Some(part) => !all.iter().any(|it| text(it).contains(part)),
        None if pattern.is_null() => all.is_empty(),
        None => all.iter().any(|it| holds(it, pattern)),
    }
}

/// All that is at a path. A key may have dots in it.
pub fn reach<'a>(found: &'a Value, path: &str) -> Vec<&'a Value> {
    if path.is_empty() {
        return if found.is_null() { Vec::new() } else { vec![found] };
    }
    let fields = items(found).into_iter().filter_map(Value::as_object).flatten();
    let below = fields.filter_map(|(key, value)| {
        let rest = path.strip_prefix(key.as_str()).or(path.strip_prefix('*'))?;
        Some(reach(value, if rest.is_empty() { rest } else { rest.strip_prefix('.')? }))
    });
    below.flatten().collect()
}

/// A pattern for each single value of a pattern.
pub fn facts(pattern: &Value) -> Vec<Value> {
    match pattern {
        Value::Object(all) if !all.is_empty() => {
            let each = |(path, it): (&String, _)| {
                Vec::from_iter(facts(it).into_iter().map(|fact| json!({path: fact})))
            };
            all.iter().flat_map(each).collect()
        }
        Value::Array(all) => all.iter().flat_map(facts).collect(),
        other => vec![other.clone()],
    }
}

fn items(value: &Value) -> Vec<&Value> {
    value.as_array().map_or(vec![value], |all| all.iter().flat_map(items).collect())
}

fn text(value: &Value) -> Cow<'_, str> {
    value.as_str().map_or_else(|| value.to_string().into(), Cow::Borrowed)
}
