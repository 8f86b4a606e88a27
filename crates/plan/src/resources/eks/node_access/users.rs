//! Finding out whether any node still signs in with a role.

use crate::lookups::Listing;
use crate::resources::eks::{Names, Nodegroup, roles};
use crate::resources::iam::InstanceProfile;
use crate::{Arn, Observable, Pending, ResourceId, View};

/// The names of the instance profiles of a cluster's instances, whether these run or are stopped.
#[derive(Clone, Debug, PartialEq)]
pub struct LiveProfiles(pub Names);

impl Observable for LiveProfiles {
    const KIND: &'static str = "ec2-live-profiles";
}

impl LiveProfiles {
    /// The lookup for a cluster. It has the cluster's name.
    pub fn id(cluster: &ResourceId) -> ResourceId {
        ResourceId::new::<Self>(cluster.scope.clone(), &cluster.name)
    }
}

/// Something that needs the role to have access. EKS gives a managed node group no entry of its
/// own if its role has one already, so such a group counts even while it has no nodes.
pub(super) fn of(role: &Arn, cluster: &ResourceId, view: &View) -> Pending<Option<String>> {
    let groups = view.listed(&Listing::within::<Nodegroup>(cluster));
    let live = view.observe::<LiveProfiles>(&LiveProfiles::id(cluster)).known();
    for group in groups? {
        if view.facts(group)?.is_some_and(|it| it.uses.contains(&roles::used(role))) {
            return Ok(Some(group.to_string()));
        }
    }
    for name in live?.into_iter().flat_map(|it| &it.0) {
        let id = InstanceProfile::id(&cluster.scope, name);
        let held = view.observe::<InstanceProfile>(&id).known()?.and_then(|it| it.role.as_ref());
        // An instance whose profile has lost its role still has that role's credentials.
        if held.is_none_or(|held| held.eq_ignore_ascii_case(role.name())) {
            return Ok(Some(format!("an instance with {id}")));
        }
    }
    Ok(None)
}
