//! Running simulations side by side, so that a panic or a hang fails only its own.

use std::any::Any;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::time::Duration;

use cpu_time::{ProcessTime, ThreadTime};

/// A process that uses less than this between two looks is not computing.
const IDLE: Duration = Duration::from_millis(1);

/// Gives each job a thread of its own.
#[derive(Clone, Copy, Debug)]
pub struct Pool {
    /// How many run at once.
    pub jobs: u32,
    /// A job has hung once it has had this much CPU time, or has been blocked for as long. Time on
    /// the wall alone would fail jobs on a busy machine.
    pub patience: Duration,
}

impl Pool {
    /// Runs the jobs, and reports each under its key as it ends, with its CPU time. Nothing can
    /// stop a thread, so one that hangs is left behind.
    pub fn run<K, T: Send + 'static>(
        self,
        jobs: impl IntoIterator<Item = (K, impl FnOnce() -> T + Send + 'static)>,
        mut report: impl FnMut(K, Result<T, String>, Duration),
    ) {
        let (sender, ends) = mpsc::channel();
        let (mut jobs, mut running) = (jobs.into_iter().enumerate().fuse(), BTreeMap::new());
        loop {
            while running.len() < self.jobs as usize
                && let Some((number, (key, job))) = jobs.next()
            {
                let sender = sender.clone();
                running.insert(number, (key, ProcessTime::now()));
                std::thread::spawn(move || {
                    let began = ThreadTime::now();
                    let end = catch_unwind(AssertUnwindSafe(job)).map_err(|it| panicked(&*it));
                    sender.send((number, end, began.elapsed())).ok();
                });
            }
            if running.is_empty() {
                return;
            }
            let looked = ProcessTime::now();
            let ended = ends.recv_timeout(self.patience);
            let is_blocked = ended.is_err() && looked.elapsed() < IDLE;
            if let Ok((number, end, time)) = ended
                && let Some((key, _)) = running.remove(&number)
            {
                report(key, end, time);
            }
            let limit = self.patience.saturating_mul(self.jobs);
            let hung =
                running.extract_if(.., |_, (_, began)| is_blocked || began.elapsed() > limit);
            hung.for_each(|(_, (key, _))| report(key, Err("it hung".into()), self.patience));
        }
    }
}

/// The failure that a panic is.
pub(crate) fn panicked(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    format!("it panicked: {}", text.or(payload.downcast_ref().copied()).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends(patience: Duration, jobs: &[fn() -> u8]) -> Vec<Result<u8, String>> {
        let mut ends = Vec::new();
        let jobs = jobs.iter().map(|job| ((), *job));
        Pool { jobs: 1, patience }.run(jobs, |(), end, _| ends.push(end));
        ends
    }

    #[test]
    fn a_panic_fails_only_its_own_job() {
        let ends = ends(Duration::MAX, &[|| panic!("at once"), || 7]);
        assert_eq!(ends, [Err("it panicked: at once".into()), Ok(7)]);
    }

    #[test]
    fn a_job_that_never_ends_has_hung() {
        let forever = || loop {
            std::thread::park();
        };
        assert_eq!(ends(Duration::from_millis(10), &[forever]), [Err("it hung".into())]);
    }
}
