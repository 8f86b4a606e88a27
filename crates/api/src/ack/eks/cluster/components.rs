//! Settings of the Kubernetes components in a control plane.

use crate::fields::manifest;

manifest! {
    /// Settings of the API server.
    pub struct KubeApiServerConfig {
        /// How long Events are kept, such as `30m`.
        #[serde(rename = "eventTTL")]
        pub event_ttl: Option<String>,
        /// The ports that NodePort Services may take.
        pub service_node_port_range: Option<PortRange>,
    }

    /// A range of ports, with both ends included.
    pub struct PortRange {
        /// The last port.
        pub max_port: Option<i64>,
        /// The first port.
        pub min_port: Option<i64>,
    }

    /// Settings of the controller manager.
    pub struct KubeControllerManagerConfig {
        /// Settings of the horizontal pod autoscaler.
        pub horizontal_pod_autoscaler_controller_config: Option<PodAutoscalerConfig>,
    }

    /// Settings of the horizontal pod autoscaler.
    pub struct PodAutoscalerConfig {
        /// How often it looks at its metrics, such as `15s`.
        pub horizontal_pod_autoscaler_sync_period: Option<String>,
    }

    /// Settings of the scheduler.
    pub struct KubeSchedulerConfig {
        /// How a node's free resources count in placing a pod.
        pub node_resources_fit: Option<NodeResourcesFit>,
    }

    /// How a node's free resources count in placing a pod.
    pub struct NodeResourcesFit {
        /// How nodes that fit are ranked.
        pub scoring_strategy: Option<ScoringStrategy>,
    }

    /// How the scheduler ranks nodes.
    pub struct ScoringStrategy {
        /// The resources that count.
        pub resources: Option<Vec<ResourceWeight>>,
        /// `LeastAllocated` spreads pods; `MostAllocated` packs them.
        pub r#type: Option<String>,
    }

    /// How much one resource counts in a ranking.
    pub struct ResourceWeight {
        /// The resource, such as `cpu`.
        pub name: Option<String>,
        /// Its weight against the others.
        pub weight: Option<i64>,
    }
}
