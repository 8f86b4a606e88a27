//! The fleet benchmark. `docs/performance.md` has its method.

mod api;
mod cloud;
mod figure;
mod fleet;
mod kept;
mod plot;
mod recording;
mod rig;
mod rows;
mod usage;

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use jiff::Timestamp;
use serde_json::json;
use tempfile::TempDir;

use crate::figure::Sheet;
use crate::fleet::Fleet;
use crate::kept::Kept;
use crate::rig::Rig;
use crate::rows::Row;

/// Measures Kedge on a fleet, and exits 3 if a figure misses its target
#[derive(Parser)]
pub struct Options {
    /// Up to three sizes of fleet; the targets apply to the largest
    #[arg(long, value_name = "N", num_args = 1..=3, default_values_t = [100, 1000])]
    #[arg(value_parser = clap::value_parser!(u16).range(10..))]
    clusters: Vec<u16>,
    /// Measure only these rows
    #[arg(long, value_name = "ROW", num_args = 1..)]
    only: Vec<Row>,
    /// Keep each fleet in this folder once it is ready, and start from those that are there
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Start the servers of the largest fleet, say how to run a controller, and wait
    #[arg(long, conflicts_with = "only")]
    hold: bool,
    /// The program to measure [default: the kedge beside this one]
    #[arg(long, value_name = "PATH")]
    kedge: Option<PathBuf>,
    /// Where the figures, the plot and the logs go
    #[arg(long, value_name = "DIR", default_value = "target/bench")]
    out: PathBuf,
    /// The least time between a restart and the interval at rest [default: the first drift check]
    #[arg(long, value_name = "SECONDS")]
    lead_in: Option<u64>,
    /// A shorter interval between drift checks, to try the benchmark itself
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(10..))]
    trial_interval: Option<u64>,
}

impl Options {
    fn kedge(&self) -> Result<PathBuf> {
        let beside = std::env::current_exe()?.with_file_name("kedge");
        let path = self.kedge.clone().unwrap_or(beside);
        path.canonicalize().with_context(|| format!("cannot use {}", path.display()))
    }

    /// The time between drift checks. Ten minutes is the controller's default.
    fn interval(&self) -> Duration {
        self.trial_interval.map_or(Duration::from_mins(10), Duration::from_secs)
    }

    fn wants(&self, row: Row) -> bool {
        self.only.is_empty() || self.only.contains(&row)
    }
}

/// Tells of progress.
fn say(text: impl std::fmt::Display) {
    eprintln!("{} {text}", Timestamp::now().strftime("%T"));
}

fn main() -> Result<ExitCode> {
    let mut options = Options::parse();
    options.clusters.sort_unstable();
    options.clusters.dedup();
    ensure!(options.clusters.len() <= 3, "at most three fleets can run side by side");
    let fleets = Vec::from_iter(options.clusters.iter().map(|it| Fleet::of(usize::from(*it))));
    let largest = *fleets.last().context("no size was given")?;
    let scratch = TempDir::with_prefix("kedge-bench-")?;
    let keep = options.keep.clone().unwrap_or_else(|| scratch.path().into());
    fs::create_dir_all(&options.out)?;
    let kept = |fleet| Kept::find_or_build(&keep, fleet, &options);
    if options.hold {
        return Rig::resume(&kept(largest)?, &options)?.hold().map(|()| ExitCode::SUCCESS);
    }

    let mut sheet = Sheet::for_fleet(largest.clusters);
    let measured = rows::measure(&options, &fleets, kept, &mut sheet);
    // What was measured before a failure took long enough to be worth having.
    println!("{sheet}");
    let document = json!({
        "cores": std::thread::available_parallelism()?,
        "intervalSeconds": options.interval().as_secs(),
        "figures": sheet.figures,
    });
    fs::write(options.out.join("figures.json"), format!("{document:#}\n"))?;
    measured?;
    say(format!("the figures are in {}", options.out.display()));
    Ok(if sheet.has_a_miss() { ExitCode::from(3) } else { ExitCode::SUCCESS })
}
