//! Why an installation does not go ahead.

use std::fmt::Display;

use kedge_api::kinds::needs_cluster_api;

use crate::Loss;
use crate::rivals::{Rival, SearchError, way_around};

/// Why an installation does not go ahead. Only a failed call can come after a write, and running
/// again then completes the rest.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Another controller manages the same kinds.
    #[error(
        "{}; two controllers would undo each other's work, so scale the other to zero first{}",
        joined(.0, "; "),
        way_around(.0)
    )]
    Rivals(Vec<Rival>),
    /// Upstream's admission webhooks are configured, and would have nothing behind them.
    #[error(
        "{} would send every write to Cluster API's controllers, which must not run; delete \
         those, or leave its kinds to it with --cluster-api false",
        joined(.0, " and ")
    )]
    Admission(Vec<String>),
    /// It cannot be told whether there is one.
    #[error(transparent)]
    Search(#[from] SearchError),
    /// CRDs in the cluster, by name, have what Kedge's lack.
    #[error(
        "{}; Kedge never narrows a CRD, so use a release of Kedge that has these{}",
        joined(.0.iter().map(|(name, lost)| {
            format!("replacing the CRD {name} would lose {}", joined(lost, ", "))
        }), "; "),
        if .0.iter().all(|(name, _)| needs_cluster_api(name.split_once('.').unwrap_or_default().1)) {
            ", or leave Cluster API's kinds alone with --cluster-api false"
        } else {
            ""
        }
    )]
    Narrower(Vec<(String, Vec<Loss>)>),
    /// A CRD that other controllers use cannot be made to fit by adding fields.
    #[error(
        "the CRD {name} is shared with other controllers, and does not admit {}; update it by hand",
        joined(.lacks, ", ")
    )]
    Unfit {
        /// The CRD.
        name: String,
        /// What Kedge needs of it.
        lacks: Vec<Loss>,
    },
    /// A CRD is on its way out.
    #[error("the CRD {0} is being deleted; wait until it is gone")]
    Terminating(String),
    /// The API server does not take a CRD into service.
    #[error("the API server does not serve the CRD {0}; `kubectl describe crd {0}` says why")]
    NotServed(String),
    /// There is an installation with another system namespace.
    #[error("Kedge is already installed in the namespace {0}; pass --system-namespace {0}")]
    Elsewhere(String),
    /// There is an installation by Helm.
    #[error(
        "Kedge was installed here by Helm; run `kedge install --crds-only`, then `helm upgrade`"
    )]
    ByHelm,
    /// The earlier settings were edited, or written by a later release.
    #[error("cannot read the settings of the last install: {0}; pass --reset and every flag again")]
    Settings(serde_json::Error),
    /// A namespace to watch is missing.
    #[error("the namespace {0} does not exist; create it, or give --watch-namespace without it")]
    NoNamespace(String),
    /// The API server refused, or did not answer.
    #[error("cannot {verb} {object}: {reason}")]
    Call {
        /// What was tried.
        verb: &'static str,
        /// On what.
        object: String,
        /// Why it failed.
        reason: String,
    },
}

fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
