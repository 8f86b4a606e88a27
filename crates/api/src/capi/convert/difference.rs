//! The ways in which two versions differ, and what each does to an object.

use serde_json::{Map, Value};

use super::duration;
use crate::Segment;
use crate::capi::VERSION;

/// One way in which the older version differs from the stored one.
///
/// A list of them is applied from first to last on the way to the older version, and from last to
/// first on the way back. Paths have dots between their keys.
#[derive(Debug)]
pub(super) enum Difference {
    /// Differences inside a field, or inside each item if it is a list.
    Within(&'static str, &'static [Difference]),
    /// The field that is stored at the first path is at the second in the older version.
    Moved(&'static str, &'static str, Form),
    /// Fields that the older version lacks, with spaces between them.
    Added(&'static str),
    /// Text fields that only the older version has, with spaces between them.
    Removed(&'static str),
    /// The same for fields that hold a number.
    RemovedNumbers(&'static str),
    /// Server-side apply replaces this object as a whole in the older version. If it merged it, a
    /// field that the user has dropped would come back from the annotation.
    Atomic,
}

/// How a value is written in the two versions.
#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    /// Alike.
    Same,
    /// Stored as seconds; older as Go writes a duration.
    Duration,
    /// Stored as a group; older with a version after it.
    Group,
    /// Stored as a list of objects with a `name`; older as a map by that name.
    Named,
}

impl Form {
    fn older(self, stored: Value) -> Option<Value> {
        Some(match (self, stored) {
            (Self::Same, value) => value,
            (Self::Duration, seconds) => duration::text(seconds.as_i64()?.try_into().ok()?).into(),
            (Self::Group, Value::String(group)) if group.is_empty() => "v1".into(),
            (Self::Group, Value::String(group)) => format!("{group}/{VERSION}").into(),
            (Self::Named, Value::Array(items)) => {
                let entry = |mut item: Value| match item.as_object_mut()?.remove("name")? {
                    Value::String(name) => Some((name, item)),
                    _ => None,
                };
                items.into_iter().filter_map(entry).collect::<Map<_, _>>().into()
            }
            _ => return None,
        })
    }

    fn stored(self, older: Value) -> Option<Value> {
        Some(match (self, older) {
            (Self::Same, value) => value,
            (Self::Duration, Value::String(text)) => duration::seconds(&text)?.into(),
            (Self::Group, Value::String(api_version)) => crate::group_of(&api_version).into(),
            (Self::Named, Value::Object(mut entries)) => {
                let item = |(name, mut item): (String, Value)| {
                    item.as_object_mut()?.insert("name".into(), name.into());
                    Some(item)
                };
                entries.sort_keys();
                entries.into_iter().filter_map(item).collect()
            }
            _ => return None,
        })
    }
}

/// Moves fields to their older places. Those that have none stay, for the schema to prune.
pub(super) fn to_older(object: &mut Value, differences: &[Difference]) {
    for difference in differences {
        match *difference {
            Difference::Within(path, inner) => each(object, path, |it| to_older(it, inner)),
            Difference::Moved(stored, older, form) => {
                shift(object, stored, older, |it| form.older(it));
            }
            _ => {}
        }
    }
}

/// The reverse of [`to_older`].
pub(super) fn to_stored(object: &mut Value, differences: &[Difference]) {
    for difference in differences.iter().rev() {
        match *difference {
            Difference::Within(path, inner) => each(object, path, |it| to_stored(it, inner)),
            Difference::Moved(stored, older, form) => {
                shift(object, older, stored, |it| form.stored(it));
            }
            _ => {}
        }
    }
}

/// What [`to_older`] does to a field, done to its path.
pub(super) fn older_path(mut path: Vec<Segment>, differences: &[Difference]) -> Vec<Segment> {
    let keys = |dotted: &str| -> Vec<_> {
        dotted.split('.').map(|key| Segment::Key(key.into())).collect()
    };
    for difference in differences {
        match *difference {
            Difference::Within(field, inner) if path.starts_with(&keys(field)) => {
                let depth = keys(field).len();
                let is_item = matches!(path.get(depth), Some(Segment::Index(_)));
                let rest = path.split_off(depth + usize::from(is_item));
                path.extend(older_path(rest, inner));
            }
            Difference::Moved(stored, older, _) if path.starts_with(&keys(stored)) => {
                path = [&keys(older), &path[keys(stored).len()..]].concat();
            }
            _ => {}
        }
    }
    path
}

fn each(object: &mut Value, path: &str, mut change: impl FnMut(&mut Value)) {
    match path.split('.').try_fold(object, |parent, key| parent.get_mut(key)) {
        Some(Value::Array(items)) => items.iter_mut().for_each(change),
        Some(field) => change(field),
        None => {}
    }
}

fn shift(object: &mut Value, from: &str, to: &str, rewrite: impl FnOnce(Value) -> Option<Value>) {
    if let Some(value) = take(object, from).and_then(rewrite) {
        put(object, to, value);
    }
}

/// Removes a field, and the objects on the way that held nothing else.
fn take(object: &mut Value, path: &str) -> Option<Value> {
    let fields = object.as_object_mut()?;
    let Some((key, rest)) = path.split_once('.') else { return fields.remove(path) };
    let inner = fields.get_mut(key)?;
    let value = take(inner, rest)?;
    if inner.as_object().is_some_and(Map::is_empty) {
        fields.remove(key);
    }
    Some(value)
}

fn put(object: &mut Value, path: &str, value: Value) {
    let Some(fields) = object.as_object_mut() else { return };
    match path.split_once('.') {
        Some((key, rest)) => put(fields.entry(key).or_insert(Map::new().into()), rest, value),
        None => drop(fields.insert(path.into(), value)),
    }
}
