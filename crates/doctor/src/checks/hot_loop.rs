//! The check `hot-loop`.

use std::collections::BTreeMap;

use kedge_api::{GroupKind, Object, ObjectKey, Severity};
use serde_json::Value;

use super::support::{
    HOUR, LOG, Line, MINUTE, age, is_dialect, kubectl, references, scrub, span, text, time,
};
use super::{
    late_init_stuck, node_missing_provider_id, node_never_joined, shared_bootstrap_config,
};
use crate::{Check, Log, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "hot-loop",
    meaning: "A controller or a command repeats the same work every few seconds. It spends the \
              account's API quota, and keeps its workers from other clusters. A controller at rest \
              looks at an object every few minutes at most.",
    fix: "Fix the finding that it follows from. If there is none, watch which field keeps \
          changing, and stop one of the two writers.",
    run,
};

const EVENTS: [GroupKind; 2] =
    [GroupKind { group: "", kind: "Event" }, GroupKind { group: "events.k8s.io", kind: "Event" }];

/// The most seconds between the passes of a loop. Upstream polls work under way more slowly.
const INTERVAL: f64 = 10.0;
/// An object is busy for good reason while it is this new.
const SETTLING: i64 = 30 * MINUTE;
/// eksctl anywhere polls each second, so a healthy wait reaches some hundreds.
const RETRIES: u64 = 1000;

/// The same thing, done again and again.
#[derive(Default)]
struct Repeats {
    count: u64,
    first: f64,
    last: f64,
    /// Tells one pass from the next, as a pass may log a message several times.
    pass: String,
}

impl Repeats {
    fn interval(&self) -> f64 {
        (self.last - self.first) / self.count.saturating_sub(1).max(1) as f64
    }

    fn is_hot(&self, least: u64) -> bool {
        self.count >= least && self.last - self.first >= 60.0 && self.interval() <= INTERVAL
    }

    fn describe(&self) -> String {
        format!("{} times in {}", self.count, span((self.last - self.first) as i64))
    }
}

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let events = EVENTS.into_iter().flat_map(|it| snapshot.of(it));
    let events = events.filter_map(|it| in_event(snapshot, it));
    let mut loops = BTreeMap::<ObjectKey, (f64, Vec<String>)>::new();
    for (key, repeats, what) in events.chain(snapshot.logs.iter().flat_map(in_log)) {
        let created = snapshot.objects.get(&key).and_then(Object::created);
        // An object of unknown age is at least as old as its loop.
        let age = age(snapshot, created).unwrap_or((repeats.last - repeats.first) as i64);
        if is_dialect(&key.group) && age >= SETTLING {
            let (_, evidence) = loops.entry(key).or_insert((repeats.interval(), vec![]));
            if evidence.len() < 3 {
                evidence.push(format!("{}: {what}", repeats.describe()));
            }
        }
    }
    let found = loops.into_iter().map(|(key, (rate, seen))| describe(snapshot, key, rate, seen));
    let mut found: Vec<_> = found.collect();
    let mut commands: Vec<_> = snapshot.logs.iter().filter_map(in_command).collect();
    if !commands.is_empty() {
        // The command names no cluster as it retries, but what it waits for is a node.
        for check in [&node_missing_provider_id::CHECK, &node_never_joined::CHECK] {
            let root = (check.run)(snapshot).into_iter().next().map(|it| (check.code, it.object));
            commands.iter_mut().for_each(|it| it.follows_from.extend(root.clone()));
        }
    }
    found.extend(commands);
    found
}

fn describe(
    snapshot: &Snapshot,
    key: ObjectKey,
    interval: f64,
    mut evidence: Vec<String>,
) -> Symptom {
    let object = snapshot.objects.get(&key);
    // Pools that fight over a config wake it and each other, but nothing else in their cluster.
    let configs =
        object.into_iter().flat_map(references).filter(|it| it.pointer.ends_with("/configRef"));
    let configs = configs.map(|it| it.to).chain([key.clone()]);
    let mut follows_from: Vec<_> =
        configs.map(|it| (shared_bootstrap_config::CHECK.code, it)).collect();
    follows_from.push((late_init_stuck::CHECK.code, key.clone()));
    let mut message = format!("it is reconciled every {interval:.1}s");
    if object.is_some_and(|it| text(it.status(), "/identityProviderStatus/status") == "CREATING") {
        message += "; the likeliest cause is its identity provider, whose status never settles";
        evidence.push("status.identityProviderStatus.status is CREATING".into());
    }
    Symptom {
        severity: Severity::Warning,
        cause: "a controller reconciles the same object without rest".into(),
        message,
        evidence,
        fix: format!(
            "see which field keeps changing, and who writes it: {} --watch -o yaml \
             --show-managed-fields",
            kubectl("get", &key)
        ),
        follows_from,
        object: key,
    }
}

fn in_event(snapshot: &Snapshot, event: &Object) -> Option<(ObjectKey, Repeats, String)> {
    let first =
        |names: &[&str]| names.iter().find_map(|it| event.body.get(*it).filter(|it| !it.is_null()));
    let stamp = |names| time(first(names)?, "");
    let series = first(&["series"]).unwrap_or(&Value::Null);
    let count = series.get("count").or(first(&["count", "deprecatedCount"]))?.as_u64()?;
    let start = stamp(&["firstTimestamp", "deprecatedFirstTimestamp", "eventTime"])?;
    let end = time(series, "/lastObservedTime")
        .or(stamp(&["lastTimestamp", "deprecatedLastTimestamp"]))?;
    let (from, to) = (start.as_second() as f64, end.as_second() as f64);
    let repeats = Repeats { count, first: from, last: to, pass: String::new() };
    if !repeats.is_hot(100) || age(snapshot, Some(end))? > HOUR {
        return None;
    }
    let about = first(&["involvedObject", "regarding"])?;
    let key = ObjectKey::new(
        text(about, "/apiVersion").rsplit_once('/')?.0,
        text(about, "/kind"),
        text(about, "/namespace"),
        text(about, "/name"),
    );
    let words = |names| scrub(first(names).map_or("", |it| text(it, "")));
    Some((key, repeats, format!("Event {}: {}", words(&["reason"]), words(&["message", "note"]))))
}

fn in_log(log: &Log) -> Vec<(ObjectKey, Repeats, String)> {
    let mut all = BTreeMap::<(ObjectKey, String), Repeats>::new();
    for line in log.text.lines().map(Line::parse) {
        let (Some(key), Some(second)) = (line.object(), line.second) else { continue };
        let pass = match line.text("reconcileID") {
            "" => format!("{second:.0}"),
            id => id.into(),
        };
        let new = Repeats { first: second, last: second, ..Repeats::default() };
        let repeats = all.entry((key, line.message)).or_insert(new);
        if repeats.pass != pass {
            let (first, last) = (repeats.first.min(second), repeats.last.max(second));
            *repeats = Repeats { count: repeats.count + 1, first, last, pass };
        }
    }
    let hot = all.into_iter().filter(|(_, repeats)| repeats.is_hot(20));
    hot.map(|((key, said), it)| (key, it, format!("{} says \"{}\"", log.source, scrub(&said))))
        .collect()
}

/// A log of eksctl anywhere whose last wait does not end.
fn in_command(log: &Log) -> Option<Symptom> {
    let lines = log.text.lines().rev().filter(|it| it.contains("Error happened during retry"));
    let mut lines = lines.map(Line::parse);
    let last = lines.next()?;
    let retries = last.number("retries").filter(|it| *it >= RETRIES)?;
    let earlier =
        lines.take_while(|it| it.number("retries").is_some_and(|it| it < retries)).take(20);
    let rate = earlier.last().and_then(|it| {
        let interval = (last.second? - it.second?) / (retries - it.number("retries")?) as f64;
        Some(format!(", every {interval:.1}s"))
    });
    Some(Symptom {
        severity: Severity::Warning,
        object: LOG.key("", &log.source),
        cause: "eksctl anywhere retries one step without rest".into(),
        message: format!("it has retried {retries} times{}", rate.unwrap_or_default()),
        evidence: vec![format!("the last error: {}", scrub(last.text("error")))],
        fix: "find the Machine that is not Running: kubectl -n eksa-system get \
              machines.cluster.x-k8s.io"
            .into(),
        follows_from: vec![],
    })
}

#[cfg(test)]
mod tests {
    use super::super::testing::{assert_finds, load};
    use super::*;

    #[test]
    fn an_event_counts_if_it_is_fast_and_recent_and_its_object_is_not_new() {
        let found = assert_finds(
            &CHECK,
            &["warning MachinePool live/series", "warning AWSManagedControlPlane live/spinning"],
        );
        assert_eq!(found[1].message, "it is reconciled every 5.8s");
        assert!(!format!("{found:?}").contains("hunter2"));
    }

    #[test]
    fn a_log_counts_passes_and_not_lines_and_alone_must_span_half_an_hour() {
        let found = |interval: u64, passes: u64| {
            let line = |index: u64| {
                let (pass, second) = (index / 5, 1_773_140_000 + index / 5 * interval);
                let about = r#""kind":"Role","namespace":"a","name":"b""#;
                format!("{{\"ts\":{second},\"msg\":\"diff\",{about},\"reconcileID\":\"{pass}\"}}\n")
            };
            let logs =
                vec![Log { source: "iam".into(), text: (0..5 * passes).map(line).collect() }];
            run(&Snapshot { logs, ..Snapshot::default() })
        };
        assert_eq!(found(5, 400)[0].evidence, ["400 times in 33m: iam says \"diff\""]);
        assert_eq!([found(30, 400), found(3, 60)], [[], []]);
    }

    #[test]
    fn a_shared_config_explains_a_loop_on_its_pools_but_not_on_the_control_plane() {
        let snapshot = load(&["cases/2-shared-bootstrap.yaml"]);
        let config = (shared_bootstrap_config::CHECK.run)(&snapshot).remove(0).object;
        let root = (shared_bootstrap_config::CHECK.code, config);
        let pool = super::super::support::POOL.key("live", "shop-a");
        assert!(describe(&snapshot, pool, 1.0, vec![]).follows_from.contains(&root));
        let plane = &run(&snapshot)[0];
        assert!(!plane.follows_from.contains(&root) && plane.message.contains("identity provider"));
    }
}
