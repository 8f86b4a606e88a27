//! A call that did not go through, in terms that no longer depend on the cloud.

use serde::{Deserialize, Serialize};

use crate::{Cause, Code};

/// Why a call failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{operation}: {message}")]
pub struct Fault {
    /// What sort of failure it was.
    pub kind: FaultKind,
    /// The call, such as `eks:CreateCluster`.
    pub operation: String,
    /// The cloud's own words, without request IDs.
    pub message: String,
}

/// The sorts of failure that Kedge treats differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FaultKind {
    /// Too many calls.
    Throttled,
    /// No answer, or a server error: the call may or may not have taken effect.
    Unanswered,
    /// There are no credentials, or the cloud does not know them.
    Credentials,
    /// The credentials may not do this.
    Denied,
    /// The resource is in a state that does not allow it yet.
    Busy,
    /// Something that the call names does not exist.
    NotFound,
    /// A quota is used up.
    Quota,
    /// The cloud will not do this as asked.
    Invalid,
    /// The cloud accepted the call, and its work then failed.
    Failed,
    /// A cluster's own API gave no answer, or a server error.
    Unreachable,
    /// A cluster's own API does not know the credentials, or allows them too little.
    Unadmitted,
}

impl FaultKind {
    /// Whether the same call may well go through in a moment.
    pub fn is_transient(self) -> bool {
        matches!(self, Self::Throttled | Self::Unanswered | Self::Unreachable)
    }

    /// The code of the wait that follows such a fault.
    pub fn code(self) -> Code {
        match self {
            Self::Throttled => Code::Throttled,
            Self::Unanswered => Code::CloudUnavailable,
            Self::Credentials => Code::NoCredentials,
            Self::Denied => Code::AccessDenied,
            Self::Busy => Code::Busy,
            Self::NotFound | Self::Invalid => Code::Refused,
            Self::Quota => Code::QuotaExceeded,
            Self::Failed => Code::UpdateFailed,
            Self::Unreachable => Code::ClusterUnreachable,
            Self::Unadmitted => Code::ClusterRefuses,
        }
    }
}

impl Fault {
    /// A fault of `operation`.
    pub fn new(kind: FaultKind, operation: &str, message: impl Into<String>) -> Self {
        Self { kind, operation: operation.into(), message: message.into() }
    }

    /// The wait for having failed to do `what`, such as "create IAM role tern".
    pub fn cause(&self, what: &str) -> Cause {
        let cause = self.kind.code().because(format!("cannot {what}: {}", self.message));
        let is_vsphere = self.operation.starts_with("vsphere:");
        match self.kind {
            FaultKind::Credentials if is_vsphere => {
                cause.code().because(&self.message).fix(match self.operation.as_str() {
                    "vsphere:trust" => {
                        "if that is the right server, set its thumbprint in the spec"
                    }
                    _ => "correct the user name and the password, as docs/vsphere.md describes",
                })
            }
            FaultKind::Denied if is_vsphere => {
                cause.fix("grant the privileges that docs/vsphere.md lists to the vSphere user")
            }
            FaultKind::Unreachable | FaultKind::Unadmitted if self.operation == "kubeadm" => {
                cause.code().because(&self.message).fix(
                    "check that the control plane's machines run, that Kedge can reach the \
                     endpoint, and that the Secret <cluster>-ca is this cluster's",
                )
            }
            // It is the same matter for all that needs the cluster, and is said once.
            FaultKind::Unreachable | FaultKind::Unadmitted => cause.code().because(&self.message),
            FaultKind::Denied => cause.fix(format!("allow {} to Kedge's role", self.operation)),
            FaultKind::Credentials if self.operation == "sts:AssumeRole" => cause.fix(
                "check that the role exists and trusts Kedge's credentials, or those of the \
                 source identity, which must be allowed sts:AssumeRole",
            ),
            _ => cause,
        }
    }
}
