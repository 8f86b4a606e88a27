//! A Cluster: the whole of one cluster, apart from where its machines run.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{
    BundlesSpec, ClusterNetwork, ClusterStatus, ControlPlaneConfiguration, DatacenterConfigSpec,
    EtcdConfiguration, GROUP, HealthCheckSettings, MachineConfigSpec, OidcConfigSpec, Ref, STATE,
    SYSTEM_NAMESPACE, WorkerGroup, outline,
};
use crate::fields::{manifest, nothing_required};
use crate::kinds::{Column, Spec};
use crate::{GroupKind, ObjectKey};

impl Spec for ClusterSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "Cluster" };
    const PLURAL: &str = "clusters";
    const COLUMNS: &[Column] = &[
        Column::text("Version", ".spec.kubernetesVersion"),
        Column::text("Ready", r#".status.conditions[?(@.type=="Ready")].status"#),
        STATE,
        Column::text("Endpoint", ".spec.controlPlaneConfiguration.endpoint.host").wide(),
        Column::AGE,
    ];
    type Status = ClusterStatus;
}

manifest! {
    /// A kubeadm cluster on vSphere.
    #[schemars(transform = nothing_required)]
    pub struct ClusterSpec {
        /// The Bundles object that gives versions and images.
        pub bundles_ref: Option<BundlesRef>,
        /// The addresses of pods and services, and the CNI.
        pub cluster_network: ClusterNetwork,
        /// The control plane.
        pub control_plane_configuration: ControlPlaneConfiguration,
        /// The VSphereDatacenterConfig.
        pub datacenter_ref: Ref,
        /// The release of EKS Anywhere whose bundle gives versions and images.
        pub eksa_version: Option<String>,
        /// What the API server encrypts before it goes to etcd.
        pub etcd_encryption: Option<Vec<EtcdEncryption>>,
        /// Puts etcd on machines of its own. It cannot be added or removed later.
        pub external_etcd_configuration: Option<EtcdConfiguration>,
        /// A FluxConfig. Kedge refuses it.
        pub git_ops_ref: Option<Ref>,
        /// An OIDCConfig.
        pub identity_provider_refs: Option<Vec<Ref>>,
        /// The minor version, such as `1.33`.
        pub kubernetes_version: String,
        /// A licence for extended support. Kedge checks no licence.
        pub license_token: Option<String>,
        /// When machines are replaced, unless their group says otherwise.
        pub machine_health_check: Option<HealthCheckSettings>,
        /// The cluster that manages this one; itself if unset.
        pub management_cluster: Option<ManagementCluster>,
        /// Curated packages. Kedge refuses all but `disable: true`.
        #[schemars(transform = outline::packages)]
        pub packages: Option<Value>,
        /// Lets AWS trust the cluster's service accounts.
        pub pod_iam_config: Option<PodIamConfig>,
        /// The proxy through which machines pull images.
        pub proxy_configuration: Option<ProxyConfiguration>,
        /// The registry from which machines pull images.
        pub registry_mirror_configuration: Option<RegistryMirror>,
        /// The groups of workers.
        pub worker_node_group_configurations: Vec<WorkerGroup>,
    }

    /// Names a Bundles object.
    #[schemars(transform = nothing_required)]
    pub struct BundlesRef {
        /// Its `group/version`.
        pub api_version: String,
        /// Its `metadata.name`.
        pub name: String,
        /// Its namespace.
        pub namespace: String,
    }

    /// Names the cluster that manages another.
    pub struct ManagementCluster {
        /// The name of its Cluster object.
        pub name: Option<String>,
    }

    /// Lets AWS trust the cluster's service accounts.
    pub struct PodIamConfig {
        /// The URL that tokens name as their issuer.
        pub service_account_issuer: String,
    }

    /// An HTTP proxy.
    #[schemars(transform = nothing_required)]
    pub struct ProxyConfiguration {
        /// The proxy for HTTP.
        pub http_proxy: String,
        /// The proxy for HTTPS.
        pub https_proxy: String,
        /// What is reached directly, besides the cluster itself and vCenter.
        pub no_proxy: Vec<String>,
    }

    /// A registry that holds copies of the images.
    #[schemars(transform = nothing_required)]
    pub struct RegistryMirror {
        /// Whether to sign in, with the Secret `eksa-system/registry-credentials`.
        pub authenticate: Option<bool>,
        /// The certificate of its authority, in PEM.
        pub ca_cert_content: Option<String>,
        /// Its host name or address.
        pub endpoint: String,
        /// Whether to accept any certificate.
        pub insecure_skip_verify: Option<bool>,
        /// Where it keeps each registry's images; those of `public.ecr.aws` at its root if unset.
        pub oci_namespaces: Vec<OciNamespace>,
        /// Its port; 443 if unset.
        pub port: Option<String>,
    }

    /// Where a mirror keeps one registry's images.
    pub struct OciNamespace {
        /// The path in the mirror.
        pub namespace: String,
        /// The registry's host name.
        pub registry: String,
    }

    /// Resources that are encrypted in etcd.
    pub struct EtcdEncryption {
        /// Who holds the keys. The first encrypts, and all decrypt.
        pub providers: Vec<EncryptionProvider>,
        /// The resources, such as `secrets`.
        pub resources: Vec<String>,
    }

    /// Who holds a key.
    pub struct EncryptionProvider {
        /// A KMS plugin on each control plane machine.
        pub kms: KmsProvider,
    }

    /// A KMS plugin.
    pub struct KmsProvider {
        /// How many keys are kept in memory; 1000 if unset.
        pub cachesize: Option<i32>,
        /// Its name, which is stored with what it encrypts.
        pub name: String,
        /// Its socket, such as `unix:///var/run/kmsplugin/socket.sock`.
        pub socket_listen_address: String,
        /// How long a call may take; 3s if unset.
        pub timeout: Option<String>,
    }
}

impl ClusterSpec {
    /// Whether the Cluster with this name manages itself.
    pub fn is_self_managed(&self, name: &str) -> bool {
        let manager = self.management_cluster.as_ref().and_then(|it| it.name.as_deref());
        manager.is_none_or(|manager| manager.is_empty() || manager == name)
    }

    /// The groups of workers, each with its name. Only the first may go without one.
    pub fn worker_groups(&self) -> impl Iterator<Item = (&str, &WorkerGroup)> {
        self.worker_node_group_configurations.iter().map(|group| (group.name(), group))
    }

    /// The reference to a VSphereMachineConfig of each group: control plane, etcd, then workers.
    pub fn machine_refs(&self) -> impl Iterator<Item = &Ref> {
        let etcd = self.external_etcd_configuration.iter().map(|it| &it.machine_group_ref);
        let workers = self.worker_node_group_configurations.iter().map(|it| &it.machine_group_ref);
        [&self.control_plane_configuration.machine_group_ref].into_iter().chain(etcd).chain(workers)
    }

    /// The configs that a Cluster in this namespace names, whether or not they exist.
    pub fn configs(&self, namespace: &str) -> BTreeSet<ObjectKey> {
        let machines = self.machine_refs().map(|it| (MachineConfigSpec::KIND, it));
        let providers = self.identity_provider_refs.iter().flatten();
        let providers = providers.map(|it| (OidcConfigSpec::KIND, it));
        let all =
            machines.chain(providers).chain([(DatacenterConfigSpec::KIND, &self.datacenter_ref)]);
        all.map(|(kind, it)| kind.key(namespace, &it.name)).collect()
    }

    /// The Bundles object that it names.
    pub fn bundles(&self) -> Option<ObjectKey> {
        let it = self.bundles_ref.as_ref().filter(|it| !it.name.is_empty())?;
        let namespace = if it.namespace.is_empty() { SYSTEM_NAMESPACE } else { &it.namespace };
        Some(BundlesSpec::KIND.key(namespace, &it.name))
    }

    /// Whether it needs a login for its registry mirror.
    pub fn signs_in_to_mirror(&self) -> bool {
        self.registry_mirror_configuration.as_ref().is_some_and(|it| it.authenticate == Some(true))
    }
}

impl RegistryMirror {
    /// Its host and port, as in the name of an image.
    pub fn authority(&self) -> String {
        let port = self.port.as_deref().filter(|port| !port.is_empty()).unwrap_or("443");
        match self.endpoint.parse::<std::net::Ipv6Addr>() {
            Ok(address) => format!("[{address}]:{port}"),
            Err(_) => format!("{}:{port}", self.endpoint),
        }
    }

    /// Each registry that it stands in for, with the path under which it keeps that one's images.
    pub fn namespaces(&self) -> Vec<(&str, &str)> {
        match self.oci_namespaces.as_slice() {
            [] => vec![("public.ecr.aws", "")],
            all => all.iter().map(|it| (&*it.registry, it.namespace.trim_matches('/'))).collect(),
        }
    }
}
