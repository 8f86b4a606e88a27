//! A VSphereMachine, which is a virtual machine, and the template that it is copied from.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{
    CLUSTER, ConfigTemplateStatus, INFRASTRUCTURE_GROUP, LegacyCondition, MachineAddress,
    NewerConditions, READY, TemplateMetadata, VmNetwork, VmNetworkStatus, outline,
};
use crate::GroupKind;
use crate::fields::manifest;
use crate::kinds::{Column, Spec};

impl Spec for VsphereMachineSpec {
    const KIND: GroupKind = GroupKind { group: INFRASTRUCTURE_GROUP, kind: "VSphereMachine" };
    const PLURAL: &str = "vspheremachines";
    const COLUMNS: &[Column] = &[
        CLUSTER,
        READY,
        Column::text("ProviderID", ".spec.providerID"),
        Column::text("Machine", r#".metadata.ownerReferences[?(@.kind=="Machine")].name"#).wide(),
        Column::AGE,
    ];
    type Status = VsphereMachineStatus;
}

impl Spec for VsphereMachineTemplateSpec {
    const KIND: GroupKind =
        GroupKind { group: INFRASTRUCTURE_GROUP, kind: "VSphereMachineTemplate" };
    const PLURAL: &str = "vspheremachinetemplates";
    type Status = ConfigTemplateStatus;
}

manifest! {
    /// A virtual machine that is cloned from a template.
    pub struct VsphereMachineSpec {
        /// New sizes for the template's disks after the first.
        #[serde(rename = "additionalDisksGiB")]
        pub additional_disks_gib: Option<Vec<i32>>,
        /// `fullClone`, or `linkedClone`: the default if the template has a snapshot.
        pub clone_mode: Option<String>,
        /// The key that encrypts it.
        #[serde(rename = "cryptoKeyID")]
        pub crypto_key_id: Option<String>,
        /// The storage policy that encrypts it.
        pub crypto_profile: Option<String>,
        /// Further advanced settings.
        #[serde(rename = "customVMXKeys")]
        pub custom_vmx_keys: Option<BTreeMap<String, String>>,
        /// Empty disks to add.
        pub data_disks: Option<Vec<DataDisk>>,
        /// The datacenter's name or path.
        pub datacenter: Option<String>,
        /// The datastore's name or path.
        pub datastore: Option<String>,
        /// The size of the first disk; the template's if unset, and in a linked clone.
        #[serde(rename = "diskGiB")]
        pub disk_gib: Option<i32>,
        /// The zone that it runs in.
        pub failure_domain: Option<String>,
        /// The folder's name or path.
        pub folder: Option<String>,
        /// Whether the traffic of fault tolerance is encrypted.
        pub ft_encryption_mode: Option<String>,
        /// How long `trySoft` waits for the guest to shut down, such as `5m`.
        pub guest_soft_power_off_timeout: Option<String>,
        /// The virtual hardware to upgrade to, such as `vmx-19`.
        pub hardware_version: Option<String>,
        /// Its memory.
        #[serde(rename = "memoryMiB")]
        pub memory_mib: Option<i64>,
        /// Whether vMotion is encrypted.
        pub migrate_encryption: Option<String>,
        /// How it is named in vCenter; as its Machine if unset.
        pub naming_strategy: Option<VmNaming>,
        /// Whether the guest can run virtual machines.
        #[serde(rename = "nestedHV")]
        pub nested_hv: Option<bool>,
        /// Its network cards.
        pub network: VmNetwork,
        /// Its virtual processors.
        #[serde(rename = "numCPUs")]
        pub num_cpus: Option<i32>,
        /// How many of them share a socket.
        pub num_cores_per_socket: Option<i32>,
        /// `Linux`, the default.
        pub os: Option<String>,
        /// Devices to pass through.
        #[schemars(transform = outline::pci_devices)]
        pub pci_devices: Option<Value>,
        /// How it is stopped before it is deleted: `hard`, the default, `soft` or `trySoft`.
        pub power_off_mode: Option<String>,
        /// `vsphere://` and its BIOS UUID. Kedge fills it.
        #[serde(rename = "providerID")]
        pub provider_id: Option<String>,
        /// The resource pool's name or path.
        pub resource_pool: Option<String>,
        /// Its reservations, limits and shares.
        #[schemars(transform = outline::vm_resources)]
        pub resources: Option<Value>,
        /// The vCenter; the VSphereCluster's if unset.
        pub server: Option<String>,
        /// The snapshot that a linked clone starts from; the current one if unset.
        pub snapshot: Option<String>,
        /// The storage policy of its disks.
        pub storage_policy_name: Option<String>,
        /// The IDs of tags to attach.
        #[serde(rename = "tagIDs")]
        pub tag_ids: Option<Vec<String>>,
        /// The name, path or instance UUID of what is cloned.
        pub template: String,
        /// The digest of the vCenter's certificate; the VSphereCluster's if unset.
        pub thumbprint: Option<String>,
    }

    /// An empty disk to add.
    pub struct DataDisk {
        /// Tells it from the others.
        pub name: String,
        /// `Thin`, `Thick` or `EagerlyZeroed`; the datastore's default if unset.
        pub provisioning_mode: Option<String>,
        /// Its size.
        #[serde(rename = "sizeGiB")]
        pub size_gib: i32,
    }

    /// How a virtual machine is named.
    pub struct VmNaming {
        /// Text with `{{ .machine.name }}`.
        pub template: Option<String>,
    }

    /// Where a virtual machine stands.
    pub struct VsphereMachineStatus {
        /// Its addresses.
        pub addresses: Option<Vec<MachineAddress>>,
        /// The state of the object, in the older form.
        pub conditions: Option<Vec<LegacyCondition>>,
        /// A lasting failure, for people.
        pub failure_message: Option<String>,
        /// A lasting failure, for programs.
        pub failure_reason: Option<String>,
        /// Its network cards.
        pub network: Option<Vec<VmNetworkStatus>>,
        /// Whether it runs and has an address.
        pub ready: bool,
        /// What newer readers need.
        pub v1beta2: Option<NewerConditions>,
    }

    /// What the VSphereMachines of a group are copied from.
    pub struct VsphereMachineTemplateSpec {
        /// What is copied.
        pub template: VsphereMachineResource,
    }

    /// What a VSphereMachine is copied from.
    pub struct VsphereMachineResource {
        /// Its labels and annotations.
        pub metadata: Option<TemplateMetadata>,
        /// Its spec.
        pub spec: VsphereMachineSpec,
    }
}
