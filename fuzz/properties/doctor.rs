//! What holds for doctor, from its readers to its report, whatever the bytes.
//!
//! The input is a file. Its last byte also says what the file is called, and what is tried on it.

use kedge_doctor::{Report, Snapshot, bundle, diagnose, html, migration, read};
use serde_json::{Value, json};

/// It has a digit, since a mere word after `token:` is taken for prose.
const SECRET: &str = "hunter2hunter2";

/// Each name goes with the file that makes its folder a support bundle.
const NAMES: &[&str] = &[
    "<stdin>",
    "a.yaml",
    "a.json",
    "a.log",
    "a.log.gz",
    "b/cluster-resources/nodes.json",
    "b/cluster-resources/deployments/a.json",
    "b/cluster-resources/events-errors.json",
    "b/cluster-resources/custom-resources/a/b.yaml",
    "b/crds/a/a.log",
    "b/logs/a/manager.log",
];

pub fn check(input: &[u8]) {
    let choice = usize::from(input.last().copied().unwrap_or(0));
    // A line feed, with which most files end, leaves it to the content to tell the format.
    let name = NAMES[(choice + 1) % NAMES.len()];
    let mark = ("b/cluster-resources/namespaces.json".into(), b"[]".into());
    let snapshot = read::files(&[(name.into(), input.into()), mark]);
    let (report, _) = examine(&snapshot);
    match input.len() % 8 {
        0 => survives_a_bundle(snapshot, &report, "c.tar.gz"),
        1 | 2 => survives_a_bundle(snapshot, &report, "c.json"),
        _ if format!("{snapshot:?}").contains(SECRET) => {}
        turn => keeps_no_secret(&snapshot, turn == 3),
    }
}

/// No check fails, each finding can be acted on, and the page has no markup of the input's.
fn examine(snapshot: &Snapshot) -> (Report, String) {
    let report = diagnose(snapshot);
    assert_eq!(report.unseen, snapshot.unseen);
    for finding in &report.findings {
        assert!(!finding.cause.is_empty() && !finding.affected.is_empty(), "{finding:?}");
        for it in &finding.affected {
            assert!(!it.message.is_empty() && !it.fix.is_empty(), "{finding:?}");
        }
    }
    let page = html(snapshot, &report, &migration(snapshot), "", "");
    assert!(!page.contains("<script"), "{page}");
    (report, page)
}

fn survives_a_bundle(snapshot: Snapshot, report: &Report, name: &str) {
    let keys = Vec::from_iter(snapshot.objects.keys().cloned());
    let again = read::files(&[(name.into(), bundle::write(snapshot, name).unwrap())]);
    assert_eq!(Vec::from_iter(again.objects.keys().cloned()), keys, "{:?}", again.unseen);
    assert_eq!(&diagnose(&again), report);
}

/// Plants a secret in what was read, wherever the manual says that one goes, and reads that again.
fn keeps_no_secret(snapshot: &Snapshot, as_bundle: bool) {
    let nodes = snapshot.nodes.values().flatten().chain(&snapshot.loose_nodes);
    let objects = Vec::from_iter(snapshot.objects.values().chain(nodes).map(|object| {
        let mut object = json!(object);
        for (_, part) in object.as_object_mut().unwrap().iter_mut().filter(|it| it.0 != "metadata")
        {
            plant(part);
        }
        object["data"] = json!({"a": SECRET});
        let copy = json!({"data": {"a": SECRET}, "spec": {"password": SECRET}}).to_string();
        for name in ["kubectl.kubernetes.io/last-applied-configuration", "example.com/copy"] {
            object["metadata"]["annotations"][name] = copy.clone().into();
        }
        object
    }));
    let lines = snapshot.logs.iter().flat_map(|log| log.text.lines());
    let lines = Vec::from_iter(lines.map(|line| format!("{line} password={SECRET}")));
    let files = if as_bundle {
        let mut saved: Value =
            serde_json::from_slice(&bundle::write(Snapshot::default(), "").unwrap()).unwrap();
        (saved["objects"], saved["logs"]) = (objects.into(), json!([["a.log", lines]]));
        vec![("a.json".into(), format!("{saved:#}").into())]
    } else {
        let (objects, log) = (json!(objects).to_string(), format!("a\n{}", lines.join("\n")));
        vec![("a.json".into(), objects.into()), ("a.log".into(), log.into())]
    };
    let planted = read::files(&files);
    let (report, page) = examine(&planted);
    let output = format!("{planted:?} {report:?} {page}");
    assert!(!output.contains(SECRET), "{planted:?} {report:?}");
}

fn plant(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(plant),
        Value::Object(fields) => {
            fields.values_mut().for_each(plant);
            if let Some(Value::String(message)) = fields.get_mut("message") {
                *message += &format!(" https://me:{SECRET}@example.com");
            }
            fields.insert("password".into(), SECRET.into());
        }
        _ => {}
    }
}
