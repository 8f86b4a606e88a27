//! From an edit to its first cloud call, while other clusters are being created.

use std::collections::BTreeMap;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use kedge_sandbox::Call;

use super::joined;
use crate::cloud::{Label, cluster_of, is_aws};
use crate::figure::{Section, Target, percentile};
use crate::fleet::NEWCOMERS;
use crate::rig::Rig;
use crate::{say, usage};

const PACE: Duration = Duration::from_millis(500);

/// Fewer have no 99th percentile.
const FEWEST: usize = 100;

struct Edit {
    cluster: usize,
    pool: String,
    label: Label,
    sent: Timestamp,
    /// When the API server had answered.
    stored: Timestamp,
}

pub fn measure(rig: &mut Rig, section: &mut Section) -> Result<()> {
    let (fleet, api) = (rig.fleet, rig.api.clone());
    say(format!("{} clusters: editing while {NEWCOMERS} more are created", fleet.clusters));
    let newcomers = || (fleet.clusters..).take(NEWCOMERS).map(|number| fleet.member(number));
    let processes = [rig.controller()?, rig.cloud.process.id()];
    let before = [usage::cpu(processes[0])?, usage::cpu(processes[1])?];
    let (mut edits, mut calls, began) = (Vec::new(), Vec::new(), Instant::now());
    thread::scope(|scope| {
        let creation = scope.spawn(|| {
            newcomers().try_for_each(|it| api.create(&it))?;
            newcomers().try_for_each(|it| api.await_cluster(&it))
        });
        while !creation.is_finished() {
            edits.push(edit(rig, edits.len())?);
            // The log is fetched when the edit is least likely to be under way.
            thread::sleep(PACE);
            calls.extend(rig.cloud.news()?);
        }
        joined(creation)
    })?;
    let creating = began.elapsed().as_secs_f64();
    let used = [usage::cpu(processes[0])? - before[0], usage::cpu(processes[1])? - before[1]];
    ensure!(edits.len() >= FEWEST, "the clusters were ready after only {} edits", edits.len());
    edits.iter().try_for_each(|it| api.await_ready(&it.pool))?;
    calls.extend(rig.cloud.news()?);

    report(&edits, &calls, section)?;
    section.note(format!("until the {NEWCOMERS} were ready, s"), creating);
    section.note("the controller's CPU meanwhile, s", used[0]);
    section.note("the sandbox's, s", used[1]);
    Ok(())
}

/// Each turn edits the next cluster, and each round of the fleet the next pool.
fn edit(rig: &Rig, turn: usize) -> Result<Edit> {
    let cluster = turn % rig.fleet.clusters;
    let pool = rig.fleet.member(cluster).pool(turn / rig.fleet.clusters);
    let (label, sent) = (Label(format!("edit-{turn}")), Timestamp::now());
    rig.api.patch(&pool, &label.patch())?;
    Ok(Edit { cluster, pool, label, sent, stored: Timestamp::now() })
}

fn report(edits: &[Edit], calls: &[Call], section: &mut Section) -> Result<()> {
    let mut by_cluster = BTreeMap::<_, Vec<_>>::new();
    for call in calls.iter().filter(|it| is_aws(it)) {
        by_cluster.entry(cluster_of(call)).or_default().push(call);
    }
    let (mut first, mut since_sending, mut mutation) = (Vec::new(), Vec::new(), Vec::new());
    for Edit { cluster, pool, label, sent, stored } in edits {
        let own = by_cluster.get(&Some(*cluster)).into_iter().flatten();
        let own = Vec::from_iter(own.filter(|it| it.time >= *sent));
        let acted = own.iter().find(|it| label.is_set_by(it));
        let acted = acted.with_context(|| format!("an edit of {pool} never reached the cloud"))?;
        let millis = |from, call: &Call| call.time.duration_since(from).as_millis_f64().max(0.0);
        first.push(millis(*stored, own[0]));
        since_sending.push(millis(*sent, own[0]));
        mutation.push(millis(*stored, acted));
    }
    section.judge("to the first call, p99, ms", percentile(&first, 99), Target::Under(500.0));
    section.note("to the first call, median, ms", percentile(&first, 50));
    section.note("with the API server's time to store it, p99, ms", percentile(&since_sending, 99));
    section.note("to the mutation, p99, ms", percentile(&mutation, 99));
    section.note("edits", edits.len() as f64);
    Ok(())
}
