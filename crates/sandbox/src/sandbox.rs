//! The handle that tests and the command line hold.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use http::Request;
use jiff::Timestamp;
use serde_json::Value;

use crate::cloud::Cloud;
use crate::state::{self, Journal, World};
use crate::{Assumed, Call, Config, DeclareError, Existing, Fault, Reply, Resource, StorageError};
use crate::{Effect, Instance, arn::Arn, ec2, existing};

/// A simulated AWS and vSphere. Clones share one world.
#[derive(Clone)]
pub struct Sandbox(Arc<Mutex<Cloud>>);

impl Sandbox {
    /// An empty world that lives in memory.
    pub fn new(config: Config) -> Self {
        let now = (config.clock)();
        Self::of(Cloud::new(config, World::default(), now, None))
    }

    /// The world saved at `path`, or a new one there. Every change is written before its reply.
    /// Faults and the call log are not saved. Only one sandbox can have a file open at a time.
    pub fn open(path: impl AsRef<Path>, config: Config) -> Result<Self, StorageError> {
        let (journal, world, now) = Journal::open(path.as_ref(), (config.clock)())?;
        Ok(Self::of(Cloud::new(config, world, now, Some(journal))))
    }

    /// A copy in memory of the world saved at `path`; an empty world if there is no such file.
    /// It writes nothing, and works while another process has the file open.
    pub fn open_copy(path: impl AsRef<Path>, config: Config) -> Result<Self, StorageError> {
        let (world, saved) = state::read(path.as_ref())?;
        let now = saved.unwrap_or_else(|| (config.clock)());
        Ok(Self::of(Cloud::new(config, world, now, None)))
    }

    /// A copy in memory of the world as it is now, which goes on by this clock. It has no faults,
    /// and its log is empty.
    pub fn fork(&self, clock: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        let cloud = self.current();
        let config = Config { clock: Arc::new(clock), ..cloud.config.clone() };
        let mut copy = Cloud::new(config, cloud.world.clone(), cloud.now, None);
        copy.log = cloud.log.sequel();
        Self::of(copy)
    }

    /// The latest time that the world saved at `path` has seen, for a fast clock to resume from.
    pub fn saved_time(path: impl AsRef<Path>) -> Result<Option<Timestamp>, StorageError> {
        Ok(state::read(path.as_ref())?.1)
    }

    /// Answers one request to a simulated service. For AWS, its host is ignored.
    pub fn handle(&self, request: Request<Bytes>) -> Reply {
        self.lock().handle(&request)
    }

    /// Carries out a request such as `GET /api/v1/nodes` as the administrator of the cluster of
    /// this name, past all faults and the log. `None` if it is refused.
    pub fn administer(&self, cluster: &str, request: &str, body: &Value) -> Option<Value> {
        self.lock().administer(cluster, request, body)
    }

    /// The `status` of a TokenReview in the cluster of this name.
    pub fn review(&self, cluster: &str, token: &str) -> Value {
        self.lock().review(cluster, token)
    }

    /// Gives the cluster of this name the URL and the PEM certificate of a real API server.
    pub fn point_at(&self, cluster: &str, url: &str, authority: &str) {
        self.lock().config.api_servers.insert(cluster.into(), (url.into(), authority.into()));
    }

    pub(crate) fn set_served_at(&self, url: String) {
        self.lock().config.served_at = Some(url);
    }

    /// The calls in the log, oldest first.
    pub fn calls(&self) -> Vec<Call> {
        self.calls_after(0)
    }

    /// The calls whose [`seq`](Call::seq) is greater than `seq`.
    pub fn calls_after(&self, seq: u64) -> Vec<Call> {
        self.sift_calls(seq, |call| Some(call.clone()))
    }

    /// What `pick` takes from each of those calls. It must not use the sandbox.
    pub fn sift_calls<T>(&self, seq: u64, pick: impl FnMut(&Call) -> Option<T>) -> Vec<T> {
        self.lock().log.after(seq).filter_map(pick).collect()
    }

    /// The effect of the fault that hit the latest call, if one did.
    pub fn last_effect(&self) -> Option<Effect> {
        let cloud = self.lock();
        cloud.faults.effect_on(cloud.log.next_seq() - 1).cloned()
    }

    /// The [`seq`](Call::seq) of the latest call, or 0.
    pub fn last_seq(&self) -> u64 {
        self.lock().log.next_seq() - 1
    }

    /// Puts a fault in force. Where several select a call, the oldest wins.
    pub fn inject(&self, fault: Fault) {
        let mut cloud = self.current();
        let now = cloud.now;
        cloud.faults.inject(fault, now);
    }

    /// Lifts every fault. A create or an update that one has already doomed still fails.
    pub fn clear_faults(&self) {
        self.current().faults.clear();
    }

    /// The settings and tags of all that clients made, as `account.region.kind.name`, with IAM
    /// under the region `global`. Two runs that reach the same end state give equal values: names
    /// stand in for generated IDs. What a client has changed of other things shows too.
    pub fn world(&self) -> Value {
        self.current().world.inventory()
    }

    /// The ARN and tags of all that clients made.
    pub fn resources(&self) -> Vec<Resource> {
        self.current().world.resources()
    }

    /// Every EC2 instance that was ever launched, oldest first. Those of node groups are not EC2's.
    pub fn instances(&self) -> Vec<Instance> {
        self.current().instances()
    }

    /// How many instances were ever launched that have a tag with this value.
    pub fn launches(&self, tag_value: &str) -> usize {
        self.instances().iter().filter(|it| it.tags.values().any(|it| it == tag_value)).count()
    }

    /// Terminates an instance, past all faults and the log. False if there is no such live one.
    pub fn terminate_instance(&self, id: &str) -> bool {
        self.current().disturb(id, ec2::instance::end)
    }

    /// Stops an instance, past all faults and the log. False if there is no such live one.
    pub fn stop_instance(&self, id: &str) -> bool {
        self.current().disturb(id, ec2::instance::halt)
    }

    /// What has been taken to exist so far.
    pub fn assumed(&self) -> Vec<Assumed> {
        self.lock().world.assumed.under("").cloned().collect()
    }

    /// Makes something exist that the sandbox has no API to create.
    pub fn declare(&self, existing: Existing) -> Result<(), DeclareError> {
        let mut cloud = self.current();
        let now = cloud.now;
        if let Existing::NetworkInterface(interface) = &existing {
            let assuming = cloud.config.assume_existing;
            ec2::given::furnish(&mut cloud.world, &interface.place, assuming);
        }
        existing.add_to(&mut cloud.world, now).inspect_err(|_| cloud.world.roll_back())?;
        // Dated long ago, so that no lagging reader misses it.
        Ok(cloud.commit(Timestamp::MIN)?)
    }

    /// Takes a role to exist, unless there is one of that name. It passes every check.
    pub fn assume_role_exists(&self, arn: &str) -> Result<(), DeclareError> {
        self.declare(Existing::Role { arn: arn.to_owned() })
    }

    /// Takes an instance profile to exist with a role of the same name, unless there is one.
    pub fn assume_instance_profile_exists(&self, arn: &str) -> Result<(), DeclareError> {
        self.declare(Existing::InstanceProfile { arn: arn.to_owned() })
    }

    /// Sets [`Config::expected_profiles`].
    pub fn expect_instance_profiles(&self, names: impl IntoIterator<Item = String>) {
        self.lock().config.expected_profiles = names.into_iter().collect();
    }

    /// Takes a managed policy to exist, unless there is one of that name.
    pub fn assume_policy_exists(&self, arn: &str) -> Result<(), DeclareError> {
        self.declare(Existing::Policy { arn: arn.to_owned() })
    }

    /// Removes a role, policy or instance profile that was only assumed, so that it can be created.
    /// One that a client made is left alone.
    pub fn forget_assumed(&self, arn: &str) -> Result<(), DeclareError> {
        let mut cloud = self.current();
        let parsed = Arn::parse(arn).ok_or_else(|| DeclareError::Arn(arn.to_owned()))?;
        existing::forget(&mut cloud.world, parsed);
        Ok(cloud.commit(Timestamp::MIN)?)
    }

    fn of(cloud: Cloud) -> Self {
        Self(Arc::new(Mutex::new(cloud)))
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Cloud> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn current(&self) -> MutexGuard<'_, Cloud> {
        let mut cloud = self.lock();
        // What cannot be saved stays on the agenda, and the next AWS call reports why.
        cloud.catch_up().ok();
        cloud
    }
}

impl std::fmt::Debug for Sandbox {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Sandbox").finish_non_exhaustive()
    }
}
