//! A parsed document in which every node knows where it is, and every scalar is still text.
//!
//! Whether `1.30` is a number or `no` a boolean depends on the field, so the schema decides later.

use std::rc::Rc;

use crate::{FieldPath, Segment};

/// Cloning is cheap, so an alias costs nothing until it is read.
#[derive(Clone, Debug)]
pub(super) struct Node {
    /// The byte offset in the file.
    pub at: usize,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    Null,
    /// A scalar without quotes, which may stand for a number or a boolean.
    Plain(Rc<str>),
    /// A quoted or block scalar.
    Text(Rc<str>),
    /// Without its null items.
    List(Rc<[Node]>),
    /// Sorted by key, with merges applied. Repeated keys stay, in the order written.
    Map(Rc<[Entry]>),
    /// Valid YAML that has no meaning in a manifest. It is an error only in an object of ours.
    Odd(Oddity),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Oddity {
    /// `{{ x }}`, which YAML reads as a map whose key is a map.
    Template,
    /// Any other key that is not a scalar.
    ComplexKey,
    /// A tag such as `!Ref`.
    Tag,
    /// `<<` with something other than maps.
    Merge,
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub key: Rc<str>,
    /// The byte offset of the key.
    pub at: usize,
    pub value: Node,
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Plain(text) | Content::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.content, Content::Null)
    }

    /// The entries; none unless this is a map.
    pub fn entries(&self) -> &[Entry] {
        match &self.content {
            Content::Map(entries) => entries,
            _ => &[],
        }
    }

    /// The first entry with this key, or else with this key in another case.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        let entries = self.entries();
        let exact = entries.get(entries.partition_point(|entry| *entry.key < *key));
        exact
            .filter(|entry| *entry.key == *key)
            .or_else(|| entries.iter().find(|entry| entry.key.eq_ignore_ascii_case(key)))
    }

    /// The scalar under a key.
    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.entry(key)?.value.text()
    }

    /// Where a field is written, and its node. For a field that is not there, where the nearest
    /// field above it is.
    pub fn find(&self, path: &FieldPath) -> (usize, Option<&Node>) {
        let (mut at, mut node) = (self.at, self);
        for segment in &path.0 {
            let next = match (segment, &node.content) {
                (Segment::Key(key), _) => node.entry(key).map(|entry| (entry.at, &entry.value)),
                (Segment::Index(index), Content::List(items)) => {
                    items.get(*index).map(|item| (item.at, item))
                }
                (Segment::Index(_), _) => None,
            };
            let Some(next) = next else { return (at, None) };
            (at, node) = next;
        }
        (at, Some(node))
    }
}
