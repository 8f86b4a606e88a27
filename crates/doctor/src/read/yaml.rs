//! YAML as JSON, with no schema to go by: `1.30` stays text, so that it does not become 1.3.

use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::sync::mpsc;
use std::{iter, thread};

use granit_parser::{Event, Parser, ScalarStyle};
use kedge_api::load::limits::{MAX_ALIAS_BYTES, MAX_DEPTH, NODE_BYTES};
use serde_json::{Map, Value};

use super::documents::{Document, Parsed};

const INVALID: &str = "this document is not valid YAML, and was skipped";
const TOO_LARGE: &str = "this document is nested too deep, or its aliases stand for too much";

/// How many events go from the parser to the builder at once.
const BATCH: usize = 1024;

/// An event, or why the document has no more, and where in the text.
type Next<'a> = (Result<Event<'a>, &'static str>, usize);

/// Every document of a text. One that is broken does not affect the next.
pub(super) fn documents(text: &str) -> Vec<Parsed> {
    let mut events = events(text);
    if text.len() < 64 * BATCH {
        return build(events);
    }
    // A fleet's dump has tens of megabytes, and building takes half as long as parsing.
    let (sender, batches) = mpsc::sync_channel(8);
    thread::scope(|scope| {
        let builder = scope.spawn(|| build(batches.into_iter().flatten()));
        let batches = iter::repeat_with(|| Vec::from_iter(events.by_ref().take(BATCH)));
        batches.take_while(|it| !it.is_empty()).try_for_each(move |it| sender.send(it)).ok();
        builder.join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}

fn events(text: &str) -> impl Iterator<Item = Next<'_>> {
    let mut options = granit_parser::Options::default();
    options.set_emit_comments(false);
    let mut parser = Parser::new_from_str_with_options(text, options);
    iter::from_fn(move || match parser.next_event()? {
        Ok((event, span)) => Some((Ok(event), span.start.byte_offset().unwrap_or_default())),
        Err(error) => {
            // This fails only on reading or on comments, and there is neither.
            parser.proceed_next_document().ok();
            Some((Err(INVALID), error.marker().byte_offset().unwrap_or_default()))
        }
    })
}

fn build<'a>(mut events: impl Iterator<Item = Next<'a>>) -> Vec<Parsed> {
    let (mut documents, mut builder) = (Vec::new(), Builder::default());
    while let Some((event, at)) = events.next() {
        let is_cut_off = event.is_err();
        let pushed = event.and_then(|event| builder.push(&event, at)).map_err(|why| (at, why));
        let Some(document) = pushed.transpose() else { continue };
        if document.is_err() && !is_cut_off {
            events.find(|(event, _)| matches!(event, Ok(Event::DocumentEnd { .. }) | Err(_)));
        }
        documents.push(document);
        builder = Builder { copied: builder.copied, ..Builder::default() };
    }
    documents
}

/// A value, with its size and depth once aliases are expanded.
#[derive(Clone)]
struct Measured {
    value: Value,
    bytes: u64,
    depth: usize,
}

/// A map or list whose end has not come yet.
#[derive(Default)]
struct Open {
    at: usize,
    anchor: usize,
    is_map: bool,
    /// For a map, keys and values in turn.
    children: Vec<Value>,
    bytes: u64,
    depth: usize,
}

#[derive(Default)]
struct Builder {
    open: Vec<Open>,
    anchors: BTreeMap<usize, Measured>,
    items: Vec<usize>,
    /// What has been copied for anchors and aliases in the whole text.
    copied: u64,
}

impl Builder {
    /// Takes an event, and gives the document once that is complete.
    fn push(&mut self, event: &Event, at: usize) -> Result<Option<Document>, &'static str> {
        let (done, at, anchor) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_plain = matches!(style, ScalarStyle::Plain { .. }) && tag.is_none();
                let bytes = NODE_BYTES + value.len() as u64;
                let value = if is_plain { plain(value) } else { Value::from(&**value) };
                (Measured { value, bytes, depth: 0 }, at, *anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let target = self.anchors.get(anchor_id).ok_or(INVALID)?;
                (copy(target, &mut self.copied)?, at, 0)
            }
            Event::MappingStart { anchor_id, .. } | Event::SequenceStart { anchor_id, .. } => {
                let is_map = matches!(event, Event::MappingStart { .. });
                self.open.push(Open { at, anchor: *anchor_id, is_map, ..Open::default() });
                return if self.open.len() > MAX_DEPTH { Err(TOO_LARGE) } else { Ok(None) };
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                let open = self.open.pop().ok_or(INVALID)?;
                let value = if open.is_map { map(open.children)? } else { open.children.into() };
                let (bytes, depth) = (open.bytes + NODE_BYTES, open.depth + 1);
                (Measured { value, bytes, depth }, open.at, open.anchor)
            }
            _ => return Ok(None),
        };
        if self.open.len() + done.depth > MAX_DEPTH {
            return Err(TOO_LARGE);
        }
        // The parser numbers anchors from 1.
        if anchor != 0 {
            self.anchors.insert(anchor, copy(&done, &mut self.copied)?);
        }
        if self.is_in_items() {
            self.items.push(at);
        }
        let Some(parent) = self.open.last_mut() else {
            let items = std::mem::take(&mut self.items);
            return Ok(Some(Document { value: done.value, at, items }));
        };
        parent.bytes += done.bytes;
        parent.depth = parent.depth.max(done.depth);
        parent.children.push(done.value);
        Ok(None)
    }

    fn is_in_items(&self) -> bool {
        match &self.open[..] {
            [list] => !list.is_map,
            [root, list] => !list.is_map && root.children.last().is_some_and(|key| key == "items"),
            _ => false,
        }
    }
}

fn copy(original: &Measured, copied: &mut u64) -> Result<Measured, &'static str> {
    *copied += original.bytes;
    if *copied > MAX_ALIAS_BYTES { Err(TOO_LARGE) } else { Ok(original.clone()) }
}

/// Only what would be written back the same becomes a number.
fn plain(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => true.into(),
        "false" | "False" | "FALSE" => false.into(),
        _ if !text.starts_with(|first: char| first.is_ascii_digit() || first == '-') => text.into(),
        _ => match text.parse::<serde_json::Number>() {
            Ok(number) if number.to_string() == text => number.into(),
            _ => text.into(),
        },
    }
}

fn map(children: Vec<Value>) -> Result<Value, &'static str> {
    let (mut map, mut merged) = (Map::new(), Vec::new());
    let mut children = children.into_iter();
    while let Some((key, value)) = children.next().zip(children.next()) {
        let key = match key {
            Value::String(key) => key,
            Value::Object(_) | Value::Array(_) => {
                return Err("this is a template; render it first");
            }
            key => key.to_string(),
        };
        match (key.as_str(), value) {
            ("<<", Value::Array(sources)) => merged.extend(sources),
            ("<<", source) => merged.push(source),
            ("kind" | "items", _) if map.contains_key(&key) => {
                return Err("two documents run together here; put a line with --- between them");
            }
            (_, value) => drop(map.insert(key, value)),
        }
    }
    for (key, value) in merged.iter().filter_map(Value::as_object).flatten() {
        map.entry(key).or_insert_with(|| value.clone());
    }
    Ok(map.into())
}
