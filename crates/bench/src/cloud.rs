//! `kedge sandbox` in a process of its own, and its log of calls.

use std::path::Path;

use anyhow::{Result, ensure};
use kedge_sandbox::{Call, Fault, KUBERNETES};
use kedge_testbed::Daemon;
use serde_json::{Value, json};

use crate::api::Api;
use crate::fleet;

pub const WORLD: &str = "world.jsonl";

pub struct Cloud {
    pub process: Daemon,
    pub url: String,
    pub api: Api,
    /// The number of the last call that was handed out.
    seen: u64,
}

impl Cloud {
    /// Serves the world that is in the file [`WORLD`] of a folder, or a new one.
    pub fn start(kedge: &Path, folder: &Path, address: &str) -> Result<Self> {
        let flags = format!("sandbox --listen {address} --world {WORLD}");
        let mut process = Daemon::of("sandbox", kedge, folder, &flags, &[]);
        let announced = || {
            let log = std::fs::read_to_string(folder.join("sandbox.log")).ok()?;
            log.lines().find(|line| line.starts_with("http://")).map(str::to_owned)
        };
        process.await_ready(|| announced().is_some());
        let url = announced().unwrap_or_default();
        Ok(Self { process, api: Api::at(&url)?, url, seen: 0 })
    }

    /// Has EKS end its operations so many times sooner, on the real clock.
    pub fn hasten(&self, factor: u16) -> Result<()> {
        self.api.post(&format!("/_sandbox/haste/{factor}"), &Value::Null)
    }

    pub fn inject(&self, fault: &Fault) -> Result<()> {
        self.api.post("/_sandbox/faults", &json!(fault))
    }

    pub fn clear_faults(&self) -> Result<()> {
        self.api.send("DELETE", "/_sandbox/faults", "application/json", String::new()).map(drop)
    }

    /// Every call since this was last asked.
    pub fn news(&mut self) -> Result<Vec<Call>> {
        let calls: Vec<Call> = self.api.get(&format!("/_sandbox/calls?after={}", self.seen))?;
        let is_whole = calls.first().is_none_or(|first| first.seq == self.seen + 1);
        ensure!(is_whole, "more calls were made than the sandbox's log holds");
        self.seen += calls.len() as u64;
        Ok(calls)
    }
}

/// Whether a call goes to AWS, and not to a workload cluster.
pub fn is_aws(call: &Call) -> bool {
    call.service != KUBERNETES
}

/// The number of the cluster that a call names.
pub fn cluster_of(call: &Call) -> Option<usize> {
    fleet::named_in(&call.resource).or_else(|| fleet::named_in(&call.parameters.to_string()))
}

/// An edit of a pool that takes one mutation: a new label for its nodes.
pub struct Label(pub String);

impl Label {
    pub fn patch(&self) -> Value {
        json!({"spec": {"labels": {&self.0: "set"}}})
    }

    pub fn is_set_by(&self, call: &Call) -> bool {
        call.mutating && call.parameters["labels"]["addOrUpdateLabels"].get(&self.0).is_some()
    }
}
