//! The engine's time, which never runs backwards and which a simulation can drive.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tokio::time::Instant;

/// A clock that follows the runtime's, so that pausing that pauses this. Clones agree.
#[derive(Clone, Debug)]
pub struct Clock {
    speed: u32,
    lap: Arc<Mutex<Lap>>,
}

/// A stretch of time at one pace.
#[derive(Debug)]
struct Lap {
    start: Timestamp,
    started: Instant,
    /// How much [`Work`] is under way.
    work: usize,
}

/// Keeps a fast clock at the runtime's pace until it is dropped. Otherwise a large fleet's
/// observations would be too old to act on by the time that they had been planned.
pub(crate) struct Work(Clock);

impl Clock {
    /// The real time.
    pub fn wall() -> Self {
        Self::starting_at(Timestamp::now(), 1)
    }

    /// A clock that shows `start` now, and runs `speed` times as fast as the runtime's while the
    /// engine only waits. The deadlines of calls are not sped up: they guard against real networks
    /// and disks.
    pub fn starting_at(start: Timestamp, speed: u32) -> Self {
        let lap = Lap { start, started: Instant::now(), work: 0 };
        Self { speed: speed.max(1), lap: Arc::new(lap.into()) }
    }

    /// The time.
    pub fn now(&self) -> Timestamp {
        self.lap().start
    }

    /// Puts it forward to this time, unless it is there already.
    pub fn catch_up(&self, time: Timestamp) {
        let mut lap = self.lap();
        lap.start = lap.start.max(time);
    }

    /// Returns once this clock has moved on by so much.
    pub async fn sleep(&self, duration: SignedDuration) {
        self.sleep_until(self.now().checked_add(duration).ok()).await;
    }

    /// Returns once this clock shows `time`; never, if there is none.
    pub(crate) async fn sleep_until(&self, time: Option<Timestamp>) {
        let Some(time) = time else { return std::future::pending().await };
        loop {
            let left = Duration::try_from(time.duration_since(self.now())).unwrap_or_default();
            let rounded_up = left + Duration::from_nanos(u64::from(self.speed - 1));
            tokio::time::sleep(rounded_up / self.speed).await;
            if self.now() >= time {
                return;
            }
        }
    }

    pub(crate) fn work(&self) -> Work {
        self.lap().work += 1;
        Work(self.clone())
    }

    /// Ends the lap, and begins one now.
    fn lap(&self) -> MutexGuard<'_, Lap> {
        let mut lap = self.lap.lock().unwrap_or_else(PoisonError::into_inner);
        let (now, speed) = (Instant::now(), if lap.work == 0 { self.speed } else { 1 });
        (lap.start, lap.started) = (lap.start + (now - lap.started) * speed, now);
        lap
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        self.0.lap().work -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_fast_clock_sleeps_for_less_and_never_wakes_early() {
        let (began, clock) = (Instant::now(), Clock::starting_at(Timestamp::UNIX_EPOCH, 200));
        let due = Timestamp::UNIX_EPOCH + SignedDuration::new(600, 1);
        clock.sleep_until(Some(due)).await;
        assert!(clock.now() >= due);
        assert_eq!(began.elapsed().as_secs(), 3);
    }

    #[tokio::test(start_paused = true)]
    async fn a_fast_clock_is_slow_while_there_is_work() {
        let (began, clock) = (Instant::now(), Clock::starting_at(Timestamp::UNIX_EPOCH, 200));
        let work = clock.work();
        clock.sleep(SignedDuration::from_secs(2)).await;
        assert_eq!(began.elapsed().as_secs(), 2);
        drop(work);
        clock.sleep(SignedDuration::from_secs(600)).await;
        assert_eq!(began.elapsed().as_secs(), 5);
    }
}
