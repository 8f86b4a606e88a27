//! Writes at rest: to the store, the cloud and the workload clusters.

use kedge_sandbox::Call;
use kedge_testbed::Write;

use super::tally;
use crate::figure::{Section, Target};
use crate::recording::{Recording, Rest};

pub fn report(recording: &Recording, rest: &Rest, section: &mut Section) {
    let stored = rest.writes.iter().filter(|it| !is_lease(it) && !is_renewal(it));
    let stored = stored.map(|it| format!("{} {}", it.verb, it.resource));
    let mutations = recording.calls_in(rest.time.clone()).filter(|it| it.mutating);
    let writes = tally(stored.chain(mutations.map(Call::action)));
    let total = writes.iter().fold(0.0, |total, it| total + it.1);
    section.judge("in one interval, to the store and the cloud", total, Target::AtMost(0.0));
    for (name, count) in writes {
        section.note(format!("  {name}"), count);
    }
    let count = |test: fn(&Write) -> bool| rest.writes.iter().filter(|it| test(it)).count() as f64;
    section.note("besides those, of the Lease", count(is_lease));
    section.note("besides those, of tokens", count(is_renewal));
}

fn is_lease(write: &Write) -> bool {
    write.resource == "leases"
}

fn is_renewal(write: &Write) -> bool {
    write.resource == "secrets"
        && write.name.ends_with("-kubeconfig")
        && ["update", "patch"].contains(&write.verb.as_str())
}
