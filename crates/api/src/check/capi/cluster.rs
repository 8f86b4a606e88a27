//! The rules of a Cluster.

use super::CapiSpec;
use super::reference::{as_written, reference};
use super::rule::Rule::{self, OneOf, Range, Text};
use crate::capi::{
    ClusterSpec, ControlPlaneSpec, KubeadmControlPlaneSpec, ManagedClusterSpec, VsphereClusterSpec,
};
use crate::check::aws;
use crate::check::field::Field;
use crate::{Object, Spec};

/// The name of a Cluster is the value of a label on each of its parts.
const LONGEST_CLUSTER_NAME: usize = 63;

impl CapiSpec for ManagedClusterSpec {}

impl CapiSpec for ClusterSpec {
    const RULES: &[(&str, Rule)] = &[
        ("availabilityGates[].polarity", OneOf("Positive Negative")),
        ("clusterNetwork.pods.cidrBlocks[] clusterNetwork.services.cidrBlocks[]", Text(aws::cidr)),
        ("clusterNetwork.apiServerPort", Range(1, 65535)),
    ];

    fn check(&self, root: &Field, object: &Object) {
        root.at("metadata").at("name").at_most(&object.metadata.name, LONGEST_CLUSTER_NAME);
        let (spec, written) = (root.at("spec"), as_written(object));
        let planes = [ControlPlaneSpec::KIND, KubeadmControlPlaneSpec::KIND];
        let all = [ManagedClusterSpec::KIND, ControlPlaneSpec::KIND, VsphereClusterSpec::KIND];
        let plane = self.control_plane_ref.as_ref().map(|it| it.kind.as_str());
        let is_kubeadm = plane == Some(KubeadmControlPlaneSpec::KIND.kind);
        let infrastructure = match plane {
            _ if is_kubeadm => &all[2..],
            Some(kind) if kind == ControlPlaneSpec::KIND.kind => &all[..2],
            _ => &all[..],
        };
        for (key, target, kinds) in [
            ("controlPlaneRef", &self.control_plane_ref, &planes[..]),
            ("infrastructureRef", &self.infrastructure_ref, infrastructure),
        ] {
            if let Some(target) = target {
                reference(&spec.at(key), target, kinds, &written[key], object);
            }
        }
        if self.control_plane_ref.is_none() && self.topology.is_none() {
            let fix = "name the cluster's AWSManagedControlPlane or KubeadmControlPlane";
            spec.at("controlPlaneRef").missing(fix);
        }
        if is_kubeadm && self.infrastructure_ref.is_none() {
            spec.at("infrastructureRef").missing("name the cluster's VSphereCluster");
        }
    }
}
