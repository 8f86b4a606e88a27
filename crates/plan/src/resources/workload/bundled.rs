//! Software that EKS puts into every cluster, and that a manifest turns off.

use std::collections::BTreeSet;

use super::{CNI_ADDON, installer, place, presuming};
use crate::{Change, Field, Observable, Pending, Planner, Resource, ResourceId, Step};

/// The kinds of the objects that are left of it. Each has the name of the resource.
#[derive(Clone, Debug, PartialEq)]
pub struct Bundled(pub BTreeSet<String>);

impl Bundled {
    /// The VPC CNI.
    pub const CNI: &str = "aws-node";
    /// The service proxy.
    pub const PROXY: &str = "kube-proxy";
}

impl Observable for Bundled {
    const KIND: &'static str = "workload-bundled";
}

impl Resource for Bundled {
    const NOUN: &'static str = "DaemonSet";
    /// Whether it is turned off.
    type Wanted = Field<bool>;
    /// The kinds of the objects to delete.
    type Action = BTreeSet<String>;

    place!();

    /// What was deleted is not ours to bring back.
    fn vacated() -> Option<Field<bool>> {
        Some(Field::default())
    }

    fn create(wanted: &Field<bool>, cx: &mut Planner<Self>) -> Pending<Step<Self::Action>> {
        presuming(&Self([Self::NOUN.into()].into()), wanted, cx)
    }

    fn update(&self, wanted: &Field<bool>, cx: &mut Planner<Self>) -> Pending<()> {
        if !wanted.value {
            return Ok(());
        }
        let is_cni = cx.id.name == Self::CNI;
        installer(if is_cni { CNI_ADDON } else { Self::PROXY }, cx)?;
        if !self.0.is_empty() {
            let changes = vec![Change::new(wanted.path, false, true)];
            cx.step(Step::new(format!("remove {}", cx.id), self.0.clone(), changes));
        }
        Ok(())
    }

    fn predict(_: &ResourceId, _: Option<Self>, _: &Self::Action) -> Option<Self> {
        Some(Self(BTreeSet::new()))
    }
}
