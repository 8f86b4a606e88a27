//! Whether a cluster is to have an external etcd, as the store itself says.

use kedge_api::ObjectKey;

use crate::resources::kubeadm::Cluster;
use crate::{Code, Observable, Pending, ResourceId, View};

/// A cluster's EtcdCluster. The lookup has the name of the [`Cluster`].
#[derive(Clone, Debug, PartialEq)]
pub struct ExternalEtcd(pub ObjectKey);

impl Observable for ExternalEtcd {
    const KIND: &'static str = "external-etcd";
}

impl ExternalEtcd {
    /// Waits unless the store has none. Each kind has a watch of its own, so a control plane can be
    /// seen before an EtcdCluster that was applied first, and founding it is for good.
    pub fn rule_out(cluster: &ResourceId, view: &View) -> Pending<()> {
        let id = ResourceId::new::<Self>(cluster.scope.clone(), &cluster.name);
        view.observe::<Self>(&id).known()?.map_or(Ok(()), |Self(key)| {
            Err(Code::DependencyNotReady.because(format!("waiting for {key}")))
        })
    }

    /// The key of the Cluster that a lookup is about.
    pub fn cluster(id: &ResourceId) -> ObjectKey {
        Cluster::object(id)
    }
}
