//! The check `missing-arn`.

use kedge_api::{Object, ObjectKey};

use super::support::{
    MINUTE, ROLE, age, condition, error_if, in_groups, is_ack, is_upstreams, kubectl, listing,
    quote, referrers, restart_ack, said, text,
};
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "missing-arn",
    meaning: "An ACK object has no ARN in its status, so no reference to it resolves. That happens \
              when a resource was retained and its object applied again: ACK finds the resource, \
              and reports it synced without the ARN. It also happens when creation keeps failing.",
    fix: "Write the ARN into the status, or have ACK adopt the resource. If the resource does not \
          exist, fix what its conditions name.",
    run,
};

/// An ARN comes with the answer to the first call.
const LIMIT: i64 = 5 * MINUTE;

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let referrers = referrers(snapshot);
    let examine = |object: &Object| {
        let key = object.key();
        // Objects of other kinds are referred to by name or ID, and some never get an ARN.
        let is_known_by_arn = key.group == ROLE.group || key.is(kedge_api::ack::KEY);
        let has_arn = !text(object.status(), "/ackResourceMetadata/arn").is_empty();
        let waits = ["False", "Unknown"]
            .iter()
            .any(|it| condition(object, "ACK.ReferencesResolved", it).is_some());
        if !is_known_by_arn
            || has_arn
            || waits
            || condition(object, "ACK.Terminal", "True").is_some()
        {
            return None;
        }
        let (synced, blocked) =
            (condition(object, "ACK.ResourceSynced", "True"), referrers.get(&key));
        let is_overdue = age(snapshot, object.created()).is_some_and(|it| it >= LIMIT);
        let mut evidence = vec!["status.ackResourceMetadata.arn is not set".to_owned()];
        evidence.extend(synced.or(condition(object, "ACK.Recoverable", "True")).map(said));
        evidence.extend(blocked.map(|it| format!("it holds up {}", listing(it))));
        let (cause, fix) = if synced.is_some() {
            (
                "ACK found a resource that it did not create, and left out its ARN",
                restore(snapshot, &key, object),
            )
        } else if is_overdue && blocked.is_some() {
            let fix = format!(
                "see that its controller runs, and fix what `{}` names",
                kubectl("describe", &key)
            );
            ("ACK has not created a resource that others refer to", fix)
        } else {
            return None;
        };
        Some(Symptom {
            severity: error_if(blocked.is_some()),
            object: key,
            cause: cause.into(),
            message: "its status has no ARN, so no reference to it can resolve".into(),
            evidence,
            fix,
            follows_from: vec![],
        })
    };
    in_groups(snapshot, is_ack).filter(|it| is_upstreams(it)).filter_map(examine).collect()
}

fn restore(snapshot: &Snapshot, key: &ObjectKey, object: &Object) -> String {
    let patch = format!("{} --subresource status --type merge -p", kubectl("patch", key));
    let (before, after) = (r#"'{"status":{"ackResourceMetadata":{"arn":""#, r#""}}}'"#);
    if key.is(ROLE) {
        let name = quote(text(object.spec(), "/name"));
        let ask = format!("aws iam get-role --role-name {name} --query Role.Arn --output text");
        return format!("arn=$({ask}) && {patch} {before}'\"$arn\"'{after}");
    }
    format!(
        "with its ARN filled in, `{patch} {before}ARN{after}`; then `{}`",
        restart_ack(snapshot, &key.group)
    )
}

#[cfg(test)]
mod tests {
    use super::super::testing::assert_finds;
    use super::*;

    #[test]
    fn a_synced_role_needs_an_arn_and_a_new_one_has_time() {
        let found = assert_finds(&CHECK, &["error Role live/denied", "error Role live/retained"]);
        assert!(
            found[1].fix.ends_with(r#"'{"status":{"ackResourceMetadata":{"arn":"'"$arn"'"}}}'"#)
        );
    }
}
