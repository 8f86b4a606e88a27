//! A VSphereMachineConfig: what the VMs of a group look like.

use serde_json::Value;

use super::{GROUP, NoStatus, STATE, outline};
use crate::GroupKind;
use crate::fields::{manifest, nothing_required};
use crate::kinds::{Column, Spec};

impl Spec for MachineConfigSpec {
    const KIND: GroupKind = GroupKind { group: GROUP, kind: "VSphereMachineConfig" };
    const PLURAL: &str = "vspheremachineconfigs";
    const COLUMNS: &[Column] = &[
        Column::text("OS", ".spec.osFamily"),
        Column::text("Template", ".spec.template"),
        STATE,
        Column::AGE,
    ];
    type Status = NoStatus;
}

manifest! {
    /// What the VMs of a group look like. A change replaces them.
    #[schemars(transform = nothing_required)]
    pub struct MachineConfigSpec {
        /// `fullClone`, the default, or `linkedClone`, which needs a template with a snapshot.
        pub clone_mode: Option<String>,
        /// The datastore.
        pub datastore: String,
        /// The size of the disk; the template's if unset.
        #[serde(rename = "diskGiB")]
        pub disk_gib: Option<i32>,
        /// The folder; the datacenter's own if unset.
        pub folder: String,
        /// Settings of the operating system.
        #[serde(rename = "hostOSConfiguration")]
        pub host_os_configuration: Option<HostOsConfiguration>,
        /// The memory; 8192 if unset.
        #[serde(rename = "memoryMiB")]
        pub memory_mib: Option<i64>,
        /// The networks of a worker, instead of the datacenter's.
        pub networks: Vec<String>,
        /// The number of CPUs; 2 if unset.
        #[serde(rename = "numCPUs")]
        pub num_cpus: Option<i32>,
        /// `ubuntu` or `redhat`. It cannot change.
        pub os_family: String,
        /// The resource pool.
        pub resource_pool: String,
        /// The storage policy. It cannot change.
        pub storage_policy_name: Option<String>,
        /// The IDs of tags for each VM.
        pub tags: Vec<String>,
        /// The template, which has the cluster's version of Kubernetes.
        pub template: String,
        /// Who can sign in with SSH, and use sudo.
        pub users: Vec<User>,
    }

    /// Someone who can sign in with SSH.
    #[schemars(transform = nothing_required)]
    pub struct User {
        /// The user's name; `capv` if unset.
        pub name: String,
        /// The public keys.
        pub ssh_authorized_keys: Vec<String>,
    }

    /// Settings of the operating system.
    #[schemars(transform = nothing_required)]
    pub struct HostOsConfiguration {
        /// Bottlerocket's settings. Kedge refuses them.
        #[schemars(transform = outline::bottlerocket)]
        pub bottlerocket_configuration: Option<Value>,
        /// More certificate authorities to trust.
        pub cert_bundles: Vec<CertBundle>,
        /// Where the time comes from.
        pub ntp_configuration: Option<NtpConfiguration>,
    }

    /// Certificate authorities to trust.
    pub struct CertBundle {
        /// Their certificates, in PEM.
        pub data: String,
        /// The name of their file.
        pub name: String,
    }

    /// Where the time comes from.
    pub struct NtpConfiguration {
        /// The NTP servers.
        pub servers: Vec<String>,
    }
}
