//! The check `expired-kubeconfig`.

use kedge_api::{GroupKind, Object, ObjectKey, Severity, capi};

use super::credentials::Expiry;
use super::support::{
    CLUSTER, Fleet, Line, age, control_plane, error_if, kubectl, mentions, span, trace,
};
use super::{controller_down, dead_webhook, left_paused};
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "expired-kubeconfig",
    meaning: "The token or client certificate in a kubeconfig Secret has expired. Cluster API \
              reaches the workload cluster with it, so it cannot see Nodes, drain them or check \
              their health. An EKS token lasts 15 minutes, and is renewed only when the control \
              plane is reconciled. Kedge makes its own tokens, so there only other readers suffer.",
    fix: "Get the control plane's controller to reconcile again. It rewrites a token on each pass, \
          and makes a new certificate if the Secret is deleted.",
    run,
};

const REFUSED: &str = "the server has asked for the client to provide credentials";

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let fleet = Fleet::of(snapshot);
    let mut refused = mentions(snapshot, REFUSED, |line| {
        let cluster = fleet.cluster(&Line::parse(line).object()?)?;
        Some(GroupKind::SECRET.key(&cluster.namespace, &format!("{}-kubeconfig", cluster.name)))
    });
    let (mut found, webhooks) = (Vec::new(), dead_webhook::failing(snapshot));
    for secret in snapshot.of(GroupKind::SECRET) {
        if let Some(mut symptom) = examine(snapshot, &fleet, &webhooks, secret) {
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

fn examine(
    snapshot: &Snapshot,
    fleet: &Fleet,
    webhooks: &[ObjectKey],
    secret: &Object,
) -> Option<Symptom> {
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
    let is_token = Some(ended) == expiry.token;
    let plane = control_plane(snapshot, &cluster).unwrap_or_else(|| {
        let kind = if is_token { "AWSManagedControlPlane" } else { "KubeadmControlPlane" };
        GroupKind { group: capi::CONTROL_PLANE_GROUP, kind }.key(&key.namespace, &cluster.name)
    });
    let mut follows_from = controller_down::causes(snapshot, &plane);
    follows_from.extend(
        [&plane, &key].into_iter().flat_map(|it| dead_webhook::causes(snapshot, webhooks, it)),
    );
    follows_from.push((left_paused::CHECK.code, plane));
    Some(Symptom {
        severity: error_if(!is_kedges),
        cause: format!("the {what} in a kubeconfig Secret was not renewed in time"),
        message: format!("its {what} expired {} ago", span(ago)),
        evidence: vec![format!("the {what} expired at {ended}")],
        fix: fix(&key, is_kedges, is_token),
        follows_from,
        object: key,
    })
}

fn fix(secret: &ObjectKey, is_kedges: bool, is_token: bool) -> String {
    if is_kedges {
        return "keep `kedge controller` running, which renews it".into();
    }
    if is_token {
        return "make sure that the cluster is not paused and that the AWS provider runs; it writes \
                a new token on each pass"
            .into();
    }
    format!(
        "make sure that the control plane's controller is running, then have it make the Secret \
         anew: {}",
        kubectl("delete", secret)
    )
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::super::credentials::redact;
    use super::super::testing::{ago, assert_finds, load, object, snapshot};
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

    #[test]
    fn it_follows_from_whatever_stops_the_control_planes_controller() {
        let root = |others: &[Value]| {
            let mut all = load(&["expired-kubeconfig.yaml"]);
            all.objects.extend(snapshot(others).objects);
            let mut findings = crate::diagnose(&all).findings.into_iter();
            let own = findings.find(|it| it.affected[0].object.name == "old-kubeconfig").unwrap();
            assert!(!own.affected[0].fix.contains("delete"));
            own.follows_from
        };
        let mut paused =
            object("cluster.x-k8s.io/v1beta1/Cluster", json!({"paused": true}), json!({}));
        paused["metadata"]["name"] = json!("old");
        assert_eq!(root(&[paused]), Some("left-paused"));

        let down = |image: &str| {
            let spec = json!({"template": {"spec": {"containers": [{"image": image}]}}});
            let off =
                json!({"type": "Available", "status": "False", "lastTransitionTime": ago(60)});
            object("apps/v1/Deployment", spec, json!({"conditions": [off]}))
        };
        assert_eq!(root(&[down("a/cluster-api-aws-controller")]), Some("controller-down"));
        assert_eq!(root(&[down("a/cluster-api-vsphere-controller")]), None);

        let empty = |kind| object(kind, json!({}), json!({}));
        let mut hooks = empty("admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration");
        hooks["webhooks"] = json!([{
            "clientConfig": {"service": {"namespace": "live", "name": "capa"}},
            "rules": [{"apiGroups": [capi::CONTROL_PLANE_GROUP], "resources": ["*"]}],
        }]);
        let mut slice = empty("discovery.k8s.io/v1/EndpointSlice");
        slice["metadata"]["labels"] = json!({"kubernetes.io/service-name": "capa"});
        assert_eq!(root(&[hooks, slice]), Some("dead-webhook"));
    }
}
