//! All checks together, on whole snapshots.

use kedge_api::{Object, Severity};
use serde_json::{Value, json};

use super::CHECKS;
use super::testing::{load, read};
use crate::{Snapshot, diagnose};

const HEALTHY: [&str; 6] = [
    "healthy/ack.yaml",
    "healthy/anywhere.yaml",
    "healthy/cluster-api-v1beta1.yaml",
    "healthy/cluster-api-v1beta2.yaml",
    "healthy/creating.yaml",
    "healthy/kedge.yaml",
];

/// The codes in the order of the report, each consequence after a `>`.
fn outline(snapshot: &Snapshot) -> String {
    let report = diagnose(snapshot);
    assert!(report.findings.first().is_none_or(|it| it.severity == Severity::Error));
    let codes = report.findings.iter().map(|it| match it.follows_from {
        Some(_) => format!(" > {}", it.code),
        None => format!("; {}", it.code),
    });
    String::from_iter(codes).trim_start_matches("; ").into()
}

fn first_message(snapshot: &Snapshot) -> String {
    diagnose(snapshot).findings[0].affected[0].message.clone()
}

#[test]
fn a_cluster_that_came_before_its_role_needs_only_a_retry() {
    let snapshot = read(&["cases/1-role-race.yaml"]);
    assert_eq!(outline(&snapshot), "terminal-not-retried; late-init-stuck; missing-arn");
    assert!(first_message(&snapshot).ends_with("that cause has since gone"));
}

#[test]
fn a_fleet_that_never_settles_shares_a_config() {
    let expected = "shared-bootstrap-config; contract-skew; expired-kubeconfig; \
                    unserved-api-version; stale-status; hot-loop";
    let files = ["cases/2-shared-bootstrap.yaml", "cases/2-shared-bootstrap.log"];
    assert_eq!(outline(&read(&files)), expected);
    assert_eq!(outline(&read(&files[..1])), expected);
}

#[test]
fn nodes_that_booted_too_early_are_one_finding() {
    let snapshot = read(&["cases/3-early-nodes.yaml"]);
    assert_eq!(outline(&snapshot), "node-never-joined");
    let finding = &diagnose(&snapshot).findings[0];
    assert!(finding.cause.contains("before the control plane") && finding.affected.len() == 3);
}

#[test]
fn a_pause_follows_from_the_annotation_that_broke_the_upgrade() {
    let snapshot = read(&["cases/4-poisoned-apply.yaml", "cases/4-poisoned-apply.log"]);
    assert_eq!(outline(&snapshot), "poisoned-last-applied > left-paused");
}

#[test]
fn endless_retries_are_blamed_on_the_node_and_not_the_machine() {
    let snapshot = read(&["cases/5-provider-id.yaml", "cases/5-provider-id.log"]);
    assert_eq!(outline(&snapshot), "node-missing-provider-id > hot-loop");
    assert!(first_message(&snapshot).contains("Node quay-md-0-new in the cluster quay"));
}

#[test]
fn healthy_and_new_clusters_give_nothing() {
    for name in HEALTHY {
        let snapshot = load(&[name]);
        assert!(snapshot.unseen.iter().all(|it| !it.what.contains(name)), "{:?}", snapshot.unseen);
        assert!(snapshot.objects.len() > 3, "{name}");
        assert_eq!(diagnose(&snapshot).findings, [], "{name}");
        assert_eq!(diagnose(&read(&[name])).findings, [], "{name}");
    }
}

#[test]
fn the_examples_give_nothing_alone_or_together() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")).unwrap();
    let paths: Vec<_> = folder.map(|it| it.unwrap().path().display().to_string()).collect();
    let paths: Vec<_> = paths.iter().map(String::as_str).collect();
    for files in paths.chunks(1).chain([&paths[..]]) {
        assert_eq!(diagnose(&read(files)).findings, [], "{files:?}");
    }
}

#[test]
fn one_cause_in_thirty_clusters_is_shown_once() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/cases/2-shared-bootstrap.yaml");
    let one = std::fs::read_to_string(path).unwrap();
    let file = |it: usize| (format!("{it}.yaml"), one.replace("shop", &format!("shop{it}")).into());
    let fleet = crate::read::files(&Vec::from_iter((0..30).map(file)));
    assert_eq!(outline(&fleet), outline(&read(&[path])));
    assert_eq!(diagnose(&fleet).findings[0].affected.len(), 30);
}

/// Replaces every value at one depth.
fn spoil(value: &mut Value, depth: usize, odd: &Value) {
    match value {
        _ if depth == 0 => *value = odd.clone(),
        Value::Object(fields) => fields.values_mut().for_each(|it| spoil(it, depth - 1, odd)),
        Value::Array(list) => list.iter_mut().for_each(|it| spoil(it, depth - 1, odd)),
        _ => {}
    }
}

#[test]
fn no_shape_makes_a_check_panic() {
    let names: Vec<_> = CHECKS.iter().map(|it| format!("{}.yaml", it.code)).collect();
    let whole = load(&Vec::from_iter(names.iter().map(String::as_str)));
    let odd = [json!(null), json!("é/é"), json!(i64::MIN), json!(u64::MAX), json!([[]]), json!({})];
    for (depth, odd) in (0..5).flat_map(|depth| odd.iter().map(move |it| (depth, it))) {
        let mut snapshot = whole.clone();
        let objects = snapshot.objects.values_mut().chain(&mut snapshot.loose_nodes);
        let values = objects.flat_map(|it: &mut Object| it.body.values_mut());
        values.for_each(|it| spoil(it, depth, odd));
        CHECKS.iter().for_each(|check| drop((check.run)(&snapshot)));
    }
}

#[test]
fn the_manual_lists_every_check() {
    let manual = include_str!("../../../../docs/doctor-checks.md");
    for check in CHECKS {
        assert!(manual.contains(&format!("\n| `{}` |", check.code)), "{}", check.code);
    }
}
