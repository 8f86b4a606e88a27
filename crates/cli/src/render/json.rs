//! The documents of `-o json`. Their shapes are a public interface.

use jiff::Timestamp;
use kedge_api::ObjectKey;
use kedge_api::load::Finding;
use kedge_api::summary::Wait;
use kedge_plan::{ResourceId, Route};
use serde_json::{Value, json};

use super::text::is_hazard;
use crate::board::Board;

/// Any value, indented, and ending in a newline.
pub fn document(value: &Value) -> String {
    escaped(&format!("{value:#}\n"))
}

/// Spells out the characters that JSON allows in a string although a terminal acts on them.
pub fn escaped(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match character != '\n' && is_hazard(character) {
            true => escaped.push_str(&format!("\\u{:04x}", u32::from(character))),
            false => escaped.push(character),
        }
    }
    escaped
}

/// For `validate`.
pub fn findings(findings: &[Finding]) -> String {
    document(&json!({"findings": findings}))
}

/// For `status`, `apply` and `delete`.
pub fn objects(board: &Board, now: Timestamp) -> String {
    document(&status(board, None, now))
}

/// For `release`. The board has what is not released yet.
pub fn release(board: &Board, released: &[ObjectKey], now: Timestamp) -> String {
    let mut all = status(board, None, now);
    all["released"] = released.iter().map(object).collect();
    document(&all)
}

/// For `status`, which may have looked for orphans.
pub fn status(board: &Board, orphans: Option<&[(ResourceId, String)]>, now: Timestamp) -> Value {
    let objects = board.0.iter().map(|(key, standing)| {
        let mut entry = object(key);
        entry["apiVersion"] = json!(standing.api_version);
        entry["state"] = json!(standing.summary.state);
        if let Some(wait) = standing.cause() {
            entry["cause"] = cause(wait, now);
        }
        if !standing.summary.warnings.is_empty() {
            entry["warnings"] = json!(standing.summary.warnings);
        }
        entry
    });
    let mut status = json!({"objects": Value::from_iter(objects)});
    if let Some(orphans) = orphans {
        let orphan =
            |(id, owner): &(ResourceId, _)| json!({"resource": id.to_string(), "owner": owner});
        status["orphans"] = orphans.iter().map(orphan).collect();
    }
    status
}

/// For `plan`.
pub fn plan(route: &Route, now: Timestamp) -> String {
    let steps = route.steps.iter().map(|step| {
        json!({
            "action": step.verb,
            "resource": step.resource.to_string(),
            "object": object(&step.object),
            "description": step.what,
            "changes": step.changes,
        })
    });
    let waits =
        route.waits.iter().map(|(key, it)| json!({"object": object(key), "cause": cause(it, now)}));
    let warnings =
        route.warnings.iter().map(|(key, it)| json!({"object": object(key), "message": it}));
    document(&json!({
        "steps": Value::from_iter(steps),
        "waits": Value::from_iter(waits),
        "warnings": Value::from_iter(warnings),
    }))
}

/// How every document names an object.
pub fn object(key: &ObjectKey) -> Value {
    json!({"kind": key.kind, "namespace": key.namespace, "name": key.name})
}

fn cause(wait: &Wait, now: Timestamp) -> Value {
    let Wait { code, message, fix, actor, .. } = wait;
    let next_check = wait.next_check(now);
    json!({"code": code, "message": message, "fix": fix, "actor": actor, "nextCheck": next_check})
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::samples::{self, at};

    #[test]
    fn objects_have_a_state_and_the_unready_a_cause() {
        insta::assert_snapshot!(objects(&samples::fleet().around("tern-control-plane"), at(250)));
    }

    #[test]
    fn a_plan_has_steps_and_waits() {
        let mut route = samples::route();
        route.steps.drain(..2);
        insta::assert_snapshot!(plan(&route, at(0)));
    }

    #[test]
    fn escaping_keeps_the_value_and_spares_the_terminal() {
        let value = json!(["\x1b[2J\u{9b}2J\u{202e}\x7f\n"]);
        let text = document(&value);
        assert!(text.lines().all(|line| !line.contains(is_hazard)));
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), value);
    }
}
