//! One cluster from nothing to Ready, against the least time that the cloud allows.

use std::path::Path;

use anyhow::{Context, Result};
use jiff::Timestamp;
use kedge_sandbox::Sandbox;
use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;

use crate::cloud::Cloud;
use crate::figure::{Section, Target, percentile};
use crate::fleet::ORIGINAL;
use crate::rig::{isolated, succeed};
use crate::say;

const RUNS: usize = 3;

/// In seconds.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Delays {
    iam: f64,
    cluster: f64,
    node_group: f64,
    addon: f64,
    identity_provider: f64,
}

impl Delays {
    /// EKS must see the role before it makes the cluster, and takes parts only once that is active.
    /// All parts can then be begun at once. Node roles and launch templates take no time of their own.
    fn critical_path(&self) -> f64 {
        self.iam + self.cluster + self.node_group.max(self.addon).max(self.identity_provider)
    }
}

pub fn measure(kedge: &Path, section: &mut Section) -> Result<()> {
    say("one cluster: from nothing to ready");
    let folder = TempDir::with_prefix("kedge-bench-")?;
    let cloud = Cloud::start(kedge, folder.path(), "127.0.0.1:0")?;
    let least = cloud.api.get::<Delays>("/_sandbox/delays")?.critical_path();
    let times = (0..RUNS).map(|_| rehearse(kedge)).collect::<Result<Vec<_>>>()?;
    let taken = percentile(&times, 50);
    section.judge("times the critical path", taken / least, Target::AtMost(1.1));
    section.note("from nothing to ready, s", taken);
    section.note("the cloud's critical path, s", least);
    Ok(())
}

/// The virtual seconds from storing the Cluster to the last call of an `apply` that ends ready.
fn rehearse(kedge: &Path) -> Result<f64> {
    let folder = TempDir::with_prefix("kedge-bench-")?;
    std::fs::write(folder.path().join("cluster.yaml"), ORIGINAL)?;
    let run = |line: &str| succeed(isolated(kedge, folder.path()).args(line.split(' ')));
    run("apply --sandbox --state state -f cluster.yaml")?;
    let ended = Sandbox::saved_time(folder.path().join("state/sandbox.jsonl"))?;
    let list: Value = serde_json::from_str(&run("get clusters.cluster -A --state state -o json")?)?;
    let stored = Timestamp::deserialize(&list["items"][0]["metadata"]["creationTimestamp"])?;
    Ok(ended.context("the sandbox saved no world")?.duration_since(stored).as_secs_f64())
}
