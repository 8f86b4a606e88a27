//! Every kind of resource, shared by all dialects.

pub mod addons;
pub mod autoscaling;
pub mod child;
pub mod ec2;
pub mod eks;
pub mod etcd;
pub mod export;
pub mod hold;
pub mod iam;
pub mod kubeadm;
pub mod kubeconfig;
pub mod machine;
mod tags;
pub mod vsphere;
pub mod workload;

pub use tags::Retag;

use kedge_api::ObjectKey;

use crate::{Kind, Observable, ResourceId};

/// The registry.
pub static KINDS: &[Kind] = &[
    Kind::of::<addons::Addon>(),
    Kind::of::<autoscaling::LifecycleHook>(),
    Kind::of::<autoscaling::PoolGroup>(),
    Kind::of::<autoscaling::ScalingGroup>(),
    Kind::of::<child::Child>(),
    Kind::of::<ec2::Instance>(),
    Kind::of::<ec2::LaunchTemplate>(),
    Kind::of::<ec2::Network>(),
    Kind::of::<ec2::SecurityGroup>(),
    Kind::of::<eks::AccessEntry>(),
    Kind::of::<eks::Addon>(),
    Kind::of::<eks::Capability>(),
    Kind::of::<eks::Cluster>(),
    Kind::of::<eks::FargateProfile>(),
    Kind::of::<eks::IdentityProvider>(),
    Kind::of::<eks::node_access::NodeEntries>(),
    Kind::of::<eks::node_access::NodeMappings>(),
    Kind::of::<eks::Nodegroup>(),
    Kind::of::<eks::PodIdentity>(),
    Kind::of::<etcd::Membership>(),
    Kind::of::<export::DataKey>(),
    Kind::of::<hold::Hold>(),
    Kind::of::<iam::Group>(),
    Kind::of::<iam::InstanceProfile>(),
    Kind::of::<iam::OidcProvider>(),
    Kind::of::<iam::Policy>(),
    Kind::of::<iam::Role>(),
    Kind::of::<iam::ServiceLinkedRole>(),
    Kind::of::<iam::User>(),
    Kind::of::<kubeadm::Cluster>(),
    Kind::of::<kubeadm::JoinToken>(),
    Kind::of::<kubeadm::upkeep::Settings>(),
    Kind::of::<kubeadm::upkeep::SystemImage>(),
    Kind::of::<kubeconfig::Kubeconfig>(),
    Kind::of::<machine::Group>(),
    Kind::of::<machine::Drain>(),
    Kind::of::<vsphere::VirtualMachine>(),
    Kind::of::<workload::AwsAuth>(),
    Kind::of::<workload::Bundled>(),
    Kind::of::<workload::CniEnvironment>(),
    Kind::of::<workload::EniConfigs>(),
    Kind::of::<workload::Node>(),
];

/// The kind with this [`KIND`](crate::Observable::KIND).
pub fn kind(name: &str) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.name == name)
}

/// The objects in the store that a resource is kept in. Most are in the cloud, and have none.
pub(crate) fn homes(id: &ResourceId) -> Vec<ObjectKey> {
    match id.kind.as_str() {
        child::Child::KIND => vec![child::Child::key(id)],
        export::DataKey::KIND => vec![export::DataKey::place(id).0],
        kubeconfig::Kubeconfig::KIND => vec![kubeconfig::Kubeconfig::key(id)],
        kubeadm::Cluster::KIND => kubeadm::Cluster::secrets(id),
        _ => Vec::new(),
    }
}
