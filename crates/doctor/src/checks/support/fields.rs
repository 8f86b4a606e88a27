//! Fields by JSON pointer. One that is absent, or of another type, reads as empty.

use jiff::Timestamp;
use kedge_api::Object;
use kedge_api::summary::Summary;
use serde_json::Value;

use crate::Snapshot;

/// Like [`Value::pointer`] for a pointer without escapes, but it allocates nothing.
fn at<'v>(value: &'v Value, pointer: &str) -> Option<&'v Value> {
    pointer.split('/').skip(1).try_fold(value, |value, name| match value {
        Value::Array(items) => items.get(name.parse::<usize>().ok()?),
        _ => value.get(name),
    })
}

pub fn text<'v>(value: &'v Value, pointer: &str) -> &'v str {
    at(value, pointer).and_then(Value::as_str).unwrap_or_default()
}

pub fn items<'v>(value: &'v Value, pointer: &str) -> &'v [Value] {
    at(value, pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

pub fn time(value: &Value, pointer: &str) -> Option<Timestamp> {
    text(value, pointer).parse().ok()
}

/// A condition with this type and status, wherever the object's version keeps it.
pub fn condition<'o>(object: &'o Object, kind: &str, status: &str) -> Option<&'o Value> {
    ["/conditions", "/v1beta2/conditions", "/deprecated/v1beta1/conditions"]
        .into_iter()
        .flat_map(|list| items(object.status(), list))
        .find(|it| text(it, "/type") == kind && text(it, "/status") == status)
}

/// When a condition took this status.
pub fn since(object: &Object, kind: &str, status: &str) -> Option<Timestamp> {
    time(condition(object, kind, status)?, "/lastTransitionTime")
}

/// The seconds from a time to the snapshot; negative for one that is yet to come.
pub fn age(snapshot: &Snapshot, time: Option<Timestamp>) -> Option<i64> {
    Some(snapshot.now.as_second() - time?.as_second())
}

/// Whether Kedge reports on an object.
pub fn is_kedge(object: &Object) -> bool {
    object.status().get(Summary::FIELD).is_some()
}
