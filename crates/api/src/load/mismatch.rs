//! Describes a value of the wrong type.

use serde_json::{Value, json};

use super::finding::Flaw;
use super::suggest::fields;
use super::tree::{Content, Node, Oddity};
use super::{leftovers, scalar};
use crate::FieldPath;
use crate::FindingCode::{InvalidSyntax, WrongType};
use crate::text::{alternatives, quoted};

/// The type of a field that takes a whole number or text, for which a schema has no `type`.
pub(super) const INT_OR_STRING: &str = "x-kubernetes-int-or-string";

/// The type of a field whose text is a point in time.
pub(super) const DATE_TIME: &str = "date-time";

const SOME_TIME: &str = "2026-01-31T08:00:00Z";

/// The type that a schema asks for, unless it takes anything.
pub(super) fn expected(schema: &Value) -> Option<&str> {
    if schema["format"] == DATE_TIME {
        return Some(DATE_TIME);
    }
    schema["type"].as_str().or((schema[INT_OR_STRING] == true).then_some(INT_OR_STRING))
}

/// A value of the right type to take a flawed one's place, so that the rest can still be checked.
pub(super) fn stand_in(schema: &Value) -> Value {
    match expected(schema) {
        Some(DATE_TIME) => json!(SOME_TIME),
        Some("object") => json!({}),
        Some("array") => json!([]),
        Some("integer") => json!(1),
        Some("boolean") => json!(true),
        _ => json!("?"),
    }
}

pub(super) fn describe(node: &Node, schema: &Value, path: &FieldPath, is_secret: bool) -> Flaw {
    let found = match &node.content {
        Content::Odd(oddity) => return odd(node.at, *oddity),
        Content::Map(_) => "a map".into(),
        Content::List(_) => "a list".into(),
        Content::Plain(text) if !is_secret => quoted(text),
        Content::Text(text) if !is_secret => format!("the text {}", quoted(text)),
        _ => "text".into(),
    };
    let (expected, fix) = match expected(schema) {
        Some("object") => ("a map", map_fix(schema)),
        Some("array") => ("a list", list_fix(&schema["items"])),
        Some("integer") => ("a whole number", scalar_fix(node, scalar::integer, "plain digits")),
        Some("boolean") => ("true or false", scalar_fix(node, scalar::boolean, "true or false")),
        Some(DATE_TIME) => ("a time", format!("write one like {SOME_TIME}")),
        Some(INT_OR_STRING) => ("a number or text", "write a single value".into()),
        _ => ("text", text_fix(node, path).into()),
    };
    Flaw::new(node.at, WrongType, format!("{path} must be {expected}, but is {found}"), fix)
}

pub(super) fn odd(at: usize, oddity: Oddity) -> Flaw {
    let (message, fix) = match oddity {
        Oddity::Template => return leftovers::unrendered(at),
        Oddity::ComplexKey => ("this map has a list as a key", "put the key in quotes"),
        Oddity::Merge => {
            ("the << in this map merges something that is no map", "write <<: *ANCHOR")
        }
        Oddity::Tag => (
            "this value has a YAML tag, which Kedge does not evaluate",
            "write the value itself, in quotes if it begins with !",
        ),
    };
    Flaw::new(at, InvalidSyntax, message, fix)
}

fn map_fix(schema: &Value) -> String {
    let names: Vec<_> = fields(schema).map(|(name, _)| name).collect();
    match names[..] {
        ["from"] => "write from: {name: NAME}".into(),
        [_] | [_, _] | [_, _, _] => format!("write a map with {}", alternatives(&names)),
        _ => "write indented NAME: VALUE lines, with a space after each colon and no dashes".into(),
    }
}

fn list_fix(item: &Value) -> String {
    let entries: Vec<_> = fields(item).map(|(name, _)| format!("{name}: ...")).collect();
    if entries.is_empty() {
        "write [a, b], or one item a line after \"- \"".into()
    } else {
        format!("write each item as - {{{}}}", entries.join(", "))
    }
}

fn scalar_fix<T>(node: &Node, read: fn(&str) -> Option<T>, form: &str) -> String {
    match node.text().and_then(read) {
        Some(_) => "remove the quotes".into(),
        None => format!("write {form}"),
    }
}

fn text_fix(node: &Node, path: &FieldPath) -> &'static str {
    let is_policy = ["Statement", "Version"].iter().any(|key| node.entry(key).is_some());
    if is_policy && !path.is(&["spec", "configurationValues"]) {
        "a policy is JSON inside a string: put | after the colon, and the JSON indented below"
    } else if matches!(node.content, Content::Map(_)) {
        "to keep it as text, put | after the colon and indent it below, or put it in quotes"
    } else {
        "write a single value"
    }
}
