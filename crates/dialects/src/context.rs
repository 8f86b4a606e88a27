//! What lowering may know besides the object itself.

use std::collections::BTreeMap;

use kedge_api::{GroupKind, Object, ObjectKey};
use kedge_plan::{Access, Keys, Pending, Scope, Tags};

/// The other objects. An implementation may note what is asked for, to lower again on a change.
pub trait Objects {
    /// One object.
    fn get(&self, key: &ObjectKey) -> Option<&Object>;

    /// One object, of which only the metadata and the spec matter.
    fn manifest(&self, key: &ObjectKey) -> Option<&Object> {
        self.get(key)
    }

    /// The manifests that [refer](crate::references) to an object, in key order: those of one kind,
    /// or of any.
    fn referrers(&self, key: &ObjectKey, kind: Option<GroupKind>) -> Vec<&Object>;

    /// The account of the keys that a Secret holds, once the cloud has told.
    fn account(&self, _keys: &Access) -> Option<Pending<Scope>> {
        None
    }
}

impl Objects for BTreeMap<ObjectKey, Object> {
    fn get(&self, key: &ObjectKey) -> Option<&Object> {
        BTreeMap::get(self, key)
    }

    fn referrers(&self, key: &ObjectKey, kind: Option<GroupKind>) -> Vec<&Object> {
        let candidates = self.values().filter(|it| kind.is_none_or(|kind| it.key().is(kind)));
        candidates.filter(|object| crate::references(object).contains(key)).collect()
    }
}

/// What the operator has decided for all objects.
#[derive(Clone, Debug)]
pub struct Defaults {
    /// Whether resources are retained where neither object nor namespace has a deletion policy.
    pub retain: bool,
    /// Whether an object may refer or export to one in another namespace.
    pub cross_namespace: bool,
    /// Where the operator keeps what tenants must not write, such as the maps of roles.
    pub system_namespace: String,
    /// Whether every namespace has an object. Where that is so, one that was not seen yet may
    /// name another account, and its objects wait for it.
    pub namespaces_are_objects: bool,
    /// Tags for every new resource.
    pub tags: Tags,
    /// The user and the password for a vCenter whose cluster names none.
    pub vsphere: Option<Keys>,
    /// The EKS Anywhere cluster that holds the store, if it is one of the store's own.
    pub hosted_by: Option<String>,
}

impl Default for Defaults {
    fn default() -> Self {
        Self {
            retain: false,
            cross_namespace: false,
            system_namespace: "kedge-system".into(),
            namespaces_are_objects: false,
            tags: Tags::new(),
            vsphere: None,
            hosted_by: None,
        }
    }
}

/// What lowering may know besides the object itself.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The other objects.
    pub objects: &'a dyn Objects,
    /// The account of Kedge's own credentials, and the default region.
    pub home: &'a Pending<Scope>,
    /// The operator's choices.
    pub defaults: &'a Defaults,
}

impl<'a> Context<'a> {
    pub(crate) fn namespace_of(&self, object: &Object) -> Option<&'a Object> {
        self.objects.get(&GroupKind::NAMESPACE.key("", &object.metadata.namespace))
    }
}
