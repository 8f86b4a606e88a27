//! A cluster's settings, grouped by the kind of update that changes them.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use serde::Serialize;

use super::Cluster;
use crate::resources::eks::Names;
use crate::{Arn, Change, Field, Planner};

/// The settings of one topic that differ from the cloud's.
pub(super) struct Difference {
    pub topic: Topic,
    pub settings: Settings,
    pub changes: Vec<Change>,
}

/// Declares each setting once, so that none can be sent and not compared, or the reverse.
macro_rules! settings {
    ($($topic:ident $noun:literal { $(#[$doc:meta] $name:ident: $type:ty,)* })*) => {
        /// A kind of update. EKS takes only one in a call.
        #[derive(Clone, Copy, PartialEq)]
        pub(super) enum Topic { $($topic,)* }

        impl Topic {
            pub fn noun(self) -> &'static str {
                match self { $(Self::$topic => $noun,)* }
            }
        }

        /// The settings that a cluster has, or that a call gives it.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Settings { $($(#[$doc] pub $name: Option<$type>,)*)* }

        /// The settings that a cluster should have.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct WantedSettings { $($(#[$doc] pub $name: Field<Option<$type>>,)*)* }

        impl Settings {
            pub(super) fn initial(
                wanted: &WantedSettings,
                cx: &Planner<Cluster>,
                changes: &mut Vec<Change>,
            ) -> Self {
                Self { $($($name: cx.initial(&wanted.$name, changes),)*)* }
            }

            /// What differs and can be changed, in the order of the topics. Reports the rest.
            pub(super) fn differences(
                &self,
                wanted: &WantedSettings,
                cx: &mut Planner<Cluster>,
            ) -> Vec<Difference> {
                let mut differences = Vec::new();
                $(
                    let (mut settings, mut changes) = (Self::default(), Vec::new());
                    match Topic::$topic {
                        Topic::Bootstrap => {}
                        Topic::Fixed => { $(cx.immutable(&wanted.$name, self.$name.as_ref());)* }
                        _ => {$(
                            let observed = self.$name.as_ref();
                            settings.$name = cx.changed(&wanted.$name, observed, &mut changes);
                        )*}
                    }
                    differences.push(Difference { topic: Topic::$topic, settings, changes });
                )*
                differences.retain(|difference| !difference.changes.is_empty());
                differences
            }

            /// Takes whatever `other` sets.
            pub(super) fn overlay(&mut self, other: Self) {
                $($(self.$name = other.$name.or(self.$name.take());)*)*
            }
        }
    };
}

settings! {
    Protection "deletion protection" {
        /// Whether EKS refuses to delete the cluster.
        deletion_protection: bool,
    }
    Endpoint "endpoint access" {
        /// Whether the API server can be reached from the internet.
        public_access: bool,
        /// Whether it can be reached from inside the VPC.
        private_access: bool,
        /// The address ranges that may use the public endpoint.
        public_cidrs: Names,
    }
    Placement "subnets and security groups" {
        /// The subnets of the control plane's network interfaces.
        subnets: Names,
        /// Their extra security groups.
        security_groups: Names,
    }
    Authentication "authentication mode" {
        /// `CONFIG_MAP`, `API_AND_CONFIG_MAP` or `API`.
        authentication: String,
    }
    Support "upgrade policy" {
        /// `STANDARD` or `EXTENDED`.
        support_type: String,
    }
    ZonalShift "zonal shift" {
        /// Whether traffic can be moved out of an impaired zone.
        zonal_shift: bool,
    }
    Scaling "control plane tier" {
        /// The capacity that is reserved for the control plane.
        tier: String,
    }
    Components "component settings" {
        /// How long the API server keeps Events.
        event_ttl: Period,
        /// The first port for NodePort Services.
        min_node_port: i64,
        /// The last.
        max_node_port: i64,
        /// How the scheduler ranks nodes.
        scoring: String,
        /// How much each resource counts in that.
        scoring_weights: BTreeMap<String, Option<i64>>,
        /// How often the horizontal pod autoscaler looks at its metrics.
        autoscaler_period: Period,
    }
    AutoMode "Auto Mode" {
        /// Whether EKS launches nodes by itself.
        auto_compute: bool,
        /// Whether it provides load balancers.
        auto_load_balancing: bool,
        /// Whether it provides volumes.
        auto_storage: bool,
        /// Its built-in node pools.
        node_pools: Names,
        /// The role of their nodes.
        node_role: Arn,
    }
    Remote "remote networks" {
        /// Where hybrid nodes have their addresses.
        remote_nodes: Names,
        /// Where their pods have theirs.
        remote_pods: Names,
    }
    Encryption "encryption" {
        /// The KMS key or alias. Once there is one, it stays.
        key: String,
    }
    Fixed "fixed settings" {
        /// `ipv4` or `ipv6`.
        ip_family: String,
        /// The range that Services get their addresses from.
        service_cidr: String,
        /// The Outposts that the control plane runs on.
        outposts: Names,
        /// Its instance type there.
        outpost_instance_type: String,
        /// Its placement group there.
        outpost_placement: String,
    }
    Bootstrap "first settings" {
        /// Whether a new cluster comes with unmanaged networking and DNS add-ons.
        bootstrap_addons: bool,
        /// Whether its creator becomes its administrator.
        creator_is_admin: bool,
    }
}

/// A duration as it was written. `60m` and `1h` are equal.
#[derive(Clone, Debug, Serialize)]
pub struct Period(pub String);

impl PartialEq for Period {
    fn eq(&self, other: &Self) -> bool {
        let length = |period: &Self| period.0.parse::<SignedDuration>().ok();
        self.0 == other.0 || length(self).is_some_and(|it| Some(it) == length(other))
    }
}
