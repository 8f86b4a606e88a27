//! The AWS reads of a drift check, and how evenly they come.

use std::collections::BTreeSet;
use std::ops::Range;

use jiff::Timestamp;
use kedge_sandbox::{Call, Outcome};

use super::tally;
use crate::cloud::{cluster_of, is_aws};
use crate::figure::{Section, Target};
use crate::recording::{Recording, Rest};

/// The seconds that a burst is counted over.
pub const WINDOW: f64 = 10.0;

/// A window with more than so many times the mean is a burst.
pub const BURST: f64 = 3.0;

/// The least share of clusters, in percent, that one interval must reach. A check whose time
/// varies can fall just outside it; fewer would make reads and CPU look smaller than they are.
const COVERAGE: Target = Target::AtLeast(90.0);

pub fn report(recording: &Recording, rest: &Rest, section: &mut Section) {
    let calls = || recording.calls_in(rest.time.clone());
    let reached = |operation: &str| {
        let served = calls().filter(|it| it.operation == operation && it.outcome == Outcome::Ok);
        BTreeSet::from_iter(served.filter_map(cluster_of)).len() as f64
    };
    let (checked, clusters) = (reached("DescribeCluster"), recording.clusters as f64);
    let reads = tally(calls().filter(|it| is_read(it)).map(Call::action));
    let total: f64 = reads.iter().map(|it| it.1).sum();
    section.judge("AWS reads for each cluster checked", total / checked, Target::AtMost(20.0));
    for (action, count) in reads {
        section.note(format!("  {action}"), count / checked);
    }
    let inside = calls().filter(|it| !is_aws(it)).count() as f64;
    section.note("calls to its own API", inside / checked);
    section.judge("clusters checked in the interval, %", 100.0 * checked / clusters, COVERAGE);
    let listed = 100.0 * reached("ListNodes") / clusters;
    section.judge("clusters whose Nodes were listed in it, %", listed, COVERAGE);

    let mean = mean_per_window(recording, rest);
    section.note("AWS reads in 10 s at rest, the mean", mean);
    let starting = recording.started..rest.time.start;
    for (phase, time) in [("at start-up", starting), ("at rest", rest.time.clone())] {
        let measure = format!("the busiest 10 s {phase}, times that mean");
        section.judge(measure, busiest(&times(recording, time)) / mean, Target::AtMost(BURST));
    }
}

fn is_read(call: &Call) -> bool {
    is_aws(call) && !call.mutating
}

/// When each read was made, in seconds since the restart.
pub fn times(recording: &Recording, time: Range<Timestamp>) -> Vec<f64> {
    let reads = recording.calls_in(time).filter(|it| is_read(it));
    reads.map(|it| recording.seconds_to(it.time)).collect()
}

pub fn mean_per_window(recording: &Recording, rest: &Rest) -> f64 {
    let seconds = rest.time.end.duration_since(rest.time.start).as_secs_f64();
    times(recording, rest.time.clone()).len() as f64 * WINDOW / seconds
}

/// The most of these rising times that any one window holds, wherever it begins.
fn busiest(times: &[f64]) -> f64 {
    let from = |first: usize| times[first..].partition_point(|it| *it < times[first] + WINDOW);
    (0..times.len()).map(from).max().unwrap_or_default() as f64
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_burst_across_a_round_time_counts_whole() {
        assert_eq!(super::busiest(&[0.0, 18.0, 19.0, 21.0, 22.0, 28.0, 60.0]), 4.0);
    }
}
