//! Says what to do about the kinds of Cluster API that Kedge does not serve.

use crate::Severity::{self, Error, Warning};
use crate::capi;

/// Kinds by how their names begin, the more exact first, with what to use instead.
const ADVICE: &[(&[&str], &str)] = &[
    (
        &["ClusterClass", "AWSManagedControlPlaneTemplate", "AWSManagedClusterTemplate"],
        "write out the control plane and the pools, without a ClusterClass",
    ),
    (&["ClusterResourceSet"], "install these resources in the cluster with your GitOps tool"),
    (&["ROSA"], "Kedge makes EKS clusters; keep OpenShift's in a cluster with upstream's provider"),
    (&["KubeadmConfig"], "use a NodeadmConfig or an EKSConfig"),
    (&["KubeadmControlPlane", "AWSCluster"], "use an AWSManagedControlPlane"),
    (&["MachineDrainRule"], "remove it, and label pods with cluster.x-k8s.io/drain instead"),
];

/// How much it matters that a kind is not served, and the fix; `None` for another tool's kind.
///
/// Leaving out a part of a cluster is an error. What is only installed into a cluster afterwards,
/// or extends the controllers, has groups of its own, and the cluster is whole without it.
pub(super) fn advice(group: &str, name: &str, is_ours: bool) -> Option<(Severity, &'static str)> {
    let begins = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    let (_, fix) = ADVICE.iter().find(|(starts, _)| begins(starts))?;
    capi::is_group(group).then_some((if is_ours { Error } else { Warning }, fix))
}
