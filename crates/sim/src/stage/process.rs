//! The process that the engine runs in: what it has done, and when it dies.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jiff::Timestamp;
use kedge_engine::Clock;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tokio::sync::Notify;

use super::StoreFaults;
use super::audit::Audit;
use super::wreck::Recorder;
use crate::{Strike, Tally};

/// What the engine's two connections, to the cloud and to the store, share.
pub(super) struct Process {
    pub clock: Clock,
    pub seed: u64,
    pub died: Notify,
    state: Mutex<State>,
}

pub(super) struct State {
    random: StdRng,
    /// How many more edges of writes pass before the crash. Each write has two.
    pub fuse: Option<u32>,
    pub is_dead: bool,
    pub store_faults: StoreFaults,
    pub writes: Vec<(Timestamp, String)>,
    /// Statuses that were written for an unready object, and gave no cause.
    pub unexplained: Vec<String>,
    /// Secrets whose token was no longer good when it was replaced.
    pub expired: Vec<(Timestamp, String)>,
    /// Until when that does not count.
    pub excused_until: Timestamp,
    pub audit: Audit,
    pub tally: Tally,
    pub recorder: Option<Recorder>,
}

impl Process {
    pub fn new(clock: Clock, seed: u64) -> Self {
        let state = State {
            random: StdRng::seed_from_u64(seed),
            fuse: None,
            is_dead: false,
            store_faults: StoreFaults::default(),
            writes: Vec::new(),
            unexplained: Vec::new(),
            expired: Vec::new(),
            excused_until: Timestamp::MIN,
            audit: Audit::default(),
            tally: Tally::default(),
            recorder: None,
        };
        Self { clock, seed, died: Notify::new(), state: Mutex::new(state) }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn happens(&self, chance: f64) -> bool {
        self.state().random.random_bool(chance)
    }

    /// The time that one leg of a call takes.
    pub fn latency(&self) -> Duration {
        Duration::from_millis(self.state().random.random_range(5..120))
    }

    /// Tells the recorder of wrecks, if there is one.
    pub fn record<T>(&self, tell: impl FnOnce(&mut Recorder) -> T) -> Option<T> {
        self.state().recorder.as_mut().map(tell)
    }

    /// Just before or just after a write. Never returns if the process dies here, or has died.
    pub async fn edge_of_write(&self, crash: Strike) {
        let is_dead = {
            let state = &mut *self.state();
            if let Some(recorder) = &mut state.recorder {
                recorder.edge(crash, self.clock.now(), &state.audit);
            }
            if state.fuse == Some(0) {
                state.is_dead = true;
                state.tally.extend([crash]);
                self.died.notify_one();
            }
            state.fuse = state.fuse.and_then(|left| left.checked_sub(1));
            state.is_dead
        };
        if is_dead {
            std::future::pending::<()>().await;
        }
    }
}
