//! Splits a file into documents, going on after one that is broken.

use std::ops::Range;

use granit_parser::{Event, Marker, Parser, StrInput};
use serde::de::IgnoredAny;

use super::build::Builder;
use super::finding::Flaw;
use super::syntax;
use super::tree::Node;

/// The documents of a text, one at a time, so that a large file is never a tree all at once.
pub(super) struct Documents<'t> {
    text: &'t str,
    /// The part of the text that `parser` reads.
    stream: Range<usize>,
    parser: Parser<'t, StrInput<'t>>,
    /// Where the last event began.
    reached: usize,
}

impl<'t> Documents<'t> {
    pub fn new(text: &'t str) -> Self {
        Self::starting_at(text, 0)
    }

    /// JSON is YAML, except that values may follow each other with no `---`, as `jq` prints them.
    /// So each leading JSON value gets a parser of its own.
    fn starting_at(text: &'t str, start: usize) -> Self {
        let rest = text[start..].trim_ascii_start();
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        let stream = if rest.starts_with(['{', '[']) && matches!(values.next(), Some(Ok(_))) {
            let start = text.len() - rest.len();
            start..start + values.byte_offset()
        } else {
            start..text.len()
        };
        let mut options = granit_parser::Options::default();
        options.set_emit_comments(false);
        let parser = Parser::new_from_str_with_options(&text[stream.clone()], options);
        Self { text, reached: stream.start, stream, parser }
    }

    /// The next document, or what is wrong with it. `aliased` counts towards the alias limit.
    pub fn next(&mut self, aliased: &mut u64) -> Option<Result<Node, Flaw>> {
        loop {
            match self.next_in_stream(aliased) {
                None if self.stream.end < self.text.len() => {
                    *self = Self::starting_at(self.text, self.stream.end);
                }
                Some(Err(flaw)) => {
                    // This fails only on reading or on comments, and there is neither.
                    self.parser.proceed_next_document().ok();
                    return Some(Err(flaw));
                }
                document => return document,
            }
        }
    }

    fn next_in_stream(&mut self, aliased: &mut u64) -> Option<Result<Node, Flaw>> {
        let mut builder = Builder::new(aliased);
        let mut start = self.reached;
        let mut root = None;
        loop {
            let (event, span) = match self.parser.next_event()? {
                Ok(next) => next,
                Err(error) => {
                    let at = self.offset(error.marker());
                    self.reached = at;
                    return Some(Err(syntax::diagnose(self.text, start, at, error.kind())));
                }
            };
            self.reached = self.offset(&span.start);
            match event {
                Event::DocumentStart { .. } => start = self.reached,
                Event::DocumentEnd { .. } => return root.map(Ok),
                event => match builder.push(&event, self.reached) {
                    Ok(node) => root = node.or(root),
                    Err(flaw) => return Some(Err(flaw)),
                },
            }
        }
    }

    fn offset(&self, marker: &Marker) -> usize {
        self.stream.start + marker.byte_offset().unwrap_or(0)
    }
}
