//! The check `left-paused`.

use std::collections::BTreeSet;

use kedge_api::{Object, anywhere, capi};
use serde_json::json;

use super::poisoned_last_applied;
use super::support::{
    ANYWHERE_CLUSTER, CLUSTER, Fleet, HOUR, age, condition, error_if, in_groups, kubectl, merge,
    references, scrub, since, text, trace,
};
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "left-paused",
    meaning: "A cluster or a part of one is still paused, as a failed upgrade or move leaves it. No change to it is \
              carried out, no machine is repaired and no credential is renewed. eksctl anywhere \
              pauses the cluster and its GitOps first, and resumes them only if all goes well.",
    fix: "Make sure that no upgrade or move is running, fix what made it fail, and remove the pause.",
    run,
};

/// An upgrade or a move that is going well has ended by then.
const LIMIT: i64 = HOUR;
const FLUX: &str = "kustomize.toolkit.fluxcd.io/reconcile";
/// While a cluster has it, its webhooks take the command to be at work on it.
const MANAGED_BY_CLI: &str = "anywhere.eks.amazonaws.com/managed-by-cli";

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let fleet = Fleet::of(snapshot);
    let objects = snapshot.of(ANYWHERE_CLUSTER).chain(in_groups(snapshot, capi::is_group));
    let found = objects.filter_map(|it| examine(snapshot, it));
    let found = found.filter(|it| !fleet.is_kedges(&it.object));
    trace(snapshot, found.collect(), &[&poisoned_last_applied::CHECK])
}

fn examine(snapshot: &Snapshot, cluster: &Object) -> Option<Symptom> {
    let key = cluster.key();
    let by_command = cluster.annotation(anywhere::annotations::PAUSED) == Some("true");
    let mut marks = Vec::new();
    marks.extend(by_command.then_some(anywhere::annotations::PAUSED));
    marks.extend(cluster.annotation(capi::annotations::PAUSED).map(|_| capi::annotations::PAUSED));
    let by_field = cluster.spec()["paused"] == true;
    // Only newer releases of Cluster API say since when. It cannot be longer than the cluster's life.
    let began = since(cluster, "Paused", "True");
    if (marks.is_empty() && !by_field)
        || age(snapshot, began.or(cluster.created())).is_some_and(|it| it < LIMIT)
    {
        return None;
    }
    marks.extend((cluster.annotation(FLUX) == Some("disabled")).then_some(FLUX));
    marks.extend(cluster.annotation(MANAGED_BY_CLI).map(|_| MANAGED_BY_CLI));
    let mut evidence: Vec<_> =
        marks.iter().map(|it| format!("it has the annotation {it}")).collect();
    // The cluster comes last, as it is reconciled the moment that it is resumed.
    let mut commands = if by_command { configs(snapshot, cluster) } else { vec![] };
    if !marks.is_empty() {
        commands.push(format!("{} {}-", kubectl("annotate", &key), marks.join("- ")));
    }
    if by_field {
        evidence.push("spec.paused is true".into());
        commands.push(merge(&key, &json!({"spec": {"paused": false}})));
    }
    evidence.extend(began.map(|it| format!("paused since {it}")));
    let failure = text(cluster.status(), "/failureMessage");
    evidence.extend((!failure.is_empty()).then(|| format!("it failed with: {}", scrub(failure))));
    let is_unwell =
        ["Ready", "Available"].iter().any(|it| condition(cluster, it, "False").is_some());
    let what = if key.is(CLUSTER) || key.is(ANYWHERE_CLUSTER) {
        "a cluster"
    } else {
        "a part of a cluster"
    };
    Some(Symptom {
        // A person may well pause a healthy cluster on purpose.
        severity: error_if(by_command || is_unwell || !failure.is_empty()),
        object: key,
        cause: format!("{what} was paused and never resumed"),
        message: "it is paused, so nothing in it is changed, repaired or renewed".into(),
        evidence,
        fix: format!("once no upgrade or move is running: {}", commands.join(" && ")),
        follows_from: vec![],
    })
}

/// The commands that resume the configs of an EKS Anywhere cluster, which are paused with it.
fn configs(snapshot: &Snapshot, cluster: &Object) -> Vec<String> {
    let keys: BTreeSet<_> = references(cluster).into_iter().map(|it| it.to).collect();
    let resume = |config: &Object| {
        let marks = [anywhere::annotations::PAUSED, FLUX];
        let marks: Vec<_> =
            marks.into_iter().filter(|it| config.annotation(it).is_some()).collect();
        (!marks.is_empty())
            .then(|| format!("{} {}-", kubectl("annotate", &config.key()), marks.join("- ")))
    };
    keys.iter().filter_map(|key| resume(snapshot.objects.get(key)?)).collect()
}

#[cfg(test)]
mod tests {
    use super::super::testing::{assert_finds, load, object, snapshot};
    use super::*;

    #[test]
    fn a_long_pause_is_reported_with_all_that_must_be_resumed() {
        let found =
            assert_finds(&CHECK, &["error Cluster live/failed", "warning Cluster live/parked"]);
        assert!(found[0].fix.contains(&format!("paused- {FLUX}- && ")));
        assert!(found[0].fix.contains("vspheredatacenterconfig"));
    }

    #[test]
    fn the_cluster_is_resumed_last_and_handed_back_to_its_controller() {
        let mut snapshot = load(&["left-paused.yaml"]);
        let cluster = snapshot.objects.get_mut(&ANYWHERE_CLUSTER.key("live", "failed")).unwrap();
        cluster.metadata.annotations.insert(MANAGED_BY_CLI.into(), "true".into());
        let fix = run(&snapshot).remove(0).fix;
        let last = fix.rsplit(" && ").next().unwrap();
        assert!(last.contains(" cluster.anywhere") && last.ends_with("managed-by-cli-"), "{fix}");
    }

    #[test]
    fn a_control_plane_can_be_paused_alone() {
        let kind = "controlplane.cluster.x-k8s.io/v1beta1/KubeadmControlPlane";
        let mut plane = object(kind, json!({}), json!({}));
        plane["metadata"]["annotations"] = json!({capi::annotations::PAUSED: ""});
        assert!(run(&snapshot(&[plane]))[0].fix.ends_with("/auk cluster.x-k8s.io/paused-"));
    }
}
