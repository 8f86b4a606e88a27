//! An export of one field of an ACK object to a ConfigMap or Secret.

use super::{Condition, eks, iam};
use crate::fields::manifest;
use crate::kinds::Spec;
use crate::{GroupKind, Object, ObjectKey};

/// The group that the controllers of all ACK services share.
pub const GROUP: &str = "services.k8s.aws";

impl Spec for FieldExportSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "FieldExport" };
    const PLURAL: &str = "fieldexports";
    type Status = FieldExportStatus;
}

manifest! {
    /// Keeps one key of a ConfigMap or Secret equal to a field of another object.
    pub struct FieldExportSpec {
        /// The field to read.
        pub from: ExportSource,
        /// The key to write.
        pub to: ExportTarget,
    }

    /// A field of an object.
    pub struct ExportSource {
        /// The way to the field, as jq spells it: `.status.ackResourceMetadata.arn`.
        pub path: String,
        /// The object, which is in the export's own namespace.
        pub resource: ExportedObject,
    }

    /// Names an ACK object.
    pub struct ExportedObject {
        /// Its API group, such as `iam.services.k8s.aws`.
        pub group: String,
        /// Its kind, such as `Role`.
        pub kind: String,
        /// Its `metadata.name`.
        pub name: String,
    }

    /// A key of a ConfigMap or Secret that someone else makes.
    pub struct ExportTarget {
        /// `configmap` or `secret`.
        #[schemars(extend("enum" = ["configmap", "secret"]))]
        pub kind: String,
        /// Its `metadata.name`.
        pub name: String,
        /// Its namespace, if it is not that of the export.
        pub namespace: Option<String>,
        /// The key in its `data`; the export's `<namespace>.<name>` if unset.
        pub key: Option<String>,
    }

    /// Where an export stands.
    pub struct FieldExportStatus {
        /// The state of the object, in the form that other tools read.
        pub conditions: Option<Vec<Condition>>,
    }
}

impl FieldExportSpec {
    /// The object that `export` reads.
    pub fn source(&self, export: &Object) -> ObjectKey {
        let ExportedObject { group, kind, name } = self.from.resource.clone();
        ObjectKey::new(&group, &kind, &export.metadata.namespace, &name)
    }

    /// The object that `export` writes; `None` if the kind is neither of the two.
    pub fn target(&self, export: &Object) -> Option<ObjectKey> {
        let kind = match self.to.kind.as_str() {
            "configmap" => GroupKind::CONFIG_MAP,
            "secret" => GroupKind::SECRET,
            _ => return None,
        };
        let namespace = self.to.namespace.as_ref().filter(|namespace| !namespace.is_empty());
        Some(kind.key(namespace.unwrap_or(&export.metadata.namespace), &self.to.name))
    }

    /// The key that `export` writes.
    pub fn key(&self, export: &Object) -> String {
        let given = self.to.key.clone().filter(|key| !key.trim().is_empty());
        given.unwrap_or_else(|| format!("{}.{}", export.metadata.namespace, export.metadata.name))
    }
}

/// Whether an object is an export from another ACK service, whose controller sees to it.
pub(crate) fn is_foreign(object: &Object) -> bool {
    let group = object.spec()["from"]["resource"]["group"].as_str().unwrap_or_default();
    object.key().is(FieldExportSpec::KIND)
        && group.strip_suffix(GROUP).is_some_and(|service| service.ends_with('.'))
        && ![eks::GROUP, iam::GROUP].contains(&group)
}
