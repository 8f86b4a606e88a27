//! Where a resource lives, and what it is called there.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Observable, resources};

/// An account and a region. Parts that do not apply are empty: IAM has no region, and an object
/// in the store has none of the three.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ResourceId {
    /// Its [`Observable::KIND`].
    pub kind: String,
    /// Where it lives.
    #[serde(flatten)]
    pub scope: Scope,
    /// What it is a part of, such as a node group's cluster.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<Box<ResourceId>>,
    /// Unique within the kind, scope and parent.
    pub name: String,
}

impl ResourceId {
    /// A resource that stands alone.
    pub fn new<T: Observable>(scope: Scope, name: &str) -> Self {
        Self { kind: T::KIND.into(), scope, parent: None, name: name.into() }
    }

    /// A part of this resource.
    pub fn part<T: Observable>(&self, name: &str) -> Self {
        Self { parent: Some(Box::new(self.clone())), ..Self::new::<T>(self.scope.clone(), name) }
    }

    /// What it is a part of.
    pub fn parent(&self) -> Option<&Self> {
        self.parent.as_deref()
    }

    /// Whether it is of this kind.
    pub fn is<T: Observable>(&self) -> bool {
        self.kind == T::KIND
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
