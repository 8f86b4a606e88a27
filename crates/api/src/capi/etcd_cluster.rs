//! An EtcdCluster: the Machines of a cluster's external etcd. The kind is Kedge's own.

use super::{
    AVAILABLE, CLUSTER, CURRENT_REPLICAS, Condition, DESIRED_REPLICAS, ETCD_GROUP,
    KubeadmConfigSpec, MemberRollout, MemberTemplate, PAUSED, READY_REPLICAS, UP_TO_DATE_REPLICAS,
    VersionCount,
};
use crate::GroupKind;
use crate::fields::manifest;
use crate::kinds::{Column, Spec};

impl Spec for EtcdClusterSpec {
    const KIND: GroupKind = GroupKind { group: ETCD_GROUP, kind: "EtcdCluster" };
    const PLURAL: &str = "etcdclusters";
    const COLUMNS: &[Column] = &[
        CLUSTER,
        AVAILABLE,
        DESIRED_REPLICAS,
        CURRENT_REPLICAS,
        READY_REPLICAS,
        UP_TO_DATE_REPLICAS,
        Column::text("Endpoints", ".status.endpoints").wide(),
        PAUSED,
        Column::AGE,
        Column::text("Version", ".spec.version"),
    ];
    type Status = EtcdClusterStatus;
}

manifest! {
    /// Runs etcd on Machines of its own, for the Cluster that its label
    /// `cluster.x-k8s.io/cluster-name` names.
    pub struct EtcdClusterSpec {
        /// Users, files and commands of its machines. `clusterConfiguration.etcd.local` has etcd's
        /// image and flags.
        pub kubeadm_config_spec: Option<KubeadmConfigSpec>,
        /// What its machines look like.
        pub machine_template: MemberTemplate,
        /// How many members there should be: an odd number, and 1 if unset.
        pub replicas: Option<i32>,
        /// When and how outdated machines are replaced.
        pub rollout: Option<MemberRollout>,
        /// The version of kubeadm and the kubelet on its machines, such as `v1.33.0`.
        pub version: String,
    }

    /// Where an external etcd stands.
    pub struct EtcdClusterStatus {
        /// The machines that have been ready for long enough.
        pub available_replicas: Option<i32>,
        /// The state of the object, in the form that other tools read.
        pub conditions: Option<Vec<Condition>>,
        /// The URLs at which its members answer clients.
        pub endpoints: Option<Vec<String>>,
        /// Whether a member has ever answered.
        pub initialized: Option<bool>,
        /// The `metadata.generation` that this status is about.
        pub observed_generation: Option<i64>,
        /// The machines whose member is healthy.
        pub ready_replicas: Option<i32>,
        /// How many machines there are.
        pub replicas: Option<i32>,
        /// Picks its machines, as text.
        pub selector: Option<String>,
        /// The machines that match the spec.
        pub up_to_date_replicas: Option<i32>,
        /// The versions that its machines run.
        pub versions: Option<Vec<VersionCount>>,
    }
}
