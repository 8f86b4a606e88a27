//! Drivers for what is inside a workload cluster, through its Kubernetes API.
//!
//! Where that is and how to sign in there is the business of an [`Admission`]. Each request takes its
//! token or its certificate from there, so no connection outlives its credentials.

mod addons;
mod api;
mod aws_auth;
mod bundled;
mod cni;
mod drain;
mod etcd;
mod kubeadm;
mod nodes;
mod pods;
mod transport;
mod upkeep;

use std::sync::Arc;

use bytes::Bytes;
use futures::future::BoxFuture;
use kedge_net::{InProcess, Network, Transport};
use kedge_plan::driver::{Admission, Drivers};
use kedge_plan::resources::addons::{Addon, Published};
use kedge_plan::resources::eks::node_access::NodeMappings;
use kedge_plan::resources::etcd::{Membership, Roster};
use kedge_plan::resources::kubeadm::upkeep::{Settings, SystemImage};
use kedge_plan::resources::kubeadm::{JoinToken, Pulse};
use kedge_plan::resources::machine::Drain;
use kedge_plan::resources::workload::{
    AwsAuth, Bundled, CniEnvironment, EniConfigs, Node, Nodes, StaticPods,
};

use self::addons::Supplies;
pub use self::addons::{Helm, HelmProgram};

/// The way into every cluster. Clones share their connections.
#[derive(Clone)]
pub struct Workload {
    admission: Arc<dyn Admission>,
    transport: Arc<dyn Transport>,
    supplies: Supplies,
}

impl Workload {
    /// Reaches clusters over the network.
    pub fn new(admission: Arc<dyn Admission>) -> Self {
        Self { admission, transport: Arc::new(Network::new()), supplies: Supplies::real() }
    }

    /// Hands every request to `send`, which answers `None` for a lost connection. No socket is
    /// opened.
    pub fn in_process(
        admission: Arc<dyn Admission>,
        send: impl Fn(http::Request<Bytes>) -> BoxFuture<'static, Option<http::Response<Bytes>>>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        let transport = Arc::new(InProcess::new(send));
        let supplies = Supplies::rehearsed(transport.clone());
        Self { admission, transport, supplies }
    }

    /// Renders charts with this.
    pub fn with_helm(mut self, helm: impl Helm + 'static) -> Self {
        self.supplies.helm = Arc::new(helm);
        self
    }

    /// Adds its drivers to others.
    pub fn join(self, drivers: Drivers) -> Drivers {
        drivers
            .resource::<Addon>(self.clone())
            .lookup::<Published>(self.clone())
            .resource::<AwsAuth>(self.clone())
            .resource::<NodeMappings>(self.clone())
            .resource::<Bundled>(self.clone())
            .resource::<CniEnvironment>(self.clone())
            .resource::<EniConfigs>(self.clone())
            .resource::<Node>(self.clone())
            .resource::<Drain>(self.clone())
            .resource::<JoinToken>(self.clone())
            .resource::<Membership>(self.clone())
            .resource::<Settings>(self.clone())
            .resource::<SystemImage>(self.clone())
            .lookup::<Roster>(self.clone())
            .lookup::<StaticPods>(self.clone())
            .lookup::<Pulse>(self.clone())
            .lookup::<Nodes>(self)
    }
}
