//! A crash before and after every write of an example's create, upgrade and delete.

mod example;
mod life;
mod vms;

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::sync::mpsc::sync_channel;
use std::time::Duration;

use serde_json::Value;

pub use self::example::{Example, Phase};
use self::life::Reference;
use crate::pool::panicked;
use crate::verdict::same;
use crate::{Outcome, Pool, Strike};

const DIFFERS: &str = "the end state differs from that without the crash";

/// What was tried in one phase.
pub struct Count {
    reference: Reference,
    recoveries: Recoveries,
}

#[derive(Default)]
struct Recoveries {
    tried: usize,
    time: Duration,
    /// Each end state, with the wrecks that led to it.
    ends: Vec<(Value, Vec<usize>)>,
}

/// Recovers from one crash in `every`, and tells of each failure.
pub fn run(
    pool: Pool,
    example: Example,
    every: usize,
    mut failed: impl FnMut(String),
) -> Vec<Count> {
    // Wrecks are large, so the run without a crash waits until each is taken.
    let (sender, wrecks) = sync_channel(0);
    let is_wanted = move |_, number| number % every.max(1) == every / 2;
    let life = std::thread::spawn(move || life::live(example, is_wanted, &sender));
    let jobs = wrecks.into_iter().map(|(phase, wreck)| {
        ((phase, wreck.number), move || life::recover(phase, wreck, false).verdict)
    });
    let mut phases = BTreeMap::<_, Recoveries>::new();
    pool.run(jobs, |(phase, number), end, time| {
        let recoveries = phases.entry(phase).or_default();
        recoveries.tried += 1;
        recoveries.time += time;
        match end.flatten() {
            Ok(end) => recoveries.add(end, number),
            Err(broken) => failed(format!("{phase} {number}: {broken}")),
        }
    });
    let references = life.join().unwrap_or_else(|payload| Err(panicked(&*payload)));
    let references = references.map_err(&mut failed).unwrap_or_default();
    let count = |reference: Reference| {
        let (phase, recoveries) = (reference.phase, phases.remove(&reference.phase));
        let recoveries = recoveries.unwrap_or_default();
        for (end, numbers) in &recoveries.ends {
            if let Err(broken) = same(DIFFERS, &reference.end, end) {
                failed(format!("{phase} {numbers:?}: {broken}"));
            }
        }
        Count { reference, recoveries }
    };
    references.into_iter().map(count).collect()
}

/// Recovers from one crash, with a trace from there on.
pub fn replay(example: Example, phase: Phase, number: usize) -> Result<Outcome, String> {
    let (sender, wrecks) = sync_channel(1);
    let references = life::live(example, move |it, at| (it, at) == (phase, number), &sender)?;
    let (_, wreck) = wrecks.try_recv().map_err(|_| format!("{phase} has no crash {number}"))?;
    let Outcome { verdict, tally, trace } = life::recover(phase, wreck, true);
    let mut references = references.iter().filter(|it| it.phase == phase);
    let verdict =
        verdict.and_then(|end| references.try_for_each(|it| same(DIFFERS, &it.end, &end)));
    Ok(Outcome { verdict, tally, trace })
}

impl Recoveries {
    fn add(&mut self, end: Value, number: usize) {
        match self.ends.iter_mut().find(|(known, _)| *known == end) {
            Some((_, numbers)) => numbers.push(number),
            None => self.ends.push((end, vec![number])),
        }
    }
}

impl Count {
    /// How many recoveries were tried.
    pub fn tried(&self) -> usize {
        self.recoveries.tried
    }
}

impl Display for Count {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Self { reference: Reference { phase, points, .. }, recoveries } = self;
        let count = |edge| points.edges.count(edge);
        let all: usize = Strike::ALL.into_iter().map(|(edge, _)| count(edge)).sum();
        write!(
            out,
            "{phase}: {} cloud writes, {} store writes, {all} crash points, {} different states; \
             {} recoveries in {} CPU seconds",
            count(Strike::CrashBeforeCloudWrite),
            count(Strike::CrashBeforeStoreWrite),
            points.wrecks,
            recoveries.tried,
            recoveries.time.as_secs(),
        )
    }
}
