use kedge_api::GroupKind;
use serde_json::json;

use super::files;
use crate::{Snapshot, bundle};

const WIDGET: GroupKind = GroupKind { group: "example.com", kind: "Widget" };

fn read(named: &[(&str, &str)]) -> Snapshot {
    files(&Vec::from_iter(named.iter().map(|(name, text)| ((*name).into(), (*text).into()))))
}

fn widget(name: &str) -> String {
    format!("apiVersion: example.com/v9\nkind: Widget\nmetadata: {{name: {name}}}\n")
}

fn places(snapshot: &Snapshot) -> Vec<&str> {
    snapshot.locations.values().map(String::as_str).collect()
}

#[test]
fn a_bad_document_is_named_by_its_line_and_not_quoted() {
    let text = format!("{}---\na: b\n\tc: hunter2\n---\n{}---\nx: 1\n", widget("a"), widget("b"));
    let snapshot = read(&[("a.yaml", &text)]);
    assert_eq!(places(&snapshot), ["a.yaml:1:1", "a.yaml:8:1"]);
    let [broken, headless] = &snapshot.unseen[..] else { panic!("{:?}", snapshot.unseen) };
    assert!(broken.what.starts_with("a.yaml:5:") && !broken.why.contains("hunter2"), "{broken:?}");
    assert_eq!(headless.what, "a.yaml:12:1");
}

#[test]
fn a_long_file_is_read_as_its_parts_are() {
    let part = |number: usize| {
        let broken = "---\na: b\n\tc: d\n---\nkind: A\nkind: B\n---\n{a: b}: c\nd: e\n---\n";
        widget(&format!("w{number}")) + broken
    };
    for count in [1, 2000] {
        let snapshot = read(&[("a.yaml", &String::from_iter((0..count).map(part)))]);
        assert_eq!((snapshot.objects.len(), snapshot.unseen.len()), (count, 3 * count));
    }
}

#[test]
fn the_items_of_lists_have_places_and_kinds() {
    let yaml = "apiVersion: example.com/v1\nitems:\n- metadata: {name: a, labels: {n: 1}}\n\
                - metadata: {name: b, labels: null}\n  spec: {version: 1.30}\nkind: WidgetList\n";
    let item = r#"{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "c"}}"#;
    let json = format!("{{\"kind\": \"List\", \"items\": [\n  {item}]}}\n{{\"cut");
    let snapshot = read(&[("<stdin>", yaml), ("dump", &json)]);
    assert_eq!(places(&snapshot), ["<stdin>:3:3", "<stdin>:4:3", "dump:2:3"]);
    assert_eq!(snapshot.objects[&WIDGET.key("default", "b")].spec()["version"], "1.30");
    assert!(snapshot.unseen[0].what.starts_with("dump:3:"));
}

#[test]
fn only_a_dump_makes_a_secret_look_missing() {
    let secret = |metadata| json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata});
    let other = GroupKind::SECRET.key("default", "other");
    let manifests = format!("{}---\n{}", widget("a"), secret(json!({"name": "a"})));
    let snapshot = read(&[("a.yaml", &manifests)]);
    assert!(snapshot.lacks(&WIDGET.key("default", "other")) && !snapshot.lacks(&other));
    let dump = json!({"kind": "List", "items": [secret(json!({"name": "a", "uid": "1"}))]});
    assert!(read(&[("a.json", &dump.to_string())]).lacks(&other));
}

#[test]
fn now_is_the_latest_event_and_never_an_expiry() {
    let status = "status: {lastUpdated: '2025-12-30T00:00:00Z', expiry: '2030-01-01T00:00:00Z'}";
    let object = widget("a") + status;
    let now = |log| read(&[("a.yaml", &object), ("log", log)]).now.to_string();
    assert_eq!(now("expires at 2031-01-01T00:00:00Z"), "2025-12-30T00:00:00Z");
    assert_eq!(now("I0102 03:04:05.678 1 a.go:1] hello"), "2026-01-02T03:04:05Z");
    assert_eq!(now("I1101 03:04:05.678 1 a.go:1] hello"), "2025-12-30T00:00:00Z");
    assert_eq!(now(r#"{"ts":"2026-01-01T00:00:00Z","kind":"Role"}"#), "2026-01-01T00:00:00Z");
}

#[test]
fn aliases_cannot_fill_the_memory() {
    let level = |n: usize| format!("a{}: &a{} [{}]\n", n + 1, n + 1, format!("*a{n},").repeat(9));
    let text = format!("a0: &a0 {}\n", "x".repeat(1 << 16)) + &String::from_iter((0..9).map(level));
    let snapshot = read(&[("a.yaml", &format!("{text}---\n{}", widget("a")))]);
    assert_eq!((snapshot.objects.len(), snapshot.unseen.len()), (1, 1));
}

#[test]
fn a_support_bundle_is_read_packed_or_unpacked() {
    let claimed =
        json!({"cluster.x-k8s.io/cluster-name": "a", "cluster.x-k8s.io/cluster-namespace": "b"});
    let nodes =
        json!([{"metadata": {"name": "n"}}, {"metadata": {"name": "m", "annotations": claimed}}]);
    let listed = json!({"kind": "List", "items": [
        {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}}]});
    let (nodes, listed) = (format!("{nodes:#}"), format!("{listed:#}"));
    let members = [
        ("b/cluster-resources/nodes.json", nodes.as_str()),
        ("b/cluster-resources/groups.json", "[{\"name\": \"apps\"}]"),
        ("b/cluster-resources/events-errors.json", "{\"team\": \"forbidden\"}"),
        ("b/crds/widgets/widgets.log", &listed),
        ("b/logs/capi-system/manager.log", "I0102 03:04:05.678 1 a.go:1] hello"),
        ("b/secrets/eksa-system/eksa-license/license.json", "{\"value\": \"hunter2\"}"),
    ];
    let packed = bundle::pack(&members).unwrap();
    for snapshot in [read(&members), files(&[("b.tar.gz".into(), packed.clone())])] {
        let Snapshot { objects, nodes, loose_nodes, logs, unseen, .. } = &snapshot;
        assert_eq!(
            [objects.len(), nodes.len(), loose_nodes.len(), logs.len(), unseen.len()],
            [1; 5]
        );
        assert!(!format!("{snapshot:?}").contains("hunter2"));
    }
    let cut = files(&[("b.tar.gz".into(), packed[..packed.len() / 2].to_vec())]);
    assert_eq!(cut.unseen.last().unwrap().what, "the rest of b.tar.gz");
}
