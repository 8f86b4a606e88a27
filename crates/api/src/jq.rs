//! The part of jq's language that names one field.

use serde_json::Value;

use crate::{FieldPath, Segment};

impl FieldPath {
    /// Reads `.a.b`, `."a b"`, `.["a/b"]` and `.a[0]`. `.a[]` is the first item, since an export
    /// takes only the first result. `None` for anything else.
    pub fn from_jq(text: &str) -> Option<Self> {
        let mut rest = Some(text.trim()).filter(|text| text.starts_with('.'))?;
        let mut segments = Vec::new();
        while !rest.is_empty() {
            let (segment, after) = first_segment(rest)?;
            segments.push(segment);
            rest = after;
        }
        Some(Self(segments))
    }

    /// The value at this path.
    pub fn find<'v>(&self, root: &'v Value) -> Option<&'v Value> {
        self.0.iter().try_fold(root, |value, segment| match segment {
            Segment::Key(key) => value.get(key),
            Segment::Index(index) => value.get(index),
        })
    }
}

fn first_segment(text: &str) -> Option<(Segment, &str)> {
    if let Some(inside) = text.strip_prefix(".[").or_else(|| text.strip_prefix('[')) {
        let (segment, rest) = string(inside).or_else(|| index(inside))?;
        return Some((segment, rest.strip_prefix(']')?));
    }
    let name = text.strip_prefix('.')?;
    string(name).or_else(|| word(name))
}

fn string(text: &str) -> Option<(Segment, &str)> {
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let key = strings.next()?.ok()?;
    Some((Segment::Key(key), &text[strings.byte_offset()..]))
}

fn index(text: &str) -> Option<(Segment, &str)> {
    let (digits, rest) = split_while(text, |c| c.is_ascii_digit());
    Some((Segment::Index(if digits.is_empty() { 0 } else { digits.parse().ok()? }), rest))
}

fn word(text: &str) -> Option<(Segment, &str)> {
    let (word, rest) = split_while(text, |c| c.is_ascii_alphanumeric() || c == '_');
    word.starts_with(|c: char| !c.is_ascii_digit()).then(|| (Segment::Key(word.into()), rest))
}

fn split_while(text: &str, belongs: fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !belongs(c)).unwrap_or(text.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_name_a_field_is_read() {
        for (jq, path) in [
            (" .status.ackResourceMetadata.arn\n", "status.ackResourceMetadata.arn"),
            (".spec.tags[12].key", "spec.tags[12].key"),
            (".spec.subnets.[1]", "spec.subnets[1]"),
            (".spec.subnets[]", "spec.subnets[0]"),
            (r#".metadata.labels."a.b/c""#, r#"metadata.labels["a.b/c"]"#),
            (r#".["spec"].tags["a]\"é"]"#, r#"spec.tags["a]\"é"]"#),
        ] {
            assert_eq!(FieldPath::from_jq(jq).unwrap().to_string(), path);
        }
    }

    #[test]
    fn the_rest_of_jq_is_refused() {
        let paths =
            ["", ".", "..", "status.arn", "[0]", ".a.", ".a-b", ".1", ".a[", ".a[-1]", ".é"];
        let programs = [".a | .b", ".a, .b", ".a[1:2]", r#"."\(.a)""#, ".a[99999999999999999999]"];
        for text in paths.into_iter().chain(programs) {
            assert_eq!(FieldPath::from_jq(text), None, "{text}");
        }
    }
}
