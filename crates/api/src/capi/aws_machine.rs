//! An AWSMachine, which is one EC2 instance, and its template.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{
    Ami, CLUSTER, ElasticIpPool, INFRASTRUCTURE_GROUP, InstanceMetadataOptions, LegacyCondition,
    MachineAddress, PrivateDnsName, READY, ResourceRef, SpotMarketOptions, TemplateMetadata,
    Volume, outline,
};
use crate::GroupKind;
use crate::fields::manifest;
use crate::kinds::{Column, Spec};

impl Spec for AwsMachineSpec {
    const KIND: GroupKind = GroupKind { group: INFRASTRUCTURE_GROUP, kind: "AWSMachine" };
    const PLURAL: &str = "awsmachines";
    const COLUMNS: &[Column] = &[
        CLUSTER,
        Column::text("State", ".status.instanceState"),
        READY,
        Column::text("InstanceID", ".spec.providerID"),
        Column::text("Machine", r#".metadata.ownerReferences[?(@.kind=="Machine")].name"#),
    ];
    type Status = AwsMachineStatus;
}

impl Spec for AwsMachineTemplateSpec {
    const KIND: GroupKind = GroupKind { group: INFRASTRUCTURE_GROUP, kind: "AWSMachineTemplate" };
    const PLURAL: &str = "awsmachinetemplates";
    type Status = AwsMachineTemplateStatus;
}

manifest! {
    /// The EC2 instance of a Machine.
    pub struct AwsMachineSpec {
        /// Further security groups.
        pub additional_security_groups: Option<Vec<ResourceRef>>,
        /// Tags on the instance, besides those of its control plane.
        pub additional_tags: Option<BTreeMap<String, String>>,
        /// The image; EKS's for the Machine's version if unset.
        pub ami: Option<Ami>,
        /// Whether its first IPv6 address never changes: `enabled` or `disabled`.
        #[serde(rename = "assignPrimaryIPv6")]
        pub assign_primary_ipv6: Option<String>,
        /// The capacity reservation to launch into.
        pub capacity_reservation_id: Option<String>,
        /// `Open`, `None` or `CapacityReservationsOnly`.
        pub capacity_reservation_preference: Option<String>,
        /// How user data reaches cloud-init.
        pub cloud_init: Option<CloudInit>,
        /// Features of the processor.
        pub cpu_options: Option<CpuOptions>,
        /// If present, a dedicated host is allocated for it.
        pub dynamic_host_allocation: Option<HostAllocation>,
        /// Where its public address comes from.
        pub elastic_ip_pool: Option<ElasticIpPool>,
        /// `host` to restart on the same dedicated host, or `default`.
        pub host_affinity: Option<String>,
        /// The dedicated host that it runs on.
        #[serde(rename = "hostID")]
        pub host_id: Option<String>,
        /// The instance profile.
        pub iam_instance_profile: Option<String>,
        /// User data in Ignition's format. Kedge refuses it.
        #[schemars(transform = outline::ignition)]
        pub ignition: Option<Value>,
        /// The operating system in `imageLookupFormat`.
        #[serde(rename = "imageLookupBaseOS")]
        pub image_lookup_base_os: Option<String>,
        /// The pattern of the image's name, with `{{.BaseOS}}` and `{{.K8sVersion}}`.
        pub image_lookup_format: Option<String>,
        /// The account that owns the image.
        pub image_lookup_org: Option<String>,
        /// The instance's ID. Kedge fills it.
        #[serde(rename = "instanceID")]
        pub instance_id: Option<String>,
        /// The instance metadata service.
        pub instance_metadata_options: Option<InstanceMetadataOptions>,
        /// The instance type.
        pub instance_type: String,
        /// `OnDemand`, `Spot` or `CapacityBlock`.
        pub market_type: Option<String>,
        /// `interface`, the default, or `efa`.
        pub network_interface_type: Option<String>,
        /// The IDs of up to two network interfaces to attach, instead of a new one.
        pub network_interfaces: Option<Vec<String>>,
        /// Further volumes.
        pub non_root_volumes: Option<Vec<Volume>>,
        /// The placement group.
        pub placement_group_name: Option<String>,
        /// The partition of the placement group, from 1 to 7.
        pub placement_group_partition: Option<i32>,
        /// Its host name.
        pub private_dns_name: Option<PrivateDnsName>,
        /// The ID that its Node has for it. Kedge fills it.
        #[serde(rename = "providerID")]
        pub provider_id: Option<String>,
        /// Whether it has a public address; as its subnet says if unset.
        #[serde(rename = "publicIP")]
        pub public_ip: Option<bool>,
        /// The root volume.
        pub root_volume: Option<Volume>,
        /// Security groups to use in place of the cluster's, by role.
        pub security_group_overrides: Option<BTreeMap<String, String>>,
        /// If present, even when empty, it is a spot instance.
        pub spot_market_options: Option<SpotMarketOptions>,
        /// The EC2 key pair; the control plane's if unset. Empty means no key.
        pub ssh_key_name: Option<String>,
        /// The subnet; one of the cluster's if unset.
        pub subnet: Option<ResourceRef>,
        /// `default`, `dedicated` or `host`.
        pub tenancy: Option<String>,
        /// Whether user data is sent without compression.
        pub uncompressed_user_data: Option<bool>,
    }

    /// How user data reaches cloud-init.
    pub struct CloudInit {
        /// Whether it is given to EC2 as it is, and not through a secret.
        pub insecure_skip_secrets_manager: Option<bool>,
        /// How many secrets hold it.
        pub secret_count: Option<i32>,
        /// How the names of those secrets begin.
        pub secret_prefix: Option<String>,
        /// `secrets-manager` or `ssm-parameter-store`.
        pub secure_secrets_backend: Option<String>,
    }

    /// Features of an instance's processor.
    pub struct CpuOptions {
        /// `Disabled` or `AMDEncryptedVirtualizationNestedPaging`.
        pub confidential_compute: Option<String>,
        /// `enabled` or `disabled`.
        pub nested_virtualization: Option<String>,
    }

    /// A dedicated host that is allocated for one instance.
    pub struct HostAllocation {
        /// Tags on the host.
        pub tags: Option<BTreeMap<String, String>>,
    }

    /// Where an instance stands.
    pub struct AwsMachineStatus {
        /// Its addresses.
        pub addresses: Option<Vec<MachineAddress>>,
        /// The state of the object, in the form that other tools read.
        pub conditions: Option<Vec<LegacyCondition>>,
        /// The dedicated host that was allocated for it.
        pub dedicated_host: Option<DedicatedHost>,
        /// A lasting failure, for people.
        pub failure_message: Option<String>,
        /// A lasting failure, for programs.
        pub failure_reason: Option<String>,
        /// Its state in EC2, such as `running`.
        pub instance_state: Option<String>,
        /// Whether EC2 may take it back, as it may a spot instance.
        pub interruptible: Option<bool>,
        /// Whether it runs.
        pub ready: bool,
    }

    /// A dedicated host.
    pub struct DedicatedHost {
        /// Its ID.
        pub id: Option<String>,
    }

    /// What the AWSMachines of a MachineDeployment or MachineSet are copied from.
    pub struct AwsMachineTemplateSpec {
        /// What is copied.
        pub template: AwsMachineResource,
    }

    /// What an AWSMachine is copied from.
    pub struct AwsMachineResource {
        /// Its labels and annotations.
        pub metadata: Option<TemplateMetadata>,
        /// Its spec.
        pub spec: AwsMachineSpec,
    }

    /// What a template's nodes would offer. An autoscaler reads it to scale up from none.
    pub struct AwsMachineTemplateStatus {
        /// Their resources, such as `cpu` and `memory`, as Kubernetes writes quantities.
        #[schemars(transform = outline::quantities)]
        pub capacity: Option<BTreeMap<String, Value>>,
        /// The state of the object, in the form that other tools read.
        pub conditions: Option<Vec<LegacyCondition>>,
        /// Their platform.
        pub node_info: Option<NodePlatform>,
    }

    /// The platform of a node.
    pub struct NodePlatform {
        /// `amd64` or `arm64`.
        pub architecture: Option<String>,
        /// `linux` or `windows`.
        pub operating_system: Option<String>,
    }
}
