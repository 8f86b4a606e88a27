//! What was found of one cluster, and which of it is the cluster's own.

use std::collections::{BTreeMap, BTreeSet};

use kedge_plan::lookups::Listing;
use kedge_plan::resources::eks::{
    AccessEntry, Addon, Capability, Cluster, FargateProfile, IdentityProvider, Nodegroup,
    PodIdentity,
};
use kedge_plan::resources::iam::{Role, ServiceLinkedRole};
use kedge_plan::{Dynamic, Observable, Phase, Resource, ResourceId};

/// The path of the roles that IAM Identity Center makes.
const RESERVED: &str = "/aws-reserved/";

/// One cluster, as it was read.
#[derive(Debug)]
pub struct Inventory {
    /// The cluster.
    pub cluster: ResourceId,
    /// It, its parts, and their roles.
    pub resources: BTreeMap<ResourceId, Dynamic>,
    /// The roles that may not be this cluster's alone, each with the reason.
    pub shared: BTreeMap<ResourceId, String>,
}

impl Inventory {
    /// One in which nothing has been read yet.
    pub fn of(cluster: &ResourceId) -> Self {
        Self { cluster: cluster.clone(), resources: BTreeMap::new(), shared: BTreeMap::new() }
    }

    /// The lists of the parts that can have roles.
    pub fn role_users(&self) -> Vec<ResourceId> {
        vec![
            Listing::within::<Nodegroup>(&self.cluster),
            Listing::within::<Addon>(&self.cluster),
            Listing::within::<FargateProfile>(&self.cluster),
            Listing::within::<PodIdentity>(&self.cluster),
            Listing::within::<Capability>(&self.cluster),
        ]
    }

    /// The lists of the other parts, once the cluster has been read.
    pub fn other_parts(&self) -> Vec<ResourceId> {
        let mode =
            self.get::<Cluster>(&self.cluster).and_then(|it| it.settings.authentication.as_ref());
        let entries = mode.filter(|it| *it != "CONFIG_MAP");
        let entries = entries.map(|_| Listing::within::<AccessEntry>(&self.cluster));
        entries.into_iter().chain([Listing::within::<IdentityProvider>(&self.cluster)]).collect()
    }

    /// The roles that the cluster and its parts run as. Those of access entries are people's.
    pub fn roles(&self) -> BTreeSet<ResourceId> {
        let of_pods = self.roles_of::<Addon>().chain(self.roles_of::<PodIdentity>());
        self.admitted_roles().chain(of_pods).collect()
    }

    /// The roles that EKS lets into the cluster by itself.
    fn admitted_roles(&self) -> impl Iterator<Item = ResourceId> {
        (self.roles_of::<Cluster>().chain(self.roles_of::<Nodegroup>()))
            .chain(self.roles_of::<FargateProfile>())
            .chain(self.roles_of::<Capability>())
    }

    fn roles_of<R: Resource>(&self) -> impl Iterator<Item = ResourceId> {
        self.all::<R>().flat_map(|(_, it)| it.uses()).filter(ResourceId::is::<Role>)
    }

    pub(super) fn get<T: Observable>(&self, id: &ResourceId) -> Option<&T> {
        self.resources.get(id)?.get()
    }

    /// Every `R` that is not on its way out. Its manifest would make it again.
    pub(super) fn all<R: Resource>(&self) -> impl Iterator<Item = (&ResourceId, &R)> {
        let all = self.resources.iter().filter_map(|(id, it)| Some((id, it.get::<R>()?)));
        all.filter(|(_, it)| it.phase() != Phase::Deleting)
    }

    pub(super) fn is_made_by_eks(&self, entry: &AccessEntry) -> bool {
        let role = Role::link(&entry.principal).id;
        let is_admitted = entry.is_for_nodes() && self.admitted_roles().any(|it| it == role);
        is_admitted
            || self.roles_of::<Capability>().any(|it| it == role)
            || entry.principal.as_str().contains(ServiceLinkedRole::PATHS)
    }

    /// Why adopting a role would be wrong.
    pub(super) fn why_not_own(&self, id: &ResourceId) -> Option<String> {
        let path = self.get::<Role>(id).map_or("", |role| &role.path);
        if id.scope.account != self.cluster.scope.account {
            Some("it is in another account".into())
        } else if path.starts_with(ServiceLinkedRole::PATHS) {
            Some("it is linked to an AWS service".into())
        } else if path.starts_with(RESERVED) {
            Some("it belongs to IAM Identity Center".into())
        } else {
            self.shared.get(id).cloned()
        }
    }
}
