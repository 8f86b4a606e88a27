//! Everything that the simulated cloud remembers.

mod agenda;
mod alias;
mod inventory;
mod journal;
mod table;
mod upgrade;

pub use agenda::Event;
pub use inventory::{Listing, Resource, Tags};
pub use journal::{Journal, StorageError, read};
pub use table::{AnyTable, MAX_LAG, Row, Table};

use crate::ec2::{self, Item};
use crate::{autoscaling, eks, etcd, existing, iam, kubeadm, sts, token, vsphere};

macro_rules! world {
    ($($name:ident: $row:ty,)*) => {
        /// Every table. A table's name is also its name on disk and in the inventory.
        #[derive(Clone, Default)]
        pub struct World {
            $(pub $name: Table<$row>,)*
        }

        impl World {
            pub fn tables(&mut self) -> Vec<(&'static str, &mut dyn AnyTable)> {
                vec![$((stringify!($name), &mut self.$name),)*]
            }

            /// Keeps the open transaction.
            pub fn commit(&mut self, at: jiff::Timestamp) {
                $(self.$name.commit(at);)*
            }
        }
    };
}

world! {
    serials: u64,
    agenda: agenda::Due,
    receipts: token::Receipt,
    assumed: existing::Assumed,
    opaque: existing::Opaque,
    spent: ec2::Spent,
    vpcs: Item<ec2::Vpc>,
    subnets: Item<ec2::Subnet>,
    internet_gateways: Item<ec2::InternetGateway>,
    egress_only_gateways: Item<ec2::EgressGateway>,
    addresses: Item<ec2::Address>,
    nat_gateways: Item<ec2::NatGateway>,
    route_tables: Item<ec2::RouteTable>,
    security_groups: Item<ec2::SecurityGroup>,
    network_interfaces: Item<ec2::Interface>,
    launch_templates: Item<ec2::LaunchTemplate>,
    images: Item<ec2::Image>,
    key_pairs: Item<ec2::KeyPair>,
    instances: Item<ec2::instance::Instance>,
    past_instances: crate::Instance,
    volumes: Item<ec2::Volume>,
    auto_scaling_groups: autoscaling::Group,
    sessions: sts::Session,
    roles: iam::Role,
    policies: iam::Policy,
    instance_profiles: iam::InstanceProfile,
    users: iam::User,
    groups: iam::Group,
    oidc_providers: iam::OidcProvider,
    deletion_tasks: iam::DeletionTask,
    clusters: eks::Cluster,
    nodegroups: eks::Nodegroup,
    addons: eks::Addon,
    access_entries: eks::AccessEntry,
    capabilities: eks::Capability,
    fargate_profiles: eks::FargateProfile,
    identity_providers: eks::IdentityProvider,
    pod_identities: eks::Association,
    updates: eks::Update,
    insides: crate::kubernetes::Inside,
    vcenters: vsphere::Server,
    vcenter_sessions: vsphere::Session,
    vcenter_tasks: vsphere::Task,
    entities: vsphere::Entity,
    machines: vsphere::Machine,
    guests: kubeadm::Guest,
    etcds: etcd::Cluster,
    kubeadm_clusters: kubeadm::Cluster,
    objects: kubeadm::Stored,
    hazards: kubeadm::hazard::Hazard,
}

impl Row for u64 {}

impl World {
    /// A number that this world has not given out before.
    pub fn next_serial(&mut self) -> u64 {
        let serial = self.serials.get("last").map_or(1, |last| last + 1);
        self.serials.insert("last".to_owned(), serial);
        serial
    }

    /// Undoes the open transaction.
    pub fn roll_back(&mut self) {
        self.tables().into_iter().for_each(|(_, table)| table.roll_back());
    }
}
