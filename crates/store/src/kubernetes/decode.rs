//! From the server's JSON to objects, such that one bad object spoils no other.

use kedge_api::kinds::Kind;
use kedge_api::{Metadata, Object, Packed};
use serde::Deserialize;
use serde_json::value::RawValue;

pub(super) fn object(kind: &Kind, json: &str) -> serde_json::Result<Object> {
    Object::from_server(&kind.api_version(), kind.group_kind.kind, json)
}

/// An object's UID and resource version.
pub(super) type Version = (Option<String>, Option<String>);

pub(super) fn version(metadata: &Metadata) -> Version {
    (metadata.uid.clone(), metadata.resource_version.clone())
}

pub(super) fn packed(kind: &Kind, json: &str) -> serde_json::Result<(Packed, Version)> {
    let (packed, metadata) = Packed::from_server(&kind.api_version(), kind.group_kind.kind, json)?;
    Ok((packed, version(&metadata)))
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
