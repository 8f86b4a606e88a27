//! Tells what a file holds.

use std::borrow::Cow;

use serde_json::Value;

pub(super) enum Format {
    Json,
    Yaml,
    Log,
}

/// The text of a file, unless it is binary. PowerShell redirects output as UTF-16.
pub(super) fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&Vec::from_iter(bytes.as_chunks().0.iter().copied().map(unit)))
    };
    let text = match bytes {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes).into(),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes).into(),
        _ if bytes.iter().take(1024).any(|byte| *byte == 0) => return None,
        _ => str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from),
    };
    let is_plain = !text.contains('\u{feff}') && !text.contains('\r');
    Some(if is_plain { text } else { text.replace('\u{feff}', "").replace("\r\n", "\n").into() })
}

pub(super) fn format(name: &str, text: &str) -> Format {
    let extension = name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let first = lines.find(|line| !line.starts_with(['#', '%']) && !line.starts_with("---"));
    let first = first.unwrap_or_default();
    // An entry of a JSON log is an object on one line. It may have a `kind`, but no `metadata`.
    let is_entry = |it: Value| {
        it.is_object() && ["metadata", "items", "objects"].iter().all(|key| it.get(key).is_none())
    };
    let is_json =
        first.starts_with("{\"") || first.starts_with("[{") || ["{", "[", "[]"].contains(&first);
    let starts = ["apiVersion:", "kind:", "items:", "metadata:", "- apiVersion:", "{apiVersion:"];
    match extension.as_str() {
        _ if serde_json::from_str(first).is_ok_and(is_entry) => Format::Log,
        "json" => Format::Json,
        "yaml" | "yml" => Format::Yaml,
        _ if is_json => Format::Json,
        "log" => Format::Log,
        _ if starts.iter().any(|start| first.starts_with(start)) => Format::Yaml,
        _ => Format::Log,
    }
}
