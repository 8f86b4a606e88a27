//! What is inside a workload cluster.
//!
//! Each resource here is a [borrowed](Resource::BORROWED) place, whose parent is the cluster. It is
//! absent only while that is not up.

mod aws_auth;
mod bundled;
mod cni;
mod nodes;
mod static_pods;

use std::collections::BTreeMap;

pub use aws_auth::{AuthEdit, AwsAuth, Mapping, Mappings, WantedAwsAuth};
pub use bundled::Bundled;
pub use cni::{CniEnvironment, EniConfig, EniConfigs, Variable};
pub use nodes::{Node, NodeCondition, Nodes, Taint};
pub use static_pods::StaticPods;

use crate::resources::eks::Addon;
use crate::{Code, Pending, Planner, Resource, ResourceId, Step};

/// The add-on that installs the VPC CNI.
const CNI_ADDON: &str = "vpc-cni";

/// The part of `impl Resource` that all places share.
macro_rules! place {
    () => {
        const BORROWED: bool = true;

        fn owner(&self) -> Option<&str> {
            None
        }

        fn incarnation(&self) -> String {
            String::new()
        }

        fn arn(&self) -> Option<&crate::Arn> {
            None
        }

        fn adopt(&self, _: &str) -> Self::Action {
            unreachable!("what is borrowed is never adopted")
        }

        fn delete(
            &self,
            _: Option<&Self::Wanted>,
            _: &mut Planner<Self>,
        ) -> Pending<Step<Self::Action>> {
            unreachable!("what is borrowed is never deleted")
        }
    };
}
pub(super) use place;

/// A place comes with its cluster. A prediction goes on from what a `new` cluster has there.
pub(super) fn presuming<R: Resource>(
    new: &R,
    wanted: &R::Wanted,
    cx: &mut Planner<R>,
) -> Pending<Step<R::Action>> {
    if cx.view.is_prediction() {
        new.update(wanted, cx)?;
    }
    Err(Code::DependencyNotReady.because(format!("waiting for the cluster of {}", cx.id)))
}

/// The add-on of this name, if one is declared and is to stay. Each change to an add-on may reset
/// what it installed, even as it goes, so this waits until the place has been read since the last.
fn installer<R: Resource>(name: &str, cx: &Planner<R>) -> Pending<Option<ResourceId>> {
    let Some(id) = cx.id.parent().map(|cluster| cluster.part::<Addon>(name)) else {
        return Ok(None);
    };
    let Some(declared) = cx.view.declared(&id) else { return Ok(None) };
    cx.view.observe::<Addon>(&id);
    let changed_at = cx.view.model.observations.changed_at(&id);
    changed_at.map_or(Ok(()), |time| cx.view.refresh([cx.id], time))?;
    Ok((!declared.is_deleting()).then_some(id))
}

/// Sets or removes some keys.
pub(super) fn overlay<V: Clone>(map: &mut BTreeMap<String, V>, edit: &BTreeMap<String, Option<V>>) {
    for (key, after) in edit.clone() {
        match after {
            Some(value) => map.insert(key, value),
            None => map.remove(&key),
        };
    }
}
