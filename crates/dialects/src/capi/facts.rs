//! What the objects that hold resources tell those that report on them.
//!
//! Each is the [known](kedge_plan::Want::Known) value of one slot.

use kedge_api::Object;
use kedge_api::capi::{Endpoint, NodeRef, PoolInstance};
use kedge_plan::{Inquiry, Minor};
use serde::Deserialize;

/// A control plane, for its Cluster.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Outlook {
    /// Its API server, once it is up.
    pub endpoint: Option<Endpoint>,
    /// The zones that it has subnets in.
    pub zones: Vec<String>,
    /// Its version, once it is up.
    pub version: Option<Minor>,
    /// The versions that it has yet to go through.
    pub hops: Vec<Minor>,
}

impl Outlook {
    pub const SLOT: &str = "outlook";

    /// Gives `spec.controlPlaneEndpoint` to an object whose user left it out.
    pub fn fill(&self, object: &mut Object) {
        let host = object.spec()["controlPlaneEndpoint"]["host"].as_str();
        if let Some(endpoint) = self.endpoint.as_ref().filter(|_| host.is_none_or(str::is_empty)) {
            let spec = object.body.entry("spec").or_insert(serde_json::Value::Null);
            spec["controlPlaneEndpoint"] = crate::fields(endpoint).into();
        }
    }
}

/// The `spec.controlPlaneEndpoint` of an object that does not decide where the API servers are.
#[derive(Debug, PartialEq)]
pub(super) struct Echo(Endpoint);

impl Echo {
    pub fn of(object: &Object) -> Self {
        Self(Endpoint::deserialize(&object.spec()["controlPlaneEndpoint"]).unwrap_or_default())
    }

    /// Warns of each field that says something else than is so.
    pub fn compare(&self, actual: Option<&Endpoint>, cx: &mut Inquiry) {
        let Some(Endpoint { host: Some(host), port: Some(port) }) = actual else { return };
        let bare = |host: &str| host.trim_start_matches("https://").to_ascii_lowercase();
        let differences = [
            ("host", self.0.host.iter().any(|it| !it.is_empty() && bare(it) != bare(host))),
            ("port", self.0.port.is_some_and(|it| it != 0 && it != *port)),
        ];
        for (field, _) in differences.into_iter().filter(|(_, differs)| *differs) {
            cx.warn(format!(
                "spec.controlPlaneEndpoint.{field} has no effect: the cluster is at {host}:{port}"
            ));
        }
    }
}

/// A pool's nodes, for its MachinePool and its Cluster.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Census {
    /// How many there should be, whoever decides that.
    pub desired: i32,
    /// Those that exist, in order.
    pub provider_ids: Vec<String>,
    /// Those that have joined; `None` while the workload cluster cannot be read.
    pub nodes: Option<Vec<NodeRef>>,
    /// How many of these are ready.
    pub ready: i32,
    /// How many run what the spec asks for.
    pub up_to_date: i32,
    /// The version that they run; `None` until the pool is up.
    pub version: Option<Minor>,
    /// Each with the version of its kubelet, for a pool whose status lists them.
    pub instances: Vec<PoolInstance>,
}

impl Census {
    pub const SLOT: &str = "nodes";

    /// Keeps `spec.providerIDList` up to date, as the contract has the controller do.
    pub fn fill(&self, object: &mut Object) {
        const FIELD: &str = "providerIDList";
        let Some(spec) = object.body.get_mut("spec").and_then(|it| it.as_object_mut()) else {
            return;
        };
        if self.version.is_some() || spec.contains_key(FIELD) {
            spec.insert(FIELD.into(), self.provider_ids.clone().into());
        }
    }

    pub fn headcount(&self) -> Headcount {
        let Self { desired, ready, up_to_date, .. } = *self;
        let (desired, replicas) = (Some(desired), self.replicas());
        Headcount { desired, replicas, ready, available: ready, up_to_date, versions: [].into() }
    }

    pub fn replicas(&self) -> i32 {
        self.provider_ids.len().try_into().unwrap_or(i32::MAX)
    }
}

/// The Machines of a deployment or a set, in the slot of a pool's [`Census`].
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Headcount {
    /// How many there should be, once that is known.
    pub desired: Option<i32>,
    /// How many there are, with those that are being deleted.
    pub replicas: i32,
    pub ready: i32,
    pub available: i32,
    pub up_to_date: i32,
    /// How many kubelets run each version.
    pub versions: std::collections::BTreeMap<String, i32>,
}
