//! Where a resource lives, and what it is called there.

use std::fmt;
use std::ops::Deref;

use kedge_api::{Interned, Pool};
use serde::{Deserialize, Serialize};

use crate::{Observable, resources};

/// An account and a region. Parts that do not apply are empty: IAM has no region, and an object
/// in the store has none of the three.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Scope {
    /// `aws`, `aws-cn`, `aws-us-gov` or `vsphere`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub partition: String,
    /// The account's ID, or the vCenter's address.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub account: String,
    /// The region.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub region: String,
}

impl Scope {
    /// A vCenter, by its host name and perhaps a port.
    pub fn vsphere(server: &str) -> Self {
        Self { partition: "vsphere".into(), account: server.into(), region: String::new() }
    }

    /// Whether it is a vCenter.
    pub fn is_vsphere(&self) -> bool {
        self.partition == "vsphere"
    }

    /// The same account, for a service that has no regions.
    pub fn global(&self) -> Self {
        Self { region: String::new(), ..self.clone() }
    }
}

/// Names one resource, whichever object or dialect asks for it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "IdFields")]
pub struct ResourceId(Interned<IdFields>);

/// The fields of a [`ResourceId`].
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct IdFields {
    /// Its [`Observable::KIND`].
    pub kind: String,
    /// Where it lives.
    #[serde(flatten)]
    pub scope: Scope,
    /// What it is a part of, such as a node group's cluster.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<ResourceId>,
    /// Unique within the kind, scope and parent.
    pub name: String,
}

impl ResourceId {
    /// A resource that stands alone.
    pub fn new<T: Observable>(scope: Scope, name: &str) -> Self {
        Self::of_kind(T::KIND, scope, name)
    }

    /// As [`new`](Self::new), for a kind that has no type.
    pub fn of_kind(kind: &str, scope: Scope, name: &str) -> Self {
        Self::intern((kind, &scope, None, name))
    }

    /// A part of this resource.
    pub fn part<T: Observable>(&self, name: &str) -> Self {
        Self::intern((T::KIND, &self.scope, Some(self), name))
    }

    fn intern(parts: (&str, &Scope, Option<&Self>, &str)) -> Self {
        static ALL: Pool<IdFields> = Pool::empty();
        Self(ALL.intern(
            parts,
            |it, parts| (&*it.kind, &it.scope, it.parent.as_ref(), &*it.name) == *parts,
            |(kind, scope, parent, name)| IdFields {
                kind: kind.into(),
                scope: scope.clone(),
                parent: parent.cloned(),
                name: name.into(),
            },
        ))
    }

    /// What it is a part of.
    pub fn parent(&self) -> Option<&Self> {
        self.0.parent.as_ref()
    }

    /// The outermost whole that it is a part of, or else itself.
    pub fn whole(&self) -> &Self {
        self.parent().map_or(self, Self::whole)
    }

    /// Whether its kind is [read together](crate::Resource::READ_TOGETHER).
    pub fn is_read_together(&self) -> bool {
        resources::kind(&self.kind).is_some_and(|kind| kind.read_together)
    }

    /// Whether its kind is [read in turn](crate::Resource::READ_IN_TURN).
    pub(crate) fn is_read_in_turn(&self) -> bool {
        resources::kind(&self.kind).is_some_and(|kind| kind.read_in_turn)
    }

    /// Whether it is of this kind.
    pub fn is<T: Observable>(&self) -> bool {
        self.kind == T::KIND
    }
}

impl From<IdFields> for ResourceId {
    fn from(IdFields { kind, scope, parent, name }: IdFields) -> Self {
        Self::intern((&kind, &scope, parent.as_ref(), &name))
    }
}

impl Deref for ResourceId {
    type Target = IdFields;

    fn deref(&self) -> &IdFields {
        &self.0
    }
}

/// `IAM role tern`, or `node group tern/general`.
impl fmt::Display for ResourceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = resources::kind(&self.kind).map_or(self.kind.as_str(), |kind| kind.noun);
        match self.parent() {
            Some(parent) => write!(f, "{noun} {}/{}", parent.name, self.name),
            None => write!(f, "{noun} {}", self.name),
        }
    }
}
