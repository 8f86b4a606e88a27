//! Objects as compressed JSON, which takes far less memory than a parsed [`Object`].

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use serde_json::value::RawValue;

use crate::{Metadata, Object, ObjectKey, Pool};

/// An object that is put away. Two of the same text are equal without being parsed.
#[derive(Clone, Debug, PartialEq)]
pub struct Packed {
    key: ObjectKey,
    json: Arc<Box<[u8]>>,
}

/// An object whose top-level fields are still text.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outline<'a> {
    api_version: String,
    kind: String,
    metadata: Metadata,
    #[serde(flatten)]
    body: BTreeMap<String, &'a RawValue>,
}

impl<'a> Outline<'a> {
    /// The items of a core kind's list have neither an `apiVersion` nor a `kind`.
    fn read(json: &'a str, named: Option<(&str, &str)>) -> serde_json::Result<Self> {
        let mut body: BTreeMap<String, &RawValue> = serde_json::from_str(json)?;
        let mut take = |name| body.remove(name).map_or("null", RawValue::get);
        let (metadata, api_version, kind) = (take("metadata"), take("apiVersion"), take("kind"));
        let (api_version, kind) = match named {
            Some((api_version, kind)) => (api_version.into(), kind.into()),
            None => (serde_json::from_str(api_version)?, serde_json::from_str(kind)?),
        };
        Ok(Self { api_version, kind, metadata: serde_json::from_str(metadata)?, body })
    }

    /// An API server nests deeper than `serde_json` does, so a top-level field that cannot be read
    /// is left out: the object then still exists, and is reported for what it lacks.
    fn parse(self) -> Object {
        let Self { api_version, kind, metadata, body } = self;
        let parse =
            |(name, text): (_, &RawValue)| Some((name, serde_json::from_str(text.get()).ok()?));
        Object { api_version, kind, metadata, body: body.into_iter().filter_map(parse).collect() }
    }
}

impl Object {
    /// Reads what an API server says of an object of this version and kind.
    pub fn from_server(api_version: &str, kind: &str, json: &str) -> serde_json::Result<Self> {
        Ok(Outline::read(json, Some((api_version, kind)))?.parse())
    }
}

impl Packed {
    fn new(key: ObjectKey, json: &[u8]) -> Self {
        // A new list of the store is mostly the last one again, and is not to be held twice.
        static ALL: Pool<Box<[u8]>> = Pool::empty();
        Self {
            key,
            json: ALL.share(lz4_flex::block::compress_prepend_size(json).as_slice().into()),
        }
    }

    /// As [`Object::from_server`], without parsing more than the metadata, which it also gives.
    pub fn from_server(
        api_version: &str,
        kind: &str,
        json: &str,
    ) -> serde_json::Result<(Self, Metadata)> {
        let outline = Outline::read(json, Some((api_version, kind)))?;
        let json = serde_json::to_vec(&outline)?;
        let head = Outline { body: BTreeMap::new(), ..outline }.parse();
        Ok((Self::new(head.key(), &json), head.metadata))
    }

    /// What identifies the object.
    pub fn key(&self) -> &ObjectKey {
        &self.key
    }

    /// The object.
    pub fn unpack(&self) -> Object {
        let json = lz4_flex::block::decompress_size_prepended(&self.json).unwrap_or_default();
        let json = str::from_utf8(&json).unwrap_or_default();
        Outline::read(json, None).expect("it was packed from an object").parse()
    }
}

impl From<&Object> for Packed {
    fn from(object: &Object) -> Self {
        let json = serde_json::to_vec(object).expect("an object has only text for keys");
        Self::new(object.key(), &json)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_server_says_packs_as_its_object_does() {
        let json = r#"{"data":{"a":"1"},"metadata":{"managedFields":[{}],"name":"a","uid":"u"}}"#;
        let object = Object::from_server("v1", "ConfigMap", json).unwrap();
        let (packed, metadata) = Packed::from_server("v1", "ConfigMap", json).unwrap();
        assert_eq!((&packed, &metadata), (&Packed::from(&object), &object.metadata));
        assert_eq!(packed.unpack(), object);
        assert_eq!(object.body["data"]["a"], "1");
    }

    #[test]
    fn a_field_that_is_nested_too_deeply_spoils_no_other() {
        let deep = "[".repeat(200) + &"]".repeat(200);
        let json = format!(r#"{{"metadata":{{"name":"a"}},"spec":{deep},"status":1}}"#);
        let object = Packed::from_server("a.b/v1", "Role", &json).unwrap().0.unpack();
        assert_eq!(Vec::from_iter(object.body.keys()), ["status"]);
    }
}
