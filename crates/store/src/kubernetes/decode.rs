//! From the server's JSON to objects, such that one bad object spoils no other.

use std::collections::BTreeMap;

use kedge_api::kinds::Kind;
use kedge_api::{Metadata, Object};
use serde::Deserialize;
use serde_json::value::RawValue;

/// Reads an object. The server nests deeper than `serde_json` does, so a top-level field that
/// cannot be read is left out: the object then still exists, and is reported for what it lacks.
pub(super) fn object(kind: &Kind, json: &str) -> serde_json::Result<Object> {
    let mut fields: BTreeMap<String, &RawValue> = serde_json::from_str(json)?;
    let metadata: Metadata =
        serde_json::from_str(fields.remove("metadata").map_or("null", RawValue::get))?;
    // The items of a core kind's list have neither an apiVersion nor a kind.
    let (api_version, kind) = (kind.api_version(), kind.group_kind.kind.into());
    let mut object = Object { api_version, kind, metadata, body: Default::default() };
    for (name, value) in fields.into_iter().filter(|it| it.0 != "apiVersion" && it.0 != "kind") {
        match serde_json::from_str(value.get()) {
            Ok(value) => drop(object.body.insert(name, value)),
            Err(_) => tracing::warn!(object = %object.key(), field = name, "cannot read a field"),
        }
    }
    Ok(object)
}

/// One page of a list.
#[derive(Deserialize)]
pub(super) struct Page<'a> {
    pub metadata: Position,
    #[serde(borrow)]
    pub items: Option<Vec<&'a RawValue>>,
}

/// Where a list or a watch has got to.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Position {
    pub resource_version: String,
    #[serde(default, rename = "continue")]
    pub next_page: String,
}

/// One line of a watch.
#[derive(Deserialize)]
pub(super) struct Event<'a> {
    #[serde(rename = "type")]
    pub what: Happened,
    #[serde(borrow)]
    pub object: &'a RawValue,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Happened {
    Added,
    Modified,
    Deleted,
    Bookmark,
    Error,
}

/// The fields that `manager` has applied to an object, in the server's notation.
pub(super) fn applied_fields(json: &str, manager: &str) -> Option<serde_json::Value> {
    #[derive(Deserialize)]
    struct Whole {
        metadata: serde_json::Value,
    }
    let Whole { metadata } = serde_json::from_str(json).ok()?;
    let entry = metadata["managedFields"].as_array()?.iter().find(|it| it["manager"] == manager)?;
    Some(entry["fieldsV1"].clone())
}
