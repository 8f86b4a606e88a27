//! Why a Kubernetes store cannot be opened.

use crate::{Error, Instance};

/// Why a Kubernetes store cannot be opened. None has changed what is stored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OpenError {
    /// The kubeconfig is missing, malformed or lacks the context.
    #[error("cannot use the kubeconfig: {0}")]
    Kubeconfig(String),
    /// There is no ServiceAccount to use.
    #[error("--in-cluster needs a pod with a ServiceAccount token: {0}")]
    NotInCluster(String),
    /// A later release wrote it.
    #[error(
        "the ConfigMap {namespace}/kedge has format {found}, which is newer than this Kedge's \
         {supported}; upgrade Kedge"
    )]
    Newer {
        /// The system namespace.
        namespace: String,
        /// Its format.
        found: u32,
        /// The latest format that this release knows.
        supported: u32,
    },
    /// The ConfigMap belongs to another program, or was edited.
    #[error(
        "the ConfigMap {namespace}/kedge has no valid `{field}`; correct it, or choose another \
         --system-namespace"
    )]
    Damaged {
        /// The system namespace.
        namespace: String,
        /// The key that is missing or wrong.
        field: &'static str,
    },
    /// It was first used under another instance name.
    #[error(
        "the cluster at {server} holds the instance {stored}, which cannot become {wanted}; leave \
         out --instance or choose another cluster"
    )]
    OtherInstance {
        /// The API server's address.
        server: String,
        /// Its name.
        stored: Instance,
        /// The name asked for.
        wanted: Instance,
    },
    /// A sandbox was asked for, and it manages a real cloud.
    #[error(
        "the cluster at {server} manages a real cloud, and cannot be used with --sandbox; rehearse \
         with `kedge apply --sandbox -f FILE`, which needs no cluster, or choose another cluster"
    )]
    NotSandbox {
        /// The API server's address.
        server: String,
    },
    /// A real cloud was asked for, and it is a sandbox's.
    #[error(
        "the cluster at {server} holds a sandbox, and cannot manage a real cloud; choose another \
         cluster"
    )]
    Sandbox {
        /// The API server's address.
        server: String,
    },
    /// The API server could not be reached, or refused.
    #[error(transparent)]
    Store(#[from] Error),
}
