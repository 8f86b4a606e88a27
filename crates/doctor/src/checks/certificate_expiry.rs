//! The check `certificate-expiry`.

use jiff::Timestamp;
use kedge_api::{GroupKind, Object, capi};
use serde_json::json;

use super::credentials::Expiry;
use super::support::{
    ANYWHERE_CLUSTER, DAY, MACHINE, age, error_if, is_kedge, items, kubectl, merge, quote, span,
    text, time,
};
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "certificate-expiry",
    meaning: "A certificate has expired, or soon will. Those of a kubeadm control plane last a \
              year, and are renewed only when its machines are replaced. When they expire, the API \
              server and etcd stop talking. A cluster's authorities last ten years.",
    fix: "Roll the control plane while its certificates are valid, and set \
          certificatesExpiryDays so that it rolls by itself.",
    run,
};

const NOTICE: i64 = 30 * DAY;
/// What a controller renews by itself is renewed well before this. Any later is an error.
const SHORT_NOTICE: i64 = 7 * DAY;
const PLANE: GroupKind =
    GroupKind { group: capi::CONTROL_PLANE_GROUP, kind: "KubeadmControlPlane" };

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let machines = snapshot.of(MACHINE).filter_map(|it| of_machine(snapshot, it));
    let secrets = snapshot.of(GroupKind::SECRET).filter_map(|it| of_secret(snapshot, it));
    machines.chain(secrets).chain(snapshot.of(ANYWHERE_CLUSTER).filter_map(of_anywhere)).collect()
}

/// The seconds until a time, if they are fewer than the notice.
fn left(snapshot: &Snapshot, end: Timestamp, notice: i64) -> Option<i64> {
    Some(-age(snapshot, Some(end))?).filter(|it| *it < notice)
}

fn symptom(object: &Object, what: &str, left: i64, evidence: String, fix: String) -> Symptom {
    let (state, message) = match left {
        ..=0 => ("has expired", format!("{what} expired {} ago", span(-left))),
        _ => ("is about to expire", format!("{what} expires in {}", span(left))),
    };
    Symptom {
        severity: error_if(left < SHORT_NOTICE),
        object: object.key(),
        cause: format!("{what} {state}"),
        message,
        evidence: vec![evidence],
        fix,
        follows_from: vec![],
    }
}

fn of_machine(snapshot: &Snapshot, machine: &Object) -> Option<Symptom> {
    let noted =
        machine.annotation(capi::annotations::CERTIFICATES_EXPIRY).and_then(|it| it.parse().ok());
    let end = noted
        .or(time(machine.status(), "/certificatesExpiryDate"))
        .filter(|_| !machine.is_deleting())?;
    let owner = machine.metadata.owner_references.iter().find(|it| it.kind == PLANE.kind);
    let key = owner.map(|it| PLANE.key(&machine.metadata.namespace, &it.name));
    let plane = key.as_ref().and_then(|it| snapshot.objects.get(it));
    let rolls_itself = is_kedge(machine)
        || ["/rolloutBefore", "/rollout/before"].iter().any(|at| {
            plane
                .and_then(|it| it.spec().pointer(at))
                .is_some_and(|it| it["certificatesExpiryDays"].is_u64())
        });
    let left = left(snapshot, end, if rolls_itself { SHORT_NOTICE } else { NOTICE })?;
    let now = format!("{:.0}", snapshot.now);
    let fix = match key {
        _ if left <= 0 => {
            "on the machine, run `kubeadm certs renew all` and restart its static pods".into()
        }
        Some(key) if plane.unwrap_or(machine).api_version.ends_with(capi::OLDER_VERSION) => {
            merge(&key, &json!({"spec": {"rolloutAfter": now}}))
        }
        Some(key) => merge(&key, &json!({"spec": {"rollout": {"after": now}}})),
        None => "replace the machine, or run `kubeadm certs renew all` on it".into(),
    };
    Some(symptom(
        machine,
        "a control plane machine's certificate",
        left,
        format!("valid until {end}"),
        fix,
    ))
}

fn of_secret(snapshot: &Snapshot, secret: &Object) -> Option<Symptom> {
    let name = &secret.metadata.name;
    let is_clusters = secret.metadata.labels.contains_key(capi::labels::CLUSTER_NAME);
    let renew =
        |who: &str| format!("have {who} issue it anew: {}", kubectl("delete", &secret.key()));
    let (what, end, notice, fix) = if name.ends_with("-kubeconfig") {
        // Once it has expired, `expired-kubeconfig` reports it.
        let end = Expiry::of(secret).client.filter(|it| *it > snapshot.now);
        ("a kubeconfig's client certificate", end, NOTICE, renew("the control plane's controller"))
    } else if is_clusters {
        let fix = "sign a new certificate for the same key, put it in tls.crt, and roll the \
                   cluster's machines; do not delete this Secret";
        ("a cluster's certificate", Expiry::of(secret).certificate, NOTICE, fix.into())
    } else if name.contains("webhook") {
        (
            "a webhook's certificate",
            Expiry::of(secret).certificate,
            SHORT_NOTICE,
            renew("its issuer"),
        )
    } else {
        return None;
    };
    let end = end?;
    Some(symptom(secret, what, left(snapshot, end, notice)?, format!("valid until {end}"), fix))
}

/// EKS Anywhere counts the days itself, for its etcd machines too.
fn of_anywhere(cluster: &Object) -> Option<Symptom> {
    let machines = items(cluster.status(), "/clusterCertificateInfo").iter();
    let days =
        machines.filter_map(|it| Some((it["expiresInDays"].as_i64()?, text(it, "/machine"))));
    let (days, machine) = days.min().filter(|it| it.0 < NOTICE / DAY && !is_kedge(cluster))?;
    let file = quote(&format!("{}-certificates.yaml", cluster.metadata.name));
    let fix =
        format!("list its nodes in {file}, then: eksctl anywhere renew certificates -f {file}");
    let evidence = format!("status.clusterCertificateInfo gives {machine} {days} days");
    Some(symptom(cluster, "a machine's certificate", days.max(-36_500) * DAY, evidence, fix))
}

#[cfg(test)]
mod tests {
    use super::super::testing::{assert_finds, certificate, now, secret};
    use super::*;

    #[test]
    fn a_control_plane_that_rolls_by_itself_gets_less_notice() {
        let expected = [
            "error Machine live/expired",
            "warning Machine live/soon",
            "warning Cluster live/quay",
        ];
        let found = assert_finds(&CHECK, &expected);
        assert!(found[1].fix.ends_with(r#"'{"spec":{"rolloutAfter":"2026-03-10T12:00:00Z"}}'"#));
    }

    #[test]
    fn only_the_secrets_of_clusters_and_webhooks_are_judged() {
        let is_found = |name: &str, days| {
            let mut secret = secret(name, "tls.crt", &certificate(days));
            if name == "auk-ca" {
                secret.metadata.labels.insert(capi::labels::CLUSTER_NAME.into(), "auk".into());
            }
            of_secret(&Snapshot { now: now(), ..Snapshot::default() }, &secret).is_some()
        };
        assert!(is_found("auk-ca", 20) && is_found("capi-webhook-service-cert", 3));
        assert!(!is_found("auk-ca", 40) && !is_found("capi-webhook-service-cert", 20));
        assert!(!is_found("shop-ingress", 3));
    }

    #[test]
    fn the_last_week_is_an_error() {
        let severity = |days| {
            symptom(&secret("a", "a", ""), "", days * DAY, String::new(), String::new()).severity
        };
        assert_eq!([severity(6), severity(7)], [error_if(true), error_if(false)]);
    }
}
