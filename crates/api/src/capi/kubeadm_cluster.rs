//! kubeadm's settings of a whole cluster.

use std::collections::BTreeMap;

use super::EnvVar;
use crate::fields::manifest;

manifest! {
    /// What kubeadm sets up on every control plane machine.
    pub struct ClusterConfiguration {
        /// The API server.
        pub api_server: Option<ApiServer>,
        /// For how many days a new certificate authority is valid; 3650 if unset.
        pub ca_certificate_validity_period_days: Option<i32>,
        /// For how many days a machine's certificates are valid; 365 if unset.
        pub certificate_validity_period_days: Option<i32>,
        /// Where certificates are kept; `/etc/kubernetes/pki` if unset.
        pub certificates_dir: Option<String>,
        /// The API server's `host:port`; the Cluster's endpoint if unset.
        pub control_plane_endpoint: Option<String>,
        /// The controller manager.
        pub controller_manager: Option<Component>,
        /// The image of CoreDNS.
        pub dns: Option<DnsImage>,
        /// The type of keys: `RSA-2048`, the default, `RSA-3072`, `RSA-4096`, `ECDSA-P256` or
        /// `ECDSA-P384`.
        pub encryption_algorithm: Option<String>,
        /// Where the cluster keeps its data.
        pub etcd: Option<Etcd>,
        /// kubeadm's own feature gates.
        pub feature_gates: Option<BTreeMap<String, bool>>,
        /// The registry and path of the control plane's images.
        pub image_repository: Option<String>,
        /// The scheduler.
        pub scheduler: Option<Component>,
    }

    /// The API server's static pod.
    pub struct ApiServer {
        /// Further names and addresses in its certificate.
        #[serde(rename = "certSANs")]
        pub cert_sans: Option<Vec<String>>,
        /// Further flags.
        pub extra_args: Option<Vec<Arg>>,
        /// Further environment variables.
        pub extra_envs: Option<Vec<EnvVar>>,
        /// Further paths of the machine to mount.
        pub extra_volumes: Option<Vec<HostPathMount>>,
    }

    /// The static pod of the controller manager or the scheduler.
    pub struct Component {
        /// Further flags.
        pub extra_args: Option<Vec<Arg>>,
        /// Further environment variables.
        pub extra_envs: Option<Vec<EnvVar>>,
        /// Further paths of the machine to mount.
        pub extra_volumes: Option<Vec<HostPathMount>>,
    }

    /// A flag of a program.
    pub struct Arg {
        /// Its name, without dashes.
        pub name: String,
        /// Its value, which may be empty.
        #[schemars(required)]
        pub value: Option<String>,
    }

    /// A path of the machine, mounted in a static pod.
    pub struct HostPathMount {
        /// The path on the machine.
        pub host_path: String,
        /// The path in the container.
        pub mount_path: String,
        /// The volume's name.
        pub name: String,
        /// What must be there, such as `File` or `DirectoryOrCreate`.
        pub path_type: Option<String>,
        /// Whether the container may only read it.
        pub read_only: Option<bool>,
    }

    /// The image of CoreDNS.
    pub struct DnsImage {
        /// Its registry and path; the cluster's if unset.
        pub image_repository: Option<String>,
        /// Its tag; kubeadm's choice if unset.
        pub image_tag: Option<String>,
    }

    /// Where a cluster keeps its data. At most one is set.
    pub struct Etcd {
        /// An etcd that runs elsewhere.
        pub external: Option<ExternalEtcd>,
        /// A member on each machine.
        pub local: Option<LocalEtcd>,
    }

    /// An etcd that runs outside the control plane's machines.
    pub struct ExternalEtcd {
        /// The file with its certificate authority.
        pub ca_file: String,
        /// The file with the API server's client certificate.
        pub cert_file: String,
        /// The URLs of its members.
        pub endpoints: Vec<String>,
        /// The file with the key of the client certificate.
        pub key_file: String,
    }

    /// An etcd member that kubeadm runs as a static pod.
    pub struct LocalEtcd {
        /// Where its data is; `/var/lib/etcd` if unset.
        pub data_dir: Option<String>,
        /// Further flags.
        pub extra_args: Option<Vec<Arg>>,
        /// Further environment variables.
        pub extra_envs: Option<Vec<EnvVar>>,
        /// Its image's registry and path; the cluster's if unset.
        pub image_repository: Option<String>,
        /// Its image's tag; kubeadm's choice if unset.
        pub image_tag: Option<String>,
        /// Further names and addresses in the certificate that it shows to other members.
        #[serde(rename = "peerCertSANs")]
        pub peer_cert_sans: Option<Vec<String>>,
        /// Further names and addresses in the certificate that it shows to clients.
        #[serde(rename = "serverCertSANs")]
        pub server_cert_sans: Option<Vec<String>>,
    }
}

impl Arg {
    /// The flag `--name=value`.
    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { name: name.into(), value: Some(value.into()) }
    }
}
