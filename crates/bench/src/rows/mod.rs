//! The rows of the table, a file each, and the order in which they are measured.

pub mod cpu;
mod edit;
mod files;
mod isolation;
pub mod memory;
mod path;
pub mod reads;
mod restart;
mod writes;

use std::collections::BTreeMap;
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use serde::Serialize;

use crate::figure::Sheet;
use crate::fleet::Fleet;
use crate::kept::Kept;
use crate::recording::Recording;
use crate::rig::Rig;
use crate::{Options, plot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Row {
    /// The controller's memory at rest
    Memory,
    /// Its CPU at rest
    Cpu,
    /// AWS reads for each drift check, and their bursts
    Reads,
    /// Writes at rest
    Writes,
    /// From an edit to its first cloud call, while clusters are being created
    Edit,
    /// One cluster from nothing to Ready, against the cloud's critical path
    Path,
    /// What a restart changes, and how soon an edit is acted on
    Restart,
    /// validate and doctor -f
    Files,
    /// What a throttled account or a hanging cluster costs the others
    Isolation,
}

const AT_REST: [Row; 4] = [Row::Memory, Row::Cpu, Row::Reads, Row::Writes];

/// A controller has listed the store by then, and its first drift check has begun.
const START: Duration = Duration::from_secs(30);

/// Measures the rows that were asked for. `fleets` are in order of size.
pub fn measure(
    options: &Options,
    fleets: &[Fleet],
    kept: impl Fn(Fleet) -> Result<Kept>,
    sheet: &mut Sheet,
) -> Result<()> {
    let largest = fleets[fleets.len() - 1];
    let wants_any = |rows: &[Row]| rows.iter().any(|row| options.wants(*row));
    let restarts = wants_any(&AT_REST) || options.wants(Row::Restart);
    if restarts || wants_any(&[Row::Edit, Row::Isolation]) {
        let needed = if restarts { fleets } else { &[largest] };
        let kept = needed.iter().map(|it| kept(*it)).collect::<Result<Vec<_>>>()?;
        let mut rigs = kept.iter().map(|it| warm(it, options)).collect::<Result<Vec<_>>>()?;
        // The later rows need this too: it ends once the controller has settled.
        let recordings = record(&mut rigs, options, wants_any(&AT_REST))?;
        read_recordings(&recordings, options, sheet)?;
        let mut rig = rigs.swap_remove(rigs.len() - 1);
        drop(rigs);
        if options.wants(Row::Edit) {
            edit::measure(&mut rig, &mut sheet.section(Row::Edit, largest.clusters))?;
        }
        if options.wants(Row::Isolation) {
            isolation::measure(&mut rig, &mut sheet.section(Row::Isolation, largest.clusters))?;
        }
    }
    if options.wants(Row::Path) {
        path::measure(&options.kedge()?, &mut sheet.section(Row::Path, 1))?;
    }
    if options.wants(Row::Files) {
        let sample = kept(if restarts { largest } else { Fleet::of(1) })?.sample();
        files::measure(&options.kedge()?, largest.clusters, &sample, sheet)?;
    }
    Ok(())
}

/// A fleet as it is in production: with a controller, and an API server whose caches are full.
fn warm(kept: &Kept, options: &Options) -> Result<Rig> {
    let mut rig = Rig::resume(kept, options)?;
    rig.start_controller();
    rig.await_controller()?;
    Ok(rig)
}

/// The fleets rest side by side, as each has processes of its own.
fn record(rigs: &mut [Rig], options: &Options, rests: bool) -> Result<Vec<Recording>> {
    let usual = if rests { options.interval() + START } else { START };
    let lead_in = options.lead_in.map_or(usual, Duration::from_secs);
    let record = |rig: &mut Rig| {
        let mut recording = Recording::of_restart(rig, lead_in)?;
        if rests {
            recording.add_rest(rig, options.interval())?;
        }
        Ok(recording)
    };
    thread::scope(|scope| {
        let threads = Vec::from_iter(rigs.iter_mut().map(|rig| scope.spawn(|| record(rig))));
        threads.into_iter().map(joined).collect()
    })
}

fn joined<T>(thread: thread::ScopedJoinHandle<'_, Result<T>>) -> Result<T> {
    thread.join().map_err(|_| anyhow!("a measurement panicked"))?
}

fn read_recordings(recordings: &[Recording], options: &Options, sheet: &mut Sheet) -> Result<()> {
    for recording in recordings.iter().filter(|_| options.wants(Row::Restart)) {
        restart::report(recording, &mut sheet.section(Row::Restart, recording.clusters));
    }
    let rested = Vec::from_iter(recordings.iter().filter_map(|it| Some((it, it.rest.as_ref()?))));
    for &(recording, rest) in &rested {
        for row in AT_REST.into_iter().filter(|row| options.wants(*row)) {
            let section = &mut sheet.section(row, recording.clusters);
            match row {
                Row::Memory => memory::report((recording, rest), rested[0], section),
                Row::Cpu => cpu::report(rest, section),
                Row::Reads => reads::report(recording, rest, section),
                _ => writes::report(recording, rest, section),
            }
        }
    }
    if let Some(svg) = plot::draw(&rested) {
        std::fs::write(options.out.join("performance.svg"), svg)?;
    }
    Ok(())
}

/// How often each name occurs, the commonest first.
fn tally(names: impl Iterator<Item = String>) -> Vec<(String, f64)> {
    let mut counts = BTreeMap::<_, f64>::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1.0);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by(|one, other| other.1.total_cmp(&one.1));
    counts
}
