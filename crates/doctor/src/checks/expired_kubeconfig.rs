//! The check `expired-kubeconfig`.

use kedge_api::{GroupKind, Object, ObjectKey, Severity};

use super::credentials::Expiry;
use super::left_paused;
use super::support::{CLUSTER, Fleet, Line, age, error_if, kubectl, mentions, span, trace};
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "expired-kubeconfig",
    meaning: "The token or client certificate in a kubeconfig Secret has expired. Cluster API \
              reaches the workload cluster with it, so it cannot see Nodes, drain them or check \
              their health. An EKS token lasts 15 minutes, and is renewed only when the control \
              plane is reconciled. Kedge makes its own tokens, so there only other readers suffer.",
    fix: "Get the control plane's controller to reconcile again. It makes a Secret anew that was \
          deleted.",
    run,
};

const REFUSED: &str = "the server has asked for the client to provide credentials";

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let fleet = Fleet::of(snapshot);
    let mut refused = mentions(snapshot, REFUSED, |line| {
        let cluster = fleet.cluster(&Line::parse(line).object()?)?;
        Some(GroupKind::SECRET.key(&cluster.namespace, &format!("{}-kubeconfig", cluster.name)))
    });
    let mut found = Vec::new();
    for secret in snapshot.of(GroupKind::SECRET) {
        if let Some(mut symptom) = examine(snapshot, &fleet, secret) {
            symptom.evidence.extend(refused.remove(&symptom.object).map(|it| it.evidence()));
            found.push(symptom);
        }
    }
    // One refusal is how Cluster API learns that a token was renewed.
    let repeated = refused.into_iter().filter(|(_, mention)| mention.count >= 3);
    found.extend(repeated.map(|(object, mention)| Symptom {
        severity: Severity::Warning,
        object,
        cause: "a workload cluster refuses the credentials that Cluster API connects with".into(),
        message: "connections made with it are refused, as they are once its token has expired".into(),
        evidence: vec![mention.evidence()],
        fix: "keep the AWS provider's --sync-period at 10m or less, and make Cluster API read the \
              Secret again: kubectl -n capi-system rollout restart deployment/capi-controller-manager"
            .into(),
        follows_from: vec![],
    }));
    trace(snapshot, found, &[&left_paused::CHECK])
}

fn examine(snapshot: &Snapshot, fleet: &Fleet, secret: &Object) -> Option<Symptom> {
    secret.metadata.name.strip_suffix("-kubeconfig")?;
    let key = secret.key();
    let expiry = Expiry::of(secret);
    let (what, ended, ago) = [("token", expiry.token), ("client certificate", expiry.client)]
        .into_iter()
        .find_map(|(what, end)| Some((what, end?, age(snapshot, end).filter(|it| *it > 0)?)))?;
    let cluster = fleet.cluster(&key).filter(|it| it.is(CLUSTER))?;
    if snapshot.lacks(&cluster) || snapshot.objects.get(&cluster).is_some_and(Object::is_deleting) {
        return None;
    }
    let is_kedges = fleet.is_kedges(&key);
    Some(Symptom {
        severity: error_if(!is_kedges),
        cause: format!("the {what} in a kubeconfig Secret was not renewed in time"),
        message: format!("its {what} expired {} ago", span(ago)),
        evidence: vec![format!("the {what} expired at {ended}")],
        fix: fix(&key, is_kedges),
        follows_from: vec![],
        object: key,
    })
}

fn fix(secret: &ObjectKey, is_kedges: bool) -> String {
    if is_kedges {
        return "keep `kedge controller` running, which renews it".into();
    }
    format!(
        "make sure that the control plane's controller is running, then have it make the Secret \
         anew: {}",
        kubectl("delete", secret)
    )
}

#[cfg(test)]
mod tests {
    use super::super::credentials::redact;
    use super::super::testing::{assert_finds, load};
    use super::*;

    #[test]
    fn an_eks_token_lasts_fifteen_minutes_whether_or_not_it_was_redacted() {
        let expected = ["warning Secret live/kedge-kubeconfig", "error Secret live/old-kubeconfig"];
        let found = assert_finds(&CHECK, &expected);
        assert_eq!(found[1].evidence, ["the token expired at 2026-03-10T11:55:00Z"]);
        let mut snapshot = load(&["expired-kubeconfig.yaml"]);
        snapshot.objects.values_mut().for_each(redact);
        assert_eq!(run(&snapshot), found);
    }
}
