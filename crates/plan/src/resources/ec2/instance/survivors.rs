//! Finding the instances of a group whose machines the store has lost.

use super::Instance;
use crate::lifecycle::SETTLING;
use crate::resources::machine::{BLUEPRINT, Survivor};
use crate::{Claim, Code, Observable, Pending, ResourceId, View, owner};

/// The instances that bear a group's tag and are not terminated, in any cluster. The lookup's name
/// is the value of that tag.
#[derive(Clone, Debug, PartialEq)]
pub struct Survivors(pub Vec<ResourceId>);

impl Observable for Survivors {
    const KIND: &'static str = "ec2-group-instances";
}

impl Survivors {
    /// The live instances that this Kedge instance launched for a group of an EKS cluster.
    pub fn of(cluster: &ResourceId, group: &str, view: &View) -> Pending<Vec<Survivor>> {
        // A store that was lost a moment ago may have launched one that EC2 does not show yet.
        let declared = view.claim_in(view.object(), Claim::MAIN);
        let is_early =
            declared.is_some_and(|it| view.now() < it.entry.scratch.edited_at + SETTLING);
        if is_early && !view.is_prediction() {
            return Err(Code::Settling.because("waiting for any earlier instances to show"));
        }
        let lookup = ResourceId::new::<Self>(cluster.scope.clone(), group);
        let listed = view.observe::<Self>(&lookup).known()?.into_iter().flat_map(|it| &it.0);
        // The list can be minutes old, but an instance is read again whenever Kedge changes it.
        let ids = listed.filter(|id| Instance::names(id).0 == cluster.name);
        let read = Vec::from_iter(ids.map(|id| view.observe::<Instance>(id).known()));
        let mut survivors = Vec::new();
        for instance in read {
            let Some(Instance { id, first, .. }) = instance? else { continue };
            let is_ours = first.owner().map(owner::instance) == Some(owner::instance(view.owner()));
            if is_ours && !first.is_ending() {
                let blueprint = first.tags.get(BLUEPRINT).cloned().unwrap_or_default();
                survivors.push(Survivor {
                    name: Instance::names(id).1.into(),
                    blueprint,
                    version: None,
                    etcd_endpoints: None,
                    provider_id: Some(first.computer().provider_id),
                    is_untried: false,
                });
            }
        }
        Ok(survivors)
    }
}
