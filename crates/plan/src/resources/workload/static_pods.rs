//! The control plane's own pods in a kubeadm cluster.

use std::collections::BTreeSet;

use crate::{Observable, Pending, ResourceId, View};

/// What kubeadm runs on each machine of a control plane, besides etcd.
const COMPONENTS: [&str; 3] = ["kube-apiserver", "kube-controller-manager", "kube-scheduler"];

/// The ones that are ready, each as its Node and its component. They need no pod network, so they
/// tell whether a machine works before its Node can be ready.
#[derive(Clone, Debug, PartialEq)]
pub struct StaticPods(pub BTreeSet<(String, String)>);

impl Observable for StaticPods {
    const KIND: &'static str = "workload-static-pods";
}

impl StaticPods {
    /// Those of a cluster; none while it is not up.
    pub fn of<'a>(cluster: &ResourceId, view: &View<'a>) -> Pending<&'a Self> {
        static NONE: StaticPods = StaticPods(BTreeSet::new());
        Ok(view.observe::<Self>(&cluster.part::<Self>("all")).known()?.unwrap_or(&NONE))
    }

    /// The first component that is not ready on a Node.
    pub fn unready_on(&self, node: &str) -> Option<&'static str> {
        COMPONENTS.into_iter().find(|it| !self.0.contains(&(node.into(), (*it).into())))
    }
}
