//! Says what to do about the kinds of Cluster API and EKS Anywhere that Kedge does not serve.

use crate::Severity::{self, Error, Warning};
use crate::{anywhere, capi};

/// Kinds by how their names begin, the more exact first, with what to use instead.
const ADVICE: &[(&[&str], &str)] = &[
    (
        &[
            "ClusterClass",
            "AWSManagedControlPlaneTemplate",
            "AWSManagedClusterTemplate",
            "KubeadmControlPlaneTemplate",
            "VSphereClusterTemplate",
        ],
        "write out the control plane and the pools, without a ClusterClass",
    ),
    (&["ClusterResourceSet"], "install these resources in the cluster with your GitOps tool"),
    (&["ROSA"], "Kedge makes EKS clusters; keep OpenShift's in a cluster with upstream's provider"),
    (&["AWSCluster"], "use an AWSManagedControlPlane"),
    (&["Etcdadm"], "use an EtcdCluster, of etcd.cluster.x-k8s.io/v1beta2"),
    (&["VSphereClusterIdentity"], "name a Secret in the VSphereCluster's spec.identityRef"),
    (
        &["VSphereFailureDomain", "VSphereDeploymentZone"],
        "give each zone a MachineDeployment, with a VSphereMachineTemplate of its own",
    ),
    (&["VSphereVM"], "remove it: a VSphereMachine stands for its virtual machine"),
    (&["MachineDrainRule"], "remove it, and label pods with cluster.x-k8s.io/drain instead"),
];

/// The same, for EKS Anywhere.
const ANYWHERE_ADVICE: &[(&[&str], &str)] = &[
    (&["FluxConfig", "GitOpsConfig"], "remove it and spec.gitOpsRef, and install Flux yourself"),
    (&["AWSIamConfig"], "remove it, and sign in with an OIDCConfig or a client certificate"),
    (&["Package"], "install the package in the cluster with Helm"),
    (
        &["CloudStack", "Docker", "Nutanix", "Snow", "Tinkerbell", "AWSDatacenter"],
        "Kedge runs EKS Anywhere on vSphere only",
    ),
];

/// The group of EKS Anywhere's curated packages.
const PACKAGES_GROUP: &str = "packages.eks.amazonaws.com";

/// How much it matters that a kind is not served, and the fix; `None` for another tool's kind.
///
/// Leaving out a part of a cluster is an error. What is only installed into a cluster afterwards,
/// or extends the controllers, has groups of its own, and the cluster is whole without it.
pub(super) fn advice(group: &str, name: &str, is_ours: bool) -> Option<(Severity, &'static str)> {
    let begins = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    let advice = match group {
        anywhere::GROUP | PACKAGES_GROUP => ANYWHERE_ADVICE,
        _ if capi::is_group(group) => ADVICE,
        _ => return None,
    };
    let (_, fix) = advice.iter().find(|(starts, _)| begins(starts))?;
    Some((if is_ours { Error } else { Warning }, fix))
}
