//! The `kedge` binary.

mod args;
mod board;
mod candidate;
mod commands;
mod credentials;
mod edit;
mod follow;
mod helm;
mod host;
mod hosting;
mod logging;
mod manifests;
mod monitor;
mod proposal;
mod rehearsal;
mod released;
mod render;
mod signals;
mod site;
mod terminal;

use std::process::ExitCode;

use crate::render::{Line, Tone};
use crate::terminal::Stream;

/// Kedge makes many small values. The system's allocator would take a fifth of its time for that.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// How a command ended, short of an error. Code 2, for usage, is clap's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    /// Done, or healthy.
    Done = 0,
    /// It failed, and has said why.
    Failed = 1,
    /// Timed out, blocked or interrupted.
    Unsettled = 3,
}

fn main() -> ExitCode {
    let exit = run(commands::Cli::read()).unwrap_or_else(|error| {
        let line = Line::of(Tone::Bad, "error: ").plain(error.to_string());
        Stream::Err.print(&[line]).ok();
        Exit::Failed
    });
    ExitCode::from(exit as u8)
}

fn run(cli: commands::Cli) -> anyhow::Result<Exit> {
    let runtime = tokio::runtime::Runtime::new()?;
    let exit = runtime.block_on(cli.run());
    runtime.block_on(site::VSPHERE.close());
    // Long enough for a transaction to end; a name lookup that hangs must not keep the process.
    runtime.shutdown_timeout(std::time::Duration::from_secs(1));
    exit
}
