//! Runs the simulation: seeds, and crashes at every write of the examples.

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{Parser, Subcommand};
use jiff::SignedDuration;
use kedge_sim::crashes::{self, Example, Phase};
use kedge_sim::{Campaign, Genre, KEPT, Outcome, Pool};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The longest story takes a tenth of this in a release build.
const PATIENCE: Duration = Duration::from_mins(2);

/// Checks Kedge's promise under edits, faults and crashes
#[derive(Parser)]
struct Args {
    #[command(subcommand)]
    command: Command,
    /// How many runs go side by side [default: the number of cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    jobs: Option<u32>,
}

#[derive(Subcommand)]
enum Command {
    /// Run many seeds, and list those that fail
    Seeds {
        /// The first seed
        #[arg(long, value_name = "SEED", default_value_t = 0)]
        from: u64,
        /// Stop after this many
        #[arg(long, value_name = "N", required_unless_present = "time")]
        count: Option<usize>,
        /// Begin none after this long, such as 1h
        #[arg(long = "for", value_name = "DURATION")]
        time: Option<SignedDuration>,
        /// Pass over the seeds of other genres
        #[arg(long, value_name = "GENRE", value_delimiter = ',')]
        only: Vec<Genre>,
    },
    /// Run the seeds that have ever failed
    Kept,
    /// Run one seed, and print every call and write
    Replay { seed: u64 },
    /// Crash before and after every write of the examples' create, upgrade and delete
    Crashes {
        /// [default: all]
        examples: Vec<Example>,
        /// Recover from only one crash in N
        #[arg(long, value_name = "N", default_value_t = 1)]
        every: usize,
    },
    /// Recover from one of those crashes, and print every call and write
    ReplayCrash { example: Example, phase: Phase, number: usize },
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let Args { command, jobs } = Args::parse();
    let cores = std::thread::available_parallelism()?.get().try_into()?;
    let pool = Pool { jobs: jobs.unwrap_or(cores), patience: PATIENCE };
    let has_passed = match command {
        Command::Seeds { from, count, time, only } => {
            let (began, time) = (Instant::now(), time.map(Duration::try_from).transpose()?);
            let seeds = (from..=u64::MAX)
                .filter(|seed| only.is_empty() || only.contains(&Genre::of(*seed)))
                .take(count.unwrap_or(usize::MAX))
                .take_while(|_| time.is_none_or(|time| began.elapsed() < time));
            campaign(pool, seeds)
        }
        Command::Kept => campaign(pool, KEPT.iter().map(|(seed, _)| *seed)),
        Command::Replay { seed } => show(kedge_sim::replay(seed))?,
        Command::Crashes { examples, every } => {
            let examples = if examples.is_empty() { Example::ALL.into() } else { examples };
            examples.into_iter().filter(|it| !survives(pool, *it, every)).count() == 0
        }
        Command::ReplayCrash { example, phase, number } => {
            show(crashes::replay(example, phase, number)?)?
        }
    };
    Ok(if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn campaign(pool: Pool, seeds: impl Iterator<Item = u64>) -> bool {
    let campaign = Campaign::run(pool, seeds, |seed, broken| {
        say(format_args!("seed {seed} ({}): {broken}", Genre::of(seed)));
        let earlier = KEPT.iter().filter(|(kept, _)| *kept == seed);
        earlier.for_each(|(_, showed)| say(format_args!("  it once showed: {showed}")));
    });
    say(format_args!("{campaign}"));
    campaign.failures() == 0
}

fn survives(pool: Pool, example: Example, every: usize) -> bool {
    let mut has_passed = true;
    let counts = crashes::run(pool, example, every, |failure| {
        say(format_args!("{example} {failure}"));
        has_passed = false;
    });
    counts.iter().for_each(|count| say(format_args!("{example} {count}")));
    has_passed
}

fn show(Outcome { verdict, trace, .. }: Outcome) -> io::Result<bool> {
    let mut out = io::BufWriter::new(io::stdout());
    trace.iter().try_for_each(|line| writeln!(out, "{line}"))?;
    writeln!(out, "{}", verdict.as_ref().map_or_else(String::as_str, |()| "the promise was kept"))?;
    out.flush()?;
    Ok(verdict.is_ok())
}

/// A reader that has gone away does not end the run.
fn say(line: std::fmt::Arguments) {
    writeln!(io::stdout(), "{line}").ok();
}
