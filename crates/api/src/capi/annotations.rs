//! The annotations that Cluster API defines.

/// With any value, on an object or its Cluster: change nothing.
pub const PAUSED: &str = "cluster.x-k8s.io/paused";

/// With any value but `"false"`, on a MachinePool: an autoscaler decides how many nodes there are.
pub const REPLICAS_MANAGED_BY: &str = "cluster.x-k8s.io/replicas-managed-by";

/// What an object said in another version, and this one has no field for.
pub const CONVERSION_DATA: &str = "cluster.x-k8s.io/conversion-data";

/// With any value, on a Machine: it goes first when its set shrinks.
pub const DELETE_MACHINE: &str = "cluster.x-k8s.io/delete-machine";

/// With any value, on a Machine: health checks leave it alone.
pub const SKIP_REMEDIATION: &str = "cluster.x-k8s.io/skip-remediation";

/// With any value, on a Machine: health checks count it as unhealthy.
pub const REMEDIATE_MACHINE: &str = "cluster.x-k8s.io/remediate-machine";

/// With any value, on a Machine: its Node is not drained.
pub const EXCLUDE_DRAINING: &str = "machine.cluster.x-k8s.io/exclude-node-draining";

/// With any value, on a Machine: its removal does not wait for volumes to detach.
pub const EXCLUDE_VOLUME_DETACH: &str =
    "machine.cluster.x-k8s.io/exclude-wait-for-node-volume-detach";

/// How the annotations begin that hold a deleted Machine before its drain.
pub const PRE_DRAIN_HOOK: &str = "pre-drain.delete.hook.machine.cluster.x-k8s.io";

/// How the annotations begin that hold a deleted Machine after its drain.
pub const PRE_TERMINATE_HOOK: &str = "pre-terminate.delete.hook.machine.cluster.x-k8s.io";

/// On a copy of a template: the template's name.
pub const CLONED_FROM_NAME: &str = "cluster.x-k8s.io/cloned-from-name";

/// On a copy of a template: the template's `Kind.group`.
pub const CLONED_FROM_GROUP_KIND: &str = "cluster.x-k8s.io/cloned-from-groupkind";

/// On a deployment and its sets: a number that grows with each rollout.
pub const REVISION: &str = "machinedeployment.clusters.x-k8s.io/revision";

/// The fewest machines that cluster-autoscaler leaves in a deployment, set or pool.
pub const AUTOSCALER_MIN_SIZE: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size";

/// The most machines that cluster-autoscaler gives a deployment, set or pool.
pub const AUTOSCALER_MAX_SIZE: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size";

/// With any value, on a KubeadmControlPlane: an upgrade leaves CoreDNS as it is.
pub const SKIP_COREDNS: &str = "controlplane.cluster.x-k8s.io/skip-coredns";

/// With any value, on a KubeadmControlPlane: an upgrade leaves kube-proxy as it is.
pub const SKIP_KUBE_PROXY: &str = "controlplane.cluster.x-k8s.io/skip-kube-proxy";

/// On a control plane's Machine or its KubeadmConfig: when its certificates expire, in RFC 3339.
pub const CERTIFICATES_EXPIRY: &str = "machine.cluster.x-k8s.io/certificates-expiry";

/// Those that change what Kedge does.
pub(crate) const BEHAVIOURAL: [&str; 2] = [PAUSED, REPLICAS_MANAGED_BY];
