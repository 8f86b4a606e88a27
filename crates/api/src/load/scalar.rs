//! Reads an unquoted scalar as the type that its field has.

use serde_json::Value;

/// kubectl reads YAML 1.1, where all of these are booleans.
pub(super) fn boolean(text: &str) -> Option<bool> {
    let is_any = |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_any(["true", "yes", "on", "y"]) {
        Some(true)
    } else {
        is_any(["false", "no", "off", "n"]).then_some(false)
    }
}

/// A decimal integer, also as `3.0`. One with a leading zero is refused, since YAML 1.1 reads
/// `010` as eight and YAML 1.2 as ten.
pub(super) fn integer(text: &str) -> Option<i64> {
    let whole = text.strip_suffix(".0").unwrap_or(text);
    whole.parse().ok().filter(|number: &i64| number.to_string() == whole.trim_start_matches('+'))
}

/// With no schema to ask, only what would be written back the same stops being text.
pub(super) fn untyped(text: &str) -> Value {
    let typed = serde_json::from_str(text).ok();
    typed
        .filter(|value| matches!(value, Value::Bool(_) | Value::Number(_)))
        .filter(|value| value.to_string().as_str() == text)
        .unwrap_or_else(|| text.into())
}
