//! Works out what an unknown field was meant to be.

use std::collections::VecDeque;

use serde_json::Value;

use super::tree::Entry;
use crate::FieldPath;
use crate::text::{alternatives, closest};

/// More than this are no help in a message.
const MOST_CHOICES: usize = 8;

pub(super) enum Guess {
    /// A field at the same level.
    Misspelt(String),
    /// A field of that name, below the one at this path.
    Misplaced(FieldPath),
    /// Nothing similar; these are the fields at this level.
    Unknown(Vec<String>),
}

impl Guess {
    /// Guesses at `key`, which is unknown at `path`. `here` is the schema there, and `root` that of
    /// the whole object.
    pub fn new(key: &str, path: &FieldPath, here: &Value, root: &Value) -> Self {
        let names = || fields(here).map(|(name, _)| name);
        let slip = closest(key, names());
        let below = home(key, path.clone(), here).map(|home| (home.0.len() - path.0.len(), home));
        let anywhere = home(key, FieldPath::default(), root).map(|home| (home.0.len(), home));
        let nearest = below.into_iter().chain(anywhere).min_by_key(|(steps, _)| *steps);
        let home = nearest.map(|(_, home)| home);
        match (slip, home) {
            (Some(name), None) => Self::Misspelt(name.into()),
            (Some(name), Some(home)) if !home.0.starts_with(&path.0) => Self::Misspelt(name.into()),
            (_, Some(home)) => Self::Misplaced(home),
            (None, None) => match names().find(|name| shares_stem(key, name)) {
                Some(name) => Self::Misspelt(name.into()),
                None => Self::Unknown(names().map(String::from).collect()),
            },
        }
    }

    pub fn fix(&self) -> String {
        match self {
            Self::Misspelt(name) => format!("did you mean {name}?"),
            Self::Misplaced(home) if home.0.is_empty() => "it belongs at the top level".into(),
            Self::Misplaced(home) => format!("it belongs under {home}"),
            Self::Unknown(names) if names.len() > MOST_CHOICES => "remove it".into(),
            Self::Unknown(names) => format!("remove it, or use {}", alternatives(names)),
        }
    }
}

pub(super) fn fields(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let properties = schema["properties"].as_object();
    properties.into_iter().flatten().map(|(name, schema)| (name.as_str(), schema))
}

/// The field among `siblings` that has nothing under it, and would take `key`.
pub(super) fn empty_parent<'s>(key: &str, siblings: &[Entry], here: &'s Value) -> Option<&'s str> {
    let is_empty = |name: &str| {
        let found = siblings.binary_search_by(|entry| (*entry.key).cmp(name));
        found.is_ok_and(|index| siblings[index].value.is_null())
    };
    let takes_key = |field: &Value| field["properties"].get(key).is_some();
    fields(here).find(|(name, field)| takes_key(field) && is_empty(name)).map(|(name, _)| name)
}

/// The shallowest place at or below `path` that has a field of this name.
fn home(key: &str, path: FieldPath, schema: &Value) -> Option<FieldPath> {
    let mut pending = VecDeque::from([(path, schema)]);
    while let Some((path, schema)) = pending.pop_front() {
        let schema = schema.get("items").unwrap_or(schema);
        if fields(schema).any(|(name, _)| name.eq_ignore_ascii_case(key)) {
            return Some(path);
        }
        for (name, field) in fields(schema) {
            let is_structured = field["type"] == "object" || field["type"] == "array";
            if path.0.is_empty() && name == "metadata" {
                pending.push_back((path.key(name), &super::shape::METADATA));
            } else if is_structured && name != "status" {
                pending.push_back((path.key(name), field));
            }
        }
    }
    None
}

/// `nodeRoleARN` for `nodeRole`, `kubernetesVersion` for `version`, `subnetIDs` for `subnets`.
fn shares_stem(key: &str, name: &str) -> bool {
    let stem = |word: &str| word.to_ascii_lowercase().trim_end_matches('s').to_owned();
    let (key, name) = (stem(key), stem(name));
    key.len().min(name.len()) >= 5 && (key.contains(&name) || name.contains(&key))
}
