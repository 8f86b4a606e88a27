//! Drivers that observe and change AWS through the official SDK.
//!
//! The SDK is the only path to AWS: the sandbox, too, is reached through it.

mod admission;
mod autoscaling;
mod calls;
mod clients;
mod ec2;
mod eks;
mod iam;
mod identity;
mod in_process;
mod metrics;
pub mod permissions;
mod pool_group;
mod ssm;

use kedge_plan::driver::Drivers;
use kedge_plan::resources::autoscaling::{LifecycleHook, PoolGroup, ScalingGroup};
use kedge_plan::resources::ec2::group_search::MatchingGroups;
use kedge_plan::resources::ec2::image::{Architecture, MachineImage, NewestImage, Parameter};
use kedge_plan::resources::ec2::instance::Survivors;
use kedge_plan::resources::ec2::{
    Capacity, Console, Instance, Interfaces, LaunchTemplate, MatchingSubnets, Network, Part,
    SecurityGroup, Topology, Vm, Vpc, Zones,
};
use kedge_plan::resources::eks::access_entry::Caller;
use kedge_plan::resources::eks::addon::AddonVersions;
use kedge_plan::resources::eks::cluster::ClusterVersions;
use kedge_plan::resources::eks::node_access::{LiveProfiles, NodeEntries};
use kedge_plan::resources::eks::{
    AccessEntry, Addon, Capability, Cluster, FargateProfile, IdentityProvider, Nodegroup,
    PodIdentity,
};
use kedge_plan::resources::iam::oidc_provider::RolesOfProvider;
use kedge_plan::resources::iam::policy::HoldersOfPolicy;
use kedge_plan::resources::iam::role::ProfilesOfRole;
use kedge_plan::resources::iam::user::BelongingsOfUser;
use kedge_plan::resources::iam::{
    Group, InstanceProfile, OidcProvider, Policy, Role, ServiceLinkedRole, User,
};

pub use clients::Aws;
pub use metrics::register_metrics;

impl Aws {
    /// The driver of every AWS resource and lookup.
    pub fn drivers(&self) -> Drivers {
        Drivers::default()
            .resource::<Addon>(self.clone())
            .lookup::<AddonVersions>(self.clone())
            .resource::<Cluster>(self.clone())
            .lookup::<ClusterVersions>(self.clone())
            .resource::<Nodegroup>(self.clone())
            .resource::<ScalingGroup>(self.clone())
            .resource::<PoolGroup>(self.clone())
            .resource::<LifecycleHook>(self.clone())
            .resource::<Instance>(self.clone())
            .lookup::<Vm>(self.clone())
            .lookup::<Survivors>(self.clone())
            .lookup::<Console>(self.clone())
            .lookup::<MatchingSubnets>(self.clone())
            .lookup::<Capacity>(self.clone())
            .resource::<LaunchTemplate>(self.clone())
            .lookup::<MachineImage>(self.clone())
            .lookup::<NewestImage>(self.clone())
            .lookup::<Parameter>(self.clone())
            .lookup::<Architecture>(self.clone())
            .lookup::<MatchingGroups>(self.clone())
            .resource::<AccessEntry>(self.clone())
            .lookup::<Caller>(self.clone())
            .resource::<NodeEntries>(self.clone())
            .lookup::<LiveProfiles>(self.clone())
            .resource::<Capability>(self.clone())
            .resource::<FargateProfile>(self.clone())
            .resource::<IdentityProvider>(self.clone())
            .resource::<PodIdentity>(self.clone())
            .resource::<Network>(self.clone())
            .lookup::<Part<Vpc>>(self.clone())
            .lookup::<Topology>(self.clone())
            .lookup::<Zones>(self.clone())
            .resource::<SecurityGroup>(self.clone())
            .lookup::<Interfaces>(self.clone())
            .resource::<Policy>(self.clone())
            .lookup::<HoldersOfPolicy>(self.clone())
            .resource::<Role>(self.clone())
            .lookup::<ProfilesOfRole>(self.clone())
            .resource::<Group>(self.clone())
            .resource::<InstanceProfile>(self.clone())
            .resource::<OidcProvider>(self.clone())
            .lookup::<RolesOfProvider>(self.clone())
            .resource::<ServiceLinkedRole>(self.clone())
            .resource::<User>(self.clone())
            .lookup::<BelongingsOfUser>(self.clone())
    }
}
