//! The check `failed`.

use std::collections::BTreeMap;

use kedge_api::{Object, ObjectKey, anywhere};

use super::support::{
    CLUSTER, Fleet, MINUTE, age, condition, error_if, in_groups, is_dialect, items, kubectl,
    references, said, scrub, text, time, trace,
};
use super::{
    certificate_expiry, controller_down, dangling_reference, expired_kubeconfig, late_init_stuck,
    left_paused, missing_arn, node_missing_provider_id, node_never_joined, poisoned_last_applied,
    shared_bootstrap_config, terminal_not_retried,
};
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "failed",
    meaning: "An object's own status says that it has failed, or has long met an error. The finding \
              quotes that status, and is listed under any other cause that is found in its cluster.",
    fix: "Correct what the status names. A Machine or a node group that has failed does not \
          recover, and must be replaced.",
    run,
};

/// Errors while IAM propagates, or while an add-on waits for nodes, have passed by then.
const LASTING: i64 = 30 * MINUTE;

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let fleet = Fleet::of(snapshot);
    let objects = in_groups(snapshot, is_dialect).filter(|it| !is_told_elsewhere(&fleet, it));
    let mut found: Vec<_> = objects.filter_map(|it| examine(snapshot, it)).collect();
    // A Cluster repeats the failure of its parts.
    let parts = found.iter().rev().map(|it| &it.object).filter(|it| !it.is(CLUSTER));
    let first = BTreeMap::from_iter(parts.filter_map(|it| Some((fleet.cluster(it)?, it.clone()))));
    for it in found.iter_mut().filter(|it| it.object.is(CLUSTER)) {
        it.follows_from.extend(first.get(&it.object).map(|part| (CHECK.code, part.clone())));
    }
    let causes = [
        &shared_bootstrap_config::CHECK,
        &poisoned_last_applied::CHECK,
        &node_missing_provider_id::CHECK,
        &dangling_reference::CHECK,
        &expired_kubeconfig::CHECK,
        &certificate_expiry::CHECK,
        &node_never_joined::CHECK,
        &left_paused::CHECK,
    ];
    trace(snapshot, found, &causes)
}

/// Whether `blocked`, `stuck-deletion`, `terminal-not-retried` or `left-paused` quotes its status.
fn is_told_elsewhere(fleet: &Fleet, object: &Object) -> bool {
    fleet.is_kedges(&object.key())
        || object.is_deleting()
        || condition(object, "ACK.Terminal", "True").is_some()
        || object.annotation(anywhere::annotations::PAUSED) == Some("true")
}

fn examine(snapshot: &Snapshot, object: &Object) -> Option<Symptom> {
    let (key, status) = (object.key(), object.status());
    let has_lasted = |since| age(snapshot, since).is_some_and(|it| it >= LASTING);
    let mut evidence = Vec::new();
    for field in ["/phase", "/status"] {
        let state = text(status, field);
        if state.to_uppercase().ends_with("FAILED") {
            evidence.push(format!("its {} is {}", &field[1..], scrub(state)));
        }
    }
    let failure = ["/failureMessage", "/deprecated/v1beta1/failureMessage"];
    let failure = failure.iter().map(|it| text(status, it)).find(|it| !it.is_empty());
    evidence.extend(failure.map(|it| format!("it failed with: {}", scrub(it))));
    let has_failed = !evidence.is_empty();

    let conditions = ["/conditions", "/deprecated/v1beta1/conditions"].map(|it| items(status, it));
    let errors = conditions.into_iter().flatten().filter(|it| {
        it["status"] == "False"
            && it["severity"] == "Error"
            && has_lasted(time(it, "/lastTransitionTime"))
    });
    evidence.extend(errors.map(said));
    // ACK dates its conditions anew on each pass, but a resource without an ARN was never made.
    let unmade = object.created().filter(|_| text(status, "/ackResourceMetadata/arn").is_empty());
    let retried = condition(object, "ACK.Recoverable", "True")
        .filter(|it| has_lasted(unmade) || has_lasted(time(it, "/lastTransitionTime")));
    evidence.extend(retried.map(said));
    let blocks = !evidence.is_empty();
    if text(status, "/status") == "DEGRADED" && has_lasted(object.created()) {
        evidence.push("its status is DEGRADED".into());
    }
    let (cause, message) = match evidence.len() {
        0 => return None,
        _ if has_failed => ("an object reports that it has failed", "it has failed"),
        _ => ("an object reports an error that does not pass", "it keeps meeting an error"),
    };
    let issue = |it| scrub(&format!("{}: {}", text(it, "/code"), text(it, "/message")));
    evidence.extend(items(status, "/health/issues").iter().map(issue));
    Some(Symptom {
        severity: error_if(blocks),
        cause: cause.into(),
        message: message.into(),
        evidence,
        fix: format!("correct what its status and Events name: {}", kubectl("describe", &key)),
        follows_from: [controller_down::causes(snapshot, &key), of_references(object)].concat(),
        object: key,
    })
}

/// Objects of ACK are in no cluster, so only what they refer to can explain them.
fn of_references(object: &Object) -> Vec<(&'static str, ObjectKey)> {
    let checks = [&terminal_not_retried::CHECK, &late_init_stuck::CHECK, &missing_arn::CHECK];
    let referred = references(object).into_iter();
    let causes = referred.flat_map(|it| checks.map(|check| (check.code, it.to.clone())));
    causes.chain([(dangling_reference::CHECK.code, object.key())]).collect()
}

#[cfg(test)]
mod tests {
    use super::super::testing::assert_finds;
    use super::*;

    #[test]
    fn a_failure_counts_at_once_and_an_error_once_it_has_lasted() {
        let expected = [
            "error Cluster live/auk",
            "error AWSManagedControlPlane live/auk",
            "warning Addon live/degraded",
            "error Cluster live/denied",
            "error Nodegroup live/failed",
        ];
        let found = assert_finds(&CHECK, &expected);
        assert!(found[0].follows_from.contains(&(CHECK.code, found[1].object.clone())));
        assert_eq!(found[4].evidence[1], "NodeCreationFailure: none joined");
    }
}
