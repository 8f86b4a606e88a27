//! Documents inside text fields.

use granit_parser::{Event, Parser};
use serde_json::Value;

use super::field::Field;
use crate::FindingCode::InvalidDocument;
use crate::text::printable;

const POLICY_SHAPE: &str = r#"write {"Version": "2012-10-17", "Statement": [...]}"#;

pub(super) fn policy(field: &Field, text: &str) {
    match serde_json::from_str(text) {
        Err(error) => broken_json(field, text, &error),
        Ok(Value::Object(policy)) => match policy.get("Statement") {
            Some(Value::Object(_)) => {}
            Some(Value::Array(statements)) if statements.iter().all(Value::is_object) => {}
            Some(_) => {
                field.error(InvalidDocument, "has a Statement that is no object", POLICY_SHAPE);
            }
            None => field.error(InvalidDocument, "has no Statement", POLICY_SHAPE),
        },
        Ok(_) => field.error(InvalidDocument, "is not a JSON object", POLICY_SHAPE),
    }
}

/// An add-on's configuration: a map in JSON or YAML, or nothing.
pub(super) fn configuration(field: &Field, text: &str) {
    let json_error = match serde_json::from_str::<Value>(text) {
        Ok(Value::Object(_) | Value::Null) => return,
        json => json.err().filter(|_| text.trim_start().starts_with('{')),
    };
    let mut is_map = None;
    for event in Parser::new_from_str(text) {
        match (event, &json_error) {
            (Ok((event, _)), _) if event.is_node() => {
                let is_empty = event.scalar().is_some_and(|(text, _)| ["", "~"].contains(&text));
                is_map.get_or_insert(is_empty || matches!(event, Event::MappingStart { .. }));
            }
            (Ok(_), _) => {}
            (Err(_), Some(error)) => return broken_json(field, text, error),
            (Err(error), None) => {
                let predicate = format!("is neither JSON nor YAML: {}", printable(&error.info()));
                let field = field.within(error.marker().byte_offset().unwrap_or(0));
                return field.error(InvalidDocument, predicate, "correct the YAML");
            }
        }
    }
    if is_map == Some(false) {
        let fix = r#"write settings by name, like {"replicaCount": 2}"#;
        field.error(InvalidDocument, "is not a JSON or YAML map", fix);
    }
}

fn broken_json(field: &Field, text: &str, error: &serde_json::Error) {
    let lines_before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    // The error's own line and column count from the start of the field, not of the file.
    let described = error.to_string();
    let reason = described.rsplit_once(" at line ").map_or(&*described, |(reason, _)| reason);
    let fix = if text.contains(['\u{201c}', '\u{201d}']) {
        "replace the curly quotes with straight ones"
    } else if error.is_eof() {
        "close every quote, bracket and brace"
    } else {
        "correct the JSON: double quotes, commas between items but not after the last, no comments"
    };
    field.within(offset).error(InvalidDocument, format!("is not valid JSON: {reason}"), fix);
}
