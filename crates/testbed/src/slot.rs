//! A limit on the control planes of one process, however many threads run its tests.

use std::sync::{Condvar, Mutex};

/// Each takes some 400 MB, and a core while it starts.
const LIMIT: usize = 3;

static TAKEN: Mutex<usize> = Mutex::new(0);
static FREED: Condvar = Condvar::new();

/// The right to run a control plane, until it is dropped.
pub(crate) struct Slot(());

impl Slot {
    pub(crate) fn take() -> Self {
        *FREED.wait_while(TAKEN.lock().unwrap(), |taken| *taken >= LIMIT).unwrap() += 1;
        Self(())
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        *TAKEN.lock().unwrap() -= 1;
        FREED.notify_one();
    }
}
