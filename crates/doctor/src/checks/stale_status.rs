//! The check `stale-status`.

use jiff::Timestamp;
use kedge_api::summary::{Actor, Summary};
use kedge_api::{Object, capi};

use super::support::{
    CLUSTER, Fleet, HOUR, MACHINE, age, error_if, in_groups, is_ack, is_dialect, items, kubectl,
    quote, since, span, text, time, trace,
};
use super::{
    controller_down, dangling_reference, expired_kubeconfig, failed, left_paused,
    node_missing_provider_id, node_never_joined, shared_bootstrap_config, terminal_not_retried,
};
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "stale-status",
    meaning: "A status that should pass has lasted far beyond its normal time. Either the work is \
              stuck, or it ended and the controller never wrote that down.",
    fix: "Ask the cloud for the real state. If the work has ended, restart the controller. If it \
          has not, the object's conditions and Events say what it waits for.",
    run,
};

/// EKS takes a quarter of an hour to create a cluster, and a machine less.
const CREATING: i64 = HOUR;
/// A roll of many nodes, each with its drain, takes hours.
const UPDATING: i64 = 6 * HOUR;

/// A state that should pass.
struct Passing {
    /// Such as `the identity provider is CREATING`.
    state: String,
    since: Option<Timestamp>,
    limit: i64,
    /// Whether anything waits for it.
    blocks: bool,
    /// The command that shows how things really stand, if kubectl does not.
    look: Option<String>,
}

impl Passing {
    fn new(state: String, since: Option<Timestamp>, limit: i64) -> Self {
        Self { state, since, limit, blocks: true, look: None }
    }
}

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let fleet = Fleet::of(snapshot);
    let mut found = Vec::new();
    for object in in_groups(snapshot, is_dialect).filter(|it| !it.is_deleting()) {
        let key = object.key();
        let states = match Summary::of(object) {
            Some(summary) => of_kedge(object, &summary),
            None if is_ack(&key.group) => Vec::from_iter(of_ack(object)),
            None if key.kind == "AWSManagedControlPlane" => of_eks(object),
            None if key.group == capi::GROUP => Vec::from_iter(of_phase(snapshot, &fleet, object)),
            None => continue,
        };
        for Passing { state, since, limit, blocks, look } in states {
            let Some(lasted) = age(snapshot, since).filter(|it| *it >= limit) else { continue };
            let look = look.unwrap_or_else(|| kubectl("describe", &key));
            found.push(Symptom {
                severity: error_if(blocks),
                object: key.clone(),
                cause: format!("{state} long after that should have passed"),
                message: format!(
                    "{state} after {}; it should pass within {}",
                    span(lasted),
                    span(limit)
                ),
                evidence: Vec::from_iter(since.map(|it| format!("since {it}"))),
                fix: format!(
                    "see how it really stands with `{look}`; if the work has ended, restart its \
                     controller"
                ),
                follows_from: [
                    vec![(terminal_not_retried::CHECK.code, key.clone())],
                    controller_down::causes(snapshot, &key),
                ]
                .concat(),
            });
        }
    }
    let (blocking, others): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|it| it.severity == error_if(true));
    let causes = [
        &node_missing_provider_id::CHECK,
        &node_never_joined::CHECK,
        &dangling_reference::CHECK,
        &shared_bootstrap_config::CHECK,
        &expired_kubeconfig::CHECK,
        &left_paused::CHECK,
        &failed::CHECK,
    ];
    [trace(snapshot, blocking, &causes), trace(snapshot, others, &[&left_paused::CHECK])].concat()
}

/// Waits on the user are `blocked`, and a wait for another object is that object's.
fn of_kedge(object: &Object, summary: &Summary) -> Vec<Passing> {
    if summary.waits.iter().any(|it| it.actor == Actor::User) {
        return vec![];
    }
    let own = summary.waits.iter().find(|it| it.waits_for.is_none());
    Vec::from_iter(own.map(|wait| Passing {
        blocks: false,
        look: Some(format!("kedge status {}", quote(&object.metadata.name))),
        ..Passing::new(format!("Kedge's wait is {}", wait.code), Some(wait.since), UPDATING)
    }))
}

fn of_ack(object: &Object) -> Option<Passing> {
    let status = object.status();
    let state = text(status, "/status");
    let (since, limit) = match state {
        "CREATING" | "PENDING" => (time(status, "/createdAt").or(object.created()), CREATING),
        "UPDATING" => {
            (time(status, "/modifiedAt").or(since(object, "ACK.ResourceSynced", "False")), UPDATING)
        }
        _ => return None,
    };
    Some(Passing::new(format!("the status is {state}"), since, limit))
}

fn of_eks(plane: &Object) -> Vec<Passing> {
    let aws = |call: &str| {
        let region = text(plane.spec(), "/region");
        let region =
            if region.is_empty() { String::new() } else { format!(" --region {}", quote(region)) };
        Some(format!("aws eks {call} {}{region}", quote(text(plane.spec(), "/eksClusterName"))))
    };
    let mut states = Vec::new();
    for (verb, limit) in [("Creating", CREATING), ("Updating", UPDATING)] {
        let since = since(plane, &format!("EKSControlPlane{verb}"), "True");
        let state = format!("the control plane is {}", verb.to_uppercase());
        states.push(Passing {
            look: aws("describe-cluster --name"),
            ..Passing::new(state, since, limit)
        });
    }
    if text(plane.status(), "/identityProviderStatus/status") == "CREATING" {
        let name = text(plane.spec(), "/oidcIdentityProviderConfig/identityProviderConfigName");
        let config = quote(&format!("type=oidc,name={name}"));
        let call = format!(
            "describe-identity-provider-config --identity-provider-config {config} --cluster-name"
        );
        // The status has no time of its own, and an association is an update of the cluster.
        let times = ["True", "False"].map(|status| since(plane, "EKSControlPlaneUpdating", status));
        let configured = since(plane, "EKSIdentityProviderConfigured", "True");
        let since = times.into_iter().chain([configured, plane.created()]).flatten().max();
        let state = Passing::new("the identity provider is CREATING".into(), since, 2 * HOUR);
        states.push(Passing { blocks: false, look: aws(&call), ..state });
    }
    for addon in items(plane.status(), "/addons") {
        if let state @ ("CREATING" | "UPDATING") = text(addon, "/status") {
            let name = text(addon, "/name");
            let look = aws(&format!("describe-addon --addon-name {} --cluster-name", quote(name)));
            let state = format!("the add-on {name} is {state}");
            let state = Passing::new(state, time(addon, "/modifiedAt"), CREATING);
            states.push(Passing { blocks: false, look, ..state });
        }
    }
    states
}

fn of_phase(snapshot: &Snapshot, fleet: &Fleet, object: &Object) -> Option<Passing> {
    let key = object.key();
    let is_early = |it: &Object| matches!(text(it.status(), "/phase"), "Pending" | "Provisioning");
    let phase = text(object.status(), "/phase");
    let (since, limit) = if is_early(object) {
        // Until the cluster is there, none of its parts can be.
        let cluster = fleet.cluster(&key).and_then(|it| snapshot.objects.get(&it));
        if !key.is(CLUSTER) && cluster.is_some_and(is_early) {
            return None;
        }
        let entered = time(object.status(), "/lastUpdated").filter(|_| key.is(MACHINE));
        (entered.or(object.created()), CREATING)
    } else if phase.starts_with("Scaling") {
        (since(object, phase, "True").or(since(object, "Ready", "False")), UPDATING)
    } else {
        return None;
    };
    Some(Passing::new(format!("the phase of a {} is {phase}", key.kind), since, limit))
}

#[cfg(test)]
mod tests {
    use super::super::testing::assert_finds;
    use super::*;

    #[test]
    fn each_state_has_its_own_normal_time() {
        let found = assert_finds(
            &CHECK,
            &[
                "error Cluster live/stuck",
                "error Nodegroup live/stuck",
                "warning AWSManagedControlPlane live/stale",
                "warning Addon live/throttled",
            ],
        );
        assert!(found[2].fix.contains("type=oidc,name=staff --cluster-name live_stale"));
    }
}
