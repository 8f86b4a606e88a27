//! What a sandbox is set up with.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU16;
use std::sync::Arc;

use jiff::Timestamp;

/// The sandbox's only source of time.
pub type Clock = Arc<dyn Fn() -> Timestamp + Send + Sync>;

/// Settings for a [`Sandbox`](crate::Sandbox).
#[derive(Clone)]
pub struct Config {
    /// Read once per call. While it is behind a time already seen, time stands still.
    pub clock: Clock,
    /// Decides generated IDs and which calls a probable fault hits.
    pub seed: u64,
    /// Take any VPC, subnet, security group, image, key pair, key, launch template, outpost, add-on
    /// or AWS-managed policy to exist.
    pub assume_existing: bool,
    /// The names of instance profiles that a client is to create, and so are not taken to exist.
    pub expected_profiles: BTreeSet<String>,
    /// Limits on how much an account may hold.
    pub quotas: Quotas,
    /// Throttling per account, region and service; for EC2, per operation and within EC2's own
    /// rates. `None` turns it off.
    pub rate_limit: Option<RateLimit>,
    /// How many times sooner than usual EKS ends the operations that it begins.
    pub haste: NonZeroU16,
    /// How many of the latest calls the log keeps.
    pub call_log_limit: usize,
    /// The clock that the age of a cluster's tokens is told by, if clients do not share `clock`.
    pub signers_clock: Option<Clock>,
    /// The URL under which the endpoints of clusters are. [`serve`](crate::serve) sets it.
    pub served_at: Option<String>,
    /// For the names of clusters, the URL and the PEM certificate of a real API server.
    pub api_servers: BTreeMap<String, (String, String)>,
}

impl Config {
    /// The defaults: seed 0, nothing assumed, AWS's default quotas and a generous rate limit.
    pub fn new(clock: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        Self {
            clock: Arc::new(clock),
            seed: 0,
            assume_existing: false,
            expected_profiles: BTreeSet::new(),
            quotas: Quotas::default(),
            rate_limit: Some(RateLimit { burst: 1000, per_second: 200 }),
            haste: NonZeroU16::MIN,
            call_log_limit: 100_000,
            signers_clock: None,
            served_at: None,
            api_servers: BTreeMap::new(),
        }
    }
}

/// The limits that AWS raises on request.
#[derive(Clone, Copy, Debug)]
pub struct Quotas {
    /// Roles in an account.
    pub roles: usize,
    /// Customer-managed policies in an account.
    pub policies: usize,
    /// Managed policies attached to one role.
    pub attached_policies: usize,
    /// Clusters in a region.
    pub clusters: usize,
    /// Node groups in a cluster.
    pub node_groups: usize,
    /// VPCs in a region, with the default one.
    pub vpcs: usize,
    /// Elastic IP addresses in a region.
    pub addresses: usize,
}

impl Default for Quotas {
    fn default() -> Self {
        Self {
            roles: 1000,
            policies: 1500,
            attached_policies: 10,
            clusters: 100,
            node_groups: 30,
            vpcs: 5,
            addresses: 5,
        }
    }
}

/// The size and refill rate of a token bucket.
#[derive(Clone, Copy, Debug)]
pub struct RateLimit {
    /// Calls that may be made at once.
    pub burst: u32,
    /// Calls regained each second.
    pub per_second: u32,
}

impl RateLimit {
    /// This limit, or EC2's for one operation where that is lower.
    pub(crate) fn for_ec2(self, mutating: bool) -> Self {
        let (burst, per_second) = if mutating { (50, 5) } else { (100, 20) };
        Self { burst: self.burst.min(burst), per_second: self.per_second.min(per_second) }
    }
}
