//! kubeadm's settings of one machine.

use serde_json::Value;

use super::{Arg, outline};
use crate::fields::manifest;

manifest! {
    /// The settings of `kubeadm init`.
    pub struct InitConfiguration {
        /// Lasting tokens to join with. Kedge makes a short-lived one for each machine instead.
        #[schemars(transform = outline::bootstrap_tokens)]
        pub bootstrap_tokens: Option<Value>,
        /// Where this machine's API server listens.
        #[serde(rename = "localAPIEndpoint")]
        pub local_api_endpoint: Option<LocalApiEndpoint>,
        /// How the machine becomes a Node.
        pub node_registration: Option<NodeRegistration>,
        /// Patches to what kubeadm writes.
        pub patches: Option<Patches>,
        /// Phases to leave out, such as `addon/kube-proxy`.
        pub skip_phases: Option<Vec<String>>,
        /// How long kubeadm waits.
        pub timeouts: Option<KubeadmTimeouts>,
    }

    /// The settings of `kubeadm join`.
    pub struct JoinConfiguration {
        /// Where the cluster's certificate authority is written.
        pub ca_cert_path: Option<String>,
        /// The settings of a machine that joins the control plane.
        pub control_plane: Option<JoinControlPlane>,
        /// How the machine finds and trusts the cluster. Kedge fills what is unset.
        pub discovery: Option<Discovery>,
        /// How the machine becomes a Node.
        pub node_registration: Option<NodeRegistration>,
        /// Patches to what kubeadm writes.
        pub patches: Option<Patches>,
        /// Phases to leave out.
        pub skip_phases: Option<Vec<String>>,
        /// How long kubeadm waits.
        pub timeouts: Option<KubeadmTimeouts>,
    }

    /// The settings of a machine that joins the control plane.
    pub struct JoinControlPlane {
        /// Where this machine's API server listens.
        #[serde(rename = "localAPIEndpoint")]
        pub local_api_endpoint: Option<LocalApiEndpoint>,
    }

    /// Where one machine's API server listens.
    pub struct LocalApiEndpoint {
        /// The address that it tells others; that of the default route if unset.
        pub advertise_address: Option<String>,
        /// The port; 6443 if unset.
        pub bind_port: Option<i32>,
    }

    /// How a machine becomes a Node.
    pub struct NodeRegistration {
        /// The container runtime's socket.
        pub cri_socket: Option<String>,
        /// Checks of kubeadm's whose failure is only a warning.
        pub ignore_preflight_errors: Option<Vec<String>>,
        /// When kubeadm pulls images: `Always`, `IfNotPresent`, the default, or `Never`.
        pub image_pull_policy: Option<String>,
        /// Whether kubeadm pulls one image at a time.
        pub image_pull_serial: Option<bool>,
        /// Further flags of the kubelet.
        pub kubelet_extra_args: Option<Vec<Arg>>,
        /// The Node's name; the host name if unset.
        pub name: Option<String>,
        /// The Node's taints. A control plane machine has kubeadm's if unset, and none if empty.
        pub taints: Option<Vec<NodeTaint>>,
    }

    /// A taint with which a Node registers.
    pub struct NodeTaint {
        /// `NoSchedule`, `PreferNoSchedule` or `NoExecute`.
        pub effect: String,
        /// The key.
        pub key: String,
        /// When it was added.
        pub time_added: Option<String>,
        /// The value.
        pub value: Option<String>,
    }

    /// Patches to the static pods and the kubelet's configuration.
    pub struct Patches {
        /// The folder on the machine that holds them.
        pub directory: Option<String>,
    }

    /// How long kubeadm waits, in seconds.
    pub struct KubeadmTimeouts {
        /// For a part of the control plane to be healthy.
        pub control_plane_component_health_check_seconds: Option<i32>,
        /// To find and trust the cluster.
        pub discovery_seconds: Option<i32>,
        /// For a call to etcd.
        #[serde(rename = "etcdAPICallSeconds")]
        pub etcd_api_call_seconds: Option<i32>,
        /// For the kubelet to be healthy.
        pub kubelet_health_check_seconds: Option<i32>,
        /// For a call to the API server.
        #[serde(rename = "kubernetesAPICallSeconds")]
        pub kubernetes_api_call_seconds: Option<i32>,
        /// For the kubelet to get its certificate.
        pub tls_bootstrap_seconds: Option<i32>,
    }

    /// How a machine finds and trusts the cluster that it joins.
    pub struct Discovery {
        /// With a token.
        pub bootstrap_token: Option<TokenDiscovery>,
        /// With a kubeconfig.
        #[schemars(transform = outline::file_discovery)]
        pub file: Option<Value>,
        /// The token with which the kubelet asks for its certificate.
        pub tls_bootstrap_token: Option<String>,
    }

    /// Finds a cluster with a token.
    pub struct TokenDiscovery {
        /// The API server's `host:port`; the Cluster's endpoint if unset.
        pub api_server_endpoint: Option<String>,
        /// The hashes of the keys to trust, as `sha256:…`; the cluster's own if unset.
        pub ca_cert_hashes: Option<Vec<String>>,
        /// The token. Kedge makes a short-lived one for each machine instead.
        pub token: Option<String>,
        /// Whether any cluster is trusted.
        #[serde(rename = "unsafeSkipCAVerification")]
        pub unsafe_skip_ca_verification: Option<bool>,
    }
}
