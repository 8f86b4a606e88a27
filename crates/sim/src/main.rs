//! Runs seeds of the simulation, or replays one with its trace.

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

/// Checks Kedge's promise under seeded edits and faults
#[derive(Parser)]
struct Args {
    /// The seed to replay, with its trace
    seed: u64,
    /// Instead, run this many seeds from there, and print only the verdicts of those that fail
    #[arg(long, value_name = "N")]
    count: Option<u64>,
}

fn main() -> std::io::Result<ExitCode> {
    let Args { seed: first, count } = Args::parse();
    let (mut out, mut failed) = (std::io::stdout(), 0);
    for seed in first..first + count.unwrap_or(1) {
        let outcome = kedge_sim::simulate(seed);
        if count.is_none() {
            outcome.trace.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        }
        if let Err(broken) = outcome.verdict {
            writeln!(out, "seed {seed}: {broken}")?;
            failed += 1;
        }
    }
    writeln!(out, "{failed} of {} seeds failed", count.unwrap_or(1))?;
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
