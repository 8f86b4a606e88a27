//! Documents in YAML.

use anyhow::Result;
use serde_json::Value;

use super::json;
use super::text::is_hazard;

/// Any value. One that YAML would print with characters that a terminal acts on comes as JSON,
/// which is YAML too.
pub fn document(value: &Value) -> Result<String> {
    let text = serde_saphyr::to_string(value)?;
    let is_safe = !text.contains(|it| is_hazard(it) && !matches!(it, '\n' | '\t'));
    Ok(if is_safe { text } else { json::document(value) })
}

/// Several values, as one stream of documents.
pub fn documents(values: &[Value]) -> Result<String> {
    values.iter().map(|value| Ok(format!("---\n{}", document(value)?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_spares_the_terminal() {
        for text in ["1.30", "true", "no", "a: b\nc\n", "\x1b[2J", "two\nlines\u{202e}"] {
            let value = serde_json::json!({"field": text});
            let yaml = document(&value).unwrap();
            assert!(yaml.split('\n').all(|line| !line.contains(is_hazard)), "{yaml:?}");
            assert_eq!(serde_saphyr::from_str::<Value>(&yaml).unwrap(), value);
        }
    }
}
