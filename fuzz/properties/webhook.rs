//! What holds for the answer to any ConversionReview.
//!
//! The input is a review in JSON, or manifests in YAML, or else the choices that make an object.

// The rest of that crate is TLS and a Kubernetes client, which would triple the build.
#[path = "../../crates/webhook/src/review.rs"]
mod review;
#[path = "schema.rs"]
mod schema;

use kedge_api::capi::annotations::CONVERSION_DATA;
use kedge_api::kinds::{self, Kind};
use serde::Deserialize;
use serde_json::{Value, json};

use self::review::Review;
use self::schema::Choices;

pub fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let objects = match serde_json::from_str::<Value>(&text) {
        Ok(review) => {
            answer(&review);
            review["request"]["objects"].as_array().cloned().unwrap_or_default()
        }
        Err(_) if text.contains("kind: ") => serde_saphyr::from_multiple(&text).unwrap_or_default(),
        Err(_) => vec![chosen(&mut Choices(input))],
    };
    for object in objects {
        round_trip(object);
    }
}

/// The converted objects, once the answer has shown to be one that an API server takes.
fn answer(review: &Value) -> Option<Vec<Value>> {
    let answer = Review::deserialize(review).ok()?.answer();
    // A list in place of an object is read by position, and no server sends one.
    let (request, response) = (review.get("request")?.as_object()?, &answer["response"]);
    assert_eq!((&answer["kind"], &response["uid"]), (&json!("ConversionReview"), &request["uid"]));
    let Some(converted) = response["convertedObjects"].as_array() else {
        assert_eq!(response["result"]["status"], "Failure");
        assert!(response["result"]["message"].as_str().is_some_and(|it| !it.is_empty()));
        return None;
    };
    assert_eq!(response["result"]["status"], "Success");
    let asked = request["objects"].as_array()?;
    assert_eq!(converted.len(), asked.len());
    for (before, after) in asked.iter().zip(converted) {
        assert_eq!(after["apiVersion"], request["desiredAPIVersion"]);
        assert_eq!(identity(after), identity(before));
    }
    Some(converted.clone())
}

/// What a conversion must leave alone.
fn identity(object: &Value) -> Value {
    let mut metadata = object["metadata"].clone();
    let annotations = metadata.get_mut("annotations").and_then(Value::as_object_mut);
    annotations.map(|it| it.remove(CONVERSION_DATA));
    schema::without_empty_objects(json!({"kind": object["kind"], "metadata": metadata}))
}

fn convert(object: &Value, version: &str) -> Option<Value> {
    let request = json!({"uid": "7", "desiredAPIVersion": version, "objects": [object]});
    answer(&json!({"request": request}))?.pop()
}

/// Each `apiVersion` of a kind, with its schema.
fn versions(kind: &Kind) -> Vec<(String, &Value)> {
    let group = kind.group_kind.group;
    kind.versions().map(|it| (format!("{group}/{}", it.name), it.schema)).collect()
}

/// An object that an API server would admit goes to each other version, and comes back as it was.
fn round_trip(written: Value) -> Option<()> {
    let from = written["apiVersion"].as_str()?;
    let versions = versions(kinds::get(from.split_once('/')?.0, written["kind"].as_str()?)?);
    let (_, own) = versions.iter().find(|(name, _)| name == from)?;
    let admitted = schema::admitted(&written, own);
    for (to, other) in versions.iter().filter(|(name, _)| name != from) {
        convert(&written, to).expect("any object of a served version is converted");
        let there = convert(&admitted, to).unwrap();
        assert_eq!(schema::admitted(&there, other), there, "the server would drop a part");
        let back = convert(&there, from).unwrap();
        assert_eq!(back["spec"], admitted["spec"], "by way of {there}");
        assert_eq!(convert(&back, to).unwrap()["spec"], there["spec"]);
        if has_domains_in_order(&admitted["status"]) {
            let status = |it: &Value| schema::without_empty_objects(json!({"it": it["status"]}));
            assert_eq!(status(&back), status(&admitted), "by way of {there}");
        }
    }
    Some(())
}

/// The older version keeps them in a map by name, and a status has no annotation to remember more.
fn has_domains_in_order(status: &Value) -> bool {
    let domains = status["failureDomains"].as_array().into_iter().flatten();
    let names = [None].into_iter().chain(domains.map(|it| it["name"].as_str()));
    names.is_sorted_by(|one, next| one < next)
}

/// An object of either version, perhaps with an annotation that remembers quite another.
fn chosen(choices: &mut Choices) -> Value {
    let kinds = Vec::from_iter(kinds::managed().filter(|kind| kind.has_several_versions()));
    let kind = choices.pick(&kinds);
    let mut versions = versions(kind);
    versions.rotate_left(choices.pick(&[0, 1]));
    let remembers = choices.pick(&[false, true]);
    let mut part = |index: usize, name| choices.value(&versions[index].1["properties"][name]);
    let mut object = json!({"apiVersion": versions[0].0, "kind": kind.group_kind.kind});
    object["spec"] = part(0, "spec");
    if remembers {
        let memory = json!({"apiVersion": versions[1].0, "spec": part(1, "spec")});
        object["metadata"] = json!({"annotations": {CONVERSION_DATA: memory.to_string()}});
    }
    object["status"] = part(0, "status");
    object
}
