//! The manifests of Cluster API (CAPI) and its providers for AWS (CAPA), kubeadm and vSphere (CAPV),
//! as they are stored: in v1beta2, but vSphere's in v1beta1.
//!
//! Enumerated values stay strings, which the checks enforce. No schema holds a default, so a field
//! that the user left out reads as `None`, and the dialect applies upstream's default.

mod amount;
pub mod annotations;
mod aws_machine;
mod aws_pool;
mod bootstrap;
mod bootstrap_template;
mod cloud_init;
mod cluster;
mod common;
mod control_plane;
mod control_plane_status;
mod convert;
mod etcd_cluster;
mod fargate_profile;
mod health_check;
mod identity;
mod kubeadm_cluster;
mod kubeadm_config;
mod kubeadm_control_plane;
mod kubeadm_node;
pub mod labels;
mod launch_template;
mod machine;
mod machine_deployment;
mod machine_pool;
mod machine_set;
mod machine_status;
mod managed_cluster;
mod managed_pool;
pub mod naming;
mod network;
pub(crate) mod outline;
mod selector;
mod vsphere_cluster;
mod vsphere_machine;
mod vsphere_network;
mod workload;

pub use amount::IntOrPercent;
pub use aws_machine::*;
pub use aws_pool::*;
pub use bootstrap::*;
pub use bootstrap_template::*;
pub use cloud_init::*;
pub use cluster::*;
pub use common::*;
pub use control_plane::*;
pub use control_plane_status::*;
pub(crate) use convert::{Conversion, duration, tables as conversions};
pub use convert::{ConversionError, convert};
pub use etcd_cluster::*;
pub use fargate_profile::*;
pub use health_check::*;
pub use identity::*;
pub use kubeadm_cluster::*;
pub use kubeadm_config::*;
pub use kubeadm_control_plane::*;
pub use kubeadm_node::*;
pub use launch_template::*;
pub use machine::*;
pub use machine_deployment::*;
pub use machine_pool::*;
pub use machine_set::*;
pub use machine_status::*;
pub use managed_cluster::*;
pub use managed_pool::*;
pub use network::*;
pub use vsphere_cluster::*;
pub use vsphere_machine::*;
pub use vsphere_network::*;
pub use workload::*;

use crate::kinds::Column;

/// The group of Cluster API's own kinds.
pub const GROUP: &str = "cluster.x-k8s.io";
/// The group of the kinds that make a node's user data.
pub const BOOTSTRAP_GROUP: &str = "bootstrap.cluster.x-k8s.io";
/// The group of control planes.
pub const CONTROL_PLANE_GROUP: &str = "controlplane.cluster.x-k8s.io";
/// The group of a provider's clusters, pools and identities.
pub const INFRASTRUCTURE_GROUP: &str = "infrastructure.cluster.x-k8s.io";
/// The group of external etcd, which is Kedge's own.
pub const ETCD_GROUP: &str = "etcd.cluster.x-k8s.io";

/// The version in which every kind is stored, but vSphere's.
pub const VERSION: &str = "v1beta2";
/// The version in which some kinds are served as well.
pub const OLDER_VERSION: &str = "v1beta1";
/// The only version of vSphere's kinds.
pub const VSPHERE_VERSION: &str = OLDER_VERSION;
/// The versions that upstream has had before [`VERSION`].
pub(crate) const PAST_VERSIONS: [&str; 3] = ["v1alpha3", "v1alpha4", OLDER_VERSION];

/// Holds an identity for as long as a cluster needs its credentials.
pub const IN_USE_FINALIZER: &str = "kedge/in-use";

/// Whether a group is Cluster API's or a provider's.
pub fn is_group(group: &str) -> bool {
    group.strip_suffix(GROUP).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

const CLUSTER: Column =
    Column::text("Cluster", r".metadata.labels.cluster\.x-k8s\.io/cluster-name");
const READY: Column = Column::text("Ready", ".status.ready");
const ENDPOINT: Column = Column::text("Endpoint", ".spec.controlPlaneEndpoint.host").wide();
const PHASE: Column = Column::text("Phase", ".status.phase");
const PAUSED: Column =
    Column::text("Paused", r#".status.conditions[?(@.type=="Paused")].status"#).wide();
const AVAILABLE: Column =
    Column::text("Available", r#".status.conditions[?(@.type=="Available")].status"#);
const CLUSTER_NAME: Column = Column::text("Cluster", ".spec.clusterName");
const TEMPLATE_VERSION: Column = Column::text("Version", ".spec.template.spec.version");
const DESIRED_REPLICAS: Column = Column::integer("Desired", ".spec.replicas");
const CURRENT_REPLICAS: Column = Column::integer("Current", ".status.replicas");
const READY_REPLICAS: Column = Column::integer("Ready", ".status.readyReplicas");
const AVAILABLE_REPLICAS: Column = Column::integer("Available", ".status.availableReplicas");
const UP_TO_DATE_REPLICAS: Column = Column::integer("Up-to-date", ".status.upToDateReplicas");
