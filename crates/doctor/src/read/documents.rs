//! Documents with their places, and those of JSON text.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

/// A document, and the byte offsets at which it and its items begin.
pub(super) struct Document {
    pub value: Value,
    pub at: usize,
    pub items: Vec<usize>,
}

/// A document, or where it is broken and how. The reason never quotes it: it may be a Secret.
pub(super) type Parsed = Result<Document, (usize, &'static str)>;

/// The values that follow each other in a text, up to the first that is broken.
pub(super) fn json(text: &str) -> Vec<Parsed> {
    #[derive(Deserialize)]
    struct List<'t> {
        #[serde(borrow)]
        items: Vec<&'t RawValue>,
    }
    let offset = |raw: &RawValue| raw.get().as_ptr().addr() - text.as_ptr().addr();
    let parse = |raw: serde_json::Result<&RawValue>| {
        let raw = raw.map_err(|error| {
            let before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let at = before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            (at, "this is not valid JSON, so it and the rest of the file were skipped")
        })?;
        let items = match raw.get().starts_with('[') {
            true => serde_json::from_str(raw.get()),
            false => serde_json::from_str(raw.get()).map(|list: List| list.items),
        };
        let items = items.unwrap_or_default().into_iter().map(offset).collect();
        let value = serde_json::from_str(raw.get());
        let value = value.map_err(|_| (offset(raw), "this JSON is nested too deep"))?;
        Ok(Document { value, at: offset(raw), items })
    };
    serde_json::Deserializer::from_str(text).into_iter().map(parse).collect()
}

/// Turns rising byte offsets into `file:line:column`, in one pass over the text.
pub(super) struct Places<'t> {
    name: &'t str,
    text: &'t [u8],
    reached: usize,
    line: usize,
    column: usize,
}

impl<'t> Places<'t> {
    pub fn new(name: &'t str, text: &'t str) -> Self {
        Self { name, text: text.as_bytes(), reached: 0, line: 1, column: 1 }
    }

    pub fn of(&mut self, offset: usize) -> String {
        let offset = offset.clamp(self.reached, self.text.len());
        for byte in &self.text[self.reached..offset] {
            match byte {
                b'\n' => (self.line, self.column) = (self.line + 1, 1),
                // These continue a UTF-8 character.
                0x80..0xc0 => {}
                _ => self.column += 1,
            }
        }
        self.reached = offset;
        format!("{}:{}:{}", self.name, self.line, self.column)
    }
}
