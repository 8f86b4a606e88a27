//! How Cluster API's kinds are served. Names and finalizers are upstream's.

use super::Kind;
use crate::capi::{self, conversions};
use crate::check::{CapiSpec, check_capi};

pub(super) fn kinds() -> Vec<Kind> {
    let in_use = Some(capi::IN_USE_FINALIZER);
    let cluster_scoped = |kind| Kind { namespaced: false, ..kind };
    let scalable = |kind| Kind { is_scalable: true, ..kind };
    let vsphere = |kind| Kind { version: capi::VSPHERE_VERSION, ..kind };
    vec![
        kind::<capi::ClusterSpec>(&["cl"], Some("cluster.cluster.x-k8s.io"))
            .with_older(&conversions::CLUSTER),
        kind::<capi::ManagedClusterSpec>(&["awsmc"], None),
        kind::<capi::ControlPlaneSpec>(
            &["awsmcp"],
            Some("awsmanagedcontrolplane.controlplane.cluster.x-k8s.io"),
        ),
        scalable(kind::<capi::MachinePoolSpec>(&["mp"], Some("machinepool.cluster.x-k8s.io")))
            .with_older(&conversions::MACHINE_POOL),
        scalable(kind::<capi::MachineDeploymentSpec>(
            &["md"],
            Some("cluster.x-k8s.io/machinedeployment"),
        ))
        .with_older(&conversions::MACHINE_DEPLOYMENT),
        scalable(kind::<capi::MachineSetSpec>(&["ms"], Some("cluster.x-k8s.io/machineset")))
            .with_older(&conversions::MACHINE_SET),
        kind::<capi::MachineSpec>(&["ma"], Some("machine.cluster.x-k8s.io"))
            .with_older(&conversions::MACHINE),
        kind::<capi::HealthCheckSpec>(&["mhc", "mhcs"], None)
            .with_older(&conversions::MACHINE_HEALTH_CHECK),
        kind::<capi::AwsMachineSpec>(&["awsm"], Some("awsmachine.infrastructure.cluster.x-k8s.io")),
        kind::<capi::AwsMachineTemplateSpec>(&["awsmt"], None),
        kind::<capi::AwsMachinePoolSpec>(
            &["awsmp"],
            Some("awsmachinepool.infrastructure.cluster.x-k8s.io"),
        ),
        kind::<capi::ManagedPoolSpec>(
            &["awsmmp"],
            Some("awsmanagedmachinepools.infrastructure.cluster.x-k8s.io"),
        ),
        kind::<capi::FargateProfileSpec>(
            &["awsfp"],
            Some("awsfargateprofile.infrastructure.cluster.x-k8s.io"),
        ),
        kind::<capi::EksConfigSpec>(&["eksc"], None).with_older(&conversions::EKS_CONFIG),
        kind::<capi::EksConfigTemplateSpec>(&["eksct"], None)
            .with_older(&conversions::EKS_CONFIG_TEMPLATE),
        kind::<capi::NodeadmConfigSpec>(&[], None),
        kind::<capi::NodeadmConfigTemplateSpec>(&["nodeadmct"], None),
        scalable(kind::<capi::KubeadmControlPlaneSpec>(
            &["kcp"],
            Some("kubeadm.controlplane.cluster.x-k8s.io"),
        )),
        scalable(kind::<capi::EtcdClusterSpec>(&[], Some("etcd.cluster.x-k8s.io/etcdcluster"))),
        // Upstream has none, and leaves the Secret to a garbage collector, which SQLite lacks.
        kind::<capi::KubeadmConfigSpec>(&[], Some("kedge/user-data")),
        kind::<capi::KubeadmConfigTemplateSpec>(&[], None),
        vsphere(kind::<capi::VsphereClusterSpec>(
            &[],
            Some("vspherecluster.infrastructure.cluster.x-k8s.io"),
        )),
        vsphere(kind::<capi::VsphereMachineSpec>(
            &[],
            Some("vspheremachine.infrastructure.cluster.x-k8s.io"),
        )),
        vsphere(kind::<capi::VsphereMachineTemplateSpec>(&[], None)),
        cluster_scoped(kind::<capi::ControllerIdentitySpec>(&["awsci"], in_use)),
        cluster_scoped(kind::<capi::RoleIdentitySpec>(&["awsri"], in_use)),
        cluster_scoped(kind::<capi::StaticIdentitySpec>(&["awssi"], in_use)),
    ]
}

fn kind<S: CapiSpec>(short_names: &'static [&'static str], finalizer: Option<&str>) -> Kind {
    Kind {
        version: capi::VERSION,
        short_names,
        categories: &["kedge", "cluster-api"],
        finalizer: finalizer.map(String::from),
        ..Kind::managed::<S, ()>(check_capi::<S>)
    }
}
