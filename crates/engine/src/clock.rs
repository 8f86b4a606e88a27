//! The engine's time, which never runs backwards and which a simulation can drive.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tokio::time::Instant;

/// A clock that follows the runtime's, so that pausing that pauses this. Clones agree.
#[derive(Clone, Debug)]
pub struct Clock {
    start: Timestamp,
    started: Instant,
    speed: u32,
}

impl Clock {
    /// The real time.
    pub fn wall() -> Self {
        Self::starting_at(Timestamp::now(), 1)
    }

    /// A clock that shows `start` now, and runs `speed` times as fast as the runtime's.
    /// The deadlines of calls are not sped up: they guard against real networks and disks.
    pub fn starting_at(start: Timestamp, speed: u32) -> Self {
        Self { start, started: Instant::now(), speed: speed.max(1) }
    }

    /// The time.
    pub fn now(&self) -> Timestamp {
        self.start + self.started.elapsed() * self.speed
    }

    /// Returns once this clock has moved on by so much.
    pub async fn sleep(&self, duration: SignedDuration) {
        let duration = Duration::try_from(duration).unwrap_or_default();
        let rounded_up = duration + Duration::from_nanos(u64::from(self.speed - 1));
        tokio::time::sleep(rounded_up / self.speed).await;
    }

    /// Returns once this clock shows `time`; never, if there is none.
    pub(crate) async fn sleep_until(&self, time: Option<Timestamp>) {
        match time {
            Some(time) => self.sleep(time.duration_since(self.now())).await,
            None => std::future::pending().await,
        }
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
}
