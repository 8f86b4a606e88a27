//! One run on a stage, in a runtime of its own.

use std::panic::AssertUnwindSafe;

use futures::FutureExt;

use crate::pool::panicked;
use crate::{Stage, Tally};

/// What came of a run.
pub struct Outcome<T = ()> {
    /// The part of the promise that was broken, if any.
    pub verdict: Result<T, String>,
    /// The faults that struck.
    pub tally: Tally,
    /// All that happened, if that was asked for.
    pub trace: Vec<String>,
}

/// Sets up a stage on paused time, and plays on it. A panic is a failure, and keeps its trace.
pub(crate) fn on_stage<T>(
    is_traced: bool,
    set_up: impl FnOnce() -> Stage,
    play: impl AsyncFnOnce(&mut Stage) -> Result<T, String>,
) -> Outcome<T> {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime = runtime.enable_time().start_paused(true).build().expect("a runtime without I/O");
    runtime.block_on(async {
        let mut stage = set_up();
        let played = AssertUnwindSafe(play(&mut stage)).catch_unwind().await;
        Outcome {
            verdict: played.unwrap_or_else(|payload| Err(panicked(&*payload))),
            tally: stage.tally(),
            trace: if is_traced { stage.trace() } else { Vec::new() },
        }
    })
}
