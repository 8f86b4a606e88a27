//! Builds one document's tree from parser events, without recursion and within the limits.

use std::collections::BTreeMap;

use granit_parser::{Event, ScalarStyle, Tag};

use super::finding::Flaw;
use super::limits::{MAX_ALIAS_BYTES, MAX_DEPTH, NODE_BYTES};
use super::tree::{Content, Entry, Node, Oddity};
use crate::FindingCode;

/// A node, with the size and depth that it has once its aliases are expanded.
#[derive(Clone)]
struct Measured {
    node: Node,
    bytes: u64,
    depth: usize,
}

/// A map or list whose end has not come yet.
struct Open {
    at: usize,
    anchor: usize,
    is_tagged: bool,
    /// For a map, keys and values in turn.
    children: Vec<Node>,
    bytes: u64,
    depth: usize,
}

pub(super) struct Builder<'l> {
    open: Vec<Open>,
    anchors: BTreeMap<usize, Measured>,
    /// What aliases have stood for so far in the whole load.
    aliased: &'l mut u64,
}

impl<'l> Builder<'l> {
    pub fn new(aliased: &'l mut u64) -> Self {
        Self { open: Vec::new(), anchors: BTreeMap::new(), aliased }
    }

    /// Takes the event at a byte offset, and gives the root node once that is complete.
    pub fn push(&mut self, event: &Event, at: usize) -> Result<Option<Node>, Flaw> {
        let (done, anchor) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let node = Node { at, content: scalar(value, *style, tag.as_deref()) };
                (Measured { node, bytes: NODE_BYTES + value.len() as u64, depth: 0 }, *anchor_id)
            }
            Event::Alias { anchor_id, .. } => (self.alias(*anchor_id, at)?, 0),
            Event::MappingStart { anchor_id, tag, .. }
            | Event::SequenceStart { anchor_id, tag, .. } => {
                self.fits(1, at)?;
                let is_tagged = tag.as_ref().is_some_and(|tag| tag.core_suffix().is_none());
                let (anchor, children) = (*anchor_id, Vec::new());
                self.open.push(Open { at, anchor, is_tagged, children, bytes: 0, depth: 0 });
                return Ok(None);
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                let Some(open) = self.open.pop() else { return Ok(None) };
                let content = match event {
                    _ if open.is_tagged => Content::Odd(Oddity::Tag),
                    Event::MappingEnd { .. } => map(&open.children).unwrap_or_else(Content::Odd),
                    _ => {
                        Content::List(open.children.into_iter().filter(|n| !n.is_null()).collect())
                    }
                };
                let node = Node { at: open.at, content };
                let (bytes, depth) = (open.bytes + NODE_BYTES, open.depth + 1);
                (Measured { node, bytes, depth }, open.anchor)
            }
            _ => return Ok(None),
        };
        // The parser numbers anchors from 1.
        if anchor != 0 {
            self.anchors.insert(anchor, done.clone());
        }
        let Some(parent) = self.open.last_mut() else { return Ok(Some(done.node)) };
        parent.bytes += done.bytes;
        parent.depth = parent.depth.max(done.depth);
        parent.children.push(done.node);
        Ok(None)
    }

    fn alias(&mut self, anchor: usize, at: usize) -> Result<Measured, Flaw> {
        let Some(target) = self.anchors.get(&anchor).cloned() else {
            let message = "this alias is inside the value that it stands for";
            return Err(Flaw::new(at, FindingCode::InvalidSyntax, message, "write the value out"));
        };
        self.fits(target.depth, at)?;
        *self.aliased += target.bytes;
        if *self.aliased > MAX_ALIAS_BYTES {
            let message = format!("aliases expand to more than {} MiB", MAX_ALIAS_BYTES >> 20);
            let fix = "look for aliases that stand for other aliases";
            return Err(Flaw::new(at, FindingCode::InputLimit, message, fix));
        }
        Ok(target)
    }

    fn fits(&self, depth: usize, at: usize) -> Result<(), Flaw> {
        if self.open.len() + depth > MAX_DEPTH { Err(too_deep(at)) } else { Ok(()) }
    }
}

pub(super) fn too_deep(at: usize) -> Flaw {
    let message = format!("maps and lists are nested more than {MAX_DEPTH} deep");
    Flaw::new(at, FindingCode::InputLimit, message, "check that this file is a manifest")
}

fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Content {
    let is_plain = match tag.map(Tag::core_suffix) {
        None => matches!(style, ScalarStyle::Plain { .. }),
        Some(Some("str")) => false,
        Some(Some("null" | "bool" | "int" | "float")) => true,
        Some(_) => return Content::Odd(Oddity::Tag),
    };
    match text {
        "" | "~" | "null" | "Null" | "NULL" if is_plain => Content::Null,
        _ if is_plain => Content::Plain(text.into()),
        _ => Content::Text(text.into()),
    }
}

fn map(children: &[Node]) -> Result<Content, Oddity> {
    let mut entries = Vec::with_capacity(children.len() / 2);
    let mut merged = Vec::new();
    for [key, value] in children.as_chunks().0 {
        let name = match &key.content {
            Content::Plain(name) if &**name == "<<" => {
                merged.extend(merge_sources(value)?.iter().flat_map(Node::entries));
                continue;
            }
            Content::Plain(name) | Content::Text(name) => name.clone(),
            Content::Null => "null".into(),
            Content::Map(_) => return Err(Oddity::Template),
            Content::Odd(oddity) => return Err(*oddity),
            Content::List(_) => return Err(Oddity::ComplexKey),
        };
        entries.push(Entry { key: name, at: key.at, value: value.clone() });
    }
    entries.sort_by(|a, b| a.key.cmp(&b.key));

    // The map's own keys win over merged ones, and an earlier source over a later one.
    merged.retain(|entry| entries.binary_search_by(|own| own.key.cmp(&entry.key)).is_err());
    merged.sort_by(|a, b| a.key.cmp(&b.key));
    merged.dedup_by(|a, b| a.key == b.key);
    entries.extend(merged.into_iter().cloned());
    entries.sort_by(|a, b| a.key.cmp(&b.key));
    Ok(Content::Map(entries.into()))
}

fn merge_sources(value: &Node) -> Result<&[Node], Oddity> {
    let sources = match &value.content {
        Content::List(items) => items,
        _ => std::slice::from_ref(value),
    };
    let is_map = |source: &Node| matches!(source.content, Content::Map(_) | Content::Null);
    if sources.iter().all(is_map) { Ok(sources) } else { Err(Oddity::Merge) }
}
