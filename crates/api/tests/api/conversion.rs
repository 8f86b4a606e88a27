//! Objects between the versions of their kind.

use kedge_api::capi::annotations::CONVERSION_DATA;
use kedge_api::capi::{ConversionError, convert};
use kedge_api::kinds::{self, Kind};
use proptest::prelude::*;
use proptest::test_runner::TestRng;
use serde_json::{Map, Value, json};

const OLDER: &str = "cluster.x-k8s.io/v1beta1";
const STORED: &str = "cluster.x-k8s.io/v1beta2";

const WORDS: &[&str] =
    &["", "a", "b", "5m", "5m0s", "-1.5h", "9999999h", "v1", "a.b", "a.b/v2beta2"];
const NUMBERS: &[i64] = &[0, 1, 300, -5400, i32::MIN as i64, i64::MAX];

fn pick<T: Copy>(rng: &mut TestRng, choices: &[T]) -> T {
    choices[rng.next_u32() as usize % choices.len()]
}

/// A value that fits a schema. It may lack any field, as the objects of server-side apply do.
///
/// A status is as Kedge writes it: with nothing empty, and its failure domains named and in order.
fn arbitrary(schema: &Value, is_status: bool, rng: &mut TestRng) -> Value {
    let says_something = |value: &Value| !is_status || *value != json!({});
    match schema["type"].as_str() {
        Some("object") => {
            let entries = schema.get("additionalProperties").map(|it| [("a", it), ("b", it)]);
            let known = schema["properties"].as_object().into_iter().flatten();
            let all =
                known.map(|(name, it)| (name.as_str(), it)).chain(entries.into_iter().flatten());
            let mut fields = Map::new();
            for (name, field) in all {
                if pick(rng, &[true, true, false]) {
                    let value = Some(arbitrary(field, is_status, rng)).filter(says_something);
                    fields.extend(value.map(|value| (name.into(), value)));
                }
            }
            fields.into()
        }
        Some("array") => {
            let is_named = is_status && schema["items"]["properties"].get("name").is_some();
            let names = ["a", "b"].into_iter().take(pick(rng, &[0, 1, 2]));
            let item = |name: &str| {
                let mut item = arbitrary(&schema["items"], is_status, rng);
                if is_named {
                    item["name"] = name.into();
                }
                item
            };
            names.map(item).collect()
        }
        Some("integer") => pick(rng, NUMBERS).into(),
        Some("boolean") => pick(rng, &[true, false]).into(),
        _ => pick(rng, WORDS).into(),
    }
}

fn object(kind: &Kind, (api_version, schema): &(String, &Value), rng: &mut TestRng) -> Value {
    json!({
        "apiVersion": api_version,
        "kind": kind.group_kind.kind,
        "metadata": {"name": "tern"},
        "spec": arbitrary(&schema["properties"]["spec"], false, rng),
        "status": arbitrary(&schema["properties"]["status"], true, rng),
    })
}

/// Each kind that has two versions, once in each direction.
fn directions() -> impl Iterator<Item = (&'static Kind, [(String, &'static Value); 2])> {
    kinds::managed().filter(|kind| kind.has_several_versions()).flat_map(|kind| {
        let named = |it: kinds::Version<'static>| {
            (format!("{}/{}", kind.group_kind.group, it.name), it.schema)
        };
        let both: Vec<_> = kind.versions().map(named).collect();
        [(0, 1), (1, 0)].map(|(from, to)| (kind, [both[from].clone(), both[to].clone()]))
    })
}

fn memory(object: &Value) -> Option<Value> {
    let text = object["metadata"]["annotations"][CONVERSION_DATA].as_str()?;
    Some(serde_json::from_str(text).unwrap())
}

fn rngs() -> impl Strategy<Value = TestRng> {
    Just(()).prop_perturb(|(), rng| rng)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn any_object_comes_back_from_the_other_version_as_it_was(mut rng in rngs()) {
        for (kind, [from, to]) in directions() {
            let written = object(kind, &from, &mut rng);
            let there = convert(written.clone(), &to.0).unwrap();
            let back = convert(there.clone(), &from.0).unwrap();
            prop_assert_eq!(&back["spec"], &written["spec"]);
            prop_assert_eq!(&back["status"], &written["status"]);
            prop_assert_eq!(convert(back, &to.0).unwrap(), there);
        }
    }

    #[test]
    fn an_edit_in_the_other_version_wins_over_the_annotation(mut rng in rngs()) {
        for (kind, [from, to]) in directions() {
            let mut edited = object(kind, &to, &mut rng);
            let stale = convert(object(kind, &from, &mut rng), &to.0).unwrap();
            edited["metadata"] = stale["metadata"].clone();
            let again = convert(convert(edited.clone(), &from.0).unwrap(), &to.0).unwrap();
            prop_assert_eq!(&again["spec"], &edited["spec"]);
        }
    }

    #[test]
    fn a_status_never_changes_the_annotation(mut rng in rngs()) {
        for (kind, [from, to]) in directions() {
            let mut written = object(kind, &from, &mut rng);
            let before = convert(written.clone(), &to.0).unwrap();
            written["status"] = arbitrary(&from.1["properties"]["status"], false, &mut rng);
            prop_assert_eq!(&convert(written, &to.0).unwrap()["metadata"], &before["metadata"]);
        }
    }
}

fn pool(api_version: &str, machine: Value) -> Value {
    let spec = json!({"clusterName": "tern", "template": {"spec": machine}});
    json!({"apiVersion": api_version, "kind": "MachinePool", "metadata": {}, "spec": spec})
}

#[test]
fn only_what_would_be_lost_is_remembered_and_only_while_it_is_true() {
    let plain = json!({"apiVersion": "a.io/v1beta2", "kind": "A", "name": "a"});
    let mistyped = json!({"apiVersion": "a.io/v2beta2", "kind": "A", "name": "a", "uid": "7"});
    let lossless = json!({"infrastructureRef": plain, "nodeDrainTimeout": "1m30s"});
    assert_eq!(convert(pool(OLDER, lossless), STORED).unwrap()["metadata"], json!({}));

    let lossy = json!({"infrastructureRef": mistyped, "nodeDrainTimeout": "1.5m"});
    let mut stored = convert(pool(OLDER, lossy.clone()), STORED).unwrap();
    let remembered = json!({"apiVersion": OLDER, "spec": {"template": {"spec": lossy}}});
    assert_eq!(memory(&stored), Some(remembered));
    let machine = &mut stored["spec"]["template"]["spec"];
    assert_eq!(machine["infrastructureRef"], json!({"apiGroup": "a.io", "kind": "A", "name": "a"}));
    assert_eq!(machine["deletion"], json!({"nodeDrainTimeoutSeconds": 90}));

    machine["infrastructureRef"]["name"] = "b".into();
    let renamed = json!({"apiVersion": "a.io/v1beta2", "kind": "A", "name": "b"});
    let expected = pool(OLDER, json!({"infrastructureRef": renamed, "nodeDrainTimeout": "1.5m"}));
    assert_eq!(convert(stored, OLDER).unwrap(), expected);
}

#[test]
fn an_empty_object_beside_a_field_that_moves_comes_back() {
    let written = pool(STORED, json!({"minReadySeconds": 5, "deletion": {}}));
    let back = convert(convert(written.clone(), OLDER).unwrap(), STORED).unwrap();
    assert_eq!(back["spec"], written["spec"]);
}

#[test]
fn a_status_is_where_the_readers_of_each_version_look() {
    let (new, old) = (json!([{"type": "Available"}]), json!([{"type": "Ready"}]));
    let cluster = json!({"apiVersion": STORED, "kind": "Cluster", "status": {
        "conditions": new,
        "deprecated": {"v1beta1": {"conditions": old}},
        "failureDomains": [{"name": "eu-west-1a", "controlPlane": true}],
        "initialization": {"controlPlaneInitialized": false, "infrastructureProvisioned": true},
        "workers": {"replicas": 0},
    }});
    let expected = json!({
        "conditions": old,
        "v1beta2": {"conditions": new, "workers": {"replicas": 0}},
        "failureDomains": {"eu-west-1a": {"controlPlane": true}},
        "controlPlaneReady": false,
        "infrastructureReady": true,
    });
    assert_eq!(convert(cluster, OLDER).unwrap()["status"], expected);
}

#[test]
fn a_deployments_fields_move_to_their_stored_places() {
    let deployment = json!({"apiVersion": OLDER, "kind": "MachineDeployment", "spec": {
        "machineNamingStrategy": {"template": "{{ .random }}"},
        "minReadySeconds": 5,
        "revisionHistoryLimit": 1,
        "rolloutAfter": "2026-01-01T00:00:00Z",
        "selector": {"matchLabels": null},
        "strategy": {
            "type": "RollingUpdate",
            "remediation": {"maxInFlight": "20%"},
            "rollingUpdate": {"deletePolicy": "Oldest", "maxSurge": 2},
        },
    }, "status": {"readyReplicas": 1, "updatedReplicas": 2, "v1beta2": {"readyReplicas": 3}}});
    let stored = convert(deployment, STORED).unwrap();
    let strategy = json!({"type": "RollingUpdate", "rollingUpdate": {"maxSurge": 2}});
    let expected = json!({
        "deletion": {"order": "Oldest"},
        "machineNaming": {"template": "{{ .random }}"},
        "remediation": {"maxInFlight": "20%"},
        "rollout": {"after": "2026-01-01T00:00:00Z", "strategy": strategy},
        "selector": {},
        "template": {"spec": {"minReadySeconds": 5}},
    });
    assert_eq!(stored["spec"], expected);
    assert_eq!(memory(&stored).unwrap()["spec"], json!({"revisionHistoryLimit": 1}));
    let older = json!({"v1beta1": {"readyReplicas": 1, "updatedReplicas": 2}});
    assert_eq!(stored["status"], json!({"readyReplicas": 3, "deprecated": older}));
}

#[test]
fn an_annotation_that_upstream_or_a_person_wrote_does_no_harm() {
    let written = pool(OLDER, json!({"version": "v1.33.0"}));
    let mut upstream = pool(STORED, json!({"version": "v1.30.0", "minReadySeconds": 5, "x": 1}));
    upstream["status"] = json!({"replicas": 9});
    let mistyped = json!({"apiVersion": STORED, "spec": {"template": {"spec": {"deletion": 5}}}});
    for text in [upstream.to_string(), mistyped.to_string(), "[]".into(), "{".into()] {
        let mut exported = written.clone();
        exported["metadata"]["annotations"] = json!({CONVERSION_DATA: text});
        assert_eq!(convert(exported, STORED), convert(written.clone(), STORED), "{text}");
    }
}

#[test]
fn a_version_that_is_not_served_is_named() {
    let error = convert(pool(OLDER, json!({})), "cluster.x-k8s.io/v1alpha4").unwrap_err();
    assert!(error.to_string().ends_with("\"MachinePool\" in \"cluster.x-k8s.io/v1alpha4\""));
    assert_eq!(convert(json!([]), STORED), Err(ConversionError::NotAnObject));
}
