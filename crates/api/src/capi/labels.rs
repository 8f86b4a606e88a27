//! The labels that Cluster API defines.

/// On every part of a cluster, and on its Secrets: the name of the Cluster object.
pub const CLUSTER_NAME: &str = "cluster.x-k8s.io/cluster-name";

/// On the parts of a pool: the name of the MachinePool object.
pub const POOL_NAME: &str = "cluster.x-k8s.io/pool-name";

/// On a provider's CRD: its versions that keep this contract with Cluster API, joined by `_`.
pub const CONTRACT: &str = "cluster.x-k8s.io/v1beta1";

/// On a deployment's sets and machines: the name of the MachineDeployment.
pub const DEPLOYMENT_NAME: &str = "cluster.x-k8s.io/deployment-name";

/// On a set's machines: the name of the MachineSet.
pub const SET_NAME: &str = "cluster.x-k8s.io/set-name";

/// With any value, on a Machine: it is part of the control plane.
pub const CONTROL_PLANE: &str = "cluster.x-k8s.io/control-plane";

/// On a control plane's machines: the name of the KubeadmControlPlane.
pub const CONTROL_PLANE_NAME: &str = "cluster.x-k8s.io/control-plane-name";

/// On the machines of an external etcd: the name of the EtcdCluster.
pub const ETCD_CLUSTER: &str = "cluster.x-k8s.io/etcd-cluster";

/// On a deployment's sets and machines: tells those of one template from those of another.
pub const TEMPLATE_HASH: &str = "machine-template-hash";

/// On a Node whose computer the cloud may take back, as it may a spot instance.
pub const INTERRUPTIBLE: &str = "cluster.x-k8s.io/interruptible";
