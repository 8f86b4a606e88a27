//! Reads a tree against its kind's schema, into JSON of the right types.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde_json::{Map, Value, json};

use super::finding::Flaw;
use super::identify::Written;
use super::input::Input;
use super::limits::MAX_FINDINGS;
use super::mismatch::{DATE_TIME, INT_OR_STRING};
use super::suggest::{Guess, empty_parent, fields};
use super::tree::{Content, Entry, Node};
use super::{leftovers, mismatch, scalar};
use crate::FindingCode::{
    BadIndentation, DuplicateKey, FieldCase, UnknownField, UnreplacedVariable,
};
use crate::kinds::{Kind, Purpose};
use crate::text::printable;
use crate::{FieldPath, GroupKind, Segment, annotations, capi};

/// The metadata that a manifest may set. A CRD's schema must leave it undescribed.
pub(super) static METADATA: LazyLock<Value> = LazyLock::new(|| {
    let text = json!({"type": "string"});
    let texts = json!({"type": "object", "additionalProperties": text});
    json!({"type": "object", "properties": {
        "name": text,
        "namespace": text,
        "labels": texts,
        "annotations": texts,
        "finalizers": {"type": "array", "items": text},
    }})
});

/// The metadata in an export that belongs to the store which it came from.
const EXPORTED_METADATA: &[&str] = &[
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "generateName",
    "generation",
    "managedFields",
    "ownerReferences",
    "resourceVersion",
    "selfLink",
    "uid",
];

const EXPORTED_ANNOTATIONS: &[&str] = &[
    "kubectl.kubernetes.io/last-applied-configuration",
    annotations::RECORD,
    annotations::RECHECK,
];

/// An object as JSON that fits its schema, however flawed the document was.
pub(super) struct Shaped {
    pub value: Value,
    pub flaws: Vec<Flaw>,
    /// The fields that a flaw has spoilt, where more checks would only repeat it.
    pub spoilt: BTreeSet<FieldPath>,
}

pub(super) fn shape(root: &Node, Written { kind, version }: Written, input: &Input) -> Shaped {
    let (path, flaws, spoilt) = Default::default();
    let mut walk = Walk { kind, schema: version.schema, input, path, flaws, spoilt };
    let value = walk.value(root, version.schema);
    Shaped { value, flaws: walk.flaws, spoilt: walk.spoilt }
}

struct Walk<'w> {
    kind: &'w Kind,
    /// That of the whole object, in the version that it is written in.
    schema: &'w Value,
    input: &'w Input,
    path: FieldPath,
    flaws: Vec<Flaw>,
    spoilt: BTreeSet<FieldPath>,
}

impl Walk<'_> {
    /// A node as its schema's type. A null schema takes anything.
    fn value(&mut self, node: &Node, schema: &Value) -> Value {
        let expected = mismatch::expected(schema);
        let value = match (&node.content, expected) {
            _ if self.flaws.len() > MAX_FINDINGS => return mismatch::stand_in(schema),
            (Content::Map(entries), Some("object") | None) => Some(self.map(entries, schema)),
            (Content::List(items), Some("array") | None) => {
                Some(self.list(items, &schema["items"]))
            }
            (Content::Plain(text), None) => Some(scalar::untyped(text)),
            (Content::Text(text), None) => Some(Value::from(&**text)),
            (Content::Plain(text) | Content::Text(text), _) if self.has_leftover(node.at, text) => {
                return mismatch::stand_in(schema);
            }
            (Content::Plain(text) | Content::Text(text), Some("string")) => Some((**text).into()),
            (Content::Plain(text) | Content::Text(text), Some(DATE_TIME)) => {
                text.parse::<jiff::Timestamp>().is_ok().then(|| (**text).into())
            }
            (Content::Plain(text), Some(INT_OR_STRING)) => {
                Some(scalar::integer(text).map_or_else(|| (**text).into(), Value::from))
            }
            (Content::Text(text), Some(INT_OR_STRING)) => Some((**text).into()),
            (Content::Plain(text), Some("integer")) => scalar::integer(text).map(Value::from),
            (Content::Plain(text), Some("boolean")) => scalar::boolean(text).map(Value::from),
            _ => None,
        };
        value.unwrap_or_else(|| {
            self.spoil(mismatch::describe(node, schema, &self.path, self.is_secret()));
            mismatch::stand_in(schema)
        })
    }

    fn below(&mut self, segment: Segment, node: &Node, schema: &Value) -> Value {
        self.path.0.push(segment);
        let value = self.value(node, schema);
        self.path.0.pop();
        value
    }

    fn list(&mut self, items: &[Node], schema: &Value) -> Value {
        let items = items.iter().enumerate();
        items.map(|(index, item)| self.below(Segment::Index(index), item, schema)).collect()
    }

    fn map(&mut self, entries: &[Entry], schema: &Value) -> Value {
        let mut map = Map::new();
        let mut written = BTreeMap::new();
        for entry in entries {
            if self.is_exported(&entry.key) || self.flaws.len() > MAX_FINDINGS {
                continue;
            }
            let Some((name, field)) = self.field(entry, schema) else {
                self.unknown(entry, entries, schema);
                continue;
            };
            if let Some(other) = written.insert(name, entry.at) {
                self.duplicate(name, other, entry.at);
            } else if !entry.value.is_null() {
                let field = if self.path.is(&[]) && name == "metadata" { &METADATA } else { field };
                map.insert(name.into(), self.below(Segment::Key(name.into()), &entry.value, field));
            }
        }
        map.into()
    }

    /// The real name and the schema of an entry.
    fn field<'s>(&mut self, entry: &'s Entry, schema: &'s Value) -> Option<(&'s str, &'s Value)> {
        let key = &*entry.key;
        if let Some(field) = schema["properties"].get(key) {
            return Some((key, field));
        }
        if let Some((name, field)) = fields(schema).find(|(name, _)| name.eq_ignore_ascii_case(key))
        {
            let message = format!("{} is read as {name}", self.path.key(key));
            let fix = format!("write {name}; kubectl minds the case");
            self.flaws.push(Flaw::new(entry.at, FieldCase, message, fix).into_warning());
            return Some((name, field));
        }
        let is_open = schema.get("properties").is_none()
            || schema["x-kubernetes-preserve-unknown-fields"] == true;
        if is_open && !schema.is_null() {
            self.path.0.push(Segment::Key(key.into()));
            self.has_leftover(entry.at, key);
            self.path.0.pop();
        }
        is_open.then(|| (key, &schema["additionalProperties"]))
    }

    fn is_exported(&self, key: &str) -> bool {
        if self.path.is(&[]) {
            key == "status" && self.kind.purpose != Purpose::Referenced
        } else if self.path.is(&["metadata"]) {
            EXPORTED_METADATA.contains(&key)
        } else {
            self.path.is(&["metadata", "annotations"]) && EXPORTED_ANNOTATIONS.contains(&key)
        }
    }

    fn unknown(&mut self, entry: &Entry, siblings: &[Entry], schema: &Value) {
        let key = &*entry.key;
        if let Some(parent) = empty_parent(key, siblings, schema) {
            let parent = self.path.key(parent);
            let message = format!("{key} has lost its indentation, and {parent} is empty");
            let fix = format!("indent it under {parent}");
            self.flaws.push(Flaw::new(entry.at, BadIndentation, message, fix));
            self.spoilt.insert(parent);
            return;
        }
        let guess = Guess::new(key, &self.path, schema, self.schema);
        let meant = match &guess {
            Guess::Misspelt(name) => Some(self.path.key(name)),
            Guess::Misplaced(home) => Some(home.key(key)),
            Guess::Unknown(_) => None,
        };
        // In a Secret, an unknown key may be a stray line of a value.
        let is_hidden = self.is_secret() && meant.is_none();
        let field = if is_hidden { "this".into() } else { self.path.key(key).to_string() };
        let message = format!("{field} is not a field of {}", self.kind.group_kind.kind);
        self.flaws.push(Flaw::new(entry.at, UnknownField, message, guess.fix()));
        self.spoilt.extend(meant);
    }

    fn duplicate(&mut self, name: &str, one: usize, other: usize) {
        let first = self.input.locate(one.min(other));
        let field = if self.is_secret() { "a key".into() } else { self.path.key(name).to_string() };
        let message = format!("{field} is set twice, first at {first}");
        self.flaws.push(Flaw::new(one.max(other), DuplicateKey, message, "remove one of the two"));
    }

    /// Reports what a templating step left in a scalar, and says whether that spoils it.
    fn has_leftover(&mut self, at: usize, text: &str) -> bool {
        // A ConfigMap or Secret may well hold a script or a template.
        if !self.kind.is_managed() && !self.path.starts_with(&["metadata"]) {
            return false;
        }
        let locate = |offset| self.input.inside_scalar(at, text, offset);
        if let Some(offset) = leftovers::template(text) {
            self.spoil(leftovers::unrendered(locate(offset)));
            return true;
        }
        let Some((offset, _)) = leftovers::variables(text).next().filter(|_| !self.is_script())
        else {
            return false;
        };
        let names: BTreeSet<_> = leftovers::variables(text).map(|(_, name)| name).collect();
        let names: Vec<_> = names.iter().map(|name| format!("${{{}}}", printable(name))).collect();
        let message = format!("{} still holds {}", self.path, names.join(", "));
        let flaw = Flaw::new(locate(offset), UnreplacedVariable, message, leftovers::REPLACE);

        // Some add-ons, such as those with Fluent Bit, replace variables themselves as they run.
        let may_be_meant = self.path.is(&["spec", "configurationValues"])
            || self.path.starts_with(&["spec", "addons"]) && self.path.ends_with("configuration");
        if may_be_meant {
            self.flaws.push(flaw.into_warning());
        } else {
            self.spoil(flaw);
        }
        !may_be_meant
    }

    /// Whether this is text for a node, whose shell has variables of its own.
    fn is_script(&self) -> bool {
        self.kind.group_kind.group == capi::BOOTSTRAP_GROUP
            && (self.path.starts_with(&["spec"])
                || self.path.ends_with(capi::annotations::CONVERSION_DATA))
    }

    fn spoil(&mut self, flaw: Flaw) {
        self.flaws.push(flaw);
        self.spoilt.insert(self.path.clone());
    }

    fn is_secret(&self) -> bool {
        self.kind.group_kind == GroupKind::SECRET
    }
}
