//! The check `stuck-deletion`.

use std::collections::BTreeMap;

use kedge_api::summary::Summary;
use kedge_api::{Object, ObjectKey, Severity, capi};

use super::support::{
    HOUR, age, condition, in_groups, is_dialect, kubectl, listing, quote, said, span, text, trace,
};
use super::{blocked, controller_down, expired_kubeconfig, left_paused, terminal_not_retried};
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "stuck-deletion",
    meaning: "An object was deleted long ago, and a finalizer still holds it. Its controller is not \
              running, cannot delete the resource, or waits for a hook, a drain or another object.",
    fix: "Remove what it waits for. Remove the finalizer only once the resource is gone from the \
          cloud: otherwise it is left behind, and goes on costing money.",
    run,
};

/// An EKS cluster and its node groups are gone in half of that.
const LIMIT: i64 = HOUR;

/// The conditions that say what a deletion is waiting for.
const TELLING: [(&str, &str); 5] = [
    ("Deleting", "True"),
    ("DrainingSucceeded", "False"),
    ("ACK.Recoverable", "True"),
    ("ACK.Terminal", "True"),
    ("Ready", "False"),
];

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let lasted =
        |it: &Object| age(snapshot, it.metadata.deletion_timestamp).filter(|it| *it >= LIMIT);
    let held = in_groups(snapshot, is_dialect).filter(|it| !it.metadata.finalizers.is_empty());
    let stuck: Vec<_> = held.filter_map(|it| Some((it, lasted(it)?))).collect();
    let mut dependents = BTreeMap::<ObjectKey, Vec<ObjectKey>>::new();
    for (object, _) in &stuck {
        for owner in &object.metadata.owner_references {
            let group = owner.api_version.rsplit_once('/').map_or("", |it| it.0);
            let owner = ObjectKey::new(group, &owner.kind, &object.metadata.namespace, &owner.name);
            dependents.entry(owner).or_default().push(object.key());
        }
    }
    let found = stuck.into_iter().map(|(object, lasted)| {
        let key = object.key();
        let dependents = dependents.remove(&key).unwrap_or_default();
        let mut evidence = vec![format!("held by {}", listing(&object.metadata.finalizers))];
        evidence.extend(TELLING.iter().find_map(|it| condition(object, it.0, it.1)).map(said));
        let (cause, fix) = diagnose(object, &dependents);
        let waits = Summary::of(object).into_iter().flat_map(|it| it.waits);
        let awaited = waits.filter_map(|it| it.waits_for).chain(dependents);
        let mut follows_from = vec![
            (blocked::CHECK.code, key.clone()),
            (terminal_not_retried::CHECK.code, key.clone()),
        ];
        follows_from
            .extend(awaited.flat_map(|it| [(blocked::CHECK.code, it.clone()), (CHECK.code, it)]));
        follows_from.extend(controller_down::causes(snapshot, &key));
        Symptom {
            severity: Severity::Error,
            object: key,
            cause,
            message: format!("it was deleted {} ago, and is still there", span(lasted)),
            evidence,
            fix,
            follows_from,
        }
    });
    trace(snapshot, found.collect(), &[&left_paused::CHECK, &expired_kubeconfig::CHECK])
}

/// The cause, and its fix.
fn diagnose(object: &Object, dependents: &[ObjectKey]) -> (String, String) {
    let key = object.key();
    // A kubeadm control plane keeps a hook of its own on each Machine, and removes it last.
    let hook = |prefix: &str| {
        let mut names = object.metadata.annotations.keys();
        names.find(|it| it.starts_with(prefix) && !it.ends_with("/kcp-cleanup"))
    };
    let is_draining = condition(object, "DrainingSucceeded", "False").is_some()
        || condition(object, "Deleting", "True")
            .is_some_and(|it| text(it, "/reason") == "DrainingNode");
    // Hooks before the drain come first, then the drain, and then hooks before termination.
    let hook = hook(capi::annotations::PRE_DRAIN_HOOK)
        .or(hook(capi::annotations::PRE_TERMINATE_HOOK).filter(|_| !is_draining));
    if !dependents.is_empty() {
        let cause = format!("the deletion of a {} waits for that of its parts", key.kind);
        (cause, format!("free {}", listing(dependents)))
    } else if let Some(hook) = hook {
        let remove = format!("{} {}", kubectl("annotate", &key), quote(&format!("{hook}-")));
        (
            "a deletion hook was never removed".into(),
            format!("once the hook's work is done: {remove}"),
        )
    } else if is_draining {
        let fix = format!(
            "let its pods be evicted, or give up on the drain: {} {}=true",
            kubectl("annotate", &key),
            capi::annotations::EXCLUDE_DRAINING
        );
        ("the drain of a Node does not end".into(), fix)
    } else {
        let fix = format!(
            "see that its controller runs, and fix what `{}` names; only if the resource is gone \
             from the cloud, `{} --type merge -p '{{\"metadata\":{{\"finalizers\":null}}}}'`",
            kubectl("describe", &key),
            kubectl("patch", &key),
        );
        (format!("the controller of a deleted {} does not let it go", key.kind), fix)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::testing::{assert_finds, object};
    use super::*;

    #[test]
    fn an_owner_follows_from_the_part_that_is_stuck() {
        let found = assert_finds(&CHECK, &["error Cluster live/auk", "error Machine live/hooked"]);
        assert!(found[0].follows_from.contains(&(CHECK.code, found[1].object.clone())));
        assert!(found[1].fix.ends_with("pre-drain.delete.hook.machine.cluster.x-k8s.io/backup-"));
    }

    #[test]
    fn the_drain_comes_between_the_two_kinds_of_hook() {
        use capi::annotations::{PRE_DRAIN_HOOK, PRE_TERMINATE_HOOK};
        let cause = |hook: &str, reason: &str| {
            let status =
                json!({"conditions": [{"type": "Deleting", "status": "True", "reason": reason}]});
            let mut machine = object("cluster.x-k8s.io/v1beta2/Machine", json!({}), status);
            machine["metadata"]["annotations"] = json!({format!("{hook}/backup"): ""});
            diagnose(&serde_json::from_value(machine).unwrap(), &[]).0
        };
        assert!(cause(PRE_DRAIN_HOOK, "DrainingNode").contains("hook"));
        assert!(cause(PRE_TERMINATE_HOOK, "DrainingNode").contains("drain"));
        assert!(cause(PRE_TERMINATE_HOOK, "WaitingForPreTerminateHook").contains("hook"));
    }
}
