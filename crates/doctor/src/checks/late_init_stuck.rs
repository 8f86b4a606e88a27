//! The check `late-init-stuck`.

use kedge_api::Object;
use serde_json::json;

use super::support::{
    MINUTE, ROLE, age, condition, error_if, in_groups, is_ack, is_upstreams, kubectl, listing,
    merge, referrers, said, span, text,
};
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "late-init-stuck",
    meaning: "ACK waits for AWS to fill in a field that AWS never fills, such as the description of \
              a role. The resource exists, but the object never becomes synced, so every reference \
              to it waits.",
    fix: "Set the field in the spec, or upgrade the controller.",
    run,
};

/// It takes a few passes of five seconds. ACK resets the times of its conditions on each pass, so
/// this counts from the object's creation.
const LIMIT: i64 = 10 * MINUTE;

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let referrers = referrers(snapshot);
    let examine = |object: &Object| {
        let late = condition(object, "ACK.LateInitialized", "False")?;
        let waited = age(snapshot, object.created()).filter(|it| *it >= LIMIT)?;
        if condition(object, "ACK.ResourceSynced", "True").is_some() {
            return None;
        }
        let key = object.key();
        let blocked = referrers.get(&key);
        let mut evidence = vec![said(late)];
        evidence.extend(blocked.map(|it| format!("it holds up {}", listing(it))));
        let (cause, fix) = if key.is(ROLE) && text(object.spec(), "/description").is_empty() {
            let patch = json!({"spec": {"description": text(object.spec(), "/name")}});
            let fix = format!("{}, and add the same to its manifest", merge(&key, &patch));
            ("a role has no description, and ACK waits for AWS to fill one in", fix)
        } else {
            let fix = format!(
                "set the optional fields that it leaves out (`{}`), or upgrade its controller",
                kubectl("edit", &key)
            );
            ("ACK waits for AWS to fill in a field that the spec leaves out", fix)
        };
        Some(Symptom {
            severity: error_if(blocked.is_some()),
            object: key,
            cause: cause.into(),
            message: format!("it is not synced, {} after it was created", span(waited)),
            evidence,
            fix,
            follows_from: vec![],
        })
    };
    in_groups(snapshot, is_ack).filter(|it| is_upstreams(it)).filter_map(examine).collect()
}

#[cfg(test)]
mod tests {
    use super::super::testing::assert_finds;
    use super::*;

    #[test]
    fn it_is_an_error_once_something_refers_to_the_object() {
        let found = assert_finds(&CHECK, &["warning Role live/alone", "error Role live/needed"]);
        assert!(found[1].fix.contains(r#"-p '{"spec":{"description":"needed"}}'"#));
    }
}
