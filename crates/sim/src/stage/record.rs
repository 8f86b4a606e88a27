//! What has happened on a stage.

use std::collections::BTreeSet;

use kedge_sandbox::{Call, KUBERNETES, Outcome};

use super::tokens::RENEWAL;
use super::{Outsider, START, Stage};
use crate::{Strike, Tally};

/// A moment in a stage's history.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    calls: u64,
    writes: usize,
}

impl Stage {
    /// This moment.
    pub fn mark(&self) -> Mark {
        Mark { calls: self.sandbox.last_seq(), writes: self.process.state().writes.len() }
    }

    /// The engine's calls to the cloud.
    pub fn calls_since(&self, mark: Mark) -> Vec<Call> {
        self.sift_calls(mark, |call| Some(call.clone()))
    }

    /// What `pick` takes from each of those.
    pub(crate) fn sift_calls<T>(&self, mark: Mark, pick: impl Fn(&Call) -> Option<T>) -> Vec<T> {
        let of_engine = |call: &Call| (call.access_key != Outsider::KEY).then(|| pick(call))?;
        self.sandbox.sift_calls(mark.calls, of_engine)
    }

    /// The engine's attempts to change the cloud, as `CreateRole tern`, with any error after it.
    pub fn mutations_since(&self, mark: Mark) -> Vec<String> {
        self.sift_calls(mark, |call| call.mutating.then(|| describe(call)))
    }

    /// The engine's attempts to write to the store, as `renew Secret a/b` for a token that was due.
    pub fn writes_since(&self, mark: Mark) -> Vec<String> {
        self.process.state().writes[mark.writes..].iter().map(|it| it.1.clone()).collect()
    }

    /// The engine's attempts to change the cloud or the store, but for the renewal of tokens.
    pub fn noise_since(&self, mark: Mark) -> Vec<String> {
        let mut noise = self.mutations_since(mark);
        noise.extend(self.writes_since(mark).into_iter().filter(|it| !it.starts_with(RENEWAL)));
        noise
    }

    /// The statuses that the engine wrote for an unready object, without a cause or with a cycle.
    pub fn unexplained(&self) -> Vec<String> {
        self.process.state().unexplained.clone()
    }

    /// The faults that have struck.
    pub(crate) fn tally(&self) -> Tally {
        self.process.state().tally.clone()
    }

    /// Counts faults that the stage cannot see for itself.
    pub(crate) fn count(&self, strikes: impl IntoIterator<Item = Strike>) {
        self.process.state().tally.extend(strikes);
    }

    /// Adds a line to the trace.
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push((self.now(), format!("## {}", note.into())));
    }

    /// Every note, write and call, in order, each after its time in seconds.
    pub fn trace(&self) -> Vec<String> {
        let calls = self.sandbox.calls().into_iter().map(|call| {
            let who = match &call {
                call if call.access_key == Outsider::KEY => "other",
                Call { mutating: true, .. } => "cloud",
                _ => "read ",
            };
            (call.time, format!("{who} {}", describe(&call)))
        });
        let writes = self.process.state().writes.clone();
        let writes = writes.into_iter().map(|(time, what)| (time, format!("store {what}")));
        let mut events: Vec<_> = self.notes.iter().cloned().chain(calls).chain(writes).collect();
        events.sort_by_key(|(time, _)| *time);
        let line = |(time, what): (jiff::Timestamp, _)| {
            format!("{:10.3} {what}", time.duration_since(START).as_secs_f64())
        };
        events.into_iter().map(line).collect()
    }
}

/// Whatever a scenario is about, the engine's calls must be within `kedge iam-policy`.
impl Drop for Stage {
    fn drop(&mut self) {
        if std::thread::panicking() {
            if std::env::var_os("KEDGE_TRACE").is_some() {
                eprintln!("{}", self.trace().join("\n"));
            }
        } else {
            // Only calls to AWS have a region.
            let is_to_aws = |call: &Call| call.service != KUBERNETES && !call.region.is_empty();
            let actions = self.sift_calls(Mark::default(), |it| is_to_aws(it).then(|| it.action()));
            let denied = kedge_aws::permissions::denied(BTreeSet::from_iter(actions));
            assert!(denied.is_empty(), "the policy in permissions.rs lacks {denied:?}");
        }
    }
}

fn describe(Call { operation, resource, outcome, .. }: &Call) -> String {
    match outcome {
        Outcome::Ok => format!("{operation} {resource}"),
        Outcome::Error(code) => format!("{operation} {resource}: {code}"),
        Outcome::Lost => format!("{operation} {resource}: lost"),
    }
}
