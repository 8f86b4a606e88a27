//! A Kubernetes-style object, as every store holds it.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Interned, Pool};

/// A kind, whatever its version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GroupKind {
    /// The API group; empty for the core group.
    pub group: &'static str,
    /// The kind, such as `Role`.
    pub kind: &'static str,
}

impl GroupKind {
    /// A core Namespace.
    pub const NAMESPACE: Self = Self { group: "", kind: "Namespace" };
    /// A core ConfigMap.
    pub const CONFIG_MAP: Self = Self { group: "", kind: "ConfigMap" };
    /// A core Secret.
    pub const SECRET: Self = Self { group: "", kind: "Secret" };

    /// The key of the object of this kind with that name.
    pub fn key(self, namespace: &str, name: &str) -> ObjectKey {
        ObjectKey::new(self.group, self.kind, namespace, name)
    }
}

/// The group in an `apiVersion`, also in one that is mistyped.
pub(crate) fn group_of(api_version: &str) -> &str {
    match api_version.rsplit_once('/') {
        Some((group, _)) => group,
        // No version has a dot, so this is a group whose version was left out.
        None if api_version.contains('.') => api_version,
        None => "",
    }
}

/// What identifies an object. It leaves out the version and the UID, so it survives both changing.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(from = "KeyFields")]
pub struct ObjectKey(#[schemars(with = "KeyFields")] Interned<KeyFields>);

/// The fields of an [`ObjectKey`].
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct KeyFields {
    /// The API group; empty for the core group.
    pub group: String,
    /// The kind.
    pub kind: String,
    /// The namespace; empty for a cluster-scoped object.
    pub namespace: String,
    /// The name.
    pub name: String,
}

impl ObjectKey {
    /// The key with these fields.
    pub fn new(group: &str, kind: &str, namespace: &str, name: &str) -> Self {
        static ALL: Pool<KeyFields> = Pool::empty();
        let make = |fields: [&str; 4]| {
            let [group, kind, namespace, name] = fields.map(str::to_owned);
            KeyFields { group, kind, namespace, name }
        };
        Self(ALL.intern([group, kind, namespace, name], |it, fields| it.fields() == *fields, make))
    }

    /// Whether the object is of this kind.
    pub fn is(&self, kind: GroupKind) -> bool {
        self.group == kind.group && self.kind == kind.kind
    }
}

impl KeyFields {
    /// The group, kind, namespace and name.
    pub fn fields(&self) -> [&str; 4] {
        [&self.group, &self.kind, &self.namespace, &self.name]
    }
}

impl From<KeyFields> for ObjectKey {
    fn from(KeyFields { group, kind, namespace, name }: KeyFields) -> Self {
        Self::new(&group, &kind, &namespace, &name)
    }
}

impl Deref for ObjectKey {
    type Target = KeyFields;

    fn deref(&self) -> &KeyFields {
        &self.0
    }
}

impl fmt::Debug for ObjectKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ObjectKey").field(&self.fields().join("/")).finish()
    }
}

/// `Role platform/tern`, or `Namespace platform`.
impl fmt::Display for ObjectKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.namespace.as_str() {
            "" => write!(f, "{} {}", self.kind, self.name),
            namespace => write!(f, "{} {namespace}/{}", self.kind, self.name),
        }
    }
}

/// An object of any kind. Dialects read its `spec` into their own types.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Object {
    /// `group/version`, or just the version in the core group.
    pub api_version: String,
    /// The kind.
    pub kind: String,
    /// Name, labels and the store's bookkeeping.
    pub metadata: Metadata,
    /// Every other top-level field: `spec`, `status`, `data`.
    #[serde(flatten)]
    pub body: Map<String, Value>,
}

impl Object {
    /// An object that has only its name.
    pub fn named(key: &ObjectKey, api_version: &str) -> Self {
        let [_, kind, namespace, name] = key.fields().map(str::to_owned);
        let metadata = Metadata { namespace, name, ..Metadata::default() };
        Self { api_version: api_version.into(), kind, metadata, body: Map::new() }
    }

    /// What identifies this object.
    pub fn key(&self) -> ObjectKey {
        let group = self.api_version.rsplit_once('/').map_or("", |(group, _)| group);
        ObjectKey::new(group, &self.kind, &self.metadata.namespace, &self.metadata.name)
    }

    /// The spec; null when there is none.
    pub fn spec(&self) -> &Value {
        self.body.get("spec").unwrap_or(&Value::Null)
    }

    /// The status; null when there is none.
    pub fn status(&self) -> &Value {
        self.body.get("status").unwrap_or(&Value::Null)
    }

    /// The value of one annotation.
    pub fn annotation(&self, name: &str) -> Option<&str> {
        self.metadata.annotations.get(name).map(String::as_str)
    }

    /// When it was created, in this store or in one that it was moved from.
    pub fn created(&self) -> Option<Timestamp> {
        let noted = self.annotation(crate::annotations::CREATED).and_then(|it| it.parse().ok());
        noted.or(self.metadata.creation_timestamp)
    }

    /// Whether deletion was asked for, and finalizers still hold the object.
    pub fn is_deleting(&self) -> bool {
        self.metadata.deletion_timestamp.is_some()
    }
}

/// The part of Kubernetes' `ObjectMeta` that Kedge reads or writes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Metadata {
    /// Unique within the kind and namespace.
    pub name: String,
    /// Empty for a cluster-scoped object.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub namespace: String,
    /// Set by the store; differs when an object is made again under the same name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uid: Option<String>,
    /// Set by the store on every write; opaque, and what compare-and-swap compares.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource_version: Option<String>,
    /// Set by the store; grows when the spec changes, and when deletion is asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generation: Option<i64>,
    /// Set by the store.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub creation_timestamp: Option<Timestamp>,
    /// Set by the store when deletion is asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deletion_timestamp: Option<Timestamp>,
    /// Labels.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    /// Annotations.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub annotations: BTreeMap<String, String>,
    /// While any is left, a deleted object stays in the store.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub finalizers: Vec<String>,
    /// The objects that this one belongs to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub owner_references: Vec<OwnerReference>,
}

/// Names an owner in the same namespace.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct OwnerReference {
    /// The owner's `group/version`.
    pub api_version: String,
    /// The owner's kind.
    pub kind: String,
    /// The owner's name.
    pub name: String,
    /// The owner's UID.
    pub uid: String,
    /// Whether this owner manages the object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub controller: Option<bool>,
    /// Whether foreground deletion of the owner waits for the object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block_owner_deletion: Option<bool>,
}
