//! What a managed kind declares about itself.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Column;
use crate::{GroupKind, Object};

/// The spec of a managed kind.
pub trait Spec: Default + Serialize + DeserializeOwned + JsonSchema {
    /// The kind that has this spec.
    const KIND: GroupKind;
    /// The kind's name in URLs.
    const PLURAL: &str;
    /// What `get` prints after the name.
    const COLUMNS: &[Column] = &[];
    /// The status fields of this kind alone, without those that its whole dialect shares.
    type Status: Default + Serialize + DeserializeOwned + JsonSchema;

    /// Reads an object's spec. Missing fields, required or not, take their defaults.
    fn of(object: &Object) -> Result<Self, SpecError> {
        match object.spec() {
            Value::Null => Ok(Self::default()),
            spec => serde_path_to_error::deserialize(spec).map_err(|error| {
                let path = match error.path().iter().next() {
                    Some(_) => format!("spec.{}", error.path()),
                    None => "spec".into(),
                };
                SpecError { path, reason: error.into_inner().to_string() }
            }),
        }
    }
}

/// A spec holds a value of the wrong type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}: {reason}")]
pub struct SpecError {
    /// The field, such as `spec.scalingConfig.minSize`.
    pub path: String,
    /// What was found, and what was expected.
    pub reason: String,
}
