//! Quoting for each place where a user's text lands: a shell, YAML and MIME.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

const BOUNDARY: &str = "==KEDGE==";

/// One word of a shell command.
pub(in crate::capi) fn shell_word(text: &str) -> String {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "-_./:=+,@".contains(it);
    match !text.is_empty() && text.chars().all(is_plain) {
        true => text.into(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

/// A document in YAML's block style, without its null members. Every text is quoted.
pub(in crate::capi) fn yaml(document: &Value) -> String {
    block(document).join("\n") + "\n"
}

/// The lines of a list or a map; none for anything that fits behind its key.
fn block(value: &Value) -> Vec<String> {
    let entries: Vec<_> = match value {
        Value::Array(items) => items.iter().map(|item| ("-".to_owned(), item)).collect(),
        Value::Object(members) => {
            let set = members.iter().filter(|(_, member)| !member.is_null());
            set.map(|(key, member)| (scalar(&key.as_str().into()) + ":", member)).collect()
        }
        _ => Vec::new(),
    };
    let lines = |(head, value): (String, &Value)| match block(value) {
        inner if inner.is_empty() => vec![format!("{head} {}", scalar(value))],
        inner => [head].into_iter().chain(inner.iter().map(|line| format!("  {line}"))).collect(),
    };
    entries.into_iter().flat_map(lines).collect()
}

/// As JSON, but all ASCII, since cloud-init mangles anything else in a MIME part. The escapes are
/// YAML's, whose parsers do not join JSON's surrogates.
fn scalar(value: &Value) -> String {
    let escaped = |character: char| match u32::from(character) {
        ..0x7f => character.to_string(),
        code @ ..=0xffff => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    };
    value.to_string().chars().map(escaped).collect()
}

/// A MIME multipart document of these types and bodies.
pub(super) fn multipart(parts: impl IntoIterator<Item = (&'static str, String)>) -> String {
    let delimiter = format!("\n--{BOUNDARY}");
    let parts = parts.into_iter().map(|(content_type, body)| {
        let is_safe = body.is_ascii() && !body.contains('\r') && !body.contains(&delimiter);
        let (header, body) = match is_safe {
            true => ("", body),
            false => ("Content-Transfer-Encoding: base64\n", BASE64_STANDARD.encode(body)),
        };
        format!("--{BOUNDARY}\nContent-Type: {content_type}\n{header}\n{body}\n")
    });
    let parts: String = parts.collect();
    let head = format!("MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=\"{BOUNDARY}\"");
    format!("{head}\n\n{parts}--{BOUNDARY}--\n")
}
