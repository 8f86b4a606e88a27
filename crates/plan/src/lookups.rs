//! Lookups that every driver answers for its own kind.

use crate::resources::KINDS;
use crate::{Kind, Observable, Resource, ResourceId, Scope};

/// All resources of one kind in a scope, or in a parent.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing(pub Vec<ResourceId>);

impl Observable for Listing {
    const KIND: &'static str = "listing";
}

impl Listing {
    /// Every `R` in a scope.
    pub fn of<R: Resource>(scope: &Scope) -> ResourceId {
        ResourceId::new::<Self>(scope.clone(), R::KIND)
    }

    /// Every `R` that is a part of `parent`.
    pub fn within<R: Resource>(parent: &ResourceId) -> ResourceId {
        parent.part::<Self>(R::KIND)
    }

    /// One listing for each kind that stands alone.
    pub fn of_everything(scope: &Scope) -> Vec<ResourceId> {
        let is_there = |kind: &&Kind| kind.name.starts_with("vsphere-") == scope.is_vsphere();
        let kinds = KINDS.iter().filter(|kind| kind.part_of.is_none()).filter(is_there);
        kinds.map(|kind| ResourceId::new::<Self>(scope.clone(), kind.name)).collect()
    }

    /// One listing for each kind of part that `parent` can have.
    pub fn of_all_parts(parent: &ResourceId) -> Vec<ResourceId> {
        let kinds = KINDS.iter().filter(|kind| kind.part_of == Some(&parent.kind));
        kinds.map(|kind| parent.part::<Self>(kind.name)).collect()
    }
}

/// Work that the cloud accepted and does in its own time. Its ID is a part of the resource's.
#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    /// Still under way.
    Running,
    /// Finished.
    Succeeded,
    /// Failed or cancelled, for this reason.
    Failed(String),
}

impl Observable for Operation {
    const KIND: &'static str = "operation";
}

/// The kind whose driver answers for `id`.
pub fn answering_kind(id: &ResourceId) -> &str {
    match id.parent() {
        _ if id.is::<Listing>() => &id.name,
        Some(resource) if id.is::<Operation>() => &resource.kind,
        _ => &id.kind,
    }
}
