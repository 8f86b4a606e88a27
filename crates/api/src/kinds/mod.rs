//! The registry of every kind that Kedge manages, or keeps because those refer to it.

mod anywhere;
mod capi;
mod column;
mod find;
mod schema;
mod spec;
mod version;

use std::sync::LazyLock;

pub use column::{Column, ColumnType};
pub use find::{FindError, find, find_all, find_held};
use schemars::JsonSchema;
use serde_json::Value;
pub use spec::{Spec, SpecError};
use version::Older;
pub use version::Version;

use crate::ack::export::{self, FieldExportSpec, FieldExportStatus};
use crate::ack::{self, eks, iam};
use crate::check::{AckSpec, Field, check_ack, check_export};
pub use crate::fields::IMMUTABLE;
use crate::summary::Summary;
use crate::{GroupKind, Object, ObjectKey};

static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
    let ack = [
        Kind::ack::<iam::PolicySpec>(),
        Kind::ack::<iam::RoleSpec>(),
        Kind::ack::<iam::GroupSpec>(),
        Kind::ack::<iam::InstanceProfileSpec>(),
        Kind::ack::<iam::OidcProviderSpec>(),
        Kind::ack::<iam::ServiceLinkedRoleSpec>(),
        Kind::ack::<iam::UserSpec>(),
        Kind::ack::<eks::ClusterSpec>(),
        Kind::ack::<eks::NodegroupSpec>(),
        Kind::ack::<eks::AddonSpec>(),
        Kind::ack::<eks::AccessEntrySpec>(),
        Kind::ack::<eks::CapabilitySpec>(),
        Kind::ack::<eks::FargateProfileSpec>(),
        Kind::ack::<eks::IdentityProviderConfigSpec>(),
        Kind::ack::<eks::PodIdentityAssociationSpec>(),
        Kind::managed::<FieldExportSpec, FieldExportStatus>(check_export),
    ];
    let kept = [
        Kind::core(GroupKind::NAMESPACE, "namespaces", &["ns"], schema::namespace),
        Kind::core(GroupKind::CONFIG_MAP, "configmaps", &["cm"], schema::config_map),
        Kind::core(GroupKind::SECRET, "secrets", &[], schema::secret),
        Kind::referenced(ack::SUBNET, "subnets"),
        Kind::referenced(ack::SECURITY_GROUP, "securitygroups"),
        Kind::referenced(ack::KEY, "keys"),
    ];
    ack.into_iter().chain(capi::kinds()).chain(anywhere::kinds()).chain(kept).collect()
});

/// Every kind, the managed ones first.
pub fn all() -> &'static [Kind] {
    &KINDS
}

/// The kinds that Kedge reconciles.
pub fn managed() -> impl Iterator<Item = &'static Kind> {
    all().iter().filter(|kind| kind.is_managed())
}

/// Whether Kedge reconciles an object. The controllers of other ACK services have exports too.
pub fn is_managed(object: &Object) -> bool {
    // One that was Kedge's before an edit still has its finalizer.
    let is_left_to_release = object.is_deleting() && object.status().get(Summary::FIELD).is_some();
    of(&object.key()).is_some_and(Kind::is_managed)
        && object.annotation(crate::annotations::RELEASED).is_none()
        && (is_left_to_release || !export::is_foreign(object))
}

/// Whether a group is served only along with Cluster API: its own, and EKS Anywhere's, whose
/// objects expand into Cluster API's.
pub fn needs_cluster_api(group: &str) -> bool {
    crate::capi::is_group(group) || group == crate::anywhere::GROUP
}

/// The kind of an object, if it is one that Kedge manages or keeps.
pub fn of(key: &ObjectKey) -> Option<&'static Kind> {
    get(&key.group, &key.kind)
}

/// The kind with exactly this group and name.
pub fn get(group: &str, kind: &str) -> Option<&'static Kind> {
    all().iter().find(|known| known.group_kind.kind == kind && known.group_kind.group == group)
}

/// Why Kedge holds objects of a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Kedge reconciles them and writes their status.
    Managed,
    /// They carry settings or data for managed objects.
    Input,
    /// Another controller manages them, and references read their status.
    Referenced,
}

/// What is known about a kind.
#[derive(Debug)]
pub struct Kind {
    /// Its group and name.
    pub group_kind: GroupKind,
    /// The version that objects are stored in.
    pub version: &'static str,
    /// Its name in URLs, such as `roles`.
    pub plural: &'static str,
    /// Abbreviations that kubectl accepts.
    pub short_names: &'static [&'static str],
    /// The words by which kubectl lists it along with other kinds.
    pub categories: &'static [&'static str],
    /// Whether `kubectl scale` and autoscalers can set its `spec.replicas`.
    pub is_scalable: bool,
    /// Whether its objects live in a namespace.
    pub namespaced: bool,
    /// Why Kedge holds it.
    pub purpose: Purpose,
    /// What `get` prints after the name. With none, it prints the age alone, as kubectl does.
    pub columns: &'static [Column],
    finalizer: Option<String>,
    schema: LazyLock<Value>,
    older: Option<Older>,
    /// The rules of this kind alone.
    pub(crate) check: fn(&Object, &Field),
}

impl Kind {
    fn ack<S: AckSpec>() -> Self {
        Self::managed::<S, ack::CommonStatus>(check_ack::<S>)
    }

    /// A managed kind, with the version and the finalizer that ACK gives it.
    fn managed<S: Spec, Shared: JsonSchema>(check: fn(&Object, &Field)) -> Self {
        Self {
            categories: &["kedge"],
            purpose: Purpose::Managed,
            columns: S::COLUMNS,
            finalizer: Some(format!("finalizers.{}/{}", S::KIND.group, S::KIND.kind)),
            schema: LazyLock::new(schema::managed::<S, Shared>),
            check,
            ..Self::referenced(S::KIND, S::PLURAL)
        }
    }

    fn core(
        group_kind: GroupKind,
        plural: &'static str,
        short_names: &'static [&'static str],
        schema: fn() -> Value,
    ) -> Self {
        Self {
            version: "v1",
            short_names,
            namespaced: group_kind != GroupKind::NAMESPACE,
            purpose: Purpose::Input,
            schema: LazyLock::new(schema),
            ..Self::referenced(group_kind, plural)
        }
    }

    fn referenced(group_kind: GroupKind, plural: &'static str) -> Self {
        Self {
            group_kind,
            version: ack::VERSION,
            plural,
            short_names: &[],
            categories: &[],
            is_scalable: false,
            namespaced: true,
            purpose: Purpose::Referenced,
            columns: &[],
            finalizer: None,
            schema: LazyLock::new(schema::anything),
            older: None,
            check: |_, _| {},
        }
    }

    /// Whether Kedge reconciles objects of this kind.
    pub fn is_managed(&self) -> bool {
        self.purpose == Purpose::Managed
    }

    /// `group/version`, or just the version in the core group.
    pub fn api_version(&self) -> String {
        self.api_version_of(self.version)
    }

    /// `roles.iam.services.k8s.aws`, or just the plural in the core group.
    pub fn full_name(&self) -> String {
        match self.group_kind.group {
            "" => self.plural.into(),
            group => format!("{}.{group}", self.plural),
        }
    }

    /// The finalizer that holds a managed object until its resource is gone. It is upstream's, so
    /// that exported manifests and objects that upstream created can be deleted. A kind that
    /// stands for no resource has none.
    pub fn finalizer(&self) -> Option<String> {
        self.finalizer.clone()
    }

    /// The structural OpenAPI schema of a whole object, with nothing behind a `$ref`. Fields that
    /// cannot change carry the keyword [`IMMUTABLE`].
    pub fn schema(&self) -> &Value {
        &self.schema
    }
}
