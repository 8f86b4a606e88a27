//! Drivers for what is inside a workload cluster, through its Kubernetes API.
//!
//! Where that is and how to sign in there is the business of an [`Admission`]. Each request takes a
//! new token from it, so no connection outlives its credentials.

mod api;
mod aws_auth;
mod bundled;
mod cni;
mod drain;
mod nodes;
mod pods;
mod transport;

use std::sync::Arc;

use bytes::Bytes;
use futures::future::BoxFuture;
use kedge_plan::driver::{Admission, Drivers};
use kedge_plan::resources::eks::node_access::NodeMappings;
use kedge_plan::resources::machine::Drain;
use kedge_plan::resources::workload::{AwsAuth, Bundled, CniEnvironment, EniConfigs, Node, Nodes};

use self::transport::Transport;

/// The way into every cluster. Clones share their connections.
#[derive(Clone)]
pub struct Workload {
    admission: Arc<dyn Admission>,
    transport: Arc<Transport>,
}

impl Workload {
    /// Reaches clusters over the network.
    pub fn new(admission: Arc<dyn Admission>) -> Self {
        Self { admission, transport: Arc::new(Transport::Network(Default::default())) }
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
        Self { admission, transport: Arc::new(Transport::Function(Box::new(send))) }
    }

    /// Adds its drivers to others.
    pub fn join(self, drivers: Drivers) -> Drivers {
        drivers
            .resource::<AwsAuth>(self.clone())
            .resource::<NodeMappings>(self.clone())
            .resource::<Bundled>(self.clone())
            .resource::<CniEnvironment>(self.clone())
            .resource::<EniConfigs>(self.clone())
            .resource::<Node>(self.clone())
            .resource::<Drain>(self.clone())
            .lookup::<Nodes>(self)
    }
}
