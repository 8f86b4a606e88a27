//! Fixtures, for the tests of the checks.

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::{SignedDuration, Timestamp};
use kedge_api::Object;
use kedge_pki::{Algorithm, Authority, Key};
use serde_json::{Value, json};

use crate::{Check, Snapshot, Symptom};

/// When every fixture was taken.
pub fn now() -> Timestamp {
    "2026-03-10T12:00:00Z".parse().unwrap()
}

/// Files under `fixtures/`, as the command would read them.
pub fn read(names: &[&str]) -> Snapshot {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    let file = |name: &&str| (name.to_string(), std::fs::read(folder.join(name)).unwrap());
    crate::read::files(&names.iter().map(file).collect::<Vec<_>>())
}

/// The same, at [`now`].
pub fn load(names: &[&str]) -> Snapshot {
    Snapshot { now: now(), ..read(names) }
}

/// Objects in JSON, at [`now`].
pub fn snapshot(objects: &[Value]) -> Snapshot {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects});
    Snapshot { now: now(), ..crate::read::files(&[("a.json".into(), list.to_string().into())]) }
}

/// An object named `auk`, of the cluster `auk`. Its kind comes as `group/version/Kind`.
pub fn object(kind: &str, spec: Value, status: Value) -> Value {
    let (version, kind) = kind.rsplit_once('/').unwrap();
    let labels = json!({kedge_api::capi::labels::CLUSTER_NAME: "auk"});
    let metadata = json!({"name": "auk", "namespace": "live", "labels": labels});
    let mut object = json!({"apiVersion": version, "kind": kind, "metadata": metadata});
    (object["spec"], object["status"]) = (spec, status);
    object
}

/// The time so many minutes before [`now`].
pub fn ago(minutes: i64) -> Value {
    json!(now() - SignedDuration::from_mins(minutes))
}

/// Runs a check on its fixture, in which all that is not expected is a near miss.
#[track_caller]
pub fn assert_finds(check: &Check, expected: &[&str]) -> Vec<Symptom> {
    let found = (check.run)(&load(&[&format!("{}.yaml", check.code)]));
    let names: Vec<_> = found.iter().map(|it| format!("{} {}", it.severity, it.object)).collect();
    assert_eq!(names, expected);
    for it in &found {
        assert!(!it.evidence.is_empty() && !it.fix.is_empty(), "{it:?}");
        assert!(!it.cause.contains("live/"), "{it:?}");
    }
    found
}

/// A certificate with so many days left.
pub fn certificate(days: i64) -> String {
    let key = Key::new(Algorithm::P256, &|| [7; 32]).unwrap();
    Authority::found("test", &key, now(), Some(SignedDuration::from_hours(24 * days))).unwrap()
}

pub fn secret(name: &str, key: &str, value: &str) -> Object {
    let (metadata, data) = (json!({"name": name}), json!({key: BASE64_STANDARD.encode(value)}));
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "data": data});
    serde_json::from_value(secret).unwrap()
}
