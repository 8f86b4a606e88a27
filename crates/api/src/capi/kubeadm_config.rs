//! A KubeadmConfig, which says how a machine founds or joins a cluster with kubeadm.

use serde_json::Value;

use super::{
    BOOTSTRAP_GROUP, BootstrapInitialization, CLUSTER, ClusterConfiguration, Condition,
    ConfigTemplateStatus, DiskSetup, File, InitConfiguration, JoinConfiguration, MachineDeprecated,
    Ntp, PAUSED, TemplateMetadata, User, outline,
};
use crate::GroupKind;
use crate::fields::manifest;
use crate::kinds::{Column, Spec};

impl Spec for KubeadmConfigSpec {
    const KIND: GroupKind = GroupKind { group: BOOTSTRAP_GROUP, kind: "KubeadmConfig" };
    const PLURAL: &str = "kubeadmconfigs";
    const COLUMNS: &[Column] = &[
        CLUSTER,
        PAUSED,
        Column::text("Data secret created", ".status.initialization.dataSecretCreated"),
        Column::AGE,
    ];
    type Status = KubeadmConfigStatus;
}

impl Spec for KubeadmConfigTemplateSpec {
    const KIND: GroupKind = GroupKind { group: BOOTSTRAP_GROUP, kind: "KubeadmConfigTemplate" };
    const PLURAL: &str = "kubeadmconfigtemplates";
    const COLUMNS: &[Column] = &[
        Column::text(
            "ClusterClass",
            r#".metadata.ownerReferences[?(@.kind=="ClusterClass")].name"#,
        ),
        Column::text("Cluster", r#".metadata.ownerReferences[?(@.kind=="Cluster")].name"#)
            .or(CLUSTER.json_path),
        Column::AGE,
    ];
    type Status = ConfigTemplateStatus;
}

manifest! {
    /// How one machine founds or joins a cluster with kubeadm.
    pub struct KubeadmConfigSpec {
        /// Commands to run very early, on every boot.
        pub boot_commands: Option<Vec<String>>,
        /// The settings of the whole cluster, for the machine that founds it.
        pub cluster_configuration: Option<ClusterConfiguration>,
        /// Partitions and file systems to make.
        #[schemars(transform = outline::kubeadm_disks)]
        pub disk_setup: Option<DiskSetup>,
        /// Files to write.
        #[schemars(transform = outline::kubeadm_files)]
        pub files: Option<Vec<File>>,
        /// The form of the user data: `cloud-config`, the default.
        pub format: Option<String>,
        /// Settings of Ignition, which Kedge does not write.
        #[schemars(transform = outline::container_linux)]
        pub ignition: Option<Value>,
        /// The settings of the machine that founds the cluster.
        pub init_configuration: Option<InitConfiguration>,
        /// The settings of a machine that joins.
        pub join_configuration: Option<JoinConfiguration>,
        /// Mounts, each as the fields of a line of `fstab`.
        pub mounts: Option<Vec<Vec<String>>>,
        /// The time service.
        pub ntp: Option<Ntp>,
        /// Commands to run after kubeadm.
        pub post_kubeadm_commands: Option<Vec<String>>,
        /// Commands to run before kubeadm.
        pub pre_kubeadm_commands: Option<Vec<String>>,
        /// Users to add.
        pub users: Option<Vec<User>>,
        /// How much kubeadm logs, as its flag `--v`.
        pub verbosity: Option<i32>,
    }

    /// Where a kubeadm config stands.
    pub struct KubeadmConfigStatus {
        /// The state of the object, in the form that other tools read.
        pub conditions: Option<Vec<Condition>>,
        /// The Secret that holds the user data.
        pub data_secret_name: Option<String>,
        /// What only older readers need.
        pub deprecated: Option<MachineDeprecated>,
        /// What has been reached once.
        pub initialization: Option<BootstrapInitialization>,
        /// The `metadata.generation` that this status is about.
        pub observed_generation: Option<i64>,
    }

    /// What the KubeadmConfigs of a MachineDeployment or MachineSet are copied from.
    pub struct KubeadmConfigTemplateSpec {
        /// What is copied. It may be empty.
        pub template: KubeadmConfigResource,
    }

    /// What a KubeadmConfig is copied from.
    pub struct KubeadmConfigResource {
        /// Its labels and annotations.
        pub metadata: Option<TemplateMetadata>,
        /// Its spec.
        pub spec: Option<KubeadmConfigSpec>,
    }
}
