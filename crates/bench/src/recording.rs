//! One restart of a controller, and the interval at rest that follows. Five rows read it.

use std::ops::Range;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use jiff::Timestamp;
use kedge_sandbox::Call;
use kedge_testbed::Write;

use crate::cloud::Label;
use crate::rig::Rig;
use crate::{say, usage};

const STEP: Duration = Duration::from_secs(5);

/// The share of a core above which a controller is still taken to be starting.
const BUSY: f64 = 0.1;

/// A controller that is busy for so long is measured as it is.
const PATIENCE: Duration = Duration::from_mins(5);

pub struct Recording {
    pub clusters: usize,
    /// When the controller's process began.
    pub started: Timestamp,
    /// What was edited right then.
    pub edit: Label,
    /// Since the sandbox began, which is before the controller that was replaced.
    pub calls: Vec<Call>,
    /// `None` if only the restart was asked for.
    pub rest: Option<Rest>,
}

/// One whole interval.
pub struct Rest {
    pub time: Range<Timestamp>,
    /// The most that was resident in it, in MiB.
    pub memory: f64,
    /// The same since the process began.
    pub peak_memory: f64,
    /// In percent of a core.
    pub cpu: f64,
    /// The same for the sandbox.
    pub sandbox_cpu: f64,
    /// The seconds of CPU that were used before it.
    pub start_up_cpu: f64,
    pub writes: Vec<Write>,
}

impl Recording {
    /// Replaces the controller that runs, and watches the new one for the lead-in at least, and
    /// until it has settled.
    pub fn of_restart(rig: &mut Rig, lead_in: Duration) -> Result<Self> {
        let clusters = rig.fleet.clusters;
        // The tokens of a kept fleet have run out, and those in production have not.
        let mut calls = settle(rig, Instant::now())?;
        say(format!("{clusters} clusters: restarting the controller"));
        rig.stop_controller();
        let (started, began) = (Timestamp::now(), Instant::now());
        rig.start_controller();
        let (edit, pool) = (Label("restart".into()), rig.fleet.member(clusters - 1).pool(0));
        rig.api.patch(&pool, &edit.patch())?;
        rig.api.await_ready(&pool)?;

        calls.extend(settle(rig, began + lead_in)?);
        Ok(Self { clusters, started, edit, calls, rest: None })
    }

    /// Goes on watching for one interval.
    pub fn add_rest(&mut self, rig: &mut Rig, interval: Duration) -> Result<()> {
        say(format!("{} clusters: at rest for {}s", self.clusters, interval.as_secs()));
        let (controller, sandbox) = (rig.controller()?, rig.cloud.process.id());
        let earlier_writes = rig.writes().len();
        let (start, began) = (Timestamp::now(), Instant::now());
        let (start_up_cpu, sandbox_before) = (usage::cpu(controller)?, usage::cpu(sandbox)?);
        let mut memory = 0f64;
        while let Some(left) = interval.checked_sub(began.elapsed()) {
            self.calls.extend(rig.cloud.news()?);
            sleep(left.min(Duration::from_secs(1)));
            memory = memory.max(usage::resident(controller).context("the controller is gone")?);
        }
        let percent = |seconds: f64| 100.0 * seconds / interval.as_secs_f64();
        self.rest = Some(Rest {
            time: start..start + interval,
            memory,
            peak_memory: usage::peak(controller)?,
            cpu: percent(usage::cpu(controller)? - start_up_cpu),
            sandbox_cpu: percent(usage::cpu(sandbox)? - sandbox_before),
            start_up_cpu,
            writes: rig.writes().split_off(earlier_writes),
        });
        self.calls.extend(rig.cloud.news()?);
        Ok(())
    }

    pub fn calls_in(&self, time: Range<Timestamp>) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(move |call| time.contains(&call.time))
    }

    /// The seconds from the restart to a time.
    pub fn seconds_to(&self, time: Timestamp) -> f64 {
        time.duration_since(self.started).as_secs_f64()
    }
}

/// Waits until this time, and then while the controller is busy. Gives the calls of that while.
fn settle(rig: &mut Rig, earliest: Instant) -> Result<Vec<Call>> {
    let mut calls = Vec::new();
    loop {
        let before = usage::cpu(rig.controller()?)?;
        sleep(STEP);
        let is_busy = usage::cpu(rig.controller()?)? - before > BUSY * STEP.as_secs_f64();
        calls.extend(rig.cloud.news()?);
        if Instant::now() >= earliest + if is_busy { PATIENCE } else { Duration::ZERO } {
            return Ok(calls);
        }
    }
}
