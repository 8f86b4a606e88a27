//! A Cluster's groups of machines: the control plane, etcd and the workers.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Ref, outline};
use crate::capi::IntOrPercent;
use crate::fields::{manifest, nothing_required};

manifest! {
    /// The control plane.
    #[schemars(transform = nothing_required)]
    pub struct ControlPlaneConfiguration {
        /// More flags for the API server, without their dashes.
        pub api_server_extra_args: Option<BTreeMap<String, String>>,
        /// The audit policy, in YAML.
        pub audit_policy_content: Option<String>,
        /// More names and addresses for the API server's certificate.
        pub cert_sans: Vec<String>,
        /// How many machines there are. It is odd, unless etcd is external.
        pub count: Option<i32>,
        /// Where the API server answers. It cannot change.
        pub endpoint: ControlPlaneEndpoint,
        /// Fields of a KubeletConfiguration.
        #[schemars(transform = outline::any_object)]
        pub kubelet_configuration: Option<Value>,
        /// Labels for its Nodes, which change in place.
        pub labels: Option<BTreeMap<String, String>>,
        /// Its VSphereMachineConfig.
        pub machine_group_ref: Ref,
        /// When its machines are replaced.
        pub machine_health_check: Option<HealthCheckSettings>,
        /// Whether system resources bypass admission webhooks. Kedge refuses it.
        pub skip_admission_for_system_resources: Option<bool>,
        /// Whether to leave out kube-vip, because your own load balancer holds the endpoint.
        pub skip_load_balancer_deployment: Option<bool>,
        /// Taints for its Nodes, which change in place; kubeadm's own if unset.
        pub taints: Option<Vec<Taint>>,
        /// How its machines are replaced.
        pub upgrade_rollout_strategy: Option<ControlPlaneRollout>,
    }

    /// Where the API server answers.
    pub struct ControlPlaneEndpoint {
        /// An address that nothing else uses, outside DHCP's range.
        pub host: String,
    }

    /// How the control plane's machines are replaced.
    pub struct ControlPlaneRollout {
        /// The pace.
        pub rolling_update: Option<ControlPlanePace>,
        /// `RollingUpdate`.
        pub r#type: Option<String>,
    }

    /// The pace at which the control plane's machines are replaced.
    pub struct ControlPlanePace {
        /// 1 to add a machine before one goes, or 0 to add it after.
        pub max_surge: i32,
    }

    /// The machines of an external etcd.
    #[schemars(transform = nothing_required)]
    pub struct EtcdConfiguration {
        /// How many there are. It is odd.
        pub count: Option<i32>,
        /// Their VSphereMachineConfig.
        pub machine_group_ref: Ref,
    }

    /// A group of like workers.
    #[schemars(transform = nothing_required)]
    pub struct WorkerGroup {
        /// The bounds within which an autoscaler sets the count.
        pub autoscaling_configuration: Option<Autoscaling>,
        /// How many machines there are; the autoscaler's minimum, or else 1, if unset.
        pub count: Option<i32>,
        /// One of the datacenter's failure domains, where its machines run.
        pub failure_domains: Vec<String>,
        /// Fields of a KubeletConfiguration.
        #[schemars(transform = outline::any_object)]
        pub kubelet_configuration: Option<Value>,
        /// Its minor version, if that is older than the cluster's.
        pub kubernetes_version: Option<String>,
        /// Labels for its Nodes, which change in place.
        pub labels: Option<BTreeMap<String, String>>,
        /// Its VSphereMachineConfig.
        pub machine_group_ref: Ref,
        /// When its machines are replaced.
        pub machine_health_check: Option<HealthCheckSettings>,
        /// Its name; `md-0` if unset.
        pub name: Option<String>,
        /// Taints for its Nodes, which change in place.
        pub taints: Option<Vec<Taint>>,
        /// How its machines are replaced.
        pub upgrade_rollout_strategy: Option<WorkerRollout>,
    }

    /// The bounds within which an autoscaler sets a group's count.
    #[schemars(transform = nothing_required)]
    pub struct Autoscaling {
        /// The most machines.
        pub max_count: i32,
        /// The fewest machines.
        pub min_count: i32,
    }

    /// How a group's workers are replaced.
    pub struct WorkerRollout {
        /// The pace.
        pub rolling_update: Option<WorkerPace>,
        /// `RollingUpdate`.
        pub r#type: Option<String>,
    }

    /// The pace at which workers are replaced. The two cannot both be 0.
    pub struct WorkerPace {
        /// How many extra machines there may be.
        pub max_surge: i32,
        /// How many may be unavailable.
        pub max_unavailable: i32,
    }

    /// A taint on a Node.
    pub struct Taint {
        /// `NoSchedule`, `PreferNoSchedule` or `NoExecute`.
        pub effect: String,
        /// The key.
        pub key: String,
        /// When it was added. Kedge refuses it.
        pub time_added: Option<String>,
        /// The value.
        pub value: Option<String>,
    }

    /// When machines are replaced.
    pub struct HealthCheckSettings {
        /// Replacing stops while more than this are unhealthy; 100% of a control plane and 40% of
        /// a group of workers if unset.
        pub max_unhealthy: Option<IntOrPercent>,
        /// How long a machine may be without a Node; 10m if unset.
        pub node_startup_timeout: Option<String>,
        /// How long a Node may be unready; 5m if unset.
        pub unhealthy_machine_timeout: Option<String>,
    }
}

impl ControlPlaneEndpoint {
    /// The host and the port, which is 6443 unless it is written after the host.
    pub fn host_and_port(&self) -> (&str, u16) {
        let split = self.host.rsplit_once(':').filter(|(host, _)| !host.contains(':'));
        split
            .and_then(|(host, port)| Some((host, port.parse().ok()?)))
            .unwrap_or((&self.host, 6443))
    }
}

impl WorkerGroup {
    /// Its name.
    pub fn name(&self) -> &str {
        self.name.as_deref().filter(|name| !name.is_empty()).unwrap_or("md-0")
    }

    /// How many machines it has, or starts with if it is autoscaled.
    pub fn count(&self) -> i32 {
        self.count.or(self.autoscaling_configuration.as_ref().map(|it| it.min_count)).unwrap_or(1)
    }

    /// Its own minor version, if it has one.
    pub fn version(&self) -> Option<&str> {
        self.kubernetes_version.as_deref().filter(|version| !version.is_empty())
    }
}
