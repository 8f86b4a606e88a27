//! Things that go wrong on purpose.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Call, entropy};

/// An [`Effect`], and the calls that it hits. A selector that is not set matches everything.
///
/// ```
/// use kedge_sandbox::{Effect, Fault};
///
/// let fault = Fault::new(Effect::LoseReply).operation("CreateCluster").times(1);
/// assert_eq!(fault.times, Some(1));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Fault {
    /// What happens.
    pub effect: Effect,
    /// Only calls to this service.
    pub service: Option<String>,
    /// Only this operation.
    pub operation: Option<String>,
    /// Only the resource of this name, as in [`Call::resource`].
    pub resource: Option<String>,
    /// Only this account.
    pub account: Option<String>,
    /// Only calls signed for this region.
    pub region: Option<String>,
    /// Only operations that change things.
    #[serde(default)]
    pub mutating_only: bool,
    /// Let this many matching calls pass first.
    #[serde(default)]
    pub skip: u32,
    /// Stop after this many hits.
    pub times: Option<u32>,
    /// Hit each matching call with this chance, from 0 to 1, drawn from the seed.
    pub probability: Option<f64>,
}

/// What a [`Fault`] does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Effect {
    /// `ThrottlingException` from EKS; `RequestLimitExceeded` from EC2; `Throttling` from the rest.
    Throttle,
    /// Like `Throttle`, but EKS says `TooManyRequestsException`, which its model lacks.
    TooManyRequests,
    /// A 500, and nothing happens.
    ErrorBefore,
    /// A 500, although the call takes effect.
    ErrorAfter,
    /// The connection drops, and nothing happens.
    LoseRequest,
    /// The connection drops, although the call takes effect.
    LoseReply,
    /// No answer ever comes, and nothing happens.
    Hang,
    /// A 403.
    AccessDenied,
    /// A read is answered from the state of one to ten seconds earlier. In a vCenter, that is only
    /// the power state and the addresses of VMs.
    StaleRead,
    /// A list's first page is empty, and each further page has one item.
    ShortPages,
    /// A create is accepted, and ends `FAILED` or `CREATE_FAILED`; a NAT gateway's, `failed`.
    CreateFails {
        /// The health issue's code, such as `NodeCreationFailure`.
        code: String,
    },
    /// An update is accepted, and ends `Failed`.
    UpdateFails {
        /// The error's code. `PodEvictionFailure` spares updates that set `force`.
        code: String,
    },
    /// A node group with a custom image is rolled, and still reports the version that it had.
    KeepsVersion,
    /// Node groups and add-ons are `DEGRADED`, each until an update of it succeeds.
    /// Selects only by resource, account and region.
    Degraded {
        /// The health issue's code, such as `AsgInstanceLaunchFailures`.
        code: String,
    },
    /// AWS's own patching holds clusters' update locks.
    /// Selects only by resource, account and region.
    Patching {
        /// For how long after the fault is injected.
        seconds: u32,
    },
    /// An insight blocks cluster upgrades that do not set `force`.
    UpgradeInsight,
    /// `DeleteNodegroup` leaves a network interface of the VPC CNI behind.
    LeaksInterface,
    /// Launches fail with `InsufficientInstanceCapacity`. One by an Auto Scaling group is selected
    /// as EC2's `RunInstances`, with the group as its resource.
    NoCapacity,
    /// Instances of an image run, but their kernel panics.
    BrokenImage {
        /// The image's ID.
        image: String,
    },
}

impl Fault {
    /// A fault that hits every call that the effect can apply to.
    pub fn new(effect: Effect) -> Self {
        Self {
            effect,
            service: None,
            operation: None,
            resource: None,
            account: None,
            region: None,
            mutating_only: false,
            skip: 0,
            times: None,
            probability: None,
        }
    }

    /// Narrows it to one service.
    pub fn service(self, service: impl Into<String>) -> Self {
        Self { service: Some(service.into()), ..self }
    }

    /// Narrows it to one operation.
    pub fn operation(self, operation: impl Into<String>) -> Self {
        Self { operation: Some(operation.into()), ..self }
    }

    /// Narrows it to the resource of one name.
    pub fn resource(self, resource: impl Into<String>) -> Self {
        Self { resource: Some(resource.into()), ..self }
    }

    /// Narrows it to one account.
    pub fn account(self, account: impl Into<String>) -> Self {
        Self { account: Some(account.into()), ..self }
    }

    /// Narrows it to one region.
    pub fn region(self, region: impl Into<String>) -> Self {
        Self { region: Some(region.into()), ..self }
    }

    /// Narrows it to operations that change things.
    pub fn mutating_only(self) -> Self {
        Self { mutating_only: true, ..self }
    }

    /// Lets some matching calls pass first.
    pub fn skip(self, skip: u32) -> Self {
        Self { skip, ..self }
    }

    /// Limits the number of hits.
    pub fn times(self, times: u32) -> Self {
        Self { times: Some(times), ..self }
    }

    /// Makes each hit a matter of chance.
    pub fn probability(self, probability: f64) -> Self {
        Self { probability: Some(probability), ..self }
    }

    fn selects_resource(&self, call: &Call, name: &str) -> bool {
        admits(&self.resource, name)
            && admits(&self.account, &call.account)
            && admits(&self.region, &call.region)
    }

    fn selects(&self, call: &Call) -> bool {
        self.selects_resource(call, &call.resource)
            && admits(&self.service, &call.service)
            && admits(&self.operation, &call.operation)
            && (call.mutating || !self.mutating_only)
    }
}

fn admits(selector: &Option<String>, value: &str) -> bool {
    selector.as_deref().is_none_or(|wanted| wanted == value)
}

/// The faults in force, oldest first.
pub struct Faults {
    seed: u64,
    armed: Vec<Armed>,
    /// The latest hit, after the [`Call::seq`] of its call.
    latest: Option<(u64, Effect)>,
}

struct Armed {
    fault: Fault,
    since: Timestamp,
    /// Keys of the resources that an update has cured.
    cured: BTreeSet<String>,
}

impl Faults {
    pub fn new(seed: u64) -> Self {
        Self { seed, armed: Vec::new(), latest: None }
    }

    pub fn inject(&mut self, fault: Fault, now: Timestamp) {
        self.armed.push(Armed { fault, since: now, cured: BTreeSet::new() });
    }

    pub fn clear(&mut self) {
        self.armed.clear();
    }

    /// Spends one hit of the first fault that selects `call` and whose effect `pick` accepts.
    pub fn strike<T>(&mut self, call: &Call, pick: impl Fn(&Effect) -> Option<T>) -> Option<T> {
        self.armed.iter_mut().enumerate().find_map(|(index, Armed { fault, .. })| {
            if fault.times == Some(0) || !fault.selects(call) {
                return None;
            }
            let picked = pick(&fault.effect)?;
            if fault.skip > 0 {
                fault.skip -= 1;
                return None;
            }
            let draw = || entropy::fraction(&format!("fault/{}/{}/{index}", self.seed, call.seq));
            if fault.probability.is_some_and(|chance| draw() >= chance) {
                return None;
            }
            fault.times = fault.times.map(|left| left - 1);
            self.latest = Some((call.seq, fault.effect.clone()));
            Some(picked)
        })
    }

    /// The effect of the latest hit, if it was on this call.
    pub fn effect_on(&self, seq: u64) -> Option<&Effect> {
        self.latest.as_ref().filter(|(hit, _)| *hit == seq).map(|(_, effect)| effect)
    }

    /// The issue code that degrades the resource that `call` is about, stored under `key`.
    pub fn degradation(&self, call: &Call, key: &str) -> Option<&str> {
        self.armed.iter().find_map(|Armed { fault, cured, .. }| match &fault.effect {
            Effect::Degraded { code }
                if fault.selects_resource(call, &call.resource) && !cured.contains(key) =>
            {
                Some(code.as_str())
            }
            _ => None,
        })
    }

    /// Ends the present degradation of the resource stored under `key`.
    pub fn cure(&mut self, key: &str) {
        for armed in &mut self.armed {
            if matches!(armed.fault.effect, Effect::Degraded { .. }) {
                armed.cured.insert(key.to_owned());
            }
        }
    }

    /// Whether AWS is patching `cluster` at the time of `call`.
    pub fn patching(&self, call: &Call, cluster: &str) -> bool {
        self.armed.iter().any(|Armed { fault, since, .. }| {
            let elapsed = call.time.duration_since(*since).as_secs();
            matches!(fault.effect, Effect::Patching { seconds } if elapsed < seconds.into())
                && fault.selects_resource(call, cluster)
        })
    }
}
