//! The keys of a kubeadm cluster, and the Secrets that hold them.

use std::fmt;

use kedge_api::{GroupKind, ObjectKey};

use super::Cluster;
use crate::ResourceId;

/// What a pair of keys is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    /// The authority of API servers, kubelets and users.
    Cluster,
    /// The authority of etcd's members and clients.
    Etcd,
    /// The authority of the proxy to aggregated APIs.
    FrontProxy,
    /// Signing the tokens of service accounts.
    ServiceAccounts,
    /// Signing the API servers in to an external etcd.
    EtcdClient,
}

impl Purpose {
    /// Each after what signs it.
    pub const ALL: [Self; 5] =
        [Self::Cluster, Self::Etcd, Self::FrontProxy, Self::ServiceAccounts, Self::EtcdClient];

    /// Those that every cluster has, and that nothing can stand in for once a machine has them.
    pub const ROOTS: [Self; 4] =
        [Self::Cluster, Self::Etcd, Self::FrontProxy, Self::ServiceAccounts];

    /// Its Secret, which is called what Cluster API calls it.
    pub fn secret(self, cluster: &ResourceId) -> ObjectKey {
        let suffix = match self {
            Self::Cluster => "ca",
            Self::Etcd => "etcd",
            Self::FrontProxy => "proxy",
            Self::ServiceAccounts => "sa",
            Self::EtcdClient => "apiserver-etcd-client",
        };
        secret(cluster, suffix)
    }
}

pub(super) fn secret(cluster: &ResourceId, suffix: &str) -> ObjectKey {
    let cluster = Cluster::object(cluster);
    GroupKind::SECRET.key(&cluster.namespace, &format!("{}-{suffix}", cluster.name))
}

/// What a Secret holds, as PEM. It shows as nothing.
#[derive(Clone, Default, PartialEq)]
pub struct Pair {
    /// The certificate; for service accounts, the public key.
    pub certificate: String,
    /// The private key. The authority of somebody else's etcd has none.
    pub key: String,
    /// Why it cannot be used.
    pub flaw: Option<String>,
}

impl fmt::Debug for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Pair")
    }
}

/// Where a cluster keeps its data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EtcdPlace {
    /// On the machines of the control plane.
    Stacked,
    /// On the machines of an EtcdCluster.
    External,
    /// In an etcd of somebody else's, whose certificates the user brings.
    Foreign,
}

impl EtcdPlace {
    /// The keys that a cluster needs.
    pub(super) fn needs(self) -> &'static [Purpose] {
        if self == Self::Stacked { &Purpose::ROOTS } else { &Purpose::ALL }
    }

    /// Whether only the user can supply these keys.
    pub(super) fn leaves_to_user(self, purpose: Purpose) -> bool {
        self == Self::Foreign && matches!(purpose, Purpose::Etcd | Purpose::EtcdClient)
    }
}
