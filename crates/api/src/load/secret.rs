//! Gives a Secret the form that an API server stores, so that readers look in one place.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value};

use super::finding::Flaw;
use super::tree::Node;
use crate::{FieldPath, FindingCode};

/// Checks `data`, and folds `stringData` into it. `spoilt` says which fields are already reported.
pub(super) fn fold(
    body: &mut Map<String, Value>,
    root: &Node,
    spoilt: impl Fn(&FieldPath) -> bool,
) -> Vec<Flaw> {
    let mut take = |field| match body.remove(field) {
        Some(Value::Object(entries)) => entries,
        _ => Map::new(),
    };
    let (mut data, string_data) = (take("data"), take("stringData"));

    let mut flaws = Vec::new();
    for (key, value) in &mut data {
        // `base64` wraps its output, and Kubernetes ignores the line breaks.
        let encoded = value.as_str().unwrap_or_default().replace('\n', "");
        let path = FieldPath::default().key("data").key(key);
        if STANDARD.decode(&encoded).is_err() && !spoilt(&path) {
            let message = format!("{path} is not base64");
            let fix = "encode it, or put the plain text under stringData";
            flaws.push(Flaw::new(root.find(&path).0, FindingCode::InvalidValue, message, fix));
        }
        *value = encoded.into();
    }
    for (key, value) in string_data {
        data.insert(key, STANDARD.encode(value.as_str().unwrap_or_default()).into());
    }
    if !data.is_empty() {
        body.insert("data".into(), data.into());
    }
    flaws
}
